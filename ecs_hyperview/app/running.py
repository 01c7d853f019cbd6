"""`scene.run()`: in a window if there can be one, and without if not."""

import sys
from collections.abc import Callable

from ecs_hyperview.app.crashes import game_name, keep_evidence
from ecs_hyperview.app.launch import current_launch, is_commanded, launched
from ecs_hyperview.app.outputs import say, unasked_path, write_file, write_picture
from ecs_hyperview.app.replay import encode
from ecs_hyperview.app.session import Session
from ecs_hyperview.app.stack import SceneStack, layers_of
from ecs_hyperview.backends.desktop.alert import alert
from ecs_hyperview.backends.desktop.window import NoWindowError, Window, is_headless
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World

UNATTENDED_STEPS = 300
"""Five seconds: how long a game plays itself when it cannot have a window."""


class LaunchFinished(SystemExit):
    """The game called `run` again after the command had taken all of its steps."""


def run(
    scene: World,
    *,
    steps: int | None = None,
    pilot: Plugin | None = None,
    fullscreen: bool = False,
    tools: bool | None = None,
    clock: Callable[[], float] | None = None,
) -> None:
    """Plays the scene's stack, as `Scene.run` describes."""
    if steps is not None and steps < 0:
        raise ValueError(f"cannot take {steps} steps; steps must be 0 or more")
    layers, launch = layers_of(scene), current_launch()
    if layers.running:
        raise RuntimeError("run was called while running; change scenes with scene.stack")
    if launch.recording.stops and launch.recording.steps >= launch.last_step:
        raise LaunchFinished
    if not layers.holds(scene):
        scene.resource(SceneStack).reset(scene)

    window, unattended = None, False
    if steps is None and launch.steps is None:
        settings = scene.resource(Settings)
        try:
            window = Window(settings.size, settings.title)
        except NoWindowError as cause:
            if _is_frozen() and not is_headless():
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

    session = Session(layers, launch)
    if steps is not None:
        session.stop_after(steps)
    elif unattended and launch.playback is None:
        session.stop_after(UNATTENDED_STEPS)
    layers.stopped, layers.running = False, True
    try:
        with launched(launch):
            if window is not None:
                from ecs_hyperview.app.live import play_in_window

                escape_quits = bool(tools) or not _is_frozen()
                tools = not _is_frozen() if tools is None else tools
                fullscreen = fullscreen or launch.fullscreen
                play_in_window(session, window, fullscreen, tools, escape_quits, clock)
            else:
                _play_without_window(session, pilot, clock)
        session.end()
    except (KeyboardInterrupt, SystemExit):
        _finish(session, unattended)
        raise
    except BaseException as error:
        keep_evidence(launch, layers, error)
        raise
    else:
        _finish(session, unattended)
    finally:
        layers.running = False


def _play_without_window(
    session: Session, pilot: Plugin | None, clock: Callable[[], float] | None
) -> None:
    if pilot is not None and session.playback is None:
        session.layers.use(pilot)
    session.begin()
    before = clock() if clock else 0.0
    while not session.finished:
        steps = 1
        if clock is not None:
            now = clock()
            steps, before = session.layers.steps_for(max(now - before, 0.0)), now
        for _ in range(steps):
            if not session.finished:
                session.step()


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
        picture = launch.picture(session.layers.top) if launch.picture else session.picture()
        write_picture(launch.screenshot or unasked_path(game_name(launch), ".png"), picture)


def _is_frozen() -> bool:
    """Whether the game has been packed for players: by PyInstaller or its like, or by Nuitka."""
    return bool(getattr(sys, "frozen", False)) or hasattr(sys.modules["__main__"], "__compiled__")
