"""Brings a world's entities to those of a save, and touches only what differs."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import compress, repeat
from operator import is_not
from typing import Any

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.core.entities import Parts, patch_entities
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.columns import write_numbers
from ecs_hyperview.kernel.fields.records import addresses, assign, differing, repeated
from ecs_hyperview.saves.entities import ReadEntities
from ecs_hyperview.saves.layout import UNSET, Layout, fill, layout_of
from ecs_hyperview.saves.tables import SavedTable

KEPT = (Gob, Physics)
"""A load writes into these, since games hold them in variables. It replaces any other that
differs: a game may swap between ready-made ones, and a load must not turn one into another."""

Column = tuple[list[int], list[Any]]
"""Some entities, and a component of each."""
Instances = dict[type, Column]
"""By class, the objects that are to take the saved values."""

_NONE: Column = ([], [])


def instances_of(world: World, kinds: Iterable[type]) -> Instances:
    tables = {kind: world.table(kind) for kind in kinds}
    return {kind: (table.entities[:], table.columns[0][:]) for kind, table in tables.items()}


def patch(
    world: World,
    saved: ReadEntities,
    instances: Instances | None,
    shared: set[int],
    next_entity: int,
) -> None:
    """`shared` has the `id` of each saved object that more than one place holds.

    Without `instances`, the live components of the `KEPT` classes take the saved values.
    """
    answers = {kind: world.table(kind) for kind in world.component_types()}
    live = {kind: (answer.entities, answer.columns[0]) for kind, answer in answers.items()}
    alive = world.table().entities
    if instances is None:
        instances = {kind: live.get(kind, _NONE) for kind in KEPT}
    changes: dict[int, Parts | None] = {}
    if alive == saved.alive:
        # Lists of the very same ints compare several times as fast.
        for table in (it for it in saved.tables.values() if it.entities is saved.alive):
            table.entities = alive
    else:
        changes |= dict.fromkeys(set(alive) - saved.ids)
        changes |= {entity: {} for entity in saved.ids.difference(alive)}

    def parts_of(entity: int) -> Parts:
        if (parts := changes.get(entity)) is None:
            parts = changes[entity] = dict(world.components(entity))
        return parts

    written: dict[type, list[int]] = {}
    for kind in {**saved.tables, **saved.records, **live}:
        now, (entities, parts) = live.get(kind, _NONE), _NONE
        filled: list[int] = []
        if kind in saved.tables:
            table = saved.tables[kind]
            entities, (parts, filled) = table.entities, _from_table(table, now, instances.get(kind))
        if records := saved.records.get(kind):
            entities = [*entities, *records]
            parts = parts + _from_records(kind, records, instances.get(kind, _NONE), shared)
            filled += records
        if filled and kind not in KEPT:
            written[kind] = filled
        present = now[1]
        if entities != now[0]:
            present = _aligned(now, entities, UNSET)
            for entity in saved.ids.intersection(now[0]).difference(entities):
                del parts_of(entity)[kind]
        if not np.array_equal(addresses(parts), addresses(present)):
            pairs = zip(entities, parts, strict=True)
            for entity, part in compress(pairs, map(is_not, parts, present)):
                parts_of(entity)[kind] = part
    patch_entities(world, changes, written, next_entity)


def overwrite(instance: object, values: dict[str, Any]) -> None:
    """Changes the object itself, because a game's closures hold it."""
    layout = layout_of(type(instance))
    assert layout is not None
    for name in (*layout.names, *layout.extras(instance), *layout.cached):
        if values.get(name, UNSET) is UNSET:
            with suppress(AttributeError):
                object.__delattr__(instance, name)
    fill(instance, values)


def _from_table(
    table: SavedTable, now: Column, instances: Column | None
) -> tuple[list[Any], list[int]]:
    """The component for each row, and the entities whose component was written in place."""
    layout, filled = table.layout, []
    if instances is None or layout.is_value:
        parts, columns = _aligned(now, table.entities, None), table.as_lists()
        new = differing(layout.kind, parts, tuple(columns), list(columns.values()))
        if _has_more(layout, parts) or not (layout.is_value or _distinct(parts)):
            new = list(range(len(parts)))
    else:
        parts = _aligned(instances, table.entities, None)
        if _has_more(layout, parts):
            for part in (part for part in parts if part is not None):
                overwrite(part, {name: getattr(part, name, UNSET) for name in layout.names})
        columns = table.columns if layout.kind in KEPT else table.as_lists()
        names = tuple(name for name in columns if name not in layout.left_out)
        rows = assign(layout.kind, parts, names, [columns[name] for name in names])
        new = [row for row in rows if parts[row] is None]
        if layout.kind not in KEPT:
            filled = [table.entities[row] for row in rows]
    for row, part in zip(new, table.parts(new), strict=True):
        parts[row] = part
    if layout.kind in KEPT:
        write_numbers(parts, tuple(table.floats), list(table.floats.values()))
    return parts, filled


def _from_records(
    kind: type, records: dict[int, Any], instances: Column, shared: set[int]
) -> list[Any]:
    layout, parts = layout_of(kind), list(records.values())
    if layout is not None and not layout.is_value and instances[0]:
        for row, holder in enumerate(_aligned(instances, list(records), None)):
            part = parts[row]
            if holder is not None and holder is not part and id(part) not in shared:
                values = {name: getattr(part, name, UNSET) for name in layout.names}
                overwrite(holder, values | layout.extras(part))
                parts[row] = holder
    return parts


def _aligned(held: Column, entities: list[int], absent: object) -> list[Any]:
    if held[0] == entities:
        return held[1].copy()
    return list(map(dict(zip(*held, strict=True)).get, entities, repeat(absent)))


def _has_more(layout: Layout, parts: list[Any]) -> bool:
    """Whether any part has an attribute that a table cannot have given it."""
    if not layout.has_dict:
        return False
    held = set().union(*(vars(part) for part in parts if part is not None))
    return bool(layout.undeclared(held) or held.intersection(layout.cached))


def _distinct(parts: list[Any]) -> bool:
    return set(repeated(addresses(parts))) <= {id(None)}
