"""Keeps a WallGrid equal to the walls of the body table that are standing still."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    bytes_of,
    cclass,
    ceil,
    cfunc,
    doubles_of,
    floor,
    longs_of,
    whole,
)
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.navigation.roadmap.graph import Roadmap
from ecs_hyperview.kernel.navigation.roadmap.segments import Footprint, Segment, norm
from ecs_hyperview.kernel.navigation.roadmap.wall_grid import BLOCK_CELLS, WallGrid

_USUAL_CELL = 32.0
"""Pixels, where no level says otherwise."""
_MOST_CELLS = 1500000.0
"""Walls that would need more get cells of twice the size."""
_MOST_ROADMAPS = 16
_CIRCLE_SIDES = 16


@final
@cclass
class StillWall:
    """A wall's segments, and the pose at which they were made."""

    entity: int
    x: float
    y: float
    angle: float
    left: float
    top: float
    right: float
    bottom: float
    segments: list[Segment]

    def __init__(self, body: Any, x: float, y: float, angle: float) -> None:
        self.entity, self.x, self.y, self.angle, self.segments = body.entity, x, y, angle, []
        self.left = self.top = INFINITY
        self.right = self.bottom = -INFINITY
        if not (body.gate_x or body.gate_y):
            for ring in self._rings(body):
                self._add_ring(ring, body)

    @cfunc
    def _rings(self, body: Any) -> list[Any]:
        """Its polygons in the scene, each wound to a positive area."""
        cos, sin = cos_sin(self.angle)
        rest_x: float = body.rest_x
        rest_y: float = body.rest_y
        if body.circle:
            x, y = self.x + cos * rest_x - sin * rest_y, self.y + sin * rest_x + cos * rest_y
            return [_around_circle(x, y, body.radius)]
        across: float = body.across
        down: float = body.down
        points, rings, at = doubles_of(body.rings.points), [], 0
        for size in body.rings.sizes:
            ring = []
            for _ in range(size):
                x, y = rest_x + across * points[at], rest_y + down * points[at + 1]
                ring.append((self.x + cos * x - sin * y, self.y + sin * x + cos * y))
                at += 2
            rings.append(ring if across * down > 0 else ring[::-1])
        return rings

    @cfunc
    def _add_ring(self, ring: list[Any], body: Any) -> None:
        flags, mask = body.flags, body.mask
        for i in range(len(ring)):
            edge: Segment = Segment()
            edge.x, edge.y = ring[i - 1 if i else len(ring) - 1]
            edge.end_x, edge.end_y = ring[i]
            edge.length = norm(edge.end_x - edge.x, edge.end_y - edge.y)
            if edge.length:
                edge.along_x = (edge.end_x - edge.x) / edge.length
                edge.along_y = (edge.end_y - edge.y) / edge.length
                edge.entity, edge.flags, edge.mask = self.entity, flags, mask
                self.left, self.right = min(self.left, edge.x), max(self.right, edge.x)
                self.top, self.bottom = min(self.top, edge.y), max(self.bottom, edge.y)
                self.segments.append(edge)


@cfunc
def _around_circle(x: float, y: float, radius: float) -> list[Any]:
    turn = 3.141592653589793 / _CIRCLE_SIDES
    radius /= cos_sin(turn)[0]
    ring = []
    for i in range(_CIRCLE_SIDES):
        cos, sin = cos_sin((2 * i + 1) * turn)
        ring.append((x + radius * cos, y + radius * sin))
    return ring


