"""The player's own folder, and the care that every file in it gets."""

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from ecs_hyperview.assets.text import decode_json
from ecs_hyperview.backends import files
from ecs_hyperview.errors import BadFileError, MissingFileError, warn

FOLDER_VARIABLE = "HYPERVIEW_PLAYER_FOLDER"
_UNFIT = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
"""Names that no folder can have on Windows."""


def player_folder(game: str) -> Path:
    """Where this user's options and saves of a game belong. It is made when first written to."""
    name = _UNFIT.sub("_", game)[:60].strip(" .") if isinstance(game, str) else ""
    if not name:
        raise ValueError(f"the game's name is {game!r}; give one that a folder can be called by")
    name = f"_{name}" if _DEVICES.fullmatch(name) else name
    if root := os.environ.get(FOLDER_VARIABLE):
        return Path(root).absolute() / name
    return files().data_folder(name)


def read_document(
    path: Path, kind: str, form: str, read: Callable[[Path, str], bytes] | None = None
) -> dict[str, Any] | None:
    """A JSON file of this `format`, which has a version, or None if there is no file.

    Raises UnreadableFileError for a file that may be good, and BadFileError for one that is not.
    """
    try:
        data = (read or files().read)(path, kind)
    except MissingFileError:
        return None
    label = f"{kind} {str(path)!r}"
    document = decode_json(data, label)
    if type(document) is not dict or document.get("format") != form:
        raise BadFileError(f"{label} is some other kind of file")
    if type(document.get("version")) is not int or document["version"] < 1:
        raise BadFileError(f"{label} has no version")
    return document


def set_aside(path: Path, reason: str, mark: str = "damaged") -> bool:
    """Renames a file out of the way, with a warning. Returns whether its name is now free."""
    names = (path.with_name(f"{path.name}.{mark}-{number}") for number in count(1))
    new = next(name for name in names if not os.path.lexists(name))
    try:
        files().rename(path, new)
    except OSError as error:
        warn(f"{reason}; it is left as it is, since it cannot be moved ({error.strerror})")
        return False
    warn(f"{reason}; it has been set aside as {new.name!r}")
    return True
