"""A level as it is before play, whatever editor or program made it. Positions are in pixels."""

from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from ecs_hyperview.assets.maps.pose import Point, Pose
from ecs_hyperview.components.material import Material
from ecs_hyperview.components.picture import MadePicture, Region
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.geometry.lattice import Lattice, Numbers

Properties: TypeAlias = dict[str, Any]
Image: TypeAlias = str | MadePicture

_copies = WeakValueDictionary[MadePicture, MadePicture]()


def shared_copy(picture: Image) -> Image:
    """Returns an equal picture for a component to hold.

    Pixels are kept for as long as the description that was drawn, and a Level outlives `unload`.
    """
    if isinstance(picture, str):
        return picture
    return _copies.get(picture) or _copies.setdefault(picture, copy(picture))


@dataclass(frozen=True, slots=True)
class TileLook:
    """A picture, or the frames of an animation. With none, nothing is drawn."""

    frames: tuple[Image, ...] = ()
    milliseconds: tuple[int, ...] = ()
    """How long each frame is shown, above 0. Empty for a still picture."""


@dataclass(frozen=True, slots=True)
class Edges:
    """How a tile's look depends on which of its neighbours it joins."""

    looks: tuple[tuple[int, TileLook], ...]
    """For each mask of the joined neighbours."""
    joins: tuple[int, ...]
    """The ids of the tiles that it joins, its own among them."""
    joins_border: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Tile:
    """A tile of a tileset."""

    id: int
    """Its number within the tileset."""
    kind: str
    """Its class, or an empty string. In a level made by code, its value as text."""
    properties: Properties = field(hash=False)
    value: Any = field(default=None, repr=False)
    """What stands for it in the cells of a level made by code."""
    tileset: int = field(default=0, repr=False)
    """A place in its level's tilesets."""
    look: TileLook = field(repr=False, hash=False)
    size: Point = field(repr=False, hash=False)
    """Of its picture, in pixels."""
    pose: Pose = field(repr=False, hash=False)
    """Where it lies, unflipped, from the top left of its cell's box."""
    solid: bool | None = field(default=None, repr=False, hash=False)
    """None leaves it to the layer."""
    shape: str | None = field(default=None, repr=False, hash=False)
    """Its collision area in its picture's pixels, as hexadecimal WKB. With None, its cell."""
    edges: Edges | None = field(default=None, repr=False, hash=False)


@dataclass(frozen=True, slots=True)
class TileSheet:
    """Plain tiles in rows on one picture. There may be very many, so each is cut on demand."""

    first: Tile
    """Tile 0, as it would be with no class, properties, shape or animation."""
    columns: int
    count: int
    pitch: tuple[int, int]
    """Pixels from one column to the next, and from one row to the next."""

    def tile(self, number: int) -> Tile:
        row, column = divmod(number, self.columns)
        (first,) = self.first.look.frames
        assert isinstance(first, Region)
        cut = replace(first, x=first.x + column * self.pitch[0], y=first.y + row * self.pitch[1])
        return replace(self.first, id=number, properties={}, look=TileLook((cut,)))


@dataclass(frozen=True, slots=True)
class WangSet:
    """Tiles whose sides and corners are marked with terrains, by which neighbours are matched."""

    terrains: tuple[str, ...]
    """Their names. A mark is one more than a place here, or 0 for no terrain."""
    marks: tuple[tuple[int, tuple[int, ...]], ...]
    """Tile ids, the preferred first, each with eight marks clockwise from the top side."""


@dataclass(frozen=True, slots=True)
class Tileset:
    """The tiles that a level may show, whether or not it does."""

    name: str
    listed: tuple[Tile, ...]
    sheet: TileSheet | None = None
    """Gives any tile that is not listed."""
    wang_sets: tuple[WangSet, ...] = ()


@dataclass(frozen=True, slots=True)
class Reference:
    """The value of a property that names an object, until the objects exist."""

    id: int


@dataclass(frozen=True, slots=True)
class LayerStyle:
    """What every layer has, with the groups around it taken into account."""

    names: tuple[str, ...] = ()
    """The names of its groups from the outermost, then its own. Layers may share them."""
    kind: str = ""
    offset: Point = (0.0, 0.0)
    parallax: Point = (1.0, 1.0)
    tint: tuple[float, ...] = (1.0, 1.0, 1.0)
    """Red, green and blue, from 0 to 1."""
    opacity: float = 1.0
    visible: bool = True
    properties: Properties = field(default_factory=dict)
    z: float = 0.0
    blend: str = "normal"
    y_sort: bool = False
    parallax_scale: float | None = None
    """If given, it is drawn at this scale about the level's top left, and lines up with the
    level when the view's centre is there, whatever the level's parallax origin."""

    @property
    def name(self) -> str:
        """The layer's own name."""
        return self.names[-1]

    def components(self) -> list[Any]:
        """What else a picture of this layer needs."""
        blend: Any = self.blend
        return [*([Material(blend)] if blend != "normal" else []), *[YSort()] * self.y_sort]

    def gob_fields(self) -> dict[str, Any]:
        """How a Gob of this layer looks."""
        tint = tuple([round(255 * share) for share in self.tint])
        return {"tint": tint, "opacity": self.opacity, "visible": self.visible, "smooth": False}


