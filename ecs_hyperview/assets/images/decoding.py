"""Decodes image files to RGBA, correcting what Pillow's plain conversion gets wrong."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from ecs_hyperview.assets.aseprite.reading import draw_sprite, read_sprite
from ecs_hyperview.assets.images import png
from ecs_hyperview.assets.limits import DEFAULT_FRAME_SECONDS, MAX_FRAMES, MAX_PIXELS
from ecs_hyperview.assets.picture import Pixels
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.errors import BadFileError, HyperViewError

MAX_IMAGE_BYTES = 5 * MAX_PIXELS
"""The largest image file: room for the most pixels, uncompressed."""

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "QOI", "PCX", "DDS", "TGA")
"""Pillow reads more, but some of those by running another program."""
EXTENSIONS = (
    *(f".{name.lower()}" for name in FORMATS),
    ".apng",
    ".jpg",
    ".tif",
    ".ase",
    ".aseprite",
)
"""How the pictures in a folder are told from its other files."""

_UPRIGHT = {2: (0, 1), 3: (2, 0), 4: (2, 1), 5: (3, 1), 6: (3, 0), 7: (1, 1), 8: (1, 0)}
"""For each EXIF orientation: quarter turns anticlockwise, then whether to mirror."""


def check_size(width: int, height: int, label: str) -> None:
    """Refuses an image with no pixels or too many, before any is allocated."""
    if width * height <= 0:
        raise BadFileError(f"{label} is {width}x{height}, so it has no pixels")
    if width * height > MAX_PIXELS:
        raise BadFileError(f"{label} is {width}x{height}; {_too_large()}")


def read_image(path: Path) -> Pixels:
    """The file's first frame, upright. The content decides the format, not the extension."""
    label = f"image {str(path)!r}"
    if sprite := read_sprite(path):
        return draw_sprite(sprite, [0], label)[0]
    with _blamed_on(label):
        return decode_image(read_bytes(path, "image", MAX_IMAGE_BYTES), label)


def decode_image(data: bytes, label: str) -> Pixels:
    """The first frame of an image file's content. `label` names it in an error."""
    with _blamed_on(label):
        return next(_frames(data, label))[0]


def read_frames(path: Path) -> list[tuple[Pixels, float]]:
    """Every frame of a GIF, PNG or WebP, with its time in seconds."""
    label = f"image {str(path)!r}"
    frames: list[tuple[Pixels, float]] = []
    with _blamed_on(label):
        for pixels, seconds in _frames(read_bytes(path, "image", MAX_IMAGE_BYTES), label):
            frames.append((pixels, seconds or DEFAULT_FRAME_SECONDS))
            if len(frames) > MAX_FRAMES or len(frames) * pixels[..., 0].size > MAX_PIXELS:
                raise BadFileError(
                    f"{label} is too long; the limits are {MAX_FRAMES:,} frames and "
                    f"{MAX_PIXELS:,} pixels in all, so shorten it or scale it down"
                )
    return frames


def to_rgba(image: Image.Image, label: str = "the image") -> Pixels:
    """A copy of a Pillow image's pixels, upright."""
    check_size(*image.size, label)
    with _blamed_on(label):
        # Once Pillow has loaded a file, what its conversion loses cannot be recovered.
        unread = isinstance(image, ImageFile.ImageFile) and image.tile and image.fp
        if unread and image.format in ("PNG", "BMP") and image.tell() == 0:
            unread.seek(0)
            return next(_frames(unread.read(), label))[0]
        return _upright(_converted(image), image)


def _too_large() -> str:
    return f"the limit is {MAX_PIXELS:,} pixels (8192x8192), so scale it down or split it"


@contextmanager
def _blamed_on(label: str) -> Iterator[None]:
    """Turns whatever a decoder raises into one of our errors."""
    # Warning filters belong to the whole process, so only one thread may change them.
    on_main = threading.current_thread() is threading.main_thread()
    try:
        with warnings.catch_warnings(action="ignore") if on_main else nullcontext():
            yield
    except HyperViewError:
        raise
    except UnidentifiedImageError:
        raise BadFileError(
            f"{label} is damaged or not a picture; save it as PNG, JPEG, GIF, WebP, BMP or TGA"
        ) from None
    except Image.DecompressionBombError:
        raise BadFileError(f"{label} is too large; {_too_large()}") from None
    except Exception as error:
        cause = " ".join(str(error).split()) or "it ends too soon"
        raise BadFileError(f"{label} is damaged ({cause}); save it again") from error


def _frames(data: bytes, label: str) -> Iterator[tuple[Pixels, float]]:
    if data[:4] == b"RIFF" and data[8:16] == b"WEBPVP8X" and data[20] & 0x02:
        # Encoders leave the alpha flag off an animation whose frames are merely smaller than its
        # canvas, and Pillow then drops the alpha.
        data = data[:20] + bytes([data[20] | 0x10]) + data[21:]
    image = Image.open(BytesIO(data), formats=FORMATS)
    check_size(*image.size, label)
    if image.format == "PNG" and png.is_animated(data):
        canvas = Image.new("RGBA", image.size)
        for frame in png.frames(data):
            part = _still(Image.open(BytesIO(frame.png), formats=["PNG"]), frame.png)
            yield frame.show(part, canvas), frame.seconds
    elif image.format in ("GIF", "WEBP"):
        for index in count(1):
            yield _upright(_converted(image), image), image.info.get("duration", 0) / 1000
            try:
                image.seek(index)
            except EOFError:
                return
            check_size(*image.size, label)
    else:
        yield _upright(_still(image, data), image), 0.0


def _still(image: ImageFile.ImageFile, data: bytes) -> Pixels:
    if image.format == "BMP" and (pixels := _old_bmp(image, data)) is not None:
        return pixels
    pixels = _converted(image)
    if image.format == "PNG" and (keyed := png.key_mask(data, pixels)) is not None:
        pixels[..., 3] = np.where(keyed, 0, 255)
    if image.format == "TGA" and data[17] & 0x0F == 0 and not pixels[..., 3].any():
        pixels[..., 3] = 255  # The header declares no alpha bits, so those bytes are padding.
    return pixels


def _old_bmp(image: ImageFile.ImageFile, data: bytes) -> Pixels | None:
    """A 32-bit BMP with no channel masks, whose fourth byte is alpha unless it is always 0."""
    layout: Any = image.tile[0].args
    if layout[0] != "BGRX" or data[30:34] != bytes(4):
        return None
    rows = data[image.tile[0].offset :]
    pixels = np.array(Image.frombytes("RGBA", image.size, rows, "raw", "BGRA", *layout[1:]))
    return pixels if pixels[..., 3].any() else None


def _converted(image: Image.Image) -> Pixels:
    if not image.mode.startswith("I"):
        image = image.convert("LA") if image.mode == "La" else image
        return np.array(image if image.mode == "RGBA" else image.convert("RGBA"))
    deep = np.asarray(image)
    pixels = np.repeat((deep.clip(0, 0xFFFF) >> 8).astype(np.uint8)[..., None], 4, axis=2)
    pixels[..., 3] = np.where(deep == image.info.get("transparency", -1), 0, 255)
    return pixels


def _upright(pixels: Pixels, image: Image.Image) -> Pixels:
    try:
        turns, mirror = _UPRIGHT[image.getexif()[ExifTags.Base.Orientation]]
    except Exception:
        return pixels  # No orientation, or metadata too damaged to give one. The pixels are good.
    return np.rot90(pixels, turns)[:, :: -1 if mirror else 1]
