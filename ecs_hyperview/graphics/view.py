"""What one frame looks at, and how scene and HUD points become the pixels of a target."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.images.tiled_picture import TiledPicture
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, longs
from ecs_hyperview.graphics.mipmaps import with_mipmaps
from ecs_hyperview.graphics.pictures import Figures, LoneBitmap, Surface
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.glyphs.expansion import has_lettering
from ecs_hyperview.kernel.glyphs.runs import Lettering
from ecs_hyperview.kernel.quads.projection import WHOLE_TOLERANCE, project_quads, settle_quads

Rect = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Viewport:
    """The part of a window that shows the scene, in pixels from the top left."""

    left: int
    top: int
    width: int
    height: int
    scale: float
    """Window pixels to one HUD unit."""


def turned_size(size: tuple[float, float], angle: float) -> tuple[float, float]:
    """The width and height of the AABB of a turned rectangle."""
    cos, sin = abs(hvmath.cos(angle)), abs(hvmath.sin(angle))
    return size[0] * cos + size[1] * sin, size[0] * sin + size[1] * cos


def quantize_scale(magnify: float) -> float:
    """Rounds up to half an octave, so that zooming paints a picture again only now and then."""
    if (magnify * 4).is_integer():
        return magnify
    return float(2 ** (math.ceil(2 * math.log2(magnify)) / 2))


def letterbox(size: tuple[int, int], window: tuple[float, float], whole: bool = False) -> Viewport:
    """The largest centred viewport with the shape of `size`; at a whole scale if `whole`."""
    scale = min(max(window[0], 1) / size[0], max(window[1], 1) / size[1])
    if whole and scale >= 1:
        scale = math.floor(scale)
    width, height = max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
    return Viewport(int(window[0] - width) // 2, int(window[1] - height) // 2, width, height, scale)


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """The camera at the moment that is drawn."""

    size: tuple[float, float]
    """The width and height of the picture, in HUD units: the scene's `size`, or a View's."""
    x: float
    y: float
    """The scene point at the centre."""
    zoom: float = 1.0
    scale: float = 1.0
    """Target pixels to one HUD unit: 2 on a 2x display."""
    fraction: float = 1.0
    """How far the moment is from the previous step (0) to the latest (1)."""
    pixel_art: bool = False
    angle: float = 0.0
    """Radians by which the camera is turned clockwise, and so the scene the other way."""
    lead: tuple[float, float] = (0.0, 0.0)
    """A part of a pixel, added to the centre before that is rounded to a whole target pixel."""
    background: tuple[float, ...] | None = None
    """The colour behind the scene, or None where something else shows through."""
    inset: int | None = None
    """The entity whose View this is, or None for the camera's own."""
    home: tuple[float, float] | None = None
    """The centre at which Parallax shifts nothing, if that is not the middle of `size`."""
    margin: float = 0.0
    """Pixels by which a quad may yet grow, as by a rim, so that one just outside is wanted."""
    seconds: float = 0.0
    """The clock of what moves only on the screen, such as waving text. It runs on in a pause."""
    layers: tuple[tuple[float, float], ...] | None = None
    """The lowest and highest z of each range that shows, if not all do."""

    def shows(self, z: Any) -> Any:
        """Whether a z, or each of an array, is in one of the layers."""
        shown = self.layers is None
        for low, high in self.layers or ():
            shown = shown | ((low <= z) & (z <= high))
        return np.broadcast_to(shown, np.shape(z))

    @property
    def rect(self) -> Rect:
        """`(left, top, right, bottom)` around the scene that shows, with a pixel to spare."""
        spare = 2 * (1 / self.scale + self.margin * self.zoom)
        size = turned_size((self.size[0] + spare, self.size[1] + spare), self.angle)
        across, down = size[0] / 2 / self.zoom, size[1] / 2 / self.zoom
        return self.x - across, self.y - down, self.x + across, self.y + down

    @property
    def hud_rect(self) -> Rect:
        """The same, around the HUD."""
        return -self.margin, -self.margin, self.size[0] + self.margin, self.size[1] + self.margin

    @property
    def pixels(self) -> tuple[int, int]:
        """The target's width and height."""
        return max(round(self.size[0] * self.scale), 1), max(round(self.size[1] * self.scale), 1)

    @property
    def clear_color(self) -> tuple[float, ...]:
        """The background, as a Surface takes it."""
        *color, alpha = self.background or (0, 0, 0, 0)
        return *(channel * alpha / 255**2 for channel in color), alpha / 255

    @property
    def turn(self) -> complex:
        """Multiplies a vector of the scene, as `x + y * 1j`, to give it in HUD units."""
        return hvmath.rect(self.zoom, -self.angle)

    def magnify(self, hud: Mask) -> Floats:
        """Target pixels to one unit, of the HUD or else of the scene."""
        return np.where(hud, self.scale, self.zoom * self.scale)

    def parallax_shift(self, factor_x: float, factor_y: float) -> tuple[float, float]:
        """What to add to a scene position so that it follows this share of the scrolling."""
        x, y = self.home or (self.size[0] / 2, self.size[1] / 2)
        return (self.x - x) * (1 - factor_x), (self.y - y) * (1 - factor_y)


