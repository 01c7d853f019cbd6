"""Restates a Tiled map as a Plan."""

from collections.abc import Iterable
from dataclasses import replace

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.areas import area_of
from ecs_hyperview.assets.maps.model import (
    Backdrop,
    CellLayer,
    CellTile,
    Layer,
    LayerStyle,
    ObjectGroup,
    PlacedObject,
    Plan,
    Properties,
    Solidity,
    Tile,
    TileLook,
    Tileset,
    TileSheet,
    require_layer,
)
from ecs_hyperview.assets.tiled.model import (
    ImageLayer,
    LayerRecord,
    Map,
    Object,
    ObjectLayer,
    TileRecord,
    TilesetRecord,
)
from ecs_hyperview.assets.tiled.placement import place_object, pose_cell, tile_area
from ecs_hyperview.assets.tiled.properties import inherit
from ecs_hyperview.errors import BadFileError


def to_plan(tiled: Map, solid: Iterable[str] | None, z: float) -> Plan:
    """Returns the level. `solid` names the layers that are walls; with None the map decides."""
    names = None if solid is None else list(solid)
    for name in names or ():
        require_layer(str(tiled.file), [layer.style for layer in tiled.layers], name)
    converter = _Converter(tiled, names, z)
    return Plan(
        name=tiled.file.name,
        lattice=tiled.lattice,
        extent=tiled.extent,
        layers=tuple(map(converter.layer, tiled.layers)),
        tilesets=tuple(map(converter.tileset, tiled.tilesets)),
        background=tiled.background[:3] if tiled.background else None,
        parallax_origin=tiled.parallax_origin,
        properties=tiled.properties,
    )


class _Converter:
    def __init__(self, tiled: Map, solid: list[str] | None, z: float) -> None:
        self._map, self._solid, self._z = tiled, solid, z
        self._budget = limits.Budget(str(tiled.file))
        self._tiles: dict[TileRecord, Tile] = {}

    def layer(self, layer: LayerRecord) -> Layer:
        z = layer.style.properties.get("z")
        usable = isinstance(z, int | float) and abs(z) <= limits.MAX_NUMBER
        y_sort = layer.style.properties.get("y_sort") is True
        style = replace(layer.style, z=z if z is not None and usable else self._z, y_sort=y_sort)
        if isinstance(layer, ImageLayer):
            picture = layer.art.picture() if layer.art else None
            return Backdrop(style, picture, layer.repeat_x, layer.repeat_y)
        solidity, lattice = self._solidity(style), self._map.lattice
        if isinstance(layer, ObjectLayer):
            return ObjectGroup(
                style, tuple(self._thing(it, style, solidity) for it in layer.objects)
            )
        palette = tuple(
            CellTile(self._tile(tile), pose_cell(tile, flags, lattice))
            for tile, flags in layer.palette
        )
        return CellLayer(style, lattice, layer.column, layer.row, layer.index, palette, solidity)

    def tileset(self, record: TilesetRecord) -> Tileset:
        sheet = record.sheet and TileSheet(self._tile(record.sheet[0]), *record.sheet[1:])
        return Tileset(record.name, tuple(map(self._tile, record.tiles)), sheet, record.wang_sets)

    def _solidity(self, style: LayerStyle) -> Solidity:
        if self._solid is not None:
            named = any(name in self._solid for name in style.names)
            return Solidity.ALL if named else Solidity.NONE
        says = _says_solid(style.properties)
        return Solidity.SHAPED if says is None else Solidity.ALL if says else Solidity.MARKED

    def _tile(self, record: TileRecord) -> Tile:
        if record not in self._tiles:
            self._budget.spend(limits.SOLID_CORNERS, sum(len(s.points) + 4 for s in record.shapes))
            pictures = tuple(art.picture() for art, _ in record.frames or [(record.art, 0)])
            self._tiles[record] = Tile(
                id=record.id,
                kind=record.kind,
                properties=record.properties,
                tileset=record.tileset,
                look=TileLook(pictures, tuple(milliseconds for _, milliseconds in record.frames)),
                size=(record.art.width, record.art.height),
                pose=pose_cell(record, 0, self._map.lattice),
                solid=_says_solid(record.properties),
                shape=tile_area(record).wkb_hex if record.shapes else None,
            )
        return self._tiles[record]

    def _thing(self, each: Object, style: LayerStyle, solidity: Solidity) -> PlacedObject:
        pose, points = place_object(each, self._map.lattice, style.offset)
        tile = each.tile
        own = inherit(self._budget, tile.properties if tile else {}, each.properties)
        says = _says_solid(own)
        solid = solidity is Solidity.ALL if says is None else says and solidity is not Solidity.NONE
        try:
            solid = solid and area_of(each.shape, points).area > 0
        except BadFileError as error:
            raise BadFileError(f"{self._map.file}: object {each.id}: {error}") from None
        return PlacedObject(
            id=each.id,
            name=each.name,
            kind=each.kind or (tile and tile.kind) or style.kind,
            shape=each.shape,
            pose=pose,
            points=tuple(points),
            text=each.text,
            solid=solid,
            properties=inherit(self._budget, style.properties, own),
            tile=self._tile(tile) if tile else None,
            opacity=each.opacity,
            visible=each.visible,
        )


def _says_solid(properties: Properties) -> bool | None:
    if "solid" not in properties:
        return None
    value = properties["solid"]
    # Maps from before typed properties say "false" as text.
    return value.lower() not in ("", "0", "false") if isinstance(value, str) else bool(value)
