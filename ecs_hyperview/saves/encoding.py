"""Turns Python values into JSON values, keeping their types and which of them are one object."""

import json
import math
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Container, Iterable, Mapping
from enum import Enum, Flag
from functools import partial
from itertools import chain, repeat
from operator import ge
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.components.picture import MadePicture
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.kernel.fields.records import addresses, repeated
from ecs_hyperview.kernel.state.nodes import plain_tuple
from ecs_hyperview.kernel.state.scanning import MAX_DEPTH
from ecs_hyperview.saves.layout import UNSET, Layout, is_open, layout_of
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.problems import Fault, shown
from ecs_hyperview.saves.tagged_values import CODECS, EXACT_INT, is_number_array

INLINE_DEPTH = 24
"""A mutable object that lies deeper goes to the shared list, so that chains may be any length."""

MAPPINGS: dict[type, str] = {dict: "dict", OrderedDict: "OrderedDict", Counter: "Counter"}
FACTORIES = {kind.__name__: kind for kind in (int, float, str, bool, list, dict, set, deque)}
"""What a defaultdict may make without that being registered."""

_MANY = 8
_NUMBERS = frozenset({int, float})
_AS_IS = frozenset({str, bool, type(None)})
CONTAINERS = frozenset({list, set, deque, defaultdict, *MAPPINGS})

compact = json.JSONEncoder(separators=(",", ":"), check_circular=False, allow_nan=False).encode


