"""What one frame looks at, and how scene and HUD points become the pixels of a target."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.images.tiled_picture import TiledPicture
from ecs_hyperview.geometry.arrays import Floats, Mask
from ecs_hyperview.graphics.mipmaps import mipmap_of
from ecs_hyperview.graphics.pictures import Bitmap, Drawable, Figures, LoneBitmap, Surface
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.common.quad_layout import IS_EXACT, QUAD_PAINT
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
    if not angle:
        return size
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
        return shown if isinstance(z, (int, float)) else np.broadcast_to(shown, np.shape(z))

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
    size: tuple[int, int]
    """The target's width and height."""

    @property
    def exact(self) -> Mask:
        """(n,) Each texel lies on one pixel, so the sampling makes no difference."""
        return np.asarray(self.quads.records[:, QUAD_PAINT] & IS_EXACT != 0)


def project(quads: Quads, view: Viewpoint) -> Frame:
    """Moves quads to target pixels, drops those that cannot show, and sorts the rest."""
    scale, turn = view.scale, view.turn * view.scale
    size, center = (view.size[0] * scale, view.size[1] * scale), turn * complex(view.x, view.y)
    # The camera moves by whole pixels, so still sprites keep their distances as it scrolls.
    right = (size[0] / 2 + 0.5) // 1 - (center.real + view.lead[0] + 0.5 + WHOLE_TOLERANCE) // 1
    below = (size[1] / 2 + 0.5) // 1 - (center.imag + view.lead[1] + 0.5 + WHOLE_TOLERANCE) // 1
    records = project_quads(quads.records, (turn.real, turn.imag, right, below), scale, size)
    pictures = list(quads.pictures)
    if has_lettering(pictures):
        records, pictures = _glyph_expansion()(records, pictures, size, scale, view.seconds)
    settle_quads(records, pictures, view.pixel_art, Bitmap, _texels, mipmap_of)
    return Frame(Quads.of(records, pictures, quads.styles, quads.extras), view.pixels)


@functools.cache
def _glyph_expansion() -> Any:
    from ecs_hyperview.graphics.text.quads import with_glyphs  # With HarfBuzz, on first use.

    return with_glyphs


def _texels(picture: Drawable) -> tuple[int, int, bool]:
    """Its width and height, and whether it can have mipmaps."""
    if isinstance(picture, Surface):
        return *picture.texels, False
    if isinstance(picture, TiledPicture):
        return int(picture.width), int(picture.height), True
    if isinstance(picture, (Figures, Lettering)):
        return 0, 0, False
    height, width, _ = picture.pixels.shape
    return width, height, type(picture) is not LoneBitmap
