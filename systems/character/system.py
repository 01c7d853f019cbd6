"""Walking, jumping and riding."""

import math

import numpy as np

from ecs_hyperview.components.character import Character, Jumped, Ladder, OneWay
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import bad_value
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.characters.stepping import CharacterStepper
from ecs_hyperview.systems.bodies import BodyCache, BodyTable
from ecs_hyperview.systems.physics import Forces, PlainSolver
from ecs_hyperview.systems.physics import install as install_physics

_NOBODY = np.zeros(0, np.int64)


@declare(Character, OneWay, Jumped, Ladder)
def install(world: World) -> None:
    """Characters walk, jump and climb."""
    world.ensure_system(CharacterSystem)


class CharacterSystem(System):
    """Moves characters, once the platforms and bodies around them have moved.

    To the solvers a character is a wall, so loose bodies bounce off it and rest on it.
    """

    phase, priority = Phase.PHYSICS, 20
    needs = (Character,)
    defers_errors = True

    def install(self) -> None:
        world = self.world
        world.use(install_physics)
        self._cache = world.resource(BodyCache)
        self._cache.add_character_kinds(Character, OneWay, Ladder)
        self._characters, self._changes = world.table(Character, Gob), world.changes(Character)
        self._stepper = CharacterStepper(self._cache.rows.store, self._cache.depenetration)
        world.on_add(Ladder, self._give_outline, existing=True)

    def process(self) -> None:
        cache, stepper = self._cache, self._stepper
        rows = self._catch_up()
        if not self._characters.entities:
            return
        if unsettled := stepper.unsettled():
            for entity in unsettled:
                if character := self.world.find(entity, Character):
                    self._adopt(entity, character)
            self._catch_up()
        count = stepper.step()
        self._changes.scan(_NOBODY)  # The stepper knows of its own writes.
        cache.scatter_places(rows.store.lists[0, :count], turned=False)
        cache.log.take_from(rows)
        self.world.resource(PlainSolver).carry(stepper.carriers)
        for push in stepper.pushes:
            self.world.resource(Forces).push(*push)
        for entity in sorted(stepper.jumped):
            if self.world.alive(entity):
                self.world.emit(Jumped(entity))

    def _catch_up(self) -> BodyTable:
        self._stepper.follow(self._characters, self._changes.take(), self.world.step_seconds)
        return self._cache.current()

    def _give_outline(self, entity: int, _: Ladder) -> None:
        if not self.world.has(entity, Outline):
            self.world.add(entity, Outline(trace=False))

    def _adopt(self, entity: int, character: Character) -> None:
        """Gives a character its Physics, and takes over a velocity that was written there."""
        solver = self._cache.solver_of(entity)
        if solver and solver.component is not Physics:
            name = solver.component.__name__
            raise ValueError(f"entity {entity}: a Character moves itself; remove its {name}")
        physics = self.world.find(entity, Physics)
        if physics is None:
            self.world.add(entity, Physics(math.inf))
        elif physics.mass != math.inf:
            wanted = "math.inf for a Character; leave Physics out, and set Character.mass"
            raise bad_value(entity, physics, "mass", wanted)
        elif not physics.motion:
            raise bad_value(entity, physics, "motion", "True for a Character; leave Physics out")
        elif physics.vx or physics.vy:
            # Physics has moved it as a wall, which goes through other walls.
            gob = self.world.get(entity, Gob)
            gob.x, gob.y = gob.x - physics.vx, gob.y - physics.vy
            character.vx, character.vy, physics.vx, physics.vy = physics.vx, physics.vy, 0.0, 0.0
