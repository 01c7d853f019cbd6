"""Reads the JSON that Aseprite and TexturePacker write beside a sheet's picture."""

import posixpath
import re
import warnings
from collections.abc import Iterator
from typing import Any

from msgspec.structs import astuple, replace

from ecs_hyperview.assets.finding import name_beside
from ecs_hyperview.assets.limits import DEFAULT_FRAME_SECONDS
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.schema import checked
from ecs_hyperview.assets.sheets.clips import (
    MAX_SHEET_FRAMES,
    Clip,
    Tag,
    distinct,
    numbered_clips,
    split_number,
    tagged_clips,
)
from ecs_hyperview.assets.sheets.json_schema import (
    JsonAtlas,
    JsonBorders,
    JsonBox,
    JsonFrame,
    JsonPivot,
    JsonSlice,
)
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.sheets.slices import Borders, Marks, SliceKey, borders_around, frame_size
from ecs_hyperview.assets.sheets.tag_export import exported_tags
from ecs_hyperview.assets.source import MAX_PAGES, Source
from ecs_hyperview.assets.text import decode_json
from ecs_hyperview.components.picture import Region
from ecs_hyperview.errors import MissingFileError

_FIX = "export it again from Aseprite or TexturePacker"


def json_sheet(data: bytes, source: Source) -> Sheet:
    """The file's own frames come first, and then those of the packs that it names."""
    with reading(label := source.label, _FIX):
        document = checked(decode_json(data, label), JsonAtlas)
        tags = [Tag(*astuple(tag)) for tag in document.meta.tags]
        packs = list(_packs(document, source))
        listed, frames = _frames(packs, tags, source)
        names = [name for name, _ in listed]
        seconds = [record.duration / 1000 or DEFAULT_FRAME_SECONDS for _, record in listed]
        files = [posixpath.basename(str(file)) for file in (source.name, frames[0].source)]
        tags, start = exported_tags(tags, names, files, label)
        clips = tagged_clips(tags, len(frames))
        places = {name: number for number, name in enumerate(names)}
        for _, pack in reversed(packs):
            clips |= _declared(pack.animations, places)

    def marks() -> Marks:
        # Read on first need, so that a fault in them does not stop a game that never asks.
        with reading(label, _FIX):
            return _marks(listed, frames, _slices(document.meta.slices, start))

    entries = source.entries(names, frames)
    return Sheet(label, entries, seconds, names, clips or numbered_clips(names), marks)


def _packs(document: JsonAtlas, source: Source) -> Iterator[tuple[str, JsonAtlas]]:
    """This file, and each that "related_multi_packs" leads to, once, with its name."""
    queue, folders = [(source.name, document)], source.assets.folders
    named = 0
    for name, pack in queue:
        yield name, pack
        for written in pack.meta.related_multi_packs or ():
            named += 1
            if len(queue) > MAX_PAGES or named > MAX_PAGES**2:
                raise FormatError(f"it has more than {MAX_PAGES} pages")
            try:
                other = name_beside(name, written, folders, "sheet")
            except MissingFileError as error:
                warnings.warn(f"{source.label} lacks a page's frames: {error}", stacklevel=2)
                named += MAX_PAGES
                continue
            path = source.assets.find(other, "sheet")
            if path not in source.stamps:
                related = decode_json(source.read(path), f"sheet {str(path)!r}")
                queue.append((other, checked(related, JsonAtlas, f"the related pack {other!r}")))


def _frames(
    packs: list[tuple[str, JsonAtlas]], tags: list[Tag], source: Source
) -> tuple[list[tuple[str, JsonFrame]], list[Region]]:
    listed: list[tuple[str, JsonFrame]] = []
    frames = []
    for file, pack in packs:
        earlier = {name for name, _ in listed}
        pages = pack.textures or [replace(pack.meta, frames=pack.frames)]
        for page in pages:
            own = _listed(page.frames, tags)
            if len(listed) + len(own) > MAX_SHEET_FRAMES:
                raise FormatError(f"it has more than {MAX_SHEET_FRAMES:,} frames")
            size = (page.size.w, page.size.h) if page.size else ()
            image = source.picture(page.image, file, is_only=len(pages) == 1, size=size)
            for name, record in own:
                if name not in earlier:
                    listed.append((name, record))
                    frames.append(_region(image, record))
    if not frames:
        raise FormatError("it has no frames")
    return listed, frames


