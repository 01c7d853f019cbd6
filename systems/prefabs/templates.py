"""A prefab whose names have become classes, and whose values have been checked."""

import copy
import dataclasses
from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from typing import Any

from ecs_hyperview import features
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.systems.prefabs.inheritance import Definition, PrefabError, suggestion
from ecs_hyperview.systems.prefabs.values import class_named, hints_of, read_fields

Fields = dict[type, dict[str, Any]]
"""For each class of component, the fields that a file gives it."""


@dataclass(slots=True)
class Template:
    """All that spawning needs."""

    fields: Fields
    children: dict[str, "Template"]
    lack: str
    """Why it can only be extended, and not spawned. Empty if it can be."""


def make_template(
    definition: Definition, place: str, known: dict[str, type], is_child: bool = False
) -> Template:
    fields: Fields = {Gob: {}} | ({Parent: {}} if is_child else {})
    for name, given in definition.components.items():
        if (kind := class_named(name, known)) is None:
            ours = [it for it, module in features.NAMES.items() if module.startswith("components.")]
            raise PrefabError(
                f"[{place}] {name} is no component; {suggestion(name, [*ours, *known])} "
                "(a class of the game's needs @hv.component or register before this)"
            )
        fields[kind] = read_fields(kind, given, f"[{place}] {kind.__name__}", known)
    children = {
        name: make_template(child, f"{place}.children.{name}", known, is_child=True)
        for name, child in definition.children.items()
    }
    lacks = [
        f"[{place}] {kind.__name__} needs a value for {it.name!r}"
        for kind, given in fields.items()
        for it in dataclasses.fields(kind)
        if it.init and it.name not in given and it.default is it.default_factory is MISSING
        if not (is_child and kind is Parent)
    ]
    lacks += [child.lack for child in children.values() if child.lack]
    return Template(fields, children, lacks[0] if lacks else "")


def build(kind: type, fields: Mapping[str, Any]) -> Any:
    """A new component, which shares nothing that can change with any other."""
    return kind(**{name: own_copy(value) for name, value in fields.items()})


def own_copy(value: Any) -> Any:
    return value if isinstance(value, str | int | float) else copy.deepcopy(value)


def with_properties(
    fields: Fields, properties: Mapping[str, Any], place: str, known: dict[str, type]
) -> Fields:
    """Lays a map object's properties over a prefab. Those that name no field are the game's."""
    given: dict[type, dict[str, Any]] = {}
    for key, value in properties.items():
        if value is None:  # An LDtk field that was left empty.
            continue
        head, _, tail = key.replace(".", "_", 1).partition("_")
        if (kind := class_named(key, known)) and isinstance(value, dict):
            given.setdefault(kind, {}).update(value)
        elif tail and (kind := class_named(head, known)) and (kind in fields or "." in key):
            given.setdefault(kind, {})[tail] = value
        elif owners := [kind for kind in fields if key.lower() in hints_of(kind)]:
            owners = [kind for kind in owners if key.lower() in fields[kind]] or owners
            if len(owners) > 1:
                choices = " or ".join(f"{kind.__name__}.{key.lower()}" for kind in owners)
                raise PrefabError(f"{place} has the property {key!r}; call it {choices}")
            given.setdefault(owners[0], {})[key.lower()] = value
    return fields | {
        kind: fields.get(kind, {}) | read_fields(kind, own, f"{place}: {kind.__name__}", known)
        for kind, own in given.items()
    }
