"""Tiles that choose their picture by which of their neighbours they join."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.maps.model import CellTile, Edges

Cell: TypeAlias = tuple[int, int]
Edit: TypeAlias = dict[Cell, CellTile | None]
"""What some cells of a layer are to hold."""

AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""A cell's neighbours, clockwise from the one above."""


def _sides(bits: int) -> int:
    return sum((bits >> 2 * side & 1) << side for side in range(4))


def _blob(bits: int) -> int:
    """A corner counts only if both sides next to it do."""
    sides = bits & 0b01010101
    return sides | (bits & sides << 1 & (sides >> 1 | sides << 7))


_MASK_OF = {16: np.array([*map(_sides, range(256))]), 47: np.array([*map(_blob, range(256))])}
"""For a set of each size, the mask that each choice among the eight neighbours gives."""
MASKS: dict[int, list[int]] = {size: np.unique(of).tolist() for size, of in _MASK_OF.items()}


@dataclass(frozen=True, slots=True)
class Autotile:
    """A value of `build_level`'s `tiles` whose picture follows its neighbours."""

    pictures: Iterable[Any] | Mapping[int, Any]
    """16 or 47 pictures or Animations: by their masks, or in the rising order of those."""
    _: KW_ONLY
    joins: Iterable[Any] = ()
    """Other values that count as more of the same, such as a door in a wall."""
    border: bool = True
    """Whether it joins what lies outside the level."""


def masks_of(edges: Edges, joined: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Returns every cell's mask. `joined` has one more cell on each of its four sides."""
    rows, columns = joined.shape[0] - 2, joined.shape[1] - 2
    bits = np.zeros((rows, columns), np.uint8)
    for bit, (x, y) in enumerate(AROUND):
        bits |= joined[1 + y :, 1 + x :][:rows, :columns] * np.uint8(1 << bit)
    masks: NDArray[np.intp] = _MASK_OF[len(edges.looks)][bits]
    return masks


def with_edges(
    edit: Edit, held: Callable[[int, int], CellTile | None], inside: Callable[[int, int], bool]
) -> Edit:
    """Returns an edit, with the right mask for each Autotile in it or beside it."""

    def at(column: int, row: int) -> CellTile | None:
        return edit[column, row] if (column, row) in edit else held(column, row)

    def joins(own: CellTile, edges: Edges, column: int, row: int) -> bool:
        if (other := at(column, row)) is None:
            return edges.joins_border and not inside(column, row)
        return other.tile.tileset == own.tile.tileset and other.tile.id in edges.joins

    done = dict(edit)
    for column, row in {(c + x, r + y): 0 for c, r in edit for x, y in ((0, 0), *AROUND)}:
        if (own := at(column, row)) and (edges := own.tile.edges):
            near = (joins(own, edges, column + x, row + y) for x, y in AROUND)
            mask = _MASK_OF[len(edges.looks)][sum(is_on << bit for bit, is_on in enumerate(near))]
            done[column, row] = CellTile(own.tile, own.pose, int(mask))
    return done
