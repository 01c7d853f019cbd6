"""Play a demo, or list them all."""

import argparse
import ast
import importlib
from pathlib import Path

from ecs_hyperview import demos
from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.cli.options import add_play_flags, play


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="leave it out to list the demos")
    add_play_flags(parser)


def main(args: argparse.Namespace) -> int:
    if args.name is not None:
        return play_demo(args, args.name)
    listed = list_demos()
    width = max(map(len, listed), default=0)
    for name, summary in listed.items():
        print(f"{name:{width}}  {summary}")
    return 0


def play_demo(args: argparse.Namespace, name: str) -> int:
    """Plays one of the package's own demos. No other name is ever imported."""
    listed = list_demos()
    if name not in listed:
        guess = nearest(name, listed)
        advice = f"did you mean {guess!r}?" if guess else f"choose from {', '.join(listed)}"
        raise HyperViewError(f"there is no demo called {name!r}; {advice}")
    demo = importlib.import_module(f"{demos.__name__}.{name}")
    return play(args, demo.build, kind="demo", name=name, pilot=getattr(demo, "pilot", None))


def list_demos() -> dict[str, str]:
    """Each demo's name and the first line of its docstring, read without importing it."""
    listed = {}
    for name, path in demo_files().items():
        tree = ast.parse(path.read_bytes())
        if any(isinstance(node, ast.FunctionDef) and node.name == "build" for node in tree.body):
            listed[name] = (ast.get_docstring(tree) or "").partition("\n")[0]
    return listed


def demo_files() -> dict[str, Path]:
    """The file of each module that may be a demo. A demo of several files is a package."""
    folder = Path(demos.__path__[0])
    files = {path.stem: path for path in folder.glob("[!_]*.py")}
    files |= {path.parent.name: path for path in folder.glob("[!_]*/__init__.py")}
    return dict(sorted(files.items()))
