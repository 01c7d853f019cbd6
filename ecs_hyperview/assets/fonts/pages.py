"""Finds a BMFont's pages: files of their own or, as in a libGDX skin, regions of an atlas."""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ecs_hyperview.assets.source import Source
from ecs_hyperview.components.picture import ImageRef, Region
from ecs_hyperview.errors import HyperViewError, MissingFileError

MAX_ATLASES = 16
"""How many atlases beside a font are looked in."""


def find_pages(files: Mapping[int, str | None], source: Source) -> dict[int, ImageRef]:
    """The image of each page, from the file name that the font gives it."""
    pages: dict[int, ImageRef] = {}
    own, is_only = _stem(source.name), len(files) == 1
    for number, file in files.items():
        try:
            pages[number] = source.picture(file)
        except MissingFileError:
            # A skin names the region after the font, with an index for each of several pages.
            names = [_stem(file or own), own if is_only else f"{own}_{number}"]
            region = next(_regions(names, source), None)
            pages[number] = region or source.picture(file, is_only=is_only)
    return pages


def _regions(names: list[str], source: Source) -> Iterator[Region]:
    folder = posixpath.dirname(source.name.replace("\\", "/"))
    beside = source.assets.find(source.name, "font").parent
    atlases = [path for path in beside.iterdir() if path.suffix.lower() in (".atlas", ".pack")]
    for path in sorted(atlases)[:MAX_ATLASES]:
        with suppress(HyperViewError):
            sheet = source.assets.sheet(posixpath.join(folder, path.name))
            # A packer puts a picture's folder before its name.
            known = {posixpath.basename(name): name for name in sheet.names}
            known |= {name: name for name in sheet.names}
            yield from (sheet[known[name]] for name in names if name in known)


def _stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name.replace("\\", "/")))[0]
