"""Keeps each Terrain's pixels and walls in step with its components."""

import math
from operator import attrgetter
from typing import NamedTuple

import shapely

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.components.rules import bad_value
from ecs_hyperview.components.terrain import Terrain
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.systems.terrain.ground import Ground
from ecs_hyperview.systems.terrain.layout import TerrainLayout, layout_of
from ecs_hyperview.systems.terrain.walls import TerrainWalls

_SPECK = shapely.box(0, 0, 1e-9, 1e-9)
"""Stands for no ground at all, as a Shape cannot be empty."""
_SHAPING = attrgetter("image", "scale", "width", "height", "flip_x", "flip_y")


class TerrainEntry(NamedTuple):
    """One Terrain, up to date."""

    entity: int
    terrain: Terrain
    gob: Gob
    layout: TerrainLayout
    ground: Ground


class Terrains:
    """A world resource. It holds no game state."""

    def __init__(self, world: World) -> None:
        self.walls = TerrainWalls(world)
        self.table = world.table(Terrain, Gob)
        self._world = world
        self._grounds: dict[int, Ground] = {}
        self._shapes: dict[int, tuple[object, Shape]] = {}
        self._layouts: dict[int, tuple[object, TerrainLayout, Picture]] = {}
        """Each with what it was worked out from, and its picture."""
        world.on(Restored, self._restored)

    def update(self, entity: int) -> TerrainEntry:
        """Makes the walls anew if the picture or its size has changed."""
        parts = self._world.components(entity)
        if RigidBody in parts:
            raise ValueError(
                f"entity {entity}: a Terrain cannot have a RigidBody; rigid bodies meet it without"
            )
        if Physics in parts and parts[Physics].mass != math.inf:
            raise bad_value(entity, parts[Physics], "mass", "math.inf, as a Terrain is a wall")
        known, entry = self._grounds.get(entity), self.look(entity)
        _, terrain, _, layout, ground = entry
        if terrain.layout != layout or (known is not None and known is not ground):
            try:
                squares = {*ground.traced_squares(), *self.walls.squares(entity)}
                plan = self.walls.plan(entity, ground, layout, squares)
            except BaseException:
                self.forget(entity)
                if known is not None:
                    self._grounds[entity] = known
                raise
            terrain.layout, terrain.patches = tuple(layout), dict(ground.patches)
            self.walls.build(entity, plan)
        return entry

    def look(self, entity: int, keep: bool = True) -> TerrainEntry:
        """Its pixels as they are, with no change to the game. Another image starts uncarved."""
        parts = self._world.components(entity)
        terrain, (layout, source) = parts[Terrain], self._layout(entity)
        ground = self._grounds.get(entity)
        if not ground or (ground.source, ground.width, ground.height) != (source, *layout[1:3]):
            ground = Ground(source, layout.width, layout.height)
            if keep or entity not in self._grounds:
                self._grounds[entity] = ground
        same = terrain.layout is not None and terrain.layout[:3] == layout[:3]
        ground.follow(terrain.patches if same else {})
        return TerrainEntry(entity, terrain, parts[Gob], layout, ground)

    def _layout(self, entity: int) -> tuple[TerrainLayout, Picture]:
        parts, assets = self._world.components(entity), self._world.resource(Assets)
        key = _SHAPING(parts[Gob]), [*parts[Gob].anchor], assets.version, Perspective in parts
        known = self._layouts.get(entity)
        if known is None or known[0] != key or Perspective in parts:
            layout = layout_of(self._world, entity, parts)
            known = self._layouts[entity] = key, layout, assets.get(layout.image)
        return known[1:]

    def shape(self, terrain: Terrain) -> Shape | None:
        """All of it, from its Gob's anchor. Nothing collides by this."""
        rows = zip(self.table.entities, self.table.columns[0], strict=True)
        if (entity := next((e for e, own in rows if own is terrain), None)) is None:
            return None
        *_, layout, ground = self.look(entity, keep=False)
        key = (layout, ground, ground.version)
        if entity not in self._shapes or self._shapes[entity][0] != key:
            areas = [area for square in ground.traced_squares() for area in ground.areas(square)]
            scale, shift = (layout.across, layout.down), (layout.left, layout.top)
            whole = shapely.transform(shapely.union_all(areas), lambda xy: xy * scale + shift)
            self._shapes[entity] = key, Shape(whole if areas else _SPECK)
        return self._shapes[entity][1]

    def forget(self, entity: int) -> None:
        for known in self._grounds, self._shapes, self._layouts:
            known.pop(entity, None)

    def _restored(self, _: Restored) -> None:
        self.walls.catch_up()
        assets = self._world.resource(Assets)
        for entity, ground in list(self._grounds.items()):
            # The walls came back with the rest, so a ground that differs is no cause to make them.
            terrain = self._world.find(entity, Terrain)
            layout = terrain.layout if terrain else None
            was = (ground.source, ground.width, ground.height)
            if not layout or was != (assets.get(layout[0]), *layout[1:3]):
                self.forget(entity)
