"""Decides which tiles and objects are solid, and merges solid tiles into few polygons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.geometry.lattice import Lattice
from ecs_hyperview.maps.tiled import limits
from ecs_hyperview.maps.tiled.model import Cells, LayerStyle, Map, Tile
from ecs_hyperview.maps.tiled.node import quote
from ecs_hyperview.maps.tiled.placement import pose_cell, repaired, tile_area
from ecs_hyperview.maps.tiled.properties import Properties, inherit

BLOCK = 64
"""Cells along a side of the squares within which tiles merge. It keeps the work in proportion."""
MAX_CORNERS = 48
"""A collider with more is cut in two, because a contact costs in proportion to its corners."""
_SNAP = 2**-8
"""Pixels. Corners move to multiples of this, which removes hairline spikes and gaps."""
_LEAST_AREA = 1e-6
"""Square pixels. Anything smaller is a sliver left by rounding."""


class Solidity:
    """The rule for what is solid: the layers that the game names, or else what the map says."""

    def __init__(self, tiled: Map, names: str | Iterable[str] | None) -> None:
        self._names = None if names is None else [names] if isinstance(names, str) else list(names)
        for name in self._names or ():
            require_layer(tiled, name)

    def holds(self, layer: LayerStyle, properties: Properties, usually: bool = False) -> bool:
        """Returns whether a tile or object with these properties is solid in this layer."""
        if self._names is None:
            return _true(properties.get("solid", layer.properties.get("solid", usually)))
        named = any(name in self._names for name in layer.names)
        return named and _true(properties.get("solid", True))

    def of_palette(self, layer: Cells) -> NDArray[np.bool_]:
        """Returns, for each value in a layer's index, whether such a cell is solid."""
        solid = (self.holds(layer.style, t.properties, bool(t.shapes)) for t, _ in layer.palette)
        return np.array([False, *solid])


def require_layer(tiled: Map, name: str) -> None:
    """Raises `ValueError`, with the names that there are, unless a layer or group has this one."""
    known = dict.fromkeys(each for layer in tiled.layers for each in layer.style.names)
    if name not in known:
        raise ValueError(
            f"{tiled.file} has no layer {name!r}; its layers are {', '.join(map(quote, known))}"
        )


def _true(value: object) -> bool:
    # Maps from before typed properties say "false" as text.
    return value.lower() not in ("", "0", "false") if isinstance(value, str) else bool(value)


@dataclass(frozen=True, slots=True)
class Collider:
    """Touching solid tiles of one class and with the same properties."""

    kind: str
    properties: Properties
    points: NDArray[np.float64]
    """Its corners (n, 2) in the scene."""


def merge_solids(
    layer: Cells, lattice: Lattice, solid: NDArray[np.bool_], budget: limits.Budget
) -> Iterator[Collider]:
    """Yields the colliders of a tile layer. `solid` is from `Solidity.of_palette`."""
    if not solid.any():
        return
    groups = np.zeros(len(solid), np.int32)
    whole = np.zeros(len(solid), np.bool_)
    areas = np.full(len(solid), shapely.Polygon(), object)
    numbers: dict[str, int] = {}
    examples: dict[int, Tile] = {}
    cell = shapely.Polygon(lattice.shape())
    for value in np.flatnonzero(solid).tolist():
        tile, flags = layer.palette[value - 1]
        budget.spend(limits.PROPERTIES, len(tile.properties))
        key = repr((tile.kind, sorted(tile.properties.items())))
        groups[value] = number = numbers.setdefault(key, len(numbers) + 1)
        examples.setdefault(number, tile)
        areas[value] = _cell_area(tile, flags, lattice, budget) if tile.shapes else cell
        whole[value] = lattice.orientation == "orthogonal" and areas[value].equals(cell)
    corners = shapely.get_num_coordinates(areas)

    # Every block is counted before any is merged, so that a map past the limit is refused at once.
    blocks = []
    for column, row, block in _blocks(layer):
        owners, shapes = _rectangles(np.where(whole[block], groups[block], 0), column, row, lattice)
        rows, columns = np.nonzero(solid[block] & ~whole[block])
        values = block[rows, columns]
        budget.spend(limits.SOLID_CORNERS, 4 * len(shapes) + int(corners[values].sum()))
        copies = _moved(areas[values], lattice.corners(column + columns, row + rows))
        blocks.append((np.append(owners, groups[values]), np.append(shapes, copies)))
    for owners, shapes in blocks:
        for number in np.unique(owners).tolist():
            tile = examples[number]
            for piece in simple_pieces(shapely.union_all(shapes[owners == number])):
                budget.spend(limits.COLLIDERS, 1)
                yield Collider(
                    tile.kind or layer.style.kind,
                    inherit(budget, layer.style.properties, tile.properties),
                    shapely.get_coordinates(piece)[:-1] + layer.style.offset,
                )


