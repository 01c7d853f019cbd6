"""Turn a game into something that players can run."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from ecs_hyperview.errors import HyperViewError

WEB_LIBRARIES = ("Cython", "packaging", "pip", "rattler", "tqdm")


def configure(parser: argparse.ArgumentParser) -> None:
    targets = parser.add_subparsers(title="targets", metavar="TARGET", required=True)
    web = _add_target(targets.add_parser("web", help="a folder and a zip that play in a browser"))
    web.add_argument("--wheels", type=Path, metavar="FOLDER", help="take WebAssembly wheels here")
    web.add_argument("--serve", action="store_true", help="then serve it, to this machine alone")
    web.set_defaults(export=_web)
    desktop = _add_target(targets.add_parser("desktop", help="a program that needs no Python"))
    desktop.add_argument("--icon", type=Path, metavar="PICTURE", help="by default, its icon.png")
    desktop.set_defaults(export=_desktop)


def main(args: argparse.Namespace) -> int:
    args.export(args)
    return 0


def _add_target(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add = parser.add_argument
    add("game", metavar="GAME", help="a script, a folder with a game.py, or a demo's name")
    add("--out", type=Path, required=True, metavar="FOLDER", help="where to write it")
    add("--include", action="append", default=[], metavar="PATTERN", help="add these files too")
    return parser


def _web(args: argparse.Namespace) -> None:
    if missing := [name for name in WEB_LIBRARIES if not find_spec(name)]:
        raise HyperViewError(f"this needs {missing[0]}; in the checkout, run: pip install '.[web]'")
    from ecs_hyperview.tools.export.web.site import export, serve

    export(args.game, args.out, args.wheels, args.include)
    if args.serve:
        serve(args.out)


def _desktop(args: argparse.Namespace) -> None:
    if not find_spec("PyInstaller"):
        raise HyperViewError(
            "this needs PyInstaller; in the checkout, run: pip install '.[desktop]'"
        )
    from ecs_hyperview.tools.export.desktop import export

    export(args.game, args.out, args.include, args.icon)
