"""What the systems that move things tell the ones that come after, within one step."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among, vectors
from ecs_hyperview.geometry.impacts import Impacts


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
    """This step's movements and impacts. Get it with `StepLog.of(world)`."""

    step: int
    impacts: list[Impacts] = field(default_factory=list)
    """By entity, from every solver. A contact goes on only while it is here or in `held`."""
    held: Vectors = field(default_factory=lambda: np.zeros(0, dtype=complex))
    """The pairs that go on touching with nothing new to say, as sorted `a + b * 1j` with a < b."""
    bends: Callable[[], Bends] | None = None
    solved: bool = False
    """Whether a solver has dealt with the pairs of physical bodies."""
    crowded: bool = False
    """Whether a crowd on one spot had more pairs than a step works on."""
    _moves: list[tuple[Ints, Vectors]] = field(default_factory=list)

    @classmethod
    def of(cls, world: World) -> "StepLog":
        log = world.find_resource(cls)
        if log is None or log.step != world.steps_begun:
            log = world.add_resource(cls(world.steps_begun))
        return log

    def moved(self, entities: ArrayLike, dx: ArrayLike, dy: ArrayLike) -> None:
        """Says that these Gobs travelled to where they are now, so their paths are swept.

        Said before the physics system, even with no distance, it makes a body *driven*: forces
        leave it alone, and its velocity is this movement. A later word replaces an earlier one.
        """
        self._moves.append((np.asarray(entities, dtype=np.int64), vectors(dx, dy)))

    def movement(self, entities: Ints) -> tuple[Mask, Vectors]:
        """Which of these sorted entities have been said to move, and by how much."""
        said, shifts = np.zeros(len(entities), dtype=bool), np.zeros(len(entities), dtype=complex)
        for moved, shift in self._moves:
            found, where = among(moved, entities)
            said[where[found]], shifts[where[found]] = True, shift[found]
        return said, shifts
