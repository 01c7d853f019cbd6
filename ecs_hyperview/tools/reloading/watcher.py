"""What `--watch` does each frame: looks at the files, and keeps an error from ending the game."""

import linecache
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ecs_hyperview.app.outputs import say
from ecs_hyperview.app.playback import ReplayDiffersError
from ecs_hyperview.app.session import Session
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import Input, Signal
from ecs_hyperview.systems.render import Stage
from ecs_hyperview.systems.translation import language_of, set_language
from ecs_hyperview.tools.reloading import retakes
from ecs_hyperview.tools.reloading.display import Paths, describe_error, error_panel
from ecs_hyperview.tools.reloading.files import WatchedFiles, noting_data_files
from ecs_hyperview.tools.reloading.moments import Moment
from ecs_hyperview.tools.reloading.reloader import Reloader
from ecs_hyperview.tools.reloading.retakes import Played, Takes
from ecs_hyperview.tools.reloading.sounds import reload_sounds, silence_effects
from ecs_hyperview.tools.reloading.trials import Origin
from ecs_hyperview.tools.time_controls import SPAN_STEPS, TimeControls

LOOK_SECONDS = 0.04
ASSET_LOOK_SECONDS = 0.25
NOTICE_SECONDS = 2.0
MOMENT_BUDGET_SECONDS = 0.003
"""What keeping the state before a step may add to every step."""


