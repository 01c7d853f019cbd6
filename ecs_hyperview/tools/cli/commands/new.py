"""Start a project: a working game in FOLDER/game.py, with its pictures and a test."""

import argparse
import contextlib
import os
from pathlib import Path

from ecs_hyperview import demos
from ecs_hyperview.backends.console import shell_command
from ecs_hyperview.errors import HyperViewError

DEMOS = Path(demos.__path__[0])
TEMPLATE = ("game.py", "test_game.py", "README.md")
ASSETS = ("ship.png", "rock5.png", "coin.png", "stars.png", "coin.wav", "boom.wav")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="made if it does not exist")


def main(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    files = {folder / name: DEMOS / "template" / name for name in TEMPLATE}
    files |= {folder / "assets" / name: DEMOS / "assets" / name for name in ASSETS}
    files[folder / "assets" / "prefabs.toml"] = DEMOS / "template" / "prefabs.toml"
    files[folder / ".github" / "workflows" / "export.yml"] = DEMOS / "template" / "export.yml"
    for target in files:
        if os.path.lexists(target):
            raise HyperViewError(f"{str(target)!r} exists already; choose another folder")
    try:
        _copy_all(files)
    except OSError as error:
        place = str(error.filename or folder)
        message = f"cannot write {place!r}: {error.strerror}; choose another folder"
        raise HyperViewError(message) from error
    print(f"Play it:  {shell_command(['hyperview', 'run', str(folder / 'game.py')])}")
    print(f"Test it:  {shell_command(['python', '-m', 'pytest', str(folder)])}")
    return 0


def _copy_all(files: dict[Path, Path]) -> None:
    """Writes every target, or else takes back what it made. It opens no file that exists."""
    with contextlib.ExitStack() as undo:
        for target, source in files.items():
            for parent in reversed(target.parents):
                if not parent.is_dir():
                    parent.mkdir()
                    undo.callback(parent.rmdir)
            with target.open("xb") as file:
                undo.callback(target.unlink)
                file.write(source.read_bytes())
        undo.pop_all()
