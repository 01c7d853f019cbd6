"""Tiled's custom properties, as Python values."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import Properties, Reference
from ecs_hyperview.assets.maps.values import HexColor, to_color, to_path
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.schema import checked
from ecs_hyperview.assets.tiled.schema import (
    TiledProject,
    TiledProperty,
    TiledRecord,
)

_PLAIN_TYPES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}
"""For a property that states no type, as the members of a class in JSON do."""
_SCALARS: dict[str, type] = {"string": str, "int": int, "float": float, "bool": bool}


class PropertyReader:
    """Reads properties, with the defaults and the types that a project gives its classes."""

    def __init__(self, project: TiledProject, file: Path, budget: limits.Budget) -> None:
        self._classes = {it.name: {m.name: m for m in it.members} for it in project.property_types}
        self._file, self._budget = file, budget
        self._defaults: dict[str, Properties] = {}

    def own(self, owner: TiledRecord, file: Path) -> Properties:
        """Returns those that were set on a map, layer, tile or object."""
        return {item.name: self._value(item, file, 0) for item in _items(owner)}

    def defaults(self, kind: str, depth: int = 0) -> Properties:
        """Returns the members of a class. The caller must not change them."""
        if kind not in self._classes:
            return {}
        if kind not in self._defaults:
            with reading(f"{self._file}: class {kind!r:.60}"):
                members = self._classes[kind].values()
                found = {it.name: self._value(it, self._file, depth) for it in members}
            self._defaults[kind] = inherit(self._budget, found)
        return self._defaults[kind]

    def _value(self, item: TiledProperty, file: Path, depth: int, default: object = None) -> object:
        what, value = f"property {item.name!r:.60}", "" if item.value is None else item.value
        if depth >= limits.MAX_NESTING:
            raise FormatError(f"{what} contains itself, or is nested too deeply")
        match kind := item.type or _PLAIN_TYPES.get(type(value), "string"):
            case "color":
                return to_color(checked(value, HexColor, what))
            case "file":
                return to_path(checked(value, str, what), file)
            case "object":
                return Reference(checked(value or 0, int, what))
            case "list":
                items = checked(value or [], list[TiledProperty], what)
                return [self._value(each, file, depth + 1) for each in items]
            case "class":
                return self._instance(item, file, depth + 1, default)
        if kind not in _SCALARS:
            raise FormatError(f"{what} has the unknown type {kind!r:.60}")
        return checked(value, _SCALARS[kind], what)

    def _instance(self, item: TiledProperty, file: Path, depth: int, default: object) -> Properties:
        kind = item.propertytype or item.member_type
        usual = default if isinstance(default, dict) else self.defaults(kind, depth)
        values, members = inherit(self._budget, usual), _items(item)
        if item.value is not None:
            # JSON states no types for members.
            known = self._classes.get(kind, {})
            members = [
                replace(known.get(name) or TiledProperty(name), value=value)
                for name, value in checked(item.value, dict, f"property {item.name!r:.60}").items()
            ]
        for member in members:
            values[member.name] = self._value(member, file, depth, values.get(member.name))
        return values


def _items(owner: TiledRecord) -> Sequence[TiledProperty]:
    if not isinstance(owner.properties, dict):
        return owner.properties
    types, values = owner.propertytypes or {}, owner.properties.items()
    return [TiledProperty(name, type=types.get(name, ""), value=value) for name, value in values]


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
