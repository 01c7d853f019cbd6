"""Draws and synthesises the demos' art: python scripts/art/draw.py [FOLDER]"""

import sys
from pathlib import Path
from types import ModuleType

import artillery
import dungeon
import platformer
import sounds
import space
import strategy
import towers
import toys


def main(folder: Path) -> None:
    write(folder, space, toys, platformer, towers, artillery, dungeon, strategy, sounds)


def write(folder: Path, *modules: ModuleType) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for module in modules:
        for name, content in module.files().items():
            if isinstance(content, bytes):
                (folder / name).write_bytes(content)
            else:
                content.save(folder / name, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "demos" / "assets")
