"""Keeps the terrains of neighbouring tiles matched when a cell changes."""

from collections.abc import Callable
from functools import lru_cache
from operator import ne
from typing import TypeAlias

from ecs_hyperview.assets.maps.model import CellTile, Tile, WangSet
from ecs_hyperview.assets.maps.pose import Pose
from ecs_hyperview.systems.levels.catalog import Catalog
from ecs_hyperview.systems.levels.editing.autotile import AROUND, Cell, Edit

Marks: TypeAlias = tuple[int, ...]
"""The terrain at each of a tile's sides and corners, in the order of AROUND."""
Held: TypeAlias = Callable[[int, int], CellTile | None]

_BLANK = (0,) * 8
_SHARED = [
    [
        (theirs, AROUND.index((x + 2 * dx, y + 2 * dy)))
        for theirs, (x, y) in enumerate(AROUND)
        if (x + 2 * dx, y + 2 * dy) in AROUND
    ]
    for dx, dy in AROUND
]
"""For each neighbour: pairs of its mark and ours that lie at one point."""


class Matcher:
    """Chooses among the tiles of one terrain set."""

    def __init__(self, wang_set: WangSet, tileset: int, catalog: Catalog) -> None:
        self.terrains = wang_set.terrains
        self._tileset = tileset
        found = ((catalog.by_id(tileset, number), marks) for number, marks in wang_set.marks)
        self._tiles = [(tile, marks) for tile, marks in found if tile is not None]
        self._marks = {tile.id: marks for tile, marks in self._tiles}
        self._used = [any(marks[slot] for _, marks in self._tiles) for slot in range(8)]
        self._by_corners = not any(self._used[::2])
        self._has_gaps = any(self._only_used(m, 1).count(0) for _, m in self._tiles)
        # A terrain that shows at a corner alone surrounds the others, as the floor does a wall.
        self._grounds = sorted(
            {m[i] for _, m in self._tiles for i in (1, 3, 5, 7) if m[i - 1] != m[i] != m[i - 7]}
            if any(self._used[1::2])
            else {int(not self._has_gaps)}
        )

    def has(self, tile: Tile) -> bool:
        return tile.tileset == self._tileset and tile.id in self._marks

    def paint(self, terrain: int, cell: Cell, held: Held) -> Edit:
        """Returns the edit that fills a cell with a terrain."""
        marks: Marks = (terrain,) * 8
        if not self._by_corners and terrain not in self._grounds:
            near = [self._of(held(cell[0] + x, cell[1] + y)) or _BLANK for x, y in AROUND]
            joined = [terrain in each for each in near]
            marks = tuple(
                terrain
                if joined[i] and (i % 2 == 0 or (joined[i - 1] and joined[i - 7]))
                else self._outside()
                for i in range(8)
            )
        marks = self._only_used(marks, 0)
        fitting = [pair for pair in self._tiles if terrain in pair[1]] or self._tiles
        exact = [pair for pair in self._tiles if pair[1] == marks]
        tile, _ = min(exact or fitting, key=lambda pair: _distance(pair[1], marks))
        return {cell: CellTile(tile, tile.pose), **self._around(marks, cell, held, exact=False)}

    def fit(self, new: CellTile | None, cell: Cell, held: Held) -> Edit:
        """Returns the changes to a cell's neighbours, when it is given some tile or none."""
        if marks := self._of(new):
            return self._around(marks, cell, held, exact=True)
        if self._of(held(*cell)) and (self._has_gaps or not self._by_corners):
            return self._around((self._outside(),) * 8, cell, held, exact=False)
        return {}

    def _outside(self) -> int:
        return 0 if self._has_gaps else next(iter(self._grounds), 0)

    def _around(self, marks: Marks, cell: Cell, held: Held, exact: bool) -> Edit:
        edit: Edit = {}
        for (x, y), shared in zip(AROUND, _SHARED, strict=True):
            there = cell[0] + x, cell[1] + y
            old = held(*there)
            # Only with corners does a terrain reach into the cells around it.
            before = (
                _BLANK if old is None and self._by_corners and self._has_gaps else self._of(old)
            )
            if before is None:
                continue
            wanted = list(before)
            for theirs, ours in shared:
                wanted[theirs] = marks[ours]
            after = self._only_used(tuple(wanted), 0)
            if after == before:
                continue
            if after == _BLANK and self._by_corners:
                edit[there] = None
                continue
            kind = old and (old.tile.kind, old.tile.solid)
            tile, found = min(
                self._tiles,
                key=lambda it: (_distance(it[1], after), (it[0].kind, it[0].solid) != kind),
            )
            if found == after or (not exact and _distance(found, after) < _distance(before, after)):
                edit[there] = CellTile(tile, tile.pose)
        return edit

    def _of(self, held: CellTile | None) -> Marks | None:
        """The marks of a cell's tile, as it is flipped there. None if it is not of this set."""
        if held is None or not self.has(held.tile):
            return None
        marks, pose = self._marks[held.tile.id], held.pose
        return tuple(marks[slot] for slot in _sources(pose.degrees, pose.flip_x, pose.flip_y))

    def _only_used(self, marks: Marks, other: int) -> Marks:
        return tuple(mark if used else other for mark, used in zip(marks, self._used, strict=True))


def _distance(a: Marks, b: Marks) -> int:
    return sum(map(ne, a, b))


@lru_cache(maxsize=64)
def _sources(degrees: float, flip_x: bool, flip_y: bool) -> list[int]:
    """For each mark of a flipped and turned tile, which mark of the plain tile it is."""
    pose = Pose(0, 0, 2, 2, round(degrees / 90) * 90, flip_x, flip_y)
    places = pose.map([(x / 2 + 0.5, y / 2 + 0.5) for x, y in AROUND])
    return [places.index(each) for each in AROUND]
