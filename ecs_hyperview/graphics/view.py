"""What one frame looks at, and how scene and HUD points become the pixels of a target."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Ints, Mask
from ecs_hyperview.graphics.quads import Quads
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

    size: tuple[int, int]
    """The HUD's width and height: the scene's `size`."""
    x: float
    y: float
    """The scene point at the centre."""
    zoom: float = 1.0
    scale: float = 1.0
    """Target pixels to one HUD unit: 2 on a 2x display."""
    fraction: float = 1.0
    """How far the moment is from the previous step (0) to the latest (1)."""
    pixel_art: bool = False
    lead: tuple[float, float] = (0.0, 0.0)
    """A part of a pixel, added to the centre before that is rounded to a whole target pixel."""

    @property
    def rect(self) -> Rect:
        """`(left, top, right, bottom)` of the scene that shows, with a pixel to spare."""
        spare = 1 / self.scale
        half_width = (self.size[0] / 2 + spare) / self.zoom
        half_height = (self.size[1] / 2 + spare) / self.zoom
        return self.x - half_width, self.y - half_height, self.x + half_width, self.y + half_height

    def parallax_shift(self, factor_x: float, factor_y: float) -> tuple[float, float]:
        """What to add to a scene position so that it follows this share of the scrolling."""
        return (
            (self.x - self.size[0] / 2) * (1 - factor_x),
            (self.y - self.size[1] / 2) * (1 - factor_y),
        )


@dataclass(frozen=True, slots=True)
class Frame:
    """Quads in target pixels, back to front: all that a renderer is given."""

    quads: Quads
    exact: Mask
    """(n,) Each texel lies on one pixel, so the sampling makes no difference."""


def project(quads: Quads, view: Viewpoint) -> Frame:
    """Moves quads to target pixels, drops those that cannot show, and sorts the rest."""
    magnify = view.zoom * view.scale
    size = view.size[0] * view.scale, view.size[1] * view.scale
    # The camera moves by whole pixels, so still sprites keep their distances as it scrolls.
    right, below = (
        math.floor(side / 2 + 0.5) - math.floor(center * magnify + lead + 0.5 + WHOLE_TOLERANCE)
        for side, center, lead in zip(size, (view.x, view.y), view.lead, strict=True)
    )
    order = _order(quads.entity, quads.z, quads.hud)
    arrays: tuple[NDArray[Any], ...] = (
        quads.origin,
        quads.across,
        quads.down,
        quads.color,
        quads.hud,
    )
    origin, across, down, color, hud = map(_for_kernel, arrays)
    (origin, across, down), rows = project_quads(
        np.arange(len(quads)) if order is None else order,
        origin,
        across,
        down,
        color,
        hud,
        (magnify, 0.0, right, below),
        view.scale,
        size,
    )
    if order is not None or len(rows) < len(quads):
        quads = quads.take(rows)
    smooth = quads.smooth & (not view.pixel_art)
    placed = replace(quads, origin=origin, across=across, down=down, smooth=smooth)
    sizes = np.zeros((len(placed.pictures), 2))
    for index in placed.used():
        sizes[index] = placed.pictures[index].pixels.shape[1::-1]
    return Frame(placed, settle_quads(origin, across, down, placed.index, sizes))


def _for_kernel(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.flags.carray else array.copy()


def _order(*keys: NDArray[Any]) -> Ints | None:
    """The rows sorted by the last key first, or None if they are so already."""
    if all((key[1:] >= key[:-1]).all() for key in keys):
        return None
    return np.lexsort(keys)
