"""Reads those arguments of the Canvas that are arrays, and says what is wrong with bad ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ecs_hyperview.components.material import BLEND
from ecs_hyperview.components.paint import PAINT, rgba
from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.quads.draw_list import (
    FILL,
    LINE,
    RECT,
    ROUND,
    SHAPE_COLUMNS,
    SHAPE_RADIUS,
    SHAPE_WIDTH,
    STAMP,
    STROKE,
    DrawList,
)
from ecs_hyperview.systems.render import blend_code

FIELDS = {
    LINE: ("start x", "start y", "end x", "end y", "", "width"),
    RECT: ("left", "top", "right", "bottom", "radius", "width"),
    ROUND: ("x", "y", "start", "end", "radius", "width"),
    STAMP: ("x", "y", "angle", "", "scale", "opacity"),
    FILL: ("", "", "", "", "", ""),
    STROKE: ("", "", "", "", "", "width"),
}
"""The first numbers of each kind's row. The last two are never negative."""


def new_draw_list() -> DrawList:
    return DrawList(rgba, _style, _rows)


def x_and_y(name: str, point: Any) -> Sequence[Any]:
    """Of one point, or of an array of points."""
    if isinstance(point, tuple | list) and len(point) == 2 and isinstance(point[0], float | int):
        return point
    array = _numbers_in(point)
    if array is not None and array.shape == (2,):
        return tuple(array.tolist())
    return tuple(points_in(point, name).T)


def points_in(points: Any, name: str = "points") -> Floats:
    array = _numbers_in(points)
    if array is None or (array.size and array.shape[1:] != (2,)):
        raise ValueError(f"Canvas: {name} is {points!r:.80}; give finite (x, y) points")
    return array.reshape(-1, 2)


def _style(
    z: Any = 0.0, hud: bool = False, blend: str = "normal", lit: bool = True, **others: Any
) -> int:
    if others:
        raise TypeError(f"Canvas: this call takes no keyword {next(iter(others))!r}")
    if not BLEND.allows(blend):
        raise ValueError(f"Canvas: blend is {blend!r}; it must be {BLEND.wanted}")
    return blend_code(blend, lit)


def _rows(kind: int, numbers: Sequence[Any], rest: Sequence[int], color: Any) -> Floats:
    """`numbers` are those of FIELDS and z, and `rest` the columns from there to the colour."""
    columns = [
        _column(name, value, 0 if place in (SHAPE_RADIUS, SHAPE_WIDTH) else -LARGEST)
        for place, (name, value) in enumerate(zip((*FIELDS[kind], "z"), numbers, strict=True))
    ]
    columns += [*map(np.asarray, rest), *_colors(color).T]
    lengths = sorted({len(column) for column in columns if column.ndim} - {1})
    if len(lengths) > 1:
        raise ValueError(
            f"Canvas: the arrays of one call have the lengths {lengths}; give just one"
        )
    table = np.empty((lengths[0] if lengths else 1, SHAPE_COLUMNS))
    for place, column in enumerate(columns):
        table[:, place] = column
    return table


def _column(name: str, value: Any, least: float) -> Floats:
    array = _numbers_in(value)
    if array is None or array.ndim > 1 or (array < least).any():
        wanted = "a finite number" + ", 0 or more" * (least == 0)
        raise ValueError(
            f"Canvas: {name} is {value!r:.80}; it must be {wanted}, or a list of those"
        )
    return array


def _colors(color: Any) -> Floats:
    """(4,) or (n, 4)"""
    array = _numbers_in(color)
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


def _numbers_in(value: Any) -> Floats | None:
    """A copy as an array, or None unless it is all finite numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.dtype.kind not in "biuf":
        return None
    array = array.astype(float)
    return array if (np.abs(array) <= LARGEST).all() else None
