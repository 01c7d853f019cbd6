"""Turns a map into entities."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, TypeAlias

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.tiles import Stamp, TileLayer
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.maps.tiled import limits
from ecs_hyperview.maps.tiled.level import Level, Spawned
from ecs_hyperview.maps.tiled.map_object import MapObject, make_object
from ecs_hyperview.maps.tiled.model import Backdrop, Cells, Layer, LayerStyle, Map, Objects, Tile
from ecs_hyperview.maps.tiled.placement import area_of, place_object, pose_around, pose_cell
from ecs_hyperview.maps.tiled.properties import inherit, resolve_references
from ecs_hyperview.maps.tiled.reader import read_map
from ecs_hyperview.maps.tiled.solids import Solidity, merge_solids
from ecs_hyperview.systems.tiles import pack_layer

Spawn: TypeAlias = Callable[[MapObject], Iterable[object] | Literal[False] | None]
"""The game's function: components for an object, `None` for the usual, `False` for nothing."""


def load_map(
    world: World,
    file: str | os.PathLike[str],
    spawn: Spawn | None = None,
    solid: str | Iterable[str] | None = None,
    z: float = -1.0,
) -> Level:
    """Reads a map from the assets folder and adds it to the world, whole or not at all."""
    assets = world.resource(Assets)
    return add_map(world, read_map(assets.find(file, "map"), assets), spawn, solid, z)


def add_map(
    world: World, tiled: Map, spawn: Spawn | None, solid: str | Iterable[str] | None, z: float
) -> Level:
    """Adds a map that has been read."""
    return _Loader(world, tiled, Solidity(tiled, solid), z).load(spawn)


