"""Reads the JSON that Aseprite and TexturePacker write beside a sheet's picture."""

import math
import posixpath
import re
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from ecs_hyperview.assets.decoding import DEFAULT_FRAME_SECONDS
from ecs_hyperview.assets.sheet import MAX_SHEET_FRAMES, Clip, Sheet
from ecs_hyperview.components.picture import Region
from ecs_hyperview.errors import BadFileError

MAX_SHEET_BYTES = 32 * 2**20
"""The largest JSON file of a sheet."""
MAX_NUMBER = 2**31
"""No place, size or time in a sheet is this large."""

_NUMBERED = re.compile(r"(?<!\d)(\d{1,9})(\.[A-Za-z]\w{0,9})?$")
_DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")

Record: TypeAlias = dict[str, Any]
T = TypeVar("T")


class _FaultError(Exception):
    """What is wrong with the file, in words."""


def json_sheet(document: Any, label: str, locate: Callable[[str | None], str]) -> Sheet:
    """`locate` turns the name of a picture in the file, or None, into the name of an image."""
    try:
        return _sheet(_typed(document, dict, "the file"), label, locate)
    except _FaultError as fault:
        raise BadFileError(
            f"{label}: {fault}; export it again from Aseprite or TexturePacker"
        ) from None


def _sheet(document: Record, label: str, locate: Callable[[str | None], str]) -> Sheet:
    meta = _typed(document.get("meta", {}), dict, '"meta"')
    tags = [_typed(tag, dict, "a tag") for tag in _typed(meta.get("frameTags", []), list, "tags")]
    # TexturePacker's multi-page form lists several pictures under "textures".
    pages = document.get("textures", [{**meta, "frames": document.get("frames")}])
    names: list[str] = []
    frames, seconds = [], []
    for page in _typed(pages, list, '"textures"'):
        listed = _listed(_typed(page, dict, "a texture").get("frames"), tags)
        if len(names) + len(listed) > MAX_SHEET_FRAMES:
            raise _FaultError(f"it has more than {MAX_SHEET_FRAMES:,} frames")
        image = page.get("image")
        source = locate(None if image is None else _typed(image, str, '"image"'))
        for name, record in listed:
            names.append(name)
            frames.append(_region(source, record, f"frame {name!r}"))
            seconds.append(_seconds(record, f"frame {name!r}"))
    if not frames:
        raise _FaultError("it has no frames")
    clips = _tagged(tags, len(frames)) | _declared(document.get("animations", {}), names)
    return Sheet(label, frames, seconds, names, clips or _numbered(names))


def _listed(frames: Any, tags: list[Record]) -> list[tuple[str, Record]]:
    """The frames in order, from the array form or the hash form."""
    if isinstance(frames, list):
        records = [_typed(frame, dict, "a frame") for frame in frames]
        return [(str(record.get("filename", n)), record) for n, record in enumerate(records)]
    if not isinstance(frames, dict):
        raise _FaultError('it has no "frames"')
    if len(frames) > MAX_SHEET_FRAMES:
        raise _FaultError(f"it has more than {MAX_SHEET_FRAMES:,} frames")
    by_name = {name: _typed(frame, dict, f"frame {name!r}") for name, frame in frames.items()}
    return [(name, by_name[name]) for name in _hash_order(by_name, tags)]


def _hash_order(frames: dict[str, Record], tags: list[Record]) -> list[str]:
    """Tags count frames, but an editor may re-order a hash, so its own order is trusted last."""
    if not tags:
        return sorted(frames, key=_natural)
    numbers = {split[1]: name for name in frames if (split := _split(name))}
    if len(numbers) == len(frames) > 0 and max(numbers) - min(numbers) == len(frames) - 1:
        return [numbers[number] for number in sorted(numbers)]
    if (by_tag := _order_by_tag(list(frames), tags)) is not None:
        return by_tag
    places = {name: _numbers(frames[name], "frame", "yx", f"frame {name!r}") for name in frames}
    if list(frames) == sorted(frames) and len(set(places.values())) == len(frames):
        return sorted(frames, key=places.__getitem__)
    return list(frames)


def _order_by_tag(names: list[str], tags: list[Record]) -> list[str] | None:
    """The order of frames named after their tags, such as "hero #run 0", if all of them are."""
    groups = {
        re.split(r"[ #/]", stem)[-1]: [names[number] for number in clip.order]
        for stem, clip in _numbered(names).items()
    }
    order: list[str] = []
    for tag in sorted(tags, key=lambda tag: _whole(tag.get("from"), 'a tag\'s "from"')):
        group = groups.pop(str(tag.get("name")), [])
        if (tag["from"], tag.get("to")) != (len(order), len(order) + len(group) - 1):
            return None
        order += group
    return order if len(order) == len(names) else None


