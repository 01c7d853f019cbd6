"""Turns the one quad of each block of text into a quad for each of its glyphs that is in view."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    cfunc,
    cinline,
    floor,
    longs_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.common.quad_layout import (
    COLOR_BITS,
    IS_SMOOTH,
    QUAD_INDEX,
    QUAD_PAINT,
    QUAD_WORDS,
    copy_words,
    new_records,
    read_edges,
    reals_of,
    write_edges,
)
from ecs_hyperview.kernel.glyphs.runs import (
    CLUSTER,
    GLYPH,
    GLYPH_COLUMNS,
    OWN_COLOR,
    PEN_X,
    PEN_Y,
    SHAKE,
    WAVE,
    GlyphImage,
    GlyphRun,
    Lettering,
    ShapedLine,
)

PHASES = 4
"""Subpixel positions across a texel, each with an image of its own."""
LARGEST_PHASED = 48.0
"""Texels to the em. Larger glyphs stand on whole texels."""
LARGEST_GLYPH = 1024.0
"""Texels to the em, with its stroke. A larger glyph is stretched."""
GLYPH_REACH = 4.0
"""Ems. No glyph is taken to lie further than this from its pen."""
SQUEEZES = 32.0
"""Steps by which a line is condensed, if this machine's fonts make it wider than its block."""

SMOOTH, HOLLOW = 1, 2
"""Flags of a strike. A hollow stroke leaves out its letter, so as not to show through it."""

OPAQUE_WHITE = 0xFFFFFFFF

WAVE_EMS, WAVE_HERTZ, WAVE_CHARACTERS = 0.15, 1.2, 10.0
SHAKE_EMS, SHAKE_HERTZ = 0.06, 20.0


def has_lettering(pictures: Any) -> bool:
    for picture in pictures:  # noqa: SIM110
        if isinstance(picture, Lettering):
            return True
    return False


def has_animation(pictures: Any) -> bool:
    """Whether any is a text that waves or shakes."""
    text: Lettering
    for picture in pictures:
        if isinstance(picture, Lettering):
            text = picture
            if text.is_animated:
                return True
    return False


