"""Tiled's custom properties, as Python values."""

import math
import os
from pathlib import Path

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import Properties, Reference
from ecs_hyperview.assets.maps.node import Node

_TYPES = ("string", "int", "float", "bool", "color", "file", "object", "class", "list")
_LARGEST_EXACT_INT = 2**53


def read_properties(owner: Node) -> Properties:
    """Returns the properties of a map, layer, tile or object."""
    if "properties" not in owner:
        return {}
    if isinstance(owner.fields["properties"], dict):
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
    if not any(levels):
        return {}
    budget.spend(limits.PROPERTIES, sum(map(_count, levels)))
    return {name: value for level in levels for name, value in level.items()}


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
