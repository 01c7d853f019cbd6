"""Carries an edit out, or refuses it."""

import copy
import dataclasses
from typing import Any

from ecs_hyperview.app.edits.patches import StateDocument
from ecs_hyperview.app.edits.values import check_objects, editable_resources, read_value
from ecs_hyperview.components.rules import CHECKED, Rule, rule_of
from ecs_hyperview.core.registry import declared_name, prefix_of
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.layout import is_open, layout_of
from ecs_hyperview.saves.names import default_name
from ecs_hyperview.saves.problems import Fault, describe, shown
from ecs_hyperview.systems.prefabs import prefabs_of

Edit = list[Any]


class EditError(HyperViewError):
    """An edit does not fit the scene."""


def apply_edit(world: World, edit: Edit) -> None:
    try:
        _apply(world, edit)
    except Fault as fault:
        raise EditError(str(fault) if fault.place else f"the edit {fault}") from None
    except Exception as error:
        raise EditError(describe(error)) from error


def fields_of(holder: object) -> list[str]:
    """The attributes that an edit may set. A plugin's private ones are not among them."""
    kind = type(holder)
    if (layout := layout_of(kind)) is None or isinstance(holder, World) or not is_open(kind):
        return []
    is_plugins = bool(prefix_of(kind))
    names = [name for name in (*layout.names, *layout.extras(holder)) if hasattr(holder, name)]
    # The arguments of a callback would let a file choose what a function is called with.
    return [it for it in names if not (is_plugins and (it.startswith("_") or it == "args"))]


def rule_for(holder: object, name: object) -> Rule | None:
    kind = type(holder)
    if kind in CHECKED:
        return CHECKED[kind].get(str(name))
    field = getattr(kind, "__dataclass_fields__", {}).get(name)
    return field and rule_of(kind, field.type)


def _apply(world: World, edit: Edit) -> None:
    match edit:
        case ["set", int(entity), str(kind), [*path, last], node]:
            _set(world, _component(world, entity, kind), path, last, node)
        case ["set", None, str(name), [*path, last], node]:
            _set(world, editable_resources(world)[name], path, last, node)
        case ["add", int(entity), node]:
            world.add(entity, read_value(world, node))
        case ["add", None, node]:
            resource = read_value(world, node)
            if type(resource) not in map(type, editable_resources(world).values()):
                raise Fault("replaces a resource that is not there")
            world.add_resource(resource)
        case ["remove", int(entity), str(kind)]:
            world.remove(entity, type(_component(world, entity, kind)))
        case ["despawn", int(entity)]:
            world.despawn(entity)
        case ["spawn", str(file), str(name), int() | float() as x, int() | float() as y]:
            prefabs_of(world)[file].spawn(name, x, y)
        case ["patch", list(patch)]:
            StateDocument(world).load_patched(patch)
        case _:
            raise Fault("is of no known form")


def _component(world: World, entity: int, name: str) -> Any:
    for kind, part in world.components(entity).items():
        if default_name(kind) == name:
            return part
    raise Fault(f"needs a {shown(name)}, which entity {entity} does not have")


def _set(world: World, holder: Any, path: list[Any], last: Any, node: Any) -> None:
    for key in path:
        holder = _item(holder, read_value(world, key))
    key, value = read_value(world, last), read_value(world, node)
    _item(holder, key)
    if isinstance(holder, list | dict):
        holder[key] = value
        return
    kind = type(holder)
    if (rule := rule_for(holder, key)) and not rule.allows(value):
        raise Fault(f"is {shown(value)}; it must be {rule.wanted}").within(f"{kind.__name__}.{key}")
    if dataclasses.is_dataclass(kind) and (kind in CHECKED or declared_name(kind)):
        setattr(trial := copy.copy(holder), key, value)
        check_objects(world, {kind: [trial]})
    setattr(holder, key, value)


def _item(holder: Any, key: Any) -> Any:
    if isinstance(holder, dict) and key in holder:
        return holder[key]
    if isinstance(holder, list | tuple) and type(key) is int:
        return holder[key]
    if key not in fields_of(holder):
        raise Fault(f"names {shown(key)}, which is no field of a {type(holder).__name__}")
    return getattr(holder, key)