class Encoder:
    """One pass over a scene. Unless `finish` returns True, another with its `shared` is needed."""

    def __init__(
        self,
        names: Names,
        live: Mapping[int, Any],
        shared: set[int],
        stand_ins: Mapping[int, Any] | None = None,
        outer: Container[int] = (),
    ) -> None:
        """By `id`, `live` has references and `stand_ins` what changed objects held earlier.

        The `outer` objects are not written, but numbered.
        """
        self.stand_ins = stand_ins or {}
        self.outer: dict[int, tuple[int, Any]] = {}
        """By `id`, each outer object that was met, with its number."""
        self.checked: dict[type, list[Any]] = defaultdict(list)
        """The objects of plugins' and marked classes that were written as records."""
        self._outer = outer
        self._records: dict[type, Layout] = {}
        """The classes that have proved to be written as records."""
        self._referenced = live.keys() | names.objects
        self.shared = shared
        """The `id` of each mutable object that is met more than once."""
        self.pool: list[Any] = []
        """The shared objects, in the order of their numbers."""
        self.mutables = 0
        """Rises at each mutable object, which shows whether a value held one."""
        self._names = names
        self._live = live
        self._again = False
        self._written: list[NDArray[np.int64]] = []
        self._seen: dict[int, object] = {}
        self._numbers: dict[int, int] = {}
        self._waiting: deque[object] = deque()
        self._constants: dict[int, tuple[object, Any]] = {}

    def fresh(self, live: Mapping[int, Any] | None = None) -> "Encoder":
        """One with the same names that has met nothing."""
        return Encoder(self._names, self._live if live is None else live, set(), self.stand_ins)

    def encode(self, value: Any) -> Any:
        node = self._value(value, 0)
        while self._waiting:
            self.pool.append(self._content(self._waiting.popleft(), 0))
        return node

    def encode_fields(self, instance: object) -> Any:
        """An object's own content, even if others refer to it as a resource."""
        node = self._content(instance, 0)
        self.encode(None)
        return node

    def encode_held(self, value: object) -> Any:
        """As `encode_fields`, for a resource that is no record."""
        is_container = type(value) in CONTAINERS or type(value) in CODECS
        return self.encode_fields(value) if is_container else self.fresh({}).encode(value)

    def note_written(self, instances: list[Any]) -> None:
        """Notes mutable objects that the caller writes out itself, and keeps alive."""
        self._written.append(addresses(instances))

    def numbers_of(self, objects: Mapping[str, Any]) -> dict[str, int]:
        """The places in the pool of those of these objects that are there."""
        numbers = self._numbers
        return {name: numbers[id(it)] for name, it in objects.items() if id(it) in numbers}

    def finish(self) -> bool:
        """Ends the pass. False if it found objects to be shared, so that another is needed."""
        seen = np.fromiter(self._seen, np.int64, len(self._seen))
        twice = repeated(np.concatenate([*self._written, seen]))
        self.shared.update(twice)
        return not (twice or self._again)

    def _value(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind in _AS_IS:
            return value
        if kind is float and math.isfinite(value):
            return value
        if kind is int and -EXACT_INT <= value <= EXACT_INT:
            return value
        if kind in CONTAINERS:
            return self._mutable(value, depth)
        if known := self._constants.get(id(value)):
            return known[1]
        before = self.mutables
        node = self._other(value, depth)
        if self.mutables == before:
            self._constants[id(value)] = (value, node)
        return node

    def _other(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if depth > MAX_DEPTH:
            raise Fault(f"is nested more than {MAX_DEPTH} deep")
        if kind is tuple and (node := plain_tuple(value)):
            return node
        if kind is tuple:
            return {"$tuple": self._items(value, depth)}
        if kind is frozenset:
            return {"$frozenset": self._members(value, depth)}
        if (layout := self._records.get(kind)) and id(value) not in self._referenced:
            is_value = layout.is_value
            return self._record(value, layout, depth) if is_value else self._mutable(value, depth)
        if (codec := CODECS.get(kind)) and id(value) not in self._referenced:
            if kind is np.ndarray and not is_number_array(value):
                raise Fault(f"is an array of {value.dtype}, not of numbers")
            return self._mutable(value, depth) if codec.mutable else {codec.tag: codec.write(value)}
        if isinstance(value, Enum):
            return self._member(value)
        if isinstance(value, MadePicture) and self._names.name_of(kind):
            return self._content(value, depth)
        if reference := self._live.get(id(value)):
            return reference
        if name := self._names.name_of(value):
            return {"$name": name}
        if kind is partial:
            keywords = self.stand_ins.get(id(value.keywords), value.keywords)
            parts = (value.func, value.args, dict(keywords))
            return {"$partial": self._items(parts, depth)}
        if (layout := layout_of(kind)) and self._names.name_of(kind, is_open(kind)):
            self._records[kind] = layout
            return (
                self._record(value, layout, depth)
                if layout.is_value
                else self._mutable(value, depth)
            )
        if callable(value) and (name := self._names.name_of(value, auto_name=True)):
            return {"$name": name}
        raise Fault(_unsaveable_reason(value))

    def _mutable(self, value: Any, depth: int) -> Any:
        key = id(value)
        self.mutables += 1
        if key in self._outer:
            return {"$outer": self.outer.setdefault(key, (len(self.outer), value))[0]}
        if key not in self._numbers:
            if key in self._seen:
                self.shared.add(key)
                self._again = True
                return None
            self._seen[key] = value
            if depth <= INLINE_DEPTH and key not in self.shared:
                return self._content(value, depth)
            self.shared.add(key)
            self._numbers[key] = len(self._numbers)
            self._waiting.append(value)
        return {"$ref": self._numbers[key]}

    def _content(self, value: Any, depth: int) -> Any:
        value = self.stand_ins.get(id(value), value)
        kind = type(value)
        if kind is list:
            return self._rows(value, depth) or self._items(value, depth)
        if kind is set:
            return {"$set": self._members(value, depth)}
        if kind is deque:
            return {"$deque": self._items(value, depth), "maxlen": value.maxlen}
        if kind is dict and all(type(key) is str and key[:1] != "$" for key in value):
            keys = list(value)
            node = {key: self._inner(value[key], depth, key) for key in keys}
            return node if keys == sorted(keys) else {**node, "$order": keys}
        if kind in CONTAINERS:
            return self._mapping(value, depth)
        if codec := CODECS.get(kind):
            return {codec.tag: codec.write(value)}
        layout = layout_of(kind)
        assert layout is not None
        return self._record(value, layout, depth)

    def _items(self, values: Iterable[Any], depth: int) -> list[Any]:
        items: list[Any] = []
        try:
            for value in values:
                # Most items are plain numbers, and are not worth a call.
                plain = type(value) in _NUMBERS and -EXACT_INT <= value <= EXACT_INT
                items.append(value if plain else self._value(value, depth + 1))
        except Fault as fault:
            raise fault.within(f"[{len(items)}]") from None
        return items

    def _rows(self, rows: list[Any], depth: int) -> list[Any] | None:
        """A long list of lists of plain numbers, as resources give, is JSON already."""
        if len(rows) < _MANY or depth >= INLINE_DEPTH or set(map(type, rows)) != {list}:
            return None
        if self.stand_ins or self._outer:
            return None
        numbers = list(chain.from_iterable(rows))
        if not set(map(type, numbers)) <= _NUMBERS or not self.shared.isdisjoint(map(id, rows)):
            return None
        if not all(map(ge, repeat(EXACT_INT), map(abs, numbers))):
            return None
        self.note_written(rows)
        return rows

    def _members(self, values: Iterable[Any], depth: int) -> list[Any]:
        return sorted(self._items(values, depth), key=compact)

    def _inner(self, value: Any, depth: int, key: Any) -> Any:
        try:
            return self._value(value, depth + 1)
        except Fault as fault:
            raise fault.within(f"[{shown(key)}]") from None

    def _mapping(self, mapping: Any, depth: int) -> Any:
        pairs = [[self._inner(k, depth, k), self._inner(v, depth, k)] for k, v in mapping.items()]
        if type(mapping) is not defaultdict:
            return {"$dict": pairs, "class": MAPPINGS[type(mapping)]}
        make: Any = mapping.default_factory
        factory = make.__name__ if make in FACTORIES.values() else self._value(make, depth + 1)
        return {"$dict": pairs, "class": "defaultdict", "factory": factory}

    def _member(self, member: Enum) -> Any:
        name = self._names.name_of(type(member), auto_name=True)
        if name is None:
            raise Fault(_unsaveable_reason(member))
        if isinstance(member, Flag):
            return {"$enum": name, "value": self._value(member.value, 0)}
        return {"$enum": name, "name": member.name}

    def _record(self, instance: object, layout: Layout, depth: int) -> Any:
        node: dict[str, Any] = {"$type": self._names.name_of(layout.kind)}
        if layout.kind in CHECKED or prefix_of(layout.kind):
            self.checked[layout.kind].append(instance)
        name = ""
        try:
            for name in layout.names:
                value = getattr(instance, name, UNSET)
                if type(value) in _AS_IS:
                    node[name] = value
                else:
                    node[name] = (
                        {"$unset": True} if value is UNSET else self._value(value, depth + 1)
                    )
            for name, value in layout.extras(instance).items():
                node.setdefault("$extra", {})[name] = self._value(value, depth + 1)
        except Fault as fault:
            raise fault.within(f".{name}") from None
        return node


def _unsaveable_reason(value: Any) -> str:
    kind = type(value)
    if callable(value) and hasattr(value, "__name__"):
        if value.__name__ == "<lambda>":
            return "is a lambda with no name; give it one with scene.register(name=function)"
        return (
            f"is {value.__name__}, which is not registered; call scene.register({value.__name__})"
        )
    if isinstance(value, Enum) or (is_open(kind) and layout_of(kind) and not prefix_of(kind)):
        return (
            f"is a {kind.__name__}, which is not registered; call scene.register({kind.__name__})"
        )
    return (
        f"is a {kind.__name__}, which cannot be saved; keep plain data there, name this object "
        'with scene.register(name=object), or give the field metadata={"transient": True}'
    )
