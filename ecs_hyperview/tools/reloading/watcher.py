"""What `--watch` does each frame: looks at the files, and keeps an error from ending the game."""

import linecache
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ecs_hyperview.app.outputs import say
from ecs_hyperview.app.playback import ReplayDiffersError
from ecs_hyperview.app.session import Session
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.translation import language_of, set_language
from ecs_hyperview.tools.reloading.display import describe_error, error_panel
from ecs_hyperview.tools.reloading.files import WatchedFiles, noting_data_files
from ecs_hyperview.tools.reloading.recent_past import RecentPast
from ecs_hyperview.tools.reloading.reloader import Reloader
from ecs_hyperview.tools.reloading.sounds import reload_sounds
from ecs_hyperview.tools.time_controls import TimeControls

LOOK_SECONDS = 0.04
ASSET_LOOK_SECONDS = 0.25
NOTICE_SECONDS = 2.0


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
        self._looked_at = self._assets_looked_at = self._notice_until = 0.0
        self._notice = ""
        self._retake_due = self._goes_on = False
        self.timeline: RecentPast
        """This and the next two are of the window that is open."""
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
        self.timeline = RecentPast(session, controls, self._reloader)
        with self.guarded():
            self._reloader.catch_up(session.layers)
            self._watch_new_files()

    @property
    def status(self) -> str:
        """One line for the corner of the window."""
        if self.timeline.paths:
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
            self.timeline.end_retake()
        with self.guarded():
            self._reloader.catch_up(self._session.layers)
            self._look_at_files()
            if self._retake_due:
                self._retake_due = False
                if not self.timeline.retake():
                    self._tell("nothing has been played that can be taken again")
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
            self.timeline.reload()
        self._announce(saved)
        self._go_on()
        self._retake_due |= self.timeline.paths is not None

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
