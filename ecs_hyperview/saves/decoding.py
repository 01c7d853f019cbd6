"""Turns JSON values back into Python values. It makes only classes that are known by name."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, Flag
from functools import partial
from typing import Any

import numpy as np

from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import prefix_in, prefix_of
from ecs_hyperview.kernel.fields.records import distinct, types_in
from ecs_hyperview.kernel.state.scanning import MAX_DEPTH
from ecs_hyperview.saves.encoding import FACTORIES, MAPPINGS
from ecs_hyperview.saves.layout import UNSET, Layout, fill, layout_of
from ecs_hyperview.saves.names import OPTIONAL, Names
from ecs_hyperview.saves.problems import Fault, at, expect, shown
from ecs_hyperview.saves.tagged_values import BY_TAG

_AS_IS = frozenset({str, int, float, bool, type(None)})
_CLASSES = {name: kind for kind, name in MAPPINGS.items()}
_MODIFIERS = frozenset({"$order", "$extra"})


class SaveDecoder:
    """Reads the values of one save."""

    def __init__(
        self,
        names: Names,
        resources: Mapping[str, object],
        world: object,
        outer: Sequence[Any] = (),
    ) -> None:
        self.to_check: dict[type, list[Any]] = defaultdict(list)
        """Every object of a checked class, or of a plugin's, that has been made, for checking."""
        self._names = names
        self._resources = resources
        self._world = world
        self._outer = outer
        self._pool: list[Any] = []

    def read_pool(
        self, nodes: list[Any], homes: Mapping[int, Any] | None = None
    ) -> list[tuple[Any, Any]]:
        """Makes the shared objects: all empty first, since each may refer to any other.

        Whatever refers to one that has a home, by its place, gets that live object instead.
        Returns each object that was made, with the one that stands for it.
        """
        with at("a shared value"):
            shells = [self._shell(node) for node in nodes]
            self._pool = shells.copy()
            for place, home in (homes or {}).items():
                if place < len(shells) and _can_hold(home, shells[place]):
                    self._pool[place] = home
            for shell, node in zip(shells, nodes, strict=True):
                self._fill(shell, node, 0)
        return list(zip(shells, self._pool, strict=True))

    def decode(self, node: Any, depth: int = 0) -> Any:
        if type(node) in _AS_IS:
            return node
        if depth > MAX_DEPTH + 1:
            raise Fault(f"is nested more than {MAX_DEPTH} deep")
        match tag := _tag(node):
            case "$tuple":
                return tuple(self._items(node[tag], depth))
            case "$enum":
                return self._member(node)
            case "$type" if (layout := self.layout(node[tag])).is_value:
                return self.made(layout.build(self.fields(node, layout, depth)))
            case "$frozenset":
                return frozenset(self._items(node[tag], depth))
            case "$ref":
                if not 0 <= expect(node[tag], int, tag) < len(self._pool):
                    raise Fault(f"refers to shared value {node[tag]}, which is not there")
                return self._pool[node[tag]]
            case "$outer":
                return self._outer[expect(node[tag], int, tag)]
            case "$name":
                return self._named(node[tag])
            case "$partial":
                function, args, keywords = self._items(node[tag], depth)
                return partial(function, *args, **keywords)
            case "$resource":
                return self._resources[expect(node[tag], str, tag)]
            case "$scene":
                return self._world
        shell = self._shell(node)
        self._fill(shell, node, depth)
        return shell

    def decode_column(self, nodes: list[Any]) -> list[Any]:
        if types_in(nodes) <= _AS_IS:
            return nodes
        objects, index = distinct(nodes)
        return list(map([self.decode(node, 1) for node in objects].__getitem__, index))

    def layout(self, name: Any) -> Layout:
        kind = self._named(name)
        if not isinstance(kind, type) or (layout := layout_of(kind)) is None:
            raise Fault(f"uses {shown(name)} as a class with fields, which it is not")
        return layout

    def fields(self, node: dict[str, Any], layout: Layout, depth: int = 0) -> dict[str, Any]:
        """The value of each field of a record, with defaults for those that it lacks."""
        given = {name: item for name, item in node.items() if name not in ("$type", "$extra")}
        if "$extra" in node:
            extra = expect(node["$extra"], dict, "$extra")
            # An attribute may since have become a declared field.
            given |= {name: item for name, item in extra.items() if name in layout.names}
            layout.require_known(given if layout.has_dict else extra | given)
            if any(name.startswith("__") for name in extra):
                raise Fault("has an attribute with a name of Python's own")
            given = extra | given
        else:
            layout.require_known(given)
        values = {}
        for name, item in given.items():
            if type(item) in _AS_IS:
                values[name] = item
            elif type(item) is dict and "$unset" in item and not prefix_of(layout.kind):
                values[name] = UNSET
            else:
                with at(f".{name}"):
                    values[name] = self.decode(item, depth + 1)
        if layout.left_out or not all(map(values.__contains__, layout.names)):
            values |= layout.defaults(values)
        return values

    def made(self, instance: object) -> Any:
        if prefix_of(type(instance)) or type(instance) in CHECKED:
            self.to_check[type(instance)].append(instance)
        return instance

    def _named(self, name: Any) -> Any:
        thing = self._names.find(expect(name, str, "a name"))
        if thing is None and name.endswith(OPTIONAL):
            return None
        if thing is None and prefix_in(name):
            raise Fault(f"names {shown(name)}, which this version of its plugin does not have")
        if thing is None:
            raise Fault(f"names {shown(name)}, which is not registered; see scene.register")
        return thing

    def _items(self, nodes: Any, depth: int) -> list[Any]:
        return [self.decode(node, depth + 1) for node in expect(nodes, list, "its items")]

    def _member(self, node: dict[str, Any]) -> Enum:
        kind = self._named(node["$enum"])
        if not (isinstance(kind, type) and issubclass(kind, Enum)):
            raise Fault(f"uses {shown(node['$enum'])} as an enum, which it is not")
        if issubclass(kind, Flag):
            return kind(expect(self.decode(node["value"], MAX_DEPTH), int, "a flag's value"))
        if node["name"] not in kind.__members__:
            raise Fault(f"is {shown(node['name'])}, which {kind.__name__} does not have")
        return kind[node["name"]]

    def _shell(self, node: Any) -> Any:
        """A mutable value without its content, or the whole of one that holds no others."""
        match tag := _tag(node):
            case None:
                return type(node)()
            case "$type" if not (layout := self.layout(node[tag])).is_value:
                return self.made(object.__new__(layout.kind))
            case "$set":
                return set()
            case "$deque":
                return deque(maxlen=node["maxlen"])
            case "$dict":
                return (
                    defaultdict() if node["class"] == "defaultdict" else _CLASSES[node["class"]]()
                )
            case str() if tag in BY_TAG:
                return BY_TAG[tag].read(node[tag])
        raise Fault(f"has the tag {shown(tag)}, which does not belong there")

    def _fill(self, shell: Any, node: Any, depth: int) -> None:
        match tag := _tag(node):
            case None if type(node) is list:
                shell.extend(self._items(node, depth))
            case None:
                shell.update((key, self.decode(node[key], depth + 1)) for key in _keys(node))
            case "$type":
                fill(shell, self.fields(node, self.layout(node[tag]), depth))
            case "$set":
                shell.update(self._items(node[tag], depth))
            case "$deque":
                shell.extend(self._items(node[tag], depth))
            case "$dict":
                for pair in expect(node[tag], list, tag):
                    key, value = self._items(pair, depth)
                    shell[key] = value
                if type(shell) is defaultdict:
                    factory = self.decode(node["factory"], depth + 1)
                    shell.default_factory = FACTORIES[factory] if type(factory) is str else factory


def _can_hold(home: Any, value: Any) -> bool:
    if type(home) is not type(value):
        return False
    fixed = ("shape", "dtype") if type(home) is np.ndarray else ("maxlen",) * (type(home) is deque)
    is_locked = type(home) is np.ndarray and not home.flags.writeable
    return not is_locked and all(getattr(home, it) == getattr(value, it) for it in fixed)


def _tag(node: Any) -> str | None:
    if type(node) is list:
        return None
    for key in expect(node, dict, "a value"):
        if key[:1] == "$" and key not in _MODIFIERS:
            return str(key)
    return None


def _keys(node: dict[str, Any]) -> Iterable[str]:
    """A dict's keys in its own order, whatever an editor did to the order in the file."""
    keys = [*expect(node.get("$order", []), list, "$order"), *sorted(node)]
    return [key for key in dict.fromkeys(keys) if key in node and key != "$order"]
