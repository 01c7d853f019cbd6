"""Decodes a tile layer's data, in any encoding, into an array of tile numbers."""

import base64
import sys
import zlib
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.assets.tiled.schema import (
    TiledChunk,
    TiledLayer,
)

_GID = np.dtype("<u4")
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def read_cells(
    layer: TiledLayer, infinite: bool, budget: limits.Budget
) -> tuple[NDArray[np.uint32], int, int]:
    """Returns a layer's numbers as (rows, columns), and the column and row of the first.

    The chunks of an infinite map are laid into the one rectangle that holds them all.
    """
    blank = not (layer.data.strip() if isinstance(layer.data, str) else layer.data)
    whole = TiledChunk(layer.width, layer.height, int(layer.x), int(layer.y), layer.data)
    parts = layer.chunks if layer.chunks is not None else () if infinite and blank else (whole,)
    boxes = [(part.x, part.y, part.width, part.height) for part in parts]
    left = min((box[0] for box in boxes), default=0)
    top = min((box[1] for box in boxes), default=0)
    columns = max((x + width - left for x, _, width, _ in boxes), default=0)
    rows = max((y + height - top for _, y, _, height in boxes), default=0)
    decoded = sum(width * height for _, _, width, height in boxes)
    budget.spend(limits.CELLS, max(columns * rows, decoded, columns, rows))
    gids = np.zeros((rows, columns), np.uint32)
    for part, (x, y, width, height) in zip(parts, boxes, strict=True):
        numbers = _decode(layer, part.data, width * height)
        if numbers.size != width * height:
            found = "more" if numbers.size > width * height else f"{numbers.size:,}"
            raise FormatError(
                f"{width} by {height} cells need {width * height:,} tiles, but its data holds "
                f"{found}; save the map again from Tiled"
            )
        gids[y - top :, x - left :][:height, :width] = numbers.reshape(height, width)
    return gids, left, top


def _decode(layer: TiledLayer, data: str | list[int], count: int) -> NDArray[np.integer]:
    if isinstance(data, list):
        return np.array(data, np.uint32)
    if layer.encoding == "base64":
        raw = _unpack(layer.compression, data, count * _GID.itemsize) if data.strip() else b""
        return np.frombuffer(raw + bytes(-len(raw) % _GID.itemsize), _GID)
    with suppress(ValueError):
        if (numbers := _split(data)) is not None and not np.any(numbers >> 32):
            return numbers
    raise FormatError("its data should be whole numbers below 2**32, with commas between them")


def _split(text: str) -> NDArray[np.int64] | None:
    text = text.strip().removesuffix(",")
    bare = text.encode().translate(None, b" \t\r\n")
    # numpy reads a blank as 0, and before version 2.3 it stops at a bad number without raising.
    if bare.translate(None, b"0123456789,") or b",," in b"," + bare + b",":
        return None
    numbers = np.fromstring(text, np.int64, sep=",")
    return numbers if numbers.size == bare.count(b",") + 1 else None


def _unpack(compression: str, data: str, size: int) -> bytes:
    """Returns the bytes in base64 text, decompressing at most one more than `size`."""
    try:
        raw = base64.b64decode("".join(data.split()), validate=True)
        if compression:
            raw = _unzstd(raw, size + 1) if compression == "zstd" else _inflate(raw, size + 1)
        if len(raw) < size and len(raw) % _GID.itemsize:
            raise ValueError("it ends in the middle of a tile")
    except (ValueError, zlib.error) as error:
        raise FormatError(
            f"its {compression or 'base64'} data is damaged ({error}); save it again from Tiled"
        ) from None
    return raw


def _inflate(packed: bytes, most: int) -> bytes:
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    raw = stream.decompress(packed, most)
    if len(raw) < most and not stream.eof:
        raise ValueError("it is cut short")
    return raw


def _unzstd(packed: bytes, most: int) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    stream = zstd.ZstdDecompressor()
    try:
        raw = stream.decompress(packed, most)
    except zstd.ZstdError as error:
        raise ValueError(error) from None
    if len(raw) < most and not stream.eof:
        raise ValueError("it is cut short")
    return raw
