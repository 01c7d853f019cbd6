"""Where things were a step ago, so that a frame can fall between two steps."""

import math
from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints

CAMERA = 0
"""The camera's row. No entity has this id."""

SUDDEN_PIXELS = 12.0
"""A move this much longer than twice the one before is a jump, and is not drawn part way."""

LONGEST_SHARE = 0.25
"""A move of more than this share of the picture's shorter side is always a jump, as a wrap is."""

SUDDEN_TURN = 1.0
"""Radians. A larger turn in one step is a jump."""


@dataclass(frozen=True, slots=True)
class _Record:
    steps: int
    entities: Ints
    x: Floats
    y: Floats
    angle: Floats
    longest: Floats
    """How far each may go in the next step without having jumped, in pixels."""

    def rows_of(self, entities: Ints) -> tuple[Ints, np.ndarray]:
        """Each entity's row, and whether that is really its own."""
        if len(entities) == len(self.entities) and (entities == self.entities).all():
            return np.arange(len(entities)), np.ones(len(entities), np.bool_)
        rows = np.searchsorted(self.entities, entities).clip(max=len(self.entities) - 1)
        return rows, self.entities[rows] == entities


class Interpolation:
    """The places before the latest step. It is no part of the game's state."""

    def __init__(self) -> None:
        self._record: _Record | None = None

    def clear(self) -> None:
        self._record = None

    def record(
        self, steps: int, entities: Ints, x: Floats, y: Floats, angle: Floats, view_side: float
    ) -> None:
        """Keeps the places, in id order, at which step number `steps` begins."""
        pace = np.zeros(len(entities))
        if (old := self._record) and old.steps < steps and len(old.entities):
            rows, known = old.rows_of(entities)
            pace = _length(x - old.x[rows], y - old.y[rows]) * known / (steps - old.steps)
        longest = np.minimum(2 * pace + SUDDEN_PIXELS, view_side * LONGEST_SHARE)
        self._record = _Record(steps, entities, x, y, angle, longest)

    def blend(
        self, steps: int, fraction: float, entities: Ints, x: Floats, y: Floats
    ) -> tuple[Floats, Floats]:
        """The places `fraction` of the way to these. What is new, or jumped, is where it is now."""
        if not (old := self._before(steps, fraction)):
            return x, y
        rows, known = old.rows_of(entities)
        dx, dy = x - old.x[rows], y - old.y[rows]
        back = (known & (_length(dx, dy) <= old.longest[rows])) * (1 - fraction)
        return x - dx * back, y - dy * back

    def blend_angle(self, steps: int, fraction: float, entities: Ints, angle: Floats) -> Floats:
        """The same for angles, the short way round."""
        if not (old := self._before(steps, fraction)):
            return angle
        rows, known = old.rows_of(entities)
        turn = angle - old.angle[rows]
        turn -= np.rint(turn / math.tau) * math.tau
        return np.asarray(angle - turn * (known & (np.abs(turn) <= SUDDEN_TURN)) * (1 - fraction))

    def _before(self, steps: int, fraction: float) -> _Record | None:
        old = self._record
        return old if old and fraction < 1 and old.steps == steps - 1 and len(old.x) else None


def _length(x: Floats, y: Floats) -> Floats:
    return np.asarray(np.sqrt(x * x + y * y))
