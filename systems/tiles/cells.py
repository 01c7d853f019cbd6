"""The cells of a layer as an array, and as the text in which they are saved."""

import binascii
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.lattice import MAX_CELLS, Numbers

PATCH = 16
"""Cells along a side of the squares in which edits are kept. Saves depend on it."""
_QUICK_COMPRESSION = 1
_SMALL_TABLES = 9, 2
"""zlib's window and memory level. Setting up its usual ones takes longer than packing a patch."""


def pack_cells(numbers: Numbers, *, is_patch: bool = False) -> str:
    """Returns an array as text, in the least size of integer that holds it."""
    if numbers.dtype != np.uint8:
        numbers = numbers.astype(np.min_scalar_type(numbers.max(initial=0)).newbyteorder("<"))
    packer = zlib.compressobj(
        _QUICK_COMPRESSION, zlib.DEFLATED, *(_SMALL_TABLES if is_patch else ())
    )
    packed = packer.compress(numbers.tobytes()) + packer.flush()
    return binascii.b2a_base64(packed, newline=False).decode("ascii")


def unpack_cells(text: str, rows: int, columns: int) -> Numbers:
    """The inverse of `pack_cells`. Raises ValueError if the text holds anything else."""
    count = rows * columns
    if not 0 <= count <= MAX_CELLS:
        raise ValueError(f"a layer may have up to {MAX_CELLS:,} cells")
    try:
        raw = zlib.decompressobj().decompress(binascii.a2b_base64(text), 4 * count + 1)
    except zlib.error as error:
        raise ValueError(error) from None
    if len(raw) not in (count, 2 * count, 4 * count):
        raise ValueError(f"{len(raw):,} bytes are not {columns} by {rows} cells")
    return np.frombuffer(raw, f"<u{len(raw) // count if count else 1}").reshape(rows, columns)


def unpack_patch(key: str, text: str) -> tuple[int, int, Numbers]:
    """Returns a patch's first column and row, and its cells."""
    column, row = _corner(key)
    return column, row, unpack_cells(text, PATCH, PATCH)


class CellArray:
    """A layer's cells as they were loaded, with patches over them. It grows to hold those."""

    def __init__(self, base: Numbers, column: int, row: int) -> None:
        self.numbers = base
        """As they are now, (rows, columns)."""
        self.column, self.row = column, row
        """Where the first of `numbers` lies."""
        self.patches: dict[str, str] = {}
        self._base = base, column, row

    def at(self, column: int, row: int) -> int:
        """Returns a cell's number, which is 0 outside."""
        return _at(self.numbers, column - self.column, row - self.row)

    def gather(self, columns: NDArray[np.intp], rows: NDArray[np.intp]) -> Numbers:
        """Returns `at` for arrays that broadcast together."""
        x, y, (height, width) = columns - self.column, rows - self.row, self.numbers.shape
        inside = ((x >= 0) & (x < width)) & ((y >= 0) & (y < height))
        if not self.numbers.size:
            return np.zeros(inside.shape, self.numbers.dtype)
        found: Numbers = self.numbers[y % height, x % width] * inside
        return found

    def put(self, column: int, row: int, number: int) -> str:
        """Changes a cell, and returns the key of the patch that it lies in."""
        x, y, numbers = column - self.column, row - self.row, self.numbers
        is_inside = 0 <= y < numbers.shape[0] and 0 <= x < numbers.shape[1]
        if is_inside and numbers is not self._base[0] and not number >> 8 * numbers.itemsize:
            numbers[y, x] = number
        else:
            self._write(np.array([column]), np.array([row]), np.array([number], np.uint32))
        left, top = column - column % PATCH, row - row % PATCH
        key, square = f"{left},{top}", _patch(self.numbers, left - self.column, top - self.row)
        was = _at(self._base[0], column - self._base[1], row - self._base[2])
        if number == was and np.array_equal(square, self._as_loaded(left, top)):
            self.patches.pop(key, None)
        else:
            self.patches[key] = pack_cells(square, is_patch=True)
        return key

    def follow(self, patches: Mapping[str, str]) -> list[tuple[int, int, int]]:
        """Takes these patches. Returns the column, row and old number of each changed cell."""
        changes: list[tuple[int, int, int]] = []
        if self.patches == patches:
            return changes
        for key in sorted({key for key, _ in self.patches.items() ^ patches.items()}):
            left, top = _corner(key)
            new = unpack_patch(key, patches[key])[2] if key in patches else None
            new = self._as_loaded(left, top) if new is None else new
            old = _patch(self.numbers, left - self.column, top - self.row).copy()
            rows, columns = np.nonzero(old != new)
            if len(rows):
                self._write(left + columns, top + rows, new[rows, columns])
                found = left + columns, top + rows, old[rows, columns]
                changes += zip(*(each.tolist() for each in found), strict=True)
        self.patches = dict(patches)
        return changes

    def patched(self) -> list[tuple[int, int, int]]:
        """Returns the column, row and number of each cell of each patch."""
        corners, steps = map(_corner, self.patches), range(PATCH)
        cells = ((left + x, top + y) for left, top in corners for x in steps for y in steps)
        return [(*cell, self.at(*cell)) for cell in cells]

    def _as_loaded(self, left: int, top: int) -> Numbers:
        base, column, row = self._base
        return _patch(base, left - column, top - row)

    def _write(self, columns: NDArray[np.intp], rows: NDArray[np.intp], numbers: Numbers) -> None:
        if not self.numbers.size:
            self.column, self.row = int(columns[0]), int(rows[0])
        x, y = columns - self.column, rows - self.row
        height, width = self.numbers.shape
        left, right = max(-int(x.min()), 0), max(int(x.max()) + 1 - width, 0)
        top, bottom = max(-int(y.min()), 0), max(int(y.max()) + 1 - height, 0)
        kind = np.promote_types(self.numbers.dtype, np.min_scalar_type(numbers.max()))
        if left or right or top or bottom:
            if (left + width + right) * (top + height + bottom) > MAX_CELLS:
                raise ValueError(f"a layer may have up to {MAX_CELLS:,} cells")
            self.numbers = np.pad(self.numbers, ((top, bottom), (left, right)))
            self.column, self.row = self.column - left, self.row - top
        if kind != self.numbers.dtype or self.numbers is self._base[0]:
            self.numbers = self.numbers.astype(kind)
        self.numbers[y + top, x + left] = numbers


def _corner(key: str) -> tuple[int, int]:
    column, row = map(int, key.split(","))
    if column % PATCH or row % PATCH or max(abs(column), abs(row)) > 2**31:
        raise ValueError(f"no patch starts at {key!r}")
    return column, row


def _at(numbers: Numbers, x: int, y: int) -> int:
    rows, columns = numbers.shape
    return numbers.item(y, x) if 0 <= y < rows and 0 <= x < columns else 0


def _patch(numbers: Numbers, x: int, y: int) -> Numbers:
    """The square with this top left, which is 0 outside. It may be a view."""
    if 0 <= y <= numbers.shape[0] - PATCH and 0 <= x <= numbers.shape[1] - PATCH:
        return numbers[y : y + PATCH, x : x + PATCH]
    square = np.zeros((PATCH, PATCH), numbers.dtype)
    part = numbers[max(y, 0) : max(y + PATCH, 0), max(x, 0) : max(x + PATCH, 0)]
    square[max(-y, 0) :, max(-x, 0) :][: len(part), : part.shape[1]] = part
    return square