@dataclass(frozen=True, eq=False)
class Frame:
    """Quads in target pixels, back to front: all that a renderer is given."""

    quads: Quads
    exact: Mask
    """(n,) Each texel lies on one pixel, so the sampling makes no difference."""
    size: tuple[int, int]
    """The target's width and height."""


def project(quads: Quads, view: Viewpoint) -> Frame:
    """Moves quads to target pixels, drops those that cannot show, and sorts the rest."""
    turn = view.turn * view.scale
    size, center = (
        (view.size[0] * view.scale, view.size[1] * view.scale),
        turn * complex(view.x, view.y),
    )
    # The camera moves by whole pixels, so still sprites keep their distances as it scrolls.
    right, below = (
        math.floor(side / 2 + 0.5) - math.floor(middle + lead + 0.5 + WHOLE_TOLERANCE)
        for side, middle, lead in zip(size, (center.real, center.imag), view.lead, strict=True)
    )
    order = _order(quads.entity, quads.foot, quads.z, quads.hud)
    arrays: list[NDArray[Any]] = [quads.origin, quads.across, quads.down, quads.color, quads.hud]
    origin, across, down, color, hud = (a if a.flags.carray else a.copy() for a in arrays)
    rows = np.arange(len(quads)) if order is None else order
    camera = (turn.real, turn.imag, float(right), float(below))
    (origin, across, down), rows = project_quads(
        longs(rows), origin, across, down, color, hud, camera, view.scale, size
    )
    if has_lettering(quads.pictures):
        from ecs_hyperview.graphics.text.quads import with_glyphs  # With HarfBuzz, on first use.

        quads = with_glyphs(quads, rows, (origin, across, down), size, view.scale, view.seconds)
        origin, across, down = quads.origin, quads.across, quads.down
    elif order is not None or len(rows) < len(quads):
        quads = quads.take(rows)
    smooth = quads.smooth & (not view.pixel_art)
    quads = replace(quads, origin=origin, across=across, down=down, smooth=smooth)
    exact, levels = settle_quads(origin, across, down, longs(quads.index), smooth, _texels(quads))
    return Frame(quads if levels is None else with_mipmaps(quads, levels), exact, view.pixels)


def _texels(quads: Quads) -> Floats:
    """(pictures, 3) The width and height of those in use, and whether they can have mipmaps."""
    sizes = [0] * (3 * len(quads.pictures))
    for index in quads.used():
        picture, at = quads.pictures[index], 3 * index
        if isinstance(picture, Surface):
            sizes[at : at + 2] = picture.texels
        elif isinstance(picture, TiledPicture):
            sizes[at : at + 3] = int(picture.width), int(picture.height), True
        elif not isinstance(picture, (Figures, Lettering)):
            sizes[at + 1], sizes[at], _ = picture.pixels.shape
            sizes[at + 2] = not isinstance(picture, LoneBitmap)
    return np.array(sizes, float).reshape(-1, 3)


def _order(*columns: NDArray[Any] | None) -> Ints | None:
    """The rows sorted by the last key first, or None if they are so already."""
    keys = [key for key in columns if key is not None]
    if all((key[1:] >= key[:-1]).all() for key in keys):
        return None
    return np.lexsort(keys)
