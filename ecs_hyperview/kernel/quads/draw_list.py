"""What has been drawn on the Canvas, as rows of numbers."""

from collections.abc import Callable
from math import ldexp, nan
from typing import Any, final

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Doubles, cclass, cfunc, doubles_of
from ecs_hyperview.kernel.quads.streaks import LARGEST_NUMBER

LINE, RECT, ROUND, STAMP, FILL, STROKE = range(6)
"""The kinds of row. A stamp is a picture or a text."""

SHAPE_RADIUS, SHAPE_WIDTH, SHAPE_Z, SHAPE_KIND, SHAPE_HUD, SHAPE_STYLE, SHAPE_COLOR = range(4, 11)
"""Before these are four numbers that depend on the kind. The colour is the first of four."""
SHAPE_COLUMNS = SHAPE_COLOR + 4

FIRST_ROOM = 64

FILLED = LARGEST_NUMBER
"""The width of a shape that is not a rim alone."""

_NO_COLOR = object()


@final
@cclass
class DrawList:
    """The rows are in the order of the calls. It takes plain numbers and colours by itself."""

    count: int
    rows: NDArray[np.float64]
    point_count: int
    points: NDArray[np.float64]
    """Of the paths, one after another. These two have room to spare."""
    stamps: dict[Any, int]
    """Numbers each picture and text."""
    _row_room: int
    _point_room: int
    _color: Any
    """That of the last row, if it is one that cannot change."""
    _row: Doubles
    _point: Doubles
    _rgba: Callable[[Any], Any]
    _style_of: Callable[..., Any]
    _rows_of: Callable[..., Any]

    def __init__(self, rgba: Any, style_of: Any, rows_of: Any) -> None:
        """`style_of(**style)` numbers a style. `rows_of` does all that is not plain."""
        self._rgba, self._style_of, self._rows_of = rgba, style_of, rows_of
        self.count, self.point_count, self.stamps = 0, 0, {}
        self.rows, self.points = np.empty((FIRST_ROOM, SHAPE_COLUMNS)), np.empty((FIRST_ROOM, 2))
        self._row_room, self._point_room, self._color = FIRST_ROOM, FIRST_ROOM, _NO_COLOR
        self._row, self._point = doubles_of(self.rows), doubles_of(self.points)

    @cfunc
    def add(self, kind: int, numbers: tuple[Any, ...], color: Any, style: dict[str, Any]) -> None:
        """The six `numbers` are a row's first. Each is one value, or an array with one a shape."""
        z: Any = 0.0
        hud: bool = False
        code = 0
        for name, value in style.items():
            if name == "z":
                z = value
            elif name == "hud":
                hud = bool(value)
            else:
                code = self._style_of(**style)
        self._reserve(1)
        row, at = self._row, self.count * SHAPE_COLUMNS
        is_plain: bool = True
        for column in range(SHAPE_Z + 1):
            row[at + column] = _number(numbers[column] if column < SHAPE_Z else z)
            is_plain = is_plain and abs(row[at + column]) <= LARGEST_NUMBER
        is_plain = is_plain and row[at + SHAPE_RADIUS] >= 0 and row[at + SHAPE_WIDTH] >= 0
        if is_plain and self._read_color(color, at + SHAPE_COLOR):
            row[at + SHAPE_KIND], row[at + SHAPE_HUD] = float(kind), 1.0 if hud else 0.0
            row[at + SHAPE_STYLE] = float(code)
            self.count += 1
            return
        self._color = _NO_COLOR
        table = self._rows_of(kind, (*numbers, z), (kind, hud, code), color)
        self._reserve(len(table))
        self.rows[self.count : self.count + len(table)] = table
        self.count += len(table)

    @cfunc
    def add_path(
        self, kind: int, points: Any, is_closed: bool, width: Any, color: Any, style: dict[str, Any]
    ) -> bool:
        """Returns false unless the points are plain: a list or tuple of pairs, or floats (n, 2)."""
        is_array: bool = type(points) is ndarray and points.dtype.kind in "fi"
        if not (
            points.shape[1:] == (2,) if is_array else type(points) is list or type(points) is tuple
        ):
            return False
        first = self.point_count
        count: int = len(points)
        if first + count + 1 > self._point_room:
            self.points = _grown(self.points, first, first + count + 1)
            self._point, self._point_room = doubles_of(self.points), len(self.points)
        point = self._point
        if is_array:
            self.points[first : first + count] = points
        for at in range(2 * first, 2 * (first + count), 2):
            if not is_array:
                point[at], point[at + 1] = _pair(points[at // 2 - first])
            if not (abs(point[at]) <= LARGEST_NUMBER and abs(point[at + 1]) <= LARGEST_NUMBER):
                return False
        if is_closed and count > 0:
            point[2 * (first + count)] = point[2 * first]
            point[2 * (first + count) + 1] = point[2 * first + 1]
            count += 1
        if count > 1:
            self.add(kind, (first, count - 1, 0.0, 0.0, 0.0, width), color, style)
            self.point_count += count
        return True

    @cfunc
    def _reserve(self, more: int) -> None:
        if self.count + more > self._row_room:
            self.rows = _grown(self.rows, self.count, self.count + more)
            self._row, self._row_room = doubles_of(self.rows), len(self.rows)

    @cfunc
    def _read_color(self, color: Any, at: int) -> bool:
        if color is self._color:
            for to in range(at, at + 4):
                self._row[to] = self._row[to - SHAPE_COLUMNS]
            return True
        is_plain: bool = _is_plain_color(color)
        try:
            channels: tuple[Any, ...] = color if is_plain else self._rgba(color)
        except (TypeError, ValueError):
            return False
        self._color = color if is_plain or type(color) is str else _NO_COLOR
        self._row[at + 3] = 255.0
        for channel in range(len(channels)):
            self._row[at + channel] = float(channels[channel])
        return True


@cfunc
def is_pair(point: Any) -> bool:
    """Whether it is a tuple or a list of two numbers."""
    x, y = _pair(point)
    return x == x and y == y


@cfunc
def _is_plain_color(color: Any) -> bool:
    if type(color) is not tuple or not 3 <= len(color) <= 4:
        return False
    channels: tuple[Any, ...] = color
    for channel in channels:
        if type(channel) is not int or not 0 <= _number(channel) <= 255:
            return False
    return True


@cfunc
def _pair(point: Any) -> tuple[float, float]:
    if type(point) is not tuple and type(point) is not list:
        return nan, nan
    pair: tuple[Any, ...] = tuple(point)
    return (_number(pair[0]), _number(pair[1])) if len(pair) == 2 else (nan, nan)


@cfunc
def _number(value: Any) -> float:
    """NaN if it is not one number."""
    return value if type(value) is float else _other_number(value)


@cfunc
def _other_number(value: Any) -> float:
    try:
        if type(value) is int:
            return float(value)
        return nan if isinstance(value, ndarray) else ldexp(value, 0)
    except (TypeError, ValueError, OverflowError):
        return nan


@cfunc
def _grown(table: Any, used: int, needed: int) -> Any:
    grown = np.empty((max(needed, 4 * used), table.shape[1]))
    grown[:used] = table[:used]
    return grown