@final
@cclass
class GlyphExpander:
    """One pass over quads that are in the pixels of a target. Others than text are copied."""

    pictures: list[Any]
    """Of the quads that it has made."""
    _strikes: Any
    _stamp: int
    _seconds: float
    _scale: float
    _width: float
    _height: float
    _done: int
    _real: Doubles
    _word: Longs
    _source: Longs
    _at: int
    """The record of the block."""
    _flags: int
    _density: float
    _x: float
    _y: float
    """The top left of the block in the target."""
    _ux: float
    _uy: float
    _vx: float
    _vy: float
    """A texel's top edge and left edge in the target."""
    _inside: bool

    def __init__(
        self, strikes: Any, stamp: int, size: tuple[float, float], scale: float, seconds: float
    ) -> None:
        """`strikes[face, size, stroke, squeeze, flags][code]` is a GlyphImage."""
        self._strikes, self._stamp, self._scale, self._seconds = strikes, stamp, scale, seconds
        self._width, self._height = size
        self.pictures, self._done = [], 0

    def expand(self, records: NDArray[np.int64], pictures: list[Any]) -> NDArray[np.int64]:
        """New records, which show `self.pictures`."""
        count: int = len(records)
        real, word = reals_of(records), longs_of(records)
        places = np.zeros(len(pictures), np.int64)  # Counted from 1.
        place = longs_of(places)
        text: Lettering
        total: int = count
        for at in range(QUAD_INDEX, count * QUAD_WORDS, QUAD_WORDS):
            if not 0 <= word[at] < len(pictures):
                raise IndexError(f"a quad shows picture {word[at]}, but there are {len(pictures)}")
            if place[word[at]] == 0:
                picture = pictures[word[at]]
                if isinstance(picture, Lettering):
                    text = picture
                    total += text.count
                else:
                    self.pictures.append(picture)
                    place[word[at]] = len(self.pictures)
        made = new_records(total)
        self._real, self._word, self._source = reals_of(made), longs_of(made), word
        for at in range(0, count * QUAD_WORDS, QUAD_WORDS):
            self._at, index, edges = at, word[at + QUAD_INDEX], read_edges(real, at)
            if place[index] > 0:
                self._emit(place[index] - 1, edges, word[at + QUAD_PAINT])
            else:
                self._flags = SMOOTH if word[at + QUAD_PAINT] & IS_SMOOTH else 0
                self._block(
                    pictures[index], edges[0], edges[1], (edges[2], edges[3], edges[4], edges[5])
                )
        return made[: self._done]

    @cfunc
    def _block(
        self, text: Lettering, x: float, y: float, edges: tuple[float, float, float, float]
    ) -> None:
        if text.count == 0:
            return
        width, height = text.width + 2 * text.margin, text.height + 2 * text.margin
        ux, uy, vx, vy = edges[0] / width, edges[1] / width, edges[2] / height, edges[3] / height
        self._inside = (
            abs(2 * x + edges[0] + edges[2] - self._width) + abs(edges[0]) + abs(edges[2])
            <= self._width
            and abs(2 * y + edges[1] + edges[3] - self._height) + abs(edges[1]) + abs(edges[3])
            <= self._height
        )
        density = 1.0
        if self._flags:
            density = self._scale * _quantized(sqrt(ux * ux + uy * uy) / self._scale)
        density = min(density, LARGEST_GLYPH / (text.margin + text.stroke))
        if density * text.margin < 0.5:
            return
        self._density = density
        self._x, self._y = x + text.margin * (ux + vx), y + text.margin * (uy + vy)
        self._ux, self._uy = ux / density, uy / density
        self._vx, self._vy = vx / density, vy / density
        if text.stroke > 0:
            self._flags += HOLLOW if self._source[self._at + QUAD_PAINT] >> 24 & 255 < 255 else 0
            self._layer(text, 1)
        self._layer(text, 0)

    @cfunc
    def _layer(self, text: Lettering, layer: int) -> None:
        """Layer 1 is the strokes, which all lie under all the letters."""
        run: GlyphRun
        count: int = len(text.lines)
        for number in range(count):
            line: ShapedLine = text.lines[number]
            baseline: float = text.baselines[number]
            squeeze = 1.0
            if line.drawn_width > text.width + 0.5:
                squeeze = max(floor(SQUEEZES * text.width / line.drawn_width), 8.0) / SQUEEZES
            left = _rounded((text.width - line.drawn_width * squeeze) * text.align * self._density)
            for run in line.runs:
                self._run(text, run, layer, left, _rounded(baseline * self._density), squeeze)

    @cfunc
    def _run(
        self, text: Lettering, run: GlyphRun, layer: int, left: int, baseline: int, squeeze: float
    ) -> None:
        density, flags = self._density, self._flags
        if (
            run.density != density
            or run.stroke != text.stroke
            or run.squeeze != squeeze
            or run.flags != flags
        ):
            run.density, run.stroke, run.squeeze, run.flags = density, text.stroke, squeeze, flags
            run.images = [None] * (2 * run.count)
        size = run.size * density
        phases: int = PHASES if flags & SMOOTH and size <= LARGEST_PHASED else 1
        ink: int = text.color if run.color == OWN_COLOR else run.color
        tint = self._tinted(text.stroke_color if layer else ink)
        ux, uy, vx, vy = self._ux, self._uy, self._vx, self._vy
        strike: Any = None
        image: GlyphImage
        cells, images = run.cells, run.images
        is_clipped: bool = text.clip is not None
        for number in range(run.count):
            at = number * GLYPH_COLUMNS
            cluster = cells[at + CLUSTER]
            if cluster >= text.typed:
                continue
            steps = _rounded(cells[at + PEN_X] * density * squeeze * phases)
            x: int = left + (steps // PHASES if phases > 1 else steps)
            y: int = baseline + _rounded(cells[at + PEN_Y] * density)
            if run.effects:
                right, below = _displacement(run.effects, cluster, self._seconds)
                x, y = x + _rounded(right * size), y + _rounded(below * size)
            if not (self._inside or self._near(x, y, GLYPH_REACH * size + text.stroke * density)):
                continue
            found = images[2 * number + layer]
            if found is not None:
                image = found
            if found is None or image.evicted:
                if strike is None:
                    stroke = text.stroke * density * layer
                    kind: int = flags if layer else flags & SMOOTH
                    strike = self._strikes[run.face, size, stroke, squeeze, kind]
                image = strike[whole(cells[at + GLYPH]) * PHASES + steps % phases]
                images[2 * number + layer] = image
            if is_clipped:
                image = self._clipped(image, x, y, text.clip)
            if image.bitmap is None:
                continue
            if image.stamp != self._stamp:
                image.stamp, image.index = self._stamp, len(self.pictures)
                self.pictures.append(image.bitmap)
            x, y = x + image.left, y + image.top
            ox, oy = self._x + x * ux + y * vx, self._y + x * uy + y * vy
            self._emit(
                image.index,
                (ox, oy, image.width * ux, image.width * uy, image.height * vx, image.height * vy),
                self._tinted(OPAQUE_WHITE - 255 + (ink & 255)) if image.colored else tint,
            )

    @cfunc
    def _tinted(self, color: int) -> int:
        """The block's paint, with its premultiplied colour times 0xRRGGBBAA."""
        paint = self._source[self._at + QUAD_PAINT]
        alpha: int = color & 255
        tinted: int = paint & ~COLOR_BITS | ((paint >> 24 & 255) * alpha + 127) // 255 << 24
        for shift in range(0, 24, 8):
            product: int = (paint >> shift & 255) * (color >> (24 - shift) & 255) * alpha
            tinted |= (product + 32512) // 65025 << shift
        return tinted

    @cfunc
    def _near(self, x: int, y: int, reach: float) -> bool:
        """Whether a texel is within `reach` texels of the target."""
        ux, uy, vx, vy = self._ux, self._uy, self._vx, self._vy
        across: float = self._x + x * ux + y * vx - self._width / 2
        down: float = self._y + x * uy + y * vy - self._height / 2
        if abs(across) > self._width / 2 + reach * (abs(ux) + abs(vx)):
            return False
        return abs(down) <= self._height / 2 + reach * (abs(uy) + abs(vy))

    @cfunc
    def _clipped(
        self, image: GlyphImage, x: int, y: int, clip: tuple[float, float, float, float]
    ) -> GlyphImage:
        left: int = max(_rounded(clip[0] * self._density) - x - image.left, 0)
        top: int = max(_rounded(clip[1] * self._density) - y - image.top, 0)
        right: int = min(_rounded(clip[2] * self._density) - x - image.left, image.width)
        bottom: int = min(_rounded(clip[3] * self._density) - y - image.top, image.height)
        if left == 0 and top == 0 and right == image.width and bottom == image.height:
            return image
        part: GlyphImage = self._strikes.cropped(image, left, top, right, bottom)
        return part

    @cfunc
    def _emit(
        self, index: int, edges: tuple[float, float, float, float, float, float], paint: int
    ) -> None:
        word, to = self._word, self._done * QUAD_WORDS
        write_edges(self._real, to, edges)
        copy_words(self._source, self._at, word, to)
        word[to + QUAD_INDEX], word[to + QUAD_PAINT] = index, paint
        self._done += 1


@cinline
def _rounded(value: float) -> int:
    value = min(max(value + 0.5, -1e15), 1e15)
    near: int = whole(value)
    return near - (near > value)


@cfunc
def _quantized(magnify: float) -> float:
    """Quarters are kept. Others go up to a quarter octave, so that zooming seldom paints anew."""
    quarters = _rounded(magnify * 4)
    if quarters > 0 and abs(magnify * 4 - quarters) < 1e-9:
        return quarters / 4.0
    level = 1.0
    while level > magnify and level > 1e-6:
        level /= 2
    while 2 * level < magnify and level < 1e6:
        level *= 2
    while level < magnify * (1 - 1e-9) and level < 1e6:
        level *= 1.189207115002721
    return level


@cfunc
def _displacement(effects: int, cluster: float, seconds: float) -> tuple[float, float]:
    """In ems."""
    right: float = 0.0
    below: float = 0.0
    if effects & WAVE:
        turns = seconds * WAVE_HERTZ - cluster / WAVE_CHARACTERS
        along: float = 2 * (turns - floor(turns)) - 1
        below += WAVE_EMS * 4 * along * (1 - abs(along))  # Two parabolas, close to a sine.
    if effects & SHAKE:
        noise: int = (whole(seconds * SHAKE_HERTZ) * 7919 + whole(cluster) * 104729) % 1000003
        noise = (noise * noise + 12345) % 1000003
        right += SHAKE_EMS * (noise % 101 / 50.0 - 1)
        below += SHAKE_EMS * (noise // 101 % 101 / 50.0 - 1)
    return right, below
