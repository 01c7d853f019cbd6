"""Write or update a game's translation, with its own texts and the framework's."""

import argparse
from pathlib import Path

from ecs_hyperview.errors import MissingFileError
from ecs_hyperview.tools.translating import framework_messages, game_messages, update_po


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", type=Path, metavar="GAME", help="its script or its folder")
    parser.add_argument("language", metavar="LANGUAGE", help="a code, such as de or pt_BR")
    parser.add_argument(
        "--assets",
        type=Path,
        metavar="FOLDER",
        help="where locale/ goes (default: the game's assets/, or else the game's own folder)",
    )


def main(args: argparse.Namespace) -> int:
    if not args.game.exists():
        raise MissingFileError(f"game {str(args.game)!r} not found; check its name and folder")
    folder = args.game if args.game.is_dir() else args.game.parent
    has_own = (folder / "assets").is_dir() and not (folder / "locale").is_dir()
    assets = args.assets or (folder / "assets" if has_own else folder)
    path = assets / "locale" / f"{args.language}.po"
    done, count = update_po(path, args.language, [*game_messages(folder), *framework_messages()])
    print(f"{path}: {done} of {count} texts are translated")
    return 0
