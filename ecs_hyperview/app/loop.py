"""The game loop: in a window if there can be one, and without if not."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ecs_hyperview.app.launch import LAUNCH, current_launch, is_commanded, launched
from ecs_hyperview.app.online.request import LINK_MARK, CannotPlayError
from ecs_hyperview.app.outputs import say, unasked_path, write_file, write_picture
from ecs_hyperview.app.replay import encode
from ecs_hyperview.app.session import HASH_BUDGET_SECONDS, Session
from ecs_hyperview.app.stack import SceneStack, layers_of
from ecs_hyperview.backends import backend
from ecs_hyperview.backends.interface import LoopDetached, NoWindowError, Window
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.sharing import sharing
from ecs_hyperview.core.world import World
from ecs_hyperview.features import MODULES
from ecs_hyperview.systems.audio import Audio

if TYPE_CHECKING:
    from ecs_hyperview.app.frontend import Frontend

UNATTENDED_STEPS = 300
"""Five seconds: how long a game plays itself when it cannot have a window."""


class LaunchFinished(SystemExit):
    """The game called `run` again after the command had taken all of its steps."""


class Loop:
    """A game under way. Whoever owns the time calls `tick`: a window, a page, a test."""

    def __init__(
        self, session: Session, window: Window | None, clock: Callable[[], float] | None
    ) -> None:
        self.session, self.window = session, window
        self.frontend: Frontend | None = None
        """What the window reports to, if there is one."""
        self._clock = clock or (time.perf_counter if window else None)
        # What a window does before its first frame takes time, which is not the game's.
        self._before = clock() if clock and not window else None

    def tick(self, seconds: float | None = None) -> bool:
        """Plays a frame that lasted `seconds`, and returns whether to go on.

        By default that is the time since the last tick or, with no clock, one step.
        """
        session = self.session
        if seconds is None and self._clock is not None:
            now = self._clock()
            seconds = 0.0 if self._before is None else max(now - self._before, 0.0)
            self._before = now
            # A clock that the game gave decides the steps alone.
            session.clock = self._clock if self._clock is time.perf_counter else None
        token = LAUNCH.set(session.launch)  # Each call may come from another context.
        try:
            session.follow_request(drawn=self.frontend is not None)
            if self.frontend is not None:
                self.frontend.frame(seconds or 0.0)
            elif session.online is not None:
                session.online.frame(session.online.pace() if seconds is None else seconds)
            elif seconds is not None:
                session.take(session.layers.steps_for(seconds))
            elif not session.finished and session.launch.around_frame:
                with session.launch.around_frame():
                    session.step()
            elif not session.finished:
                session.step()
        finally:
            LAUNCH.reset(token)
        return not session.finished


def run(scene: World, **options: Any) -> None:
    """Plays the scene's stack to its end, as `Scene.run` describes."""
    if (driver := current_launch().driver) is not None:
        driver(scene, options.get("pilot"))
        return
    with ExitStack() as cleanup:
        loop = cleanup.enter_context(playing(scene, **options))
        if loop.window is not None and loop.frontend is not None:
            try:
                loop.window.loop(loop.frontend, _importing_ahead(loop.tick))
            except LoopDetached as detached:
                detached.cleanup = cleanup.pop_all()
                raise
        else:
            while loop.tick():
                pass


def run_unless_played(build: object) -> bool:
    """For the end of a script: if it ran no scene, plays the one that its `build()` makes.

    Returns whether any scene has been played.
    """
    if current_launch().has_played:
        return True
    if not (callable(build) and isinstance(scene := build(), World)):
        return False
    run(scene)
    return True


def _importing_ahead(tick: Callable[[], bool]) -> Callable[[], bool]:
    """Imports one more feature after each frame, so that no first use stalls the game later."""
    missing = (module for module in MODULES if module not in sys.modules)

    def frame() -> bool:
        if (goes_on := tick()) and (module := next(missing, None)):
            import_module(module)
        return goes_on

    return frame


