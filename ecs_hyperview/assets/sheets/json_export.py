"""Reads the JSON that Aseprite and TexturePacker write beside a sheet's picture."""

import posixpath
import re
import warnings
from collections.abc import Iterator
from typing import Any

from ecs_hyperview.assets.clips import (
    MAX_SHEET_FRAMES,
    Clip,
    Tag,
    numbered_clips,
    split_number,
    tagged_clips,
)
from ecs_hyperview.assets.finding import name_beside
from ecs_hyperview.assets.limits import DEFAULT_FRAME_SECONDS
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.sheet import Sheet
from ecs_hyperview.assets.sheets.json_values import (
    MAX_NUMBER,
    Record,
    json_marks,
    numbers,
    typed,
    whole,
)
from ecs_hyperview.assets.sheets.tag_export import exported_tags
from ecs_hyperview.assets.slices import Marks
from ecs_hyperview.assets.source import MAX_PAGES, Source
from ecs_hyperview.assets.text import parse_json
from ecs_hyperview.components.picture import Region
from ecs_hyperview.errors import MissingFileError

_FIX = "export it again from Aseprite or TexturePacker"


def json_sheet(text: str, source: Source) -> Sheet:
    """The file's own frames come first, and then those of the packs that it names."""
    document, label = parse_json(text, source.label), source.label
    with reading(label, _FIX):
        meta = _meta(typed(document, dict, "the file"))
        if len(typed(meta.get("frameTags", []), list, "tags")) > MAX_SHEET_FRAMES:
            raise FormatError(f"it has more than {MAX_SHEET_FRAMES:,} tags")
        tags = [_tag(tag) for tag in meta.get("frameTags", [])]
        packs = list(_packs(document, source))
        listed, frames = _frames(packs, tags, source)
        names = [name for name, _ in listed]
        seconds = [_seconds(record, f"frame {name!r}") for name, record in listed]
        files = [posixpath.basename(str(file)) for file in (source.name, frames[0].source)]
        tags, start = exported_tags(tags, names, files, label)
        clips = tagged_clips(tags, len(frames))
        places = {name: number for number, name in enumerate(names)}
        for _, pack in reversed(packs):
            clips |= _declared(pack.get("animations", {}), places)

    def marks() -> Marks:
        # Read on first need, so that a fault in them does not stop a game that never asks.
        with reading(label, _FIX):
            return json_marks(listed, frames, meta.get("slices", []), start)

    entries = source.entries(names, frames)
    return Sheet(label, entries, seconds, names, clips or numbered_clips(names), marks)


def _meta(document: Record) -> Record:
    return typed(document.get("meta", {}), dict, '"meta"')


def _packs(document: Record, source: Source) -> Iterator[tuple[str, Record]]:
    """This file, and each that "related_multi_packs" leads to, once, with its name."""
    queue, folders = [(source.name, document)], source.assets.folders
    named = 0
    for name, pack in queue:
        yield name, pack
        for written in typed(_meta(pack).get("related_multi_packs") or [], list, "related packs"):
            named += 1
            if len(queue) > MAX_PAGES or named > MAX_PAGES**2:
                raise FormatError(f"it has more than {MAX_PAGES} pages")
            try:
                other = name_beside(name, typed(written, str, "a related pack"), folders, "sheet")
            except MissingFileError as error:
                warnings.warn(f"{source.label} lacks a page's frames: {error}", stacklevel=2)
                named += MAX_PAGES
                continue
            path = source.assets.find(other, "sheet")
            if path not in source.stamps:
                related = parse_json(source.text(path), f"sheet {str(path)!r}")
                queue.append((other, typed(related, dict, f"the related pack {other!r}")))


