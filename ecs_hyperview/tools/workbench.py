"""The author's panels in a window: the inspector on F1, and the profiler on F2."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from ecs_hyperview.app.outputs import say
from ecs_hyperview.app.session import Session
from ecs_hyperview.backends.interface import Window
from ecs_hyperview.core.stopwatch import charged_to
from ecs_hyperview.tools.time_controls import TimeControls

if TYPE_CHECKING:
    from ecs_hyperview.tools.inspector.panel import Inspector
    from ecs_hyperview.tools.profiler.panel import ProfilerPanel

INSPECTOR, PROFILER = PANEL_KEYS = ("f1", "f2")


class Workbench:
    """Loads each panel when it is first opened."""

    def __init__(self, session: Session, window: Window, time: TimeControls) -> None:
        self.inspector: Inspector | None = None
        """Set while it is open. It then sees the input before the game does."""
        self._session, self._window, self._time = session, window, time
        self._loaded: Inspector | None = None
        self._profiler: ProfilerPanel | None = None

    def key(self, name: str) -> bool:
        """Opens or closes a panel, and returns whether this is the key of one."""
        if name == PROFILER:
            from ecs_hyperview.tools.profiler.panel import ProfilerPanel

            self._profiler = None if self._profiler else ProfilerPanel()
        elif name == INSPECTOR and self.inspector:
            self._close_inspector()
        elif name == INSPECTOR:
            self.inspector = self._loaded = self._loaded or self._load_inspector()
            self._time.start_history()
        return name in PANEL_KEYS

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Goes round a frame's steps and drawing."""
        if self._session.online:
            self._close_inspector()
        if self._profiler:
            self._profiler.begin()
        try:
            if self.inspector:
                with charged_to("(inspector)"):
                    self.inspector.update()
            yield
        finally:
            if self._profiler:
                self._profiler.end()

    def draw(self, size: tuple[int, int]) -> None:
        if self.inspector:
            with charged_to("(inspector)"):
                self.inspector.draw(size)
        if self._profiler:
            room = self.inspector.room_for_game(size) if self.inspector else size
            self._profiler.draw(self._session.layers.top, self._window.gl, room)
            self._profiler.end()  # Showing the frame waits for the screen, which is no work.

    def _close_inspector(self) -> None:
        if self.inspector:
            self.inspector.hide()
            self.inspector = None

    def _load_inspector(self) -> "Inspector | None":
        try:
            # By name, so that no exporter follows it.
            panel = import_module(f"{__package__}.inspector.panel")
        except ModuleNotFoundError as error:
            if error.name == "slimgui":
                say("the inspector needs Dear ImGui: pip install slimgui")
            else:
                say(f"this build of the game has no inspector ({error})")
            return None
        inspector: Inspector = panel.Inspector(self._session, self._window, self._time)
        return inspector
