"""Splits a line into runs of one font, direction, script and size, and has each shaped."""

import functools
import math
from itertools import groupby, pairwise
from typing import NamedTuple

from ecs_hyperview.components.markup import UNSTYLED, SpanStyle, StyledText
from ecs_hyperview.graphics.text.directions import in_visual_order, levels_of
from ecs_hyperview.graphics.text.faces import BitmapFace, Typeface, built_in_face, icon_face
from ecs_hyperview.graphics.text.fallback import covers, first_with, nominal_ems, system_face
from ecs_hyperview.graphics.text.segments import cluster_edges, is_emoji, script_of
from ecs_hyperview.kernel.glyphs.runs import OWN_COLOR, SHAKE, WAVE, GlyphRun, ShapedLine

MAX_REMEMBERED = 200_000
"""Glyphs in the lines that are kept shaped. A line counts for LINE_COST more."""
LINE_COST = 12

_PRINTABLE_ASCII = "".join(map(chr, range(32, 127)))


class _Item(NamedTuple):
    """What the characters of a run share."""

    face: Typeface
    size: float
    script: str | None
    is_shipped: bool
    """Whether its font comes with the game, and so may be measured."""


class _Lines(dict[tuple["Typesetter", str, int], ShapedLine]):
    """Shaped lines, by typesetter, text and base level. It starts afresh when it is full."""

    glyphs = 0

    def __missing__(self, key: tuple["Typesetter", str, int]) -> ShapedLine:
        line = key[0].shape(key[1], key[2])
        self.glyphs += line.count + LINE_COST
        if self.glyphs > MAX_REMEMBERED:
            self.clear()
            self.glyphs = 0
        self[key] = line
        return line


SHAPED_LINES = _Lines()


class Typesetter:
    """The given fonts, then the built-in one, then the system's, at one size."""

    def __init__(self, faces: tuple[Typeface, ...], size: float) -> None:
        self._faces, self.size = (*faces, built_in_face()), size
        self.first = first = self._faces[0]
        self.ascent, self.descent = first.extents(size)
        self._has_ascii = _has_ascii(first)

    def width(self, line: str, level: int = 0) -> float:
        return SHAPED_LINES[self, line, level].width

    def shape(self, line: str, level: int) -> ShapedLine:
        if self._has_ascii and not level and type(line) is str and line.isascii():
            infos, positions = self.first.shape(line, 0, len(line), 0)
            run = GlyphRun(self.first, self.size, infos, positions, 0.0)
            return ShapedLine(line, [run], self.size)
        styles = line.styles if isinstance(line, StyledText) else (UNSTYLED,) * len(line)
        text, runs = "".join(line), list[GlyphRun]()
        pen, widths = 0.0, list[float]()
        size = max((style.size or self.size for style in set(styles)), default=self.size)
        for own_level, (item, edges) in in_visual_order(self._items(text, styles, level)):
            infos, positions = item.face.shape(text, edges[0], edges[-1], own_level)
            # Colours and effects divide the glyphs only now, so that letters still join.
            first = 0
            for (color, effects), group in groupby(_ink(styles[info.cluster]) for info in infos):
                part = slice(first, first := first + len(list(group)))
                run = GlyphRun(item.face, item.size, infos[part], positions[part], pen)
                run.color, run.effects, pen = color, effects, run.end
                runs.append(run)
            if item.is_shipped:
                advance = math.fsum(it.x_advance for it in positions)
                widths.append(advance * item.size / item.face.em)
            else:
                widths += (nominal_ems(text[a:b]) * item.size for a, b in pairwise(edges))
        shaped = ShapedLine(line, runs, size)
        # Exactly, since the order of the parts goes by the fonts that this machine has.
        shaped.width = math.fsum(widths)
        return shaped

    def _items(
        self, text: str, styles: tuple[SpanStyle, ...], base: int
    ) -> list[tuple[int, tuple[_Item, list[int]]]]:
        """In reading order, each run's level, what it shares, and the edges of its clusters."""
        levels, items = levels_of(text, base), list[tuple[int, tuple[_Item, list[int]]]]()
        script = next(filter(None, map(script_of, text)), None)
        spare: Typeface | None = None
        for start, end in pairwise(cluster_edges(text)):
            cluster, style, level = text[start:end], styles[start], levels[start]
            before, script = script, script_of(cluster[0]) or script
            face = icon_face(style.image) if style.image else _shipped(self._faces, cluster)
            if not (is_shipped := face is not None):
                # A word stays in one font, and so does its punctuation.
                stays = spare and script == before and not (spare.is_emoji or is_emoji(cluster))
                spare = (
                    spare if spare and stays and covers(spare, cluster) else self._spare(cluster)
                )
            face = face or spare
            assert face is not None
            face = face.styled(style.bold, style.italic)
            own_script = None if isinstance(face, BitmapFace) else script
            item = _Item(face, style.size or self.size, own_script, is_shipped)
            if items and items[-1][0] == level and items[-1][1][0] == item:
                items[-1][1][1].append(end)
            else:
                items.append((level, (item, [start, end])))
        return items

    def _spare(self, cluster: str) -> Typeface:
        """With no font for it, an outline font draws its box, so that the lack is seen."""
        found = system_face(cluster) or _shipped(self._faces, cluster[0]) or system_face(cluster[0])
        is_boxless = isinstance(self.first, BitmapFace) or self.first.is_emoji
        return found or (built_in_face() if is_boxless else self.first)


typesetter = functools.lru_cache(maxsize=256)(Typesetter)
_shipped = functools.lru_cache(maxsize=8192)(first_with)


@functools.lru_cache(maxsize=32)
def _has_ascii(face: Typeface) -> bool:
    return covers(face, _PRINTABLE_ASCII)


def packed(color: tuple[int, ...]) -> int:
    """Red, green, blue and alpha as 0xRRGGBBAA."""
    return int.from_bytes(color, "big")


def _ink(style: SpanStyle) -> tuple[int, int]:
    color = OWN_COLOR if style.color is None else packed(style.color)
    return color, WAVE * style.wave + SHAKE * style.shake
