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

FILLED = LARGEST_NUMBER
"""The width of a shape that is not a rim alone."""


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
    _row: Doubles
    _point: Doubles
    _rgba: Callable[[Any], Any]
    _style_of: Callable[..., Any]
    _rows_of: Callable[..., Any]

    def __init__(self, rgba: Any, style_of: Any, rows_of: Any) -> None:
        """`style_of(**style)` gives z, hud and the style. `rows_of` does all that is not plain."""
        self._rgba, self._style_of, self._rows_of = rgba, style_of, rows_of
        self.count, self.point_count, self.stamps = 0, 0, {}
        self.rows, self.points = np.empty((16, SHAPE_COLUMNS)), np.empty((16, 2))
        self._row, self._point = doubles_of(self.rows), doubles_of(self.points)

    def add(self, kind: int, numbers: tuple[Any, ...], color: Any, style: dict[str, Any]) -> None:
        """The six `numbers` are a row's first. Each is one value, or an array with one a shape."""
        z: Any = 0.0
        hud: Any = False
        code = 0
        if len(style) > 0:
            if len(style) == ("z" in style) + ("hud" in style):
                z, hud = style.get("z", z), style.get("hud", hud)
            else:
                z, hud, code = self._style_of(**style)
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
        table = self._rows_of(kind, (*numbers, z), (kind, bool(hud), code), color)
        self._reserve(len(table))
        self.rows[self.count : self.count + len(table)] = table
        self.count += len(table)

    def add_path(
        self, kind: int, points: Any, is_closed: bool, width: Any, color: Any, style: dict[str, Any]
    ) -> bool:
        """Returns false unless the points are plain: a list or tuple of pairs, or floats (n, 2)."""
        is_array: bool = type(points) is ndarray and points.dtype.kind in "fi"
        if not (points.shape[1:] == (2,) if is_array else type(points) in (list, tuple)):
            return False
        first = self.point_count
        count: int = len(points)
        if first + count + 1 > len(self.points):
            self.points = _grown(self.points, first, first + count + 1)
            self._point = doubles_of(self.points)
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
        if self.count + more > len(self.rows):
            self.rows = _grown(self.rows, self.count, self.count + more)
            self._row = doubles_of(self.rows)

    @cfunc
    def _read_color(self, color: Any, at: int) -> bool:
        if not _is_plain_color(color):
            try:
                color = self._rgba(color)
            except (TypeError, ValueError):
                return False
        channels: tuple[Any, ...] = color
        self._row[at + 3] = 255.0
        for channel in range(len(channels)):
            self._row[at + channel] = float(channels[channel])
        return True


def plain_line(start: Any, end: Any, width: Any) -> tuple[Any, ...] | None:
    """The numbers of a line between two pairs of plain numbers, or else None."""
    x0, y0 = _pair(start)
    x1, y1 = _pair(end)
    if x0 == x0 and y0 == y0 and x1 == x1 and y1 == y1:
        return start[0], start[1], end[0], end[1], 0.0, width
    return None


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
    if (type(point) is tuple or type(point) is list) and len(point) == 2:
        return _number(point[0]), _number(point[1])
    return nan, nan


@cfunc
def _number(value: Any) -> float:
    """NaN if it is not one number."""
    if type(value) is float:
        return value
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
