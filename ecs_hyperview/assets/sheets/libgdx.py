"""Reads libGDX's .atlas files, in the form before version 1.9.13 and in the one since."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.schema import Count, Integer, checked
from ecs_hyperview.assets.sheets.clips import MAX_SHEET_FRAMES, natural, numbered_clips
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.sheets.slices import Borders, Marks, blank, frame_size, window
from ecs_hyperview.assets.source import Source
from ecs_hyperview.components.picture import Region

MAX_LINES = 16 * MAX_SHEET_FRAMES
MAX_LINE_LENGTH = 4096

_FIELD = re.compile(r"(\w+)\s*:(?![\\/])(.*)")
"""Not a Windows path, which has a colon too."""
_SIGNED, _COUNTS = list[Integer], list[Count]
_PLACES = {"xy", "bounds"}


@dataclass(slots=True)
class _Block:
    """A name, and the lines of `key: values` under it."""

    name: str
    line: int
    fields: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.name!r:.80} (line {self.line})"

    def numbers(self, key: str, count: int, signed: bool = False) -> list[int]:
        """Empty if the key is absent."""
        if key not in self.fields:
            return []
        values = self.fields[key].split(",", count)
        if len(values) != count:
            raise FormatError(f'"{key}" of {self} must have {count} numbers')
        return checked(
            [*map(str.strip, values)], _SIGNED if signed else _COUNTS, f'"{key}" of {self}'
        )


def libgdx_sheet(text: str, source: Source) -> Sheet:
    found: list[tuple[str, Region, Borders | None]] = []
    firsts: dict[str, tuple[int, str]] = {}
    with reading(source.label, "export it again as a libGDX atlas"):
        regions = list(islice(_regions(text), MAX_SHEET_FRAMES + 1))
        is_only = len({page.name for page, _ in regions}) == 1
        for page, block in regions:
            if len(found) >= MAX_SHEET_FRAMES:
                raise FormatError(f"it has more than {MAX_SHEET_FRAMES:,} frames")
            premultiplied = checked(page.fields.get("pma", False), bool, f'"pma" of {page}')
            image = source.picture(page.name, is_only=is_only, size=_size(page))
            (index,) = block.numbers("index", 1, signed=True) or [-1]
            name = block.name if index < 0 else f"{block.name}_{index}"
            firsts[block.name] = min(firsts.get(block.name, (index, name)), (index, name))
            split = block.numbers("split", 4)
            borders = (split[0], split[2], split[1], split[3]) if split else None
            found.append((name, _frame(image, block, premultiplied), borders))
        if not found:
            raise FormatError("it has no frames")
    # The file's own order is only that of packing.
    found.sort(key=lambda entry: natural(entry[0]))
    names, frames = [entry[0] for entry in found], [entry[1] for entry in found]
    marks = Marks(borders={n: entry[2] for n, entry in enumerate(found) if entry[2]})
    return Sheet(
        source.label,
        source.entries(names, frames),
        names=names,
        clips=numbered_clips(names),
        marks=lambda: marks,
        aliases={alias: name for alias, (_, name) in firsts.items()},
    )


def _regions(text: str) -> Iterator[tuple[_Block, _Block]]:
    """Each region with its page.

    A blank line should start a page, but editors add and drop those. Only a region has a place.
    """
    if text.count("\n") > MAX_LINES:
        raise FormatError(f"it has more than {MAX_LINES:,} lines")
    blocks = [_Block("", 0)]
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise FormatError(f"line {number} has more than {MAX_LINE_LENGTH:,} characters")
        if entry := _FIELD.match(line.strip()):
            key = entry[1].lower()
            if key in blocks[-1].fields:
                raise FormatError(f'line {number} repeats "{key:.40}", so a name is missing')
            blocks[-1].fields[key] = entry[2].strip()
        elif line.strip():
            blocks.append(_Block(line.strip(), number))
    page = None
    for block, after in zip(blocks[1:], [*blocks[2:], None], strict=False):
        if _PLACES & block.fields.keys():
            if page is None:
                raise FormatError(f"region {block} comes before any picture")
            yield page, block
        elif after is None or not _PLACES & after.fields.keys() or "index" in block.fields:
            raise FormatError(f"{block} is neither a picture with regions, nor a region's name")
        else:
            page = block


def _size(page: _Block) -> list[int]:
    return [int(side) for side in re.findall(r"[0-9]{1,9}", page.fields.get("size", ""))]


def _frame(image: str, block: _Block, premultiplied: bool) -> Region:
    bounds = block.numbers("bounds", 4) or block.numbers("xy", 2) + block.numbers("size", 2)
    if len(bounds) != 4:
        raise FormatError(f"region {block} has no size")
    x, y, width, height = bounds
    left, bottom, full_width, full_height = block.numbers("offsets", 4, signed=True) or (
        (block.numbers("offset", 2, signed=True) or [0, 0]) + (block.numbers("orig", 2) or [0, 0])
    )
    rotate = block.fields.get("rotate", "0").lower()
    turns = {"false": 0, "0": 0, "true": 1, "90": 1, "180": 2, "270": 3}.get(rotate)
    if turns is None:
        raise FormatError(f"region {block} is rotated by {rotate!r:.40}, not by quarter turns")
    if not width or not height:
        return blank(full_width, full_height)
    # The packer turned it anticlockwise, but gives the size that it had before.
    size = (height, width) if turns % 2 else (width, height)
    packed = Region(image, x, y, *size, turns=turns, premultiplied=premultiplied)
    if min(full_width, full_height) <= 0:
        return packed
    top = full_height - bottom - height
    return window(packed, frame_size(packed), (-left, -top, full_width, full_height))
