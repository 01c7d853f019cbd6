"""The sheets that a scene has read: picks the reader, and reads again what has changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ecs_hyperview.assets.files import Stamp, stamp
from ecs_hyperview.assets.sheet import Sheet
from ecs_hyperview.assets.sheets.json_export import json_sheet
from ecs_hyperview.assets.sheets.libgdx import libgdx_sheet
from ecs_hyperview.assets.sheets.numbered import numbered_sheet
from ecs_hyperview.assets.sheets.source import SheetSource
from ecs_hyperview.assets.sheets.starling import starling_sheet
from ecs_hyperview.components.picture import Region
from ecs_hyperview.errors import BadFileError, HyperViewError

if TYPE_CHECKING:
    from ecs_hyperview.assets.library import Assets

ATLAS_EXTENSIONS = (".json", ".xml", ".atlas", ".pack", ".txt")


@dataclass(slots=True)
class _Shelved:
    sheet: Sheet
    stamps: dict[Path, Stamp]
    failed: bool = False
    """Whether its files have changed to something that could not be read."""


class Shelf:
    """Atlases, folders and patterns, by name."""

    def __init__(self) -> None:
        self._shelved: dict[str, _Shelved] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._shelved)

    def get(self, name: str, assets: "Assets") -> Sheet | None:
        """None if the name is that of a single picture."""
        if name not in self._shelved:
            self.read(name, assets)
        return self._shelved[name].sheet if name in self._shelved else None

    def read(self, name: str, assets: "Assets") -> None:
        """If this raises, what was read before stays."""
        source = SheetSource(name, assets)
        if (sheet := numbered_sheet(source) or _atlas(source)) is not None:
            self._shelved[name] = _Shelved(sheet, source.stamps)

    def place(self, entry: tuple[str, ...], assets: "Assets") -> Region:
        """Where an atlas now has the frame of that name."""
        atlas, name = entry
        try:
            if (sheet := self.get(atlas, assets)) is not None:
                return sheet[name]
        except KeyError as error:
            raise BadFileError(error.args[0]) from None
        raise BadFileError(f"sheet {atlas!r} is not an atlas")

    def reload_changed(self, assets: "Assets", retry: bool) -> dict[str, list[Path]]:
        """The sheets that were read again, each with its changed files.

        An atlas can be written before its picture, so `retry` tries those that failed once more.
        """
        reloaded = {}
        for name, old in list(self._shelved.items()):
            stamps = {path: stamp(path) for path in old.stamps}
            changed = [path for path in stamps if stamps[path] != old.stamps[path]]
            if changed or (retry and old.failed):
                old.stamps, old.failed = stamps, True
                try:
                    self.read(name, assets)
                except HyperViewError:
                    continue
                # A folder's time also changes with files that are no frames of ours.
                is_atlas = not any(path.is_dir() for path in stamps)
                if is_atlas or self._shelved[name].sheet.frames != old.sheet.frames:
                    reloaded[name] = changed or list(stamps)
        return reloaded


def _atlas(source: SheetSource) -> Sheet | None:
    if not source.name.lower().endswith(ATLAS_EXTENSIONS):
        return None
    path = source.assets.find(source.name, "sheet")
    source.label = f"sheet {str(path)!r}"
    text = source.text(path)
    opening = text.lstrip("\ufeff \t\n")[:1]
    if opening == "{" or path.suffix.lower() == ".json":
        sheet = json_sheet(text, source)
    elif opening == "<" or path.suffix.lower() == ".xml":
        sheet = starling_sheet(text, source)
    else:
        sheet = libgdx_sheet(text, source)
    for name, frame in zip(sheet.names, sheet, strict=True):
        try:
            source.assets.check(frame.placed())
        except BadFileError as error:
            raise BadFileError(f"{source.label}, frame {name!r}: {error}") from None
    return sheet
