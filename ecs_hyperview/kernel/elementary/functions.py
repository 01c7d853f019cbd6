"""Applies each function to a number, or to every item of arrays that broadcast together."""

from typing import Any

import numpy as np

from ecs_hyperview.kernel.common.native import cfunc, cinline, doubles_of
from ecs_hyperview.kernel.common.trigonometry import arctangent, cos_sin
from ecs_hyperview.kernel.elementary.powers import exponential, logarithm, power
from ecs_hyperview.kernel.elementary.triangles import hypotenuse, tangent

_SIN, _COS, _TAN, _EXP, _LOG, _ATAN2, _POW, _HYPOT = range(8)
_REAL, _COMPLEX = np.dtype(np.float64), np.dtype(np.complex128)
_asarray, _empty = np.asarray, np.empty


def sin(x: Any, /) -> Any:
    return _sine(x) if _is_number(x) else _each(_SIN, x)


def cos(x: Any, /) -> Any:
    return _cosine(x) if _is_number(x) else _each(_COS, x)


def tan(x: Any, /) -> Any:
    return tangent(_number(x)) if _is_number(x) else _each(_TAN, x)


def exp(x: Any, /) -> Any:
    return exponential(_number(x), 0.0) if _is_number(x) else _each(_EXP, x)


def log(x: Any, /) -> Any:
    return logarithm(_number(x)) if _is_number(x) else _each(_LOG, x)


def atan2(y: Any, x: Any, /) -> Any:
    if _is_number(y) and _is_number(x):
        return arctangent(_number(y), _number(x))
    return _each_pair(_ATAN2, y, x)


def pow(x: Any, y: Any, /) -> Any:
    if _is_number(x) and _is_number(y):
        return power(_number(x), _number(y))
    return _each_pair(_POW, x, y)


def hypot(x: Any, y: Any, /) -> Any:
    if _is_number(x) and _is_number(y):
        return hypotenuse(_number(x), _number(y))
    return _each_pair(_HYPOT, x, y)


def length(z: Any, /) -> Any:
    if isinstance(z, complex) or _is_number(z):
        return hypotenuse(_number(z.real), _number(z.imag))
    return _each_point(_HYPOT, z)


def phase(z: Any, /) -> Any:
    if isinstance(z, complex) or _is_number(z):
        return arctangent(_number(z.imag), _number(z.real))
    return _each_point(_ATAN2, z)


def rect(radius: Any, angle: Any, /) -> Any:
    if _is_number(radius) and _is_number(angle):
        x, y = cos_sin(_number(angle))
        return complex(_number(radius) * x, _number(radius) * y)
    radii, angles, out = _broadcast(radius, angle, _REAL, _COMPLEX)
    lengths, turns, results = doubles_of(radii), doubles_of(angles), doubles_of(_parts(out))
    count: int = out.size
    radius_step: int = 1 if radii.size == count else 0
    angle_step: int = 1 if angles.size == count else 0
    for n in range(count):
        x, y = cos_sin(turns[n * angle_step])
        results[2 * n] = lengths[n * radius_step] * x
        results[2 * n + 1] = lengths[n * radius_step] * y
    return out if out.ndim else out.item()


def multiply(a: Any, b: Any, /) -> Any:
    first, second, out = _broadcast(a, b, _COMPLEX, _COMPLEX)
    left, right = doubles_of(_parts(first)), doubles_of(_parts(second))
    results = doubles_of(_parts(out))
    count: int = out.size
    left_step: int = 2 if first.size == count else 0
    right_step: int = 2 if second.size == count else 0
    for n in range(count):
        i, j = n * left_step, n * right_step
        results[2 * n] = left[i] * right[j] - left[i + 1] * right[j + 1]
        results[2 * n + 1] = left[i] * right[j + 1] + left[i + 1] * right[j]
    return out if out.ndim else out.item()


@cinline
def _is_number(value: Any) -> bool:
    return isinstance(value, (float, int))


@cinline
def _number(value: float) -> float:
    return float(value)


@cinline
def _sine(angle: float) -> float:
    return cos_sin(float(angle))[1]


@cinline
def _cosine(angle: float) -> float:
    return cos_sin(float(angle))[0]


@cfunc
def _each(function: int, x: Any) -> Any:
    given = _viewable(x, _REAL)
    out = _empty(given.shape)
    items, results = doubles_of(given), doubles_of(out)
    count: int = out.size
    if function == _SIN:
        for n in range(count):
            results[n] = _sine(items[n])
    elif function == _COS:
        for n in range(count):
            results[n] = _cosine(items[n])
    elif function == _TAN:
        for n in range(count):
            results[n] = tangent(items[n])
    elif function == _EXP:
        for n in range(count):
            results[n] = exponential(items[n], 0.0)
    else:
        for n in range(count):
            results[n] = logarithm(items[n])
    return out if count != 1 or out.ndim else out.item()


@cfunc
def _each_pair(function: int, a: Any, b: Any) -> Any:
    first, second, out = _broadcast(a, b, _REAL, _REAL)
    left, right, results = doubles_of(first), doubles_of(second), doubles_of(out)
    count: int = out.size
    left_step: int = 1 if first.size == count else 0
    right_step: int = 1 if second.size == count else 0
    if function == _HYPOT:
        for n in range(count):
            results[n] = hypotenuse(left[n * left_step], right[n * right_step])
    elif function == _ATAN2:
        for n in range(count):
            results[n] = arctangent(left[n * left_step], right[n * right_step])
    else:
        for n in range(count):
            results[n] = power(left[n * left_step], right[n * right_step])
    return out if count != 1 or out.ndim else out.item()


@cfunc
def _each_point(function: int, z: Any) -> Any:
    given = _viewable(z, _COMPLEX)
    out = _empty(given.shape)
    items, results = doubles_of(_parts(given)), doubles_of(out)
    count: int = out.size
    if function == _HYPOT:
        for n in range(count):
            results[n] = hypotenuse(items[2 * n], items[2 * n + 1])
    else:
        for n in range(count):
            results[n] = arctangent(items[2 * n + 1], items[2 * n])
    return out if count != 1 or out.ndim else out.item()


@cfunc
def _broadcast(a: Any, b: Any, kind: Any, result_kind: Any) -> tuple[Any, Any, Any]:
    """Two arrays, each of the result's shape or else a single number, and an array for that."""
    first, second = _viewable(a, kind), _viewable(b, kind)
    shape, other = first.shape, second.shape
    if shape and other and shape != other:
        first, second = np.broadcast_arrays(first, second)
        first, second, shape = first.copy(), second.copy(), first.shape
    return first, second, _empty(shape or other, result_kind)


@cfunc
def _viewable(values: Any, kind: Any) -> Any:
    """The values as an array that the loops can read. Text, for one, raises TypeError."""
    array = _asarray(values)
    if array.dtype is kind and array.flags.carray:
        return array
    return array.astype(kind, order="C", casting="same_kind")


@cfunc
def _parts(points: Any) -> Any:
    """The real and imaginary parts of a contiguous array, in turn, in the same memory."""
    return points.ravel().view(_REAL)
