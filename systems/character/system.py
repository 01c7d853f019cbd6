"""Walking, jumping and riding."""

import math

from ecs_hyperview.components.character import Character, Jumped, Ladder, OneWay
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import bad_value
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.characters.mover import CharacterMover
from ecs_hyperview.kernel.physics.characters.obstacles import (
    LADDER,
    NO_ROW,
    ONE_WAY,
    PASSING_CHARACTER,
    SOLID_CHARACTER,
)
from ecs_hyperview.systems.bodies import BodyCache, BodyTable, Movement
from ecs_hyperview.systems.character.controls import fall, steer
from ecs_hyperview.systems.physics import Forces, PlainSolver
from ecs_hyperview.systems.physics import install as install_physics

LADDER_REACH = 1.0
"""Pixels. A ladder that begins this far under its feet can be climbed down."""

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
        for entity, character in characters.items():
            self._adopt(entity, character)
        rows, self._pushes = self._cache.current(), []
        mover = CharacterMover(rows.store, self._cache.depenetration, self._roles(characters))
        shovers = self._shovers(rows)
        own = rows.entity.searchsorted(list(characters))
        before, jumped = rows.position[own], []
        for entity, riders in _carriers_first(characters):
            character, row = characters[entity], rows.store.row_of(entity)
            if rows.half[row]:  # Not while its picture is loading.
                mover.begin(
                    row, character.ground or 0, character.max_slope, character.step_height, riders
                )
                if self._move(mover, character, rows, shovers):
                    jumped.append(entity)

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

    def _move(
        self, mover: CharacterMover, character: Character, rows: BodyTable, shovers: list[int]
    ) -> bool:
        """One character's step. Tells whether it jumped."""
        mover.pass_through(bool(character.drop), bool(character.on_ladder))
        carrier = mover.ground
        if character.on_ladder and character.ladder:
            carrier = rows.store.row_of(character.ladder)
        lift = mover.ride(carrier, *character.ground_at, character.ground_angle, shovers)
        character.crushed = mover.get_free()
        if character.on_ladder or (character.climb and not character.rising):
            character.on_ladder = mover.ladder(LADDER_REACH * (character.climb > 0)) != NO_ROW
        jumps = steer(character, mover.ground != NO_ROW, lift, self.world.step_seconds)
        mover.pass_through(bool(character.drop), bool(character.on_ladder))
        vx, vy = character.vx, fall(character)
        if vy < 0:
            mover.ground = NO_ROW
        blocker = mover.walk(vx)
        reach = abs(vx) * mover.steepest + mover.step_height if mover.ground != NO_ROW else 0.0
        if mover.fall(vy, reach):
            character.vy = 0.0
        ladder = mover.ladder(0.0) if character.on_ladder and mover.ground == NO_ROW else NO_ROW
        if character.on_ladder and ladder == NO_ROW:
            character.on_ladder, character.vy = False, 0.0
            if vy < 0:  # It has climbed off the top, and stands there.
                mover.pass_through(False, False)
                mover.fall(0.0, LADDER_REACH - vy)
        character.wall = 0
        clings = character.wall_jump or character.wall_slide is not None
        if clings and mover.ground == NO_ROW and not character.on_ladder:
            sides = (-1, 1) if character.move < 0 else (1, -1)
            character.wall = next(filter(mover.wall_beside, sides), 0)
        mover.finish(vx, vy)
        _remember_carrier(character, rows, mover.ground, ladder)
        self._press(character, rows, mover, blocker)
        return jumps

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
        self, character: Character, rows: BodyTable, mover: CharacterMover, blocker: int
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


def _carriers_first(characters: dict[int, Character]) -> list[tuple[int, set[int]]]:
    """Each character with those that stand on it however indirectly, and before them."""
    riders: dict[int, set[int]] = {entity: set() for entity in characters}
    for entity, character in characters.items():
        below = character.ground
        while below in characters and entity not in riders[below]:
            riders[below].add(entity)
            below = characters[below].ground
    return sorted(riders.items(), key=lambda item: -len(item[1]))


def _remember_carrier(character: Character, rows: BodyTable, ground: int, ladder: int) -> None:
    character.ground = None if ground == NO_ROW else int(rows.entity[ground])
    character.ladder = None if ladder == NO_ROW else int(rows.entity[ladder])
    if (row := ground if ladder == NO_ROW else ladder) == NO_ROW:
        return
    character.ground_at = (float(rows.position[row].real), float(rows.position[row].imag))
    character.ground_angle = float(rows.angle[row])
