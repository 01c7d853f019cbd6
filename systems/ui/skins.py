"""Skins and small signs as pixels. Lengths here are the target's pixels."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.theme import Skin

SHADOW_OPACITY = 0.42
SHADOW_DROP = 0.3
"""How far down the shadow lies, as a share of its reach."""
_OVERSAMPLING = 4


def stretched(
    pixels: Pixels, borders: tuple[int, ...], width: int, height: int, scale: float
) -> Pixels:
    """A nine-slice picture at a size. Its borders are magnified by `scale`, if they then fit."""
    left, top, right, bottom = borders
    rows = _sources(pixels.shape[0], top, bottom, height, scale)
    columns = _sources(pixels.shape[1], left, right, width, scale)
    words = np.ascontiguousarray(pixels).view(np.uint32)
    return words.take(columns, axis=1).take(rows, axis=0).view(np.uint8)


def _sources(length: int, start: int, end: int, wanted: int, scale: float) -> NDArray[np.intp]:
    """For each pixel along one side, the pixel of the picture that it shows."""
    scale = min(scale, wanted / max(start + end, 1))
    targets = (0, start * scale, wanted - end * scale, wanted)
    places = np.interp(np.arange(wanted) + 0.5, targets, (0, start, length - end, length))
    return np.asarray(np.minimum(places, length - 1), np.intp)


def pictured(skin: Skin, picture: Picture, width: int, height: int, scale: float) -> Pixels:
    pixels, borders = picture.pixels, skin.borders or (0, 0, 0, 0)
    across, down = pixels.shape[1::-1]
    if borders[0] + borders[2] >= across or borders[1] + borders[3] >= down:
        raise ValueError(
            f"Skin.borders is {borders}, which leaves no middle in {skin.image!r}, "
            f"a picture of {across} by {down}"
        )
    tinted = (pixels * (np.array(rgba(skin.color)) / 255) + 0.5).astype(np.uint8)
    return stretched(tinted, borders, width, height, scale * skin.scale)


def reach(skin: Skin, scale: float) -> int:
    """How far its pixels go beyond its rectangle."""
    return 0 if skin.image else math.ceil(skin.shadow * scale * (1 + SHADOW_DROP))


def rounded(skin: Skin, width: int, height: int, scale: float) -> Pixels:
    """Paints the corners, with a single row and column between them, and stretches that."""
    radius, margin = min(skin.radius * scale, width / 2, height / 2), reach(skin, scale)
    rim = max(round(skin.rim_width * scale), 1) if skin.rim_width else 0
    corner = math.ceil(max(radius, rim)) + margin + 1
    across, down = min(width, 2 * corner + 1), min(height, 2 * corner + 1)
    pixels = _corners(skin, across, down, radius, rim, scale)
    sides = [(side + 2 * margin - 1) // 2 for side in (across, down)]
    return stretched(pixels, (*sides, *sides), width + 2 * margin, height + 2 * margin, 1)


@lru_cache(maxsize=32)
def _corners(skin: Skin, across: int, down: int, radius: float, rim: int, scale: float) -> Pixels:
    margin = reach(skin, scale)

    def outside(drop: float) -> NDArray[np.float64]:
        """Each pixel's distance from the edge, which is negative within."""
        x = np.abs(np.arange(-margin, across + margin) + 0.5 - across / 2) - across / 2 + radius
        y = np.abs(np.arange(-margin, down + margin) + 0.5 - down / 2 - drop) - down / 2 + radius
        x, y = np.meshgrid(x, y)
        beyond = np.hypot(np.maximum(x, 0), np.maximum(y, 0))
        return np.asarray(beyond + np.minimum(np.maximum(x, y), 0) - radius)[..., None]

    def premultiplied(color: tuple[int, ...] | str) -> NDArray[np.float64]:
        *rgb, alpha = (channel / 255 for channel in rgba(color))
        return np.array([*(channel * alpha for channel in rgb), alpha])

    distance, fill, edge = outside(0), premultiplied(skin.color), premultiplied(skin.rim)
    whole, middle = np.clip(0.5 - distance, 0, 1), np.clip(0.5 - distance - rim, 0, 1)
    image = fill * middle + (edge + fill * (1 - edge[3])) * (whole - middle)
    if margin:
        blur = skin.shadow * scale
        shade = np.clip(1 - outside(blur * SHADOW_DROP) / blur, 0, 1.3) / 1.3
        image[..., 3:] += shade**2.5 * SHADOW_OPACITY * (1 - whole)
    image[..., :3] /= np.maximum(image[..., 3:], 1e-6)
    pixels: Pixels = np.clip(image * 255 + 0.5, 0, 255).astype(np.uint8)
    return pixels


def chevron(side: int, quarter_turns: int, color: tuple[int, ...]) -> Pixels:
    """An arrowhead that points right, and then is turned clockwise."""
    big = side * _OVERSAMPLING
    mask = Image.new("L", (big, big))
    points = [(big * x, big * y) for x, y in ((0.34, 0.16), (0.68, 0.5), (0.34, 0.84))]
    ImageDraw.Draw(mask).line(points, color[3], max(round(big * 0.16), 1), "curve")
    image = Image.new("RGBA", (side, side), color)
    image.putalpha(mask.rotate(-90 * quarter_turns).reduce(_OVERSAMPLING))
    return np.asarray(image)
