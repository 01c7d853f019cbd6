"""Runs a game's script as `python` would, for the commands that take one."""

import contextlib
import sys
import types
from collections.abc import Iterator
from pathlib import Path

from ecs_hyperview.app.loop import run_unless_played
from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.errors import HyperViewError


class Script:
    """A game's file, or a folder that holds a game.py."""

    def __init__(self, name: str) -> None:
        self.name = name
        file = str(Path(name, "game.py")) if Path(name).is_dir() else name
        self.path = path = find_file(file, kind="game")
        if path.suffix.lower() not in (".py", ".pyw", ""):
            raise HyperViewError(f"{name!r} is not a Python script; give the game's .py file")
        self.source = read_bytes(path, "game")
        try:
            self.code = compile(self.source, str(path), "exec", dont_inherit=True)
        except SyntaxError as error:
            line = f", line {error.lineno}" if error.lineno else ""
            raise HyperViewError(f"{str(path)!r}{line}: {error.msg}") from None

    def start(self) -> None:
        """Runs it. If it runs no scene, plays the one that its `build()` makes."""
        with _as_main(self.path) as module:
            try:
                exec(self.code, vars(module))
            except SystemExit as leaving:
                if leaving.code:
                    raise
            if not run_unless_played(getattr(module, "build", None)):
                raise HyperViewError(f"{self.name!r} played no scene; end it with scene.run()")


@contextlib.contextmanager
def _as_main(path: Path) -> Iterator[types.ModuleType]:
    """Unlike runpy's, this `__main__` outlasts the script, as its `build` needs it to."""
    module = types.ModuleType("__main__")
    module.__file__ = str(path)
    before = sys.modules["__main__"], sys.argv, sys.path
    sys.modules["__main__"], sys.argv, sys.path = module, [str(path)], [str(path.parent), *sys.path]
    try:
        yield module
    finally:
        sys.modules["__main__"], sys.argv, sys.path = before
