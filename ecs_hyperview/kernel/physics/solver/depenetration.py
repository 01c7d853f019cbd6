"""Putting a body out of the still walls that it has come to overlap, never through one.

This is the one rule for plain bodies, walkers, rigid bodies and characters. A body's *core* is a
point well inside it. While that is outside every wall, it tells which side the body came from, and
the body goes back that way. Otherwise the body goes to the nearest free place that its core can
reach without crossing what was wall before. Walls that move are the solvers' business.
"""

from heapq import heappop, heappush
from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.physics.body import JUST_PUT, Body, is_gate, release
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.distance import penetration
from ecs_hyperview.kernel.physics.shapes.overlap import may_overlap
from ecs_hyperview.kernel.physics.shapes.probe import Probe
from ecs_hyperview.kernel.physics.shapes.rings import Rings
from ecs_hyperview.kernel.physics.shapes.shape_cast import shape_cast
from ecs_hyperview.kernel.physics.shapes.tolerances import TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.store import FOR_SOLVER, BodyStore

SQUEEZE_DEPTH = 1.0
"""Pixels. A body that has no room, but overlaps by no more than this, stays where it is."""
_SQUEEZED_REACH = 3.0
"""In its own radii: how far a body whose core is free is moved to find room."""
_RIGID_SLOP = 0.5
"""A share of a body's thickness. Box2D undoes a shallower overlap by itself."""
_PROJECTIONS = 8
_NODES = 1500
"""A search that has visited this many points starts again on a coarser grid."""
_GRIDS = 8
_POINT_RADIUS = 1e-3
"""Pixels."""
_FAR = 1e5
"""Pixels."""
_NEXT_ROOM = 512.0
"""Pixels. A body whose room has been filled up looks this far for another, then outdoors."""
NO_WALLS, OLD_WALLS, ALL_WALLS = range(3)
"""Which walls a core may not cross."""


@cfunc
def minimum_translation(probe: Probe, a: Body, b: Body, dx: float, dy: float, deep: bool) -> float:
    """As `penetration`, but a body whose centre is in front of a wall's face goes back that way.

    For a stick that pokes through near a corner, the shortest way is round the wall's end.
    """
    gap = penetration(probe, a, b, dx, dy, deep)
    wall, body = (a, b) if a.immovable or (a.wall and not b.immovable) else (b, a)
    flat: bool = (wall.wall or wall.immovable) and wall.convex and not wall.circle
    if -gap <= body.thickness or not flat or body.circle:
        return gap
    sign = 1.0 if wall is a else -1.0
    faces, tips = probe.first, probe.second
    faces.load(wall, wall.rings, -sign * dx, -sign * dy)
    tips.load(body, body.rings, 0.0, 0.0)
    for edge in range(faces.count):
        nx, ny, length = faces.normal(edge)
        height = -faces.x[edge] * nx - faces.y[edge] * ny
        along = (faces.x[edge] * ny - faces.y[edge] * nx) * faces.side
        if height > 0 and 0 < along < length:
            probe.normal_x, probe.normal_y = sign * nx, sign * ny
            return min(height - tips.farthest(-nx, -ny), gap)
    return gap


