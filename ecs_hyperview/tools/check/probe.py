"""What instrumented code calls. It notes each hazard that is met, and can falsify its result."""

import math
import operator
import random
from collections import Counter, deque
from collections.abc import Callable, Container
from datetime import date, datetime, timedelta
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

import numpy as np

from ecs_hyperview.tools.check import hazards
from ecs_hyperview.tools.check.hazards import Cause, Hazard

_Function = Callable[..., Any]

_KEYED = (BuiltinFunctionType, FunctionType, np.ufunc, type(np.dot), type)
"""The kinds of callable that can be looked up without running the game's own `__hash__`."""
_ORDERING = {list, tuple, iter, enumerate, zip, map, filter, min, max, sorted, deque, dict.fromkeys}
_ORDERING_METHODS = {"join", "extend"}
_SHARED_GENERATORS = (vars(random)["random"].__self__, vars(np.random)["rand"].__self__)
_EPOCH = datetime(2024, 5, 6, 7, 8, 9)


class RunProbe:
    """Serves one run. A site is the number of an expression in the game's source.

    Left alone, it makes every hazard repeat: the clock follows the steps, and chance is seeded.
    """

    def __init__(self, kept: dict[Any, Any], falsified: Container[int], error: float) -> None:
        """`kept` is shared by all runs. A falsified number is off by the share `error`."""
        self.met: dict[int, Hazard] = {}
        self._kept, self._falsified, self._error = kept, falsified, error
        self._calls = Counter[int]()
        self._step, self._seeded = 0, False
        self._other_generators = random.Random(1), np.random.RandomState(1)

    def begin_step(self, step: int) -> None:
        """Step 0 is the building of the game."""
        self._step, self._seeded = step, False
        self._calls.clear()
        for generator in _SHARED_GENERATORS:
            generator.seed(step)

    def callee(self, site: int, function: Any) -> Any:
        """What to call in place of `function`."""
        kind, owner = type(function), None
        if kind is BuiltinFunctionType or kind is MethodType or kind is type(np.random.rand):
            owner = getattr(function, "__self__", None)
        if owner is _SHARED_GENERATORS[0] or owner is _SHARED_GENERATORS[1]:
            return partial(self._draw, site, function)
        if type(owner) is random.SystemRandom:
            return partial(self._call, site, hazards.UNSEEDED, function)
        if type(owner) is random.Random and function.__name__ in hazards.DISTRIBUTIONS:
            return partial(self._call, site, hazards.OWN_DISTRIBUTION, function)
        if type(owner) is set and function.__name__ == "pop":
            return partial(self._pop, site, owner)
        if type(owner) in (str, list, deque) and function.__name__ in _ORDERING_METHODS:
            return partial(self._in_order, site, function)
        if function is random.Random or function is np.random.default_rng:
            return partial(self._generator, site, function)
        if kind not in _KEYED:
            return function
        if hazard := hazards.FUNCTIONS.get(function):
            return partial(self._call, site, hazard, function)
        if function in _ORDERING:
            return partial(self._in_order, site, function)
        special = _BY_ARGUMENT.get(function)
        return function if special is None else partial(special, self, site)

    def iterable(self, site: int, items: Any) -> Any:
        """What to iterate over in place of `items`."""
        if type(items) not in (set, frozenset) or len(items) < 2:
            return items
        try:
            ordered = sorted(items)
        except TypeError:
            ordered = sorted(items, key=repr)
        return ordered[::-1] if self._meet(site, hazards.SET_ORDER) else ordered

    def power(self, site: int, base: Any, exponent: Any, modulus: Any = None) -> Any:
        result = pow(base, exponent, modulus)
        if not _is_inexact(result):
            return result
        if isinstance(base, np.ndarray):
            is_exact = np.ndim(exponent) == 0 and exponent in (-1, 0, 0.5, 1, 2)
        else:
            whole = not isinstance(result, np.ndarray | complex) and exponent % 1 == 0
            is_exact = whole and (base in (0.5, 2) or (base % 1 == 0 and 0 <= exponent <= 3))
        return result if is_exact else self._rounded(site, hazards.POWER, result)

    def product(self, site: int, a: Any, b: Any) -> Any:
        result = a * b
        if type(result) is np.ndarray and _is_slanted(a) and _is_slanted(b):
            return self._rounded(site, hazards.COMPLEX_PRODUCT, result)
        return result

    def matrix_product(self, site: int, a: Any, b: Any) -> Any:
        return self._rounded(site, hazards.MATRIX_PRODUCT, operator.matmul(a, b))

    def absolute(self, site: int, value: Any, *more: Any, **named: Any) -> Any:
        result = (
            np.abs(value, *more, **named) if more or named or type(value) is list else abs(value)
        )
        is_complex = isinstance(value, complex | np.ndarray) and np.iscomplexobj(value)
        return self._rounded(site, hazards.LENGTH, result) if is_complex else result

    def total(self, site: int, items: Any, start: Any = 0) -> Any:
        """Python 3.12 began to compensate the rounding in `sum`."""
        values = list(items)
        result = sum(values, start)
        if type(result) is float and math.isfinite(result):
            plain = start
            for value in values:
                plain += value
            if plain != math.fsum([start, *values]):
                return self._rounded(site, hazards.FLOAT_SUM, result)
        return result

    def hashed(self, site: int, value: Any) -> int:
        is_false = isinstance(value, str | bytes) and self._meet(site, hazards.SALTED_HASH)
        return hash((value, 1) if is_false else value)

    def _meet(self, site: int, hazard: Hazard) -> bool:
        """Notes a hazard, and returns whether to falsify it."""
        self.met[site] = hazard
        return site in self._falsified

    def _rounded(self, site: int, hazard: Hazard, result: Any) -> Any:
        if isinstance(result, tuple):
            return tuple(self._rounded(site, hazard, part) for part in result)
        if _is_inexact(result) and self._meet(site, hazard):
            return result * (1 - self._error)
        return result

    def _call(self, site: int, hazard: Hazard, function: _Function, /, *a: Any, **k: Any) -> Any:
        result = function(*a, **k)
        if hazard.cause is Cause.ROUNDING:
            return self._rounded(site, hazard, result)
        is_false = self._meet(site, hazard)
        if hazard.cause is Cause.CLOCK:
            return _reading(result, 12345.678 + 37.3 * self._step if is_false else self._step / 60)
        if function is id:
            return result ^ 0x5A5A5 if is_false else result
        self._calls[site] += 1
        key = site, self._step, self._calls[site]
        return result if is_false else self._kept.setdefault(key, result)

    def _draw(self, site: int, method: Any, /, *arguments: Any, **named: Any) -> Any:
        name = method.__name__
        if name == "seed":
            # What follows repeats, until the step ends and a save could come between.
            self._seeded = any(seed is not None for seed in (*arguments, *named.values()))
            return method(*arguments, **named) if self._seeded else None
        if not self._seeded and self._meet(site, hazards.USE_RANDOM):
            method = getattr(self._other_generators[method.__self__ is _SHARED_GENERATORS[1]], name)
        return method(*arguments, **named)

    def _generator(self, site: int, make: _Function, /, *arguments: Any, **named: Any) -> Any:
        if any(seed is not None for seed in (*arguments, *named.values())):
            return make(*arguments, **named)
        return make(2 * self._step + self._meet(site, hazards.UNSEEDED))

    def _in_order(self, site: int, function: _Function, /, *arguments: Any, **named: Any) -> Any:
        compares_whole_sets = function in (min, max) and len(arguments) > 1
        sorts_by_value = function in (min, max, sorted) and named.get("key") is None
        if compares_whole_sets or sorts_by_value:
            return function(*arguments, **named)
        return function(*(self.iterable(site, each) for each in arguments), **named)

    def _pop(self, site: int, items: set[Any]) -> Any:
        for first in self.iterable(site, items):
            items.remove(first)
            return first
        return items.pop()


_BY_ARGUMENT: dict[Any, _Function] = {
    abs: RunProbe.absolute,
    np.abs: RunProbe.absolute,
    hash: RunProbe.hashed,
    pow: RunProbe.power,
    sum: RunProbe.total,
}
"""The functions that are hazards for some arguments only."""


def _is_inexact(value: Any) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "fc"
    return isinstance(value, float | complex)


def _is_slanted(value: Any) -> bool:
    """Whether a complex value lies off both axes. Only then does a fused multiply-add matter."""
    return bool(np.iscomplexobj(value) and np.any((np.real(value) != 0) & (np.imag(value) != 0)))


def _reading(real: Any, seconds: float) -> Any:
    """A clock's reading at this time, of the same type as its real one."""
    if isinstance(real, datetime):
        return (_EPOCH + timedelta(seconds=seconds)).replace(tzinfo=real.tzinfo)
    if isinstance(real, date):
        return _EPOCH.date() + timedelta(days=seconds // 100)
    return 1000 + seconds if isinstance(real, float) else round((1000 + seconds) * 1e9)
