"""One field of many Gobs as an array, checked, and converted again only when it has changed.

Comparing a list with the last frame's is far cheaper than converting it, and most rarely change.
"""

import struct
from collections.abc import Callable
from operator import is_
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.tracker import layout
from ecs_hyperview.geometry.arrays import Floats, Ints

_T = TypeVar("_T")


def read_fields(gobs: list[Gob]) -> dict[str, list[Any]]:
    """Every field of every Gob."""
    names, read = layout(Gob)
    values = read(gobs)
    return {name: values[at :: len(names)] for at, name in enumerate(names) if name}


class Memo(Generic[_T]):
    """Calls a function of arrays again only when it is given other arrays than last time."""

    def __init__(self, function: Callable[..., _T]) -> None:
        self._function = function
        self._latest: tuple[tuple[Any, ...], _T] | None = None

    def __call__(self, *arrays: NDArray[Any]) -> _T:
        if self._latest is None or not all(map(is_, arrays, self._latest[0])):
            self._latest = arrays, self._function(*arrays)
        return self._latest[1]


class OutOfRangeError(ValueError):
    """Some Gob's field is bad. The caller finds which, to name it."""


class Column:
    """Remembers the latest values and their array, which callers must not write to."""

    def __init__(self, field: str, convert: Callable[[str, list[Any]], NDArray[Any]]) -> None:
        self._field, self._convert = field, convert
        self._values: list[Any] | None = None
        self._array: NDArray[Any] = np.empty(0)

    def __call__(self, values: list[Any]) -> NDArray[Any]:
        if not _same(values, self._values):
            try:
                self._array = self._convert(self._field, values)
                self._values = values
            except TypeError:
                # A list or an array can change in place, unseen, so it is never remembered.
                self._values = None
                self._array = self._convert(self._field, list(map(_frozen, values)))
        return self._array


def numbers(field: str, values: list[Any]) -> Floats:
    """For a number that may differ from Gob to Gob. Its range must be one interval."""
    try:
        array = np.frombuffer(struct.pack(f"{len(values)}d", *values))
    except (struct.error, OverflowError):
        raise OutOfRangeError(field) from None
    rule = CHECKED[Gob][field]
    if values and not (rule.allows(array.min()) and rule.allows(array.max())):
        raise OutOfRangeError(field)
    return array


def flags(field: str, values: list[Any]) -> NDArray[np.bool_]:
    return np.frombuffer(struct.pack(f"{len(values)}?", *values), np.bool_)


def few(field: str, values: list[Any]) -> Floats:
    """For numbers or tuples of which many Gobs share each. None becomes NaN."""
    # Comparing finds that all are one object much sooner than hashing each would.
    alike = _same(values, values[:1] * len(values))
    distinct = {
        value: code for code, value in enumerate(dict.fromkeys(values[:1] if alike else values))
    }
    if not all(map(CHECKED[Gob][field].allows, distinct)):
        raise OutOfRangeError(field)
    return np.array(list(distinct), float).take(_codes(distinct, values), axis=0)


class Images:
    """The Gobs' images as pictures and sizes. A Gob with nothing to draw has index -1."""

    def __init__(self) -> None:
        self.pictures: list[Picture] = []
        self.index: Ints = np.empty(0, np.intp)
        self.width: Floats = np.empty(0)
        self.height: Floats = np.empty(0)
        self._values: list[Any] | None = None
        self._version: tuple[Assets, int] | None = None

    def read(self, values: list[Any], assets: Assets) -> None:
        version = (assets, assets.version)
        if version == self._version and _same(values, self._values):
            return
        # By identity, because hashing a made picture reads every one of its fields.
        identities = list(map(id, values))
        found: dict[Picture, int] = {}
        codes = {}
        for identity, image in dict(zip(identities, values, strict=True)).items():
            if image is None or not assets.ready(image):
                codes[identity] = -1
            else:
                codes[identity] = found.setdefault(assets.get(image), len(found))
        self.pictures, self.index = list(found), _codes(codes, identities)
        self.width = np.array([*(picture.width for picture in found), 0.0])[self.index]
        self.height = np.array([*(picture.height for picture in found), 0.0])[self.index]
        self._values, self._version = values, version


def _codes(codes: dict[Any, int], keys: list[Any]) -> Ints:
    if len(codes) == 1:
        return np.full(len(keys), codes[keys[0]], np.intp)
    return np.fromiter(map(codes.__getitem__, keys), np.intp, len(keys))


def _same(values: list[Any], before: list[Any] | None) -> bool:
    try:
        return values == before
    except ValueError:  # One of them holds a numpy array.
        return False


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list | np.ndarray) else value
