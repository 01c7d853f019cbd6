"""What has been drawn on the Canvas, as rows of numbers."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.paint import PAINT, rgba
from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.components.text import Text
from ecs_hyperview.geometry.arrays import Floats

LINE, RECT, ROUND, FILL, STROKE, PICTURE, TEXT = range(7)

FIELDS = {
    LINE: ("start x", "start y", "end x", "end y", "", "width"),
    RECT: ("left", "top", "right", "bottom", "radius", "width"),
    ROUND: ("x", "y", "start", "end", "radius", "width"),
    FILL: ("", "", "", "", "", ""),
    STROKE: ("", "", "", "", "", "width"),
    PICTURE: ("x", "y", "angle", "", "scale", "opacity"),
    TEXT: ("x", "y", "", "", "", ""),
}
"""The first numbers of each kind's row. The last two are never negative."""

FILLED = LARGEST
"""The width of a shape that is not a rim alone."""

RADIUS, WIDTH, Z, KIND, THING, HUD, STYLE, COLOR = range(4, 12)
"""The other columns. THING is a place in `DrawList.things`, and COLOR the first of four."""
COLUMNS = COLOR + 4

Anchor = tuple[float, float]

POINT_BYTES = 16

_pack = struct.Struct(f"{COLUMNS}d").pack


@dataclass(slots=True)
class DrawList:
    """The rows are in the order of the calls."""

    rows: bytearray = field(default_factory=bytearray)
    things: list[bytes | tuple[Picture | Text, Anchor]] = field(default_factory=list)
    """The points of each path as packed floats, and each picture and text."""

    def table(self) -> Floats:
        return np.frombuffer(bytes(self.rows)).reshape(-1, COLUMNS)

    def add(
        self,
        kind: int,
        numbers: Sequence[Any],
        color: Any,
        hud: bool,
        style: int,
        thing: Any = None,
    ) -> None:
        """`numbers` are those of FIELDS and z. Each is one value, or an array with one a shape."""
        rest = (kind, len(self.things), bool(hud), style)
        try:
            plain = math.hypot(*numbers) < 1.2 * LARGEST and numbers[4] >= 0 and numbers[5] >= 0
            row = _pack(*numbers, *rest, *rgba(color)) if plain else None
        except (TypeError, ValueError, OverflowError, DeprecationWarning):
            row = None
        self.rows += row or _rows(kind, numbers, rest, color).tobytes()
        if thing is not None:
            self.things.append(thing)


def _rows(kind: int, numbers: Sequence[Any], rest: Sequence[int], color: Any) -> Floats:
    """The slow way, for arrays, and to say what is wrong."""
    columns = [
        _column(name, value, 0 if place in (RADIUS, WIDTH) else -LARGEST)
        for place, (name, value) in enumerate(zip((*FIELDS[kind], "z"), numbers, strict=True))
    ]
    columns += [*map(np.asarray, rest), *_colors(color).T]
    lengths = sorted({len(column) for column in columns if column.ndim} - {1})
    if len(lengths) > 1:
        raise ValueError(
            f"Canvas: the arrays of one call have the lengths {lengths}; give just one"
        )
    table = np.empty((lengths[0] if lengths else 1, COLUMNS))
    for place, column in enumerate(columns):
        table[:, place] = column
    return table


def _column(name: str, value: Any, least: float) -> Floats:
    array = numbers_in(value)
    if array is None or array.ndim > 1 or (array < least).any():
        wanted = "a finite number" + ", 0 or more" * (least == 0)
        raise ValueError(
            f"Canvas: {name} is {value!r:.80}; it must be {wanted}, or a list of those"
        )
    return array


def _colors(color: Any) -> Floats:
    """(4,) or (n, 4)"""
    array = numbers_in(color)
    if array is not None and array.ndim == 2 and array.shape[1] in (3, 4):
        if ((array >= 0) & (array <= 255)).all():
            return np.pad(array, ((0, 0), (0, 4 - array.shape[1])), constant_values=255)
    elif PAINT.allows(color):
        return np.array(rgba(color), float)
    elif isinstance(color, list | tuple | np.ndarray) and all(map(PAINT.allows, color)):
        return np.array(list(map(rgba, color)), float).reshape(-1, 4)
    raise ValueError(
        f"Canvas: color is {color!r:.80}; it must be {PAINT.wanted}, or a list of those"
    )


def packed_points(points: Any) -> bytes | None:
    """A list of finite points as floats, without numpy. None for anything else."""
    if type(points) is list or type(points) is tuple:
        try:
            numbers = [number for x, y in points for number in (x, y)]
            if math.hypot(*numbers) <= LARGEST:
                return struct.pack(f"{len(numbers)}d", *numbers)
        except (TypeError, ValueError, OverflowError, DeprecationWarning):
            pass
    return None


def numbers_in(value: Any) -> Floats | None:
    """A copy as an array, or None unless it is all finite numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.dtype.kind not in "biuf":
        return None
    array = array.astype(float)
    return array if (np.abs(array) <= LARGEST).all() else None
