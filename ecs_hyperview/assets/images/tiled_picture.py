"""A picture that is changed a part at a time. Its versions share all that did not change."""

from collections.abc import Iterator

import numpy as np

from ecs_hyperview.assets.picture import Picture, Pixels

TILE = 64
"""Pixels along a tile's side."""

Tiles = tuple[tuple[Pixels, ...], ...]
"""In rows."""
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


class Lineage:
    """What the versions of a picture have in common. A renderer keeps one texture for them all."""

    def __init__(self) -> None:
        self.joined: tuple[Tiles, Pixels] | None = None
        """The version whose pixels were last asked for whole. No other keeps a copy of them."""


class TiledPicture(Picture):
    """One version, which never changes."""

    __slots__ = ("lineage", "new_bytes", "tiles")

    def __init__(self, like: Picture, tiles: Tiles, lineage: Lineage, new_bytes: int = 0) -> None:
        self.width, self.height, self.is_disc = like.width, like.height, False
        self.tiles, self.lineage = tiles, lineage
        self.new_bytes = new_bytes
        """The size of the tiles that the version before it did not have."""

    @classmethod
    def cut(cls, picture: Picture) -> "TiledPicture":
        pixels = picture.pixels
        lefts = range(0, pixels.shape[1], TILE)
        tiles = tuple(
            tuple(pixels[top : top + TILE, left : left + TILE] for left in lefts)
            for top in range(0, pixels.shape[0], TILE)
        )
        return cls(picture, tiles, Lineage())

    @property
    def pixels(self) -> Pixels:
        if self.lineage.joined is None or self.lineage.joined[0] is not self.tiles:
            pixels = self.read((0, 0, int(self.width), int(self.height)))
            pixels.flags.writeable = False
            self.lineage.joined = self.tiles, pixels
        return self.lineage.joined[1]

    def read(self, box: Box) -> Pixels:
        """A copy of a part that lies within the picture."""
        pixels = np.empty((box[3] - box[1], box[2] - box[0], 4), np.uint8)
        for row, column, in_tile, in_box in _overlaps(box):
            pixels[in_box] = self.tiles[row][column][in_tile]
        return pixels

    def pasted(self, pixels: Pixels, x: int, y: int) -> "TiledPicture":
        """The version that has these pixels from (x, y) on, or itself if it has them already."""
        left, top = max(x, 0), max(y, 0)
        right = min(x + pixels.shape[1], int(self.width))
        bottom = min(y + pixels.shape[0], int(self.height))
        if right <= left or bottom <= top:
            return self
        pixels = pixels[top - y :, left - x :]
        rows: dict[int, list[Pixels]] = {}
        size = 0
        for row, column, in_tile, in_box in _overlaps((left, top, right, bottom)):
            old = self.tiles[row][column]
            if old[in_tile].tobytes() != pixels[in_box].tobytes():
                tile = rows.setdefault(row, list(self.tiles[row]))[column] = old.copy()
                tile[in_tile] = pixels[in_box]
                size += tile.nbytes
        if not rows:
            return self
        tiles = tuple(tuple(rows[n]) if n in rows else row for n, row in enumerate(self.tiles))
        return TiledPicture(self, tiles, self.lineage, size)

    def differences(self, other: Tiles) -> Iterator[Box]:
        """The runs of tiles that another version does not share."""
        for row, (ours, theirs) in enumerate(zip(self.tiles, other, strict=True)):
            if ours is not theirs and (
                columns := [n for n, tile in enumerate(ours) if tile is not theirs[n]]
            ):
                right = min((columns[-1] + 1) * TILE, int(self.width))
                yield columns[0] * TILE, row * TILE, right, min((row + 1) * TILE, int(self.height))


def _overlaps(box: Box) -> Iterator[tuple[int, int, tuple[slice, slice], tuple[slice, slice]]]:
    """Each tile that a box covers, with the part that they share: in the tile, and in the box."""
    across = list(_spans(box[0], box[2]))
    for row, tile_rows, box_rows in _spans(box[1], box[3]):
        for column, tile_columns, box_columns in across:
            yield row, column, (tile_rows, tile_columns), (box_rows, box_columns)


def _spans(start: int, end: int) -> Iterator[tuple[int, slice, slice]]:
    for number in range(start // TILE, (end - 1) // TILE + 1):
        edge = number * TILE
        first, last = max(start, edge), min(end, edge + TILE)
        yield number, slice(first - edge, last - edge), slice(first - start, last - start)
