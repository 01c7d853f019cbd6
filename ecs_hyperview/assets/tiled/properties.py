"""Tiled's custom properties, as Python values."""

import math
import os
from pathlib import Path

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import Properties, Reference
from ecs_hyperview.assets.maps.node import Node

_TYPES = ("string", "int", "float", "bool", "color", "file", "object", "class", "list")
_LARGEST_EXACT_INT = 2**53


class PropertyReader:
    """Reads properties, with the defaults and the types that a project gives its classes."""

    def __init__(self, project: Node | None, budget: limits.Budget) -> None:
        types = project.children("propertyTypes", "class") if project else ()
        self._classes = {each.text("name"): each for each in types}
        self._budget = budget
        self._defaults: dict[str, Properties] = {}
        self._depth = 0

    def own(self, owner: Node) -> Properties:
        """Returns those that were set on a map, layer, tile or object."""
        return {item.text("name", None): self._value(item) for item in _items(owner)}

    def defaults(self, kind: str) -> Properties:
        """Returns the members of a class. The caller must not change them."""
        if kind not in self._classes:
            return {}
        if kind not in self._defaults:
            if self._depth >= limits.MAX_NESTING:
                raise self._classes[kind].error("it contains itself, or is nested too deeply")
            self._depth += 1
            try:
                found = {name: self._value(it) for name, it in self._members(kind).items()}
            finally:
                self._depth -= 1
            self._defaults[kind] = inherit(self._budget, found)
        return self._defaults[kind]

    def _members(self, kind: str) -> dict[str, Node]:
        members = self._classes[kind].children("members", "member") if kind in self._classes else ()
        return {each.text("name", None): each for each in members}

    def _value(self, item: Node, default: object = None) -> object:
        match item.choice("type", _TYPES, _plain_type(item.fields.get("value"))):
            case "int":
                return item.integer("value", None, -_LARGEST_EXACT_INT, _LARGEST_EXACT_INT)
            case "float":
                return item.number("value", None, -math.inf, math.inf)
            case "bool":
                return item.flag("value")
            case "color":
                return item.color("value")
            case "file":
                name = item.text("value").replace("\\", "/")
                return Path(os.path.normpath(item.file.parent / name)) if name else None
            case "object":
                return Reference(item.integer("value"))
            case "list":
                return [self._value(each) for each in item.children("value", "item")]
            case "class":
                return self._instance(item, default)
        return item.text("value")

    def _instance(self, item: Node, default: object) -> Properties:
        kind = item.text("propertytype") or item.text("propertyType")
        values = inherit(
            self._budget, default if isinstance(default, dict) else self.defaults(kind)
        )
        if "value" in item:
            # JSON states no types for members.
            known = {name: each.fields for name, each in self._members(kind).items()}
            members = [
                item.inner(known.get(name, {}) | {"name": name, "value": value}, "property")
                for name, value in item.child("value").fields.items()
            ]
        else:
            members = _items(item)
        for member in members:
            name = member.text("name", None)
            values[name] = self._value(member, values.get(name))
        return values


def _items(owner: Node) -> list[Node]:
    if "properties" not in owner:
        return []
    if not isinstance(owner.fields["properties"], dict):
        return list(owner.children("properties", "property"))
    # Before version 1.2, JSON kept the types in a record of their own.
    types = owner.child("propertytypes").fields
    return [
        owner.inner({"name": name, "value": value, "type": types.get(name)}, "property")
        for name, value in owner.child("properties").fields.items()
    ]


def inherit(budget: limits.Budget, *levels: Properties) -> Properties:
    """Returns the properties of several owners together; a later one overrides an earlier."""
    if not any(levels):
        return {}
    budget.spend(limits.PROPERTIES, sum(map(_count, levels)))
    return {name: value for level in levels for name, value in level.items()}


def _count(value: object) -> int:
    if isinstance(value, dict | list):
        return len(value) + sum(map(_count, value.values() if isinstance(value, dict) else value))
    return 0


def _plain_type(value: object) -> str:
    """Returns the type of a property that states none, as the members of a class in JSON do."""
    kinds = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}
    return kinds.get(type(value), "string")
