"""Turns TOML values into those of a class's fields, by the fields' annotations, and back."""

import dataclasses
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from ecs_hyperview import features
from ecs_hyperview.components.made_sound import sfx
from ecs_hyperview.components.picture import BoxPicture, DiscPicture, box, disc
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.names import Names
from ecs_hyperview.systems.prefabs.inheritance import PrefabError, suggestion

_MAKERS: dict[str, Callable[..., object]] = {"box": box, "disc": disc, "sfx": sfx}
"""The only functions that a file can name."""
_SCALARS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def known_classes(world: World) -> dict[str, type]:
    """The dataclasses that the game has registered or marked, by the names that a file uses."""
    names = world.resource(Names)
    found = {kind.__name__: kind for kind in CHECKED if kind.__name__ not in features.NAMES}
    found |= {name: names.find(name) for name in names.classes}
    return {name: kind for name, kind in found.items() if dataclasses.is_dataclass(kind)}


def class_named(name: str, known: dict[str, type]) -> type | None:
    """One of the game's, or else one of the components' modules."""
    if name in known or not features.NAMES.get(name, "").startswith("components."):
        return known.get(name)
    kind = features.fetch(features.NAMES[name], name)
    return kind if isinstance(kind, type) and dataclasses.is_dataclass(kind) else None


@cache
def hints_of(kind: type) -> dict[str, Any]:
    """The annotation of each field that its constructor takes."""
    hints = {field.name: field.type for field in dataclasses.fields(kind) if field.init}
    with suppress(NameError):  # A quoted name may be local. That field then takes any value.
        hints = {name: hint for name, hint in get_type_hints(kind).items() if name in hints}
    return hints


def read_fields(
    kind: type, given: dict[str, Any], place: str, known: dict[str, type]
) -> dict[str, Any]:
    """The values of some fields, each held to its type and its range."""
    hints, rules, fields = hints_of(kind), CHECKED.get(kind, {}), {}
    for name, written in given.items():
        if name not in hints:
            raise PrefabError(f"{place} has no field {name!r}; {suggestion(name, hints)}")
        value = fields[name] = _read(written, hints[name], f"{place}.{name}", known)
        if name in rules and not rules[name].allows(value):
            raise PrefabError(f"{place}.{name} is {written!r}; it must be {rules[name].wanted}")
    return fields


def _read(value: Any, hint: Any, place: str, known: dict[str, type]) -> Any:
    choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    if isinstance(value, dict):
        return _read_table(value, choices, place, known)
    if isinstance(value, list) and not set(choices) <= {*_SCALARS, type(None)}:
        shape = next((it for it in choices if get_origin(it) or it in (list, set)), tuple)
        items = [it for it in get_args(shape) if it is not ...]
        inner = items[0] if len(set(items)) == 1 else Any
        container = get_origin(shape) or shape
        read = (_read(it, inner, f"{place}[{n}]", known) for n, it in enumerate(value))
        return container(read) if container in (list, set, frozenset) else tuple(read)
    for choice in choices:
        if isinstance(choice, type) and issubclass(choice, Enum):
            members = {name.casefold(): it for name, it in choice.__members__.items()}
            if str(value).casefold() in members:
                return members[str(value).casefold()]
            if type(value) not in choices:
                raise PrefabError(f"{place} is {value!r}; {suggestion(str(value), members)}")
    scalars = [it for it in choices if it is not type(None)]
    fits = type(value) in scalars or (type(value) is int and float in scalars)
    if not fits and set(scalars) <= _SCALARS.keys():
        raise PrefabError(f"{place} is {value!r}; it must be {_SCALARS[scalars[0]]}")
    return value


def _read_table(
    table: dict[str, Any], choices: tuple[Any, ...], place: str, known: dict[str, type]
) -> Any:
    """A mapping, a value of the annotated dataclass, or `{ name = arguments }`."""
    for choice in choices:
        if (get_origin(choice) or choice) in (dict, Mapping):
            inner = (get_args(choice) or (Any, Any))[1]
            return {key: _read(it, inner, f"{place}.{key}", known) for key, it in table.items()}
    name, arguments = next(iter(table.items())) if len(table) == 1 else ("", None)
    classes = [it for it in choices if isinstance(it, type) and dataclasses.is_dataclass(it)]
    try:
        if (kind := class_named(name, known)) and isinstance(arguments, dict):
            return kind(**read_fields(kind, arguments, f"{place}.{name}", known))
        if name in _MAKERS:
            if isinstance(arguments, dict):
                return _MAKERS[name](**arguments)
            return _MAKERS[name](*(arguments if isinstance(arguments, list) else [arguments]))
        if classes:
            return classes[0](**read_fields(classes[0], table, place, known))
    except PrefabError:
        raise
    except (TypeError, ValueError) as error:
        raise PrefabError(f"{place}: {error}") from None
    if set(choices) <= {*_SCALARS, type(None)}:
        raise PrefabError(f"{place} is a table; it must be {_SCALARS[choices[0]]}")
    return {key: _read(it, Any, f"{place}.{key}", known) for key, it in table.items()}


def as_written(value: Any) -> Any:
    """The TOML value that reads as this one."""
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, BoxPicture | DiscPicture):
        maker = "box" if isinstance(value, BoxPicture) else "disc"
        return {maker: as_written(dataclasses.astuple(value))}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {name: getattr(value, name) for name in hints_of(type(value))}
        given = {name: it for name, it in fields.items() if it is not None}
        return {type(value).__name__: as_written(given)}
    if isinstance(value, dict):
        return {str(key): as_written(it) for key, it in value.items()}
    if isinstance(value, tuple | list | set | frozenset):
        return [as_written(it) for it in value]
    if isinstance(value, bool | int | float | str | os.PathLike):
        return os.fspath(value) if isinstance(value, os.PathLike) else value
    raise PrefabError(f"TOML cannot hold {value!r}")