def simple_pieces(area: BaseGeometry) -> Iterator[shapely.Polygon]:
    """Yields polygons without holes, and with few corners, that together are `area`."""
    # Only the first is snapped: a cut through a tiny hole must not be moved to its edge.
    waiting = [shapely.set_precision(shapely.set_precision(area, _SNAP), 0)]
    while waiting:
        for piece in shapely.simplify(shapely.get_parts(waiting.pop()), 0):
            if piece.area < _LEAST_AREA:
                continue
            left, top, right, bottom = piece.bounds
            wide, tall = right - left, bottom - top
            if piece.interiors:
                # A level cut opens the hole and leaves no joint in the floor.
                holes = shapely.bounds(shapely.get_rings(piece)[1:])
                cut = np.sort(holes[:, 1] + holes[:, 3])[len(holes) // 2] / 2
                halves = [(left, top, right, cut), (left, cut, right, bottom)]
            elif shapely.get_num_coordinates(piece) - 1 <= MAX_CORNERS or max(wide, tall) < 2:
                yield piece
                continue
            elif wide > tall:
                cut = round(left + wide / 2)
                halves = [(left, top, cut, bottom), (cut, top, right, bottom)]
            else:
                cut = round(top + tall / 2)
                halves = [(left, top, right, cut), (left, cut, right, bottom)]
            waiting.extend(shapely.intersection(piece, shapely.box(*np.transpose(halves))))


def _cell_area(tile: Tile, flags: int, lattice: Lattice, budget: limits.Budget) -> BaseGeometry:
    budget.spend(limits.SOLID_CORNERS, sum(len(each.points) + 4 for each in tile.shapes))
    pose = pose_cell(tile, flags, lattice)
    size = tile.art.width, tile.art.height
    return repaired(shapely.transform(tile_area(tile), lambda points: pose.map(points / size)))


def _blocks(layer: Cells) -> Iterator[tuple[int, int, NDArray[np.unsignedinteger]]]:
    for top in range(0, layer.index.shape[0], BLOCK):
        for left in range(0, layer.index.shape[1], BLOCK):
            block = layer.index[top : top + BLOCK, left : left + BLOCK]
            if block.any():
                yield layer.column + left, layer.row + top, block


def _rectangles(
    groups: NDArray[np.int32], column: int, row: int, lattice: Lattice
) -> tuple[NDArray[np.int32], NDArray[np.object_]]:
    """Covers each group's cells with rectangles, which unite far more quickly than the cells."""
    padded = np.pad(groups, ((0, 0), (1, 1)))
    changes = padded[:, 1:] != padded[:, :-1]
    tops, lefts = np.nonzero(changes[:, :-1] & (groups > 0))
    rights = np.nonzero(changes[:, 1:] & (groups > 0))[1] + 1
    runs = np.stack([groups[tops, lefts], lefts, rights, tops], axis=1)
    runs = runs[np.lexsort(runs.T[::-1])]
    starts = np.ones(len(runs), np.bool_)
    starts[1:] = np.any(np.diff(runs, axis=0) != (0, 0, 0, 1), axis=1)
    first, last = runs[starts], runs[np.roll(starts, -1)]
    low = lattice.corners(column + first[:, 1], row + first[:, 3])
    high = lattice.corners(column + last[:, 2], row + last[:, 3] + 1)
    return first[:, 0], shapely.box(low[:, 0], low[:, 1], high[:, 0], high[:, 1])


def _moved(shapes: NDArray[np.object_], by: NDArray[np.float64]) -> NDArray[np.object_]:
    shifts = np.repeat(by, shapely.get_num_coordinates(shapes), axis=0)
    return shapely.transform(shapes, lambda points: points + shifts)
