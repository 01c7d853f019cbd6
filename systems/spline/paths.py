"""The measured path of each Spline, and the calls that attach, leave and resume one."""

from collections.abc import Callable
from typing import Any

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import LARGEST, check, is_point
from ecs_hyperview.components.spline import MAX_POINTS, Curve, End, Spline
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.curves.cubics import bezier, catmull_rom, in_depth, plain_points, straight
from ecs_hyperview.kernel.curves.followers import Follower
from ecs_hyperview.kernel.curves.path import Path
from ecs_hyperview.systems.bodies import Movement

_CONTROLS: dict[str, Callable[[Floats], Floats]] = {
    Curve.CATMULL_ROM.value: catmull_rom,
    Curve.BEZIER.value: bezier,
    Curve.LINEAR.value: straight,
}
"""By value, since a member is slow to hash."""
_SHAPING = ("points", "curve")


class Paths:
    """The path of each Spline. Splines with the same points share one. A resource."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._splines = world.changes(Spline, *_SHAPING)
        self._stale: set[int] = set()
        self._shared = dict[tuple[Any, ...], Path]()
        self._columns: dict[Table, tuple[int, list[Follower]]] = {}
        self.followers: dict[int, Follower] = {}
        self.arrivals: list[tuple[int, Spline, int]] = []
        """The followers that reached an end in this step, and how many times."""

    def update(self) -> None:
        """Catches up with Splines that came or went, and with writes to `points` and `curve`."""
        self._stale.update(self._splines.take())
        for entity in sorted(self._stale):
            if spline := self._world.find(entity, Spline):
                self.measure(entity, spline)
            else:
                self.followers.pop(entity, None)
                self._columns.clear()
        self._stale.clear()
        if len(self._shared) > 2 * len(self.followers):
            self._shared = {it.path.key: it.path for it in self.followers.values()}

    def column(self, table: Table) -> list[Follower]:
        """The followers of a table's rows, as of the last `update`."""
        version, column = self._columns.get(table, (-1, []))
        if version != table.version:
            column = list(map(self.followers.__getitem__, table.entities))
            self._columns[table] = table.version, column
        return column

    def of(self, entity: int) -> Path:
        """The path of an entity's Spline as it is at this moment."""
        spline = self._world.get(entity, Spline)
        written = self._splines.peek(spline)
        return (self.measure(entity, spline) if written else self.followers[entity]).path

    def measure(self, entity: int, spline: Spline) -> Follower:
        """Gives an entity the path of its Spline's points."""
        points, curve = plain_points(spline.points, LARGEST), spline.curve
        if points is None or not 2 <= len(points) <= MAX_POINTS or type(curve) is not Curve:
            check(entity, spline, _SHAPING)
            points = tuple([tuple(map(float, point)) for point in spline.points])
            if not {type(spline.points), *map(type, spline.points)} <= {list, tuple}:
                spline.points = list(points)  # Other sequences can be neither watched nor saved.
        key, follower = (points, curve._value_), self.followers.get(entity)
        if follower is None or follower.path.key != key:
            if (path := self._shared.get(key)) is None:
                controls = _CONTROLS[curve._value_](in_depth(points))
                path = self._shared[key] = Path(controls, 3 in map(len, points))
                path.key = key
            follower = self.followers[entity] = Follower(entity, path)
            self._columns.clear()
            # The points may be put back as they were before they are next compared.
            self._stale.add(entity)
        return follower


def attach(world: World, entity: int, spline: Spline) -> bool:
    """Starts a Spline from its first point."""
    spline.distance, spline.backward, spline.arrived = 0.0, False, False
    _rejoin(world, entity, spline)
    return True


def resume_spline(world: World, entity: int) -> None:
    """Jumps back to the Spline's current point, and follows it again."""
    spline = world.get(entity, Spline)
    check(entity, spline)
    if physics := world.find(entity, Physics):
        physics.vx = physics.vy = 0.0
    _rejoin(world, entity, spline)


def set_velocity(world: World, entity: int, vx: float, vy: float) -> None:
    """Sets a body's velocity, and takes it off any path that it follows."""
    physics = world.get(entity, Physics)
    if not is_point((vx, vy)):
        raise ValueError(
            f"entity {entity}: Physics.vx and Physics.vy must be finite numbers, not {vx}, {vy}"
        )
    physics.vx, physics.vy = vx, vy
    if spline := world.find(entity, Spline):
        spline.physics_owned, spline.velocity = True, None


def path_length(world: World, entity: int) -> float:
    """The arc length of an entity's Spline, in pixels."""
    return _path_of(world, entity).length


def path_point(world: World, entity: int, distance: float) -> tuple[float, float]:
    """The point of an entity's Spline at a distance along it, or the nearer end."""
    x, y, _ = _path_of(world, entity).at(distance)[0]
    return x, y


def _path_of(world: World, entity: int) -> Path:
    return (world.find_resource(Paths) or world.add_resource(Paths(world))).of(entity)


def _rejoin(world: World, entity: int, spline: Spline) -> None:
    follower = world.resource(Paths).measure(entity, spline)
    physics = world.find(entity, Physics)
    spline.physics_owned = False
    spline.velocity = (physics.vx, physics.vy) if physics else None
    if gob := world.find(entity, Gob):
        backward = bool(spline.backward) and spline.end is End.REVERSE
        follower.place(gob, spline.distance, bool(spline.orient), backward)
        world.resource(Movement).placed(entity)
