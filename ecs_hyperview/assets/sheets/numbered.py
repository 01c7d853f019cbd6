"""A sheet made of separate files: all the pictures of a folder, or those that fit a pattern."""

import os
import posixpath
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from ecs_hyperview.assets.images.decoding import EXTENSIONS
from ecs_hyperview.assets.limits import MAX_FRAMES
from ecs_hyperview.assets.sheets.clips import natural, numbered_clips
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.source import Source
from ecs_hyperview.components.picture import Region
from ecs_hyperview.errors import BadFileError, MissingFileError

MAX_FOLDER_ENTRIES = 65_536


def numbered_sheet(source: Source) -> Sheet | None:
    """None if the name is neither a folder nor a pattern."""
    name, homes = source.name.replace("\\", "/"), source.assets.folders
    if not name or any(os.path.isfile(home / name) for home in homes):
        return None
    folder, pattern = name, "*"
    if not any(os.path.isdir(home / name) for home in homes):
        folder, pattern = posixpath.split(name)
        if "*" not in pattern and "?" not in pattern:
            return None
    for home in homes:
        if files := _pictures(home / folder, pattern, source.label):
            source.depend_on(home / folder)
            source.listing = files
            frames = [Region(source.counted(posixpath.join(folder, file))) for file in files]
            return Sheet(source.label, frames, (), files, numbered_clips(files))
    searched = ", ".join(repr(str(home / folder)) for home in homes)
    raise MissingFileError(
        f"{source.label}: no picture in {searched} fits {pattern!r}; check its name and folder"
    )


def _pictures(folder: Path, pattern: str, label: str) -> list[str]:
    """Hidden files are left out, such as the "._walk_1.png" that macOS leaves on a stick."""
    try:
        with os.scandir(folder) as listing:
            entries = list(islice(listing, MAX_FOLDER_ENTRIES + 1))
    except (OSError, ValueError):
        return []
    wanted = pattern.casefold().replace("[", "[[]")
    files = [
        entry.name
        for entry in entries
        if entry.name.lower().endswith(EXTENSIONS) and not entry.name.startswith(".")
        if fnmatchcase(entry.name.casefold(), wanted) and entry.is_file()
    ]
    if len(entries) > MAX_FOLDER_ENTRIES or len(files) > MAX_FRAMES:
        raise BadFileError(
            f"{label} has too many files; the limits are {MAX_FRAMES:,} frames, in a folder of "
            f"{MAX_FOLDER_ENTRIES:,} entries"
        )
    return sorted(files, key=lambda file: (natural(posixpath.splitext(file)[0]), file))
