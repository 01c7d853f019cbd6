"""How finely Box2D cuts a step."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Vectors

_LEAST_SUBSTEPS, _MOST_SUBSTEPS = 4, 24
_BUDGET = 4_000
"""Bodies times substeps."""
_LONGEST_PASS = 3.0
"""Pixels. Concave bodies that sink much deeper into each other can lock together."""
_WIDEST_PASS = 0.5
"""Radians. Box2D turns a body no more than 0.78 in one pass."""


def substeps(bodies: int) -> int:
    """Many for a small scene: at a game's gravity, Box2D's usual 4 let a tower of 20 buckle."""
    share = _BUDGET // max(bodies, 1)
    return max(_LEAST_SUBSTEPS, min(share - share % _LEAST_SUBSTEPS, _MOST_SUBSTEPS))


def passes(substeps: int, velocity: Vectors, spin: Floats) -> int:
    """How often to look for contacts in the step: more often while anything is fast."""
    choices = [n for n in range(2, substeps // _LEAST_SUBSTEPS + 1) if substeps % n == 0]
    if not choices or not len(spin):
        return 1
    wanted = max(np.abs(velocity).max() / _LONGEST_PASS, np.abs(spin).max() / _WIDEST_PASS)
    return next((n for n in (1, *choices) if n >= wanted), choices[-1])
