"""A map that has been loaded into a scene."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.world import World
from ecs_hyperview.maps.grid import Grid
from ecs_hyperview.maps.tiled.map_object import MapObject
from ecs_hyperview.maps.tiled.model import Cells, Map, Tile
from ecs_hyperview.maps.tiled.placement import area_of
from ecs_hyperview.maps.tiled.properties import Properties
from ecs_hyperview.maps.tiled.solids import Solidity, require_layer


@dataclass(frozen=True, slots=True)
class Spawned:
    """An entity made from a map."""

    entity: int
    layer_names: tuple[str, ...]
    thing: MapObject | None
    """What it stands for, unless it draws a whole layer."""


class Level:
    """What `scene.load_map` returns: the map's facts, and the entities made from it."""

    def __init__(
        self,
        world: World,
        tiled: Map,
        solidity: Solidity,
        objects: list[MapObject],
        spawned: list[Spawned],
    ) -> None:
        self._world = world
        self._map = tiled
        self._solidity = solidity
        self._spawned = spawned
        self._entities = {each.thing: each.entity for each in spawned if each.thing}
        self._by_key: dict[str | int, MapObject] = {}
        for thing in reversed(objects):
            self._by_key[thing.name] = self._by_key[thing.id] = thing
        left, top, right, bottom = tiled.lattice.bounds(*tiled.extent)
        self.bounds = left, top, right, bottom
        """Left, top, right and bottom in pixels. Only an infinite map does not start at (0, 0)."""
        self.size = round(right - left), round(bottom - top)
        """Width and height in pixels."""
        self.tile_size = tiled.lattice.width, tiled.lattice.height
        """The width and height of a cell, in pixels."""
        self.background = tiled.background and tiled.background[:3]
        """The map's background colour, or `None`."""
        self.properties: Properties = tiled.properties
        """The map's custom properties."""
        self.objects = objects
        """Every object of the object layers, in the order in which they are drawn."""

    @property
    def entities(self) -> list[int]:
        """The entities made from the map that are still alive."""
        return [each.entity for each in self._spawned if self._world.alive(each.entity)]

    def layer(self, name: str) -> list[int]:
        """Returns the living entities of a layer or group, its colliders included."""
        require_layer(self._map, name)
        found = (each.entity for each in self._spawned if name in each.layer_names)
        return list(filter(self._world.alive, found))

    def object(self, name: str | int) -> MapObject:
        """Returns the first object with a name, or the one with an ID."""
        if name not in self._by_key:
            alike = nearest(str(name), (each.name for each in self.objects))
            advice = f"; did you mean {alike!r}?" if alike else ""
            raise KeyError(f"{self._map.file.name} has no object {name!r}{advice}")
        return self._by_key[name]

    def entity(self, name: str | int) -> int:
        """Returns the entity that was made for an object."""
        thing = self.object(name)
        if thing not in self._entities:
            raise KeyError(
                f"object {name!r} of {self._map.file.name} became no entity; "
                "return components for it from the spawn function"
            )
        return self._entities[thing]

    def spline(self, name: str | int, **fields: Any) -> Spline:
        """Returns a new Spline along an object, as `MapObject.spline` does."""
        return self.object(name).spline(**fields)

    def tile_at(self, x: float, y: float, layer: str | None = None) -> Tile | None:
        """Returns the topmost tile whose cell holds a point, in one layer or in any."""
        for cells in reversed(self._tile_layers(layer)):
            left, top = cells.style.offset
            column, row = self._map.lattice.cell_at(x - left, y - top)
            column, row = column - cells.column, row - cells.row
            inside = 0 <= row < cells.index.shape[0] and 0 <= column < cells.index.shape[1]
            if inside and (value := int(cells.index[row, column])):
                return cells.palette[value - 1][0]
        return None

    def grid(
        self, cost: Callable[[Tile | None], float | None] | None = None, layer: str | None = None
    ) -> Grid:
        """Returns a new Grid in which whatever is solid is a wall.

        `cost` prices the other cells by their topmost tile, in `layer` or in any; 0, `False` or
        `None` makes a wall. It is called once for each kind of tile, not for each cell.
        """
        if (orientation := self._map.lattice.orientation) != "orthogonal":
            raise ValueError(f"{self._map.file.name} is {orientation}; a Grid needs square cells")
        _, _, columns, rows = self._map.extent
        costs = np.full((rows, columns), float(cost(None) or 0) if cost else 1.0)
        if cost:
            for cells in self._tile_layers(layer):
                prices = np.array([0.0, *(float(cost(tile) or 0) for tile, _ in cells.palette)])
                part, index = self._overlap(costs, cells)
                np.copyto(part, prices[index], where=index > 0)
        for cells in self._tile_layers(None):
            part, index = self._overlap(costs, cells)
            part[self._solidity.of_palette(cells)[index]] = 0
        for thing in self.objects:
            if thing.solid:
                self._block(costs, area_of(thing.shape, thing.points))
        return Grid(costs, self.tile_size, origin=self.bounds[:2])

    def unload(self) -> None:
        """Despawns every entity that was made from the map. May be repeated."""
        for entity in self.entities:
            self._world.despawn(entity)

    def _tile_layers(self, name: str | None) -> list[Cells]:
        if name is not None:
            require_layer(self._map, name)
        layers = (each for each in self._map.layers if isinstance(each, Cells))
        return [each for each in layers if name is None or name in each.style.names]

    def _overlap(
        self, costs: NDArray[np.float64], cells: Cells
    ) -> tuple[NDArray[np.float64], NDArray[np.unsignedinteger]]:
        """Returns equal views of the map's cells and of the layer's cells at their centres."""
        column, row, _, _ = self._map.extent
        x = cells.column - column + math.ceil(cells.style.offset[0] / self.tile_size[0] - 0.5)
        y = cells.row - row + math.ceil(cells.style.offset[1] / self.tile_size[1] - 0.5)
        part, index = costs[max(y, 0) :, max(x, 0) :], cells.index[max(-y, 0) :, max(-x, 0) :]
        rows, columns = np.minimum(part.shape, index.shape)
        return part[:rows, :columns], index[:rows, :columns]

    def _block(self, costs: NDArray[np.float64], area: BaseGeometry) -> None:
        """Makes walls of the cells whose centres an area covers."""
        if area.is_empty:
            return
        area = shapely.transform(area, lambda points: (points - self.bounds[:2]) / self.tile_size)
        left, top, right, bottom = (max(math.floor(edge), 0) for edge in area.bounds)
        part = costs[top : bottom + 1, left : right + 1]
        rows, columns = np.arange(part.shape[0])[:, None], np.arange(part.shape[1])
        part[shapely.intersects_xy(area, left + columns + 0.5, top + rows + 0.5)] = 0
