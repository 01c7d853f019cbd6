"""Mathematical functions that give the same bits on every machine.

Those of Python's `math` and of numpy differ in the last bit from one processor to the next, which
is enough to end a replay or an online game. Each of these takes numbers and returns a float, or
takes arrays, which broadcast as in numpy, and returns an array of float64. The result is within
2 ulp of the true value. Outside its domain a function returns NaN or an infinity, as C's does.
"""

from typing import Any, Protocol, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.kernel.elementary import functions

__all__ = [
    "atan2",
    "cos",
    "exp",
    "hypot",
    "length",
    "log",
    "multiply",
    "phase",
    "pow",
    "rect",
    "sin",
    "tan",
]


class _OfOne(Protocol):
    @overload
    def __call__(self, x: float, /) -> float: ...
    @overload
    def __call__(self, x: NDArray[Any] | list[Any], /) -> NDArray[np.float64]: ...


class _OfTwo(Protocol):
    @overload
    def __call__(self, a: float, b: float, /) -> float: ...
    @overload
    def __call__(self, a: NDArray[Any], b: ArrayLike, /) -> NDArray[np.float64]: ...
    @overload
    def __call__(self, a: float, b: NDArray[Any], /) -> NDArray[np.float64]: ...


class _OfVector(Protocol):
    @overload
    def __call__(self, z: complex, /) -> float: ...
    @overload
    def __call__(self, z: NDArray[Any], /) -> NDArray[np.float64]: ...


class _ToVector(Protocol):
    @overload
    def __call__(self, a: complex, b: complex, /) -> complex: ...
    @overload
    def __call__(self, a: NDArray[Any], b: ArrayLike, /) -> NDArray[np.complex128]: ...
    @overload
    def __call__(self, a: complex, b: NDArray[Any], /) -> NDArray[np.complex128]: ...


sin: _OfOne = functions.sin
"""`sin(x)` is the sine of an angle in radians."""
cos: _OfOne = functions.cos
"""`cos(x)` is the cosine of an angle in radians."""
tan: _OfOne = functions.tan
"""`tan(x)` is the tangent of an angle in radians."""
atan2: _OfTwo = functions.atan2
"""`atan2(y, x)` is the angle of the direction (x, y), from -pi to pi."""
exp: _OfOne = functions.exp
"""`exp(x)` is e to the power of x."""
log: _OfOne = functions.log
"""`log(x)` is the natural logarithm."""
pow: _OfTwo = functions.pow
"""`pow(x, y)` is x to the power of y. Use it in place of `**`, which calls the platform's."""
hypot: _OfTwo = functions.hypot
"""`hypot(x, y)` is the length of the vector (x, y)."""

length: _OfVector = functions.length
"""`length(z)` is the length of a complex number. Use it in place of `abs`."""
phase: _OfVector = functions.phase
"""`phase(z)` is the angle of a complex number, from -pi to pi."""
rect: _ToVector = functions.rect
"""`rect(radius, angle)` is the complex number of this length and angle."""
multiply: _ToVector = functions.multiply
"""`multiply(a, b)` is the product of complex arrays, which numpy's `*` rounds by processor."""
