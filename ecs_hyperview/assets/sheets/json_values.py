"""Typed values from a sheet's JSON, and the pivots, borders and slices among them."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

from ecs_hyperview.assets.clips import MAX_SHEET_FRAMES, distinct
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.assets.slices import Borders, Marks, SliceKey, borders_around, frame_size
from ecs_hyperview.components.picture import Region

MAX_NUMBER = 2**31
"""No place, size or time in a sheet is this large."""

Record: TypeAlias = dict[str, Any]
T = TypeVar("T")


def typed(value: Any, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        words = {"dict": "an object", "list": "a list", "str": "text", "bool": "true or false"}
        raise FormatError(f"{what} must be {words[kind.__name__]}")
    return value


def whole(value: Any, what: str, signed: bool = False) -> int:
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    least = -MAX_NUMBER if signed else 0
    if type(value) in (int, float) and least <= value < MAX_NUMBER and value == int(value):
        return int(value)
    raise FormatError(f"{what} must be a whole number{'' if signed else ', 0 or more'}")


def numbers(
    record: Record, key: str, parts: Sequence[str], what: str, signed: bool = False
) -> tuple[int, ...]:
    values = typed(record.get(key), dict, f'"{key}" of {what}')
    return tuple(whole(values.get(part), f'"{key}.{part}" of {what}', signed) for part in parts)


def json_marks(
    listed: Sequence[tuple[str, Record]], frames: Sequence[Region], slices: Any, start: int
) -> Marks:
    """`start` is the number that the slices' keys give to the first frame."""
    anchors: dict[int, tuple[float, float]] = {}
    borders: dict[int, Borders] = {}
    for number, (name, record) in enumerate(listed):
        what = f"frame {name!r}"
        if (pivot := record.get("anchor", record.get("pivot"))) is not None:
            x, y = map(typed(pivot, dict, f"the pivot of {what}").get, "xy")
            if not (isinstance(x, int | float) and isinstance(y, int | float)) or not (
                abs(x) < MAX_NUMBER and abs(y) < MAX_NUMBER
            ):
                raise FormatError(f'the pivot of {what} must have the numbers "x" and "y"')
            anchors[number] = (float(x), float(y))
        if "scale9Borders" in record:
            centre = numbers(record, "scale9Borders", "xywh", what)
            borders[number] = borders_around(centre, frame_size(frames[number]))
        elif "borders" in record:
            left, top, right, bottom = numbers(record, "borders", _SIDES, what)
            borders[number] = (left, top, right, bottom)
    return Marks(anchors, borders, _slices(slices, start))


_SIDES = ("left", "top", "right", "bottom")


def _slices(listed: Any, start: int) -> dict[str, list[SliceKey]]:
    names: list[str] = []
    slices: list[list[SliceKey]] = []
    room = MAX_SHEET_FRAMES
    for record in typed(listed, list, '"slices"'):
        name = typed(typed(record, dict, "a slice").get("name"), str, "a slice's name")
        what, keys = f"slice {name!r}", []
        for key in typed(record.get("keys"), list, f'"keys" of {what}'):
            if (room := room - 1) < 0:
                raise FormatError(f"its slices have more than {MAX_SHEET_FRAMES:,} keys")
            frame = whole(typed(key, dict, f"a key of {what}").get("frame", 0), f"a key of {what}")
            bounds = numbers(key, "bounds", "xywh", what, signed=True)
            centre = numbers(key, "center", "xywh", what, signed=True) if "center" in key else None
            pivot = numbers(key, "pivot", "xy", what, signed=True) if "pivot" in key else None
            keys.append(SliceKey(frame - start, bounds, centre, pivot))
        names.append(name)
        slices.append(keys)
    return dict(zip(distinct(names), slices, strict=True))
