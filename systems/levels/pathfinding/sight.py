"""Straight lines over a grid of costs, in which 0 is a wall. Positions are in cells."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Costs: TypeAlias = NDArray[np.float64]
Spot: TypeAlias = tuple[float, float]
_Slopes: TypeAlias = list[tuple[float, float]]

_HAIR = 1e-9
"""Cells. A line that passes this near to a corner goes through it."""
_WIDEST = 0.5 - 1e-6
"""Cells. Half of the widest body that fits a passage of one cell."""


def can_see(costs: Costs, start: Spot, goal: Spot) -> bool:
    """Whether no wall lies between two points, the cells at the ends aside.

    The line may graze walls' corners on one of its sides, but not on both.
    """
    along, _, left, right = _crossing(costs, start, goal)
    return bool(along[1:-1].all() and (left.all() or right.all()))


def visible_cells(costs: Costs, column: int, row: int, depth: int) -> set[tuple[int, int]]:
    """The open cells whose centres `can_see` this cell's, and the walls that border that view."""
    seen = {(column, row)}
    for view, x, y, flipped in (costs, column, row, False), (costs.T, row, column, True):
        for way in 1, -1:
            cells = _cast_shadows(view, x, y, way, depth)
            seen.update((b, a) if flipped else (a, b) for a, b in cells)
    return seen


def straighten(costs: Costs, path: Sequence[Spot], half: Spot) -> list[Spot]:
    """Drops each point that a box of this half size can pass by in a line, at no more cost."""
    inner = zip(path, path[1:], path[2:], strict=False)
    turns = [b for a, b, c in inner if (b[0] - a[0], b[1] - a[1]) != (c[0] - b[0], c[1] - b[1])]
    path = [path[0], *turns, path[-1]] if len(path) > 1 else list(path)
    half = min(half[0], _WIDEST), min(half[1], _WIDEST)
    while True:
        paid = [0.0, *accumulate(_price(costs, a, b) for a, b in pairwise(path))]
        kept = [0]
        while (here := kept[-1]) < len(path) - 1:
            # Doubling and halving the leap keeps a long staircase from costing its length squared.
            reached, leap = here + 1, 1
            while leap:
                there = min(reached + leap, len(path) - 1)
                most = paid[there] - paid[here]
                if there > reached and _is_shortcut(costs, path[here], path[there], half, most):
                    reached, leap = there, leap * 2
                else:
                    leap //= 2
            kept.append(reached)
        if len(kept) == len(path):
            return path
        path = [path[each] for each in kept]


def _price(costs: Costs, start: Spot, goal: Spot) -> float:
    along, lengths, _, _ = _crossing(costs, start, goal)
    return math.fsum((along * lengths).tolist())


def _is_shortcut(costs: Costs, start: Spot, goal: Spot, half: Spot, most: float) -> bool:
    # The box's two outermost corners bound all that it sweeps.
    x, y = half[0], -half[1] if (goal[0] - start[0]) * (goal[1] - start[1]) > 0 else half[1]
    for dx, dy in {(x, y), (-x, -y)}:
        ends = (start[0] + dx, start[1] + dy), (goal[0] + dx, goal[1] + dy)
        along, _, left, right = _crossing(costs, *ends)
        if not (along[1:].all() and left.all() and right.all()):
            return False
    return _price(costs, start, goal) <= most * (1 + _HAIR)


def _crossing(costs: Costs, start: Spot, goal: Spot) -> tuple[Costs, Costs, Costs, Costs]:
    """The costs of the cells on a line and its length in each, then those grazed on either side.

    Both ends must be inside the grid.
    """
    (x, y), (end_x, end_y) = start, goal
    length = math.hypot(end_x - x, end_y - y)
    across, down = _borders(x, end_x), _borders(y, end_y)
    times = np.concatenate([across, down])
    order = times.argsort(kind="stable")
    sideways = np.append(False, order < len(across)).cumsum()
    columns = math.floor(x) + sideways * (1 if end_x > x else -1)
    rows = math.floor(y) + (np.arange(len(sideways)) - sideways) * (1 if end_y > y else -1)
    lengths = np.diff(times[order], prepend=0.0, append=1.0) * length
    corners = 1 + np.flatnonzero(lengths[1:-1] < _HAIR)
    real = np.ones(len(lengths), np.bool_)
    real[corners] = False
    left = costs[rows[corners - 1], columns[corners + 1]]
    right = costs[rows[corners + 1], columns[corners - 1]]
    return costs[rows[real], columns[real]], lengths[real], left, right


def _borders(start: float, end: float) -> NDArray[np.float64]:
    """The shares of the way at which a coordinate passes into another cell."""
    low, high = sorted((math.floor(start), math.floor(end)))
    return (np.arange(low + 1, high + 1) - start) / ((end - start) or 1.0)


def _cast_shadows(costs: Costs, x: int, y: int, way: int, depth: int) -> Iterator[tuple[int, int]]:
    """Yields what is seen in the quarter of the view that opens along the rows."""
    lit: _Slopes = [(-2.0, 2.0)]
    for far in range(depth + 1):
        row = y + way * far
        if not (lit and 0 <= row < len(costs)):
            return
        first = max(math.floor(lit[0][0] * far) - 2, -far - 1, -x)
        last = min(math.ceil(lit[-1][1] * far) + 2, far + 1, costs.shape[1] - 1 - x)
        cells = list(enumerate(costs[row, x + first : max(x + last + 1, 0)].tolist(), first))
        before = lit
        for side in (side for side, cost in cells if not cost and (side or far)):
            low, high = _shadow(side, far)
            if abs(side) <= far and any(a < high and low < b for a, b in before):
                yield x + side, row
            parts = (part for a, b in lit for part in ((a, min(b, low)), (max(a, high), b)))
            lit = [(a, b) for a, b in parts if a < b and a <= 1 and b >= -1]
        for side, cost in cells if far else ():
            if cost and abs(side) <= far and any(a <= side / far <= b for a, b in lit):
                yield x + side, row


def _shadow(side: int, far: int) -> tuple[float, float]:
    """The slopes between which a cell lies."""
    if not far:
        return (1.0, math.inf) if side > 0 else (-math.inf, -1.0)
    slopes = [(side + a) / (far + b) for a in (-0.5, 0.5) for b in (-0.5, 0.5)]
    return min(slopes), max(slopes)
