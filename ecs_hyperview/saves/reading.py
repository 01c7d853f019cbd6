"""Reads and checks a whole document, without changing the world that it is meant for."""

import random
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import declaration_of, declared_name, prefix_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.state.mementos import Memento, put_back
from ecs_hyperview.kernel.state.scanning import Scanner
from ecs_hyperview.saves.checking import ask_checkers, check_fields
from ecs_hyperview.saves.decoding import SaveDecoder
from ecs_hyperview.saves.entities import ReadEntities, read_entities
from ecs_hyperview.saves.forms import form_of
from ecs_hyperview.saves.layout import UNSET, layout_of
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.origins import Origins
from ecs_hyperview.saves.patching import Instances
from ecs_hyperview.saves.pictures import check_images, read_pictures, with_pictures
from ecs_hyperview.saves.problems import Fault, at, expect, shown
from ecs_hyperview.saves.resources import (
    PLAY_SETTINGS,
    WINDOW_SETTINGS,
    ResourceList,
    SaveMode,
    blank_state,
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
    homes: list[tuple[Any, Any]] = field(default_factory=list)
    """Objects of the save, each with the live one that is to take its content."""
    instances: Instances = field(default_factory=dict)
    """The same for the components that just one entity holds."""


def read_document(
    world: World,
    names: Names,
    document: dict[str, Any],
    origins: Origins,
    spared: Container[int],
    outer: Sequence[Any],
) -> Saved:
    """Raises Fault for anything wrong. No object whose `id` is `spared` is to be written."""
    with at("the random state"):
        source = read_random(document.get("random"))
    saved = Saved(_count(document, "steps", 0), _count(document, "next_entity", 1), source)
    nodes, resources = _resource_nodes(world, names, document, saved)
    decoder = SaveDecoder(names, resources, world, outer)
    with at("its origins"):
        homes = _read_origins(document.get("origins"), origins, names, spared, saved)
    pool = decoder.read_pool(expect(document.get("shared"), list, "shared"), homes)
    saved.shared.update(map(id, (*(it for _, it in pool), *outer)))
    saved.homes = [(made, home) for made, home in pool if made is not home]
    assets = world.resource(Assets)
    with moved_in(saved.homes):
        _read_settings(world, expect(document.get("settings"), dict, "settings"), decoder, saved)
        saved.entities = read_entities(document, decoder, saved.next_entity)
        for name, node in nodes.items():
            with at(f"resource {name}"):
                _read_resource(resources[name], node, names, decoder, saved)
        pictures = expect(document.get("pictures", {}), dict, "pictures")
        saved.pictures = read_pictures(pictures, assets)
        images = check_fields(decoder.to_check, _owners(saved.entities), saved.entities.tables)
        check_images(images, assets, saved.pictures)
        for kind in saved.entities.tables | saved.entities.records:
            world.prepare_for(kind)
        with with_pictures(assets, saved.pictures):
            ask_checkers(world, saved.entities)
    return saved


@contextmanager
def moved_in(homes: list[tuple[Any, Any]], for_good: bool = False) -> Iterator[None]:
    """Gives live objects the content of a save's. After an error they get their own back."""
    scanner = Scanner(form_of)
    before: list[Memento] = [it for _, home in homes if (it := scanner.memento_of(home))]
    try:
        with at("a shared value"):
            # Keys last, since their hashes may depend on the fields of the others.
            for made, home in sorted(homes, key=lambda pair: isinstance(pair[0], set | dict)):
                if memento := scanner.memento_of(made):
                    memento.put_into(home)
        yield
    except BaseException:
        for_good = False
        raise
    finally:
        if for_good:
            before = [it for _, home in homes if (it := scanner.memento_of(home))]
        put_back(before, () if for_good else {id(home) for _, home in homes})


def _read_origins(
    node: Any, origins: Origins, names: Names, spared: Container[int], saved: Saved
) -> dict[int, Any]:
    """Fills `saved.instances`, and returns the live objects for places in the shared list."""
    if node is None:  # Of a version that said nothing of them, so only Gobs and Physics are kept.
        return {}
    limit = int(node["next_entity"])
    replaced = {names.find(name): set(entities) for name, entities in node["replaced"].items()}
    for kind, column in origins.parts.items():
        barred = replaced.get(kind, ())
        rows = zip(*column, strict=True)
        kept = {e: it for e, it in rows if e < limit and e not in barred and id(it) not in spared}
        saved.instances[kind] = list(kept), list(kept.values())
    places = {name: expect(place, int, name) for name, place in node["shared"].items()}
    found = ((places[name], it) for name, it in origins.named.items() if places.get(name, -1) >= 0)
    return {place: it for place, it in found if id(it) not in spared}


def _count(document: dict[str, Any], key: str, least: int) -> int:
    if not least <= (value := expect(document.get(key), int, key)) <= LAST_ID:
        raise Fault(f"has {shown(value)} for {key}, which must be from {least} to {LAST_ID:,}")
    return value


def _read_settings(world: World, nodes: dict[str, Any], decoder: SaveDecoder, saved: Saved) -> None:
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
    world: World, names: Names, document: dict[str, Any], saved: Saved
) -> tuple[dict[str, Any], dict[str, Any]]:
    """By name, the saved resources' records, and the live ones with those made for the save."""
    nodes = {}
    for node in expect(document.get("resources"), list, "resources"):
        name = expect(expect(node, dict, "a resource").get("$type"), str, "a resource's $type")
        if name in nodes:
            raise Fault("is there twice").within(f"resource {shown(name)}")
        nodes[name] = node
        _install_for(world, name)
    present = ResourceList(world, names)
    resources = _Resources(world, present.all)
    for name in (name for name in nodes if name not in resources):
        with at(f"resource {shown(name)}"):
            kind, declaration = names.find(name), declaration_of(name, world.uses)
            if declaration and names.name_of(declaration.resources.get(name)):
                kind = declaration.resources[name]  # The game has registered a plugin's class.
            saved.added.append(resources.setdefault(name, _new_resource(kind, names)))
    registered = expect(document.get("registered", []), list, "registered")
    for name, resource in present.saved.items():
        if name in nodes:
            continue
        own: type = type(resource)
        if (blank := blank_state(own, world.resource(Settings).size)) is not UNSET:
            saved.states.append((resource, blank))
        # A class that the game did not have when it saved is new to the game, not to the play.
        elif names.name_of(own) in registered or declared_name(own):
            saved.dropped.append(own)
    return nodes, resources


