"""Reads and checks a whole document, without changing the world that it is meant for."""

import random
from dataclasses import dataclass, field, replace
from typing import Any

from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import (
    VALUE_NAMES,
    prefix_in,
    prefix_of,
)
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.checking import check_fields
from ecs_hyperview.saves.decoding import Decoder
from ecs_hyperview.saves.entities import ReadEntities, read_entities
from ecs_hyperview.saves.layout import layout_of
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.pictures import check_images, read_pictures, with_pictures
from ecs_hyperview.saves.problems import Fault, at, describe, expect, shown
from ecs_hyperview.saves.resources import (
    PLAY_SETTINGS,
    WINDOW_SETTINGS,
    SaveMode,
    by_name,
    save_mode,
)
from ecs_hyperview.saves.tagged_values import EXACT_INT, read_random

LAST_ID = EXACT_INT // 2
"""Ids and step counts pass through arrays of floats, and need room to go on rising."""


@dataclass(slots=True)
class Saved:
    """What a document holds, ready to be put into its world."""

    steps: int
    next_entity: int
    random: random.Random
    settings: dict[str, Any] = field(default_factory=dict)
    entities: ReadEntities = field(default_factory=lambda: ReadEntities([]))
    pictures: dict[str, Image.Image] = field(default_factory=dict)
    states: list[tuple[Any, Any]] = field(default_factory=list)
    """Resources, each with what its `load_state` is to get."""
    fields: list[tuple[Any, dict[str, Any]]] = field(default_factory=list)
    """Resources, each with its new fields."""
    added: list[object] = field(default_factory=list)
    """Resources that the world lacks."""
    dropped: list[type] = field(default_factory=list)
    """Resources that the game has added since."""
    shared: set[int] = field(default_factory=set)
    """The `id` of each object that more than one place holds."""


def read_document(world: World, names: Names, document: dict[str, Any], checked: bool) -> Saved:
    """Raises Fault for anything wrong. Ranges and images are looked at only if `checked`."""
    with at("the random state"):
        source = read_random(document.get("random"))
    saved = Saved(_count(document, "steps", 0), _count(document, "next_entity", 1), source)
    resources = by_name(world, names)
    nodes = _resource_nodes(names, document, resources, saved)
    decoder = Decoder(names, resources, world)
    saved.shared.update(map(id, decoder.read_pool(expect(document.get("shared"), list, "shared"))))
    _read_settings(world, expect(document.get("settings"), dict, "settings"), decoder, saved)
    saved.entities = read_entities(document, decoder, saved.next_entity)
    for name, node in nodes.items():
        with at(f"resource {name}"):
            _read_resource(resources[name], node, names, decoder, saved)
    assets = world.resource(Assets)
    saved.pictures = read_pictures(expect(document.get("pictures", {}), dict, "pictures"), assets)
    if checked:
        images = check_fields(decoder.to_check, _owners(saved.entities), saved.entities.tables)
        check_images(images, assets, saved.pictures)
        with with_pictures(assets, saved.pictures):
            _ask_checkers(world, saved.entities)
    return saved


def _count(document: dict[str, Any], key: str, least: int) -> int:
    if not least <= (value := expect(document.get(key), int, key)) <= LAST_ID:
        raise Fault(f"has {shown(value)} for {key}, which must be from {least} to {LAST_ID:,}")
    return value


def _read_settings(world: World, nodes: dict[str, Any], decoder: Decoder, saved: Saved) -> None:
    trial = replace(world.resource(Settings))
    for name, node in nodes.items():
        with at(f"the setting {shown(name)}"):
            if name not in PLAY_SETTINGS + WINDOW_SETTINGS:
                raise Fault("is unknown")
            value = decoder.decode(node)
            bool(value)  # The switches have no rule, but an array has no truth.
            setattr(trial, name, value)
            saved.settings[name] = getattr(trial, name)


def _resource_nodes(
    names: Names, document: dict[str, Any], resources: dict[str, object], saved: Saved
) -> dict[str, Any]:
    """The saved resources by name. Those that the world lacks are made, and join `resources`."""
    nodes = {}
    for node in expect(document.get("resources"), list, "resources"):
        name = expect(expect(node, dict, "a resource").get("$type"), str, "a resource's $type")
        with at(f"resource {shown(name)}"):
            if name in nodes:
                raise Fault("is there twice")
            if name not in resources:
                # A plugin's is "hv.Grid" in a save, or "Grid" if its scene had registered it.
                prefix = prefix_in(name)
                kind = names.find(name) or names.find(name.removeprefix(prefix))
                if prefix and prefix_of(kind) != prefix:
                    kind = None
                resources[name] = _new_resource(kind, names)
                saved.added.append(resources[name])
        nodes[name] = node
    registered = expect(document.get("registered", []), list, "registered")
    for name, resource in resources.items():
        is_saved = save_mode(type(resource), names) in (SaveMode.FIELDS, SaveMode.STATE)
        # A class that the game did not have when it saved is new to the game, not to the play.
        known_then = name in registered or (names.auto_names and not prefix_in(name))
        known_then |= id(type(resource)) in VALUE_NAMES
        if is_saved and known_then and name not in nodes:
            saved.dropped.append(type(resource))
    return nodes


def _new_resource(kind: Any, names: Names) -> object:
    match save_mode(kind, names) if isinstance(kind, type) else None:
        case SaveMode.STATE:
            return object.__new__(kind) if prefix_of(kind) else kind()
        case SaveMode.FIELDS:
            return tuple.__new__(kind) if issubclass(kind, tuple) else object.__new__(kind)
    raise Fault("is not in this scene; add it with add_resource, or register its class")


def _read_resource(live: object, node: Any, names: Names, decoder: Decoder, saved: Saved) -> None:
    kind, layout = type(live), layout_of(type(live))
    match save_mode(kind, names):
        case SaveMode.STATE:
            saved.states.append((live, decoder.decode(node["$state"])))
        case SaveMode.FIELDS if layout and layout.is_value:
            saved.added.append(layout.build(decoder.fields(node, layout)))
        case SaveMode.FIELDS if layout:
            values = decoder.fields(node, layout)
            is_new = any(live is added for added in saved.added)
            kept = () if is_new else layout.left_out
            saved.fields.append((live, {k: v for k, v in values.items() if k not in kept}))
        case _:
            raise Fault(f"is not registered in this scene; call scene.register({kind.__name__})")


def _owners(entities: ReadEntities) -> dict[int, int]:
    owners: dict[int, int] = {}
    for kind, held in entities.records.items():
        for entity, part in held.items() if kind in CHECKED else ():
            if owners.setdefault(id(part), entity) != entity:
                raise Fault(
                    f"gives one {kind.__name__} to entities {owners[id(part)]} and {entity}"
                )
    return owners


def _ask_checkers(world: World, entities: ReadEntities) -> None:
    """Lets systems and resources refuse what their add hooks would have refused."""
    for checker in (*world.resources, *world.systems):
        if check := getattr(checker, "check_saved", None):
            try:
                check(entities)
            except Exception as error:
                raise Fault(f"holds what the scene refuses: {describe(error)}") from error