class Watcher:
    """A launch has one, and the window's frontend hands it each frame."""

    KEY = "f9"

    def __init__(self, start: Callable[[], object], is_script: bool) -> None:
        """`start` makes the game's first scene and runs it."""
        self.error = ""
        """The traceback that is being shown."""
        self.panel: World | None = None
        """A scene that shows it."""
        self.clock = time.monotonic
        self._start, self._reloader = start, Reloader(start, is_script)
        self._files, self._opened = WatchedFiles(), dict[str, bool]()
        self._takes, self._take = Takes(), list[Played]()
        self._edits: list[tuple[int, Callable[[], object]]] = []
        """Each with the step after which it was made."""
        self._latest: tuple[World, Moment] | None = None
        """The latest moment of the present code, with its top scene."""
        self._since: list[list[Signal]] = []
        """The input of each step since."""
        self._moment_costs = deque([0.0], maxlen=3)
        self._looked_at = self._assets_looked_at = self._notice_until = 0.0
        self._notice = ""
        self._retake_due = self._goes_on = False
        self._paths: Paths | None = None
        self._session: Session
        self._time: TimeControls

    def start(self) -> None:
        """Plays the game."""
        with noting_data_files(self._opened):
            self._start()

    def note_scene(self, scene: World) -> None:
        self._reloader.note_scene(scene)

    def attach(self, session: Session, controls: TimeControls) -> None:
        """Call as a window opens."""
        self._session, self._time = session, controls
        session.around_step, session.after_rewind = self._guarded_step, self._rewound
        self._takes.clear()
        with self.guarded():
            self._reloader.catch_up(session.layers)
            self._watch_new_files()

    @property
    def status(self) -> str:
        """One line for the corner of the window."""
        if self._paths:
            return "before: white   now: pink      save to take it again   F5 play on"
        return self._notice if self.clock() < self._notice_until else self._time.status

    def ask_for_retake(self) -> None:
        self._retake_due = True

    def frame(self, seconds: float) -> None:
        """Takes in what has been saved, and then the steps of a frame that lasted `seconds`."""
        if getattr(self._session, "online", None):  # The other players have the old code.
            self._session.around_step = nullcontext
            self._time.frame(seconds)
            return
        if not self._time.paused:
            self.error, self.panel = "", None
            self._end_retake()
        with self.guarded():
            self._reloader.catch_up(self._session.layers)
            self._look_at_files()
            if self._retake_due:
                self._retake_due = False
                self._retake()
            self._time.frame(seconds)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """An exception in the block pauses the game, and is shown."""
        try:
            yield
        except ReplayDiffersError:
            raise
        except Exception as error:
            linecache.checkcache()
            self._show_error(error)

    def _show_error(self, error: Exception) -> None:
        text = describe_error(error, self._reloader.functions)
        if not self.error:
            self._goes_on = not self._time.paused
        self._time.paused = True
        if text != self.error and not (self.error and self._is_drawing(error)):
            traceback.print_exception(error)
            size = self._session.layers.top.resource(Settings).size
            self.error, self.panel = text, error_panel(text, size)

    def _is_drawing(self, error: Exception) -> bool:
        """Drawing fails again in each frame, and must not hide why the fix was refused."""
        frames = traceback.walk_tb(error.__traceback__)
        return any(frame.f_code.co_name == "draw_frame" for frame, _ in frames)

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
        self._since.append(self._takes.note(steps + 1, scene, before).signals)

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
        self._end_retake()
        self._apply_edits_since(step)

    def _apply_edits_since(self, step: int) -> None:
        for made_at, apply in self._edits:
            if made_at >= step:
                apply()

    def _look_at_files(self) -> None:
        now = self.clock()
        if now >= self._assets_looked_at + ASSET_LOOK_SECONDS:
            self._assets_looked_at = now
            self._reload_assets()
        if now >= self._looked_at + LOOK_SECONDS:
            self._looked_at = now
            self._watch_new_files()
            if saved := self._files.saved(now):
                self._reload(saved)

    def _watch_new_files(self) -> None:
        modules, session = self._reloader.modules, self._session
        self._files.add(modules.paths)
        if not self._opened:
            return
        folders = [
            path for it in session.layers.items for path in it.scene.resource(Assets).folders
        ]
        folders += [path.parent for path in modules.paths]
        players = {read.name for read in session.recording.reads}
        for name, is_written in self._opened.copy().items():
            path = Path(name)
            if (is_written and path.suffix != ".toml") or path.name in players:
                self._files.discard(path)
            elif any(map(path.is_relative_to, folders)):
                self._files.add([path])
        written = {name: True for name, is_written in self._opened.items() if is_written}
        self._opened.clear()
        self._opened |= written

    def _reload_assets(self) -> None:
        for scene in self._session.layers.visible():
            readers = (getattr(it, "reload_changed", list) for it in scene.resources_so_far)
            if paths := [*(path for read in readers for path in read()), *reload_sounds(scene)]:
                self._announce(paths)

    def _reload(self, saved: list[Path]) -> None:
        session, shown = self._session, self.error
        self._goes_on = self._goes_on if shown else not self._time.paused
        if any(path.suffix == ".po" for path in saved):
            set_language(session.layers.top, language_of(session.layers.top).code)
        if shown or any(path.suffix != ".po" for path in saved):
            self._reload_game()
        self._announce(saved)
        self._go_on()
        self._retake_due |= self._paths is not None

    def _reload_game(self) -> None:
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
                self._end_retake()
        for note in self._reloader.notes:
            say(f"{note}, so its scene has the new code but keeps its values")

    def _announce(self, paths: list[Path]) -> None:
        for path in paths:
            say(f"reloaded {path}")
        self._tell("reloaded " + ", ".join(path.name for path in paths))

    def _tell(self, notice: str) -> None:
        self._notice, self._notice_until = notice, self.clock() + NOTICE_SECONDS

    def _go_on(self) -> None:
        if self.error:
            self.error, self.panel = "", None
            self._time.paused = not self._goes_on

    def _retake(self) -> None:
        """Goes back to the start of the take, and plays its input at once."""
        session = self._session
        played = self._take or self._takes.latest
        if not played or played[0].before is None or session.playback is not None:
            self._tell("nothing has been played that can be taken again")
            return
        first, again = played[0], list[Played]()
        held = dict(session.layers.focus().resource(Input).devices.levels)
        waiting = list(session.layers.focus().resource(Input).devices.queue)
        self._take, self._time.paused = played, True
        self._paths = self._paths or _paths_in(first.scene)
        played[0].before.restore()
        self._cut(first.number - 1)
        self._apply_edits_since(first.number - 1)
        self._edits = [(min(at, first.number - 1), apply) for at, apply in self._edits]
        self._time.history.clear()
        self._takes.clear()
        try:
            for step in played:
                scene = session.layers.focus()
                scene.resource(Input).devices.dictated = step.signals
                before = self._reloader.moment(session.layers) if step.before else None
                session.step()
                again.append(self._takes.note(session.recording.steps, scene, before))
        finally:
            session.layers.stopped = False
            silence_effects(session.layers.focus())
            _hold(session.layers.focus(), held, waiting)
            if entity := retakes.chosen_entity(first.scene, played, again):
                self._paths.before = retakes.path_of(entity, first.scene, played)
                self._paths.after = retakes.path_of(entity, first.scene, again)

    def _end_retake(self) -> None:
        if self._paths:
            self._paths.before, self._paths.after = [], []
        self._paths, self._take = None, []


def _paths_in(scene: World) -> Paths:
    paths = scene.find_resource(Paths) or scene.add_resource(Paths())
    scene.resource(Stage).add_source(paths)
    return paths


def _hold(scene: World, levels: dict[str, float], waiting: list[Signal]) -> None:
    """Has the next step find the controls as the player has them, and not as the take left them."""
    devices = scene.resource(Input).devices
    devices.dictated = None
    for control in {**devices.levels, **levels}:
        devices.set_level(control, levels.get(control, 0.0))
    devices.queue += waiting
