"""Top-down movement: walkers choose their velocities, and the solvers move them."""

from bisect import bisect_left
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.walker import Walker
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.walkers.crowd import Crowd
from ecs_hyperview.kernel.physics.walkers.flow_field import NavGrid
from ecs_hyperview.kernel.physics.walkers.steering import Goal, Steering
from ecs_hyperview.systems import physics, tiles
from ecs_hyperview.systems.bodies import BodyCache, BodyTable

_ENTITY = attrgetter("entity")


@declare(Walker)
def install(world: World) -> None:
    """Walkers walk, and find their way."""
    world.use(physics.install)
    world.use(tiles.install_walls)
    world.add_resource(Walkers(world))
    world.on_add(Walker, lambda entity, _: _give_physics(world, entity), existing=True)
    world.ensure_system(WalkerSystem)
    world.ensure_system(BumpSystem)


def _give_physics(world: World, entity: int) -> None:
    if world.has(entity, Gob) and not world.has(entity, Physics):
        world.add(entity, Physics(restitution=0.0, gravity_scale=0.0))


class Walkers:
    """The kernel's copy of every Walker. It holds no game state."""

    def __init__(self, world: World) -> None:
        self._world, self._cache = world, world.resource(BodyCache)
        self._walls = world.resource(tiles.LevelWalls)
        self._changes = world.changes(Walker)
        self._crowd = Crowd(self._cache.rows.store)
        self._changed: set[int] = set()
        self._goal_of: dict[int, Any] = {}
        self._goals: dict[Any, tuple[Goal, set[int]]] = {}
        """By entity or point, with the walkers that have it."""
        self._grids = WeakKeyDictionary[Any, tuple[int, NavGrid]]()

    @property
    def flow_fields(self) -> int:
        """How many are in use."""
        return sum(len(grid) for _, grid in self._grids.values())

    def steer(self) -> None:
        if not (self._crowd.steerings or self._changes.pending):
            return
        self._changed.update(self._changes.take())
        for entity in sorted(self._changed):
            self._copy(entity)
        self._changed.clear()
        rows = self._adopt()
        self._locate_goals(rows)
        grids = self._current_grids()
        self._crowd.steer(grids)
        for grid in grids:
            grid.drop_unused()
        if self._crowd.moved:
            self._cache.scatter_places(rows.store.lists[0, : self._crowd.moved])
        if self._crowd.sped:
            self._cache.scatter_velocities(rows.store.lists[1, : self._crowd.sped])

    def waive_bump_damage(self) -> None:
        if self._crowd.steerings and self._cache.current().store.hits.count:
            self._crowd.find_rows()
            self._crowd.waive_damage()

    def _copy(self, entity: int) -> None:
        steerings, walker = self._crowd.steerings, self._world.find(entity, Walker)
        place = bisect_left(steerings, entity, key=_ENTITY)
        known = place < len(steerings) and steerings[place].entity == entity
        if walker is None:
            self._share_goal(entity, None)
            del steerings[place : place + known]
            return
        if not known:
            steerings.insert(place, Steering(entity))
        steering = steerings[place]
        steering.speed, steering.acceleration = float(walker.speed), float(walker.acceleration)
        steering.slip, steering.stop_distance = float(walker.slip), float(walker.stop_distance)
        steering.move_x, steering.move_y = map(float, walker.move)
        steering.goal = self._share_goal(entity, walker.goal)

    def _share_goal(self, entity: int, goal: Any) -> Goal | None:
        if goal is not None:
            goal = tuple(map(float, goal)) if hasattr(goal, "__len__") else int(goal)
        if (old := self._goal_of.pop(entity, None)) is not None:
            self._goals[old][1].remove(entity)
            if not self._goals[old][1]:
                del self._goals[old]
        if goal is None:
            return None
        if goal not in self._goals:
            x, y = goal if isinstance(goal, tuple) else (0.0, 0.0)
            self._goals[goal] = (Goal(x, y, isinstance(goal, tuple)), set())
        self._goal_of[entity] = goal
        self._goals[goal][1].add(entity)
        return self._goals[goal][0]

    def _adopt(self) -> BodyTable:
        """Gives each walker a Physics that does not bounce."""
        world, rows = self._world, self._cache.current()
        unfit = [entity for entity in self._crowd.find_rows() if world.has(entity, Gob)]
        for entity in unfit:
            if body := world.find(entity, Physics):
                body.restitution = 0.0
            _give_physics(world, entity)
        if unfit:
            rows = self._cache.current()
            self._crowd.find_rows()
        return rows

    def _locate_goals(self, rows: BodyTable) -> None:
        for entity, (goal, _) in self._goals.items():
            if goal.is_point:
                continue
            gob = self._world.find(entity, Gob)
            goal.exists = gob is not None
            if (row := rows.store.row_of(entity) if gob else -1) >= 0:
                centre = complex(rows.position[row] + rows.offset[row])
                goal.x, goal.y = centre.real, centre.imag
            elif gob:
                check(entity, gob)
                goal.x, goal.y = float(gob.x), float(gob.y)

    def _current_grids(self) -> list[NavGrid]:
        """The latest level first, as it lies on top. A changed tile makes its fields void."""
        if not self._goals:
            self._grids.clear()
            return []
        for cells in self._walls.grids:
            if cells not in self._grids or self._grids[cells][0] != cells.version:
                grid = NavGrid(cells.solid, cells.origin, cells.tile_size)
                self._grids[cells] = (cells.version, grid)
        return [self._grids[cells][1] for cells in reversed(self._walls.grids)]


class WalkerSystem(System):
    """Turns each walker's `move` or `goal` into its velocity."""

    phase, priority = Phase.PRE_PHYSICS, 30
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(Walkers).steer()


class BumpSystem(System):
    """Makes walking into something cost no hit points. Being thrown against it still does."""

    phase, priority = Phase.PHYSICS, 30
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(Walkers).waive_bump_damage()
