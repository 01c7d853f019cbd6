"""The last guard between another solver's bodies and the walls that stand still.

A body may sink into a wall a little, but its *core*, a point well inside it, may never enter one.
"""

from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.physics.aabb_tree import NO_NODE, AabbForest
from ecs_hyperview.kernel.physics.body import Body, is_gate, lets_through
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.distance import gap_between, penetration
from ecs_hyperview.kernel.physics.shapes.rings import Rings
from ecs_hyperview.kernel.physics.shapes.shape_cast import shape_cast
from ecs_hyperview.kernel.physics.store import BodyStore

_CORE_RADIUS = 1e-3
"""Pixels."""
MISSES, ENTERS, INSIDE = range(3)
"""How a core's way meets a wall."""


@final
@cclass
class WallGuard:
    """Knows the still walls, and finds the first that a core runs into."""

    time: float
    """The share of the way that is done when the core meets the wall."""
    normal_x: float
    normal_y: float
    """From the core to the wall."""
    _store: BodyStore
    _ignores: Any
    _core: Collider
    _forest: AabbForest
    _root: int
    _leaves: dict[int, int]
    _walls: dict[int, Body]
    """By leaf."""

    def __init__(self, store: BodyStore, ignores: Any) -> None:
        """`ignores(entity, wall)` says whether a joint lets the one pass through the other."""
        self._store, self._ignores = store, ignores
        self._core = Collider(Rings([[(1, 0), (0, 1), (-1, 0), (0, -1)]], True))
        self._core.fit(self._core.rings, 0.0, 0.0, _CORE_RADIUS, _CORE_RADIUS)
        self._forest, self._root, self._leaves, self._walls = AabbForest(), NO_NODE, {}, {}
        self.time = self.normal_x = self.normal_y = 0.0

    def add(self, entity: int) -> None:
        """Takes an entity as a wall where it now is, unless it is one already."""
        if entity in self._leaves:
            return
        row = self._store.place_of(entity)
        if row == self._store.count or self._store.entity[row] != entity:
            return
        wall: Body = self._store.bodies[row]
        self._store.pose(wall)
        x, y = wall.x + wall.offset_x, wall.y + wall.offset_y
        leaf = self._forest.new_node()
        self._root = self._forest.insert(
            self._root, leaf, x - wall.half_x, y - wall.half_y, x + wall.half_x, y + wall.half_y
        )
        self._leaves[entity], self._walls[leaf] = leaf, wall

    @cfunc
    def has(self, entity: int) -> bool:
        return entity in self._leaves

    def discard(self, entity: int) -> None:
        if entity in self._leaves:
            leaf: int = self._leaves.pop(entity)
            del self._walls[leaf]
            self._root = self._forest.remove(self._root, leaf)
            self._forest.free_node(leaf)

    @cfunc
    def first_wall(self, body: Body, x: float, y: float, mx: float, my: float) -> Body | None:
        """The first wall that a core enters on its way from (x, y)."""
        count = self._forest.query_sweep(self._root, x, y, mx, my, _CORE_RADIUS, _CORE_RADIUS, 0)
        if not count:
            return None
        probe = self._store.probe
        first: Body | None = None
        self.time = INFINITY
        for i in range(count):
            wall: Body = self._walls[self._forest.found[i]]
            if self.meeting(wall, body, x, y, mx, my) == ENTERS and probe.time < self.time:
                first, self.time = wall, probe.time
                self.normal_x, self.normal_y = probe.normal_x, probe.normal_y
        return first

    @cfunc
    def meeting(self, wall: Body, body: Body, x: float, y: float, mx: float, my: float) -> int:
        """MISSES, INSIDE from the start, or ENTERS, and then the store's probe has when and how."""
        if not self._blocks(wall, body):
            return MISSES
        probe = self._store.probe
        self._store.pose(wall)
        dx, dy = wall.x + wall.offset_x - x, wall.y + wall.offset_y - y
        inside: bool = penetration(probe, self._core, wall, dx, dy, False) < -2 * _CORE_RADIUS
        if not (inside or shape_cast(probe, self._core, wall, dx, dy, mx, my)):
            return MISSES
        if is_gate(wall) and (inside or lets_through(body, wall, probe.normal_x, probe.normal_y)):
            return MISSES
        if self._ignores(body.entity, wall.entity):
            return MISSES
        return INSIDE if inside else ENTERS

    @cfunc
    def last_clear(
        self,
        wall: Body,
        body: Body,
        x: float,
        y: float,
        core_x: float,
        core_y: float,
        mx: float,
        my: float,
    ) -> tuple[float, float]:
        """Where to leave a body whose core, on this way, has just met the wall.

        That is where its whole shape first touches. If it began partly in the wall, it is drawn
        back out through the face that the core met.
        """
        probe, time, nx, ny = self._store.probe, self.time, self.normal_x, self.normal_y
        dx = wall.x + wall.offset_x - x - body.offset_x
        dy = wall.y + wall.offset_y - y - body.offset_y
        if penetration(probe, body, wall, dx, dy, False) == 0:
            if shape_cast(probe, body, wall, dx, dy, mx, my) and probe.time < time:
                return x + probe.time * mx, y + probe.time * my
            return x, y
        front = self._front(body, nx, ny)
        face_x, face_y = core_x + time * mx, core_y + time * my
        depth = front + (x + body.offset_x - face_x) * nx + (y + body.offset_y - face_y) * ny
        if self.first_wall(body, core_x, core_y, -depth * nx, -depth * ny) is not None:
            depth *= 0.5 * self.time
        self.time, self.normal_x, self.normal_y = time, nx, ny
        return x - depth * nx, y - depth * ny

    @cfunc
    def lift_off_gates(
        self, body: Body, x: float, y: float, core_x: float, core_y: float
    ) -> tuple[float, float]:
        """The shift, toward its core, that takes a body back out of the shut face of a gate.

        The plain solver would let one that has sunk in, however little, fall through.
        """
        x, y, probe = x + body.offset_x, y + body.offset_y, self._store.probe
        count = self._forest.query_sweep(self._root, x, y, 0.0, 0.0, body.half_x, body.half_y, 0)
        shift_x = 0.0
        shift_y = 0.0
        if not count:
            return shift_x, shift_y
        wall: Body
        walls = [self._walls[self._forest.found[i]] for i in range(count)]
        for wall in walls:
            if not (is_gate(wall) and self._blocks(wall, body)):
                continue
            dx, dy = wall.x + wall.offset_x - shift_x, wall.y + wall.offset_y - shift_y
            if penetration(probe, body, wall, dx - x, dy - y, False) == 0:
                continue
            gap = gap_between(probe, self._core, wall, dx - core_x, dy - core_y)
            nx, ny = probe.normal_x, probe.normal_y
            depth = self._front(body, nx, ny) + (x - core_x) * nx + (y - core_y) * ny - gap
            if gap < 0 or lets_through(body, wall, nx, ny):
                continue
            mx, my = -depth * nx, -depth * ny
            if self.first_wall(body, core_x + shift_x, core_y + shift_y, mx, my) is None:
                shift_x, shift_y = shift_x + mx, shift_y + my
        return shift_x, shift_y

    @cfunc
    def _front(self, body: Body, nx: float, ny: float) -> float:
        """How far it reaches from its centre in a direction."""
        if body.circle:
            return body.radius
        self._store.probe.first.load(body, body.rings, 0.0, 0.0)
        return self._store.probe.first.farthest(nx, ny)

    @cfunc
    def _blocks(self, wall: Body, body: Body) -> bool:
        if wall.row < 0 or not (wall.solid and wall.physical) or wall.family == body.family:
            return False
        return wall.flags & body.mask != 0 and body.flags & wall.mask != 0
