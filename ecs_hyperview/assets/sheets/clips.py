"""A sheet's named animations, from Aseprite's tags or from numbered names."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ecs_hyperview.assets.parsing import FormatError

MAX_SHEET_FRAMES = 65_536
"""The most frames in a sheet, and in all of its animations together."""
DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")

_NUMBERED = re.compile(r"(?<!\d)(\d{1,9})(\.[A-Za-z]\w{0,9})?$")


@dataclass(frozen=True, slots=True)
class Clip:
    """A named animation."""

    order: tuple[int, ...]
    """Frame numbers, as played."""
    loop: bool = True


@dataclass(frozen=True, slots=True)
class Tag:
    """A run of frames that an artist named."""

    name: str
    first: int
    last: int
    direction: str
    repeat: int
    """0 is for ever. Each way of a ping-pong counts as one."""


def tagged_clips(tags: Sequence[Tag], count: int) -> dict[str, Clip]:
    """`count` is the number of frames in the sheet."""
    clips = {}
    room = MAX_SHEET_FRAMES
    for name, tag in zip(distinct([tag.name for tag in tags]), tags, strict=True):
        what = f"tag {tag.name!r}"
        if not tag.first <= tag.last < count:
            raise FormatError(f"{what} runs from frame {tag.first} to {tag.last}, of {count}")
        if tag.direction not in DIRECTIONS:
            raise FormatError(f"{what} has the unknown direction {tag.direction!r:.40}")
        room -= (tag.last - tag.first + 1) * max(tag.repeat, 1)
        if room < 0:
            raise FormatError(f"its tags play more than {MAX_SHEET_FRAMES:,} frames")
        clips[name] = _clip(tuple(range(tag.first, tag.last + 1)), tag.direction, tag.repeat)
    return clips


def distinct(names: Sequence[str]) -> list[str]:
    """Aseprite lets tags and slices share a name. The second "rest" becomes "rest (2)"."""
    taken, counts, result = set(names), dict.fromkeys(names, 0), []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name} ({counts[name]})" in taken:
            counts[name] += 1
        result.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    return result


def _clip(run: tuple[int, ...], direction: str, repeat: int) -> Clip:
    if direction.endswith("reverse"):
        run = run[::-1]
    if not direction.startswith("pingpong") or len(run) == 1:
        return Clip(run * max(repeat, 1), loop=not repeat)
    cycle = run + run[-2:0:-1]
    if not repeat:
        return Clip(cycle)
    return Clip((cycle * math.ceil(repeat / 2 + 1))[: repeat * (len(run) - 1) + 1], loop=False)


def numbered_clips(names: Sequence[str]) -> dict[str, Clip]:
    """Animations that the names imply: "walk_1.png" and "walk_2.png" make "walk"."""
    groups: dict[str, list[tuple[int, int]]] = {}
    for index, name in enumerate(names):
        if (split := split_number(name)) and split[0]:
            groups.setdefault(split[0], []).append((split[1], index))
    return {stem: Clip(tuple(n for _, n in sorted(group))) for stem, group in groups.items()}


def split_number(name: str) -> tuple[str, int] | None:
    """The stem of a name that ends in a number, and the number."""
    found = _NUMBERED.search(name)
    return (name[: found.start()].rstrip(" _-./"), int(found[1])) if found else None


def natural(name: str) -> tuple[list[str | int], str]:
    """A sort key that counts numbers as numbers, and ignores letter case."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