class Solidity(StrEnum):
    """Which of a layer's tiles are walls. But for NONE, a tile's own `solid` comes first."""

    NONE = "none"
    MARKED = "marked"
    SHAPED = "shaped"
    ALL = "all"

    def holds(self, tile: Tile) -> bool:
        if self is Solidity.NONE or tile.solid is not None:
            return self is not Solidity.NONE and bool(tile.solid)
        return self is Solidity.ALL or (self is Solidity.SHAPED and tile.shape is not None)


@dataclass(frozen=True, slots=True)
class CellTile:
    """A tile as it lies in a cell."""

    tile: Tile
    pose: Pose
    """From the top left of the cell's box, with any flips, turn or shift."""
    mask: int | None = None
    """For a tile with `edges`, which of their looks it has."""
    opacity: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class CellLayer:
    """A layer with up to one tile in each cell. Stacked tiles take a layer for each depth."""

    style: LayerStyle
    lattice: Lattice
    """Its cells need not be the size of the level's."""
    column: int
    row: int
    """Where the first cell lies."""
    numbers: Numbers
    """For each of (rows, columns): 0 if it is empty, else one more than a place in `palette`."""
    palette: tuple[CellTile, ...]
    solidity: Solidity
    tileset: int | None = None
    """For a layer of values, the tileset that has them. It takes those and no other tiles."""
    follows: int | None = None
    """For a layer that an editor's rules drew from values, the tileset of those."""


TextLook: TypeAlias = tuple[int, tuple[int, ...], Point, bool]
"""Of a text object: its size, its colour, where in its box it lies from 0 to 1, and if it wraps."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PlacedObject:
    """An object of an object layer. MapObject says what the fields mean."""

    id: int = 0
    name: str = ""
    kind: str = ""
    shape: str
    pose: Pose
    points: tuple[Point, ...]
    text: str = ""
    text_look: TextLook | None = None
    solid: bool = False
    properties: Properties
    tile: Tile | None = None
    opacity: float = 1.0
    visible: bool = True
    iid: str = ""
    tags: tuple[str, ...] = ()
    overhang: tuple[float, float, float, float] | None = None
    """The pixels by which its picture passes its box at the left, top, right and bottom."""


@dataclass(frozen=True, slots=True)
class ObjectGroup:
    """An object layer."""

    style: LayerStyle
    things: tuple[PlacedObject, ...]
    """In the order in which they are drawn."""


@dataclass(frozen=True, slots=True)
class Backdrop:
    """A layer of one picture, whose top left is at the layer's offset."""

    style: LayerStyle
    picture: Image | None
    repeat_x: bool = False
    repeat_y: bool = False
    size: Point | None = None
    """To which it is stretched."""


Layer: TypeAlias = CellLayer | ObjectGroup | Backdrop


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Plan:
    """A whole level. It never changes, and a save holds it."""

    name: str
    """For messages, and to know the level again: a file's name, without its folder."""
    lattice: Lattice
    extent: tuple[int, int, int, int]
    """The first column and row, and how many there are of each."""
    layers: tuple[Layer, ...]
    """From the bottom to the top, without the groups."""
    tilesets: tuple[Tileset, ...]
    background: tuple[int, int, int] | None = None
    parallax_origin: Point = (0.0, 0.0)
    properties: Properties = field(default_factory=dict)
    blanks: tuple[Any, ...] = ()
    """The values that stand for an empty cell."""
    walls_by_kind: bool = True
    """Whether tiles of another class or with other properties make a wall of their own."""
    size: tuple[int, int] | None = None
    """In pixels, if the level may end within its last cells. No tile is drawn outside it."""
    identifier: str = ""
    """Its name among the levels of its file."""
    neighbours: tuple[tuple[str, str], ...] = ()
    """The direction and the name of each level that touches it."""
    world_position: Point | None = None

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        left, top, right, bottom = self.lattice.bounds(*self.extent)
        return (
            (left, top, left + self.size[0], top + self.size[1])
            if self.size
            else (left, top, right, bottom)
        )

    def require_layer(self, name: str) -> None:
        """Raises `ValueError`, with the names that there are, unless a layer has this one."""
        require_layer(self.name, [layer.style for layer in self.layers], name)


def require_layer(level: str, styles: list[LayerStyle], name: str) -> None:
    """Raises `ValueError` unless one of these layers, or a group of theirs, has the name."""
    if not any(name in style.names for style in styles):
        known = dict.fromkeys(repr(each[:60]) for style in styles for each in style.names)
        raise ValueError(f"{level} has no layer {name!r}; its layers are {', '.join(known)}")
