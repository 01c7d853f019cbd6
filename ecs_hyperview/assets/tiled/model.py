"""Tiles and objects in Tiled's own terms, before they are placed in a level."""

from dataclasses import dataclass, field

from ecs_hyperview.assets.maps.model import Image, Properties, TextLook
from ecs_hyperview.assets.maps.pose import Point
from ecs_hyperview.assets.maps.values import Color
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

    name: Image
    """The file, as the scene's assets know it, or the pixels of an embedded image."""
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
    text_look: TextLook | None = None
    tile: TileRecord | None = None
    flags: int = 0
    """How its tile is flipped."""
    properties: Properties = field(default_factory=dict)
