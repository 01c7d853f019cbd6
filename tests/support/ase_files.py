"""Writes small Aseprite files, field by field as the format's specification gives them."""

import zlib
from struct import pack

import numpy as np

VISIBLE, BACKGROUND, REFERENCE = 1, 8, 64
GROUP, TILEMAP = 1, 2
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 0x80000000, 0x40000000, 0x20000000


def sprite(size, *frames, depth=32, flags=1, clear=0, milliseconds=None):
    """Each frame is a list of chunks."""
    body = b""
    for chunks, time in zip(frames, milliseconds or [100] * len(frames), strict=True):
        data = b"".join(chunks)
        count = len(chunks)
        body += pack("<I3H2xI", 16 + len(data), 0xF1FA, min(count, 0xFFFF), time, count) + data
    header = pack("<I5HIH8xB", 128 + len(body), 0xA5E0, len(frames), *size, depth, flags, 50, clear)
    return header.ljust(128, b"\0") + body


def chunk(kind, data):
    return pack("<IH", 6 + len(data), kind) + data


def text(name):
    return pack("<H", len(name.encode())) + name.encode()


def layer(name="layer", flags=VISIBLE, kind=0, level=0, blend=0, opacity=255):
    tileset = pack("<I", 0) if kind == TILEMAP else b""
    return chunk(
        0x2004, pack("<3H4xHB3x", flags, kind, level, blend, opacity) + text(name) + tileset
    )


def _cel(index, kind, data, x=0, y=0, opacity=255, z=0):
    return chunk(0x2005, pack("<HhhBHh5x", index, x, y, opacity, kind, z) + data)


def cel(index, pixels, raw=False, **place):
    pixels = np.array(pixels, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return _cel(index, 0 if raw else 2, pack("<HH", *pixels.shape[1::-1]) + data, **place)


def link(index, frame, **place):
    return _cel(index, 1, pack("<H", frame), **place)


def tile_cel(index, cells, **place):
    cells = np.array(cells, "<u4")
    head = pack("<3H4I10x", *cells.shape[::-1], 32, 0x1FFFFFFF, FLIP_X, FLIP_Y, FLIP_DIAGONAL)
    return _cel(index, 3, head + zlib.compress(cells.tobytes()), **place)


def tileset(tiles, flags=2 | 4):
    tiles = np.array(tiles, np.uint8)
    count, height, width = tiles.shape[:3]
    data = zlib.compress(tiles.tobytes())
    rest = pack("<II", 1, 0) if flags & 1 else pack("<I", len(data)) + data
    return chunk(0x2023, pack("<3I2Hh14x", 0, flags, count, width, height, 1) + text("set") + rest)


def palette(colors, first=0):
    head = pack("<3I8x", first + len(colors), first, first + len(colors) - 1)
    return chunk(0x2019, head + b"".join(pack("<H4B", 0, *color) for color in colors))


def tags(*listed):
    """Each is (name, from, to, direction, repeat)."""
    records = (pack("<HHBH10x", *numbers) + text(name) for name, *numbers in listed)
    return chunk(0x2018, pack("<H8x", len(listed)) + b"".join(records))


def slice_of(name, keys, centre=None, pivot=None):
    """`keys` maps a frame to its x, y, width and height."""
    extra = (pack("<iiII", *centre) if centre else b"") + (pack("<ii", *pivot) if pivot else b"")
    records = (pack("<IiiII", frame, *bounds) + extra for frame, bounds in keys.items())
    flags = bool(centre) + 2 * bool(pivot)
    return chunk(0x2022, pack("<II4x", len(keys), flags) + text(name) + b"".join(records))
