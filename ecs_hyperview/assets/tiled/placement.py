"""Where Tiled puts a tile or an object, and the area that it covers."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.maps.areas import area_of
from ecs_hyperview.assets.maps.pose import UNIT_SQUARE, Point, Pose, pose_around, turn
from ecs_hyperview.assets.tiled.model import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TURN_120,
    Object,
    TileRecord,
)
from ecs_hyperview.geometry.lattice import Lattice

_ROUND_CORNERS = 24
"""Corners of the polygon that stands for an ellipse or a capsule."""
_DECIMALS = 9
"""Rounding to this puts the ends of an ellipse's axes exactly on them."""


def pose_cell(tile: TileRecord, flags: int, lattice: Lattice) -> Pose:
    """Returns the pose of a tile in a layer, from the top left of its cell's box."""
    size = lattice if tile.style.fit_grid else tile.art
    return _pose_tile(tile, flags, (size.width, size.height), (0, lattice.height), lattice)


def place_object(
    thing: Object, lattice: Lattice, offset: Point = (0, 0)
) -> tuple[Pose, list[Point]]:
    """Returns an object's box, and the points of its shape, both in pixels."""
    x, y = lattice.project((thing.x, thing.y)).tolist()
    origin = x + offset[0], y + offset[1]
    if (tile := thing.tile) is not None:
        width, height = thing.width or tile.art.width, thing.height or tile.art.height
        usual = (0.5, 1.0) if lattice.orientation == "isometric" else (0.0, 1.0)
        across, down = tile.style.alignment or usual
        corner = -across * width, (1 - down) * height
        pose = _pose_tile(tile, thing.flags, (width, height), corner, lattice)
        pose = pose.moved(origin, thing.degrees)
        return pose, pose.map(UNIT_SQUARE)
    points = (lattice.project(_own_points(thing)) - lattice.project((0, 0))).tolist()
    return pose_around(points).moved(origin, thing.degrees), turn(points, thing.degrees, origin)


def tile_area(tile: TileRecord) -> BaseGeometry:
    """Returns the union of a tile's collision shapes, in the pixels of its picture."""
    grid = tile.style.grid
    drop = tile.art.height - grid.height if grid.orientation == "isometric" else 0
    areas = [area_of(each.shape, place_object(each, grid, (0, drop))[1]) for each in tile.shapes]
    return shapely.union_all(areas)


def _pose_tile(
    tile: TileRecord, flags: int, size: Point, bottom_left: Point, lattice: Lattice
) -> Pose:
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
        return np.asarray(np.multiply(UNIT_SQUARE, size))
    angles = np.arange(_ROUND_CORNERS) * math.tau / _ROUND_CORNERS
    circle = np.round(np.stack([hvmath.cos(angles), hvmath.sin(angles)], axis=1), _DECIMALS)
    radii = size / 2 if thing.shape == "ellipse" else size.min() / 2
    points: NDArray[np.float64] = size / 2 + circle * radii + np.sign(circle) * (size / 2 - radii)
    return points
