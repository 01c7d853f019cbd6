"""Pause, single step, slow motion and rewind: the author's keys, which the game never sees."""

import math
import time
from collections import deque

from ecs_hyperview.app.layers import MAX_FRAME_SECONDS
from ecs_hyperview.app.session import Session
from ecs_hyperview.core.stopwatch import charged_to
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.memory import RewindState

PAUSE, STEP, SLOW, REWIND = KEYS = ("f5", "f6", "f7", "f8")
SPEEDS = (1.0, 0.5, 0.25, 0.1)
REPEAT_DELAY_SECONDS = 0.3
"""How long the rewind key is down before it goes on rewinding."""
HITCH_SECONDS = 0.008
"""Snapshots that take longer would make the game stutter, so they wait to be asked for."""
SPAN_STEPS = 600
MAX_BYTES = 64 * 2**20
BUDGET_SECONDS = 0.001
"""What snapshots may add to an average step. A larger scene gets fewer of them."""
MAX_INTERVAL_STEPS = 120
TIMINGS_KEPT = 4


class History:
    """A scene's last ten seconds, in as many snapshots as the budgets of time and memory allow."""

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
        while self._entries and self._entries[-1][0] > self._age:
            self.size -= len(self._entries.pop()[2])  # Play goes on from a moment sought.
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

    def seek(self, age: int) -> tuple[int, RewindState] | None:
        """Goes to the nearest snapshot, unless that is now. Later ones stay until the next step."""
        nearest = min(self._entries, key=lambda entry: abs(entry[0] - age), default=None)
        if nearest is None or abs(self._age - age) <= abs(nearest[0] - age):
            return None
        self._age, step, snapshot = nearest
        self._due = 0
        return step, snapshot

    @property
    def span(self) -> tuple[int, int]:
        """The least and the greatest age that can be sought."""
        entries = self._entries
        return (entries[0][0], max(entries[-1][0], self._age)) if entries else (self._age,) * 2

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
            with charged_to("(rewind snapshots)"):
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


class TimeControls:
    """Decides what each frame does to a session."""

    def __init__(self, session: Session, keep_history: bool) -> None:
        self.paused = False
        self.speed = 1.0
        self.history = History()
        self._session = session
        self._keep_history = keep_history
        self._insist = False
        self._single_steps = 0
        self._rewind_steps = 0.0
        self._rewind_held_seconds: float | None = None
        self._notice = ""

    @property
    def status(self) -> str:
        """One line for the corner of the window; empty at normal speed."""
        if self.paused:
            keys = "F5 resume   F6 step   F8 rewind"
            return f"paused at step {self._session.layers.top.steps}   {self._notice or keys}"
        return "" if self.speed == 1 else f"speed x{self.speed:g}"

    def start_history(self) -> None:
        """Keeps snapshots from now on, whatever they cost."""
        self._keep_history = self._insist = True

    def key(self, name: str, down: bool) -> None:
        if name == REWIND:
            self._rewind_held_seconds = 0.0 if down else None
        if not down:
            return
        self.start_history()
        self._notice = ""
        if name == SLOW:
            self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]
            return
        self.paused = name != PAUSE or not self.paused
        self._single_steps += name == STEP
        self._rewind_steps = max(self._rewind_steps, 0.0) + (name == REWIND)

    def seek(self, age: int) -> None:
        """Pauses at a moment of the history, earlier or later than this one."""
        self.paused = True
        if moment := self.history.seek(age):
            self._session.rewind(*moment)

    def frame(self, seconds: float) -> None:
        """Takes, or takes back, the steps of a frame that lasted `seconds`."""
        session = self._session
        self._rewind(min(seconds, MAX_FRAME_SECONDS))
        steps, self._single_steps = self._single_steps, 0
        if not self.paused:
            steps += session.layers.steps_for(seconds, self.speed)
        session.take(steps, drawn=True, after_each=self._note)

    def _note(self) -> None:
        if not self._keep_history:
            return
        self.history.note(self._session.layers.top, self._session.recording.steps)
        if self.history.cost_seconds > HITCH_SECONDS and not self._insist:
            self._keep_history = False
            self.history.clear()

    def _rewind(self, seconds: float) -> None:
        if self._rewind_held_seconds is not None:
            self._rewind_held_seconds += seconds
            if self._rewind_held_seconds > REPEAT_DELAY_SECONDS:
                self._rewind_steps += seconds * self.speed / self._session.layers.top.step_seconds
        if self._rewind_steps < 1:
            return
        age = self.history.age
        earlier = self.history.back(int(self._rewind_steps))
        if earlier is None:
            self._refuse(self.history.problem or "nothing earlier is kept")
            return
        try:
            self._session.rewind(*earlier)
        except HyperViewError as error:
            self.history.clear()
            self.history.problem = str(error)
            self._refuse(self.history.problem)
        else:
            # Going back further than asked leaves a debt, so holding the key keeps real time.
            self._rewind_steps -= age - self.history.age

    def _refuse(self, cause: str) -> None:
        self._rewind_steps = 0.0
        self._notice = f"cannot rewind: {cause}"
