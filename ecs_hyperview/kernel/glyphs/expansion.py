"""Turns the one quad of each block of text into a quad for each of its glyphs that is in view."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Bytes,
    Doubles,
    Longs,
    bytes_of,
    cclass,
    cfunc,
    doubles_of,
    floor,
    longs_of,
    sqrt,
    whole,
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
    _capacity: int
    _done: int
    _edge: Doubles
    _index: Longs
    _owner: Longs
    _color: Bytes
    _row: int
    _tints: Bytes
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

    def expand(
        self,
        pictures: list[Any],
        order: NDArray[np.int64],
        indices: NDArray[np.int64],
        colors: NDArray[np.uint8],
        smooths: NDArray[np.bool_],
        edges: tuple[Any, ...],
    ) -> tuple[Any, ...]:
        """The new quads' origins, acrosses and downs, their pictures, colours and old rows.

        `order` has the rows to take, and `edges` an origin, an across and a down for each of those.
        """
        count: int = len(order)
        rows, index = longs_of(order), longs_of(indices)
        self._tints, smooth = bytes_of(colors), bytes_of(smooths)
        origin, across, down = doubles_of(edges[0]), doubles_of(edges[1]), doubles_of(edges[2])
        text: Lettering
        total = 0
        for number in range(count):
            picture = pictures[index[rows[number]]]
            if isinstance(picture, Lettering):
                text = picture
                total += text.count
            else:
                total += 1
        made, tints = np.empty((3, total, 2)), np.empty((total, 4), np.uint8)
        shown, owners = np.empty(total, np.int64), np.empty(total, np.int64)
        self._edge, self._color, self._capacity = doubles_of(made), bytes_of(tints), total
        self._index, self._owner = longs_of(shown), longs_of(owners)
        places = np.full(len(pictures), -1, np.int64)
        place = longs_of(places)
        for number in range(count):
            row, x, y = rows[number], 2 * number, 2 * number + 1
            self._row = row
            picture = pictures[index[row]]
            if isinstance(picture, Lettering):
                self._flags = SMOOTH if smooth[row] else 0
                self._block(picture, origin[x], origin[y], (across[x], across[y], down[x], down[y]))
                continue
            if place[index[row]] < 0:
                place[index[row]] = len(self.pictures)
                self.pictures.append(picture)
            axes: tuple[float, float, float, float] = (across[x], across[y], down[x], down[y])
            self._emit(place[index[row]], origin[x], origin[y], axes, self._tinted(OPAQUE_WHITE))
        done = self._done
        return made[:, :done], shown[:done], tints[:done], owners[:done]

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
            self._flags += HOLLOW if self._tints[4 * self._row + 3] < 255 else 0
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
        for number in range(run.count):
            at = number * GLYPH_COLUMNS
            cluster = run.cells[at + CLUSTER]
            if cluster >= text.typed:
                continue
            steps = _rounded(run.cells[at + PEN_X] * density * squeeze * phases)
            x: int = left + (steps // PHASES if phases > 1 else steps)
            y: int = baseline + _rounded(run.cells[at + PEN_Y] * density)
            if run.effects:
                right, below = _displacement(run.effects, cluster, self._seconds)
                x, y = x + _rounded(right * size), y + _rounded(below * size)
            if not (self._inside or self._near(x, y, GLYPH_REACH * size + text.stroke * density)):
                continue
            found = run.images[2 * number + layer]
            if found is not None:
                image = found
            if found is None or image.evicted:
                if strike is None:
                    stroke = text.stroke * density * layer
                    kind: int = flags if layer else flags & SMOOTH
                    strike = self._strikes[run.face, size, stroke, squeeze, kind]
                image = strike[whole(run.cells[at + GLYPH]) * PHASES + steps % phases]
                run.images[2 * number + layer] = image
            if text.clip is not None:
                image = self._clipped(image, x, y, text.clip)
            if image.bitmap is None:
                continue
            if image.stamp != self._stamp:
                image.stamp, image.index = self._stamp, len(self.pictures)
                self.pictures.append(image.bitmap)
            x, y = x + image.left, y + image.top
            self._emit(
                image.index,
                self._x + x * ux + y * vx,
                self._y + x * uy + y * vy,
                (image.width * ux, image.width * uy, image.height * vx, image.height * vy),
                self._tinted(OPAQUE_WHITE - 255 + (ink & 255)) if image.colored else tint,
            )

    @cfunc
    def _tinted(self, color: int) -> tuple[int, int, int, int]:
        """The quad's premultiplied colour times 0xRRGGBBAA."""
        tint, at = self._tints, 4 * self._row
        alpha: int = color & 255
        return (
            (tint[at] * ((color >> 24) & 255) * alpha + 32512) // 65025,
            (tint[at + 1] * ((color >> 16) & 255) * alpha + 32512) // 65025,
            (tint[at + 2] * ((color >> 8) & 255) * alpha + 32512) // 65025,
            (tint[at + 3] * alpha + 127) // 255,
        )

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
        self,
        index: int,
        x: float,
        y: float,
        edges: tuple[float, float, float, float],
        tint: tuple[int, int, int, int],
    ) -> None:
        done, edge, color = self._done, self._edge, self._color
        at, apart = 2 * done, 2 * self._capacity
        edge[at], edge[at + 1] = x, y
        edge[at + apart], edge[at + apart + 1] = edges[0], edges[1]
        edge[at + 2 * apart], edge[at + 2 * apart + 1] = edges[2], edges[3]
        color[4 * done], color[4 * done + 1] = tint[0], tint[1]
        color[4 * done + 2], color[4 * done + 3] = tint[2], tint[3]
        self._index[done], self._owner[done] = index, self._row
        self._done = done + 1


@cfunc
def _rounded(value: float) -> int:
    value = min(max(value + 0.5, -1e15), 1e15)
    near = whole(value)
    return near - 1 if near > value else near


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
