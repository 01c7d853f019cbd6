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
from ecs_hyperview.systems.bodies import BodyCache
from ecs_hyperview.systems.terrain.ground import Box, Ground, Square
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
        self._edited: dict[int, tuple[TerrainEntry, set[Square]]] = {}
        """The squares whose walls and patches are yet to follow the pixels."""
        self._pixels_edited = 0
        world.on(Restored, self._restored)

    def gathers(self, entity: int, box: Box) -> bool:
        """Whether the walls may wait after an edit of these pixels. If not, it mends them now.

        They wait only within a step, so that no snapshot or frame decides when they get their ids,
        and only while the edits could not pass the limit even if each pixel became a wall.
        """
        before = self._pixels_edited if self._edited else 0
        self._pixels_edited = before + (box[2] - box[0]) * (box[3] - box[1])
        if self._world.stepping and self._pixels_edited // 2 < self.walls.room(entity):
            return True
        self.mend()
        return False

    def note(self, entry: TerrainEntry, squares: set[Square], wait: bool) -> None:
        """Has the walls of these squares mended: now, or else before a body or query meets them."""
        is_first = not self._edited
        self._edited.setdefault(entry.entity, (entry, set()))[1].update(squares)
        if not wait:
            self.mend()
        elif is_first:
            self._world.resource(BodyCache).before_read.append(self.mend)
            self._world.between_steps(self.mend, first=True)

    def mend(self) -> None:
        while self._edited:
            (entity, terrain, _, layout, ground), squares = self._edited.pop(min(self._edited))
            ground.pack()
            # If this raises, the next look at the ground undoes the edits.
            plan = self.walls.plan(entity, ground, layout, squares)
            terrain.patches.clear()
            terrain.patches.update(ground.patches)
            if self.table.find(entity) is not None:
                self.walls.build(entity, plan)

    def update(self, entity: int) -> TerrainEntry:
        """Makes the walls anew if the picture or its size has changed."""
        parts = self._world.components(entity)
        if RigidBody in parts:
            raise ValueError(
                f"entity {entity}: a Terrain cannot have a RigidBody; rigid bodies meet it without"
            )
        if Physics in parts and parts[Physics].mass != math.inf:
            raise bad_value(entity, parts[Physics], "mass", "math.inf, as a Terrain is a wall")
        if (edited := self._edited.get(entity)) and (
            self._layout(entity) != (edited[0].layout, edited[0].ground.source)
        ):
            self.mend()
        known, entry = self._grounds.get(entity), self.look(entity)
        _, terrain, _, layout, ground = entry
        if terrain.layout != layout or (known is not None and known is not ground):
            self.mend()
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
        for known in self._grounds, self._shapes, self._layouts, self._edited:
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
