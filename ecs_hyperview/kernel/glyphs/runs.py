"""Shaped text. Lengths are in the pixels of its layout, and y points down."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, Doubles, cclass, doubles_of

GLYPH, PEN_X, PEN_Y, CLUSTER, GLYPH_COLUMNS = range(5)

OWN_COLOR = -1
"""A run with this colour takes that of its Lettering. Any other is 0xRRGGBBAA."""

WAVE, SHAKE = 1, 2


@final
@cclass
class GlyphImage:
    """One glyph in the atlas. Lengths are in texels, from the pen."""

    bitmap: Any
    """None if it leaves no mark, or has been evicted."""
    left: int
    top: int
    width: int
    height: int
    colored: bool
    """Whether it keeps its own colours, as an emoji does."""
    evicted: bool
    stamp: int
    """The latest expansion that used it."""
    index: int
    """Its place among that expansion's pictures."""

    def __init__(self, bitmap: Any, box: tuple[int, int, int, int], colored: bool) -> None:
        self.bitmap, self.colored = bitmap, colored
        self.left, self.top, self.width, self.height = box
        self.evicted, self.stamp, self.index = False, -1, 0


@final
@cclass
class GlyphRun:
    """Glyphs of one face, size and style, from left to right."""

    face: Any
    size: float
    color: int
    effects: int
    count: int
    end: float
    """Where the pen is left."""
    glyphs: NDArray[np.float64]
    """(count, GLYPH_COLUMNS) A cluster is the index of its first character in the line."""
    cells: Doubles
    images: list[Any]
    """Each glyph's image and then its stroke's, as last drawn. None until it has been in view."""
    density: float
    stroke: float
    squeeze: float
    flags: int
    """With the three above, what those images were made for."""

    def __init__(
        self, face: Any, size: float, infos: list[Any], positions: list[Any], pen: float
    ) -> None:
        """`infos` and `positions` are as HarfBuzz gives them, in the face's units."""
        self.face, self.size, self.color, self.effects = face, size, OWN_COLOR, 0
        self.count = len(infos)
        self.glyphs = np.empty((self.count, GLYPH_COLUMNS))
        self.cells = doubles_of(self.glyphs)
        self.images, self.density, self.stroke, self.squeeze, self.flags = [], 0.0, 0.0, 0.0, 0
        em: float = face.em
        advance = 0.0
        for number in range(self.count):
            info, position = infos[number], positions[number]
            right: float = position.x_offset
            up: float = position.y_offset
            step: float = position.x_advance
            at = number * GLYPH_COLUMNS
            self.cells[at + GLYPH], self.cells[at + CLUSTER] = info.codepoint, info.cluster
            self.cells[at + PEN_X] = pen + (advance + right) * size / em
            self.cells[at + PEN_Y] = -up * size / em
            advance += step
        self.end = pen + advance * size / em


@final
@cclass
class ShapedLine:
    """One line, as runs from left to right."""

    text: Any
    runs: list[GlyphRun]
    width: float
    """As it is measured, which is the same on every machine."""
    drawn_width: float
    """As it is shaped, perhaps in this machine's own fonts."""
    size: float
    """Of its largest letters."""
    count: int
    is_animated: bool

    def __init__(self, text: Any, runs: list[GlyphRun], size: float) -> None:
        self.text, self.runs, self.size, self.count, self.width = text, runs, size, 0, 0.0
        self.is_animated = False
        run: GlyphRun
        for run in runs:
            self.count += run.count
            self.width = run.end
            self.is_animated = self.is_animated or run.effects != 0
        self.drawn_width = self.width


@final
@cclass
class Lettering:
    """A block of text as a quad's picture. The quad covers the block and `margin` all round it."""

    lines: list[ShapedLine]
    baselines: list[float]
    width: float
    height: float
    margin: float
    """How far a glyph or its stroke may reach past the block."""
    count: int
    """The most quads that it can become."""
    is_animated: bool
    align: float
    """The share of a line's spare width that lies to its left."""
    color: int
    stroke: float
    stroke_color: int
    right: float
    below: float
    """How far it is moved from its place."""
    typed: float
    """How many characters of a line show."""
    clip: Any
    """The left, top, right and bottom outside which nothing shows, or None."""
    flat: Any
    """What `flattened` last made of it."""
    style: Any
    """What its maker keeps with it."""

    def __init__(self, layout: Any, ink: Any) -> None:
        """From a TextLayout and an Ink."""
        self.lines, self.baselines = layout[0], layout[1]
        self.width, self.height = layout[2], layout[3]
        self.align, self.color, self.stroke, self.stroke_color = ink[0], ink[1], ink[2], ink[3]
        self.right, self.below = ink[4], ink[5]
        self.typed, self.clip, self.flat, self.style = INFINITY, None, None, None
        self.count, self.margin, self.is_animated = 0, 0.0, False
        line: ShapedLine
        for line in self.lines:
            self.count += 2 * line.count if self.stroke > 0 else line.count
            self.margin = max(self.margin, line.size + self.stroke)
            self.is_animated = self.is_animated or line.is_animated