@final
@cclass
class StillWalls:
    """A cache: all that it holds follows from the present walls and levels."""

    grid: WallGrid
    layout: Any
    """The arguments that made the grid."""
    version: int
    """Rises with each change."""
    area_left: float
    area_top: float
    area_right: float
    area_bottom: float
    """The box round all levels, or an empty one."""
    _levels: list[Any]
    _walls: list[StillWall]
    """In id order."""
    _by_entity: dict[int, StillWall]
    _roadmaps: dict[Footprint, Roadmap]

    def __init__(self) -> None:
        self._walls, self._levels, self._by_entity, self._roadmaps = [], [], {}, {}
        self.version, self.layout = 0, None
        self._lay_out()

    def forget(self, entities: set[int]) -> None:
        """Says that these have been described anew, so that any wall among them is read again."""
        wall: StillWall
        for entity in self._by_entity.keys() & entities:
            wall = self._by_entity[entity]
            wall.x = INFINITY

    def follow(self, store: Any, levels: list[Any], is_walker: Any) -> None:
        """Notices what has changed. A level is its left, top, cell size, columns and rows."""
        arrays = store.arrays
        entity, immovable = longs_of(arrays["entity"]), bytes_of(arrays["immovable"])
        position = doubles_of(arrays["position"].view(float))
        velocity = doubles_of(arrays["velocity"].view(float))
        angle, spin = doubles_of(arrays["angle"]), doubles_of(arrays["spin"])
        old = self._walls
        new: list[StillWall] = []
        gone: list[StillWall] = []
        come: list[StillWall] = []
        count: int = store.count
        at = 0
        wall: StillWall
        kept: bool
        for row in range(count):
            if not immovable[row] or velocity[2 * row] or velocity[2 * row + 1] or spin[row]:
                continue
            x, y, kept = position[2 * row], position[2 * row + 1], False
            while at < len(old):
                wall = old[at]
                if wall.entity > entity[row]:
                    break
                kept = wall.entity == entity[row] and wall.angle == angle[row]
                kept = kept and wall.x == x and wall.y == y
                (new if kept else gone).append(wall)
                at += 1
            if not (kept or is_walker(entity[row])):
                wall = StillWall(store.bodies[row], x, y, angle[row])
                new.append(wall)
                come.append(wall)
        gone += old[at:]
        if gone or come or levels != self._levels:
            self._walls, self._levels = new, levels
            self.version += 1
            for wall in gone:
                del self._by_entity[wall.entity]
            for wall in come:
                self._by_entity[wall.entity] = wall
            if not self._lay_out():
                self._replace(gone, come)

    @cfunc
    def roadmap(self, footprint: Footprint) -> Roadmap:
        roadmap: Roadmap | None = self._roadmaps.pop(footprint, None)
        if roadmap is None or roadmap.is_littered():
            roadmap = Roadmap(self.grid, footprint)
            if len(self._roadmaps) == _MOST_ROADMAPS:
                del self._roadmaps[next(iter(self._roadmaps))]
        self._roadmaps[footprint] = roadmap
        return roadmap

    @cfunc
    def in_area(self, x: float, y: float) -> bool:
        return self.area_left <= x <= self.area_right and self.area_top <= y <= self.area_bottom

    @cfunc
    def _replace(self, gone: list[StillWall], come: list[StillWall]) -> None:
        """Only segments that are really new or gone cost the roadmaps anything."""
        wall: StillWall
        segment: Segment
        leaving: dict[Any, Any] = {}
        for wall in gone:
            for segment in wall.segments:
                leaving.setdefault(_identity(segment), []).append(segment)
        for wall in come:
            for i in range(len(wall.segments)):
                twins = leaving.get(_identity(wall.segments[i]))
                if twins:
                    wall.segments[i] = twins.pop()
                else:
                    self._enter(wall.segments[i], 1)
        for twins in leaving.values():
            for segment in twins:
                self._enter(segment, -1)

    @cfunc
    def _enter(self, segment: Segment, sign: int) -> None:
        roadmap: Roadmap
        self.grid.enter(segment, sign)
        for roadmap in self._roadmaps.values():
            roadmap.forget_near(segment)

    @cfunc
    def _lay_out(self) -> bool:
        """Makes a new grid, in line with the latest level, if the walls call for another."""
        wall: StillWall
        segment: Segment
        x, y, width, height = 0.0, 0.0, _USUAL_CELL, _USUAL_CELL
        self.area_left = self.area_top = INFINITY
        self.area_right = self.area_bottom = -INFINITY
        for level in self._levels:
            x, y, width, height, columns, rows = level
            self.area_left, self.area_top = min(self.area_left, x), min(self.area_top, y)
            self.area_right = max(self.area_right, x + columns * width)
            self.area_bottom = max(self.area_bottom, y + rows * height)
        left, top, right, bottom = self.area_left, self.area_top, self.area_right, self.area_bottom
        for wall in self._walls:
            left, top = min(left, wall.left), min(top, wall.top)
            right, bottom = max(right, wall.right), max(bottom, wall.bottom)
        if left > right:
            left = top = right = bottom = 0.0
        while True:
            first_x, across = _blocks_over((left - x) / width, (right - x) / width)
            first_y, down = _blocks_over((top - y) / height, (bottom - y) / height)
            if across * down <= _MOST_CELLS:
                break
            width, height = 2 * width, 2 * height
        x, y = x + first_x * width, y + first_y * height
        layout: list[Any] = [x, y, width, height, whole(across), whole(down)]
        if layout == self.layout:
            return False
        self.layout, self.grid, self._roadmaps = layout, WallGrid(*layout), {}
        for wall in self._walls:
            for segment in wall.segments:
                self.grid.enter(segment, 1)
        return True


@cfunc
def _blocks_over(start: float, end: float) -> tuple[float, float]:
    """The first cell and the count of cells, with a block to spare on each side."""
    first = BLOCK_CELLS * (floor(start / BLOCK_CELLS) - 1)
    return first, BLOCK_CELLS * (ceil(end / BLOCK_CELLS) + 1) - first


@cfunc
def _identity(edge: Segment) -> object:
    return edge.x, edge.y, edge.end_x, edge.end_y, edge.entity, edge.flags, edge.mask
