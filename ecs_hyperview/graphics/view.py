"""What one frame looks at, and how scene and HUD points become the pixels of a target."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Mask
from ecs_hyperview.graphics.quads import Quads

TIE_BREAK = 0.005
"""Pixels. Moves edges off pixel centres and samples off texel borders, where renderers differ."""

WHOLE_TOLERANCE = 1e-6
"""Pixels. Rounding error that still counts as unscaled, unturned, or exactly half way."""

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
    magnify, any_hud = view.zoom * view.scale, bool(quads.hud.any())
    factor = np.where(quads.hud, view.scale, magnify)[:, None] if any_hud else np.float64(magnify)
    shows = np.ascontiguousarray(quads.color).view(np.uint32)[:, 0] != 0
    with np.errstate(over="ignore", invalid="ignore"):
        origin, across, down = quads.origin * factor, quads.across * factor, quads.down * factor
        for axis, center in enumerate((view.x, view.y)):
            # The camera moves by whole pixels, so still sprites keep their distances as it scrolls.
            side = view.size[axis] * view.scale
            shift = math.floor(side / 2 + 0.5) - np.floor(center * magnify + 0.5 + WHOLE_TOLERANCE)
            origin[:, axis] += shift * ~quads.hud if any_hud else shift
            first, second = across[:, axis], down[:, axis]
            apart = np.abs(2 * origin[:, axis] + first + second - side)
            shows &= apart < np.abs(first) + np.abs(second) + side
        area = np.abs(across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0])
    shows &= (area > WHOLE_TOLERANCE**2) & (area < math.inf)
    smooth = quads.smooth & (not view.pixel_art)
    placed = replace(quads, origin=origin, across=across, down=down, smooth=smooth)
    if not (shows.all() and _in_order(quads.hud, quads.z, quads.entity)):
        rows = np.flatnonzero(shows)
        placed = placed.take(rows[np.lexsort((quads.entity[rows], quads.z[rows], quads.hud[rows]))])
    return Frame(placed, _settle(placed))


def _in_order(*keys: NDArray[Any]) -> bool:
    return all((key[1:] >= key[:-1]).all() for key in keys)


def _settle(quads: Quads) -> Mask:
    """Puts quads of their picture's own size on whole pixels, and says which those are."""
    across, down = np.abs(quads.across), np.abs(quads.down)
    square = (across[:, 1] + down[:, 0] < WHOLE_TOLERANCE) | (
        across[:, 0] + down[:, 1] < WHOLE_TOLERANCE
    )
    exact = np.zeros(len(quads), np.bool_)
    if not len(rows := np.flatnonzero(square)):
        quads.origin += TIE_BREAK
        return exact
    shapes = np.zeros((len(quads.pictures), 2))
    for index in np.flatnonzero(np.bincount(quads.index[rows])).tolist():
        shapes[index] = quads.pictures[index].pixels.shape[:2]
    height, width = shapes[quads.index[rows]].T
    misfit = np.abs(across[rows, 0] + across[rows, 1] - width)
    misfit += np.abs(down[rows, 0] + down[rows, 1] - height)
    rows = rows[misfit < WHOLE_TOLERANCE]
    corners = np.floor(quads.origin[rows] + (0.5 + WHOLE_TOLERANCE))
    quads.origin += TIE_BREAK
    quads.origin[rows] = corners
    quads.across[rows] = np.rint(quads.across[rows])
    quads.down[rows] = np.rint(quads.down[rows])
    exact[rows] = True
    return exact
