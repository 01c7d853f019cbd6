"""What an Aseprite file holds. Pixels stay compressed until they are drawn."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.sheets.clips import Tag
from ecs_hyperview.assets.sheets.slices import SliceKey

RGBA, GREY, INDEXED = 4, 2, 1
"""The colour modes, as bytes in a pixel."""


@dataclass(slots=True)
class SpriteLayer:
    name: str
    parent: int | None
    """The index of its group."""
    is_group: bool
    visible: bool
    is_background: bool
    is_reference: bool
    """A picture to trace over, which the editor never exports."""
    blend: int
    opacity: int
    tileset: int | None


@dataclass(frozen=True, slots=True)
class Raster:
    """Rows of pixels or of tile numbers."""

    width: int
    height: int
    data: memoryview
    compressed: bool = True
    tile_bytes: int = 0
    """The size of a tile number. 0 for pixels."""
    masks: tuple[int, ...] = ()
    """The bits of a tile's number, and of its flips in x, in y and about the diagonal."""


@dataclass(frozen=True, slots=True)
class Cel:
    """What one layer shows in one frame."""

    x: int
    y: int
    opacity: int
    z: int
    raster: Raster


@dataclass(frozen=True, slots=True)
class SpriteTiles:
    """A tileset: one column of tiles."""

    width: int
    height: int
    count: int
    first_is_empty: bool
    raster: Raster | None
    """None when the tiles are in another file."""


@dataclass(slots=True)
class SpriteFrame:
    seconds: float
    palette: NDArray[np.uint8]
    """(256, 4)."""
    cels: dict[int, Cel] = field(default_factory=dict)
    """By layer index."""


@dataclass(slots=True)
class Sprite:
    width: int
    height: int
    mode: int
    clear_index: int
    """The palette entry that is transparent, except on a background layer."""
    composes_groups: bool
    """Whether a group is drawn alone first, and then blended as one layer."""
    layers: list[SpriteLayer] = field(default_factory=list)
    """From the back to the front, each group before its members."""
    frames: list[SpriteFrame] = field(default_factory=list)
    tilesets: dict[int, SpriteTiles] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[tuple[str, list[SliceKey]]] = field(default_factory=list)

    def lineage(self, index: int) -> list[SpriteLayer]:
        """A layer's groups from the outermost, and then the layer."""
        layer = self.layers[index]
        return [layer] if layer.parent is None else [*self.lineage(layer.parent), layer]

    def paths(self) -> list[str]:
        """Each layer's name after those of its groups, as in "body/arm"."""
        return ["/".join(up.name for up in self.lineage(n)) for n in range(len(self.layers))]

    def extent(self, index: int, cel: Cel) -> tuple[int, int]:
        """A cel's width and height in pixels."""
        tileset = self.layers[index].tileset
        if tileset is None:
            return cel.raster.width, cel.raster.height
        tiles = self.tilesets[tileset]
        return cel.raster.width * tiles.width, cel.raster.height * tiles.height
