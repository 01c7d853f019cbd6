"""One reading of a sheet or a font: finds the files that it names, and notes them to watch."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ecs_hyperview.assets.finding import name_beside
from ecs_hyperview.assets.images.cache import Stamp, stamp
from ecs_hyperview.assets.limits import MAX_PIXELS
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.components.picture import Region
from ecs_hyperview.errors import BadFileError, HyperViewError, MissingFileError

if TYPE_CHECKING:
    from ecs_hyperview.assets.library import Assets

MAX_SHEET_BYTES = 32 * 2**20
"""The most text in a sheet's files together."""
MAX_PAGES = 256
"""The most pictures that an atlas may name."""
MAX_NAME_LENGTH = 4096
MAX_SHEET_PIXELS = 4 * MAX_PIXELS
"""In all the pictures of one sheet."""


class Source:
    """Names stay relative to the assets folder, so that a save works on another machine."""

    def __init__(self, name: str, assets: "Assets") -> None:
        self.name = name
        self.assets = assets
        self.label = f"sheet {name!r}"
        self.stamps: dict[Path, Stamp] = {}
        """The files and folders that were read, other than pictures."""
        self.listing: list[str] = []
        """The files that were taken from a folder."""
        self._pages: dict[tuple[str, str | None], str] = {}
        self._pixels = 0.0
        self._room = MAX_SHEET_BYTES

    def depend_on(self, path: Path) -> None:
        self.stamps[path] = stamp(path)

    def read(self, path: Path, kind: str = "sheet") -> bytes:
        self.depend_on(path)
        data = read_bytes(path, kind, self._room)
        self._room -= len(data)
        return data

    def picture(
        self,
        written: str | None,
        sheet: str | None = None,
        *,
        is_only: bool = False,
        size: Sequence[object] = (),
    ) -> str:
        """The image that `sheet`, by default this one, calls `written`.

        A sheet's only picture may have the sheet's name instead, if it has the stated `size`.
        """
        key = (sheet or self.name, written)
        if key not in self._pages:
            if len(self._pages) >= MAX_PAGES:
                raise BadFileError(f"{self.label} has more than {MAX_PAGES} pages; split it")
            if len(written or "") > MAX_NAME_LENGTH:
                raise BadFileError(
                    f"{self.label} names a picture in over {MAX_NAME_LENGTH} letters"
                )
            try:
                self._pages[key] = self.counted(self._find(*key, is_only, size))
            except HyperViewError as error:
                raise type(error)(f"{self.label}: {error}") from None
        return self._pages[key]

    def counted(self, image: str) -> str:
        """Reads a picture, within the sheet's limit."""
        picture = self.assets.get(image) if self.assets.ready(image) else None
        self._pixels += picture.width * picture.height if picture else 0
        if self._pixels > MAX_SHEET_PIXELS:
            raise BadFileError(f"{image!r} takes the pictures past {MAX_SHEET_PIXELS:,} pixels")
        return image

    def entries(self, names: Sequence[str], frames: Sequence[Region]) -> list[Region]:
        """The frames, marked so that each is found by its name once the atlas is packed again."""
        counts = Counter(names)
        return [
            replace(frame, entry=(self.name, name)) if counts[name] == 1 else frame
            for name, frame in zip(names, frames, strict=True)
        ]

    def _find(self, sheet: str, written: str | None, is_only: bool, size: Sequence[object]) -> str:
        stem = posixpath.splitext(posixpath.basename(sheet.replace("\\", "/")))[0]
        try:
            return name_beside(sheet, written or f"{stem}.png", self.assets.folders, "image")
        except MissingFileError:
            # Many were renamed with their picture, and still give its old name.
            extension = posixpath.splitext(written or "")[1]
            for own in (stem + extension, f"{stem}.png", f"{stem}_0.png") if is_only else ():
                with suppress(MissingFileError):
                    name = name_beside(sheet, own, self.assets.folders, "image")
                    picture = self.assets.get(name)
                    sides = [f"{picture.width:g}", f"{picture.height:g}"]
                    if not any(size) or [str(side).removesuffix(".0") for side in size] == sides:
                        return name
            raise
