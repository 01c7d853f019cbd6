"""Carries Walker components and bodies to the kernel's crowd, and its velocities back."""

from typing import Any

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.walker import Walker
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.schema import Constructor
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls
from ecs_hyperview.kernel.navigation.walkers.crowd import Crowd
from ecs_hyperview.kernel.navigation.walkers.memory import recall, remember
from ecs_hyperview.kernel.physics.walkers.legs import Legs
from ecs_hyperview.systems.bodies import BodyCache, BodyTable
from ecs_hyperview.systems.physics import PlainSolver
from ecs_hyperview.systems.tiles import LevelWalls
from ecs_hyperview.systems.walkers.saving import checked_memory

_new_physics = Constructor(Physics, "restitution gravity_scale")


def give_physics(world: World, entity: int) -> None:
    if world.has(entity, Gob) and not world.has(entity, Physics):
        world.add(entity, _new_physics(0.0, 0.0))


class Walkers:
    """A world resource. Its state is the walkers' routes, and the search that is under way."""

    def __init__(self, world: World) -> None:
        self.crowd = Crowd()
        self._world, self._cache = world, world.resource(BodyCache)
        self._legs = Legs(self._cache.rows.store)
        self._changes = world.changes(Walker)
        self._solver = world.resource(PlainSolver)
        self._reshaped: set[int] = set()
        self._cache.reshaped.append(self._reshaped)
        world.on_unuse(self._stop_listening)
        self._loaded: dict[str, Any] | None = None
        """The state of a load, until the next step has the agents to give it to."""

    def steer(self) -> None:
        crowd, legs, cache = self.crowd, self._legs, self._cache
        if self._changes.pending:
            for entity in crowd.take_fields(self._changes.take(), self._world.find, Walker):
                self._reshaped.add(entity)
                if entity not in crowd.by_entity:
                    legs.release(entity)
        if self._loaded is not None or (not crowd.agents and crowd.checksums is not None):
            recall(crowd, self._loaded or {})
            self._loaded = None
        if not crowd.agents:
            self._note_shapes()
            return
        rows = self._adopt()
        self._note_shapes()
        if crowd.with_goals:
            self.current_walls()
        crowd.steer(rows.store, self._locate, self._world.steps)
        legs.walk(crowd.rows, crowd.motions, self._solver.stepper.caches, self._solver.audits)
        if legs.moved:
            cache.scatter_places(rows.store.lists[0, : legs.moved])
        if legs.sped:
            cache.scatter_velocities(rows.store.lists[1, : legs.sped])

    def waive_bump_damage(self) -> None:
        if self.crowd.agents and self._cache.rows.store.hits.count:
            self._legs.waive_damage(self.crowd.entities, self.crowd.motions)

    def current_walls(self) -> StillWalls:
        """The walls of the body table, which must have been read."""
        self._note_shapes()
        world, levels = self._world, self._world.find_resource(LevelWalls)
        self.crowd.walls.follow(
            self._cache.rows.store,
            list(levels.grids) if levels else [],
            lambda entity: world.has(entity, Walker),
        )
        return self.crowd.walls

    def save_state(self) -> dict[str, Any]:
        return remember(self.crowd) if self._loaded is None else self._loaded

    def load_state(self, data: Any) -> None:
        self._loaded = checked_memory(data)

    def _stop_listening(self) -> None:
        self._cache.reshaped[:] = [it for it in self._cache.reshaped if it is not self._reshaped]

    def _adopt(self) -> BodyTable:
        """Gives each walker a Physics that does not bounce."""
        world, rows = self._world, self._cache.current()
        unfit = self._legs.find_rows(self.crowd.entities, self.crowd.rows)
        if unfit := [entity for entity in unfit if world.has(entity, Gob)]:
            for entity in unfit:
                if body := world.find(entity, Physics):
                    body.restitution = 0.0
                give_physics(world, entity)
            rows = self._cache.read()
            self._legs.find_rows(self.crowd.entities, self.crowd.rows)
        return rows

    def _note_shapes(self) -> None:
        if not self._reshaped:
            return
        store, agents = self._cache.rows.store, self.crowd.by_entity
        for entity in agents.keys() & self._reshaped:
            if (row := store.row_of(entity)) >= 0:
                agents[entity].is_circle = store.bodies[row].circle
        self.crowd.walls.forget(self._reshaped)
        self._reshaped.clear()

    def _locate(self, entity: int) -> tuple[float, float] | None:
        """The place of a goal that is no body, unless it is gone."""
        if (gob := self._world.find(entity, Gob)) is None:
            return None
        check(entity, gob)
        return float(gob.x), float(gob.y)
