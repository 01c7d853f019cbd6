"""Puts a level that has been edited in the place of the living one."""

from collections.abc import Iterator
from typing import Any

from ecs_hyperview.core.world import Restored, World, present_resources
from ecs_hyperview.systems.levels import Levels, Members


def level_marks(world: World) -> dict[str, Any]:
    """By each level's key, what changes when its file or its plan does."""
    return {key: (it["plan"], it["cells"], it["patches"]) for key, it in _records(world).items()}


def scenery(world: World, keys: set[str]) -> Iterator[int]:
    """The entities of these levels' layers and walls, which must agree with their cells."""
    for key, record in _records(world).items():
        if key in keys:
            members = Members(Members.unpack(record["first_members"]))
            members.follow(Members.unpack(record["members"]))
            yield from sorted(e for e, it in members.all.items() if it.site.group or it.thing < 0)


def replace_levels(world: World, trial: World, keys: set[str], ids: dict[int, int]) -> None:
    """The levels with these keys become as the trial has them, or go if it has none."""
    records = {key: it for key, it in _records(world).items() if key not in keys}
    for key, record in _records(trial).items():
        if key in keys:
            moved = {it: _renumbered(record[it], ids) for it in ("members", "first_members")}
            records[key] = record | moved
    levels = world.resource(Levels)
    made = max(it.resource(Levels).save_state()["made"] for it in (world, trial))
    levels.load_state({"levels": list(records.values()), "made": made})
    levels.commit(Restored())


def _records(world: World) -> dict[str, Any]:
    held = [it for it in present_resources(world) if isinstance(it, Levels)]
    return {record["key"]: record for it in held for record in it.save_state()["levels"]}


def _renumbered(packed: str, ids: dict[int, int]) -> str:
    return Members.pack({ids[e]: it for e, it in Members.unpack(packed).items() if e in ids})
