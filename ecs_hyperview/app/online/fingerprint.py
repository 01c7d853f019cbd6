"""Digests of a game's code and assets, by which peers find that they have the same game."""

import os
import re
import sys
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ecs_hyperview.app.layers import Layers
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.features import PACKAGE
from ecs_hyperview.systems.net import MAX_DIGESTS

MAIN = "the game's script"
MAX_FILES_SEEN = 20_000
_TEXTS = {".py", ".pyw", ".txt", ".json", ".toml", ".tmx", ".tsx", ".tx", ".tmj", ".tsj", ".ldtk"}
_TEXTS |= {".csv", ".fnt", ".xml", ".glsl", ".frag"}
_PERSONAL = re.compile(rb'"format": ?"(ecs_hyperview|hyperview-replay)')
"""How a save, an options file and a replay begin."""
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")


def fingerprint(layers: Layers) -> dict[str, int]:
    """By name. Of the script's own folder it takes only the files that the game mentions."""
    found, loose = {}, {}
    script, home = _script(), None
    # An export has the package's own modules compiled, and not as their source.
    for name, module in () if getattr(sys, "frozen", False) else list(sys.modules.items()):
        if name.startswith(f"{PACKAGE}.demos.") and (file := getattr(module, "__file__", None)):
            found[name] = Path(file)
    if script is not None:
        found[MAIN], home = script, script.parent
        loose = {name: path for name, path in _files_in(home) if path != script}
    for layer in layers.items:
        for folder in map(Path, layer.scene.resource(Assets).folders):
            if folder.resolve() not in (home, Path.cwd().resolve()):
                found |= _files_in(folder)
    digests: dict[str, int] = {}
    words: set[bytes] = set()
    while found:
        for name, path in found.items():
            if (data := _content(path)) is not None:
                digests[name] = zlib.crc32(data)
                words.update(_WORD.findall(data) if _is_text(path) else ())
        found = {name: it for name, it in loose.items() if _is_mentioned(it, words)}
        loose = {name: it for name, it in loose.items() if name not in found}
    return dict(islice(digests.items(), MAX_DIGESTS))


def key_of(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))


def _script() -> Path | None:
    file = getattr(sys.modules["__main__"], "__file__", None)
    if file is None or not _is_text(path := Path(file).resolve()):
        return None
    return None if path.name == "__main__.py" and PACKAGE in path.parts else path


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    def walk() -> Iterator[Path]:
        for root, folders, names in os.walk(folder):
            is_other = "pyvenv.cfg" in names
            folders[:] = [] if is_other else sorted(it for it in folders if it[0] not in "._")
            yield from (Path(root, name) for name in sorted(names) if name[0] != ".")

    # Translations are each player's own.
    paths = (it for it in islice(walk(), MAX_FILES_SEEN) if it.suffix != ".po")
    return ((it.relative_to(folder).as_posix(), it) for it in paths)


def _is_text(path: Path) -> bool:
    return path.suffix.lower() in _TEXTS


def _is_mentioned(path: Path, words: set[bytes]) -> bool:
    """By the words of its name, so that `f"cave{n}.txt"` counts, and `import foes` too."""
    if path.name == "__init__.py":
        name = path.parent.name
    else:
        name = path.stem if path.suffix == ".py" else path.name
    return words.issuperset(_WORD.findall(os.fsencode(name)))


def _content(path: Path) -> bytes | None:
    try:
        data = path.read_bytes() if path.is_file() else None
    except OSError:
        return None
    if data is None or _PERSONAL.search(data[:200]):
        return None
    is_text = _is_text(path)
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n") if is_text else data