@final
@cclass
class Depenetration:
    """Keeps track of which walls are still and which are new, and finds bodies a way out."""

    moved: int
    """How many rows `run` has moved. They are in the store's first list."""
    delegated: list[Any]
    """The entity and shift of each body that `run` found a way out for, but left to its solver."""
    x: float
    y: float
    """The free place that was last found for a body's centre."""
    stuck: bool
    """Whether `put_out` last found no room for a body that overlaps."""
    _stuck_rows: list[Any]
    """Each plain row that `run` found no room for, with its centre."""
    _store: BodyStore
    _probe: Probe
    _point: Collider
    _runs: int
    _removed: list[Body]
    """The walls that were there at the run before, and have gone or changed since."""
    _body: Body
    _passable: Any
    _core_x: float
    _core_y: float
    """From the body's centre."""

    def __init__(self, store: BodyStore) -> None:
        self._store, self._probe, self._runs, self._removed = store, store.probe, 1, []
        self._point = Collider(Rings([[(1, 0), (0, 1), (-1, 0), (0, -1)]], True))
        self._point.fit(self._point.rings, 0.0, 0.0, _POINT_RADIUS, _POINT_RADIUS)
        self.moved, self.delegated, self.x, self.y = 0, [], 0.0, 0.0
        self.stuck, self._stuck_rows = False, []

    def run(self) -> None:
        """Frees every body but the characters, as the step begins and before any solver moves."""
        store = self._store
        self._runs += 1
        self.moved, self.delegated, self._stuck_rows = 0, [], []
        self._removed, store.removed_walls = store.removed_walls, []
        if not store.immovables:
            return
        self._review_walls()
        for i in range(store.count_busy()):
            row = store.busy_rows[i]
            if store.immovable[row] or store.wall[row] or not store.physical[row]:
                continue
            if (
                store.changed[row]
                or (store.check_overlap[row] and not store.delegated[row])
                or store.position[2 * row] != store.last[2 * row]
                or store.position[2 * row + 1] != store.last[2 * row + 1]
            ):
                store.changed[row] = 0
                if store.solid[row] and not store.parent[row]:
                    self._free_row(row)

    def hold_back(self) -> list[int]:
        """After the plain solver, halts each stuck row that it took into a wall. Returns those."""
        store = self._store
        row: int
        held: list[int] = []
        for row, x, y in self._stuck_rows:
            body: Body = store.bodies[row]
            if self.goes_through(body, x, y, body.x + body.offset_x, body.y + body.offset_y, ()):
                store.position[2 * row] = store.last[2 * row] = x - body.offset_x
                store.position[2 * row + 1] = store.last[2 * row + 1] = y - body.offset_y
                store.velocity[2 * row] = store.velocity[2 * row + 1] = 0.0
                store.shift[2 * row] = store.shift[2 * row + 1] = 0.0
                store.pose(body)
                held.append(row)
            store.check_overlap[row] = 1
            store.mark(row)
        return held

    def has_room(self, row: int, x: float, y: float, passable: Any) -> bool:
        """Whether a row's anchor could be put here, give or take a nudge, which `x` and `y` get."""
        store = self._store
        body: Body = store.bodies[row]
        self.x, self.y = x + body.offset_x, y + body.offset_y
        if not (store.immovables and body.solid and body.physical) or body.immovable:
            return True
        store.update_broad_phase()
        self._take(body, passable)
        return not self._is_buried(self.x, self.y, False) and self._project(self.x, self.y)

    def can_shift(self, row: int, mx: float, my: float) -> bool:
        """Whether a row has room this far from where it is, and no old wall is on the way."""
        body: Body = self._store.bodies[row]
        self._store.update_broad_phase()
        self._take(body, ())
        if self._crosses(body.x + body.offset_x, body.y + body.offset_y, mx, my, OLD_WALLS):
            return False
        return self.has_room(row, body.x + mx, body.y + my, ())

    def report_row(self, row: int) -> None:
        """Adds a hit for each wall that a row overlaps."""
        body: Body = self._store.bodies[row]
        self._store.pose(body)
        self._take(body, ())
        self.report(body.x + body.offset_x, body.y + body.offset_y)

    @cfunc
    def put_out(self, body: Body, x: float, y: float, slop: float, passable: Any) -> bool:
        """Finds in `x` and `y` where a body with its centre here belongs, if that is elsewhere.

        It ignores an overlap of up to `slop`, and the walls whose entities are in `passable`.
        """
        self._body, self._passable, self.x, self.y = body, passable, x, y
        depth, self.stuck = self._deepest(x, y, False), False
        if depth == 0:
            return False
        self._take(body, passable)
        if self._is_buried(x, y, False):
            # One that was put inside an old wall has come from no side of it.
            if not self._is_buried(x, y, True) and (
                self._search(x, y, OLD_WALLS, INFINITY, False)
                or self._search(x, y, NO_WALLS, _NEXT_ROOM, True)
            ):
                return True
            return self._search(x, y, NO_WALLS, INFINITY, False)
        if depth <= slop:
            return False
        freed: bool = self._project(x, y) or (
            depth > SQUEEZE_DEPTH
            and self._search(x, y, ALL_WALLS, _SQUEEZED_REACH * body.radius, False)
        )
        self.stuck = not freed
        return freed

    @cfunc
    def goes_through(
        self, body: Body, x: float, y: float, to_x: float, to_y: float, passable: Any
    ) -> bool:
        """Whether a move of a stuck body takes its core into a wall. No sweep sees the faces that
        it is behind already."""
        self._take(body, passable)
        return self._crosses(x, y, to_x - x, to_y - y, ALL_WALLS)

    @cfunc
    def _review_walls(self) -> None:
        """Notes which walls have come to stand still, and has what is near them looked at."""
        store = self._store
        other: Body
        stilled: list[Body] = []
        for i in range(store.count_busy()):
            row = store.busy_rows[i]
            if not (store.immovable[row] and (store.changed[row] or store.stale[row] & FOR_SOLVER)):
                continue
            wall: Body = store.bodies[row]
            moves: bool = (
                (store.velocity[2 * row] != 0 or store.velocity[2 * row + 1] != 0)
                or store.position[2 * row] != store.last[2 * row]
                or store.position[2 * row + 1] != store.last[2 * row + 1]
                or (wall.last_angle != store.angle[row] and wall.last_angle != JUST_PUT)
                or store.spin[row] != 0
            )
            store.changed[row] = moves
            if moves:
                wall.still_since = 0
            elif not wall.still_since:
                wall.still_since = self._runs
                stilled.append(wall)
        if stilled:
            store.update_broad_phase()
        for wall in stilled:
            for other in wall.near:
                if not other.immovable:
                    store.changed[other.row] = 1
                    store.mark(other.row)

    @cfunc
    def _free_row(self, row: int) -> None:
        store = self._store
        body: Body = store.bodies[row]
        other: Body
        x, y = store.position[2 * row], store.position[2 * row + 1]
        if store.travelled[row] or store.measured[row]:
            # It has made this step's move already, and that is yet to be swept.
            x, y = x - store.velocity[2 * row], y - store.velocity[2 * row + 1]
        store.broad_phase.cover_sweep(body, x, y, 0.0, 0.0)
        x, y = x + body.offset_x, y + body.offset_y
        near = False
        for other in body.near:
            if other.still_since:
                dx, dy = other.x + other.offset_x - x, other.y + other.offset_y - y
                near = near or may_overlap(body, other, dx, dy)
        rigid: bool = store.delegated[row] != 0 or store.claimed[row] != 0
        slop = _RIGID_SLOP * body.thickness if rigid else 0.0
        if not (near and self.put_out(body, x, y, slop, ())):
            if near and self.stuck and not rigid:
                self._stuck_rows.append((row, x, y))
            return
        if store.delegated[row]:
            self.delegated.append((body.entity, complex(self.x - x, self.y - y)))
            return
        self.report(x, y)
        release(body, True)
        store.position[2 * row] += self.x - x
        store.position[2 * row + 1] += self.y - y
        store.check_overlap[row], store.listed[self.moved] = 1, row
        store.mark(row)
        self.moved += 1

    @cfunc
    def report(self, x: float, y: float) -> None:
        """Adds a hit for each wall that the latest body overlapped, with its centre here."""
        wall: Body
        body, probe = self._body, self._probe
        for wall in self._walls(x, y, body.half_x, body.half_y, 0.0, 0.0):
            if self._depth_in(wall, x, y):
                at_x, at_y = x + probe.point_x, y + probe.point_y
                nx, ny = probe.normal_x, probe.normal_y
                self._store.hits.add(body.entity, wall.entity, at_x, at_y, nx, ny, 0.0, 0.0, 0.0)

    @cfunc
    def _take(self, body: Body, passable: Any) -> None:
        """Begins on a body, and finds its core: its mean vertex, or else a point behind an edge."""
        self._body, self._passable, self._core_x, self._core_y = body, passable, 0.0, 0.0
        if body.circle or body.rings.box:
            return
        figure = self._probe.first
        figure.load(body, body.rings, 0.0, 0.0)
        for i in range(figure.count):
            self._core_x += figure.x[i] / figure.count
            self._core_y += figure.y[i] / figure.count
        inset = 0.25 * body.thickness
        best = figure.distance_to(self._core_x, self._core_y)
        for i in range(figure.count):
            if best <= -0.5 * inset:
                return
            nx, ny, _ = figure.normal(i)
            x = 0.5 * (figure.x[i] + figure.x[figure.following[i]]) - inset * nx
            y = 0.5 * (figure.y[i] + figure.y[figure.following[i]]) - inset * ny
            distance = figure.distance_to(x, y)
            if distance < best:
                best, self._core_x, self._core_y = distance, x, y

    @cfunc
    def _blocks(self, wall: Body) -> bool:
        body = self._body
        return (
            (wall.flags & body.mask != 0 and body.flags & wall.mask != 0)
            and wall.family != body.family
            and (body.wall or not is_gate(wall))
            and wall.entity not in self._passable
        )

    @cfunc
    def _walls(
        self, x: float, y: float, half_x: float, half_y: float, mx: float, my: float
    ) -> list[Body]:
        """The still walls that a moving AABB may meet, and that stop the body."""
        wall: Body
        walls: list[Body] = []
        for wall in self._store.broad_phase.query(x, y, half_x, half_y, mx, my, self._body.mask):
            if wall.still_since and self._blocks(wall):
                walls.append(wall)
        return walls

    @cfunc
    def _depth_in(self, wall: Body, x: float, y: float) -> float:
        """0 unless they overlap. The probe's normal then leads into the wall."""
        dx, dy = wall.x + wall.offset_x - x, wall.y + wall.offset_y - y
        depth = -minimum_translation(self._probe, self._body, wall, dx, dy, False)
        return depth if depth > TOUCH else 0.0

    @cfunc
    def _deepest(self, x: float, y: float, with_sides: bool) -> float:
        wall: Body
        body, probe = self._body, self._probe
        walls = self._walls(x, y, body.half_x, body.half_y, 0.0, 0.0)
        if with_sides:
            walls += body.sides
        most = 0.0
        nx = 0.0
        ny = 0.0
        for wall in walls:
            depth = self._depth_in(wall, x, y)
            if depth > most:
                most, nx, ny = depth, probe.normal_x, probe.normal_y
        probe.normal_x, probe.normal_y = nx, ny
        return most

    @cfunc
    def _project(self, x: float, y: float) -> bool:
        """Leaves the deepest wall by its minimum translation, and so on. Whether that ends free."""
        for _ in range(_PROJECTIONS):
            depth = self._deepest(x, y, True)
            if depth == 0:
                self.x, self.y = x, y
                return True
            mx, my = -depth * self._probe.normal_x, -depth * self._probe.normal_y
            if self._crosses(x, y, mx, my, ALL_WALLS):
                return False
            x, y = x + mx, y + my
        return False

    @cfunc
    def _chosen(self, x: float, y: float, mx: float, my: float, old: bool) -> list[Body]:
        """The walls near a point's path: those of now, or those of the run before."""
        wall: Body
        walls = self._walls(x, y, _POINT_RADIUS, _POINT_RADIUS, mx, my)
        if not old:
            return walls
        chosen: list[Body] = []
        for wall in walls:
            if wall.still_since < self._runs:
                chosen.append(wall)
        for wall in self._removed:
            if (
                abs(wall.x + wall.offset_x - x) <= wall.half_x + abs(mx) + _POINT_RADIUS
                and abs(wall.y + wall.offset_y - y) <= wall.half_y + abs(my) + _POINT_RADIUS
                and self._blocks(wall)
            ):
                chosen.append(wall)
        return chosen

    @cfunc
    def _is_buried(self, x: float, y: float, old: bool) -> bool:
        """Whether the core is in a wall."""
        wall: Body
        x, y = x + self._core_x, y + self._core_y
        for wall in self._chosen(x, y, 0.0, 0.0, old):
            dx, dy = wall.x + wall.offset_x - x, wall.y + wall.offset_y - y
            if penetration(self._probe, self._point, wall, dx, dy, False) < 0:
                return True
        return False

    @cfunc
    def _crosses(self, x: float, y: float, mx: float, my: float, which: int) -> bool:
        """Whether the core runs into one of these walls."""
        wall: Body
        if which == NO_WALLS:
            return False
        x, y = x + self._core_x, y + self._core_y
        for wall in self._chosen(x, y, mx, my, which == OLD_WALLS):
            dx, dy = wall.x + wall.offset_x - x, wall.y + wall.offset_y - y
            if shape_cast(self._probe, self._point, wall, dx, dy, mx, my):
                return True
        return False

    @cfunc
    def _search(self, x: float, y: float, which: int, reach: float, indoors: bool) -> bool:
        """Finds the nearest free place by a best-first flood fill over a grid about the body."""
        spacing = max(self._body.thickness, 1.0)
        for _ in range(_GRIDS):
            best: float = INFINITY
            best_x, best_y = x, y
            # Of two points that are as near, the upper comes first.
            frontier: list[Any] = [(0, 0, 0)]
            seen: set[Any] = {(0, 0)}
            while frontier and len(seen) < _NODES:
                node = heappop(frontier)
                down: int = node[1]
                across: int = node[2]
                at_x, at_y = x + across * spacing, y + down * spacing
                if length_of(at_x - x, at_y - y) > min(best + spacing, reach):
                    frontier.clear()
                    break
                if not self._is_buried(at_x, at_y, False) and self._project(at_x, at_y):
                    self._approach(x, y)
                    distance = length_of(self.x - x, self.y - y)
                    if distance < best - TOUCH and (
                        not indoors or self._is_indoors(self.x, self.y)
                    ):
                        best, best_x, best_y = distance, self.x, self.y
                for way in range(4):
                    i, j = (2 * way - 1, 0) if way < 2 else (0, 2 * way - 5)
                    if (down + j, across + i) in seen:
                        continue
                    if not self._crosses(at_x, at_y, i * spacing, j * spacing, which):
                        i, j = across + i, down + j
                        seen.add((j, i))
                        heappush(frontier, (i * i + j * j, j, i))
            self.x, self.y = best_x, best_y
            if best < INFINITY or not frontier:
                return best < INFINITY
            spacing *= 4
        return False

    @cfunc
    def _is_indoors(self, x: float, y: float) -> bool:
        """Whether there is a wall on each of four sides, however far."""
        return (
            self._crosses(x, y, _FAR, 0.0, ALL_WALLS)
            and self._crosses(x, y, -_FAR, 0.0, ALL_WALLS)
            and self._crosses(x, y, 0.0, _FAR, ALL_WALLS)
            and self._crosses(x, y, 0.0, -_FAR, ALL_WALLS)
        )

    @cfunc
    def _approach(self, x: float, y: float) -> None:
        """Slides the free place toward a point, as far as the walls let it."""
        wall: Body
        body, probe = self._body, self._probe
        mx, my = x - self.x, y - self.y
        for _ in range(2):
            time = 1.0
            nx = 0.0
            ny = 0.0
            for wall in self._walls(self.x, self.y, body.half_x, body.half_y, mx, my) + body.sides:
                dx, dy = wall.x + wall.offset_x - self.x, wall.y + wall.offset_y - self.y
                if shape_cast(probe, body, wall, dx, dy, mx, my) and probe.time < time:
                    time, nx, ny = probe.time, probe.normal_x, probe.normal_y
            self.x, self.y = self.x + mx * time, self.y + my * time
            into = mx * nx + my * ny
            mx, my = (mx - into * nx) * (1 - time), (my - into * ny) * (1 - time)
