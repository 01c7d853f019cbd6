"""What the systems that move things tell the ones that come after, within one step."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ecs_hyperview.components.rules import FINITE, NOT_NEGATIVE, Point, require_point
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among, dot, unit, vectors
from ecs_hyperview.systems import basics
from ecs_hyperview.systems.bodies.cache import BodyCache
from ecs_hyperview.systems.bodies.impacts import RESTING_STEPS, Impacts
from ecs_hyperview.systems.bodies.outlines import Outlines


@dataclass(slots=True)
class Bends:
    """The corners in the paths of bodies that bounced."""

    entity: Ints
    time: Floats
    """The share of the step that had passed."""
    remaining: Vectors
    """From the corner to where the body ended the step."""


@dataclass(slots=True)
class StepLog:
    """This step's movements and impacts, as arrays."""

    step: int
    impacts: list[Impacts] = field(default_factory=list)
    """By entity, from every solver. A contact goes on only while it is here or in `held`."""
    reported: list[Impacts] = field(default_factory=list)
    """One for each call of `Movement.impact`. Either side may be gone by now."""
    held: Vectors = field(default_factory=lambda: np.zeros(0, dtype=complex))
    """The pairs that go on touching with nothing new to say, as sorted `a + b * 1j` with a < b."""
    bends: Callable[[], Bends] | None = None
    solved: bool = False
    """Whether a solver has dealt with the pairs of physical bodies."""
    crowded: bool = False
    """Whether a crowd on one spot had more pairs than a step works on."""
    _moves: list[tuple[Ints, Vectors]] = field(default_factory=list)

    def moved(self, entities: ArrayLike, dx: ArrayLike, dy: ArrayLike) -> None:
        """Says how far these Gobs have travelled in all, in place of any earlier word."""
        self._moves.append((np.asarray(entities, dtype=np.int64), vectors(dx, dy)))

    def movement(self, entities: Ints) -> tuple[Mask, Vectors]:
        """Which of these sorted entities have been said to move, and by how much."""
        said, shifts = np.zeros(len(entities), dtype=bool), np.zeros(len(entities), dtype=complex)
        for moved, shift in self._moves:
            found, where = among(moved, entities)
            said[where[found]], shifts[where[found]] = True, shift[found]
        return said, shifts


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
        self._log = StepLog(0)
        world.on(Restored, self._forget)

    @property
    def log(self) -> StepLog:
        """All that has been said of this step."""
        step = self._world.steps_begun + (not self._world.stepping)
        if self._log.step != step:
            self._log = StepLog(step)
        return self._log

    def moved(self, entities: ArrayLike, dx: ArrayLike, dy: ArrayLike) -> None:
        """Says that these Gobs travelled this far to where they now are, so their paths are swept.

        Said before PhysicsSystem, even with no distance, it makes a body *driven*: forces leave
        it alone, and its velocity is this movement. Several moves in one step add up.
        """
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
        ordered, place = np.unique(named, return_inverse=True)
        total = self.log.movement(ordered)[1]
        np.add.at(total, place, shift)
        self.travelled(ordered, total.real, total.imag)

    def travelled(self, entities: ArrayLike, dx: ArrayLike, dy: ArrayLike) -> None:
        """`moved` without its checks, for arrays that give all of the step's movement so far."""
        self.log.moved(entities, dx, dy)
        if among(np.asarray(entities, dtype=np.int64), self._cache.rows.entity)[0].any():
            self._world.note_writes()

    def placed(self, entity: int) -> None:
        """Says that a Gob was put where it is: that is no velocity, and its riders come along."""
        self._cache.jumped(entity)
        self._world.emit(Placed(entity))
        self._world.note_writes()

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
        if inverse and speed > RESTING_STEPS * np.abs(dot(rows.pull[row], ways)).max():
            energy = speed**2 / 2 / inverse
        ends = np.array([[a], [b]], dtype=np.int64)
        amounts = np.array([[speed], [energy]], dtype=float)
        self.log.reported.append(Impacts(ends[0], ends[1], np.array([at]), ways, *amounts))

    def _forget(self, _: Restored) -> None:
        self._log = StepLog(0)


def install(world: World) -> None:
    """The shapes and the table of bodies that all moving and colliding features share."""
    world.use(basics.install)
    for kind in (Outlines, BodyCache, Movement):
        world.add_resource(kind(world))
