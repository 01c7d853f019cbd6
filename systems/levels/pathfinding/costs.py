"""What a level's cells cost to cross, and the grids that follow its edits."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count
from operator import itemgetter
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from numpy.typing import NDArray

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.maps.areas import area_of
from ecs_hyperview.assets.maps.model import ObjectGroup, Plan, Tile
from ecs_hyperview.assets.maps.pose import Point
from ecs_hyperview.systems.levels.editing.autotile import Cell
from ecs_hyperview.systems.levels.layer import LiveLayer
from ecs_hyperview.systems.levels.pathfinding.grid import (
    CostEdits,
    Grid,
    edits_of,
    outdate,
    set_costs,
)
from ecs_hyperview.systems.tiles import LevelGrid

Cost: TypeAlias = Callable[[Tile | None], float | None]
_Indices: TypeAlias = NDArray[np.intp]
_INSET = 1e-6
"""Cells. A tile that only touches a cell's edge does not lie on it."""
_CORNERS = [(x, y) for x in (_INSET, 1 - _INSET) for y in (_INSET, 1 - _INSET)]


@dataclass(slots=True)
class _CostRule:
    """What tiles cost in one Grid."""

    cost: Cost | None
    layer: str | None
    slot: int
    """Stands for the Grid in a save: the lowest number that was free when it was made."""
    known: dict[Tile | None, float] = field(default_factory=dict)

    def of(self, tile: Tile | None) -> float:
        if tile not in self.known:
            self.known[tile] = float(self.cost(tile) or 0) if self.cost else 1.0
        return self.known[tile]


