"""Where things were a step ago, so that a frame can fall between two steps."""

import math

import numpy as np

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.quads.layout import ANGLE, GOB_COLUMNS, X, Y
from ecs_hyperview.kernel.quads.poses import blended_place, note_places

LONGEST_SHARE = 0.25
"""A move of more than this share of the picture's shorter side is always a jump, as a wrap is."""

Aim = tuple[float, float, float, float]
"""A camera's x, y, zoom and angle."""


class Interpolation:
    """When the last places in a table of Gobs were noted. It is no part of the game's state."""

    def __init__(self) -> None:
        self._steps: int | None = None

    def clear(self) -> None:
        self._steps = None

    def record(self, gobs: Floats, steps: int, longest: float) -> None:
        """Notes the places at which step number `steps` begins."""
        note_places(gobs, 0 if self._steps is None else max(steps - self._steps, 0), longest)
        self._steps = steps

    def stood_still(self, steps: int) -> bool:
        """Whether the step that was to follow `record` did not count, as in a hit-stop."""
        return self._steps == steps

    def back(self, steps: int, fraction: float) -> float:
        """The share of the way to the last places at which a frame is drawn."""
        return 1 - fraction if self._steps == steps - 1 else 0.0


class AimInterpolation(Interpolation):
    """Blends a camera by the rules for Gobs. A second row turns by the logarithm of its zoom."""

    def __init__(self) -> None:
        super().__init__()
        self._rows = np.zeros((2, GOB_COLUMNS))
        self._last: Aim | None = None

    def remember(self, aim: Aim, steps: int, longest: float) -> None:
        self._last = aim
        self.record(self._table(aim), steps, longest)

    def blend(self, aim: Aim, steps: int, fraction: float) -> Aim:
        if aim == self._last or not (back := self.back(steps, fraction)):
            return aim
        rows = self._table(aim)
        (x, y, angle), level = blended_place(rows, 0, back), blended_place(rows, 1, back)[2]
        return x, y, aim[2] * math.exp(level - math.log(aim[2])), angle

    def _table(self, aim: Aim) -> Floats:
        rows = self._rows
        rows[0, X], rows[0, Y], zoom, rows[0, ANGLE] = aim
        rows[1, ANGLE] = math.log(zoom)
        return rows