class _Resources(dict[str, Any]):
    """By name. A built-in one that a component refers to arrives when it is asked for."""

    def __init__(self, world: World, present: dict[str, Any]) -> None:
        super().__init__(present)
        self._world = world

    def __missing__(self, name: str) -> Any:
        kind = _install_for(self._world, name)
        if kind is None or (resource := self._world.find_resource(kind)) is None:
            raise Fault(f"refers to the resource {shown(name)}, which is not there")
        return resource


def _install_for(world: World, name: str) -> type | None:
    """Installs the built-in plugin that adds the resource of this name, and returns its class."""
    declaration = declaration_of(name, world.uses) if name.startswith("hv.") else None
    if declaration is None or name not in declaration.resources:
        return None
    if declaration.plugin:
        world.use(declaration.plugin)
    return declaration.resources[name]


def _new_resource(kind: Any, names: Names) -> object:
    match save_mode(kind, names) if isinstance(kind, type) else None:
        case SaveMode.STATE:
            return object.__new__(kind) if prefix_of(kind) else kind()
        case SaveMode.FIELDS if layout_of(kind):
            return tuple.__new__(kind) if issubclass(kind, tuple) else object.__new__(kind)
    raise Fault("is not in this scene; add it with add_resource, or register its class")


def _read_resource(
    live: object, node: Any, names: Names, decoder: SaveDecoder, saved: Saved
) -> None:
    kind = type(live)
    layout = layout_of(kind) if names.name_of(kind) else None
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