class CostMap:
    """The level as square cells, lined up with its walls.

    A cell has the tiles and the solid objects at its centre. Any solid tile on it blocks it.
    """

    def __init__(self, plan: Plan, layers: list[LiveLayer]) -> None:
        self._plan, self._layers = plan, layers
        self._size = plan.lattice.width, plan.lattice.height
        alike = [layer for layer in layers if layer.lattice == plan.lattice]
        offsets = [layer.style.offset for layer in [it for it in alike if it.examples] or alike]
        x, y = min(offsets, key=lambda offset: hvmath.hypot(*offset), default=(0, 0))
        # Whole cells of an offset change nothing, and the grid should stay over the level.
        x, y = math.fmod(x, self._size[0]), math.fmod(y, self._size[1])
        left, top, _, _ = plan.lattice.bounds(*plan.extent)
        self._origin = left + x, top + y
        self._unaligned = {
            layer.place
            for layer in layers
            if (np.subtract(layer.style.offset, (x, y)) % self._size).any()
            or np.mod(layer.lattice.pitch, self._size).any()
        }
        self.grids = WeakKeyDictionary[Grid, _CostRule]()
        (left, top), (width, height) = map(float, self._origin), map(float, self._size)
        self.cells = LevelGrid(left, top, width, height, *plan.extent[2:])

    def grid(self, cost: Cost | None, layer: str | None) -> Grid:
        """Returns a new Grid that follows the level."""
        taken = {rule.slot for rule in self.grids.values()}
        rule = _CostRule(cost, layer, next(n for n in count() if n not in taken))
        grid = Grid(self._costs(rule, *self._everywhere()), self._size, origin=self._origin)
        self.grids[grid] = rule
        return grid

    def take_over(self, old: "CostMap", restored: Grid | None) -> None:
        """Makes another level's grids this one's. `restored` keeps its costs."""
        for grid, rule in list(old.grids.items()):
            if grid is not restored:
                costs = self._costs(rule, *self._everywhere())
                grid.load_state(Grid(costs, self._size, origin=self._origin).save_state())
            self.grids[grid] = old.grids.pop(grid)

    def check(self, tile: Tile) -> None:
        """Asks each grid's function about a tile that is to come, so that it fails in time."""
        for rule in self.grids.values() if self.grids else ():
            if not 0 <= (cost := rule.of(tile)) < math.inf:
                raise ValueError(f"a Grid of the level gives {tile} the cost {cost}")

    def changed(self, layer: LiveLayer, cells: list[Cell], restored: Grid | None = None) -> None:
        """Has each grid price whatever lies in these cells of a layer, before it is next read."""
        if not cells or not self.grids:
            return
        found = [
            (x, y)
            for column, row in cells
            for x in self._cells_over(column, layer.lattice.width, layer.style.offset[0], 0)
            for y in self._cells_over(row, layer.lattice.height, layer.style.offset[1], 1)
        ]
        for grid, rule in self.grids.items():
            if grid is not restored:
                outdate(grid, found, partial(self._costs, rule))
            for cell in found if edits_of(grid) else ():
                edits_of(grid).pop(cell, None)

    def edits(self) -> list[tuple[int, CostEdits]]:
        """What `set_cost` has done to each grid, by its slot."""
        edited = ((rule.slot, edits_of(grid)) for grid, rule in self.grids.items())
        return [(slot, edits.copy()) for slot, edits in sorted(edited, key=itemgetter(0)) if edits]

    def read(self, edits: Iterable[Any]) -> dict[int, CostEdits]:
        """Checks what `edits` gave."""
        _, _, columns, rows = self._plan.extent
        read = {int(slot): dict(costs) for slot, costs in edits}
        for (column, row), cost in (item for costs in read.values() for item in costs.items()):
            is_inside = (
                type(column) is type(row) is int and 0 <= column < columns and 0 <= row < rows
            )
            if not (is_inside and 0 <= cost < math.inf):
                raise ValueError("an edit of a level's Grid lies outside it, or has a bad cost")
        return read

    def restore_edits(self, edits: dict[int, CostEdits], restored: Grid | None) -> None:
        """Gives each grid these edits and no others. `restored` has its costs already."""
        for grid, rule in self.grids.items():
            now, wanted = edits_of(grid), edits.get(rule.slot, {})
            if grid is not restored and (cells := [*now, *wanted]):
                columns, rows = np.transpose(cells)
                costs = self._costs(rule, columns, rows)
                costs[len(now) :] = list(wanted.values())
                set_costs(grid, columns, rows, costs)
            now.clear()
            now.update(wanted)

    def _cells_over(self, cell: int, size: int, offset: float, axis: int) -> range:
        edges = (each * size + offset - self._origin[axis] for each in (cell, cell + 1))
        start, end = (edge / self._size[axis] for edge in edges)
        first, last = math.floor(start + _INSET), math.ceil(end - _INSET)
        return range(max(first, 0), min(last, self._plan.extent[2 + axis]))

    def _everywhere(self) -> tuple[_Indices, _Indices]:
        _, _, columns, rows = self._plan.extent
        return np.arange(columns), np.arange(rows)[:, None]

    def _numbers(
        self, layer: LiveLayer, columns: _Indices, rows: _Indices, at: Point = (0.5, 0.5)
    ) -> _Indices:
        (left, top), (width, height) = self._origin, self._size
        return layer.under(left + (columns + at[0]) * width, top + (rows + at[1]) * height)

    def _solid(self, columns: _Indices, rows: _Indices) -> NDArray[np.bool_]:
        solid: NDArray[np.bool_] = self._blocked[rows, columns]
        for layer in self._layers:
            if layer.examples:
                walls = np.array(layer.groups) > 0
                for at in _CORNERS if layer.place in self._unaligned else [(0.5, 0.5)]:
                    solid |= walls[self._numbers(layer, columns, rows, at)]
        return solid

    def _costs(self, rule: _CostRule, columns: _Indices, rows: _Indices) -> NDArray[np.float64]:
        solid = self._solid(columns, rows)
        costs = np.full(solid.shape, rule.of(None))
        for layer in self._layers if rule.cost else ():
            if rule.layer is None or rule.layer in layer.style.names:
                numbers = self._numbers(layer, columns, rows)
                tile_costs = np.zeros(len(layer.palette))
                for number in np.flatnonzero(np.bincount(numbers.ravel())).tolist():
                    tile_costs[number] = rule.of(layer.tile(number))
                np.copyto(costs, tile_costs[numbers], where=numbers > 0)
        costs[solid] = 0
        return costs

    @cached_property
    def _blocked(self) -> NDArray[np.bool_]:
        """The cells whose centres a solid object covers."""
        blocked = np.zeros(self._plan.extent[:1:-1], np.bool_)
        layers = (layer for layer in self._plan.layers if isinstance(layer, ObjectGroup))
        for thing in (thing for layer in layers for thing in layer.things if thing.solid):
            area = area_of(thing.shape, thing.points)
            area = shapely.transform(area, lambda points: (points - self._origin) / self._size)
            left, top, right, bottom = (max(math.floor(edge), 0) for edge in area.bounds)
            part = blocked[top : bottom + 1, left : right + 1]
            rows, columns = np.arange(part.shape[0])[:, None], np.arange(part.shape[1])
            part |= shapely.intersects_xy(area, left + columns + 0.5, top + rows + 0.5)
        return blocked
