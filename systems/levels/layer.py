"""A tile layer during play."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.maps.areas import cell_area
from ecs_hyperview.assets.maps.model import CellLayer, CellTile, Plan, Tile, shared_copy
from ecs_hyperview.components.tiles import Stamp, TileLayer
from ecs_hyperview.systems.tiles import CellArray, pack_cells

BLOCK = 64
"""Cells along a side of the squares within which tiles merge. It keeps the work in proportion."""


class LiveLayer:
    """A layer's cells with their edits, and what each number in them means.

    The lists are by cell number, so each starts with an item for an empty cell.
    """

    def __init__(self, place: int, plan: CellLayer, level: Plan) -> None:
        self.place = place
        """Among the level's layers."""
        self.plan, self.style, self.lattice = plan, plan.style, plan.lattice
        self.cells = CellArray(plan.numbers, plan.column, plan.row)
        self.palette: list[CellTile | None] = [None]
        self.groups = [0]
        """0 for what is not solid. Touching tiles of one group merge into one wall."""
        self.areas: list[BaseGeometry] = [shapely.Polygon()]
        self.whole = [False]
        """Whether it is a solid square that fills its cell."""
        self.examples: dict[int, Tile] = {}
        """A tile of each group."""
        self.overhang = 0.0
        """The most pixels by which a solid tile reaches out of its cell's box."""
        self.has_edges = False
        """Whether it has, or has had, an Autotile."""
        own = plan.column, plan.row, *plan.numbers.shape[::-1]
        self.extents = [own, level.extent] if self.lattice == level.lattice else [own]
        """The rectangles of cells that may be edited: its own, and the level's."""
        self._walls_by_kind = level.walls_by_kind
        self._cell = shapely.Polygon(self.lattice.shape())
        self._numbers: dict[CellTile, int] = {}
        self.shown: dict[Tile, int] = {}
        """The first number of each tile that the layer has or has had."""
        self._group_of: dict[str, int] = {}
        for placed in plan.palette:
            self._append(placed)
        self._first_overhang = self.overhang

    @cached_property
    def packed(self) -> str:
        """The cells before any edit, as text."""
        return pack_cells(self.plan.numbers)

    @property
    def added(self) -> list[CellTile]:
        """What edits have added to the palette."""
        return list(filter(None, self.palette[1 + len(self.plan.palette) :]))

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Returns the column and row at a scene point."""
        return self.lattice.cell_at(x - self.style.offset[0], y - self.style.offset[1])

    def block_of(self, column: int, row: int) -> tuple[int, int]:
        """Returns the square within which a cell merges."""
        return (column - self.plan.column) // BLOCK, (row - self.plan.row) // BLOCK

    def held(self, column: int, row: int) -> CellTile | None:
        return self.palette[self.cells.at(column, row)]

    def tile(self, number: int) -> Tile | None:
        placed = self.palette[number]
        return placed.tile if placed else None

    def under(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.intp]:
        """Returns the numbers at scene points, which broadcast. The cells must be square."""
        columns = np.floor((x - self.style.offset[0]) / self.lattice.width).astype(np.intp)
        rows = np.floor((y - self.style.offset[1]) / self.lattice.height).astype(np.intp)
        return self.cells.gather(columns, rows).astype(np.intp)

    def is_inside(self, column: int, row: int) -> bool:
        """Whether a cell may be edited."""
        for left, top, columns, rows in self.extents:
            if left <= column < left + columns and top <= row < top + rows:
                return True
        return False

    def number(self, placed: CellTile | None) -> int:
        """Returns the cell number that stands for a tile, which is added if it is new."""
        return 0 if placed is None else self._numbers.get(placed) or self._append(placed)

    def take_added(self, added: Iterable[CellTile]) -> None:
        """Makes these the palette's additions."""
        keep = 1 + len(self.plan.palette)
        for each in self.palette, self.groups, self.areas, self.whole:
            del each[keep:]
        last_group, self.overhang = max(self.groups), self._first_overhang
        self._numbers = {k: v for k, v in self._numbers.items() if v < keep}
        self.shown = {k: v for k, v in self.shown.items() if v < keep}
        self._group_of = {k: v for k, v in self._group_of.items() if v <= last_group}
        self.examples = {k: v for k, v in self.examples.items() if k <= last_group}
        for placed in added:
            self._append(placed)

    def component(self) -> TileLayer:
        """Returns a new TileLayer that draws it."""
        rows, columns = self.plan.numbers.shape
        return TileLayer(
            self.packed,
            stamps=self.stamps(0),
            extent=(self.plan.column, self.plan.row, columns, rows),
            layout=asdict(self.lattice),
            patches=dict(self.cells.patches),
        )

    def stamps(self, skip: int) -> tuple[Stamp, ...]:
        """Returns the stamps of the palette, but for the first few."""
        return tuple(map(_stamp, filter(None, self.palette[1 + skip :])))

    def _append(self, placed: CellTile) -> int:
        tile, number = placed.tile, len(self.palette)
        group, area = 0, self.areas[0]
        if self.plan.solidity.holds(tile):
            key = repr((tile.kind, sorted(tile.properties.items()))) if self._walls_by_kind else ""
            group = self._group_of.setdefault(key, len(self._group_of) + 1)
            self.examples.setdefault(group, tile)
            area = self._cell if tile.shape is None else cell_area(placed, self.lattice)
        fills = area is self._cell or bool(group and area.equals(self._cell))
        if group and not fills and not area.is_empty:
            left, top, right, bottom = area.bounds
            beyond = right - self.lattice.width, bottom - self.lattice.height
            self.overhang = max(self.overhang, -left, -top, *beyond)
        self.has_edges |= bool(tile.edges)
        self.palette.append(placed)
        self.groups.append(group)
        self.areas.append(self._cell if fills else area)
        self.whole.append(fills and self.lattice.orientation == "orthogonal")
        self._numbers.setdefault(placed, number)
        self.shown.setdefault(tile, number)
        return number


def _stamp(placed: CellTile) -> Stamp:
    tile = placed.tile
    look = dict(tile.edges.looks)[placed.mask or 0] if tile.edges else tile.look
    (x, y), across, down = placed.pose.map([(0, 0), (1, 0), (0, 1)])
    return Stamp(
        tuple(map(shared_copy, look.frames)),
        look.milliseconds or (1,) * len(look.frames),
        (x, y, across[0] - x, across[1] - y, down[0] - x, down[1] - y),
        placed.opacity,
    )
