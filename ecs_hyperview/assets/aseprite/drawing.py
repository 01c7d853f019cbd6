"""Flattens one frame of a sprite, as the editor shows it."""

import zlib
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.aseprite.blending import MODES, NEED_COLOR, blend, times
from ecs_hyperview.assets.aseprite.sprite import (
    GREY,
    INDEXED,
    Raster,
    Sprite,
    SpriteFrame,
    SpriteLayer,
    SpriteTiles,
)
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.assets.picture import Pixels

_MODE_NAMES = tuple(MODES)


class Flattener:
    """Draws the visible layers, or else those with the given paths, even if they are hidden."""

    def __init__(self, sprite: Sprite, only: Collection[str] = ()) -> None:
        self._sprite = sprite
        paths = sprite.paths() if only else []
        if missing := sorted(set(only).difference(paths)):
            raise FormatError(f"it has no layer {missing[0]!r}")
        self._shown: list[bool] = []
        for index, layer in enumerate(sprite.layers):
            inherited = not only if layer.parent is None else self._shown[layer.parent]
            chosen = bool(only) and paths[index] in only
            self._shown.append(chosen or (inherited and layer.visible and not layer.is_reference))

    def frame(self, number: int) -> Pixels:
        """Raises FormatError if a cel proves damaged."""
        sprite, frame = self._sprite, self._sprite.frames[number]
        members: dict[int | None, set[int]] = {None: set()}
        for index in frame.cels:
            child = index if self._shown[index] else None
            while child is not None:
                group = sprite.layers[child].parent if sprite.composes_groups else None
                members.setdefault(group, set()).add(child)
                child = group
        return self._group(None, members, frame)

    def _group(
        self, group: int | None, members: dict[int | None, set[int]], frame: SpriteFrame
    ) -> Pixels:
        sprite = self._sprite
        canvas = np.zeros((sprite.height, sprite.width, 4), np.uint8)
        lifts = {n: frame.cels[n].z if n in frame.cels else 0 for n in members[group]}
        for index in sorted(lifts, key=lambda n: (n + lifts[n], lifts[n])):
            layer = sprite.layers[index]
            mode = _MODE_NAMES[layer.blend]
            mode = "normal" if sprite.mode == GREY and mode in NEED_COLOR else mode
            if layer.is_group:
                blend(canvas, self._group(index, members, frame), mode, layer.opacity)
                continue
            cel = frame.cels[index]
            width, height = sprite.extent(index, cel)
            left, top = max(cel.x, 0), max(cel.y, 0)
            right, bottom = min(cel.x + width, sprite.width), min(cel.y + height, sprite.height)
            if left < right and top < bottom:
                pixels = self._cel(cel.raster, layer, frame)
                seen = pixels[top - cel.y : bottom - cel.y, left - cel.x : right - cel.x]
                blend(canvas[top:bottom, left:right], seen, mode, times(cel.opacity, layer.opacity))
        return canvas

    def _cel(self, raster: Raster, layer: SpriteLayer, frame: SpriteFrame) -> Pixels:
        if layer.tileset is None:
            return self._pixels(raster, layer, frame)
        tiles = self._sprite.tilesets[layer.tileset]
        assert tiles.raster is not None
        return _tiled(raster, tiles, self._pixels(tiles.raster, layer, frame))

    def _pixels(self, raster: Raster, layer: SpriteLayer, frame: SpriteFrame) -> Pixels:
        mode = self._sprite.mode
        values = _unpacked(raster, mode).reshape(raster.height, raster.width, mode)
        if mode == INDEXED:
            palette = frame.palette.copy()
            if not layer.is_background:
                palette[self._sprite.clear_index] = 0
            return np.asarray(palette[values[..., 0]])
        return np.ascontiguousarray(values[..., [0, 0, 0, 1]]) if mode == GREY else values


def _unpacked(raster: Raster, item_bytes: int) -> NDArray[np.uint8]:
    size = raster.width * raster.height * item_bytes
    data: Any = raster.data[:size]
    if raster.compressed and size:
        try:
            data = zlib.decompressobj().decompress(raster.data, size + 1)
        except zlib.error as error:
            raise FormatError(f"a cel's pixels are damaged ({error})") from None
    if len(data) != size:
        raise FormatError(f"a cel of {raster.width}x{raster.height} has another number of pixels")
    return np.frombuffer(data, np.uint8)


def _tiled(raster: Raster, tiles: SpriteTiles, column: Pixels) -> Pixels:
    cells = _unpacked(raster, raster.tile_bytes).view(f"<u{raster.tile_bytes}").astype(np.uint32)
    numbers, flip_x, flip_y, diagonal = (cells & mask for mask in raster.masks)
    used = (numbers < tiles.count) & ((numbers > 0) | (not tiles.first_is_empty))
    placed = np.zeros((len(cells), tiles.height, tiles.width, 4), np.uint8)
    placed[used] = column.reshape(-1, tiles.height, tiles.width, 4)[numbers[used]]
    # Of a tile that is not square, only the square at its corner survives the diagonal flip.
    side, turned = min(tiles.width, tiles.height), diagonal > 0
    corners = placed[turned, :side, :side].swapaxes(1, 2)
    placed[turned] = 0
    placed[turned, :side, :side] = corners
    placed[flip_x > 0] = placed[flip_x > 0, :, ::-1]
    placed[flip_y > 0] = placed[flip_y > 0, ::-1]
    rows = placed.reshape(raster.height, raster.width, tiles.height, tiles.width, 4).swapaxes(1, 2)
    return rows.reshape(raster.height * tiles.height, raster.width * tiles.width, 4)
