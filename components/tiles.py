"""A whole layer of tiles as one entity."""

from dataclasses import KW_ONLY, dataclass

from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import component


@dataclass(frozen=True, slots=True)
class Stamp:
    """One way in which a cell can look: a tile, with its flips and its animation."""

    frames: tuple[ImageRef, ...]
    milliseconds: tuple[int, ...]
    """How long each frame is shown."""
    quad: tuple[float, ...]
    """Three (x, y) pairs in pixels: the picture's top left from that of its cell's box, then its
    top edge and its left edge as vectors."""


@component
@dataclass(slots=True)
class TileLayer:
    """Draws a grid of tiles with its Gob's `x`, `y`, `z`, `tint`, `opacity` and `visible`.

    Only the cells in view are drawn, and a step never looks at it.
    """

    cells: str
    """Row by row, 0 for an empty cell or one more than a place in `stamps`: little-endian
    unsigned integers of the least size that counts the stamps, through zlib and base64."""
    _: KW_ONLY
    stamps: tuple[Stamp, ...]
    extent: tuple[int, int, int, int]
    """The first column and row, and how many there are of each."""
    layout: dict[str, int | float | str | bool]
    """The fields of the lattice that places the cells."""
