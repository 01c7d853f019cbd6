"""Reads one level of an LDtk project."""

import math
import warnings
from dataclasses import replace
from pathlib import Path

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.ldtk import layers
from ecs_hyperview.assets.ldtk.entities import EntityReader
from ecs_hyperview.assets.ldtk.project import Project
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
from ecs_hyperview.assets.maps.node import Node, quote
from ecs_hyperview.components.picture import Region
from ecs_hyperview.geometry.lattice import Lattice

BACKGROUND = "__background"
"""The name of the layer of a level's background image."""
_TYPES = ("IntGrid", "Entities", "Tiles", "AutoLayer")
_LEAST_SCALE = 0.01
"""Of a distant layer, as in the editor."""


def read_ldtk(
    file: Path, assets: Assets, solid: list[str | int] | None, z: float, level: str | None
) -> tuple[Plan, tuple[Path, ...]]:
    """Returns a level, by default the first, and the other files that it was read from."""
    files = MapFiles(assets, limits.Budget(str(file)))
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
        self._level = project.open(self._listing)
        self._definitions = project.definitions("layers", "layer")
        self._nodes = list(self._level.children("layerInstances", "layer"))
        self._budget.spend(limits.LAYERS, len(self._nodes))
        self._check_solid()
        # The values' tilesets come first, and from the top, so that `Level.tile` finds those first.
        self._grids = [it for it in self._nodes if it.choice("__type", _TYPES, None) == "IntGrid"]
        self._values: list[Tileset] = []
        for place, node in enumerate(self._grids):
            tiles = layers.read_values(node, self._definition(node), place, solid or ())
            self._budget.spend(limits.FRAMES, len(tiles))
            self._values.append(Tileset(node.text("__identifier"), tuple(tiles)))
        definitions = project.definitions("tilesets", "tileset")
        self._tilesets = TilesetImages(definitions, len(self._values), files)
        self._entities = EntityReader(project, self._nodes, self._tilesets, files)

    def read(self) -> Plan:
        level, listing = self._level, self._listing
        width, height = level.integer("pxWid", None, 1), level.integer("pxHei", None, 1)
        found = [*self._background(), *(it for n in self._nodes[::-1] for it in self._layer(n))]
        lattice = self._lattice([each for each in found if isinstance(each, CellLayer)])
        columns, rows = math.ceil(width / lattice.width), math.ceil(height / lattice.height)
        limits.Budget(str(level.file)).spend(limits.CELLS, columns * rows)
        properties, color = (
            self._entities.fields(level, (0, 0), lattice.width),
            level.color("__bgColor"),
        )
        return Plan(
            name=f"level {listing.identifier} of {level.file.name}",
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

    def _layer(self, node: Node) -> list[Layer]:
        definition, kind = self._definition(node), node.text("__type")
        factors = [definition.number(f"parallaxFactor{axis}", 0, -1, 1) for axis in "XY"]
        scaled = any(factors) and definition.flag("parallaxScaling", True)
        style = LayerStyle(
            names=(node.text("__identifier", None),),
            offset=(node.number("__pxTotalOffsetX"), node.number("__pxTotalOffsetY")),
            parallax=(1 - factors[0], 1 - factors[1]),
            parallax_scale=max(1 - factors[0], _LEAST_SCALE) if scaled else None,
            opacity=node.number("__opacity", 1, 0, 1),
            visible=node.flag("visible", True),
            z=self._z,
        )
        named = style.name in (self._solid or ())
        if kind == "Entities":
            solid: dict[object, bool] = dict.fromkeys(self._solid or (), True)
            solid |= {} if self._solid is None else {None: named}
            grid, nodes = layers.lattice_of(node).width, node.children("entityInstances", "entity")
            things = (self._entities.thing(each, style.offset, grid, solid) for each in nodes)
            return [ObjectGroup(style, tuple(things))]
        found: list[Layer] = []
        if "__tilesetDefUid" in node and (tileset := self._tilesets.get(node, "__tilesetDefUid")):
            walls, source = named and kind != "IntGrid", self._source(node, definition)
            depths = layers.read_tiles(node, definition, style, tileset, walls, self._budget)
            found += (replace(each, follows=source) for each in depths)
        elif node.fields.get("gridTiles") or node.fields.get("autoLayerTiles"):
            problem = "its tiles are not drawn, since their tileset has no image file"
            warnings.warn(str(node.error(problem)), stacklevel=1)
        if kind == "IntGrid":
            place = next(place for place, each in enumerate(self._grids) if each is node)
            tiles = list(self._values[place].listed)
            found.append(layers.read_int_grid(node, style, tiles, place, self._budget))
        # A layer with nothing in it can still be asked for by its name.
        return found or [ObjectGroup(style, ())]

    def _source(self, node: Node, definition: Node) -> int | None:
        """The place of the IntGrid layer from which rules drew a layer, if their cells agree."""
        wanted = definition.integer("autoSourceLayerDefUid", definition.integer("uid"))
        for place, each in enumerate(self._grids):
            keys = "__gridSize", "__cWid", "__cHei"
            same = all(each.integer(key) == node.integer(key) for key in keys)
            if same and each.integer("layerDefUid") == wanted:
                return place
        return None

    def _background(self) -> list[Backdrop]:
        level = self._level
        if not level.text("bgRelPath") or "__bgPos" not in level:
            return []
        name, where = self._files.image_name(level, "bgRelPath"), level.child("__bgPos")
        (left, top), scale = where.numbers("topLeftPx", 2), where.numbers("scale", 2)
        style = LayerStyle((BACKGROUND,), offset=(left, top), z=self._z)
        if level.text("bgPos") == "Repeat":
            across, down = self._files.image_size(name)
            copies = (level.integer("pxWid") // across + 2) * (level.integer("pxHei") // down + 2)
            self._budget.spend(limits.CELLS, copies)
            return [Backdrop(style, name, repeat_x=True, repeat_y=True)]
        # The crop may start and end within pixels, but a picture has only whole ones.
        x, y, width, height = where.numbers("cropRect", 4)
        most = self._files.image_size(name)
        x0, y0 = max(math.floor(x), 0), max(math.floor(y), 0)
        width, height = (
            min(math.ceil(x + width), most[0]) - x0,
            min(math.ceil(y + height), most[1]) - y0,
        )
        if min(width, height, *scale) <= 0:
            raise level.error(f"its background shows no part of {name!r}; restore that image")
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
        usual = self._project.root.integer("defaultGridSize", 16, 1)
        side = min(walled or ([usual] if usual in sides else sides) or [usual])
        return Lattice(side, side)

    def _definition(self, node: Node) -> Node:
        if (definition := self._definitions.get(node.integer("layerDefUid", None))) is None:
            raise node.wrong("layerDefUid", "the uid of a layer")
        return definition

    def _check_solid(self) -> None:
        entities = self._project.definitions("entities", "entity").values()
        known: set[str | int] = {
            it.text("identifier") for it in (*self._definitions.values(), *entities)
        }
        for definition in self._definitions.values():
            known.update(*(names for _, names in layers.value_names(definition)))
        for name in self._solid or ():
            if name not in known:
                alike = nearest(str(name), map(str, known))
                advice = f"it has {', '.join(sorted(map(quote, known))[:30])}"
                raise ValueError(
                    f"{self._level.file} has no layer, IntGrid value or entity {name!r}; "
                    + (f"did you mean {alike!r}?" if alike else advice)
                )
