"""A Tiled map as read, with its tilesets, templates and groups resolved."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.maps.model import LayerStyle, Properties, WangSet
from ecs_hyperview.assets.maps.node import Color
from ecs_hyperview.assets.maps.pose import Point
from ecs_hyperview.components.picture import Region
from ecs_hyperview.geometry.lattice import Lattice

FLIP_X = 1 << 31
FLIP_Y = 1 << 30
FLIP_DIAGONAL = 1 << 29
"""In a hexagonal map, a turn of 60 degrees."""
TURN_120 = 1 << 28
FLAGS = FLIP_X | FLIP_Y | FLIP_DIAGONAL | TURN_120


@dataclass(frozen=True, slots=True)
class Art:
    """A rectangle of an image file, in its pixels."""

    name: str
    """The file, as the scene's assets know it."""
    x: int
    y: int
    width: int
    height: int
    color_key: Color | None = None

    def picture(self) -> Region:
        """Returns it as the image of a Gob."""
        return Region(self.name, self.x, self.y, self.width, self.height, color_key=self.color_key)


@dataclass(frozen=True, slots=True)
class TileStyle:
    """How a tileset places its tiles."""

    offset: Point
    """Pixels by which every tile is shifted."""
    alignment: Point | None
    """The point of a tile object that its position gives, from (0, 0) to (1, 1)."""
    fit_grid: bool
    """Whether a tile in a layer is scaled to its cell."""
    keep_aspect: bool
    grid: Lattice
    """The layout in which the collision shapes were drawn."""


@dataclass(frozen=True, slots=True, eq=False)
class TileRecord:
    """A tile of a tileset."""

    id: int
    """Its number within the tileset."""
    kind: str
    """Its class, or an empty string."""
    properties: Properties
    art: Art = field(repr=False)
    frames: tuple[tuple[Art, int], ...] = field(repr=False)
    """Its animation: pictures with their durations in milliseconds, each above 0."""
    shapes: tuple["Object", ...] = field(repr=False)
    """Its collision shapes, from its top left."""
    style: TileStyle = field(repr=False)
    tileset: int = field(repr=False)
    """A place in the map's tilesets."""


@dataclass(frozen=True, slots=True)
class Object:
    """An object in Tiled's own terms: it is turned about `x, y`, which is not its centre."""

    id: int = 0
    name: str = ""
    kind: str = ""
    shape: str = "rectangle"
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0
    degrees: float = 0.0
    visible: bool = True
    opacity: float = 1.0
    points: tuple[Point, ...] = ()
    """The corners of a polygon or polyline, from `x, y`."""
    text: str = ""
    tile: TileRecord | None = None
    flags: int = 0
    """How its tile is flipped."""
    properties: Properties = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class TilesetRecord:
    """All that a tileset offers, whether or not the map uses it."""

    name: str
    tiles: tuple[TileRecord, ...]
    """Those that the map uses, and those of which the tileset says anything."""
    sheet: tuple[TileRecord, int, int, tuple[int, int]] | None
    """The arguments of a TileSheet."""
    wang_sets: tuple[WangSet, ...]


@dataclass(frozen=True, slots=True, eq=False)
class GidLayer:
    """A tile layer."""

    style: LayerStyle
    column: int
    row: int
    """Where the first cell lies. Only in an infinite map is that not (0, 0)."""
    index: NDArray[np.unsignedinteger]
    """For each of (rows, columns): 0 if it is empty, else one more than a place in `palette`."""
    palette: tuple[tuple[TileRecord, int], ...]
    """Each tile that is used, with its flags."""


@dataclass(frozen=True, slots=True)
class ObjectLayer:
    """An object layer."""

    style: LayerStyle
    objects: tuple[Object, ...]
    """In the order in which they are drawn."""


@dataclass(frozen=True, slots=True)
class ImageLayer:
    """An image layer."""

    style: LayerStyle
    art: Art | None
    repeat_x: bool
    repeat_y: bool


LayerRecord: TypeAlias = GidLayer | ObjectLayer | ImageLayer


@dataclass(frozen=True, slots=True)
class Map:
    """A whole map."""

    file: Path
    parts: tuple[Path, ...]
    """The tilesets, templates and images that it names."""
    lattice: Lattice
    extent: tuple[int, int, int, int]
    """The first column and row, and how many there are of each."""
    layers: tuple[LayerRecord, ...]
    """From the bottom to the top, without the groups."""
    tilesets: tuple[TilesetRecord, ...]
    background: Color | None
    parallax_origin: Point
    properties: Properties
