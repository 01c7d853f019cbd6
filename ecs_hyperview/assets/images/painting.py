"""Paints the made pictures: boxes, discs, regions and cuts."""

import base64
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.images.decoding import check_size
from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.components.picture import BoxPicture, Cut, DiscPicture, Region
from ecs_hyperview.components.pixel_picture import PixelPicture
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.kernel.pixels.cutting import cut_out
from ecs_hyperview.kernel.shatter.polygons import pixel_bounds

MAX_PAINTED_SIDE = 2048
"""Pixels. A disc, or a piece of a box, that is larger is painted at this size and stretched."""

# The painters copy what they need out of a description. Keeping the description itself would keep
# it alive, and the picture with it.


def box_picture(box: BoxPicture) -> Picture:
    """One pixel, stretched."""
    color = box.color
    return Picture(box.width, box.height, lambda: np.array([[color]], dtype=np.uint8))


def disc_picture(disc: DiscPicture) -> Picture:
    """A circle whose edge pixels are as opaque as they are covered."""
    diameter, color = 2 * disc.radius, disc.color

    def paint() -> Pixels:
        side = math.ceil(min(diameter, MAX_PAINTED_SIDE))
        offsets = np.arange(side) + 0.5 - side / 2
        covered = np.clip(side / 2 + 0.5 - hvmath.hypot(offsets, offsets[:, None]), 0, 1)
        pixels = np.full((side, side, 4), color, dtype=np.uint8)
        pixels[..., 3] = np.rint(covered * color[3])
        return pixels

    return Picture(diameter, diameter, paint, is_disc=True)


def region_picture(region: Region, source: Picture) -> Picture:
    """Raises BadFileError if the rectangle is not inside the source."""
    x, y, key, turns = region.x, region.y, region.color_key, region.turns
    full_width, full_height = math.ceil(source.width), math.ceil(source.height)
    width, height = region.width or full_width - x, region.height or full_height - y
    label = f"image {region.source!r}"
    if not (0 < width <= full_width - x and 0 < height <= full_height - y):
        raise BadFileError(
            f"{label} is {full_width}x{full_height}, so it has no {width}x{height} region at "
            f"({x}, {y}); check the frame's place and size"
        )
    left, top, right, bottom = region.margins
    across, down = (height, width) if turns % 2 else (width, height)
    check_size(left + across + right, top + down + bottom, f"a region of {label}")

    def paint() -> Pixels:
        pixels = sample(source, np.arange(x, x + width) + 0.5, np.arange(y, y + height) + 0.5)
        if region.premultiplied:
            alpha = pixels[..., 3:]
            pixels[..., :3] = np.minimum(pixels[..., :3] * 255.0 / alpha.clip(1) + 0.5, 255)
        if key is not None:
            pixels[(pixels[..., :3] == key).all(axis=2)] = 0
        return np.pad(np.rot90(pixels, -turns), ((top, bottom), (left, right), (0, 0)))

    return Picture(left + across + right, top + down + bottom, paint)


class CutOut(Picture):
    """Pieces that share an edge share no pixel, and leave none out.

    They come by the hundred, so each holds what it is painted from, and no function.
    """

    __slots__ = ("_bounds", "_cut", "_points", "_source")

    def __init__(self, cut: Cut, source: Picture) -> None:
        left, top, right, bottom = self._bounds = pixel_bounds(cut.points)
        self.width, self.height, self.is_disc = float(right - left), float(bottom - top), False
        self._source: Any = source
        self._points = cut.points
        self._cut: Pixels | None = None

    @property
    def pixels(self) -> Pixels:
        if self._cut is None:
            source = self._source
            size = source.width, source.height
            self._cut = cut_out(source.pixels, size, self._points, self._bounds, MAX_PAINTED_SIDE)
            self._cut.setflags(write=False)
            self._source = None
        return self._cut


def pixel_picture(made: PixelPicture) -> Picture:
    """Raises BadFileError if the data is not that many pixels."""
    check_size(made.width, made.height, "a PixelPicture")
    return Picture.of(unpack_pixels(base64.b64decode(made.data), made.width, made.height))


def unpack_pixels(data: bytes, width: int, height: int) -> Pixels:
    """From zlib's form. Raises BadFileError unless there are just so many."""
    size, reader = 4 * width * height, zlib.decompressobj()
    try:
        raw = reader.decompress(data, size + 1)
    except zlib.error:
        raw = b""
    if len(raw) != size or not reader.eof:
        raise BadFileError(f"the packed pixels of a {width}x{height} picture are damaged")
    return np.frombuffer(raw, np.uint8).reshape(height, width, 4)


def sample(source: Picture, xs: NDArray[np.floating], ys: NDArray[np.floating]) -> Pixels:
    """A copy of the pixels under a grid of points given in the source's natural size."""
    rows, columns, _ = source.pixels.shape
    across = np.clip(xs * (columns / source.width), 0, columns - 1).astype(np.intp)
    down = np.clip(ys * (rows / source.height), 0, rows - 1).astype(np.intp)
    return np.asarray(source.pixels[down[:, None], across])