@contextmanager
def playing(
    scene: World,
    *,
    steps: int | None = None,
    pilot: Plugin | None = None,
    fullscreen: bool = False,
    tools: bool | None = None,
    clock: Callable[[], float] | None = None,
) -> Iterator[Loop]:
    """Begins a run and gives its loop. The block's end closes the window and writes any files."""
    if steps is not None and steps < 0:
        raise ValueError(f"cannot take {steps} steps; steps must be 0 or more")
    layers, launch = layers_of(scene), current_launch()
    if layers.running:
        raise RuntimeError("run was called while running; change scenes with scene.stack")
    if launch.recording.stops and launch.recording.steps >= launch.last_step:
        raise LaunchFinished
    launch.has_played = True
    if not layers.holds(scene):
        scene.resource(SceneStack).reset(scene)

    window, unattended = None, False
    if steps is None and launch.steps is None:
        settings = scene.resource(Settings)
        try:
            window = backend().open_window(settings.size, settings.title)
        except NoWindowError as cause:
            if _is_frozen() and (alert := backend().alert):
                message = f"The game cannot open its window, because {cause}."
                say(message)
                alert(settings.title, f"{message}\nA newer graphics driver may help.")
                raise SystemExit(1) from None
            unattended = True
            what = "the replay runs" if launch.playback else "the game plays itself for 5 seconds"
            say(f"{cause}, so {what} without a window")
    if window is None and not is_commanded():
        # A program may play thousands of games this way; their input must not pile up.
        launch = launch.afresh()

    is_first = not (launch.recording.stops or layers.online_request)
    if window is not None and is_first and LINK_MARK in backend().page_url():
        from ecs_hyperview.app.online.link import link_request

        layers.online_request = link_request()

    session = Session(layers, launch)
    if steps is not None:
        session.stop_after(steps)
    elif unattended and launch.playback is None:
        session.stop_after(UNATTENDED_STEPS)
    layers.stopped, layers.running = False, True
    try:
        with ExitStack() as undo:
            undo.enter_context(sharing(None))
            undo.callback(session.go_offline)
            loop = Loop(session, window, clock)
            with launched(launch):
                if window is not None:
                    undo.callback(window.close)
                    from ecs_hyperview.app.frontend import Frontend  # With the overlay.

                    escape_quits = bool(tools) or not _is_frozen()
                    tools = not _is_frozen() if tools is None else tools
                    loop.frontend = Frontend(session, window, tools, escape_quits)
                    if fullscreen or launch.fullscreen:
                        loop.frontend.toggle_fullscreen()
                    session.hash_budget_seconds = HASH_BUDGET_SECONDS
                elif pilot is not None and session.playback is None:
                    session.use_pilot(pilot)
                session.begin()
            if window is not None:
                layers.focus().resource(Audio).open()
                undo.callback(lambda: session.layers.focused.resource(Audio).close())
                # A full collection would otherwise walk every imported module, and stall a frame.
                gc.collect()
                gc.freeze()
                undo.callback(gc.unfreeze)
            yield loop
        session.end()
    except (KeyboardInterrupt, SystemExit):
        _finish(session, unattended)
        raise
    except CannotPlayError:
        raise
    except BaseException as error:
        from ecs_hyperview.app.crashes import keep_crash_replay  # On first use.

        keep_crash_replay(launch, session.layers, error)
        raise
    else:
        _finish(session, unattended)
    finally:
        layers.running = session.layers.running = False


def _finish(session: Session, unattended: bool) -> None:
    launch = session.launch
    launch.recording.stops.append(launch.recording.steps)
    if unattended and launch.playback is None and not session.layers.stopped:
        launch.steps = launch.recording.steps
    if launch.save_replay is not None:
        write_file(launch.save_replay, encode(launch.recording))
    if launch.record is not None:
        write_file(launch.record, launch.gif.encode())
    if launch.screenshot is not None or unattended:
        from ecs_hyperview.app.crashes import game_name

        picture = launch.picture(session.layers.top) if launch.picture else session.picture()
        write_picture(launch.screenshot or unasked_path(game_name(launch), ".png"), picture)


def _is_frozen() -> bool:
    """Whether the game has been packed for players: for a browser, by PyInstaller or by Nuitka."""
    return bool(getattr(sys, "frozen", False)) or hasattr(sys.modules["__main__"], "__compiled__")
