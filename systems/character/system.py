"""Walking, jumping and riding."""

import math

import numpy as np

from ecs_hyperview.components.character import Character, Jumped, OneWay
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import bad_value
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints, Mask, Vectors, among, dot
from ecs_hyperview.systems.bodies import BodyCache, BodyTable, Impacts, Movement
from ecs_hyperview.systems.character.moves import Moves
from ecs_hyperview.systems.character.obstacles import NOTHING, Hits, Obstacles
from ecs_hyperview.systems.physics import Forces
from ecs_hyperview.systems.physics import install as install_physics

SLACK = 1e-4
"""Pixels added to a step's height, so that a step of exactly that height counts."""
SLOPE_SLACK = 1e-6
"""Radians added to the steepest slope, likewise."""


def install(world: World) -> None:
    """Characters walk and jump."""
    world.ensure_system(CharacterSystem)


class CharacterSystem(System):
    """Moves characters, once the platforms and bodies around them have moved.

    To the solvers a character is a wall, so loose bodies bounce off it and rest on it.
    """

    reports_writes = True

    def install(self) -> None:
        self.world.use(install_physics)
        self._cache = self.world.resource(BodyCache)
        self._characters = self.world.table(Character, Gob)
        self._one_way = self.world.table(OneWay)

    def process(self) -> None:
        if not self._characters.entities:
            return
        entities = list(self._characters.entities)
        characters: list[Character] = list(self._characters.columns[0])
        for entity, character in zip(entities, characters, strict=True):
            self._adopt(entity, character)
        rows = self._cache.current()
        own = rows.entity.searchsorted(entities)
        present = rows.half[own] != 0  # Not while its picture is loading.
        if not present.any():
            return
        own, characters = own[present], [characters[i] for i in present.nonzero()[0]]

        moves = self._prepare(rows, own, characters)
        carry = _carry(rows, own, moves.ground, characters)
        moves.ride(carry, self._moving(rows))
        crushed = moves.get_free()
        jumped = [
            _steer(character, row != NOTHING, lift, self.world.step_seconds)
            for character, row, lift in zip(
                characters, moves.ground.tolist(), carry.imag.tolist(), strict=True
            )
        ]
        velocity = np.array([complex(c.vx, _fall(c)) for c in characters])
        moves.ground[velocity.imag < 0] = NOTHING
        blockers = moves.walk(velocity.real)
        drop = np.abs(velocity.real) * np.tan([c.max_slope for c in characters])
        stopped = moves.fall(velocity.imag, (drop + moves.step_height) * (moves.ground >= 0))

        shift = moves.centre - rows.centre[own]
        self._cache.write_positions(own, moves.centre - rows.offset[own])
        self.world.resource(Movement).log.moved(rows.entity[own], shift.real, shift.imag)
        impacts = self._report(rows, own, moves.hits, velocity)
        for i, character in enumerate(characters):
            character.crushed = bool(crushed[i])
            if stopped[i]:
                character.vy = 0.0
            _remember_ground(character, rows, moves.ground[i])
            if blockers[i] != NOTHING or moves.ground[i] != NOTHING:
                self._press(character, rows, own[i], blockers[i], moves.ground[i], impacts)
        for entity in rows.entity[own][jumped].tolist():
            if self.world.alive(entity):
                self.world.emit(Jumped(entity))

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
            self.world.note_writes()

    def _prepare(self, rows: BodyTable, own: Ints, characters: list[Character]) -> Moves:
        one_way = among(rows.entity, np.array(self._one_way.entities, dtype=np.int64))[0]
        level = np.cos([c.max_slope + SLOPE_SLACK for c in characters])
        drops = np.array([bool(c.drop) for c in characters])
        found, ground = among(np.array([c.ground or 0 for c in characters]), rows.entity)
        found &= rows.solid[ground] & rows.physical[ground] & ~(one_way[ground] & drops)
        return Moves(
            Obstacles.around(rows, own, level, drops, one_way),
            rows.centre[own],
            np.array([c.step_height + SLACK for c in characters]),
            np.where(found, ground, NOTHING),
        )

    def _moving(self, rows: BodyTable) -> Mask:
        """The rows that moved and that no solver stops at a character."""
        moving: Mask = (rows.velocity != 0) & (rows.wall | rows.delegated)
        for row in (moving & ~rows.wall).nonzero()[0].tolist():
            moving[row] = not self._is_loose(rows, row)
        return moving

    def _is_loose(self, rows: BodyTable, row: int) -> bool:
        solver = self._cache.solver_of(entity := int(rows.entity[row]))
        if solver and solver.holds_still(entity):
            return False
        return not (rows.wall[row] or rows.measured[row] or rows.stops[row])

    def _report(self, rows: BodyTable, own: Ints, met: list[Hits], velocity: Vectors) -> Impacts:
        """Tells the collision system of the contacts. They cost no hit points."""
        who, row, normal, point = (
            np.concatenate([getattr(hits, name) for hits in met]) for name in Hits.__match_args__
        )
        speed = np.maximum(dot(velocity[who] - rows.velocity[row], normal), 0)
        a, b = rows.entity[own[who]], rows.entity[row]
        impacts = Impacts(a, b, point, normal, speed, np.zeros(len(who)))
        self.world.resource(Movement).log.impacts.append(impacts)
        return impacts

    def _press(
        self,
        character: Character,
        rows: BodyTable,
        own: int,
        blocker: int,
        ground: int,
        met: Impacts,
    ) -> None:
        """Stops at or shoves what is in the way, and weighs on a rigid floor."""

        def push(row: int, ix: float, iy: float) -> None:
            at = met.point[(met.a == rows.entity[own]) & (met.b == rows.entity[row])][-1]
            self.world.resource(Forces).push(int(rows.entity[row]), ix, iy, (at.real, at.imag))
            self.world.note_writes()

        if blocker != NOTHING and self._is_loose(rows, blocker):
            closing = character.vx - float(rows.velocity[blocker].real)
            if closing * character.vx > 0:
                impulse = closing / (1 / character.mass + float(rows.inverse_mass[blocker]))
                character.vx -= impulse / character.mass
                push(blocker, impulse, 0)
        elif blocker != NOTHING:
            character.vx = 0.0
        if ground != NOTHING and rows.delegated[ground] and self._is_loose(rows, ground):
            push(ground, 0, character.mass * character.gravity)


