"""The classes that an edit may name, and its values in the notation of a save."""

import json
from collections.abc import Iterator
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.checking import check_fields
from ecs_hyperview.saves.decoding import SaveDecoder
from ecs_hyperview.saves.encoding import Encoder, compact
from ecs_hyperview.saves.names import Names, default_name
from ecs_hyperview.saves.pictures import check_images
from ecs_hyperview.saves.problems import Fault
from ecs_hyperview.saves.resources import ResourceList

_REFERENCES = frozenset({"$name", "$partial", "$scene", "$resource", "$ref", "$outer"})


def editable_resources(world: World) -> dict[str, Any]:
    """The settings, and the resources that are a part of the state, by name."""
    saved = ResourceList(world, world.resource(Names)).saved
    return {"hv.Settings": world.resource(Settings)} | saved


def names_in(world: World) -> Names:
    """A copy of the world's names, with the classes that the game uses but has not registered."""
    names = world.resource(Names).copy(auto_names=True)
    kinds = {*world.component_types(), *map(type, editable_resources(world).values())}
    for kind in sorted(kinds, key=lambda it: (default_name(it), it.__module__)):
        if kind.__module__ != "builtins":
            names.name_of(kind, auto_name=True)
            names.register_field_types(kind)
    return names


def write_value(world: World, value: object) -> Any:
    if type(value) in (bool, str, type(None)):
        return value
    encoder = Encoder(names_in(world), {}, set())
    node = encoder.encode(value)
    if not encoder.finish():
        raise Fault("holds one object in two places")
    return json.loads(compact(node))


def read_value(world: World, node: Any) -> Any:
    """Makes a value, and checks it as a load would."""
    if type(node) not in (list, dict):
        return node
    if any(not _REFERENCES.isdisjoint(it) for it in objects_in(node)):
        raise Fault("refers to a function or a resource, which an edit cannot hold")
    decoder = SaveDecoder(names_in(world), {}, world)
    value = decoder.decode(node)
    check_objects(world, decoder.to_check)
    return value


def check_objects(world: World, by_class: dict[type, list[Any]]) -> None:
    """Raises Fault for a field out of range, or a picture that is not there."""
    check_images(check_fields(by_class, {}, {}), world.resource(Assets), {})


def objects_in(node: Any) -> Iterator[dict[str, Any]]:
    """Every JSON object in a JSON value."""
    pending = [node]
    for it in pending:
        if type(it) is dict:
            yield it
        items = it.values() if type(it) is dict else it
        pending += [item for item in items if type(item) in (list, dict)]
