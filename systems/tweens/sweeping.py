"""Has the moves of tweened walls and sensors swept, so that they carry, push and meet things."""

import math
from collections.abc import Iterable

from ecs_hyperview.components.character import Character
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rigid_body import BodyKind, RigidBody
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.bodies import Movement


class TweenedWalls:
    """While a step's bodies move, a tweened wall has the velocity of its move."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._own: list[tuple[Physics, float, float]] = []

    def release(self) -> None:
        """Gives them their own velocity back, so that each stops when its tween does."""
        own, self._own = self._own, []
        for physics, vx, vy in own:
            physics.vx, physics.vy = vx, vy

    def sweep(self, moves: Iterable[tuple[int, float, float, bool]]) -> None:
        """Takes each body that a tween has moved or turned, how far, and whether it jumped."""
        if (movement := self._world.find_resource(Movement)) is None:
            return
        shifts: dict[int, complex] = {}
        jumps = set()
        for entity, dx, dy, jumped in moves:
            shifts[entity] = shifts.get(entity, 0j) + complex(dx, dy)
            if jumped:
                jumps.add(entity)
        led = {
            entity: shift + own
            for entity, shift in shifts.items()
            if entity not in jumps and (own := self._lead(entity, shift)) is not None
        }
        if led:
            across, down = [it.real for it in led.values()], [it.imag for it in led.values()]
            movement.moved(list(led), across, down)

    def _lead(self, entity: int, shift: complex) -> complex | None:
        """Moves a wall by its own velocity too, and returns that.

        Returns None for a body that forces move, which stays with them.
        """
        world = self._world
        gob, physics = world.find(entity, Gob), world.find(entity, Physics)
        if gob is None or physics is None:
            return None if gob is None or world.has(entity, RigidBody) else 0j
        rigid = world.find(entity, RigidBody)
        is_wall = physics.mass == math.inf or (rigid and rigid.kind is not BodyKind.DYNAMIC)
        if not (shift and is_wall and physics.motion) or world.has(entity, Character):
            return None
        self._own.append((physics, physics.vx, physics.vy))
        if physics.vx or physics.vy:
            gob.x, gob.y = gob.x + physics.vx, gob.y + physics.vy
        return complex(physics.vx, physics.vy)
