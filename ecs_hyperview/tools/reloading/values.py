"""Describes values so that builds can be compared, and carries them from a trial to the game."""

import copy
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from enum import Enum
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.world import World, present_resources
from ecs_hyperview.saves.layout import UNSET, fill, is_open, layout_of
from ecs_hyperview.systems.ui import Widget
from ecs_hyperview.tools.reloading.functions import (
    Functions,
    Variable,
    cells_of,
    remade,
    target_of,
)

_PLAIN = frozenset((float, str, bool, bytes, complex, type(None)))
_SEQUENCES = (list, tuple, deque)
MAX_DEPTH = 40


class Described(NamedTuple):
    """An object, by the descriptions of its fields."""

    kind: str
    fields: dict[str, Any]


def name_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def fields_of(value: Any) -> dict[str, Any] | None:
    """None for an object that is not made of its attributes, or is a library's own affair."""
    kind = type(value)
    if isinstance(value, type | World | ModuleType | Enum) or (layout := layout_of(kind)) is None:
        return None
    if not (is_open(kind) or isinstance(value, Widget)):
        return None
    held = {name: getattr(value, name, UNSET) for name in layout.names} | layout.extras(value)
    return {name: it for name, it in held.items() if it is not UNSET}


def content_of(cell: CellType) -> Any:
    with suppress(ValueError):
        return cell.cell_contents
    return UNSET


