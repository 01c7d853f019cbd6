"""Going back in time under `--watch`: a step that failed, a rewind, and a retake."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ecs_hyperview.app.outputs import say
from ecs_hyperview.app.session import Session
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import Input, Signal
from ecs_hyperview.systems.render import Stage
from ecs_hyperview.tools.reloading import retakes
from ecs_hyperview.tools.reloading.display import RetakePaths
from ecs_hyperview.tools.reloading.moments import Moment
from ecs_hyperview.tools.reloading.reloader import Reloader
from ecs_hyperview.tools.reloading.retakes import Played, Takes
from ecs_hyperview.tools.reloading.sounds import silence_effects
from ecs_hyperview.tools.reloading.trials import Origin
from ecs_hyperview.tools.time_controls import SPAN_STEPS, TimeControls

MOMENT_BUDGET_SECONDS = 0.003
"""What keeping the state before a step may add to every step."""


class RecentPast:
    """A session's recent past, with the edits that must hold in whatever part of it comes back."""

    def __init__(self, session: Session, controls: TimeControls, reloader: Reloader) -> None:
        self.paths: RetakePaths | None = None
        """Set while a retake is being shown."""
        self._session, self._time, self._reloader = session, controls, reloader
        self._takes, self._take = Takes(), list[Played]()
        self._edits: list[tuple[int, Callable[[], object]]] = []
        """Each with the step after which it was made."""
        self._latest: tuple[World, Moment] | None = None
        """The latest moment of the present code, with its top scene."""
        self._since: list[list[Signal]] = []
        """The input of each step since."""
        self._moment_costs = deque([0.0], maxlen=3)
        session.around_step, session.after_rewind = self._guarded_step, self._rewound

    def reload(self) -> None:
        """Takes in the game's files as they are now."""
        session, self._latest = self._session, None
        if session.playback is not None:
            session.playback.checking = False
        steps, reloader = session.recording.steps, self._reloader
        oldest = min([steps - SPAN_STEPS, *(it.number - 1 for it in self._takes.latest[:1])])
        self._edits = [it for it in self._edits if it[0] >= oldest]
        try:
            reloader.reload(session.layers)
        finally:
            self._edits += [(steps, apply) for apply in reloader.edits]
            if reloader.has_new_fields or reloader.classes.reshaped:  # Snapshots have the old ones.
                self._time.history.clear()
                self._takes.clear()
                self.end_retake()
        for note in self._reloader.notes:
            say(f"{note}, so its scene has the new code but keeps its values")

    def retake(self) -> bool:
        """Goes back to the start of the take, and plays its input at once. False with no take."""
        session = self._session
        played = self._take or self._takes.latest
        if not played or played[0].before is None or session.playback is not None:
            return False
        first, again = played[0], list[Played]()
        held = dict(session.layers.focus().resource(Input).devices.levels)
        waiting = list(session.layers.focus().resource(Input).devices.queue)
        self._take, self._time.paused = played, True
        self.paths = self.paths or _paths_in(first.scene)
        played[0].before.restore()
        self._cut(first.number - 1)
        self._apply_edits_since(first.number - 1)
        self._edits = [(min(at, first.number - 1), apply) for at, apply in self._edits]
        self._time.history.clear()
        self._takes.clear()
        try:
            for step in played:
                with self._guarded_step():
                    session.layers.focus().resource(Input).devices.dictated = step.signals
                    session.step()
                again.append(self._takes.last)
        finally:
            session.layers.stopped = False
            silence_effects(session.layers.focus())
            _hold(session.layers.focus(), held, waiting)
            if entity := retakes.chosen_entity(first.scene, played, again):
                self.paths.before = retakes.path_of(entity, first.scene, played)
                self.paths.after = retakes.path_of(entity, first.scene, again)
        return True

    def end_retake(self) -> None:
        if self.paths:
            self.paths.before, self.paths.after = [], []
        self.paths, self._take = None, []

    @contextmanager
    def _guarded_step(self) -> Iterator[None]:
        """A step that raises is taken back."""
        session = self._session
        scene, steps = session.layers.focus(), session.recording.steps
        if (origin := scene.find_resource(Origin)) and not origin.is_known:
            self._reloader.catch_up(session.layers)
        before = self._moment_if_due(scene, steps + 1)
        try:
            yield
        except Exception:
            self._take_back_step(scene, steps)
            raise
        self._takes.note(steps + 1, scene, before)
        self._since.append(self._takes.last.signals)

    def _moment_if_due(self, scene: World, step: int) -> Moment | None:
        """A large game gets few, and then goes back to one and forward by its input."""
        is_cheap = min(self._moment_costs) < MOMENT_BUDGET_SECONDS
        is_same = self._latest is not None and scene is self._latest[0]
        if is_same and not is_cheap and step % retakes.START_EVERY_STEPS != 1:
            return None
        start = time.perf_counter()
        moment = self._reloader.moment(self._session.layers)
        self._moment_costs.append(time.perf_counter() - start)
        self._latest, self._since = (scene, moment), []
        return moment

    def _take_back_step(self, scene: World, steps: int) -> None:
        """Its input waits for the next try."""
        session, latest, self._latest = self._session, self._latest, None
        if latest is None or not latest[1].is_whole:
            return
        unread = session.recording.input.get(steps + 1, [])
        waiting = [*unread, *scene.resource(Input).devices.queue]
        latest[1].restore()
        self._cut(steps - len(self._since))
        for signals in self._since:
            session.layers.focus().resource(Input).devices.dictated = signals
            session.step()
        if self._since:
            session.layers.focus().resource(Input).devices.queue = waiting

    def _cut(self, step: int) -> None:
        session, self._latest = self._session, None
        session.recording.cut(step)
        if session.playback is not None:
            session.playback.seek(session.layers.top, step)

    def _rewound(self, step: int) -> None:
        self._latest = None
        self._takes.clear()
        self.end_retake()
        self._apply_edits_since(step)

    def _apply_edits_since(self, step: int) -> None:
        for made_at, apply in self._edits:
            if made_at >= step:
                apply()


def _paths_in(scene: World) -> RetakePaths:
    paths = scene.find_resource(RetakePaths) or scene.add_resource(RetakePaths())
    scene.resource(Stage).add_source(paths)
    return paths


def _hold(scene: World, levels: dict[str, float], waiting: list[Signal]) -> None:
    """Has the next step find the controls as the player has them, and not as the take left them."""
    devices = scene.resource(Input).devices
    devices.dictated = None
    for control in {**devices.levels, **levels}:
        devices.set_level(control, levels.get(control, 0.0))
    devices.queue += waiting
