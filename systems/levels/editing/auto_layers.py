"""Redraws a layer that an editor's rules drew from values, by the level's own examples."""

from collections import Counter, defaultdict

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ecs_hyperview.systems.levels.editing.autotile import Cell
from ecs_hyperview.systems.levels.layer import LiveLayer

_WEIGHTS = np.array([1, 5, 1, 5, 0, 5, 1, 5, 1])
"""What it costs to differ at each of 3 by 3 cells. One side counts for more than all corners."""
_MIDDLE = 4


class AutoLayerPatterns:
    """For each pattern of 3 by 3 values that a level was loaded with, its usual middle tiles."""

    def __init__(self, source: LiveLayer, followers: list[LiveLayer]) -> None:
        self.followers = followers
        self._source = source
        self._around = sliding_window_view(np.pad(source.plan.numbers, 1, "edge"), (3, 3))
        self._stacks = np.stack([each.plan.numbers for each in followers], axis=-1)
        patterns = self._around.reshape(-1, 9).tolist()
        stacks = self._stacks.reshape(len(patterns), -1).tolist()
        counts: dict[tuple[int, ...], Counter[tuple[int, ...]]] = defaultdict(Counter)
        for pattern, stack in zip(patterns, stacks, strict=True):
            counts[tuple(pattern)][tuple(stack)] += 1
        self._patterns = np.array(list(counts))
        self._usual = [each.most_common(1)[0][0] for each in counts.values()]

    def numbers(self, cell: Cell) -> tuple[int, ...] | None:
        """Returns what each follower should hold at a cell now, or None if it is outside."""
        (column, row), (rows, columns) = cell, self._source.plan.numbers.shape
        if not (0 <= column < columns and 0 <= row < rows):
            return None
        steps = np.arange(-1, 2)
        near = np.clip(column + steps, 0, columns - 1), np.clip(row + steps, 0, rows - 1)[:, None]
        pattern = self._source.cells.gather(*near).ravel()
        if np.array_equal(pattern, self._around[row, column].ravel()):
            return tuple(self._stacks[row, column].tolist())
        alike = np.flatnonzero(self._patterns[:, _MIDDLE] == pattern[_MIDDLE])
        if not len(alike):
            return (0,) * len(self.followers)
        return self._usual[int(alike[np.argmin((self._patterns[alike] != pattern) @ _WEIGHTS)])]
