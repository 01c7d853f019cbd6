"""Pause, single step, slow motion and rewind: the author's keys, which the game never sees."""

from ecs_hyperview.app.layers import MAX_FRAME_SECONDS
from ecs_hyperview.app.session import Session
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.history import History

PAUSE, STEP, SLOW, REWIND = KEYS = ("f5", "f6", "f7", "f8")
SPEEDS = (1.0, 0.5, 0.25, 0.1)
REPEAT_DELAY_SECONDS = 0.3
"""How long the rewind key is down before it goes on rewinding."""
HITCH_SECONDS = 0.008
"""Snapshots that take longer would make the game stutter, so they wait to be asked for."""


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
