"""Describes a captured state as one JSON document."""

import copy
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import chain, compress
from pathlib import Path
from types import MethodType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.text import MAX_FILE_BYTES
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.kernel.fields.records import addresses, columns_of, repeated
from ecs_hyperview.kernel.state.mementos import OBJECT, outdated
from ecs_hyperview.kernel.state.pages import by_class, rows_in
from ecs_hyperview.saves.columns import pack
from ecs_hyperview.saves.encoding import Encoder
from ecs_hyperview.saves.layout import Layout, layout_of
from ecs_hyperview.saves.migrations import FORMAT, VERSION, migrations_of
from ecs_hyperview.saves.names import Names, default_name
from ecs_hyperview.saves.origins import Origins
from ecs_hyperview.saves.patching import Column
from ecs_hyperview.saves.pictures import write_pictures
from ecs_hyperview.saves.problems import Fault, UnsaveableError
from ecs_hyperview.saves.recorder import Capture
from ecs_hyperview.saves.resources import PLAY_SETTINGS, WINDOW_SETTINGS, is_empty_and_blank
from ecs_hyperview.saves.tagged_values import CODECS, write_random
from ecs_hyperview.saves.texts import as_text


class Outside(NamedTuple):
    """Resources that a document leaves out, and refers into."""

    kinds: Collection[type]
    objects: set[int]
    """The `id` of each mutable object in them."""
    used: list[Any]
    """Gets those that the document refers to, in the order of their numbers."""


@dataclass(slots=True)
class _Group:
    """The components of one class."""

    entities: list[int]
    parts: list[Any]
    layout: Layout | None
    """Set if they can be written as a table."""


def encode_snapshot(capture: Capture) -> bytes:
    return within_limit(as_text(encode_save(capture, 1)))


def encode_save(
    capture: Capture,
    least_rows: int,
    *,
    is_live: bool = False,
    outside: Outside | None = None,
    met: dict[type, list[Any]] | None = None,
) -> dict[str, Any]:
    """A document from which another process can go on. The arguments are `encode_state`'s."""
    world = capture.world
    names, origins = world.resource(Names), world.find_resource(Origins) or Origins(world)
    try:
        document = encode_state(capture, names, least_rows, is_live, outside, met, origins)
    except UnsaveableError as error:
        found = error
        try:
            encode_state(capture, names, outside=outside)  # With nothing pooled, it has the path.
        except UnsaveableError as placed:
            found = placed
        raise UnsaveableError(f"{found}{_all_unregistered(capture, names, outside)}") from None
    without = outside.kinds if outside else ()
    document["registered"] = [name for name in names.classes if names.find(name) not in without]
    document |= migrations_of(world).plugin_versions() | {"version": VERSION}
    document["pictures"] = write_pictures(capture.pictures)
    return document


def encode_state(
    capture: Capture,
    names: Names,
    least_rows: int | None = None,
    is_live: bool = False,
    outside: Outside | None = None,
    met: dict[type, list[Any]] | None = None,
    origins: Origins | None = None,
) -> dict[str, Any]:
    """All that decides how the game goes on.

    A class with `least_rows` components or more gets a table. `is_live` says that nothing has
    changed since the capture. `met` gets the Encoder's `checked`.
    """
    world, rows, outside = capture.world, rows_in(capture.pages), outside or Outside((), set(), [])
    columns = by_class(rows)
    stand_ins = {} if is_live else _stand_ins(capture, rows)
    kinds = sorted(columns, key=lambda it: (default_name(it), columns[it][0][0], it.__module__))
    groups = [_group(kind, columns[kind], names, least_rows, stand_ins) for kind in kinds]
    saved = {k: it for k, it in capture.resources.saved.items() if type(it) not in outside.kinds}
    size = world.resource(Settings).size
    for name, state in capture.states.items():
        # Which of the plugins that a game does not use are installed is no part of its state.
        if name in saved and is_empty_and_blank(type(saved[name]), state, size):
            del saved[name]
    live: dict[int, Any] = {id(world): {"$scene": True}}
    for name, resource in capture.resources.all.items():
        if not ((layout := layout_of(type(resource))) and layout.is_value):
            live[id(resource)] = {"$resource": name}
    alive = [row.entity for row in rows]
    named = origins.named if origins else {}
    shared = set(map(id, named.values()))
    while True:
        encoder = Encoder(names, live, shared, stand_ins, outside.objects)
        referenced = shared | live.keys() | names.objects | outside.objects
        body = _entities(alive, groups, encoder, names, referenced, least_rows == 1)
        body["resources"] = _resources(saved, capture.states, encoder, names)
        if encoder.finish():
            break
    outside.used[:] = [it for _, it in encoder.outer.values()]
    if met is not None:
        met.update(encoder.checked)
    if origins:
        replaced = {names.name_of(it): origins.replaced(it, columns[it]) for it in kinds}
        body["origins"] = {
            "next_entity": origins.next_entity,
            "replaced": {name: it for name, it in replaced.items() if name and it},
            "shared": encoder.numbers_of(named),
        }
    settings = zip(PLAY_SETTINGS + WINDOW_SETTINGS, capture.settings, strict=True)
    return {
        "format": FORMAT,
        "version": VERSION,
        "game_version": migrations_of(world).version,
        "steps": capture.steps,
        "next_entity": capture.next_entity,
        "settings": {name: encoder.encode(value) for name, value in settings},
        **body,
        "shared": encoder.pool,
        "random": write_random(stand_ins.get(id(world.random), world.random)),
    }


