"""Finds what a carve has cut off, and turns it into a body."""

import base64
import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from heapq import heappop, heappush
from typing import TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.picture import Pixels
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.pixel_picture import PixelPicture
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.geometry.offsetting import grown
from ecs_hyperview.kernel.surface.contours import SOLID
from ecs_hyperview.kernel.surface.smoothing import TOLERANCE
from ecs_hyperview.systems.terrain.ground import Ground, Square
from ecs_hyperview.systems.terrain.terrains import TerrainEntry

MAX_LOOSE_SIDE = 1024
"""Pixels of the picture. A wider or taller piece stays where it is."""
CRUMB = 9
"""A piece of fewer solid pixels than this vanishes."""
DENSITY = 1 / 400
"""A piece's mass for each square pixel of the scene."""
FRICTION = 0.6
"""A piece's, unless the Terrain's Physics has one."""
SOFT_EDGE = 2
"""Pixels. So far from a piece, what is not solid goes with it."""

Node: TypeAlias = tuple[Square, int]
"""One of a square's areas."""
Areas: TypeAlias = Callable[[Square], list[shapely.Polygon]]


def cut_off(ground: Ground, before: dict[Square, list[shapely.Polygon]]) -> list[BaseGeometry]:
    """The pieces that fall, given the areas that the squares about a carve had before it."""
    were = _groups(lambda square: before.get(square, []), before)
    are = _groups(lambda square: ground.areas(square) if square in before else [], before)
    was_in = {node: index for index, group in enumerate(were) for node in group}
    splits: dict[int, list[Node]] = {}
    for square, index in map(min, are) if len(are) > 1 else ():
        if before[square]:
            point = ground.areas(square)[index].point_on_surface()
            old = int(np.argmin(shapely.distance(before[square], point)))
            splits.setdefault(was_in[square, old], []).append((square, index))
    falling: list[set[Node]] = []
    for starts in splits.values():
        if len(starts) > 1:
            falling += [piece for piece in _fallen(ground, starts) if piece not in falling]
    areas = [shapely.union_all(_polygons(ground, piece)) for piece in falling]
    return [
        area
        for area in areas
        if max(np.ptp(np.reshape(area.bounds, (2, 2)), axis=0)) <= MAX_LOOSE_SIDE
    ]


def _fallen(ground: Ground, starts: list[Node]) -> list[set[Node]]:
    """Of the parts of what was one piece, all that are not held; or else all but the largest."""
    held: set[Node] = set()
    free: list[set[Node]] = []
    for start in starts:
        if any(start in piece for piece in free):
            continue
        piece = set()
        for node in _joined(ground.areas, start):
            piece.add(node)
            if node in held or ground.areas(node[0])[node[1]].bounds[3] >= ground.height - 0.5:
                held |= piece
                break
        else:
            free.append(piece)
    if not held:
        free.remove(max(free, key=lambda piece: shapely.area(_polygons(ground, piece)).sum()))
    return free


def _groups(areas: Areas, squares: Iterable[Square]) -> list[set[Node]]:
    groups: list[set[Node]] = []
    seen: set[Node] = set()
    for node in ((square, index) for square in squares for index in range(len(areas(square)))):
        if node not in seen:
            groups.append(set(_joined(areas, node)))
            seen |= groups[-1]
    return groups


def _joined(areas: Areas, start: Node) -> Iterator[Node]:
    """All that an area is joined to, the lowest first, since that is the way to what holds it."""
    waiting, seen = [(0, start)], {start}
    while waiting:
        (column, row), index = node = heappop(waiting)[1]
        yield node
        area = areas((column, row))[index]
        for across, down in ((0, 0), (0, 1), (-1, 0), (1, 0), (0, -1)):
            square = column + across, row + down
            others = areas(square)
            for other in (
                np.flatnonzero(shapely.intersects(area, others)).tolist() if others else ()
            ):
                if (square, other) not in seen:
                    seen.add((square, other))
                    heappush(waiting, (-square[1], (square, other)))


def _polygons(ground: Ground, piece: set[Node]) -> list[shapely.Polygon]:
    return [ground.areas(square)[index] for square, index in sorted(piece)]


def lift(world: World, entry: TerrainEntry, area: BaseGeometry) -> tuple[list[object], set[Square]]:
    """Takes an area's pixels away. Returns the piece's components, and the squares that changed."""
    tight, roomy = grown(area, TOLERANCE + 0.1), grown(area, SOFT_EDGE)
    shapely.prepare([tight, roomy])
    x0, y0, x1, y1 = roomy.bounds
    box = entry.ground.clipped((math.floor(x0), math.floor(y0), math.ceil(x1), math.ceil(y1)))
    left, top, right, bottom = box
    taken = np.zeros((bottom - top, right - left, 4), np.uint8)

    def take(xs: Floats, ys: Floats, pixels: Pixels) -> None:
        for shape, chosen in ((tight, pixels[..., 3] >= SOLID), (roomy, pixels[..., 3] < SOLID)):
            rows, columns = np.nonzero(chosen & (pixels[..., 3] > 0))
            inside = shapely.contains_xy(shape, xs[columns], ys[rows, 0])
            rows, columns = rows[inside], columns[inside]
            taken[rows + int(ys[0, 0]) - top, columns + int(xs[0]) - left] = pixels[rows, columns]
            pixels[rows, columns, 3] = 0

    squares = entry.ground.edit(box, take)
    count = np.count_nonzero(taken[..., 3] >= SOLID)
    if count < CRUMB:
        return [], squares
    layout, gob, (height, width, _) = entry.layout, copy(entry.gob), taken.shape
    origin, across, down = layout.axes(entry.gob)
    x, y = area.centroid.coords[0]
    s, t, place = (x - left) / width, (y - top) / height, origin + x * across + y * down
    data = base64.b64encode(zlib.compress(taken.tobytes(), 1)).decode("ascii")
    gob.image = PixelPicture(width, height, data)
    gob.x, gob.y, gob.scale = place.real, place.imag, 1.0
    gob.width, gob.height = width * abs(across), height * abs(down)
    gob.anchor = (1 - s if gob.flip_x else s, 1 - t if gob.flip_y else t)
    given = world.find(entry.entity, Physics)
    friction = FRICTION if given is None or given.friction is None else given.friction
    physics = Physics(int(count) * abs(across * down) * DENSITY, restitution=0, friction=friction)
    group = world.find(entry.entity, Filter)
    return [gob, Outline(), physics, *([copy(group)] if group else [])], squares
