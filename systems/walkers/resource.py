"""Carries Walker components and bodies to the kernel's crowd, and its velocities back."""

from collections import Counter
from typing import Any

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.walker import Walker
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls
from ecs_hyperview.kernel.navigation.walkers.agent import NO_GOAL, Agent
from ecs_hyperview.kernel.navigation.walkers.crowd import Crowd
from ecs_hyperview.kernel.navigation.walkers.memory import recall, remember
from ecs_hyperview.kernel.physics.walkers.legs import MOTION_WIDTH, Legs
from ecs_hyperview.systems.bodies import BodyCache, BodyTable
from ecs_hyperview.systems.tiles import LevelWalls
from ecs_hyperview.systems.walkers.saving import checked_memory


def give_physics(world: World, entity: int) -> None:
    if world.has(entity, Gob) and not world.has(entity, Physics):
        world.add(entity, Physics(restitution=0.0, gravity_scale=0.0))


class Walkers:
    """A world resource. Its state is the walkers' routes, and the search that is under way."""

    def __init__(self, world: World) -> None:
        self.crowd = Crowd()
        self._world, self._cache = world, world.resource(BodyCache)
        self._legs = Legs(self._cache.rows.store)
        self._changes = world.changes(Walker)
        self._agents: dict[int, Agent] = {}
        self._entities = np.empty(0, np.int64)
        self._goals = Counter[int]()
        """How many walkers have each `Agent.goal`."""
        self._reshaped: set[int] = set()
        self._cache.reshaped.append(self._reshaped)
        world.on_unuse(self._stop_listening)
        self._loaded: dict[str, Any] | None = None
        """The state of a load, until the next step has the agents to give it to."""

    def steer(self) -> None:
        crowd, legs, cache = self.crowd, self._legs, self._cache
        if self._changes.pending:
            self._copy_fields()
        if self._loaded is not None or (not self._agents and crowd.checksums is not None):
            recall(crowd, self._loaded or {})
            self._loaded = None
        if not self._agents:
            self._note_shapes()
            return
        rows = self._adopt()
        self._note_shapes()
        if len(self._agents) > self._goals[NO_GOAL]:
            self.current_walls()
        crowd.read_bodies(rows.store.arrays)
        targets = {goal: self._locate(goal, rows) for goal in self._goals if goal > 0}
        crowd.steer(rows.store.arrays, targets, self._world.steps)
        legs.walk(crowd.rows, crowd.motions)
        if legs.moved:
            cache.scatter_places(rows.store.lists[0, : legs.moved])
        if legs.sped:
            cache.scatter_velocities(rows.store.lists[1, : legs.sped])

    def waive_bump_damage(self) -> None:
        if self._agents and self._cache.rows.store.hits.count:
            self._legs.waive_damage(self._entities, self.crowd.motions)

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

    def _copy_fields(self) -> None:
        agents, goals, crowd = self._agents, self._goals, self.crowd
        regrouped = False
        for entity in self._changes.take():
            walker, agent = self._world.find(entity, Walker), agents.get(entity)
            was = None if agent is None else agent.goal
            if (walker is None) != (agent is None):
                regrouped = True
                self._reshaped.add(entity)
            if walker is None:
                if was is not None:
                    goals[was] -= 1
                    del agents[entity]
                continue
            if agent is None:
                agent = agents[entity] = crowd.new_agent(entity)
            agent.take_fields(walker)
            if agent.goal != was:
                goals[agent.goal] += 1
                if was is not None:
                    goals[was] -= 1
        self._goals = +goals
        if regrouped:
            entities = sorted(agents)
            crowd.agents = [agents[entity] for entity in entities]
            self._entities = np.array(entities, np.int64)
            crowd.rows = np.empty_like(self._entities)
            crowd.motions = np.zeros((len(entities), MOTION_WIDTH))

    def _adopt(self) -> BodyTable:
        """Gives each walker a Physics that does not bounce."""
        world, rows = self._world, self._cache.current()
        unfit = self._legs.find_rows(self._entities, self.crowd.rows)
        if unfit := [entity for entity in unfit if world.has(entity, Gob)]:
            for entity in unfit:
                if body := world.find(entity, Physics):
                    body.restitution = 0.0
                give_physics(world, entity)
            rows = self._cache.read()
            self._legs.find_rows(self._entities, self.crowd.rows)
        return rows

    def _note_shapes(self) -> None:
        if not self._reshaped:
            return
        store = self._cache.rows.store
        for entity in self._reshaped & self._agents.keys():
            if (row := store.row_of(entity)) >= 0:
                self._agents[entity].is_circle = store.bodies[row].circle
        self.crowd.walls.forget(self._reshaped)
        self._reshaped.clear()

    def _locate(self, entity: int, rows: BodyTable) -> tuple[float, float, float] | None:
        """The centre and the radius of a goal, unless it is gone."""
        if (gob := self._world.find(entity, Gob)) is None:
            return None
        if (row := rows.store.row_of(entity)) >= 0:
            centre = complex(rows.position[row] + rows.offset[row])
            return centre.real, centre.imag, rows.store.bodies[row].radius
        check(entity, gob)
        return float(gob.x), float(gob.y), 0.0
