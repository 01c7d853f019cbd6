"""Picks the reader for a sheet that is more than one file."""

from ecs_hyperview.assets.parsing import first_sign
from ecs_hyperview.assets.sheets.numbered import numbered_sheet
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.source import Source
from ecs_hyperview.assets.text import decode_text
from ecs_hyperview.errors import BadFileError

ATLAS_EXTENSIONS = (".json", ".xml", ".atlas", ".pack", ".txt")


def read_sheet(source: Source) -> Sheet | None:
    """None if the name is that of a single picture."""
    return numbered_sheet(source) or _atlas(source)


def _atlas(source: Source) -> Sheet | None:
    if not source.name.lower().endswith(ATLAS_EXTENSIONS):
        return None
    # Loaded on first use, with msgspec.
    from ecs_hyperview.assets.sheets.json_export import json_sheet
    from ecs_hyperview.assets.sheets.libgdx import libgdx_sheet
    from ecs_hyperview.assets.sheets.starling import starling_sheet

    path = source.assets.find(source.name, "sheet")
    source.label = f"sheet {str(path)!r}"
    data = source.read(path)
    opening = first_sign(data)
    if opening == b"{" or path.suffix.lower() == ".json":
        sheet = json_sheet(data, source)
    elif opening == b"<" or path.suffix.lower() == ".xml":
        sheet = starling_sheet(data, source)
    else:
        sheet = libgdx_sheet(decode_text(data, source.label), source)
    for name, frame in zip(sheet.names, sheet, strict=True):
        try:
            source.assets.check(frame.placed())
        except BadFileError as error:
            raise BadFileError(f"{source.label}, frame {name!r}: {error}") from None
    return sheet
