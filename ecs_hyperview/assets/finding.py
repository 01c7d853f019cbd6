"""Finds a user's file by name, or says what the nearest real name is."""

import difflib
import os
import posixpath
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from ecs_hyperview.errors import BadFileError, MissingFileError

MAX_NAMES_COMPARED = 5_000
"""How many files of a folder tree are looked at for a suggestion."""
MAX_FOLDERS_COMPARED = 200
"""How many folders of a tree are listed for a suggestion."""
LEAST_LIKENESS = 0.7
"""How alike, from 0 to 1, a real name must be to be suggested."""


def search_folders(folder: str | os.PathLike[str] = ".") -> tuple[Path, ...]:
    """Where a relative folder may be: beside the game's script, then in the working directory."""
    bundle = getattr(sys, "_MEIPASS", None)
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    homes = [Path(bundle), Path(sys.executable).parent] if bundle else []
    if script:
        homes.append(Path(script).resolve().parent)
    relative = os.fspath(folder).replace("\\", "/")
    found = (Path(os.path.abspath(home / relative)) for home in (*homes, Path.cwd()))
    return tuple(dict.fromkeys(found))


def find_file(
    name: str | os.PathLike[str], folders: Sequence[Path] | None = None, kind: str = "file"
) -> Path:
    """The absolute path of `name` in the first folder that has it; by default, the working one.

    Either separator works, and so does either Unicode form of an accented letter. `kind` is the
    word for the file in an error.
    """
    text = os.fspath(name)
    folders = (Path.cwd(),) if folders is None else folders
    if path := _existing(text, folders):
        return path
    portable = text.replace("\\", "/")
    for folder in folders:
        if text and os.path.exists(folder / portable):
            what = "a folder" if os.path.isdir(folder / portable) else "not an ordinary file"
            raise BadFileError(f"{kind} {text!r} is {what}; give the name of a file")
    raise _missing(text, Path(portable), folders, kind)


def _existing(text: str, folders: Sequence[Path]) -> Path | None:
    for folder in folders:
        for path in _candidates(folder, text):
            if os.path.isfile(path):
                return _normalized(path) if os.path.isabs(path) else Path(os.path.abspath(path))
    return None


# Making paths takes longer than asking the disk about them, and each scene asks again.
@lru_cache(maxsize=4096)
def _candidates(folder: Path, text: str) -> list[str]:
    portable = text.replace("\\", "/")
    accents = (unicodedata.normalize(form, portable) for form in ("NFC", "NFD"))
    return [os.path.join(folder, it) for it in dict.fromkeys((text, portable, *accents))]


@lru_cache(maxsize=4096)
def _normalized(path: str) -> Path:
    return Path(os.path.abspath(path))


def name_beside(file: str, written: str, folders: Sequence[Path], kind: str) -> str:
    """The name, in `folders`, of the file that `file` calls `written`.

    Exporters often write where it was on the artist's machine, and in the letter case that
    Windows let pass. So it is also looked for in the folder of `file`, and in any case.
    """
    folder, written = posixpath.dirname(file.replace("\\", "/")), written.replace("\\", "/")
    names = [posixpath.join(folder, part) for part in (written, posixpath.basename(written))]
    spellings = _spellings(names[0], folders), _spellings(names[1], folders)
    for name in chain(names, *spellings):
        if _existing(name, folders):
            return name
    raise _missing(names[1], Path(names[1]), folders, kind)


def _spellings(name: str, folders: Sequence[Path]) -> Iterator[str]:
    """The name as each folder spells it, where only one entry differs from it by case alone."""
    for folder in folders:
        spelt = Path()
        for part in Path(name).parts:
            if not os.path.exists(folder / spelt / part):
                try:
                    entries = os.listdir(folder / spelt)
                    (part,) = (entry for entry in entries if entry.casefold() == part.casefold())
                except (OSError, ValueError):
                    break
            spelt /= part
        else:
            yield spelt.as_posix()


def nearest(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` was most likely meant to be, ignoring letter case."""
    folded = {other.casefold(): other for other in sorted(names, reverse=True)}
    matches = difflib.get_close_matches(name.casefold(), folded, 1, LEAST_LIKENESS)
    return folded[matches[0]] if matches else None


def _missing(text: str, path: Path, folders: Sequence[Path], kind: str) -> MissingFileError:
    if path.is_absolute():
        folders, path = (path.parent,), Path(path.name)
    suggestion = next(filter(None, (_suggest(path, folder) for folder in folders)), None)
    advice = f"did you mean {suggestion!r}?" if suggestion else "check its name and folder"
    searched = ", ".join(repr(str(folder)) for folder in folders)
    return MissingFileError(f"{kind} {text!r} not found in {searched}; {advice}")


def _suggest(path: Path, folder: Path) -> str | None:
    """A file of the same stem anywhere below the folder, or else the most alike."""
    wanted = path.as_posix()
    names = list(islice(_files_below(folder / path.parent, path.parent), MAX_NAMES_COMPARED))
    if path.parent != Path():
        names += islice(_files_below(folder, Path()), MAX_NAMES_COMPARED)
    stems: dict[str, list[str]] = {}
    for name in names:
        if name.endswith(".py") and path.suffix not in ("", ".py"):
            continue
        stems.setdefault(os.path.splitext(name.rpartition("/")[2])[0], []).append(name)
    # Comparing stems keeps a shared ".png" from making every short name look alike.
    stem = nearest(path.stem, stems)
    return None if stem is None else nearest(wanted, stems[stem]) or stems[stem][0]


def _files_below(folder: Path, prefix: Path) -> Iterator[str]:
    """Names under a folder, shallowest first, each starting with `prefix`."""
    queue = [(folder, prefix)]
    for here, shown in islice(queue, MAX_FOLDERS_COMPARED):
        try:
            with os.scandir(here) as listing:
                entries = sorted(islice(listing, MAX_NAMES_COMPARED), key=lambda e: e.name)
            for entry in entries:
                if not entry.is_dir():
                    yield (shown / entry.name).as_posix()
                elif not entry.name.startswith((".", "__")):
                    queue.append((here / entry.name, shown / entry.name))
        except (OSError, ValueError):
            continue
