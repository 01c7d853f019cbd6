"""Turns a level into entities."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.world import World
from ecs_hyperview.maps import levels, limits
from ecs_hyperview.maps.level import Level, loaded_levels
from ecs_hyperview.maps.map_object import Spawn
from ecs_hyperview.maps.merging import merge_solids
from ecs_hyperview.maps.model import Backdrop, Plan, Things
from ecs_hyperview.maps.reading import Solid, read_plan
from ecs_hyperview.maps.state import LevelState


@contextmanager
def _without_collections() -> Iterator[None]:
    """Searching a large level's new objects for garbage takes a quarter of its time to load."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collections()
def load_map(
    world: World,
    file: str | os.PathLike[str],
    spawn: Spawn | None = None,
    solid: Solid = None,
    z: float = -1.0,
    level: str | None = None,
) -> Level:
    """Reads a map from the assets folder and adds it to the world, whole or not at all."""
    world.use(levels.install)
    assets = world.resource(Assets)
    plan, _ = read_plan(assets.find(file, "map"), assets, solid, z, level)
    return add_level(world, plan, spawn)


@_without_collections()
def add_level(world: World, plan: Plan, spawn: Spawn | None, draw_empty: bool = False) -> Level:
    """Adds a level, whole or not at all. With `draw_empty`, every tile layer gets its entity."""
    world.use(levels.install)
    state, budget = LevelState(world, plan, spawn), limits.Budget(plan.name)
    tile_layers = {layer.place: layer for layer in state.layers}
    walls = {layer.place: merge_solids(layer, budget) for layer in state.layers}
    first, objects = world.next_entity, 0
    try:
        for place, layer in enumerate(plan.layers):
            if isinstance(layer, Things):
                for number in range(objects, objects := objects + len(layer.things)):
                    state.spawn_object(place, number)
            elif isinstance(layer, Backdrop):
                if layer.picture is not None:
                    state.spawn_picture(place)
            elif layer.palette or draw_empty:
                state.spawn_picture(place, tile_layers[place].component())
                for site, points in walls[place]:
                    state.spawn_wall(tile_layers[place], site, points)
    except BaseException:
        # The range also holds whatever the game's function spawned by itself.
        for entity in range(first, world.next_entity):
            world.despawn(entity)
        world.resource(levels.Levels).publish()
        raise
    for entity, member in state.members.all.items():
        state.as_loaded.add(entity, member)
    world.resource(levels.Levels).add(state)
    return loaded_levels(world)[-1]
