"""Describes a world as one JSON document."""

from collections import defaultdict
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import chain, compress
from pathlib import Path
from types import MethodType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.records import addresses, columns_of, repeated
from ecs_hyperview.saves.columns import pack
from ecs_hyperview.saves.encoding import Encoder
from ecs_hyperview.saves.hashing import HashEncoder
from ecs_hyperview.saves.layout import UNSET, Layout, is_transient, layout_of
from ecs_hyperview.saves.migrations import FORMAT, VERSION, Migrations
from ecs_hyperview.saves.names import Names, default_name
from ecs_hyperview.saves.pictures import write_pictures
from ecs_hyperview.saves.problems import Fault, UnsaveableError
from ecs_hyperview.saves.resources import (
    PLAY_SETTINGS,
    WINDOW_SETTINGS,
    SaveMode,
    by_name,
    save_mode,
    warn_of_unsaved,
)
from ecs_hyperview.saves.tagged_values import CODECS, write_random


@dataclass(slots=True)
class _Group:
    """The components of one class."""

    entities: list[int]
    parts: list[Any]
    layout: Layout | None
    """Set if they can be written as a table."""


def encode_state(
    world: World,
    names: Names,
    *,
    tables: bool,
    encoding: Callable[..., Encoder] = Encoder,
    without: Container[type] = (),
) -> dict[str, Any]:
    """All that decides how the game goes on, but for the state of the resources in `without`."""
    kinds = sorted(
        (kind for kind in world.component_types() if not is_transient(kind)),
        key=lambda kind: (default_name(kind), world.table(kind).entities[0], kind.__module__),
    )
    groups = [_group(world, kind, names, tables) for kind in kinds]
    resources = by_name(world, names)
    written = {name: it for name, it in resources.items() if type(it) not in without}
    states = {
        name: resource.save_state()  # type: ignore[attr-defined]
        for name, resource in written.items()
        if save_mode(type(resource), names) is SaveMode.STATE
    }
    live: dict[int, Any] = {id(world): {"$scene": True}}
    for name, resource in resources.items():
        if not ((layout := layout_of(type(resource))) and layout.is_value):
            live[id(resource)] = {"$resource": name}
    alive = world.table().entities
    shared: set[int] = set()
    while True:
        encoder = encoding(names, live, shared)
        body = _entities(alive, groups, encoder, names, live, tables)
        body["resources"] = _resources(written, states, encoder, names)
        if encoder.finish():
            break
    settings = world.resource(Settings)
    return {
        "format": FORMAT,
        "version": VERSION,
        "game_version": world.resource(Migrations).version,
        "steps": int(world.steps),
        "next_entity": world.next_entity,
        "settings": {
            name: encoder.encode(getattr(settings, name))
            for name in PLAY_SETTINGS
            if not encoder.omits_field(Settings, name, [getattr(settings, name)])
        },
        **body,
        "shared": encoder.pool,
        "random": write_random(world.random),
    }


def encode_save(world: World, *, tables: bool, without: Container[type] = ()) -> dict[str, Any]:
    """A document from which another process can go on."""
    names, settings = world.resource(Names), world.resource(Settings)
    try:
        document = encode_state(world, names, tables=tables, without=without)
    except UnsaveableError as error:
        raise UnsaveableError(f"{error}{_all_unregistered(world, names, without)}") from None
    warn_of_unsaved(world, names)
    encode = Encoder(names, {}, set()).encode
    document["settings"] |= {name: encode(getattr(settings, name)) for name in WINDOW_SETTINGS}
    document["settings"]["paused"] = encode(settings.paused_by_game)  # A hold is its holder's.
    document["registered"] = [name for name in names.classes if names.find(name) not in without]
    document |= world.resource(Migrations).plugin_versions() | {"version": VERSION}
    document["pictures"] = write_pictures(world.resource(Assets).added)
    return document


def _all_unregistered(world: World, names: Names, without: Container[type]) -> str:
    """The end of a message: one call that registers all that a save lacks a name for."""
    trial = names.copy(auto_names=True)
    with suppress(UnsaveableError):
        encode_state(world, trial, tables=True, encoding=HashEncoder, without=without)
    plain, special = [], []
    for name, thing in trial.added_since(names).items():
        if isinstance(thing, MethodType):
            special.append(f"the method {name}, by scene.register(that_object.{thing.__name__})")
        elif name.partition("#")[0] == "<lambda>":
            place = f"{Path(thing.__code__.co_filename).name}:{thing.__code__.co_firstlineno}"
            special.append(f"the lambda at {place}, by scene.register(name=function)")
        elif "#" in name or not hasattr(thing, "__qualname__"):
            special.append(f"another {name.partition('#')[0]}, by scene.register(other_name=it)")
        else:
            plain.append(name)
    if len(plain) + len(special) < 2 and not special:
        return ""
    calls = [f"scene.register({', '.join(sorted(plain))})"] if plain else []
    return f". In all, register: {'; '.join(calls + special)}"


