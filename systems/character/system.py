"""Walking, jumping and riding."""

import math
from functools import partial

import numpy as np

from ecs_hyperview.components.character import Character, Jumped, Ladder, OneWay
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import bad_value
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints, among
from ecs_hyperview.kernel.physics.characters.mover import CharacterMover
from ecs_hyperview.kernel.physics.characters.obstacles import (
    LADDER,
    NO_ROW,
    ONE_WAY,
    PASSING_CHARACTER,
    SOLID_CHARACTER,
)
from ecs_hyperview.kernel.physics.characters.stepping import move_characters
from ecs_hyperview.systems.bodies import BodyCache, BodyTable, Movement
from ecs_hyperview.systems.physics import Forces, PlainSolver
from ecs_hyperview.systems.physics import install as install_physics

_Push = tuple[int, float, float, tuple[float, float]]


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
        self._cache.add_character_kind(Character)
        self._characters = world.table(Character, Gob)
        self._floors = {ONE_WAY: world.table(OneWay), LADDER: world.table(Ladder)}
        self._floor_roles: dict[int, int] = {}
        self._floor_versions: list[int] = []
        self._pushes: list[_Push] = []
        world.on_add(Ladder, self._give_outline, existing=True)

    def process(self) -> None:
        if not self._characters.entities:
            return
        characters = dict(zip(self._characters.entities, self._characters.columns[0], strict=True))
        entities, rows = np.array(self._characters.entities, np.int64), self._cache.current()
        for entity in _unsettled(rows, entities):
            self._adopt(entity, characters[entity])
        rows, self._pushes = self._cache.current(), []
        mover = CharacterMover(rows.store, self._cache.depenetration, self._roles(characters))
        own, riders = rows.entity.searchsorted(entities), _riders_of(characters)
        before, press = rows.position[own], partial(self._press, rows, mover)
        carriers = sorted(riders, key=lambda entity: (-len(riders[entity]), entity))
        in_turn = {entity: characters[entity] for entity in carriers} | characters
        shovers, step_seconds = self._shovers(rows), self.world.step_seconds
        jumped = move_characters(mover, in_turn, riders, shovers, step_seconds, press)

        places = rows.position[own]
        self._cache.write_positions(own, places)
        shift = places - before
        self.world.resource(Movement).log.moved(rows.entity[own], shift.real, shift.imag)
        self._cache.current()
        self.world.resource(PlainSolver).carry(own[shift != 0].tolist())
        for push in self._pushes:
            self.world.resource(Forces).push(*push)
        for entity in sorted(jumped):
            if self.world.alive(entity):
                self.world.emit(Jumped(entity))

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

    def _roles(self, characters: dict[int, Character]) -> dict[int, int]:
        versions = [table.version for table in self._floors.values()]
        if versions != self._floor_versions:
            self._floor_versions = versions
            self._floor_roles = {e: role for role, it in self._floors.items() for e in it.entities}
        return self._floor_roles | {
            entity: SOLID_CHARACTER if character.solid else PASSING_CHARACTER
            for entity, character in characters.items()
        }

    def _shovers(self, rows: BodyTable) -> list[int]:
        """The rows that moved and that no solver stops at a character."""
        moving = (rows.velocity != 0) & (rows.wall | rows.delegated) & rows.solid
        return [row for row in moving.nonzero()[0].tolist() if not self._is_loose(rows, row)]

    def _is_loose(self, rows: BodyTable, row: int) -> bool:
        if rows.wall[row] or rows.measured[row] or rows.stops[row] or not rows.physical[row]:
            return False
        solver = self._cache.solver_of(entity := int(rows.entity[row]))
        return not (solver and solver.holds_still(entity))

    def _press(
        self, rows: BodyTable, mover: CharacterMover, character: Character, blocker: int
    ) -> None:
        """Stops at or shoves what is in the way, and weighs on a rigid floor."""

        def push(row: int, ix: float, iy: float) -> None:
            x, y = next(hit[3:] for hit in reversed(mover.hits) if hit[0] == row)
            self._pushes.append((int(rows.entity[row]), ix, iy, (x, y)))

        if blocker != NO_ROW and self._is_loose(rows, blocker):
            closing = character.vx - float(rows.velocity[blocker].real)
            if closing * character.vx > 0:
                impulse = closing / (1 / character.mass + float(rows.inverse_mass[blocker]))
                character.vx -= impulse / character.mass
                push(blocker, impulse, 0)
        elif blocker != NO_ROW:
            character.vx = 0.0
        ground = mover.ground
        if ground != NO_ROW and rows.delegated[ground] and self._is_loose(rows, ground):
            push(ground, 0, character.mass * character.gravity)


def _unsettled(rows: BodyTable, entities: Ints) -> list[int]:
    """Those of these characters that are anything but a still wall to the solvers."""
    settled, row = among(entities, rows.entity)
    row = row[settled]
    settled[settled] = (
        rows.wall[row] & ~(rows.delegated[row] | rows.measured[row]) & (rows.velocity[row] == 0)
    )
    return entities[~settled].tolist()  # type: ignore[no-any-return]


def _riders_of(characters: dict[int, Character]) -> dict[int, set[int]]:
    """For each character that carries any, those that stand on it, however indirectly."""
    riders: dict[int, set[int]] = {}
    for entity, character in characters.items():
        below = character.ground
        while below in characters and entity not in riders.setdefault(below, set()):
            riders[below].add(entity)
            below = characters[below].ground
    return riders
