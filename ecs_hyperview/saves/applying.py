"""Puts a save that has been read into its world: all of it, or none."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import repeat
from operator import attrgetter
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.saves.layout import UNSET, fill, is_ours, layout_of
from ecs_hyperview.saves.migrations import copy_containers
from ecs_hyperview.saves.pictures import lent
from ecs_hyperview.saves.problems import at
from ecs_hyperview.saves.reading import Saved

Holders = dict[type, tuple[list[int], list[Any]]]
"""For a class of components, some entities and the object that each should have."""


def holders_of(world: World, kinds: Iterable[type]) -> Holders:
    tables = {kind: world.table(kind) for kind in kinds}
    return {kind: (table.entities[:], table.columns[0][:]) for kind, table in tables.items()}


def apply(world: World, saved: Saved, holders: Holders) -> None:
    """Raises Fault, with the world as it was, if a resource refuses its state."""
    assets = world.resource(Assets)
    with lent(assets, saved.pictures):
        _load_states(saved.states)
    _reuse(saved, holders)
    for name, image in saved.pictures.items():
        assets.add(name, image)
    for resource, values in saved.fields:
        _overwrite(resource, values)
    for kind in saved.dropped:
        world.remove_resource(kind)
    for resource in saved.added:
        world.add_resource(resource)
    for name, value in saved.settings.items():
        setattr(world.resource(Settings), name, value)
    entities = {entity: parts.values() for entity, parts in saved.entities.items()}
    world.replace_entities(entities, saved.next_entity)
    world.steps = saved.steps
    world.random.setstate(saved.random.getstate())
    world.note_writes()
    world.emit(Restored())


def _load_states(states: list[tuple[Any, Any]]) -> None:
    """The one part that can fail, so it comes first, and is undone if it does."""
    states = sorted(states, key=lambda pair: is_ours(type(pair[0])))
    undo = []
    for resource, _ in states:
        try:
            undo.append(copy_containers(resource.save_state()))
        except Exception:  # A scene that has gone wrong must still be able to load.
            undo.append(UNSET)
    begun = 0
    try:
        for resource, state in states:
            begun += 1
            with at(f"resource {type(resource).__name__}"):
                resource.load_state(state)
    except BaseException:
        for (resource, _), before in zip(states[:begun], undo, strict=False):
            if before is not UNSET:
                with suppress(Exception):
                    resource.load_state(before)
        raise


def _reuse(saved: Saved, holders: Holders) -> None:
    """Moves loaded values into objects that exist, which a game's variables may hold."""
    for kind, (entities, objects) in holders.items():
        layout = layout_of(kind)
        if layout is None or layout.is_value:
            continue
        old, new = [], []
        for entity, holder in zip(entities, objects, strict=True):
            parts = saved.entities.get(entity, {})
            if kind in parts and id(parts[kind]) not in saved.shared and parts[kind] is not holder:
                old.append(holder)
                new.append(parts[kind])
                parts[kind] = holder
        if is_ours(kind):
            for name in layout.names:
                deque(map(setattr, old, repeat(name), map(attrgetter(name), new)), maxlen=0)
            continue
        for holder, part in zip(old, new, strict=True):
            values = {name: getattr(part, name, UNSET) for name in layout.names}
            _overwrite(holder, values | layout.extras(part))


def _overwrite(resource: object, values: dict[str, Any]) -> None:
    """Changes the object itself, because a game's closures hold it."""
    layout = layout_of(type(resource))
    assert layout is not None
    for name in (*layout.names, *layout.extras(resource), *layout.cached):
        if values.get(name, UNSET) is UNSET:
            with suppress(AttributeError):
                object.__delattr__(resource, name)
    fill(resource, values)