def within_limit(text: str) -> bytes:
    if len(text) > MAX_FILE_BYTES:
        raise UnsaveableError(
            f"the scene takes {len(text):,} bytes; the limit is {MAX_FILE_BYTES:,}"
        )
    return text.encode("ascii")


def _stand_ins(capture: Capture, rows: list[Any]) -> dict[int, Any]:
    """By the `id` of each object that has changed since, a new one that holds what it did."""
    found: dict[int, Any] = {}
    for memento in outdated([*capture.mementos, *(it for row in rows for it in row.mementos)]):
        subject = memento.subject
        blank = object.__new__(type(subject)) if memento.form.how == OBJECT else copy.copy(subject)
        memento.put_into(found.setdefault(id(subject), blank))
    for column in capture.counts:
        for part, value in zip(column.parts, column.values, strict=True):
            if id(part) not in found and getattr(part, column.name) is not value:
                found[id(part)] = copy.copy(part)
            if id(part) in found:
                setattr(found[id(part)], column.name, value)
    return found


def _all_unregistered(capture: Capture, names: Names, outside: Outside | None) -> str:
    """The end of a message: one call that registers all that a save lacks a name for."""
    trial = names.copy(auto_names=True)
    with suppress(UnsaveableError):
        encode_state(capture, trial, 1, outside=outside)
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


def _group(
    kind: type, column: Column, names: Names, least_rows: int | None, stand_ins: dict[int, Any]
) -> _Group:
    entities, parts = column
    layout = None if kind in CODECS else layout_of(kind)
    if (layout or issubclass(kind, Enum)) and not names.name_of(kind, auto_name=True):
        raise UnsaveableError(
            f"entity {entities[0]}: {kind.__name__} is not registered, so it cannot be saved; "
            f"call scene.register({kind.__name__})"
        )
    if least_rows is None or len(parts) < least_rows or layout is None:
        return _Group(entities, parts, None)
    if layout.has_dict and layout.undeclared(
        chain.from_iterable(map(vars, _then(parts, stand_ins)))
    ):
        layout = None
    return _Group(entities, parts, layout)


def _then(parts: list[Any], stand_ins: Mapping[int, Any]) -> list[Any]:
    return list(map(stand_ins.get, map(id, parts), parts)) if stand_ins else parts


def _entities(
    alive: list[int],
    groups: list[_Group],
    encoder: Encoder,
    names: Names,
    referenced: set[int],
    with_tables: bool,
) -> dict[str, Any]:
    """Tables for the components that fit one, and records for the rest."""
    tables = {}
    records: dict[int, list[object]] = defaultdict(list)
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
    with_tables = with_tables or bool(tables)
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
        columns = columns_of(_then(parts, encoder.stand_ins), layout.names)
    except AttributeError:
        return None
    if not layout.is_value:
        encoder.note_written(parts)
    fields = {}
    for name, values in zip(layout.names, columns, strict=True):
        try:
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
            if name in states:
                nodes.append({"$type": name, "$state": encoder.encode(states[name])})
            elif layout_of(kind) and names.name_of(kind, auto_name=True):
                nodes.append(encoder.encode_fields(resource))
            elif names.auto_names:
                nodes.append({"$type": name, "$state": encoder.encode_held(resource)})
            else:
                fix = f"call scene.register({kind.__name__}), or give its class"
                if not layout_of(kind):
                    fix = "hold it in a class of yours that is registered, or that has"
                raise Fault(f"is not registered, so it cannot be saved; {fix} __transient__ = True")
        except Fault as fault:
            raise UnsaveableError(f"resource {fault.within(kind.__name__)}") from None
    return nodes
