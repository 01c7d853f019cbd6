"""Reads the cells that a game gives to `build_level`."""

from collections.abc import Iterable, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.maps.catalog import plain_value

MAX_VALUES = 65_536


def read_rows(name: str, cells: Any, most: int) -> tuple[list[Any], NDArray[np.intp]]:
    """Returns a layer's different values, and each cell's place among them as (rows, columns)."""
    if isinstance(cells, str):
        cells = cells.strip("\r\n").splitlines()
    if isinstance(cells, np.ndarray) and cells.ndim == 2 and cells.dtype != object:
        _check_size(name, cells.shape[0], cells.shape[1], most)
        found, index = np.unique(cells, return_inverse=True)
        return _checked(name, found.tolist()), index.reshape(cells.shape)
    rows = list(cells) if isinstance(cells, Iterable) else [cells]
    for number, row in enumerate(rows):
        if not isinstance(row, Sized) or getattr(row, "ndim", 1) != 1:
            raise ValueError(f"the cells of layer {name!r} must be rows of text or a 2D array")
        if len(row) != len(rows[0]):
            raise ValueError(
                f"the rows of layer {name!r} are ragged: row {number} has {len(row)} cells, "
                f"but row 0 has {len(rows[0])}"
            )
    shape = len(rows), len(rows[0]) if rows else 0
    _check_size(name, *shape, most)
    if all(isinstance(row, str) for row in rows):
        letters = np.frombuffer("".join(rows).encode("utf-32-le", "surrogatepass"), "<u4")
        used = np.bincount(letters) > 0
        values = list(map(chr, np.flatnonzero(used).tolist()))
        return _checked(name, values), (used.cumsum() - 1)[letters].reshape(shape)
    places: dict[Any, int] = {}
    try:
        flat = [places.setdefault(value, len(places)) for row in rows for value in row]
    except TypeError:
        raise ValueError(f"the cells of layer {name!r} must be rows of single values") from None
    return _checked(name, list(map(plain_value, places))), np.reshape(flat, shape)


def _check_size(name: str, rows: int, columns: int, most: int) -> None:
    if not 0 < rows * columns <= most:
        raise ValueError(
            f"layer {name!r} has {columns:,} by {rows:,} cells; it must have from 1 to {most:,}"
        )


def _checked(name: str, values: list[Any]) -> list[Any]:
    if len(values) > MAX_VALUES:
        raise ValueError(
            f"layer {name!r} has {len(values):,} different values; the limit is {MAX_VALUES:,}"
        )
    return values
