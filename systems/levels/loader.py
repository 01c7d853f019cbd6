"""Turns a level into entities."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import Backdrop, ObjectGroup, Plan
from ecs_hyperview.assets.parsing import first_sign
from ecs_hyperview.assets.text import decode_text, read_bytes
from ecs_hyperview.core.collector import without_collections
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.levels.level import Level, loaded_levels
from ecs_hyperview.systems.levels.map_object import Spawn
from ecs_hyperview.systems.levels.members import Member
from ecs_hyperview.systems.levels.resource import Levels, install
from ecs_hyperview.systems.levels.state import LevelState
from ecs_hyperview.systems.levels.walls.boxes import spawn_usual_walls
from ecs_hyperview.systems.levels.walls.merging import merge_solids

Solid: TypeAlias = str | int | Iterable[str | int] | None

_LDTK = re.compile(r'"(jsonVersion|layerInstances)"\s*:')
_TILED = re.compile(r'"orientation"\s*:')


@without_collections()
def load_map(
    world: World,
    file: str | os.PathLike[str],
    *,
    spawn: Spawn | None = None,
    solid: Solid = None,
    z: float = -1.0,
    level: str | None = None,
) -> Level:
    """Adds a Tiled or LDtk level: its layers, its walls, and what `spawn` makes of objects."""
    world.use(install)
    assets = world.resource(Assets)
    plan, _ = read_plan(assets.find(file, "map"), assets, solid, z, level)
    return add_level(world, plan, spawn)


@without_collections()
def add_level(world: World, plan: Plan, spawn: Spawn | None, draw_empty: bool = False) -> Level:
    """Adds a level, whole or not at all. With `draw_empty`, every tile layer gets its entity."""
    world.use(install)
    state, budget = LevelState(world, plan, spawn), limits.Budget(plan.name)
    tile_layers = {layer.place: layer for layer in state.layers}
    walls = {layer.place: merge_solids(layer, budget) for layer in state.layers}
    first, objects = world.next_entity, 0
    try:
        for place, layer in enumerate(plan.layers):
            if isinstance(layer, ObjectGroup):
                for number in range(objects, objects := objects + len(layer.things)):
                    state.spawn_object(place, number)
            elif isinstance(layer, Backdrop):
                if layer.picture is not None:
                    state.spawn_picture(place)
            elif layer.palette or draw_empty:
                state.spawn_picture(place, tile_layers[place].component())
                for site, shapes in walls[place].items():
                    if spawn is None:
                        entities = spawn_usual_walls(world, shapes, layer.style.z)
                        state.members.load_walls(entities, Member(place, site=site))
                    for shape in shapes if spawn is not None else ():
                        state.spawn_wall(tile_layers[place], site, shape)
    except BaseException:
        # The range also holds whatever the game's function spawned by itself.
        for entity in range(first, world.next_entity):
            world.despawn(entity)
        raise
    state.members.finish_loading()
    world.resource(Levels).add(state)
    return loaded_levels(world)[-1]


def read_plan(
    file: Path, assets: Assets, solid: Solid, z: float, level: str | None
) -> tuple[Plan, tuple[Path, ...]]:
    """Returns a level, and the other files that it was read from."""
    # Loaded on first use, with msgspec.
    from ecs_hyperview.assets.ldtk.reader import read_ldtk
    from ecs_hyperview.assets.tiled.reader import read_tiled

    names = None if solid is None else [solid] if isinstance(solid, str | int) else list(solid)
    data = read_bytes(file, "map", limits.BYTES.most)
    text = decode_text(data, f"map {str(file)!r}") if first_sign(data) == b"{" else ""
    # An artist's own field may have the name of either editor's key, so the suffix counts too.
    may_be_ldtk = file.suffix.lower() == ".ldtk" or not _TILED.search(text)
    if may_be_ldtk and _LDTK.search(text):
        return read_ldtk(file, assets, names, z, level)
    found = read_tiled(file, assets, None if names is None else list(map(str, names)), z)
    if level is not None:
        raise ValueError(f"{file} is a Tiled map, which is one level; leave out level={level!r}")
    return found
