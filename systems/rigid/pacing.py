"""How finely Box2D cuts a step.

It steps a whole world at one rate, so the rate is the finest that any cluster of bodies needs.
"""

import math
from collections.abc import Collection

from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.systems.bodies import BodyTable
from ecs_hyperview.systems.rigid.clusters import smallest_loaded

_LEAST_SUBSTEPS, _MOST_SUBSTEPS = 4, 24
_BUDGET = 4_000
"""Bodies times substeps."""
_LONGEST_PASS = 3.0
"""Pixels. Concave bodies that sink much deeper into each other can lock together."""
_WIDEST_PASS, _MOST_TURN = 0.5, 0.75
"""Radians. Box2D turns a body no more than 0.78 in one pass."""
_SURVEY_STEPS = 64
"""How often a large scene's clusters are found anew."""
_SURVEY_ARRIVALS = 4
"""They are also found anew once there are this many more bodies, or any more with joints."""


class SubstepChooser:
    """Chooses the substeps: at a game's gravity, Box2D's usual 4 let a tower of 20 buckle."""

    def __init__(self) -> None:
        self._wanted = _MOST_SUBSTEPS
        self._bodies = self._jointed = self._wait = 0

    def substeps(
        self, rows: BodyTable, dynamic: Ints, jointed: Collection[int], turn: float, strain: float
    ) -> int:
        """`dynamic` are rows and `jointed` entities. `turn` and `strain` are as for `passes`."""
        self._wait -= 1
        count = len(dynamic)
        if strain > 1 or _share(count) == _MOST_SUBSTEPS:
            return _MOST_SUBSTEPS
        grown = count >= self._bodies + _SURVEY_ARRIVALS or len(jointed) > self._jointed
        if grown or self._wait <= 0:
            size = smallest_loaded(rows, dynamic[rows.physical[dynamic]], jointed)
            self._wanted = _LEAST_SUBSTEPS if size is None else _share(size)
            self._bodies, self._jointed, self._wait = count, len(jointed), _SURVEY_STEPS
        for_spin = _LEAST_SUBSTEPS * math.ceil(min(turn, math.pi) / _MOST_TURN)
        return max(self._wanted, _share(count), for_spin)


def _share(bodies: int) -> int:
    share = _BUDGET // max(bodies, 1)
    return max(_LEAST_SUBSTEPS, min(share - share % _LEAST_SUBSTEPS, _MOST_SUBSTEPS))


def passes(substeps: int, reach: float, turn: float, strain: float) -> int:
    """How often to look for contacts in the step: more often while anything is fast.

    `reach` and `turn` are the most that any body moves and turns. `strain` is what joints need.
    """
    wanted = max(reach / _LONGEST_PASS, turn / _WIDEST_PASS)
    choices = [n for n in range(1, substeps + 1) if substeps % n == 0]
    usual = [n for n in choices if n == 1 or n * _LEAST_SUBSTEPS <= substeps]
    least = next((n for n in usual if n >= wanted), usual[-1])
    return next((n for n in choices if n >= max(least, strain)), substeps)
