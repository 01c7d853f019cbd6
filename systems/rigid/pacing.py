"""How finely Box2D cuts a step."""

_LEAST_SUBSTEPS, _MOST_SUBSTEPS = 4, 24
_BUDGET = 4_000
"""Bodies times substeps."""
_LONGEST_PASS = 3.0
"""Pixels. Concave bodies that sink much deeper into each other can lock together."""
_WIDEST_PASS = 0.5
"""Radians. Box2D turns a body no more than 0.78 in one pass."""


def substeps(bodies: int, strain: float) -> int:
    """Many for a small scene: at a game's gravity, Box2D's usual 4 let a tower of 20 buckle."""
    share = _MOST_SUBSTEPS if strain > 1 else _BUDGET // max(bodies, 1)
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
