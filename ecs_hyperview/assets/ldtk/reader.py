"""Reads one level of an LDtk project."""

import math
import warnings
from dataclasses import replace
from pathlib import Path

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.ldtk import layers
from ecs_hyperview.assets.ldtk.entities import EntityReader
from ecs_hyperview.assets.ldtk.project import Project
from ecs_hyperview.assets.ldtk.schema import (
    LdtkLayer,
    LdtkLayerDef,
)
from ecs_hyperview.assets.ldtk.tilesets import TilesetImages
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.model import (
    Backdrop,
    CellLayer,
    Layer,
    LayerStyle,
    ObjectGroup,
    Plan,
    Solidity,
    Tileset,
)
from ecs_hyperview.assets.maps.values import to_color
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.components.picture import Region
from ecs_hyperview.geometry.lattice import Lattice

BACKGROUND = "__background"
"""The name of the layer of a level's background image."""
_LEAST_SCALE = 0.01
"""Of a distant layer, as in the editor."""


def read_ldtk(
    file: Path, assets: Assets, solid: list[str | int] | None, z: float, level: str | None
) -> tuple[Plan, tuple[Path, ...]]:
    """Returns a level, by default the first, and the other files that it was read from."""
    files = MapFiles(assets, limits.Budget(str(file)))
    with reading(file):
        plan = _LevelReader(Project(file, files), files, level, solid, z).read()
    return plan, files.found


