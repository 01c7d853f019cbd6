"""Tiled's custom properties, as Python values."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from ecs_hyperview.maps.tiled import limits
from ecs_hyperview.maps.tiled.node import Node

Properties: TypeAlias = dict[str, Any]

_TYPES = ("string", "int", "float", "bool", "color", "file", "object", "class", "list")
_LARGEST_EXACT_INT = 2**53


@dataclass(frozen=True, slots=True)
class Reference:
    """The value of an object property, until the objects exist."""

    id: int


def read_properties(owner: Node) -> Properties:
    """Returns the properties of a map, layer, tile or object."""
    if isinstance(owner.fields.get("properties"), dict):
        # Before version 1.2, JSON kept the types in a record of their own.
        types = owner.child("propertytypes").fields
        items = [
            owner.inner({"name": name, "value": value, "type": types.get(name)}, "property")
            for name, value in owner.child("properties").fields.items()
        ]
    else:
        items = list(owner.children("properties", "property"))
    return {item.text("name", None): _value(item) for item in items}


def inherit(budget: limits.Budget, *levels: Properties) -> Properties:
    """Returns the properties of several owners together; a later one overrides an earlier."""
    budget.spend(limits.PROPERTIES, sum(map(_count, levels)))
    return {name: value for level in levels for name, value in level.items()}


def resolve_references(properties: Properties, objects: Mapping[int, object]) -> None:
    """Replaces each Reference, at any depth, with its object, or `None` if there is none."""

    def resolve(value: object) -> object:
        if isinstance(value, dict):
            return {name: resolve(each) for name, each in value.items()}
        if isinstance(value, list):
            return [resolve(each) for each in value]
        return objects.get(value.id) if isinstance(value, Reference) else value

    properties.update({name: resolve(value) for name, value in properties.items()})


def _count(value: object) -> int:
    if isinstance(value, dict | list):
        return len(value) + sum(map(_count, value.values() if isinstance(value, dict) else value))
    return 0


def _value(item: Node) -> object:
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
            return [_value(each) for each in item.children("value", "item")]
        case "class" if "value" in item:
            members = {"properties": item.child("value").fields}
            return read_properties(item.inner(members, "property"))
        case "class":
            return read_properties(item)
    return item.text("value")


def _plain_type(value: object) -> str:
    """Returns the type of a property that states none, as the members of a class in JSON do."""
    kinds = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}
    return kinds.get(type(value), "string")
