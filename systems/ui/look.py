"""A theme worked out for one scene: its lengths, colours and skins, and the size of text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from ecs_hyperview.components.markup import MAX_SIZE
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.theme import MAX_TRIM, Skin, Theme
from ecs_hyperview.components.widgets import UiLabel
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.text.directions import base_level
from ecs_hyperview.graphics.text.layout import lines_of
from ecs_hyperview.graphics.text.segments import cluster_edges
from ecs_hyperview.graphics.text.shaping import SHAPED_LINES, Typesetter
from ecs_hyperview.graphics.text.wrapping import paragraphs
from ecs_hyperview.kernel.glyphs.runs import ShapedLine
from ecs_hyperview.systems.labels import shown, typesetter_of
from ecs_hyperview.systems.translation import ORIGINAL, Language
from ecs_hyperview.systems.ui.estimating import WidthEstimator

Rgba = tuple[int, ...]

MAX_REMEMBERED = 1000
"""Wrapped texts."""
LONGEST_LINE = 400
"""Characters. No more than these of one line fit a screen."""
SHRINKING = (0.92, 0.84, 0.76, 0.68, 0.6)
_LIGHT = 165
"""The brightness, of 255, above which a colour needs dark text."""


def faded(color: Rgba, share: float) -> Rgba:
    return (*color[:3], round(color[3] * share))


def mixed(first: Rgba, second: Rgba, share: float) -> Rgba:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=True))


def _legible_on(color: Rgba) -> Rgba:
    is_light = 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2] > _LIGHT
    return (16, 18, 26, 255) if is_light else (255, 255, 255, 255)


class MenuLook:
    """Lengths are in HUD pixels."""

    def __init__(
        self,
        world: World,
        theme: Theme,
        screen: tuple[int, int],
        language: Language = ORIGINAL,
        mirrored: bool = False,
    ) -> None:
        self.language, self.mirrored = language, mirrored
        """Whether menus run from right to left."""
        self._world, self.theme, self.screen = world, theme, screen
        self._setters: dict[float, Typesetter] = {}
        self._wraps: dict[tuple[str, float, float], list[ShapedLine]] = {}
        self.em = em = theme.size or min(max(round(min(screen) / 30), 8), MAX_SIZE)
        self.small = self.sized(0.75)
        self.row_height, self.gap = round(em * 2.3), round(em * 0.4)
        self.padding, self.inset = round(em * 1.2), round(em * 0.8)
        self.gutter = round(em * 0.7)
        """The room for a scroll bar."""

        self.text, self.accent = text, accent = rgba(theme.text), rgba(theme.accent)
        self.muted, self.warning = faded(text, 0.62), rgba(theme.warning)
        self.highlight = mixed(accent, text, 0.4)
        self.focused_text = rgba(
            theme.focused_text or (text if theme.button_focused else _legible_on(accent))
        )
        self._make_skins(theme, rgba(theme.surface))

    def _make_skins(self, theme: Theme, surface: Rgba) -> None:
        em, text, accent = min(self.em, 100), self.text, self.accent
        radius = em * 0.45 if theme.radius is None else theme.radius
        thin, pill = max(em / 20, 1), MAX_TRIM if radius else 0
        raised, black = mixed(surface, text, 0.075), (0, 0, 0, 255)
        self.panel = theme.panel or Skin(
            surface,
            radius=min(radius * 1.8, MAX_TRIM),
            rim=mixed(surface, text, 0.14),
            rim_width=thin,
            shadow=em * 1.4,
        )
        self.button = theme.button or Skin(
            raised, radius=radius, rim=mixed(surface, text, 0.13), rim_width=thin
        )
        self.button_focused = theme.button_focused or Skin(
            accent, radius=radius, rim=mixed(accent, (255,) * 4, 0.3), rim_width=thin
        )
        self.button_pressed = (
            theme.button_pressed
            or theme.button_focused
            or Skin(mixed(accent, black, 0.25), radius=radius)
        )
        self.row = theme.row or theme.button or Skin(mixed(surface, text, 0.045), radius=radius)
        self.row_focused = (
            theme.row_focused
            or theme.button_focused
            or Skin(mixed(surface, accent, 0.2), radius=radius, rim=accent, rim_width=2 * thin)
        )
        self.well = theme.well or Skin(
            mixed(surface, black, 0.3 if sum(text[:3]) > sum(surface[:3]) else 0.03),
            radius=radius * 0.7,
            rim=mixed(surface, text, 0.18),
            rim_width=thin,
        )
        self.track = theme.track or Skin(faded(text, 0.2), radius=pill)
        self.fill = theme.fill or Skin(accent, radius=pill)
        self.knob = theme.knob or Skin((255, 255, 255), radius=pill, shadow=em * 0.2)
        self.thumb = Skin(faded(text, 0.45), radius=pill)

    def variant(self, size: float, color: Rgba | None) -> "MenuLook":
        """For one button, which has its own size of text and perhaps its own colour."""
        theme = replace(self.theme, size=size if self.theme.smooth else self.em)
        if color is not None:
            text = _legible_on(color)
            theme = replace(
                theme,
                text=text,
                focused_text=text,
                button=replace(self.button, color=color),
                button_focused=replace(self.button, color=mixed(color, text, 0.2), rim=text),
                button_pressed=replace(self.button, color=mixed(color, (0, 0, 0, 255), 0.25)),
            )
        return MenuLook(self._world, theme, self.screen, self.language)

    @cached_property
    def original(self) -> "MenuLook":
        """The same in the game's own language, by which all that is state is measured."""
        return MenuLook(self._world, self.theme, self.screen) if self.language.code else self

    def fitting_sizes(self, size: float) -> Iterator[float]:
        """That size, and then the smaller ones to which a translation may shrink to fit."""
        yield size
        if self.language.code and self.theme.smooth:
            yield from (max(size * share, 1) for share in SHRINKING)

    def size_of(self, label: UiLabel) -> float:
        return label.size or self.sized(1.8 if label.role == "heading" else 1)

    def sized(self, ems: float) -> float:
        """A size of text. Blocky letters look right only at whole multiples of their own."""
        return min(max(self.em * (ems if self.theme.smooth else round(ems)), 1), MAX_SIZE)

    def line_height(self, size: float) -> int:
        return round(size * 1.35)

    def height(self, lines: Iterable[ShapedLine]) -> int:
        return sum(self.line_height(line.size) for line in lines)

    def shown(self, words: TextLike) -> str:
        return shown(self._world, words, self.language)

    def setter(self, size: float | None = None) -> Typesetter:
        if (size := size or self.em) not in self._setters:
            self._setters[size] = typesetter_of(self._world, self.theme.font, size)
        return self._setters[size]

    def line(self, words: TextLike, size: float | None = None) -> ShapedLine:
        """All on one line."""
        text = one_line(self.shown(words))
        return SHAPED_LINES[self.setter(size), text, base_level(text)]

    def width(self, words: TextLike, size: float | None = None) -> float:
        """On one line."""
        return self.line(words, size).width

    def estimates(self, texts: list[TextLike]) -> list[float | None]:
        """Nearly the `width` of each. None for one that is styled, long, or of a joining script."""
        return self._estimator.widths(
            [it if isinstance(it, str) else self.shown(it) for it in texts]
        )

    @cached_property
    def _estimator(self) -> WidthEstimator:
        return WidthEstimator(self.setter().width)

    def wrap(self, words: TextLike, width: float, size: float) -> list[ShapedLine]:
        key = (self.shown(words), width, size)
        if key not in self._wraps:
            if len(self._wraps) > MAX_REMEMBERED:
                self._wraps.clear()
            self._wraps[key] = lines_of(key[0], self.setter(size), width) or [self.line("", size)]
        return self._wraps[key]

    def fitted(self, words: TextLike, width: float, height: float, size: float) -> list[ShapedLine]:
        """Wrapped, at the largest size that is no taller than `height`."""
        for smaller in self.fitting_sizes(size):
            if self.height(lines := self.wrap(words, width, smaller)) <= height:
                break
        return lines

    def shortened(self, words: TextLike, width: float, largest: float) -> ShapedLine:
        """One line that fits, with dots where it was cut."""
        for size in self.fitting_sizes(largest):
            if (line := self.line(words, size)).width <= width + 0.5:
                return line
        text, ends = line.text, cluster_edges(line.text)
        fits = bisect_right(ends, width, key=lambda end: self.width(text[:end] + "...", size))
        return self.line(text[: ends[fits - 1]] + "..." if fits else "", size)


def one_line(words: str) -> str:
    line, *rest = paragraphs(words[:LONGEST_LINE]) or [""]
    for part in rest:
        line = line + " " + part
    return line
