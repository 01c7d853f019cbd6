"""Tiles, and the sets that they come from."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from ecs_hyperview.components.picture import MadePicture, Region
from ecs_hyperview.maps.pose import Point, Pose

Properties: TypeAlias = dict[str, Any]
Image: TypeAlias = str | MadePicture

_lent = WeakValueDictionary[MadePicture, MadePicture]()


def lend(picture: Image) -> Image:
    """Returns an equal picture for a component to hold.

    Pixels are kept for as long as the description that was drawn, and a Level outlives `unload`.
    """
    if isinstance(picture, str):
        return picture
    return _lent.get(picture) or _lent.setdefault(picture, copy(picture))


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