class _Loader:
    def __init__(self, world: World, tiled: Map, solidity: Solidity, z: float) -> None:
        self._world = world
        self._map = tiled
        self._solidity = solidity
        self._z = z
        self._budget = limits.Budget(str(tiled.file))

    def load(self, spawn: Spawn | None) -> Level:
        layers = self._map.layers
        things = [list(self._things(layer)) for layer in layers]
        everything = [thing for group in things for thing in group]
        objects = [thing for thing in everything if thing.shape != "tiles"]
        by_id = {thing.id: thing for thing in objects if thing.id}
        for properties in (self._map.properties, *(thing.properties for thing in everything)):
            resolve_references(properties, by_id)

        spawned: list[Spawned] = []
        first = self._world.next_entity
        try:
            for layer, group in zip(layers, things, strict=True):
                if not isinstance(layer, Objects) and (parts := self._draw(layer)):
                    spawned.append(Spawned(self._world.spawn(*parts), layer.style.names, None))
                for thing in group:
                    if parts := self._components(thing, layer.style, spawn):
                        spawned.append(Spawned(self._world.spawn(*parts), layer.style.names, thing))
        except BaseException:
            # The range also holds whatever the game's function spawned by itself.
            for entity in range(first, self._world.next_entity):
                self._world.despawn(entity)
            raise
        return Level(self._world, self._map, self._solidity, objects, spawned)

    def _things(self, layer: Layer) -> Iterable[MapObject]:
        if isinstance(layer, Objects):
            return self._objects(layer)
        return self._colliders(layer) if isinstance(layer, Cells) else ()

    def _objects(self, layer: Objects) -> Iterator[MapObject]:
        style = layer.style
        for each in layer.objects:
            pose, points = place_object(each, self._map.lattice, style.offset)
            tile = each.tile
            own = inherit(self._budget, tile.properties if tile else {}, each.properties)
            look = _look(style)
            look["opacity"] *= each.opacity
            look["visible"] &= each.visible
            try:
                solid = self._solidity.holds(style, own) and area_of(each.shape, points).area > 0
            except BadFileError as error:
                raise BadFileError(f"{self._map.file}: object {each.id}: {error}") from None
            yield make_object(
                pose,
                self._depth(style),
                look,
                id=each.id,
                name=each.name,
                kind=each.kind or (tile and tile.kind) or style.kind,
                layer=style.name,
                shape=each.shape,
                points=tuple(map(tuple, points.tolist())),
                text=each.text,
                solid=solid,
                properties=inherit(self._budget, style.properties, own),
                tile=tile,
            )

    def _colliders(self, layer: Cells) -> Iterator[MapObject]:
        solid = self._solidity.of_palette(layer)
        for each in merge_solids(layer, self._map.lattice, solid, self._budget):
            yield make_object(
                pose_around(each.points),
                self._depth(layer.style),
                {},
                id=0,
                name="",
                kind=each.kind,
                layer=layer.style.name,
                shape="tiles",
                points=tuple(map(tuple, each.points.tolist())),
                text="",
                solid=True,
                properties=each.properties,
                tile=None,
            )

    def _components(self, thing: MapObject, style: LayerStyle, spawn: Spawn | None) -> list[object]:
        wanted = spawn(thing) if spawn else None
        if wanted is False or (wanted is None and not thing.solid and thing.tile is None):
            return []
        if wanted is not None and (not isinstance(wanted, Iterable) or isinstance(wanted, str)):
            raise TypeError(
                f"the spawn function returned {wanted!r} for {thing!r}; return a list of "
                "components, None for the usual entity, or False for none"
            )
        own: dict[type, Any] = {type(each): each for each in wanted or ()}
        usual: list[object] = [thing.gob()]
        if thing.solid:
            usual += thing.outline(), Physics(mass=math.inf)
        if thing.tile is not None and thing.tile.frames and Gob not in own:
            usual.append(_animation(thing.tile))
        parts: dict[type, Any] = {type(each): each for each in usual} | own
        if style.parallax != (1, 1) and not thing.solid and Parallax not in parts:
            parts[Parallax] = self._parallax(parts[Gob], style)
        return list(parts.values())

    def _draw(self, layer: Cells | Backdrop) -> list[object]:
        style = layer.style
        gob = Gob(None, *style.offset, z=self._depth(style), anchor=(0, 0), **_look(style))
        parts: list[object] = [gob]
        repeats = False, False
        if isinstance(layer, Backdrop) and layer.art is not None:
            gob.image, repeats = layer.art.picture(), (layer.repeat_x, layer.repeat_y)
        elif isinstance(layer, Cells) and layer.palette:
            parts.append(self._tile_layer(layer))
        else:
            return []
        if style.parallax != (1, 1) or any(repeats):
            parts.append(self._parallax(gob, style, *repeats))
        return parts

    def _tile_layer(self, layer: Cells) -> TileLayer:
        stamps = []
        for tile, flags in layer.palette:
            corners = pose_cell(tile, flags, self._map.lattice).map([(0, 0), (1, 0), (0, 1)])
            origin, across, down = (corners - [(0, 0), corners[0], corners[0]]).tolist()
            arts, durations = zip(*(tile.frames or [(tile.art, 1)]), strict=True)
            frames = tuple(art.picture() for art in arts)
            stamps.append(Stamp(frames, durations, (*origin, *across, *down)))
        return pack_layer(layer.index, stamps, self._map.lattice, layer.column, layer.row)

    def _parallax(
        self, gob: Gob, style: LayerStyle, repeat_x: bool = False, repeat_y: bool = False
    ) -> Parallax:
        """Returns the layer's Parallax, and moves `gob` to suit it.

        Layers line up in Tiled when the view's centre is on the map's parallax origin, and in a
        scene when the camera is at its starting place.
        """
        width, height = self._world.resource(Settings).size
        gob.x += (1 - style.parallax[0]) * (width / 2 - self._map.parallax_origin[0])
        gob.y += (1 - style.parallax[1]) * (height / 2 - self._map.parallax_origin[1])
        return Parallax(
            style.parallax[0], y=style.parallax[1], repeat_x=repeat_x, repeat_y=repeat_y
        )

    def _depth(self, style: LayerStyle) -> float:
        z = style.properties.get("z")
        return z if isinstance(z, int | float) and abs(z) <= limits.MAX_NUMBER else self._z


def _look(style: LayerStyle) -> dict[str, Any]:
    tint = tuple(round(255 * share) for share in style.tint)
    return {"tint": tint, "opacity": style.opacity, "visible": style.visible, "smooth": False}


def _animation(tile: Tile) -> Animation:
    return Animation(
        tuple(art.picture() for art, _ in tile.frames),
        frame_seconds=tuple(milliseconds / 1000 for _, milliseconds in tile.frames),
    )