def _group(world: World, kind: type, names: Names, tables: bool) -> _Group:
    table = world.table(kind)
    entities, parts = table.entities, table.columns[0]
    layout = None if kind in CODECS else layout_of(kind)
    if (layout or issubclass(kind, Enum)) and not names.name_of(kind, auto_name=True):
        raise UnsaveableError(
            f"entity {entities[0]}: {kind.__name__} is not registered, so it cannot be saved; "
            f"call scene.register({kind.__name__})"
        )
    if not tables or layout is None:
        return _Group(entities, parts, None)
    if layout.has_dict and layout.undeclared(chain.from_iterable(map(vars, parts))):
        layout = None
    return _Group(entities, parts, layout)


def _entities(
    alive: list[int],
    groups: list[_Group],
    encoder: Encoder,
    names: Names,
    live: dict[int, Any],
    with_tables: bool,
) -> dict[str, Any]:
    """Tables for the components that fit one, and records for the rest."""
    tables = {}
    records: dict[int, list[object]] = defaultdict(list)
    referenced = encoder.shared | live.keys() | names.objects
    ids = np.fromiter(referenced, np.int64, len(referenced))
    for group in groups:
        entities, parts, rest = group.entities, group.parts, []
        if group.layout and not group.layout.is_value and _any_among(parts, ids):
            fits = [id(part) not in referenced for part in parts]
            rest = [
                (e, part) for e, part, fit in zip(entities, parts, fits, strict=True) if not fit
            ]
            entities, parts = list(compress(entities, fits)), list(compress(parts, fits))
        if group.layout and parts and (fields := _table(entities, parts, group.layout, encoder)):
            tables[names.name_of(group.layout.kind)] = fields
        else:
            rest += zip(entities, parts, strict=True)
        for entity, part in rest:
            records[entity].append(part)
    rows = [
        {"id": entity, "components": [_component(entity, p, encoder) for p in records[entity]]}
        for entity in (sorted(records) if with_tables else alive)
    ]
    return {"entities": rows} | ({"alive": alive, "tables": tables} if with_tables else {})


def _any_among(parts: list[Any], ids: NDArray[np.int64]) -> bool:
    """Whether any part's `id` is one of these, or else is that of another part."""
    return bool(repeated(np.concatenate((ids, addresses(parts)))))


def _table(entities: list[int], parts: list[Any], layout: Layout, encoder: Encoder) -> Any:
    """None if a field has no value, which only a record can say."""
    try:
        columns = columns_of(parts, layout.names)
    except AttributeError:
        return None
    if not layout.is_value:
        encoder.note_written(parts)
    fields = {}
    for name, values in zip(layout.names, columns, strict=True):
        try:
            if not encoder.omits_field(layout.kind, name, values):
                fields[name] = pack(values, len(parts), encoder)
        except Fault as fault:
            for entity, part in zip(entities, parts, strict=True):
                _component(entity, part, encoder.fresh())
            raise UnsaveableError(f"{layout.kind.__name__}.{name}{fault}") from None
    return {"entities": entities, "fields": fields}


def _component(entity: int, part: object, encoder: Encoder) -> Any:
    try:
        return encoder.encode(part)
    except Fault as fault:
        raise UnsaveableError(f"entity {entity}: {fault.within(type(part).__name__)}") from None


def _resources(
    resources: dict[str, object], states: dict[str, Any], encoder: Encoder, names: Names
) -> list[Any]:
    nodes = []
    for name, resource in resources.items():
        kind = type(resource)
        try:
            match save_mode(kind, names):
                case SaveMode.STATE:
                    if (state := encoder.state_of(resource, states[name])) is not UNSET:
                        nodes.append({"$type": name, "$state": encoder.encode(state)})
                case SaveMode.FIELDS:
                    nodes.append(encoder.encode_fields(resource))
                case SaveMode.UNREGISTERED:
                    raise Fault(
                        f"is not registered, so it cannot be saved; call scene.register("
                        f"{kind.__name__}), or give its class __transient__ = True"
                    )
        except Fault as fault:
            raise UnsaveableError(f"resource {fault.within(kind.__name__)}") from None
    return nodes
