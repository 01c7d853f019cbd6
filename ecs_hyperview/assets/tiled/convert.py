"""Restates Tiled's layers, tiles and objects as those of a Plan."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.areas import area_of
from ecs_hyperview.assets.maps.model import (
    LayerStyle,
    ObjectGroup,
    PlacedObject,
    Properties,
    Solidity,
    Tile,
    TileLook,
)
from ecs_hyperview.assets.tiled.model import Object, TileRecord
from ecs_hyperview.assets.tiled.placement import place_object, pose_cell, tile_area
from ecs_hyperview.assets.tiled.properties import PropertyReader, inherit
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.geometry.lattice import Lattice


class Converter:
    """`solid` names the layers that are walls; with None the map decides."""

    def __init__(
        self,
        file: Path,
        classes: PropertyReader,
        lattice: Lattice,
        solid: list[str] | None,
        z: float,
    ) -> None:
        self.lattice, self._file, self._solid, self._z = lattice, file, solid, z
        self._classes = classes
        self._budget = limits.Budget(str(file))
        self._tiles: dict[TileRecord, Tile] = {}

    def depth(self, style: LayerStyle) -> LayerStyle:
        """Returns a style with the z and the sorting that its properties ask for."""
        z = style.properties.get("z")
        usable = isinstance(z, int | float) and abs(z) <= limits.MAX_NUMBER
        y_sort = style.properties.get("y_sort") is True
        return replace(style, z=z if z is not None and usable else self._z, y_sort=y_sort)

    def objects(self, style: LayerStyle, found: Iterable[Object]) -> ObjectGroup:
        solidity = self.solidity(style)
        return ObjectGroup(style, tuple(self._thing(it, style, solidity) for it in found))

    def solidity(self, style: LayerStyle) -> Solidity:
        if self._solid is not None:
            named = any(name in self._solid for name in style.names)
            return Solidity.ALL if named else Solidity.NONE
        says = _says_solid(style.properties)
        return Solidity.SHAPED if says is None else Solidity.ALL if says else Solidity.MARKED

    def tile(self, record: TileRecord) -> Tile:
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
                pose=pose_cell(record, 0, self.lattice),
                solid=_says_solid(record.properties),
                shape=tile_area(record).wkb_hex if record.shapes else None,
            )
        return self._tiles[record]

    def _thing(self, each: Object, style: LayerStyle, solidity: Solidity) -> PlacedObject:
        pose, points = place_object(each, self.lattice, style.offset)
        tile = each.tile
        usual = self._classes.defaults(each.kind)
        own = inherit(self._budget, usual, tile.properties if tile else {}, each.properties)
        says = _says_solid(own)
        solid = solidity is Solidity.ALL if says is None else says and solidity is not Solidity.NONE
        try:
            solid = solid and area_of(each.shape, points).area > 0
        except BadFileError as error:
            raise BadFileError(f"{self._file}: object {each.id}: {error}") from None
        return PlacedObject(
            id=each.id,
            name=each.name,
            kind=each.kind or (tile and tile.kind) or style.kind,
            shape=each.shape,
            pose=pose,
            points=tuple(points),
            text=each.text,
            text_look=each.text_look,
            solid=solid,
            properties=inherit(self._budget, style.properties, own),
            tile=self.tile(tile) if tile else None,
            opacity=each.opacity,
            visible=each.visible,
        )


def _says_solid(properties: Properties) -> bool | None:
    if "solid" not in properties:
        return None
    value = properties["solid"]
    # Maps from before typed properties say "false" as text.
    return value.lower() not in ("", "0", "false") if isinstance(value, str) else bool(value)
