"""Run a game's script, with the flags that every demo takes."""

import argparse
import contextlib
import random
import sys
import types
from collections.abc import Iterator
from pathlib import Path

from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.loop import run
from ecs_hyperview.app.replay import Replay, label
from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.cli.options import add_play_flags, launch_game

SEED_BITS = 31


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME.py", help="a script that calls scene.run()")
    add_play_flags(parser)


def main(args: argparse.Namespace) -> int:
    return run_script(args, args.game)


def run_script(args: argparse.Namespace, name: str) -> int:
    """Runs a script as `python` would. If it runs no scene, plays the one that `build()` makes."""
    path = find_file(str(Path(name, "game.py")) if Path(name).is_dir() else name, kind="game")
    if path.suffix.lower() not in (".py", ".pyw", ""):
        raise HyperViewError(f"{name!r} is not a Python script; give the game's .py file")
    try:
        code = compile(read_bytes(path, "game"), str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise HyperViewError(f"{str(path)!r}{line}: {error.msg}") from None
    seed = random.SystemRandom().getrandbits(SEED_BITS) if args.seed is None else args.seed
    launch = Launch(recording=Replay(name=label(path.name), seed=seed), first_seed=args.seed)

    def start() -> None:
        with _as_main(path) as module:
            try:
                exec(code, vars(module))
            except SystemExit as leaving:
                if leaving.code:
                    raise
            if launch.recording.stops:
                return
            build = getattr(module, "build", None)
            if not (callable(build) and isinstance(scene := build(), World)):
                raise HyperViewError(f"{name!r} played no scene; end it with scene.run()")
            run(scene)

    return launch_game(args, launch, start, inputs=[path])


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
