"""The classes of component that the inspector offers, and what it knows of their fields."""

import dataclasses
from dataclasses import MISSING
from enum import Enum
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from ecs_hyperview import features
from ecs_hyperview.app.edits.values import names_in
from ecs_hyperview.components.rules import CHECKED, rule_of
from ecs_hyperview.core.registry import declared_name, prefix_of
from ecs_hyperview.core.world import World

_BLANKS: tuple[Any, ...] = (1, 0, (0, 0), "", (255, 255, 255), (), None)


def games_classes(world: World) -> list[type]:
    """Those that the game has registered, marked or used."""
    names = names_in(world)
    marked = [kind for kind in CHECKED if not prefix_of(kind) and names.name_of(kind)]
    return list(dict.fromkeys([*map(names.find, names.classes), *marked]))


def addable_classes(world: World) -> list[type]:
    """The game's dataclasses that are no resources, and then the built-in components."""
    resources = set(map(type, world.resources_so_far))
    own = [it for it in games_classes(world) if dataclasses.is_dataclass(it)]
    own = [it for it in own if it not in resources and not prefix_of(it)]
    return [*sorted(own, key=lambda it: it.__name__), *_built_in()]


@cache
def _built_in() -> list[type]:
    places = sorted(it for it in features.NAMES.items() if it[1].startswith("components."))
    things = [features.fetch(module, name) for name, module in places]
    kinds = [it for it in things if isinstance(it, type) and dataclasses.is_dataclass(it)]
    return [it for it in kinds if it in CHECKED or (declared_name(it) and not _takes(it))]


@cache
def types_of(kind: type) -> dict[str, tuple[Any, ...]]:
    """For each annotated field, the types that it may hold."""
    try:
        hints = get_type_hints(kind)
    except NameError:  # A quoted name is local.
        hints = getattr(kind, "__annotations__", {})
    return {name: _choices(hint) for name, hint in hints.items()}


def draft_of(kind: type) -> Any:
    """An instance to begin with. A field with no default gets a plain value within its range."""
    return kind(**{field.name: _blank(kind, field) for field in _takes(kind) if _is_needed(field)})


def _takes(kind: type) -> list[dataclasses.Field[Any]]:
    return [field for field in dataclasses.fields(kind) if field.init]


def _is_needed(field: dataclasses.Field[Any]) -> bool:
    return field.default is MISSING and field.default_factory is MISSING


def _blank(kind: type, field: dataclasses.Field[Any]) -> Any:
    if rule := rule_of(kind, field.type):
        return next(filter(rule.allows, _BLANKS), None)
    first = types_of(kind).get(field.name, (None,))[0]
    if isinstance(first, type) and issubclass(first, Enum):
        return next(iter(first))
    return first() if first in (bool, int, float, str, list, dict, tuple, set) else None


def _choices(hint: Any) -> tuple[Any, ...]:
    if get_origin(hint) is Annotated:
        return _choices(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return tuple(choice for it in get_args(hint) for choice in _choices(it))
    return (get_origin(hint) or hint,)
