"""The last ten seconds of a scene, as snapshots to rewind to."""

import math
import time
from collections import deque

from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.api import RewindState

SPAN_STEPS = 600
MAX_BYTES = 64 * 2**20
BUDGET_SECONDS = 0.001
"""What snapshots may add to an average step. A larger scene gets fewer of them."""
MAX_INTERVAL_STEPS = 120
TIMINGS_KEPT = 4


class History:
    """Takes snapshots as often as its budgets of time and memory allow."""

    def __init__(self, max_bytes: int = MAX_BYTES, budget_seconds: float = BUDGET_SECONDS) -> None:
        self.problem = ""
        """Why the latest snapshot could not be kept, if it could not."""
        self.size = 0
        """Bytes held."""
        self._timings = deque([0.0], maxlen=TIMINGS_KEPT)
        self._max_bytes = max_bytes
        self._budget_seconds = budget_seconds
        self._scene: World | None = None
        self._entries: deque[tuple[int, int, RewindState]] = deque()
        """Each holds its age in steps of this history, its step of the run, and the snapshot."""
        self._age = 0
        self._due = 0

    def clear(self) -> None:
        self._entries.clear()
        self._scene, self.size, self._due = None, 0, 0

    def note(self, scene: World, step: int) -> None:
        """Call after each step. Another scene than before starts a new history."""
        if scene is not self._scene:
            self.clear()
            self._scene = scene
        self._age += 1
        if self._age >= self._due:
            self._due = self._age + self._keep(scene, step)
        entries = self._entries
        while entries and (self.size > self._max_bytes or entries[0][0] < self._age - SPAN_STEPS):
            self.size -= len(entries.popleft()[2])

    def back(self, steps: int) -> tuple[int, RewindState] | None:
        """Goes back at least `steps`, or as far as it can. Returns a step and its snapshot."""
        entries = self._entries
        if not entries or entries[0][0] == self._age:
            return None
        while len(entries) > 1 and entries[-1][0] > self._age - steps:
            self.size -= len(entries.pop()[2])
        self._age, step, snapshot = entries[-1]
        self._due = 0
        return step, snapshot

    @property
    def cost_seconds(self) -> float:
        """The least time of the latest few snapshots, since any one may have been interrupted."""
        return min(self._timings)

    @property
    def age(self) -> int:
        """Steps noted, less steps gone back."""
        return self._age

    def _keep(self, scene: World, step: int) -> int:
        """Takes a snapshot, and returns how many steps to wait before the next."""
        start = time.perf_counter()
        try:
            snapshot = RewindState(scene)
        except (HyperViewError, TypeError, ValueError) as error:
            self.problem = str(error)
            return MAX_INTERVAL_STEPS
        self._timings.append(time.perf_counter() - start)
        self._entries.append((self._age, step, snapshot))
        self.size += len(snapshot)
        self.problem = "the scene is too large" if len(snapshot) > self._max_bytes else ""
        for_time = min(self.cost_seconds / self._budget_seconds, MAX_INTERVAL_STEPS)
        return max(1, math.ceil(for_time), math.ceil(len(snapshot) * SPAN_STEPS / self._max_bytes))
