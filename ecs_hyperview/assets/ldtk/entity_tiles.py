"""How an entity's tile fills its box, in each of the editor's render modes."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from ecs_hyperview.assets.ldtk.schema import (
    LdtkEntityDef,
)
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.model import Tile, TileLook
from ecs_hyperview.assets.maps.pose import Pose
from ecs_hyperview.components.picture import Region
from ecs_hyperview.components.pixel_picture import PixelPicture

_Size: TypeAlias = tuple[int, int]
_LARGEST_MARGIN = 2048
"""Pixels. A picture that would need more to keep its shape in its box is stretched."""


class EntityTiles:
    def __init__(self, files: MapFiles) -> None:
        self._files = files
        self._painted: dict[tuple[object, ...], PixelPicture] = {}

    def fit(
        self,
        name: str,
        picture: Region,
        definition: LdtkEntityDef,
        box: _Size,
        pivot: Sequence[float],
    ) -> tuple[Tile, tuple[float, float, float, float] | None]:
        """Returns a tile to stretch over the box, and how far it hangs over each side."""
        mode, pivot = definition.tile_render_mode, [min(max(it, 0), 1) for it in pivot]
        shown: Region | PixelPicture
        size, overhang, shape = _size(picture), None, None
        if mode in ("Repeat", "NineSlice"):
            borders = [*(definition.nine_slice_borders if mode == "NineSlice" else ()), 0, 0, 0, 0][
                :4
            ]
            shown, size = self._repeated(picture, box, borders), box
        else:
            fits = box[0] / size[0], box[1] / size[1]
            scale = {"FitInside": min(fits), "Cover": max(fits), "FullSizeCropped": 1}.get(mode)
            if scale is not None:
                size = max(round(box[0] / scale), 1), max(round(box[1] / scale), 1)
            elif mode == "FullSizeUncropped":
                size = max(size[0], box[0]), max(size[1], box[1])
            shown = _resized(picture, size, pivot)
            size = _size(shown)
            if mode == "FullSizeUncropped" and max(size[0] - box[0], size[1] - box[1]) > 0:
                left, top = (size[0] - box[0]) * pivot[0], (size[1] - box[1]) * pivot[1]
                overhang = left, top, size[0] - box[0] - left, size[1] - box[1] - top
                shape = shapely.box(left, top, left + box[0], top + box[1]).wkb_hex
        tile = Tile(
            id=0,
            kind=name,
            properties={},
            tileset=-1,
            look=TileLook((shown,)),
            size=size,
            pose=Pose(size[0] / 2, size[1] / 2, *size),
            shape=shape,
        )
        return tile, overhang

    def _repeated(self, picture: Region, box: _Size, borders: list[int]) -> PixelPicture:
        key = picture, box, *borders
        if key not in self._painted:
            self._files.budget.spend(limits.LDTK_PIXELS, box[0] * box[1])
            source, (top, right, bottom, left) = self._files.assets.get(picture).pixels, borders
            rows = _repeat(source.shape[0], box[1], top, bottom)
            pixels = source[rows[:, None], _repeat(source.shape[1], box[0], left, right)]
            data = base64.b64encode(zlib.compress(pixels.tobytes())).decode("ascii")
            self._painted[key] = PixelPicture(*box, data)
        return self._painted[key]


def _repeat(source: int, length: int, first: int, last: int) -> NDArray[np.intp]:
    """Returns the source pixel for each along one axis: two borders, and repeats between them."""
    at = np.arange(length)
    middle = first + (at - first) % max(source - first - last, 1)
    found = np.select([at < first, at >= length - last], [at, at - length + source], middle)
    return np.asarray(np.clip(found, 0, source - 1), np.intp)


def _size(picture: Region) -> _Size:
    left, top, right, bottom = picture.margins
    return left + (picture.width or 0) + right, top + (picture.height or 0) + bottom


def _resized(picture: Region, size: _Size, pivot: Sequence[float]) -> Region:
    """Crops or pads a picture about the pivot."""
    width, height = _size(picture)
    spare_x, spare_y = size[0] - width, size[1] - height
    if size == (width, height) or max(spare_x, spare_y) > _LARGEST_MARGIN:
        return picture
    x, y = round(spare_x * pivot[0]), round(spare_y * pivot[1])
    whole = Region(picture, 0, 0, width, height) if any(picture.margins) else picture
    return replace(
        whole,
        x=whole.x - min(x, 0),
        y=whole.y - min(y, 0),
        width=min(width, size[0]),
        height=min(height, size[1]),
        margins=tuple(max(side, 0) for side in (x, y, spare_x - x, spare_y - y)),
    )