class Describer:
    """A description is plain data, equal for equal values of any build or version of the code."""

    def __init__(
        self, functions: Functions, worlds: Iterable[World], ids: dict[int, int] | None = None
    ) -> None:
        """`ids` has the living entity for each of a trial's."""
        self.functions: dict[int, FunctionType] = {}
        """Those of the game that it has met, by `id`."""
        self.classes: dict[str, type] = {}
        self._lineage, self._ids = functions.lineage, ids or {}
        self._known: dict[int, tuple[object, Any]] = {}
        self._depth = 0
        for world in worlds:
            for resource in present_resources(world):
                self._known[id(resource)] = resource, ("resource", name_of(type(resource)))
            for entity in world.table().entities:
                owner = self._ids.get(entity, entity)
                for kind, part in world.components(entity).items():
                    if (layout := layout_of(kind)) and not layout.is_value:
                        self._known[id(part)] = part, ("component", owner, kind.__name__)

    def __call__(self, value: Any) -> Any:
        """A component or a resource is described by its place."""
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind is int:
            return self._ids.get(value, value)
        if id(value) not in self._known:
            self._known[id(value)] = value, "itself"
            self._known[id(value)] = value, self.content(value)
        return self._known[id(value)][1]

    def content(self, value: Any) -> Any:
        self._depth += 1
        try:
            return self._describe(value) if self._depth < MAX_DEPTH else "deep"
        finally:
            self._depth -= 1

    def _describe(self, value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN or kind is int:
            return self(value)
        if kind in _SEQUENCES:
            return tuple(map(self, value))
        if isinstance(value, dict):
            if all(type(key) is str for key in value):
                return {key: self(it) for key, it in value.items()}
            return ("dict", *((self(key), self(it)) for key, it in value.items()))
        if kind in (set, frozenset):
            return ("set", *sorted(map(self, value), key=repr))
        if isinstance(value, type):
            self.classes[name_of(value)] = value
            return "class", name_of(value)
        if callable(value) and (described := self._callable(value)):
            return described
        if isinstance(value, Enum):
            return name_of(kind), value.name or value.value
        if isinstance(value, np.ndarray | np.generic):
            return "array", value.shape, value.tobytes()
        if (fields := fields_of(value)) is not None:
            self.classes[name := name_of(kind)] = kind
            return Described(name, {name: self(it) for name, it in fields.items()})
        is_handle = prefix_of(kind) or isinstance(value, World)
        text = "" if is_handle else repr(value)
        return name_of(kind), "" if " at 0x" in text else text

    def _callable(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            if lineage := self._lineage(value):
                self.functions[id(value)] = value
                return lineage, self(target_of(value).__defaults__)
            return value.__qualname__, *(self(content_of(it)) for it in value.__closure__ or ())
        if isinstance(value, MethodType):
            owner = value.__self__
            if not prefix_of(type(owner)):
                self(owner)  # For the functions and classes in it.
            return "method", self(value.__func__), name_of(type(owner))
        if isinstance(value, partial):
            return "partial", self(value.func), self(value.args), self(value.keywords)
        return None


class Carrier:
    """Copies values out of a trial, with living objects in the place of their counterparts."""

    def __init__(
        self,
        functions: Functions,
        ids: dict[int, int],
        counterparts: dict[int, Any],
        cell_for: Callable[[Variable, CellType, "Carrier"], CellType],
        worlds: list[World],
    ) -> None:
        """`counterparts` are by the `id` of the trial's objects. `worlds` are the living ones."""
        self.counterparts = counterparts.copy()
        self.describe = Describer(functions, worlds)
        """For living values."""
        self._ids, self._cell_for = ids, cell_for
        self._copied: list[object] = []

    def __call__(self, value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind is int:
            return self._ids.get(value, value)
        if id(value) not in self.counterparts:
            self._note(value, self.copy(value))
        return self.counterparts[id(value)]

    def copy(self, value: Any) -> Any:
        """A new object, even if this one has a counterpart."""
        kind = type(value)
        if kind in (tuple, frozenset, set):
            return kind(map(self, value))
        if kind in (list, deque) or isinstance(value, dict):
            made = self._note(value, copy.copy(value))
            made.clear()
            if isinstance(value, dict):
                made.update({self(key): self(it) for key, it in value.items()})
            else:
                made.extend(map(self, value))
            return made
        if kind is FunctionType:
            return self._function(value)
        if kind is MethodType:
            return MethodType(self(value.__func__), self(value.__self__))
        if kind is partial:
            return partial(self(value.func), *self(value.args), **self(value.keywords))
        if kind is np.ndarray:
            return value.copy()
        if (fields := fields_of(value)) is None:
            return value
        kind = self(kind)
        layout = layout_of(kind)
        assert layout is not None
        if layout.is_value:
            carried = {name: self(it) for name, it in fields.items()}
            is_same = kind is type(value) and all(carried[k] is it for k, it in fields.items())
            return value if is_same else _rebuilt(value, kind, carried)
        made = self._note(value, object.__new__(kind))
        held = {name: getattr(value, name, UNSET) for name in layout.left_out - {*layout.cached}}
        fill(made, {name: self(it) for name, it in (held | fields).items()})
        return made

    def merged(self, living: Any, before: Any, after: Any, value: Any) -> Any:
        """`living`, with what differs between two descriptions, where play has not changed it.

        `after` describes `value`. Whatever can be changed in place is.
        """
        if before == after:
            return living
        if type(before) is type(after) is Described:
            if before.kind == after.kind == name_of(type(living)):
                return self._merged_fields(living, before.fields, after.fields, value)
        elif type(before) is type(after) is dict and isinstance(living, dict):
            return self._merged_items(living, before, after, value)
        if (
            type(living) in (list, tuple)
            and type(value) is type(living)
            and _are_rows(before, after)
        ):
            if len(living) != len(before):
                return living
            new = type(living)(self._merged_rows(living, before, after, value))
        elif self.describe(living) == before:
            new = self(value)
        else:
            return living
        if type(living) is type(new) is list and new is not living:
            living[:] = new
            return living
        return new

    def _merged_fields(
        self, living: Any, before: dict[str, Any], after: dict[str, Any], value: Any
    ) -> Any:
        changes = {}
        for name, described in after.items():
            if name not in before:
                changes[name] = self(getattr(value, name))
            elif described != before[name] and (now := getattr(living, name, UNSET)) is not UNSET:
                new = self.merged(now, before[name], described, getattr(value, name))
                if new is not now:
                    changes[name] = new
        layout = layout_of(type(living))
        if changes and layout and layout.is_value:
            return _rebuilt(living, type(living), (fields_of(living) or {}) | changes)
        for name, new in changes.items():
            setattr(living, name, new)
        return living

    def _merged_rows(self, living: Any, before: Any, after: Any, value: Any) -> Iterator[Any]:
        """Such as a menu's widgets, of which play has changed some and the edit others."""
        texts = list(map(repr, before)), list(map(repr, after))
        for _, start, end, first, last in SequenceMatcher(None, *texts).get_opcodes():
            if end - start == last - first:
                pairs = zip(range(start, end), range(first, last), strict=True)
                yield from (self.merged(living[i], before[i], after[j], value[j]) for i, j in pairs)
            else:
                yield from map(self, value[first:last])

    def _merged_items(
        self, living: Any, before: dict[str, Any], after: dict[str, Any], value: Any
    ) -> Any:
        for key in before.keys() - after.keys():
            if key in living and self.describe(living[key]) == before[key]:
                del living[key]
        for key, described in after.items():
            if key in before and key in living:
                living[key] = self.merged(living[key], before[key], described, value[key])
            elif key not in before and key not in living:
                living[key] = self(value[key])
        return living

    def _function(self, function: FunctionType) -> FunctionType:
        if not (function.__closure__ or "<locals>" in function.__qualname__):
            return function
        cells = [self._cell_for(name, cell, self) for name, cell in cells_of(function)]
        if id(function) in self.counterparts:  # One of its own variables holds it.
            found: FunctionType = self.counterparts[id(function)]
            return found
        made = remade(target_of(function), target_of(function).__code__, cells)
        made.__defaults__ = self(made.__defaults__)
        return made

    def _note(self, value: object, made: Any) -> Any:
        self._copied.append(value)
        self.counterparts[id(value)] = made
        return made


def _are_rows(before: Any, after: Any) -> bool:
    """Whether both describe a sequence of objects. One of numbers, as a point is, is one value."""
    if not type(before) is type(after) is tuple:
        return False
    return all(type(it) is Described for it in (*before, *after))


def _rebuilt(model: Any, kind: Any, fields: dict[str, Any]) -> Any:
    if isinstance(model, tuple):
        return tuple.__new__(kind, fields.values())
    made = object.__new__(kind)
    layout = layout_of(kind)
    fill(made, {name: getattr(model, name, UNSET) for name in layout.left_out} if layout else {})
    fill(made, fields)
    return made
