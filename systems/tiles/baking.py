"""A far-off layer as a few baked pictures, in place of a quad for each of its tiles."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.tiles import Stamp
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.graphics.pictures import Bitmap, Bytes
from ecs_hyperview.systems.tiles.cells import CellArray

CHUNK_TEXELS = 256
"""About the most along a side of a baked picture."""
IDLE_FRAMES = 120
"""A chunk that has not shown for so long is let go."""

Chunk = tuple[Bitmap, Ints]
"""Its still tiles, and the column and row (n, 2) of each cell that is animated."""


def fills_cell(stamp: Stamp, width: int, height: int) -> bool:
    """Whether it covers just its own cell, however it is flipped, or else shows nothing."""
    x, y, ux, uy, vx, vy = stamp.quad
    corners = {(x, y), (x + ux, y + uy), (x + vx, y + vy), (x + ux + vx, y + uy + vy)}
    return not stamp.frames or corners == {(0, 0), (width, 0), (0, height), (width, height)}


class BakedLayer:
    """An orthogonal layer whose stamps all fill their cells, at one of its mipmap levels."""

    def __init__(
        self, cells: CellArray, stamps: Sequence[Stamp], texels: tuple[int, int], smooth: bool
    ) -> None:
        """`texels` are those of one cell, across and down."""
        self._cells, self._stamps, self._texels = cells, stamps, texels
        self._sampling = Image.Resampling.BOX if smooth else Image.Resampling.NEAREST
        self.side = max(CHUNK_TEXELS // max(texels), 1)
        """The cells along a chunk's side."""
        self._animated = np.array([False, *(len(stamp.frames) > 1 for stamp in stamps)])
        self._tiles: dict[int, Bytes] = {0: np.zeros((*texels[::-1], 4), np.uint8)}
        self._chunks: dict[tuple[int, int], Chunk] = {}
        self._shown: dict[tuple[int, int], int] = {}
        self.frame = 0
        """The latest in which it was drawn."""

    def forget(self, cells: Iterable[tuple[int, int]]) -> None:
        """Bakes again where these columns and rows have changed."""
        for column, row in cells:
            self._chunks.pop((column // self.side, row // self.side), None)

    def chunks_in(
        self, across: range, down: range, assets: Assets, frame: int
    ) -> tuple[list[Bitmap], Floats, Ints]:
        """The pictures over these cells, their first cells (n, 2), and the animated cells."""
        side, self.frame = self.side, frame
        keys = [
            (x, y)
            for y in range(down.start // side, math.ceil(down.stop / side))
            for x in range(across.start // side, math.ceil(across.stop / side))
        ]
        self._shown.update(dict.fromkeys(keys, frame))
        if missing := [key for key in keys if key not in self._chunks]:
            self._shown = {k: at for k, at in self._shown.items() if at > frame - IDLE_FRAMES}
            self._chunks = {key: it for key, it in self._chunks.items() if key in self._shown}
            self._chunks.update((key, self._bake(*key, assets)) for key in missing)
        chunks = [self._chunks[key] for key in keys]
        animated = np.concatenate([np.empty((0, 2), np.int64), *(it[1] for it in chunks)])
        return [it[0] for it in chunks], np.array(keys, float).reshape(-1, 2) * side, animated

    def _bake(self, x: int, y: int, assets: Assets) -> Chunk:
        side, steps = self.side, np.arange(self.side)
        numbers = self._cells.gather(x * side + steps, (y * side + steps)[:, None])
        used, index = np.unique(numbers, return_inverse=True)
        tiles = np.stack([self._tile(number, assets) for number in used.tolist()])
        # A row of a tile as one item, so that the copying is quick.
        rows = tiles.reshape(len(used), self._texels[1], -1).view(f"V{4 * self._texels[0]}")[..., 0]
        pixels = np.ascontiguousarray(rows[index.reshape(side, side)].swapaxes(1, 2))
        animated = np.argwhere(self._animated[numbers])[:, ::-1].astype(np.int64)
        picture = Bitmap(pixels.view(np.uint8).reshape(side * self._texels[1], -1, 4))
        return picture, animated + np.array([x * side, y * side])

    def _tile(self, number: int, assets: Assets) -> Bytes:
        if number not in self._tiles:
            stamp = self._stamps[number - 1]
            if len(stamp.frames) != 1:
                return self._tiles[0]
            _, _, ux, uy, vx, vy = stamp.quad
            pixels = assets.get(stamp.frames[0]).pixels
            pixels = pixels.swapaxes(0, 1) if uy else pixels
            pixels = pixels[:: 1 if uy + vy > 0 else -1, :: 1 if ux + vx > 0 else -1]
            tile = np.array(Image.fromarray(pixels).resize(self._texels, self._sampling))
            tile[..., 3] = tile[..., 3] * min(max(stamp.opacity, 0), 1) + 0.5
            self._tiles[number] = tile
        return self._tiles[number]
