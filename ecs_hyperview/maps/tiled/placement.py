"""Where Tiled puts a tile or an object, and the area that it covers."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.errors import BadFileError
from ecs_hyperview.geometry.lattice import Lattice
from ecs_hyperview.maps.tiled.limits import MAX_TANGLE
from ecs_hyperview.maps.tiled.model import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TURN_120,
    Object,
    Point,
    Tile,
)

_UNIT_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_ROUND_CORNERS = 24
"""Corners of the polygon that stands for an ellipse or a capsule."""
_LINE_WIDTH = 1.0
"""Pixels. A solid polyline needs some area."""
_DECIMALS = 9
"""Rounding to this makes a quarter turn exact, so that neighbours share their edges."""


@dataclass(frozen=True, slots=True)
class Pose:
    """A box by its centre, flipped and then turned clockwise."""

    x: float
    y: float
    width: float
    height: float
    degrees: float = 0.0
    flip_x: bool = False
    flip_y: bool = False

    def map(self, shares: ArrayLike) -> NDArray[np.float64]:
        """Returns where points (n, 2) lie, given from (0, 0) to (1, 1) across the box."""
        size = (
            -self.width if self.flip_x else self.width,
            -self.height if self.flip_y else self.height,
        )
        return _turn((np.asarray(shares) - 0.5) * size, self.degrees, (self.x, self.y))

    def to_box(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Returns points (n, 2) in pixels from the top left of the box before it was turned."""
        return _turn(points - (self.x, self.y), -self.degrees, (self.width / 2, self.height / 2))

    def moved(self, origin: ArrayLike, degrees: float) -> "Pose":
        """Returns this pose turned about (0, 0), which is then moved to `origin`."""
        x, y = _turn((self.x, self.y), degrees, origin).tolist()
        return replace(self, x=x, y=y, degrees=self.degrees + degrees)


def pose_cell(tile: Tile, flags: int, lattice: Lattice) -> Pose:
    """Returns the pose of a tile in a layer, from the top left of its cell's box."""
    size = lattice if tile.style.fit_grid else tile.art
    return _pose_tile(tile, flags, (size.width, size.height), (0, lattice.height), lattice)


def place_object(
    thing: Object, lattice: Lattice, offset: Point = (0, 0)
) -> tuple[Pose, NDArray[np.float64]]:
    """Returns an object's box, and the points (n, 2) of its shape, both in pixels."""
    origin = lattice.project((thing.x, thing.y)) + offset
    if (tile := thing.tile) is not None:
        width, height = thing.width or tile.art.width, thing.height or tile.art.height
        usual = (0.5, 1.0) if lattice.orientation == "isometric" else (0.0, 1.0)
        across, down = tile.style.alignment or usual
        corner = -across * width, (1 - down) * height
        pose = _pose_tile(tile, thing.flags, (width, height), corner, lattice)
        pose = pose.moved(origin, thing.degrees)
        return pose, pose.map(_UNIT_SQUARE)
    points = lattice.project(_own_points(thing)) - lattice.project((0, 0))
    return pose_around(points).moved(origin, thing.degrees), _turn(points, thing.degrees, origin)


def pose_around(points: NDArray[np.float64]) -> Pose:
    """Returns the upright box around points (n, 2)."""
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    return Pose((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)


def area_of(shape: str, points: ArrayLike) -> BaseGeometry:
    """Returns the valid, perhaps empty, area that an object with these points covers."""
    points = np.asarray(points)
    if len(points) > MAX_TANGLE:
        line = shapely.LineString(points) if shape == "polyline" else shapely.LinearRing(points)
        if not line.is_simple:
            raise BadFileError(
                f"a {shape} that starts at {tuple(points[0].tolist())} crosses itself and is past "
                f"the limit of {MAX_TANGLE} points for such a shape; untangle it in Tiled"
            )
    if shape == "polyline" and len(points) > 1:
        return shapely.LineString(points).buffer(
            _LINE_WIDTH / 2, cap_style="flat", join_style="mitre"
        )
    if len(points) < 3:
        return shapely.Polygon()
    return repaired(shapely.Polygon(points))


def repaired(area: BaseGeometry) -> BaseGeometry:
    """Returns an area without the crossings that a careless hand or rounding left in it."""
    if area.is_valid:
        return area
    return shapely.make_valid(area, method="structure", keep_collapsed=False)


def tile_area(tile: Tile) -> BaseGeometry:
    """Returns the union of a tile's collision shapes, in the pixels of its picture."""
    grid = tile.style.grid
    drop = tile.art.height - grid.height if grid.orientation == "isometric" else 0
    areas = [area_of(each.shape, place_object(each, grid, (0, drop))[1]) for each in tile.shapes]
    return shapely.union_all(areas)


def _pose_tile(tile: Tile, flags: int, size: Point, bottom_left: Point, lattice: Lattice) -> Pose:
    scale_x, scale_y = size[0] / tile.art.width, size[1] / tile.art.height
    width, height = size
    if tile.style.keep_aspect:
        scale_x = scale_y = min(scale_x, scale_y)
        width, height = tile.art.width * scale_x, tile.art.height * scale_y
    flip_x, flip_y, degrees = bool(flags & FLIP_X), bool(flags & FLIP_Y), 0
    if lattice.orientation == "hexagonal":
        degrees = 60 * bool(flags & FLIP_DIAGONAL) + 120 * bool(flags & TURN_120)
    elif flags & FLIP_DIAGONAL:
        flip_x, flip_y, degrees = flip_y, not flip_x, 90
        size = size[1], size[0]
    return Pose(
        x=bottom_left[0] + size[0] / 2 + tile.style.offset[0] * scale_x,
        y=bottom_left[1] - size[1] / 2 + tile.style.offset[1] * scale_y,
        width=abs(width),
        height=abs(height),
        degrees=degrees,
        flip_x=flip_x != (width < 0),
        flip_y=flip_y != (height < 0),
    )


def _own_points(thing: Object) -> NDArray[np.float64]:
    """Returns the points of a shape from the object's position, before it is turned."""
    if thing.shape in ("point", "polygon", "polyline"):
        return np.array(thing.points or [(0.0, 0.0)])
    size = np.array([thing.width, thing.height])
    if thing.shape not in ("ellipse", "capsule"):
        return np.asarray(np.multiply(_UNIT_SQUARE, size))
    angles = np.arange(_ROUND_CORNERS) * math.tau / _ROUND_CORNERS
    circle = np.round(np.stack([np.cos(angles), np.sin(angles)], axis=1), _DECIMALS)
    radii = size / 2 if thing.shape == "ellipse" else size.min() / 2
    points: NDArray[np.float64] = size / 2 + circle * radii + np.sign(circle) * (size / 2 - radii)
    return points


def _turn(points: ArrayLike, degrees: float, origin: ArrayLike) -> NDArray[np.float64]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turned = np.asarray(points, np.float64) @ np.array([[cos, sin], [-sin, cos]])
    moved: NDArray[np.float64] = np.round(turned, _DECIMALS) + np.asarray(origin, np.float64)
    return moved
