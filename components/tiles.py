"""A whole layer of tiles as one entity, and the shape of a wall that has been dug into."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any

import shapely

from ecs_hyperview.components.outline import POLYGON
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import Rule, Share, component


@dataclass(frozen=True, slots=True)
class Stamp:
    """One way in which a cell can look: a tile, with its flips and its animation."""

    frames: tuple[ImageRef, ...]
    """With none, the cell is not drawn."""
    milliseconds: tuple[int, ...]
    """How long each frame is shown."""
    quad: tuple[float, ...]
    """Three (x, y) pairs in pixels: the picture's top left from that of its cell's box, then its
    top edge and its left edge as vectors."""
    opacity: Share = 1.0


@component
@dataclass(slots=True)
class TileLayer:
    """Draws a grid of tiles with its Gob's `x`, `y`, `z`, `scale`, `tint`, `opacity` and `visible`.

    Only the cells in view are drawn, and a step never looks at it.
    """

    cells: str
    """Row by row, 0 for an empty cell or one more than a place in `stamps`: little-endian
    unsigned integers of 1, 2 or 4 bytes each, through zlib and base64."""
    _: KW_ONLY
    stamps: tuple[Stamp, ...]
    extent: tuple[int, int, int, int]
    """The first column and row, and how many there are of each."""
    layout: dict[str, int | float | str | bool]
    """The fields of the lattice that places the cells."""
    patches: dict[str, str] = field(default_factory=dict)
    """The squares of 16 by 16 cells that differ from `cells`, packed alike. The key "-16,32"
    gives the first column and row of one."""
    after: int | None = None
    """Among Gobs of its `z` it is drawn just after this entity. With None, in its own turn."""


@component
@dataclass(slots=True)
class TileClip:
    """The only part of a TileLayer of upright tiles that is drawn, in its pixels from its Gob."""

    rect: tuple[float, float, float, float]
    """Left, top, right and bottom."""


def _are_polygons(polygons: Any) -> bool:
    if not (len(polygons) and all(map(POLYGON.accepts, polygons))):
        return False
    return bool(shapely.MultiPolygon([shapely.Polygon(each) for each in polygons]).is_valid)


@component
@dataclass(slots=True)
class WallPieces:
    """Takes the place of the Outline of a level's wall or object that is in several pieces."""

    polygons: Annotated[
        tuple[tuple[tuple[float, float], ...], ...],
        Rule(_are_polygons, "one or more polygons that lie apart"),
    ]
    """In pixels from the Gob's anchor."""