def _region(source: str, record: Record, what: str) -> Region:
    x, y, width, height = _numbers(record, "frame", "xywh", what)
    if not width or not height:
        raise _FaultError(f"{what} is {width}x{height}")
    margins = (0, 0, 0, 0)
    if "spriteSourceSize" in record and "sourceSize" in record:
        left, top = _numbers(record, "spriteSourceSize", "xy", what)
        full_width, full_height = _numbers(record, "sourceSize", "wh", what)
        # Aseprite's inner padding makes a frame larger than its source.
        margins = (left, top, max(0, full_width - left - width), max(0, full_height - top - height))
    if _typed(record.get("rotated", False), bool, f'"rotated" of {what}'):
        # The packer turned it clockwise, but gives the size that it had before.
        return Region(source, x, y, height, width, turns=3, margins=margins)
    return Region(source, x, y, width, height, margins=margins)


def _seconds(record: Record, what: str) -> float:
    duration = record.get("duration", 0)
    if not (isinstance(duration, int | float) and 0 <= duration < MAX_NUMBER):
        raise _FaultError(f'"duration" of {what} must be a number of milliseconds')
    return duration / 1000 or DEFAULT_FRAME_SECONDS


def _tagged(tags: list[Record], count: int) -> dict[str, Clip]:
    clips = {}
    room = MAX_SHEET_FRAMES
    for tag in tags:
        name = _typed(tag.get("name"), str, "a tag's name")
        first, last = (_whole(tag.get(key), f'"{key}" of tag {name!r}') for key in ("from", "to"))
        if not first <= last < count:
            raise _FaultError(f"tag {name!r} runs from frame {first} to {last}, of {count}")
        direction = tag.get("direction", "forward")
        if direction not in _DIRECTIONS:
            raise _FaultError(f"tag {name!r} has the unknown direction {direction!r:.40}")
        repeat = _whole(tag.get("repeat", 0), f'"repeat" of tag {name!r}')
        room -= (last - first + 1) * max(repeat, 1)
        if room < 0:
            raise _FaultError(f"its tags play more than {MAX_SHEET_FRAMES:,} frames")
        clips[name] = _clip(tuple(range(first, last + 1)), direction, repeat)
    return clips


def _clip(run: tuple[int, ...], direction: str, repeat: int) -> Clip:
    """A `repeat` of 0 is for ever. Each way of a ping-pong counts as one."""
    if direction.endswith("reverse"):
        run = run[::-1]
    if not direction.startswith("pingpong") or len(run) == 1:
        return Clip(run * max(repeat, 1), loop=not repeat)
    cycle = run + run[-2:0:-1]
    if not repeat:
        return Clip(cycle)
    return Clip((cycle * math.ceil(repeat / 2 + 1))[: repeat * (len(run) - 1) + 1], loop=False)


def _declared(animations: Any, names: list[str]) -> dict[str, Clip]:
    """TexturePacker's lists of frame names."""
    numbers = {name: number for number, name in enumerate(names)}
    clips = {}
    for name, listed in _typed(animations, dict, '"animations"').items():
        what = f"animation {name!r}"
        for frame in _typed(listed, list, what):
            if _typed(frame, str, f"a frame of {what}") not in numbers:
                raise _FaultError(f"{what} lists the unknown frame {frame!r}")
        if listed:
            clips[name] = Clip(tuple(numbers[frame] for frame in listed))
    return clips


def _numbered(names: list[str]) -> dict[str, Clip]:
    """Animations that the names imply: "walk_1.png" and "walk_2.png" make "walk"."""
    groups: dict[str, list[tuple[int, int]]] = {}
    for index, name in enumerate(names):
        if (split := _split(name)) and split[0]:
            groups.setdefault(split[0], []).append((split[1], index))
    return {stem: Clip(tuple(n for _, n in sorted(group))) for stem, group in groups.items()}


def _split(name: str) -> tuple[str, int] | None:
    found = _NUMBERED.search(name)
    return (name[: found.start()].rstrip(" _-./"), int(found[1])) if found else None


def _natural(name: str) -> tuple[str, int, str]:
    return (*(_split(name) or (posixpath.splitext(name)[0], -1)), name)


def _numbers(record: Record, key: str, letters: str, what: str) -> tuple[int, ...]:
    values = _typed(record.get(key), dict, f'"{key}" of {what}')
    return tuple(_whole(values.get(letter), f'"{key}.{letter}" of {what}') for letter in letters)


def _whole(value: Any, what: str) -> int:
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    if type(value) in (int, float) and 0 <= value < MAX_NUMBER and value == int(value):
        return int(value)
    raise _FaultError(f"{what} must be a whole number, 0 or more")


def _typed(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        words = {"dict": "an object", "list": "a list", "str": "text", "bool": "true or false"}
        raise _FaultError(f"{what} must be {words[kind.__name__]}")
    return value
