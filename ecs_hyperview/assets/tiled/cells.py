"""Decodes a tile layer's data, in any encoding, into an array of tile numbers."""

import base64
import sys
import zlib

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.node import Node

_GID = np.dtype("<u4")
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_NUMBERS = f"whole numbers from 0 to {2**32 - 1}"


def read_cells(
    layer: Node, infinite: bool, budget: limits.Budget
) -> tuple[NDArray[np.uint32], int, int]:
    """Returns a layer's numbers as (rows, columns), and the column and row of the first.

    The chunks of an infinite map are laid into the one rectangle that holds them all.
    """
    data = layer.fields.get("data")
    blank = not (data.strip() if isinstance(data, str) else data)
    chunked = "chunks" in layer or (infinite and blank)
    parts = list(layer.children("chunks", "chunk")) if chunked else [layer]
    boxes = [_box(part) for part in parts]
    left = min((box[0] for box in boxes), default=0)
    top = min((box[1] for box in boxes), default=0)
    columns = max((x + width - left for x, _, width, _ in boxes), default=0)
    rows = max((y + height - top for _, y, _, height in boxes), default=0)
    decoded = sum(width * height for _, _, width, height in boxes)
    budget.spend(limits.CELLS, max(columns * rows, decoded, columns, rows))
    gids = np.zeros((rows, columns), np.uint32)
    for part, (x, y, width, height) in zip(parts, boxes, strict=True):
        numbers = _decode(layer, part.fields.get("data"), width * height)
        if numbers.size != width * height:
            found = "more" if numbers.size > width * height else f"{numbers.size:,}"
            raise layer.error(
                f"{width} by {height} cells need {width * height:,} tiles, but its data holds "
                f"{found}; save the map again from Tiled"
            )
        gids[y - top :, x - left :][:height, :width] = numbers.reshape(height, width)
    return gids, left, top


def _box(part: Node) -> tuple[int, int, int, int]:
    x, y = (part.integer(key, low=-limits.MAX_NUMBER) for key in "xy")
    return x, y, part.integer("width", None), part.integer("height", None)


def _decode(layer: Node, data: object, count: int) -> NDArray[np.integer]:
    encoding = layer.choice("encoding", ("csv", "base64"), "csv")
    if isinstance(data, str) and encoding == "base64":
        raw = _unpack(layer, data, count * _GID.itemsize) if data.strip() else b""
        return np.frombuffer(raw + bytes(-len(raw) % _GID.itemsize), _GID)
    try:
        numbers = _split(data) if isinstance(data, str) else _convert(data)
    except (ValueError, OverflowError):
        numbers = None
    if numbers is None or np.any(numbers >> 32):
        raise layer.error(f"its data should be {_NUMBERS}, with commas between them")
    return numbers


def _split(text: str) -> NDArray[np.int64] | None:
    text = text.strip().removesuffix(",")
    bare = text.encode().translate(None, b" \t\r\n")
    # numpy reads a blank as 0, and before version 2.3 it stops at a bad number without raising.
    if bare.translate(None, b"0123456789,") or b",," in b"," + bare + b",":
        return None
    numbers = np.fromstring(text, np.int64, sep=",")
    return numbers if numbers.size == bare.count(b",") + 1 else None


def _convert(data: object) -> NDArray[np.int64] | None:
    if not isinstance(data, list) or not set(map(type, data)) <= {int, float}:
        return None
    numbers = np.array(data, np.float64)
    whole = np.clip(np.nan_to_num(numbers), 0, 2**32).astype(np.int64)
    return whole if np.array_equal(whole, numbers) else None


def _unpack(layer: Node, data: str, size: int) -> bytes:
    """Returns the bytes in base64 text, decompressing at most one more than `size`."""
    compression = layer.choice("compression", ("", "zlib", "gzip", "zstd"), "")
    try:
        raw = base64.b64decode("".join(data.split()), validate=True)
        if compression:
            raw = _unzstd(raw, size + 1) if compression == "zstd" else _inflate(raw, size + 1)
        if len(raw) < size and len(raw) % _GID.itemsize:
            raise ValueError("it ends in the middle of a tile")
    except (ValueError, zlib.error) as error:
        raise layer.error(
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
