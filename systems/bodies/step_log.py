"""What has been said of one step, by the systems that move things."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ecs_hyperview.geometry.arrays import Ints, Mask, Vectors, among, vectors
from ecs_hyperview.systems.bodies.impacts import Impacts
from ecs_hyperview.systems.bodies.table import BodyTable

_NO_PAIRS = np.zeros(0, dtype=complex)

Moves = tuple[Ints, Vectors] | dict[int, complex]
"""Entities, and how far each has travelled."""


@dataclass(slots=True)
class StepLog:
    """This step's movements and reported impacts. The solvers' impacts go to the store's `hits`."""

    step: int
    reported: list[Impacts] = field(default_factory=list)
    """One for each call of `Movement.impact`. Either side may be gone by now."""
    held: Vectors = field(default_factory=lambda: _NO_PAIRS)
    """The pairs that go on touching with nothing new to say, as sorted `a + b * 1j` with a < b."""
    solved: bool = False
    """Whether a solver has dealt with the pairs of physical bodies."""
    crowded: bool = False
    """Whether a crowd on one spot had more pairs than a step works on."""
    unsent: list[Moves] = field(default_factory=list)
    """The moves that the body table has not been given yet."""
    _moves: list[Moves | BodyTable] = field(default_factory=list)
    _totals: dict[int, complex] = field(default_factory=dict)
    _totalled: int = 0
    """How many of the moves `_totals` has taken in."""

    def moved(self, entities: ArrayLike, dx: ArrayLike, dy: ArrayLike) -> None:
        """Says how far these Gobs have travelled in all, in place of any earlier word."""
        move = np.array(entities, dtype=np.int64), vectors(dx, dy)
        self._moves.append(move)
        self.unsent.append(move)

    def add(self, entity: int, shift: complex) -> None:
        """Says that one Gob has travelled this much farther."""
        moves, totals = self._moves, self._totals
        for move in moves[self._totalled :]:
            if isinstance(move, BodyTable):
                move = move.entity[move.travelled], move.shift[move.travelled]
            totals.update(zip(*(column.tolist() for column in as_arrays(move)), strict=True))
        latest = moves[-1] if self.unsent else None
        if type(latest) is not dict:
            moves.append(latest := {})
            self.unsent.append(latest)
        latest[entity] = totals[entity] = totals.get(entity, 0j) + shift
        self._totalled = len(moves)

    def take_from(self, rows: BodyTable) -> None:
        """The same for the rows that are `travelled` to have moved, by their `shift`."""
        self._moves.append(rows)

    def movement(self, entities: Ints) -> tuple[Mask, Vectors]:
        """Which of these sorted entities have been said to move, and by how much."""
        said, shifts = np.zeros(len(entities), dtype=bool), np.zeros(len(entities), dtype=complex)
        for move in self._moves:
            if isinstance(move, BodyTable):
                found, row = among(entities, move.entity)
                found[found] = move.travelled[row[found]]
                said[found], shifts[found] = True, move.shift[row[found]]
            else:
                named, shift = as_arrays(move)
                found, where = among(named, entities)
                said[where[found]], shifts[where[found]] = True, shift[found]
        return said, shifts


def as_arrays(moves: Moves) -> tuple[Ints, Vectors]:
    if isinstance(moves, dict):
        return np.array([*moves], np.int64), np.array([*moves.values()], complex)
    return moves
