"""Reads the chunks of an .aseprite file, as the editor's `docs/ase-file-specs.md` lays them out."""

import struct
from typing import Any

import numpy as np

from ecs_hyperview.assets.aseprite.blending import MODES
from ecs_hyperview.assets.aseprite.sprite import (
    GREY,
    INDEXED,
    RGBA,
    Cel,
    Raster,
    Sprite,
    SpriteFrame,
    SpriteLayer,
    SpriteTiles,
)
from ecs_hyperview.assets.limits import DEFAULT_FRAME_SECONDS, MAX_FRAMES, MAX_PIXELS
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.assets.sheets.clips import DIRECTIONS, Tag
from ecs_hyperview.assets.sheets.slices import SliceKey

MAX_LAYERS = 1024
MAX_GROUP_DEPTH = 32
MAX_RECORDS = 262_144
"""Chunks, tags, slice keys and palette entries together."""
MAX_DRAWN_PIXELS = 4 * MAX_PIXELS
"""In all the cels of all the frames."""

_FRAME_MAGIC = 0xF1FA
_OLD_PALETTE, _OLD_PALETTE_64, _PALETTE = 0x0004, 0x0011, 0x2019
_LAYER, _CEL, _TAGS, _SLICE, _TILESET = 0x2004, 0x2005, 0x2018, 0x2022, 0x2023
_RAW, _LINKED, _COMPRESSED, _TILEMAP = range(4)


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise FormatError("it is cut short or damaged")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def text(self) -> str:
        return str(self.take(*self.read("H")), "utf-8", "replace")


def parse_sprite(data: bytes) -> Sprite:
    """Raises FormatError for a file that is damaged or past a limit. Nothing is decompressed."""
    return _SpriteParser(_Cursor(memoryview(data))).sprite


