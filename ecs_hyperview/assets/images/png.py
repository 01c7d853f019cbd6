"""The parts of PNG that Pillow gets wrong: colour keys, and the blending of animated frames."""

import struct
import zlib
from collections.abc import Iterator
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ecs_hyperview.assets.picture import Pixels

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _COLOR = 0, 2
_CLEAR_AFTER, _UNDO_AFTER = 1, 2


def key_mask(data: bytes, pixels: Pixels) -> NDArray[np.bool_] | None:
    """Which of a PNG's decoded pixels equal its colour key, compared at the file's own depth.

    None if it has no key, or if Pillow applies that correctly.
    """
    depth, kind = data[24], data[25]
    if depth == 8 or kind not in (_GREY, _COLOR):
        return None
    key = _head(data).get(b"tRNS")
    if key is None:
        return None
    samples = np.frombuffer(key, ">u2", 1 if kind == _GREY else 3)
    if depth < 8:
        top = 2**depth - 1
        return np.asarray(pixels[..., 0] == (samples[0] & top) * (255 // top))
    with Image.open(BytesIO(data), formats=["PNG"]) as image:
        if kind == _GREY:
            return np.asarray(np.asarray(image) == samples[0])
        # Pillow keeps the high byte of each sample. Read as little-endian, that is the low byte.
        image.tile = [tile._replace(args="RGB;16L") for tile in image.tile]
        return np.asarray(
            ((pixels[..., :3] == samples >> 8) & (np.asarray(image) == samples & 255)).all(2)
        )


def is_animated(data: bytes) -> bool:
    """Whether a PNG is an APNG."""
    return b"acTL" in _head(data)


class PngFrame:
    """One frame of an APNG, as a still PNG of the part that changes."""

    def __init__(self, control: bytes, head: dict[bytes, bytes], stream: bytes) -> None:
        width, height, x, y, count, unit, self._after, self._blends = struct.unpack(
            ">4x4I2H2B", control
        )
        self._box = (x, y, x + width, y + height)
        full_width, full_height = struct.unpack(">2I", head[b"IHDR"][:8])
        if x + width > full_width or y + height > full_height:
            raise ValueError("a frame lies outside the picture")
        self.seconds: float = count / (unit or 100)
        chunks = {**head, b"IHDR": control[4:12] + head[b"IHDR"][8:], b"IDAT": stream, b"IEND": b""}
        wanted = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
        self.png = _SIGNATURE + b"".join(_chunk(k, chunks[k]) for k in wanted if k in chunks)

    def show(self, pixels: Pixels, canvas: Image.Image) -> Pixels:
        """The whole picture with this frame's pixels on it. Leaves `canvas` ready for the next."""
        before = canvas.crop(self._box)
        part = Image.fromarray(pixels)
        canvas.paste(Image.alpha_composite(before, part) if self._blends else part, self._box)
        shown = np.array(canvas)
        if self._after == _CLEAR_AFTER:
            canvas.paste((0, 0, 0, 0), self._box)
        elif self._after == _UNDO_AFTER:
            canvas.paste(before, self._box)
        return shown


def frames(data: bytes) -> Iterator[PngFrame]:
    """An APNG's frames. Its still picture is one of them only if the file says so."""
    head = _head(data)
    control: bytes | None = None
    stream: list[bytes] = []
    for kind, body in _chunks(data):
        if kind in (b"fcTL", b"IEND"):
            if control is not None:
                yield PngFrame(control, head, b"".join(stream))
            if kind == b"IEND":
                return
            control, stream = body, []
        elif kind in (b"IDAT", b"fdAT"):
            stream.append(body[4:] if kind == b"fdAT" else body)
    raise ValueError("the file is cut short")


def _head(data: bytes) -> dict[bytes, bytes]:
    """The chunks before the pixels."""
    head = {}
    for kind, body in _chunks(data):
        if kind == b"IDAT":
            break
        head[kind] = body
    return head


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = len(_SIGNATURE)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        yield kind, data[at + 8 : at + 8 + length]
        at += length + 12


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
