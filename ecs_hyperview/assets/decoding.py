"""Decodes image files to RGBA, correcting what Pillow's plain conversion gets wrong."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ecs_hyperview.assets.picture import Pixels
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.errors import BadFileError, HyperViewError

MAX_PIXELS = 8192 * 8192
"""The most pixels in an image, or in all the frames of an animated one."""
MAX_FRAMES = 4096
"""The most frames in an animated image."""
DEFAULT_FRAME_SECONDS = 0.1
"""How long a frame lasts when its file gives no time, as in a web browser."""

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "ICO", "QOI", "PPM", "PCX", "DDS", "TGA")
"""Pillow reads more, but some of those by running another program."""


def check_size(width: int, height: int, label: str) -> None:
    """Refuses an image with no pixels or too many, before any is allocated."""
    if not 0 < width * height <= MAX_PIXELS:
        raise BadFileError(
            f"{label} is {width}x{height}; an image needs from 1 to {MAX_PIXELS:,} pixels"
        )


def read_image(path: Path) -> Pixels:
    """The file's first frame, upright. The content decides the format, not the extension."""
    with _opened(path) as (image, _):
        return to_rgba(image)


def read_frames(path: Path) -> list[tuple[Pixels, float]]:
    """Every frame of the file, with its time in seconds."""
    with _opened(path) as (image, _):
        frames = []
        for index in range(getattr(image, "n_frames", 1)):
            image.seek(index)
            pixels = to_rgba(image)
            frames.append((pixels, image.info.get("duration", 0) / 1000 or DEFAULT_FRAME_SECONDS))
        return frames


def to_rgba(image: Image.Image, label: str = "the image") -> Pixels:
    """A copy of a Pillow image's pixels, upright."""
    return np.array(ImageOps.exif_transpose(image).convert("RGBA"))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Image.Image, bytes]]:
    label = f"image {str(path)!r}"
    data = read_bytes(path, "image")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=FORMATS) as image,
        ):
            check_size(*image.size, label)
            yield image, data
    except HyperViewError:
        raise
    except UnidentifiedImageError:
        raise BadFileError(f"{label} is not a picture that can be read; save it as PNG") from None
    except Exception as error:
        raise BadFileError(f"{label} is damaged ({error}); save it again") from error