def _carry(rows: BodyTable, own: Ints, ground: Ints, characters: list[Character]) -> Vectors:
    """How far the ground under each character's feet has moved since the last step."""
    was = np.array([complex(*c.ground_at) for c in characters])
    turn = rows.angle[ground] - [c.ground_angle for c in characters]
    arm = rows.centre[own] + 1j * rows.half[own].imag - was
    carry: Vectors = rows.position[ground] - was + arm * (np.exp(1j * turn) - 1)
    return np.where(ground == NOTHING, 0, carry)


def _steer(character: Character, standing: bool, lift: float, step_seconds: float) -> bool:
    """Turns the controls into velocity, and tells whether it jumped."""
    grip = character.acceleration if standing else character.air_acceleration
    wanted = character.speed * max(-1, min(character.move, 1))
    character.vx += max(-grip, min(wanted - character.vx, grip))

    if character.vy < 0:
        character.coyote_steps = 0
    elif standing:
        character.coyote_steps = 1 + round(character.coyote_seconds / step_seconds)
    if character.jump and not character.was_jump:
        character.buffer_steps = 1 + round(character.buffer_seconds / step_seconds)
    character.was_jump = bool(character.jump)
    jumps = character.coyote_steps > 0 and character.buffer_steps > 0
    if jumps:
        character.vy = min(lift, 0) - math.sqrt(2 * character.gravity * character.jump_height)
        character.coyote_steps = character.buffer_steps = 0
    character.coyote_steps = max(0, character.coyote_steps - 1)
    character.buffer_steps = max(0, character.buffer_steps - 1)

    character.rising = (jumps or character.rising) and character.vy < 0
    if character.rising and not character.jump:
        character.vy *= character.jump_cut
        character.rising = False
    return jumps


def _fall(character: Character) -> float:
    """Applies gravity, and gives the step's mean speed, with which a jump is an exact parabola."""
    before = character.vy
    character.vy = min(before + character.gravity, max(before, character.max_fall))
    return (before + character.vy) / 2


def _remember_ground(character: Character, rows: BodyTable, row: int) -> None:
    if row == NOTHING:
        character.ground = None
        return
    character.ground = int(rows.entity[row])
    character.ground_at = (float(rows.position[row].real), float(rows.position[row].imag))
    character.ground_angle = float(rows.angle[row])