class _LevelReader:
    def __init__(
        self,
        project: Project,
        files: MapFiles,
        level: str | None,
        solid: list[str | int] | None,
        z: float,
    ) -> None:
        self._project, self._files, self._budget = project, files, files.budget
        self._solid, self._z = solid, z
        self._listing = project.find(level)
        self._level, self._layers = project.open(self._listing)
        self._definitions = {each.uid: each for each in project.root.defs.layers}
        self._budget.spend(limits.LAYERS, len(self._layers))
        self._check_solid()
        # The values' tilesets come first, and from the top, so that `Level.tile` finds those first.
        self._grids = [it for it in self._layers if it.type == "IntGrid"]
        self._values: list[Tileset] = []
        for place, layer in enumerate(self._grids):
            tiles = layers.read_values(layer, self._definition(layer), place, solid or ())
            self._budget.spend(limits.FRAMES, len(tiles))
            self._values.append(Tileset(layer.identifier, tuple(tiles)))
        self._tilesets = TilesetImages(project, len(self._values), files)
        self._entities = EntityReader(project, self._layers, self._tilesets, files)

    def read(self) -> Plan:
        level, listing = self._level, self._listing
        width, height = level.px_wid, level.px_hei
        found: list[Layer] = [*self._background()]
        for layer in reversed(self._layers):
            with reading(label := f"{self._project.file}: layer {layer.identifier!r:.60}"):
                found += self._layer(layer, label)
        lattice = self._lattice([each for each in found if isinstance(each, CellLayer)])
        columns, rows = math.ceil(width / lattice.width), math.ceil(height / lattice.height)
        limits.Budget(str(self._project.file)).spend(limits.CELLS, columns * rows)
        properties = self._entities.fields(level.field_instances, (0, 0), lattice.width)
        color = to_color(level.color)
        return Plan(
            name=f"level {listing.identifier} of {self._project.file.name}",
            lattice=lattice,
            extent=(0, 0, columns, rows),
            layers=tuple(found),
            tilesets=(*self._values, *(each.finish() for each in self._tilesets.used.values())),
            background=color[:3] if color else None,
            parallax_origin=(width / 2, height / 2),
            properties=properties,
            blanks=(0,),
            size=(width, height),
            identifier=listing.identifier,
            neighbours=self._project.neighbours(listing),
            world_position=self._project.position(listing),
        )

    def _layer(self, layer: LdtkLayer, label: str) -> list[Layer]:
        definition, kind = self._definition(layer), layer.type
        factors = definition.parallax_factor_x, definition.parallax_factor_y
        scaled = any(factors) and definition.parallax_scaling
        style = LayerStyle(
            names=(layer.identifier,),
            offset=(layer.offset_x, layer.offset_y),
            parallax=(1 - factors[0], 1 - factors[1]),
            parallax_scale=max(1 - factors[0], _LEAST_SCALE) if scaled else None,
            opacity=layer.opacity,
            visible=layer.visible,
            z=self._z,
        )
        named = style.name in (self._solid or ())
        if kind == "Entities":
            solid: dict[object, bool] = dict.fromkeys(self._solid or (), True)
            solid |= {} if self._solid is None else {None: named}
            grid, entities = layer.grid_size, layer.entity_instances
            things = (self._entities.thing(each, style.offset, grid, solid) for each in entities)
            return [ObjectGroup(style, tuple(things))]
        found: list[Layer] = []
        if layer.tileset_uid is not None and (tileset := self._tilesets.get(layer.tileset_uid)):
            walls, source = named and kind != "IntGrid", self._source(layer, definition)
            depths = layers.read_tiles(layer, definition, style, tileset, walls, self._budget)
            found += (replace(each, follows=source) for each in depths)
        elif layer.grid_tiles or layer.auto_layer_tiles:
            problem = "its tiles are not drawn, since their tileset has no image file"
            warnings.warn(f"{label}: {problem}", stacklevel=1)
        if kind == "IntGrid":
            place = next(place for place, each in enumerate(self._grids) if each is layer)
            tiles = list(self._values[place].listed)
            found.append(layers.read_int_grid(layer, style, tiles, place, self._budget))
        # A layer with nothing in it can still be asked for by its name.
        return found or [ObjectGroup(style, ())]

    def _source(self, layer: LdtkLayer, definition: LdtkLayerDef) -> int | None:
        """The place of the IntGrid layer from which rules drew a layer, if their cells agree."""
        source = definition.auto_source_layer_def_uid
        wanted = (
            definition.uid if source is None else source,
            layer.grid_size,
            layer.columns,
            layer.rows,
        )
        for place, each in enumerate(self._grids):
            if (each.layer_def_uid, each.grid_size, each.columns, each.rows) == wanted:
                return place
        return None

    def _background(self) -> list[Backdrop]:
        level, where = self._level, self._level.background
        if not level.bg_rel_path or where is None:
            return []
        name = self._files.image_name(level.bg_rel_path, self._project.file)
        (left, top), scale = where.top_left_px, where.scale
        style = LayerStyle((BACKGROUND,), offset=(left, top), z=self._z)
        if level.bg_pos == "Repeat":
            across, down = self._files.image_size(name)
            copies = (level.px_wid // across + 2) * (level.px_hei // down + 2)
            self._budget.spend(limits.CELLS, copies)
            return [Backdrop(style, name, repeat_x=True, repeat_y=True)]
        # The crop may start and end within pixels, but a picture has only whole ones.
        x, y, width, height = where.crop_rect
        most = self._files.image_size(name)
        x0, y0 = max(math.floor(x), 0), max(math.floor(y), 0)
        width, height = (
            min(math.ceil(x + width), most[0]) - x0,
            min(math.ceil(y + height), most[1]) - y0,
        )
        if min(width, height, *scale) <= 0:
            raise FormatError(f"its background shows no part of {name!r}; restore that image")
        style = replace(style, offset=(left + (x0 - x) * scale[0], top + (y0 - y) * scale[1]))
        size = width * scale[0], height * scale[1]
        return [Backdrop(style, Region(name, x0, y0, width, height), size=size)]

    def _lattice(self, found: list[CellLayer]) -> Lattice:
        """The finest grid of the layers that have walls, or else the project's usual one."""
        sides = [each.lattice.width for each in found]
        walled = [
            each.lattice.width
            for each in found
            if each.solidity is Solidity.ALL or any(held.tile.solid for held in each.palette)
        ]
        usual = self._project.root.default_grid_size
        side = min(walled or ([usual] if usual in sides else sides) or [usual])
        return Lattice(side, side)

    def _definition(self, layer: LdtkLayer) -> LdtkLayerDef:
        if (definition := self._definitions.get(layer.layer_def_uid)) is None:
            raise FormatError(f"the project does not define layer {layer.identifier!r:.60}")
        return definition

    def _check_solid(self) -> None:
        defs = self._project.root.defs
        known: set[str | int] = {it.identifier or "" for it in (*defs.layers, *defs.entities)}
        for definition in self._definitions.values():
            known.update(*(names for _, names in layers.value_names(definition)))
        for name in self._solid or ():
            if name not in known:
                alike = nearest(str(name), map(str, known))
                advice = f"it has {', '.join(sorted(map(repr, known))[:30])}"
                raise ValueError(
                    f"{self._project.file} has no layer, IntGrid value or entity {name!r}; "
                    + (f"did you mean {alike!r}?" if alike else advice)
                )
