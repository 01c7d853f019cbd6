"""The outline of a picture, a file or a Pillow image."""

import math
from os import PathLike

import numpy as np
import shapely
from PIL import Image
from shapely import MultiPolygon, Polygon

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.finding import find_file, search_folders
from ecs_hyperview.assets.images.decoding import read_image, to_rgba
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.geometry.trace import check_settings, trace_mask

DISC_EDGE = 2.0
"""Pixels. The shortest edge worth giving to a disc's outline."""
MAX_DISC_POINTS = 256
"""The most points in a disc's outline when `max_points` is None."""


def trace(
    image: str | PathLike[str] | Image.Image,
    *,
    alpha_min: int = 128,
    epsilon: float = 1.0,
    max_points: int | None = 48,
    all_pieces: bool = False,
) -> Polygon | MultiPolygon:
    """The outer contour of the pixels whose alpha reaches `alpha_min`, in image pixels.

    It is simplified with the tolerance `epsilon`, and further until it has at most `max_points`;
    `epsilon=0, max_points=None` gives the raw contour. Of several pieces the largest counts, or
    all with `all_pieces`. A fully transparent image gives an empty polygon. A relative path is
    looked for in the working directory, then beside the game's script.
    """
    if isinstance(image, Image.Image):
        pixels = to_rgba(image)
    else:
        pixels = read_image(find_file(image, search_folders()[::-1], "image"))
    return trace_picture(Picture.of(pixels), alpha_min, epsilon, max_points, all_pieces)


def trace_picture(
    picture: Picture, alpha_min: int, epsilon: float, max_points: int | None, all_pieces: bool
) -> Polygon | MultiPolygon:
    """As `trace`, in the picture's natural size."""
    check_settings(alpha_min, epsilon, max_points)
    mask = picture.pixels[..., 3] >= alpha_min
    if picture.is_disc and epsilon > 0 and max_points != 3 and alpha_min > 0 and mask.any():
        return _round(picture.width / 2, max_points or MAX_DISC_POINTS)
    outline = trace_mask(mask, epsilon, max_points, all_pieces)
    stretch = np.array([picture.width / mask.shape[1], picture.height / mask.shape[0]])
    return shapely.transform(outline, lambda points: points * stretch)


def _round(radius: float, max_points: int) -> Polygon:
    """A regular polygon with a flat face on each side of its box.

    A traced circle is lopsided by up to a pixel, which would skew a head-on bounce.
    """
    per_quarter = min(max_points // 4, max(2, math.ceil(math.pi / 2 * radius / DISC_EDGE)))
    half_edge = math.pi / 4 / per_quarter
    angles = (2 * np.arange(per_quarter) + 1) * half_edge
    x = hvmath.cos(angles) / hvmath.cos(angles)[0] * radius
    y = x[::-1]
    ring = np.column_stack([np.concatenate([x, -y, -x, y]), np.concatenate([y, x, -y, -x])])
    return Polygon(ring + radius)
