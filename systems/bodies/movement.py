"""What the systems that move things tell the ones that come after, within one step."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.rules import FINITE, LARGEST, NOT_NEGATIVE, Point, require_point
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import among, dot, unit, vectors
from ecs_hyperview.kernel.physics.solver.response import RESTING_STEPS
from ecs_hyperview.systems import basics
from ecs_hyperview.systems.bodies.cache import BodyCache
from ecs_hyperview.systems.bodies.impacts import Impacts
from ecs_hyperview.systems.bodies.outlines import Outlines
from ecs_hyperview.systems.bodies.step_log import StepLog

_PLAIN, _LAST_ENTITY = (int, float), 2**62
_FEW = 64
"""Up to so many moves are added one by one, which does not go through all earlier ones."""


@dataclass(slots=True)
class Placed:
    """An entity was put where it is, and did not travel there."""

    entity: int


class Movement:
    """How a system that moves things tells the rest. A resource.

    What it is told holds for the step under way or, between steps, for the next one.
    """

    def __init__(self, world: World) -> None:
        self._world, self._cache = world, world.resource(BodyCache)

    @property
    def log(self) -> StepLog:
        """All that has been said of this step."""
        return self._cache.log

    def moved(self, entities: ArrayLike, dx: ArrayLike, dy: ArrayLike) -> None:
        """Says that these Gobs travelled this far to where they now are, so their paths are swept.

        Said before PhysicsSystem, even with no distance, it makes a body *driven*: forces leave
        it alone, and its velocity is this movement. Several moves in one step add up.
        """
        if type(entities) is int and isinstance(dx, _PLAIN) and isinstance(dy, _PLAIN):  # noqa: SIM102
            if abs(dx) + abs(dy) <= LARGEST and 0 < entities <= _LAST_ENTITY:
                self.log.add(entities, complex(dx, dy))
                return
        named = np.asarray(entities).ravel()
        try:
            shift = vectors(*(np.broadcast_to(np.asarray(d, float), named.shape) for d in (dx, dy)))
        except (TypeError, ValueError):
            raise ValueError("dx and dy must each be a number, or one for each entity") from None
        if not len(named):
            return
        if named.dtype.kind not in "iu":
            raise ValueError(f"moved takes an entity or a list of them, not {entities!r}")
        if not FINITE.allows(np.abs(shift).max()):
            worst = np.abs(shift).argmax()
            raise ValueError(f"entity {named[worst]}: it cannot have moved by {shift[worst]}")
        if len(named) <= _FEW:
            for entity, move in zip(named.tolist(), shift.tolist(), strict=True):
                self.log.add(entity, move)
            return
        ordered, place = np.unique(named, return_inverse=True)
        total = self.log.movement(ordered)[1]
        np.add.at(total, place, shift)
        self.travelled(ordered, total.real, total.imag)

    def travelled(self, entities: ArrayLike, dx: ArrayLike, dy: ArrayLike) -> None:
        """`moved` without its checks, for arrays that give all of the step's movement so far."""
        self.log.moved(entities, dx, dy)

    def placed(self, entity: int) -> None:
        """Says that a Gob was put where it is: that is no velocity, and its riders come along."""
        self._cache.jumped(entity)
        self._world.emit(Placed(entity))

    def impact(self, a: int, b: int, point: Point, normal: Point, speed: float) -> None:
        """Reports a hit at a point of the scene. `normal` runs from a to b, and `speed` along it.

        Say it before CollisionSystem, in each step in which they touch. Events and damage follow.
        """
        what = f"an impact between entities {a} and {b}"
        at, way = (
            require_point(f"the point of {what}", point),
            require_point(f"the normal of {what}", normal),
        )
        if a == b or not way or not NOT_NEGATIVE.allows(speed):
            raise ValueError(f"{what} needs two entities, a normal, and a speed of 0 or more")
        rows, ways, energy = self._cache.current(), unit(np.array([way])), 0.0
        found, row = among(np.array([a, b]), rows.entity)
        row = row[found]
        inverse = rows.inverse_mass[row].sum()
        if inverse and speed > RESTING_STEPS * np.abs(dot(rows.acceleration[row], ways)).max():
            energy = speed * speed / 2 / inverse
        ends = np.array([[a], [b]], dtype=np.int64)
        amounts = np.array([[speed], [energy]], dtype=float)
        self.log.reported.append(Impacts(ends[0], ends[1], np.array([at]), ways, *amounts))


@declare(Outline, Filter, resources=[BodyCache], names={BodyCache: "Colliders"})
def install(world: World) -> None:
    """The shapes and the table of bodies that all moving and colliding features share."""
    world.use(basics.install)
    for kind in (Outlines, BodyCache, Movement):
        world.add_resource(kind(world))
