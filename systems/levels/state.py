"""A level during play: its plan, its edits and its entities."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps.model import (
    Backdrop,
    CellLayer,
    LayerStyle,
    ObjectGroup,
    PlacedObject,
    Plan,
    Properties,
    shared_copy,
)
from ecs_hyperview.assets.maps.pose import Point, pose_around
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.tiles import Stamp, TileClip, TileLayer
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.lattice import Lattice
from ecs_hyperview.systems.levels.catalog import Catalog
from ecs_hyperview.systems.levels.editing.auto_layers import AutoLayerPatterns
from ecs_hyperview.systems.levels.editing.wang import Matcher
from ecs_hyperview.systems.levels.layer import LiveLayer
from ecs_hyperview.systems.levels.map_object import (
    MapObject,
    Spawn,
    components_for,
    make_object,
    resolved,
)
from ecs_hyperview.systems.levels.members import Member, Members
from ecs_hyperview.systems.levels.pathfinding.costs import CostMap
from ecs_hyperview.systems.levels.saving.properties import PropertyEdits
from ecs_hyperview.systems.levels.walls.boxes import Boxed, scene_corners, spawn_usual_walls
from ecs_hyperview.systems.levels.walls.merging import Site
from ecs_hyperview.systems.levels.walls.reshaping import Reshaper
from ecs_hyperview.systems.tiles import pack_cells


class LevelState:
    """All that a `Level` stands for."""

    def __init__(self, world: World, plan: Plan, spawn: Spawn | None = None) -> None:
        self.world, self.plan, self.spawn = world, plan, spawn
        self.key = ""
        """Names it among the world's levels."""
        self.handles: list[Any] = []
        """The Levels that the game was given for it."""
        self.layers = [
            LiveLayer(place, layer, plan)
            for place, layer in enumerate(plan.layers)
            if isinstance(layer, CellLayer)
        ]
        self.value_sets = {layer.plan.tileset for layer in self.layers}
        """The tilesets that belong to layers of values."""
        self.members = Members()
        self.reshaper = Reshaper(self)
        self.cost_map = CostMap(plan, self.layers)
        self.objects = [
            make_object(thing, layer.style)
            for layer in plan.layers
            if isinstance(layer, ObjectGroup)
            for thing in layer.things
        ]
        self._by_id = {thing.id: thing for thing in self.objects if thing.id}
        for thing in self.objects:
            thing.properties.update(resolved(thing.properties, self._by_id))
        self.properties: Properties = resolved(plan.properties, self._by_id)
        tables = [self.properties, *(thing.properties for thing in self.objects)]
        self.property_edits = PropertyEdits(tables, self._by_id)
        self.named: dict[str | int, tuple[int, MapObject]] = {}
        """By name and by id, the first such object and its place."""
        for place, thing in reversed(list(enumerate(self.objects))):
            self.named[thing.name] = self.named[thing.id] = place, thing
            if thing.iid:
                self.named[thing.iid] = place, thing

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.plan)

    @cached_property
    def matchers(self) -> list[Matcher]:
        """One for each terrain set."""
        sets = enumerate(tileset.wang_sets for tileset in self.plan.tilesets)
        return [Matcher(each, place, self.catalog) for place, found in sets for each in found]

    @cached_property
    def examples(self) -> dict[int, AutoLayerPatterns]:
        """By its place, each layer of values that others were drawn from."""
        found = {}
        for source in (layer for layer in self.layers if layer.plan.tileset is not None):
            if followers := [it for it in self.layers if it.plan.follows == source.plan.tileset]:
                found[source.place] = AutoLayerPatterns(source, followers)
        return found

    def layers_named(self, name: str | None) -> list[LiveLayer]:
        """Returns the tile layers of a name or a group, or all, from the bottom."""
        if name is None:
            return self.layers
        self.plan.require_layer(name)
        return [layer for layer in self.layers if name in layer.style.names]

    def spawn_wall(self, layer: LiveLayer, site: Site, shape: Boxed) -> int | None:
        """Makes a wall of tiles, unless the game's function wants none."""
        if self.spawn is None:
            (entity,) = spawn_usual_walls(self.world, [shape], layer.style.z)
            self.members.add(entity, Member(layer.place, site=site))
            return entity
        tile, style, points = layer.examples[site.group], layer.style, scene_corners(shape)
        thing = PlacedObject(
            kind=tile.kind or style.kind,
            shape="tiles",
            pose=pose_around(points),
            points=points,
            solid=True,
            properties=resolved(style.properties | tile.properties, self._by_id),
        )
        if not (parts := components_for(make_object(thing, style), self.spawn)):
            return None
        entity = self.world.spawn(*parts.values())
        self.members.add(entity, Member(layer.place, site=site))
        return entity

    def spawn_object(self, layer: int, number: int) -> None:
        """Makes what the game's function wants for an object."""
        thing, style = self.objects[number], self.plan.layers[layer].style
        if parts := components_for(thing, self.spawn):
            if parts[Gob].image is not None:
                parts |= {type(it): it for it in style.components() if type(it) not in parts}
            if style.parallax != (1, 1) and not thing.solid and Parallax not in parts:
                parts[Parallax] = self._parallax(parts[Gob], style)
            self.members.add(self.world.spawn(*parts.values()), Member(layer, number))

    def spawn_picture(self, place: int, *more: object) -> None:
        """Makes the entity that draws a whole layer."""
        layer = self.plan.layers[place]
        style = layer.style
        gob = Gob(None, *style.offset, z=style.z, anchor=(0, 0), **style.gob_fields())
        repeats = False, False
        if isinstance(layer, Backdrop) and layer.picture is not None:
            if self.plan.size and layer.repeat_x and layer.repeat_y:
                more = (*more, self._copies(shared_copy(layer.picture), style.offset))
            else:
                gob.image, repeats = shared_copy(layer.picture), (layer.repeat_x, layer.repeat_y)
                gob.width, gob.height = layer.size or (None, None)
        if self.plan.size and gob.image is None:
            (x, y), (width, height) = style.offset, self.plan.size
            more = (*more, TileClip((-x, -y, width - x, height - y)))
        if style.parallax != (1, 1) or any(repeats):
            more = (*more, self._parallax(gob, style, *repeats))
        self.members.add(self.world.spawn(gob, *more, *style.components()), Member(place))

    def _copies(self, image: ImageRef, offset: Point) -> TileLayer:
        """Returns a layer that covers the level with a picture, one copy being at `offset`."""
        picture = self.world.resource(Assets).get(image)
        lattice = Lattice(round(picture.width), round(picture.height))
        corners = np.reshape(self.plan.bounds, (2, 2)) - offset
        columns, rows = lattice.span(*corners.ravel().tolist())
        return TileLayer(
            pack_cells(np.ones((len(rows), len(columns)), np.uint8)),
            stamps=(Stamp((image,), (1,), (0, 0, lattice.width, 0, 0, lattice.height)),),
            extent=(columns.start, rows.start, len(columns), len(rows)),
            layout=asdict(lattice),
        )

    def _parallax(
        self, gob: Gob, style: LayerStyle, repeat_x: bool = False, repeat_y: bool = False
    ) -> Parallax:
        """Returns the layer's Parallax, and moves `gob` to suit it.

        Layers line up in an editor when the view's centre is on the parallax origin, and in a
        scene when the camera is at its starting place.
        """
        width, height = self.world.resource(Settings).size
        origin, scale = self.plan.parallax_origin, style.parallax_scale
        if scale is not None:
            origin, gob.x, gob.y = (0, 0), gob.x * scale, gob.y * scale
            gob.scale *= scale
        gob.x += (1 - style.parallax[0]) * (width / 2 - origin[0])
        gob.y += (1 - style.parallax[1]) * (height / 2 - origin[1])
        return Parallax(
            style.parallax[0], y=style.parallax[1], repeat_x=repeat_x, repeat_y=repeat_y
        )
