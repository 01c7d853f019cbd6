"""What C has and Python lacks. The build puts native.pxi in the place of this module.

A view gives loops the items of an array, flattened. Compiled, it is a bare pointer: it has no
length, and does not keep its array alive.
"""

from math import floor as _floor
from math import inf, isfinite, sqrt
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "INFINITY",
    "Bits",
    "Bytes",
    "Doubles",
    "Longs",
    "Masks",
    "bytes_of",
    "cclass",
    "ceil",
    "cfunc",
    "cinline",
    "doubles_of",
    "floor",
    "isfinite",
    "longs_of",
    "masks_of",
    "sqrt",
    "whole",
]

_Marked = TypeVar("_Marked")

INFINITY = inf

Bits: TypeAlias = int
"""An unsigned number of 64 bits."""

if TYPE_CHECKING:
    Doubles: TypeAlias = memoryview[float]
    Longs: TypeAlias = memoryview[int]
    Masks: TypeAlias = memoryview[int]
    Bytes: TypeAlias = memoryview[int]
else:
    Doubles = Longs = Masks = Bytes = memoryview


def cfunc(function: _Marked) -> _Marked:
    """Marks a function or method as C's: cheap to call, and callable only within its unit."""
    return function


def cinline(function: _Marked) -> _Marked:
    """Marks a module's function as a `cfunc` that never raises, for its callers to inline."""
    return function


def cclass(kind: _Marked) -> _Marked:
    """Marks a class as an extension type, whose annotated attributes are the fields of a struct."""
    return kind


def doubles_of(array: NDArray[np.float64]) -> Doubles:
    """A view of a writable, C-contiguous array of float64."""
    return _flat(array, np.float64)


def longs_of(array: NDArray[np.int64]) -> Longs:
    """A view of a writable, C-contiguous array of int64."""
    return _flat(array, np.int64)


def masks_of(array: NDArray[np.uint64]) -> Masks:
    """A view of a writable, C-contiguous array of uint64."""
    return _flat(array, np.uint64)


def bytes_of(array: NDArray[np.uint8] | NDArray[np.bool_]) -> Bytes:
    """A view of a writable, C-contiguous array of uint8 or bool."""
    return _flat(array.view(np.uint8) if array.dtype == np.bool_ else array, np.uint8)


def whole(value: float) -> int:
    """`int(value)` without a Python object. The value must be finite, and fit in 64 bits."""
    return int(value)


def floor(value: float) -> float:
    return float(_floor(value)) if value and isfinite(value) else value


def ceil(value: float) -> float:
    return -floor(-value)


def _flat(array: NDArray[Any], kind: type) -> "memoryview[Any]":
    if array.dtype != kind or not array.flags.c_contiguous or not array.flags.writeable:
        raise ValueError(f"the kernel needs a writable, C-contiguous array of {kind.__name__}")
    return array.reshape(-1).data