class _SpriteParser:
    def __init__(self, file: _Cursor) -> None:
        count, width, height, depth, flags, speed, clear = file.read("6x4HIH8xB99x")
        if depth not in (8 * RGBA, 8 * GREY, 8 * INDEXED):
            raise FormatError(f"it has the unknown colour depth {depth}")
        if not (0 < count <= MAX_FRAMES and 0 < count * width * height <= MAX_PIXELS):
            raise FormatError(
                f"it has {count:,} frames of {width}x{height}, and the limits are 1 to "
                f"{MAX_FRAMES:,} frames and {MAX_PIXELS:,} pixels in all"
            )
        self.sprite = Sprite(width, height, depth // 8, clear, bool(flags & 2))
        self._has_opacity = bool(flags & 1)
        self._has_new_palette = False
        self._open_groups: list[int] = []
        self._records = 0
        for _ in range(count):
            self._frame(_Cursor(file.take(file.read("I")[0] - 4)), speed)
        self._check_cels()

    def _counted(self, count: int) -> range:
        self._records += count
        if self._records > MAX_RECORDS:
            raise FormatError(f"it has more than {MAX_RECORDS:,} chunks, tags, keys and colours")
        return range(count)

    def _frame(self, data: _Cursor, speed: int) -> None:
        magic, old_count, milliseconds, count = data.read("3H2xI")
        frames = self.sprite.frames
        if magic != _FRAME_MAGIC:
            raise FormatError(f"frame {len(frames)} is damaged")
        palette = frames[-1].palette.copy() if frames else np.zeros((256, 4), np.uint8)
        frame = SpriteFrame((milliseconds or speed) / 1000 or DEFAULT_FRAME_SECONDS, palette)
        for _ in self._counted(count or old_count):
            size, kind = data.read("IH")
            chunk = _Cursor(data.take(size - 6))
            if kind == _CEL:
                self._cel(chunk, frame)
            elif kind == _LAYER:
                self._layer(chunk)
            elif kind == _PALETTE:
                self._palette(chunk, frame)
            elif kind in (_OLD_PALETTE, _OLD_PALETTE_64) and not self._has_new_palette:
                self._old_palette(chunk, frame, six_bits=kind == _OLD_PALETTE_64)
            elif kind == _TAGS:
                self._tags(chunk)
            elif kind == _SLICE:
                self._slice(chunk)
            elif kind == _TILESET:
                self._tileset(chunk)
        frames.append(frame)

    def _layer(self, chunk: _Cursor) -> None:
        flags, kind, level, blend, opacity = chunk.read("3H4xHB3x")
        name, layers, groups = chunk.text(), self.sprite.layers, self._open_groups
        if len(layers) >= MAX_LAYERS or level > MAX_GROUP_DEPTH:
            raise FormatError(f"its limits are {MAX_LAYERS:,} layers, {MAX_GROUP_DEPTH} deep")
        is_group, is_background = kind == 1, bool(flags & 8)
        if is_background or (is_group and not self.sprite.composes_groups):
            blend, opacity = 0, 255
        if kind > 2 or blend >= len(MODES) or level > len(groups):
            raise FormatError(f"layer {name!r:.40} has an unknown type, blend mode or group")
        del groups[level:]
        layer = SpriteLayer(
            name[:255],
            parent=groups[-1] if groups else None,
            is_group=is_group,
            visible=bool(flags & 1),
            is_background=is_background,
            is_reference=bool(flags & 64),
            blend=blend,
            opacity=opacity if self._has_opacity else 255,
            tileset=chunk.read("I")[0] if kind == 2 else None,
        )
        if is_group:
            groups.append(len(layers))
        layers.append(layer)

    def _cel(self, chunk: _Cursor, frame: SpriteFrame) -> None:
        index, x, y, opacity, kind, z = chunk.read("HhhBHh5x")
        frames, layers = self.sprite.frames, self.sprite.layers
        what = f"a cel of frame {len(frames)}"
        if index >= len(layers) or layers[index].is_group:
            raise FormatError(f"{what} is on no layer")
        if kind == _LINKED:
            (other,) = chunk.read("H")
            if other >= len(frames) or index not in frames[other].cels:
                raise FormatError(f"{what} is linked to frame {other}, which has none to share")
            raster = frames[other].cels[index].raster
        elif kind in (_RAW, _COMPRESSED) and layers[index].tileset is None:
            width, height = chunk.read("HH")
            raster = Raster(width, height, chunk.rest, kind == _COMPRESSED)
        elif kind == _TILEMAP and layers[index].tileset is not None:
            width, height, bits, *masks = chunk.read("3H4I10x")
            if bits not in (8, 16, 32):
                raise FormatError(f"{what} has tiles of {bits} bits")
            raster = Raster(width, height, chunk.rest, True, bits // 8, tuple(masks))
        else:
            raise FormatError(f"{what} has the type {kind}, which its layer cannot hold")
        frame.cels[index] = Cel(x, y, opacity, z, raster)

    def _palette(self, chunk: _Cursor, frame: SpriteFrame) -> None:
        first, last = chunk.read("4xII8x")
        self._has_new_palette = True
        for offset in self._counted(max(0, min(last, 255) - first + 1)):
            flags, *frame.palette[first + offset] = chunk.read("H4B")
            if flags & 1:
                chunk.text()

    def _old_palette(self, chunk: _Cursor, frame: SpriteFrame, six_bits: bool) -> None:
        index = 0
        for _ in self._counted(*chunk.read("H")):
            skip, count = chunk.read("BB")
            colors = np.frombuffer(chunk.take(3 * (count or 256)), np.uint8).reshape(-1, 3)
            entries = frame.palette[index + skip : index + skip + len(colors)]
            entries[:, :3] = (colors << 2 | colors >> 4 if six_bits else colors)[: len(entries)]
            entries[:, 3] = 255
            index += skip + len(colors)

    def _tags(self, chunk: _Cursor) -> None:
        for _ in self._counted(*chunk.read("H8x")):
            first, last, direction, repeat = chunk.read("HHBH10x")
            way = DIRECTIONS[direction] if direction < len(DIRECTIONS) else str(direction)
            self.sprite.tags.append(Tag(chunk.text(), first, last, way, repeat))

    def _slice(self, chunk: _Cursor) -> None:
        count, flags = chunk.read("II4x")
        name, keys = chunk.text(), []
        for _ in self._counted(count):
            (frame,), bounds = chunk.read("I"), chunk.read("iiII")
            centre = chunk.read("iiII") if flags & 1 else None
            keys.append(SliceKey(frame, bounds, centre, chunk.read("ii") if flags & 2 else None))
        self.sprite.slices.append((name, keys))

    def _tileset(self, chunk: _Cursor) -> None:
        number, flags, count, width, height = chunk.read("3I2H16x")
        chunk.text()
        chunk.take(8 if flags & 1 else 0)
        raster = Raster(width, height * count, chunk.take(*chunk.read("I"))) if flags & 2 else None
        if not width or not height:
            raise FormatError(f"tileset {number} has tiles of {width}x{height}")
        self.sprite.tilesets[number] = SpriteTiles(width, height, count, bool(flags & 4), raster)

    def _check_cels(self) -> None:
        sprite, drawn = self.sprite, 0
        costs = [0] * len(sprite.layers)
        for index, layer in enumerate(sprite.layers):
            if layer.tileset is not None:
                tiles = sprite.tilesets.get(layer.tileset)
                if tiles is None or tiles.raster is None:
                    raise FormatError(f"the tileset of layer {layer.name!r:.40} is not in the file")
                costs[index] = tiles.width * tiles.height * tiles.count
            elif layer.is_group and sprite.composes_groups:
                drawn += sprite.width * sprite.height * len(sprite.frames)
        for frame in sprite.frames:
            for index, cel in frame.cels.items():
                width, height = sprite.extent(index, cel)
                if max(width * height, costs[index]) > MAX_PIXELS:
                    raise FormatError(f"a cel or a tileset has more than {MAX_PIXELS:,} pixels")
                drawn += width * height + costs[index]
        if drawn > MAX_DRAWN_PIXELS:
            raise FormatError(f"its layers have more than {MAX_DRAWN_PIXELS:,} pixels in all")
