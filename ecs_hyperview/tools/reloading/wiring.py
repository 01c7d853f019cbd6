"""A scene's own systems, handlers and hooks, and the merging of those."""

from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any, NamedTuple

from ecs_hyperview.components.contact import Collided
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.schedule import Entry
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.collision import Repeats, on_collision
from ecs_hyperview.systems.input import Input, Pressed
from ecs_hyperview.tools.reloading.values import Carrier, Described, Describer

# ruff: noqa: SLF001 - a World offers no list of its listeners, since no game needs one.


class Wire(NamedTuple):
    """One system or listener, as the call that adds it."""

    add: Callable[..., object]
    """It takes the world, and then `args`."""
    args: tuple[Any, ...]
    remove: Callable[[], object]
    entry: Entry | None = None

    def key(self, describe: Describer) -> Any:
        parts = [describe(it) for it in self.args]
        # An object's attributes are state, and are merged as that.
        return self.add.__name__, *(it.kind if type(it) is Described else it for it in parts)


def wires_of(world: World) -> list[Wire]:
    """All but those of the built-in plugins, in the order in which they were added."""
    wires = []
    for entry in world._schedule._added:
        if not (entry.removed or _is_built_in(world, entry, entry.system)):
            place = entry.place
            args = entry.system, place.before, place.after, place.phase, entry.every, entry.when
            wires.append(Wire(_add_system, args, partial(world.remove_system, entry.system), entry))
    tables = {
        World.on: world._handlers,
        World.on_add: world._index.add_hooks,
        World.on_remove: world._index.remove_hooks,
    }
    for add, table in tables.items():
        for kind, listeners in table.items():
            for it in listeners:
                call = _call_for(world, add, kind, it)
                if not _is_built_in(world, it, call[1][-1]):
                    wires.append(Wire(*call, partial(_leave, table, kind, it)))
    return wires


def merge_wires(
    world: World, before: list[Any], after: list[Any], fresh: list[Wire], carry: Carrier
) -> None:
    """`before` and `after` are the keys of two builds, of which the second has `fresh`."""
    if before == after:
        return
    for wire in wires_of(world):
        if (key := wire.key(carry.describe)) in before and key not in after:
            wire.remove()
    present = [wire.key(carry.describe) for wire in wires_of(world)]
    for key, wire in zip(after, fresh, strict=True):
        if key not in before and key not in present:
            wire.add(world, *map(carry, wire.args))
    keyed = [(wire.key(carry.describe), wire.entry) for wire in wires_of(world) if wire.entry]
    ranks = {entry: after.index(key) for key, entry in keyed if key in after}
    in_order = iter(sorted(ranks, key=ranks.__getitem__))
    schedule = world._schedule
    schedule._arrange([next(in_order) if it in ranks else it for it in schedule._added])


def _is_built_in(world: World, added: object, function: Any) -> bool:
    function = function.func if isinstance(function, partial) else function
    home = prefix_of(function if hasattr(function, "__qualname__") else type(function))
    is_method = isinstance(function, MethodType) and not isinstance(function.__self__, World)
    return home == "hv." and (is_method or id(added) in world._lasting)


def _call_for(world: World, add: Any, kind: type, listener: Any) -> tuple[Any, tuple[Any, ...]]:
    if kind is Pressed and hasattr(listener, "handler"):
        return _on_press, (listener.event.name, listener.event.player, listener.handler)
    if kind is Collided and hasattr(listener, "reversed"):
        repeats = world.find_resource(Repeats)
        periods = (steps for it, steps in (repeats.handlers if repeats else ()) if it is listener)
        return _on_collision, (listener.first, listener.second, next(periods, 0), listener.handler)
    return add, (kind, listener)


def _add_system(world: World, system: Any, before: Any, after: Any, *rest: Any) -> None:
    world.add_system(system, before, after, phase=rest[0], every=rest[1], when=rest[2])


def _on_press(world: World, name: str, player: int | None, handler: Any) -> None:
    keys = world.resource(Input)
    (keys if player is None else keys.player(player)).on_press(name, handler)


def _on_collision(world: World, a: type, b: type, steps: float, handler: Any) -> None:
    on_collision(world, a, b, handler, every=steps * world.step_seconds if steps else None)


def _leave(table: dict[type, tuple[Any, ...]], kind: type, listener: object) -> None:
    table[kind] = tuple(it for it in table[kind] if it is not listener)
