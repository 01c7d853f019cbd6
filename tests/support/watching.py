"""A game under `--watch`, driven frame by frame with no window and a clock of its own."""

import contextlib
import contextvars
import itertools
import os
import sys
import textwrap
from pathlib import Path

from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.session import Session
from ecs_hyperview.tools.reloading import Watcher
from ecs_hyperview.tools.reloading.files import noting_data_files
from ecs_hyperview.tools.script import Script, _as_main
from ecs_hyperview.tools.time_controls import TimeControls

# ruff: noqa: SLF001 - it stands in for the command and the window.

_TIMES = itertools.count(1)


class Started(BaseException):
    pass


class Watched:
    def __init__(self, folder, watcher, launch, scene):
        self.folder, self.watcher, self.stack = folder, watcher, scene.stack
        self.session = Session(scene.stack.layers, launch)
        self.controls = TimeControls(self.session, keep_history=True)
        self.controls.start_history()
        self.seconds = 0.0
        watcher.clock = lambda: self.seconds
        watcher.attach(self.session, self.controls)

    @property
    def scene(self):
        return self.stack.top

    @property
    def main(self):
        return sys.modules["__main__"]

    def play(self, steps, fails=False):
        for _ in range(steps):
            self.seconds += 1 / 60
            self.watcher.frame(1 / 60)
        assert bool(self.watcher.error) == fails, self.watcher.error

    def wait(self, seconds=0.3):
        """Time passes for the files, and none for the game."""
        for _ in range(round(seconds / 0.05)):
            self.seconds += 0.05
            self.watcher.frame(0)

    def write(self, name, data):
        path = self.folder / name
        contextvars.Context().run(path.write_text, data, "utf-8")  # Not as the game.
        os.utime(path, (moment := next(_TIMES), moment))

    def edit(self, *changes, name="game.py", fails=False):
        """`changes` are an old text and its new one, in turns."""
        text = (self.folder / name).read_text("utf-8")
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text, old
            text = text.replace(old, new)
        self.write(name, text)
        self.wait()
        assert bool(self.watcher.error) == fails, self.watcher.error

    def tap(self, key):
        self.scene.input.press(key)
        self.play(1)
        self.scene.input.release(key)
        self.play(1)

    def retake(self):
        self.watcher.ask_for_retake()
        self.wait(0.05)
        assert not self.watcher.error, self.watcher.error


@contextlib.contextmanager
def watching(folder: Path, game=None, **modules):
    """Runs `game.py` in the folder, after writing it and the modules if they are given."""
    for name, text in ({"game": game} | modules).items():
        if text is not None:
            (folder / f"{name}.py").write_text(textwrap.dedent(text), "utf-8")
    script = Script(str(folder / "game.py"))
    watcher = Watcher(script.start, is_script=True)

    def stop(scene, pilot):
        raise Started(scene)

    launch = Launch(watcher=watcher, driver=stop)
    try:
        with launched(launch), _as_main(script.path) as main, noting_data_files(watcher._opened):
            try:
                exec(script.code, vars(main))
                main.build().run()
            except Started as started:
                (scene,) = started.args
            yield Watched(folder, watcher, launch, scene)
    finally:
        for name in watcher._reloader.modules.found.keys() - {"__main__"}:
            del sys.modules[name]
