"""A theme worked out for one scene: its lengths, colours and skins, and the size of text."""

from bisect import bisect_right
from dataclasses import replace

from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.text import MAX_SIZE, Text
from ecs_hyperview.components.theme import MAX_TRIM, Skin, Theme
from ecs_hyperview.components.widgets import UiLabel
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.paragraphs import wrapped
from ecs_hyperview.systems.labels import measure

Rgba = tuple[int, ...]

MAX_REMEMBERED = 20_000
"""Measured strings."""
LONGEST_LINE = 400
"""Characters. No more than these of one line fit a screen."""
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

    def __init__(self, world: World, theme: Theme, screen: tuple[int, int]) -> None:
        self._world, self.theme, self.screen = world, theme, screen
        self._widths: dict[tuple[str, float], float] = {}
        self._wraps: dict[tuple[str, float, float], list[str]] = {}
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
        return MenuLook(self._world, theme, self.screen)

    def size_of(self, label: UiLabel) -> float:
        return label.size or self.sized(1.8 if label.role == "heading" else 1)

    def sized(self, ems: float) -> float:
        """A size of text. Blocky letters look right only at whole multiples of their own."""
        return min(max(self.em * (ems if self.theme.smooth else round(ems)), 1), MAX_SIZE)

    def line_height(self, size: float) -> int:
        return round(size * 1.35)

    def text_of(self, words: str, size: float) -> Text:
        return Text(words, size=size, font=self.theme.font)

    def width(self, line: str, size: float | None = None) -> float:
        key = (line, size or self.em)
        if key not in self._widths:
            if len(self._widths) > MAX_REMEMBERED:
                self._widths.clear()
            self._widths[key] = measure(self._world, self.text_of(*key))[0]
        return self._widths[key]

    def wrap(self, words: str, width: float, size: float) -> list[str]:
        """Lines in reading order, so that a dialogue box can show the start of one."""
        key = (words, width, size)
        if key not in self._wraps:
            if len(self._wraps) > MAX_REMEMBERED // 20:
                self._wraps.clear()
            lines = []
            for paragraph in words.expandtabs(4).splitlines():
                if len(paragraph) < LONGEST_LINE and self.width(paragraph, size) <= width:
                    lines.append(paragraph)
                else:
                    lines += wrapped(paragraph, width, lambda line: self.width(line, size))
            self._wraps[key] = lines or [""]
        return self._wraps[key]

    def shortened(self, words: str, width: float, size: float) -> str:
        """One line that fits, with dots where it was cut."""
        line = one_line(words)
        if self.width(line, size) <= width + 0.5:
            return line
        fits = bisect_right(
            range(len(line)), width, key=lambda count: self.width(line[:count] + "...", size)
        )
        return line[: fits - 1] + "..." if fits else ""


def one_line(words: str) -> str:
    return " ".join(words[:LONGEST_LINE].splitlines())