def _frames(
    packs: list[tuple[str, Record]], tags: list[Tag], source: Source
) -> tuple[list[tuple[str, Record]], list[Region]]:
    listed: list[tuple[str, Record]] = []
    frames = []
    for file, pack in packs:
        earlier = {name for name, _ in listed}
        # TexturePacker's form for Phaser lists several pictures under "textures".
        pages = pack.get("textures", [{**_meta(pack), "frames": pack.get("frames")}])
        for page in typed(pages, list, '"textures"'):
            own = _listed(typed(page, dict, "a texture").get("frames"), tags)
            if len(listed) + len(own) > MAX_SHEET_FRAMES:
                raise FormatError(f"it has more than {MAX_SHEET_FRAMES:,} frames")
            written = page.get("image")
            written = None if written is None else typed(written, str, '"image"')
            stated = page.get("size")
            size = [stated.get("w"), stated.get("h")] if isinstance(stated, dict) else []
            image = source.picture(written, file, is_only=len(pages) == 1, size=size)
            for name, record in own:
                if name not in earlier:
                    listed.append((name, record))
                    frames.append(_region(image, record, f"frame {name!r}"))
    if not frames:
        raise FormatError("it has no frames")
    return listed, frames


def _listed(frames: Any, tags: list[Tag]) -> list[tuple[str, Record]]:
    """The frames in order, from the array form or the hash form."""
    if isinstance(frames, list):
        records = [typed(frame, dict, "a frame") for frame in frames]
        return [(str(record.get("filename", n)), record) for n, record in enumerate(records)]
    if not isinstance(frames, dict):
        raise FormatError('it has no "frames"')
    if len(frames) > MAX_SHEET_FRAMES:
        raise FormatError(f"it has more than {MAX_SHEET_FRAMES:,} frames")
    by_name = {name: typed(frame, dict, f"frame {name!r}") for name, frame in frames.items()}
    return [(name, by_name[name]) for name in _hash_order(by_name, tags)]


def _hash_order(frames: dict[str, Record], tags: list[Tag]) -> list[str]:
    """Tags count frames, but an editor may re-order a hash, so its own order is trusted last."""
    if not tags:
        return sorted(frames, key=_by_ending)
    ends = {split[1]: name for name in frames if (split := split_number(name))}
    if len(ends) == len(frames) > 0 and max(ends) - min(ends) == len(frames) - 1:
        return [ends[number] for number in sorted(ends)]
    if (by_tag := _order_by_tag(list(frames), tags)) is not None:
        return by_tag
    places = {name: numbers(frames[name], "frame", "yx", f"frame {name!r}") for name in frames}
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


def _region(source: str, record: Record, what: str) -> Region:
    x, y, width, height = numbers(record, "frame", "xywh", what)
    if not width or not height:
        raise FormatError(f"{what} is {width}x{height}")
    margins = (0, 0, 0, 0)
    if "spriteSourceSize" in record and "sourceSize" in record:
        left, top = numbers(record, "spriteSourceSize", "xy", what)
        full_width, full_height = numbers(record, "sourceSize", "wh", what)
        # Aseprite's inner padding makes a frame larger than its source.
        margins = (left, top, max(0, full_width - left - width), max(0, full_height - top - height))
    if typed(record.get("rotated", False), bool, f'"rotated" of {what}'):
        # The packer turned it clockwise, but gives the size that it had before.
        return Region(source, x, y, height, width, turns=3, margins=margins)
    return Region(source, x, y, width, height, margins=margins)


def _seconds(record: Record, what: str) -> float:
    duration = record.get("duration", 0)
    if not (isinstance(duration, int | float) and 0 <= duration < MAX_NUMBER):
        raise FormatError(f'"duration" of {what} must be a number of milliseconds')
    return duration / 1000 or DEFAULT_FRAME_SECONDS


def _tag(record: Any) -> Tag:
    name = typed(typed(record, dict, "a tag").get("name"), str, "a tag's name")
    first, last = (whole(record.get(key), f'"{key}" of tag {name!r}') for key in ("from", "to"))
    repeat = whole(record.get("repeat", 0), f'"repeat" of tag {name!r}')
    return Tag(name, first, last, str(record.get("direction", "forward")), repeat)


def _declared(animations: Any, places: dict[str, int]) -> dict[str, Clip]:
    """TexturePacker's lists of frame names."""
    clips = {}
    for name, listed in typed(animations, dict, '"animations"').items():
        what = f"animation {name!r}"
        for frame in typed(listed, list, what):
            if typed(frame, str, f"a frame of {what}") not in places:
                raise FormatError(f"{what} lists the unknown frame {frame!r}")
        if listed:
            clips[name] = Clip(tuple(places[frame] for frame in listed))
    return clips


def _by_ending(name: str) -> tuple[str, int, str]:
    return (*(split_number(name) or (posixpath.splitext(name)[0], -1)), name)
