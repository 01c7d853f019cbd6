"""Reads and checks a whole document, without changing the world that it is meant for."""

import random
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any

from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.saves.built_in import OURS
from ecs_hyperview.saves.checking import check_fields
from ecs_hyperview.saves.columns import unpack
from ecs_hyperview.saves.decoding import Decoder
from ecs_hyperview.saves.layout import layout_of
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.pictures import check_images, lent, read_pictures
from ecs_hyperview.saves.problems import Fault, at, describe, expect, shown
from ecs_hyperview.saves.resources import (
    PLAY_SETTINGS,
    WINDOW_SETTINGS,
    Keeping,
    by_name,
    keeping,
)
from ecs_hyperview.saves.tagged_values import EXACT_INT, read_random

MAX_ENTITIES = 2_000_000
LAST_ID = EXACT_INT // 2
"""Ids and step counts pass through arrays of floats, and need room to go on rising."""

_Entities = dict[int, dict[type, Any]]


@dataclass(slots=True)
class Saved:
    """What a document holds, ready to be put into its world."""

    steps: int
    next_entity: int
    random: random.Random
    settings: dict[str, Any] = field(default_factory=dict)
    entities: _Entities = field(default_factory=dict)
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
    _read_entities(document, decoder, saved)
    for name, node in nodes.items():
        with at(f"resource {name}"):
            _read_resource(resources[name], node, names, decoder, saved)
    assets = world.resource(Assets)
    saved.pictures = read_pictures(expect(document.get("pictures", {}), dict, "pictures"), assets)
    if checked:
        images = check_fields(decoder.built_in, _owners(saved.entities))
        check_images(images, assets, saved.pictures)
        with lent(assets, saved.pictures):
            _ask_checkers(world, SavedEntities(saved.entities))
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


def _read_entities(document: dict[str, Any], decoder: Decoder, saved: Saved) -> None:
    rows = expect(document.get("entities"), list, "entities")
    listed: list[Any] = [expect(row, dict, "an entity").get("id") for row in rows]
    alive = expect(document.get("alive", listed), list, "alive")
    if len(alive) > MAX_ENTITIES:
        raise Fault(f"has {len(alive):,} entities; the limit is {MAX_ENTITIES:,}")
    entities = saved.entities
    for entity in alive:
        if not 0 < expect(entity, int, "an entity's id") < saved.next_entity:
            raise Fault(f"has entity {shown(entity)}, but ids run from 1 to below next_entity")
        if entity in entities:
            raise Fault(f"has entity {entity} twice")
        entities[entity] = {}
    for name, table in sorted(expect(document.get("tables", {}), dict, "tables").items()):
        with at(f"the table {shown(name)}"):
            ids = expect(table["entities"], list, "entities")
            if len(entities.keys() & ids) != len(ids):
                raise Fault("lists an entity twice, or one that is not alive")
            for entity, part in zip(ids, _read_table(name, table, decoder), strict=True):
                entities[entity][type(part)] = part
    for entity, row in zip(listed, rows, strict=True):
        for node in expect(row.get("components"), list, "an entity's components"):
            name = node.get("$type") if type(node) is dict else None
            known = name.removeprefix(OURS) if type(name) is str and name.isprintable() else None
            with at(f"entity {shown(entity)}: {(known or 'a component')[:80]}"):
                part = decoder.decode(node)
                if type(part) in entities[entity]:
                    raise Fault("is there twice")
                entities[entity][type(part)] = part


def _read_table(name: str, table: dict[str, Any], decoder: Decoder) -> list[Any]:
    layout, length = decoder.layout(name), len(table["entities"])
    packed = expect(table["fields"], dict, "fields")
    layout.require_known(packed)
    columns = {}
    for key, column in packed.items():
        with at(f", field {key},"):
            columns[key] = decoder.decode_column(unpack(column, length))
    if layout.defaults(columns):
        defaults = [layout.defaults(columns) for _ in range(length)]
        columns |= {key: [row[key] for row in defaults] for key in layout.defaults(columns)}
    if layout.is_value:
        parts = [layout.build({k: c[row] for k, c in columns.items()}) for row in range(length)]
    else:
        parts = list(map(object.__new__, repeat(layout.kind, length)))
        plain = layout.kind.__setattr__ is object.__setattr__
        for key, values in columns.items():
            deque(map(setattr if plain else object.__setattr__, parts, repeat(key), values), 0)
    return list(map(decoder.made, parts))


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
                resources[name] = _new_resource(names.find(name), names)
                saved.added.append(resources[name])
        nodes[name] = node
    registered = expect(document.get("registered", []), list, "registered")
    for name, resource in resources.items():
        is_saved = keeping(type(resource), names) in (Keeping.FIELDS, Keeping.STATE)
        # A class that the game did not have when it saved is new to the game, not to the play.
        known_then = name in registered or (names.adopts and not name.startswith(OURS))
        if is_saved and known_then and name not in nodes:
            saved.dropped.append(type(resource))
    return nodes


def _new_resource(kind: Any, names: Names) -> object:
    match keeping(kind, names) if isinstance(kind, type) else None:
        case Keeping.STATE:
            return kind()
        case Keeping.FIELDS:
            return tuple.__new__(kind) if issubclass(kind, tuple) else object.__new__(kind)
    raise Fault("is not in this scene; add it with add_resource, or register its class")


def _read_resource(live: object, node: Any, names: Names, decoder: Decoder, saved: Saved) -> None:
    kind, layout = type(live), layout_of(type(live))
    match keeping(kind, names):
        case Keeping.STATE:
            saved.states.append((live, decoder.decode(node["$state"])))
        case Keeping.FIELDS if layout and layout.is_value:
            saved.added.append(layout.build(decoder.fields(node, layout)))
        case Keeping.FIELDS if layout:
            values = decoder.fields(node, layout)
            is_new = any(live is added for added in saved.added)
            kept = () if is_new else layout.left_out
            saved.fields.append((live, {k: v for k, v in values.items() if k not in kept}))
        case _:
            raise Fault(f"is not registered in this scene; call scene.register({kind.__name__})")


def _owners(entities: _Entities) -> dict[int, int]:
    owners: dict[int, int] = {}
    for entity, parts in entities.items():
        for kind, part in parts.items():
            if kind in CHECKED and owners.setdefault(id(part), entity) != entity:
                raise Fault(
                    f"gives one {kind.__name__} to entities {owners[id(part)]} and {entity}"
                )
    return owners


def _ask_checkers(world: World, entities: SavedEntities) -> None:
    """Lets systems and resources refuse what their add hooks would have refused."""
    for checker in (*world.resources, *world.systems):
        if check := getattr(checker, "check_saved", None):
            try:
                check(entities)
            except Exception as error:
                raise Fault(f"holds what the scene refuses: {describe(error)}") from error