def _listed(
    frames: list[JsonFrame] | dict[str, JsonFrame], tags: list[Tag]
) -> list[tuple[str, JsonFrame]]:
    """The frames in order, from the array form or the hash form."""
    if isinstance(frames, list):
        return [(str(n if it.filename is None else it.filename), it) for n, it in enumerate(frames)]
    return [(name, frames[name]) for name in _hash_order(frames, tags)]


def _hash_order(frames: dict[str, JsonFrame], tags: list[Tag]) -> list[str]:
    """Tags count frames, but an editor may re-order a hash, so its own order is trusted last."""
    if not tags:
        return sorted(frames, key=_by_ending)
    ends = {split[1]: name for name in frames if (split := split_number(name))}
    if len(ends) == len(frames) > 0 and max(ends) - min(ends) == len(frames) - 1:
        return [ends[number] for number in sorted(ends)]
    if (by_tag := _order_by_tag(list(frames), tags)) is not None:
        return by_tag
    places = {name: (each.frame.y, each.frame.x) for name, each in frames.items()}
    if list(frames) == sorted(frames) and len(set(places.values())) == len(frames):
        return sorted(frames, key=places.__getitem__)
    return list(frames)


def _order_by_tag(names: list[str], tags: list[Tag]) -> list[str] | None:
    """The order of frames named after their tags, such as "hero #run 0", if all of them are."""
    groups = {
        re.split(r"[ #/]", stem)[-1]: [names[number] for number in clip.order]
        for stem, clip in numbered_clips(names).items()
    }
    order: list[str] = []
    for tag in sorted(tags, key=lambda tag: tag.first):
        group = groups.pop(tag.name, [])
        if (tag.first, tag.last) != (len(order), len(order) + len(group) - 1):
            return None
        order += group
    return order if len(order) == len(names) else None


def _region(source: str, record: JsonFrame) -> Region:
    (x, y, width, height), margins = astuple(record.frame), (0, 0, 0, 0)
    if (trimmed := record.sprite_source_size) and (full := record.source_size):
        left, top = max(trimmed.x, 0), max(trimmed.y, 0)
        # Aseprite's inner padding makes a frame larger than its source.
        margins = (left, top, max(0, full.w - left - width), max(0, full.h - top - height))
    if record.rotated:
        # The packer turned it clockwise, but gives the size that it had before.
        return Region(source, x, y, height, width, turns=3, margins=margins)
    return Region(source, x, y, width, height, margins=margins)


def _declared(animations: dict[str, list[str]], places: dict[str, int]) -> dict[str, Clip]:
    """TexturePacker's lists of frame names."""
    for name, listed in animations.items():
        if unknown := set(listed) - places.keys():
            raise FormatError(f"animation {name!r} lists the unknown frame {min(unknown)!r}")
    return {name: Clip(tuple(places[f] for f in it)) for name, it in animations.items() if it}


def _marks(
    listed: list[tuple[str, JsonFrame]], frames: list[Region], slices: dict[str, list[SliceKey]]
) -> Marks:
    anchors: dict[int, tuple[float, float]] = {}
    borders: dict[int, Borders] = {}
    for number, (name, record) in enumerate(listed):
        if pivot := record.anchor or record.pivot:
            anchors[number] = astuple(checked(pivot, JsonPivot, f"the pivot of frame {name!r}"))
        what = f"the borders of frame {name!r}"
        if record.scale9_borders:
            centre = astuple(checked(record.scale9_borders, JsonBox, what))
            borders[number] = borders_around(centre, frame_size(frames[number]))
        elif record.borders:
            borders[number] = astuple(checked(record.borders, JsonBorders, what))
    return Marks(anchors, borders, slices)


def _slices(listed: Any, start: int) -> dict[str, list[SliceKey]]:
    """`start` is the number that the keys give to the first frame."""
    records = checked(listed, list[JsonSlice], "slices")
    if sum(len(record.keys) for record in records) > MAX_SHEET_FRAMES:
        raise FormatError(f"its slices have more than {MAX_SHEET_FRAMES:,} keys")
    slices: dict[str, list[SliceKey]] = {}
    for name, record in zip(distinct([it.name for it in records]), records, strict=True):
        slices[name] = []
        for key in record.keys:
            centre = astuple(key.center) if key.center else None
            pivot = (key.pivot.x, key.pivot.y) if key.pivot else None
            slices[name].append(SliceKey(key.frame - start, astuple(key.bounds), centre, pivot))
    return slices


def _by_ending(name: str) -> tuple[str, int, str]:
    return (*(split_number(name) or (posixpath.splitext(name)[0], -1)), name)
