"""Brings a world's entities to those of a save, and touches only what differs."""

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
from ecs_hyperview.kernel.fields.records import addresses, assign, differing
from ecs_hyperview.saves.entities import ReadEntities
from ecs_hyperview.saves.layout import UNSET, Layout, fill, layout_of
from ecs_hyperview.saves.tables import SavedTable

KEPT = (Gob, Physics)
"""A load writes into these even on an entity that was spawned in play."""

Column = tuple[list[int], list[Any]]
"""Some entities, and a component of each."""
Instances = dict[type, Column]
"""By class, the objects that are to take the saved values."""

_NONE: Column = ([], [])


def patch(
    world: World,
    saved: ReadEntities,
    instances: Instances,
    shared: set[int],
    next_entity: int,
) -> None:
    """`shared` has the `id` of each saved object that more than one place holds.

    The `instances` take the saved values. Any other component stays only if it is equal, since a
    game may swap between ready-made ones, and a load must not turn one into another.
    """
    answers = {kind: world.table(kind) for kind in world.component_types()}
    live = {kind: (answer.entities, answer.columns[0]) for kind, answer in answers.items()}
    alive = world.table().entities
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
        homes = dict(zip(*instances.get(kind, _NONE), strict=True))
        taken = shared.union(map(id, homes.values()))
        others = {id(it): (e, it) for e, it in zip(*now, strict=True) if id(it) not in taken}
        spare = dict(others.values())
        if kind in KEPT:
            homes, spare = spare | homes, {}
        if kind in saved.tables:
            table = saved.tables[kind]
            entities, (parts, filled) = table.entities, _from_table(table, homes, spare)
        if records := saved.records.get(kind):
            entities = [*entities, *records]
            parts = parts + _from_records(kind, records, homes, spare, shared)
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
    table: SavedTable, homes: dict[int, Any], spare: dict[int, Any]
) -> tuple[list[Any], list[int]]:
    """The component for each row, and the entities whose component was written in place."""
    layout, filled = table.layout, []
    parts = list(map(({} if layout.is_value else homes).get, table.entities))
    if _has_more(layout, parts):
        for part in (part for part in parts if part is not None):
            overwrite(part, {name: getattr(part, name, UNSET) for name in layout.names})
    columns = table.columns if layout.kind in KEPT else table.as_lists()
    rows = assign(layout.kind, parts, tuple(columns), list(columns.values()))
    new = [row for row in rows if parts[row] is None]
    if layout.kind not in KEPT:
        filled = [table.entities[row] for row in rows if parts[row] is not None]
    if new and (spare := spare | homes if layout.is_value else spare):
        equal = list(map(spare.get, table.entities))
        if not _has_more(layout, equal):
            unlike = set(differing(layout.kind, equal, tuple(columns), list(columns.values())))
            for row in set(new) - unlike:
                parts[row] = equal[row]
            new = [row for row in new if row in unlike]
    for row, part in zip(new, table.parts(new), strict=True):
        parts[row] = part
    if layout.kind in KEPT:
        write_numbers(parts, tuple(table.floats), list(table.floats.values()))
    return parts, filled


def _from_records(
    kind: type,
    records: dict[int, Any],
    homes: dict[int, Any],
    spare: dict[int, Any],
    shared: set[int],
) -> list[Any]:
    layout, parts = layout_of(kind), list(records.values())
    if layout is None or layout.is_value:
        return parts
    for row, (entity, part) in enumerate(records.items()):
        home = homes.get(entity, spare.get(entity))
        if home is not None and id(part) not in shared and id(home) not in shared:
            values = {
                name: getattr(part, name, UNSET)
                for name in (*layout.names, *layout.left_out)
                if name not in layout.cached
            }
            values |= layout.extras(part)
            if entity in homes or not differing(
                kind, [home], tuple(values), [[it] for it in values.values()]
            ):
                overwrite(home, values)
                parts[row] = home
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
