"""The copies with which a repeating Parallax fills a view."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.view import Rect

MAX_REPEATS = 250_000
"""The most copies of one repeating Gob in a frame."""


def copy_shifts(low: Floats, high: Floats, period: Floats, rect: Rect) -> Floats:
    """(n, 2) The multiples of `period` that move a box into `rect`. A period of 0 has only 0."""
    shifts = [np.zeros(1), np.zeros(1)]
    for axis in np.flatnonzero(period).tolist():
        first = np.floor((rect[axis] - high[axis]) / period[axis]) + 1
        count = np.ceil((rect[axis + 2] - low[axis]) / period[axis]) - first
        count = min(count, MAX_REPEATS // max(len(shifts[0]), 1))
        shifts[axis] = (first + np.arange(count)) * period[axis]
    grid = np.empty((len(shifts[1]), len(shifts[0]), 2))
    grid[..., 0], grid[..., 1] = shifts[0], shifts[1][:, None]
    return grid.reshape(-1, 2)
