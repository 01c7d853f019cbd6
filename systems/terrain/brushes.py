"""What a disc or a picture, placed in the scene, covers of a Terrain's pixels."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.systems.terrain.ground import Box
from ecs_hyperview.systems.terrain.terrains import TerrainEntry


class Imprint(NamedTuple):
    box: Box
    """Holds every pixel that it covers."""
    pixels: Callable[[Floats, Floats], Pixels]
    """Its colour and cover at pixel centres, x (columns,) and y (rows, 1)."""


def disc_imprint(entry: TerrainEntry, at: complex, radius: float) -> Imprint:
    """Its edge pixels are as opaque as they are covered."""
    middle, across, down = _local(entry, at), abs(entry.layout.across), abs(entry.layout.down)

    def pixels(xs: Floats, ys: Floats) -> Pixels:
        dx, dy = (xs - middle.real) * across, (ys - middle.imag) * down
        depth = (radius - np.sqrt(dx * dx + dy * dy)) / max(across, down)
        result = np.zeros((*depth.shape, 4), np.uint8)
        result[..., 3] = np.rint(255 * np.clip(depth + 0.5, 0, 1))
        return result

    return Imprint(_around(entry, middle, radius), pixels)


def picture_imprint(
    entry: TerrainEntry, at: complex, picture: Picture, angle: float, scale: float
) -> Imprint:
    """The picture's middle is at the point."""
    middle, layout = _local(entry, at), entry.layout
    turn = hvmath.rect(1, entry.gob.angle - angle)
    rows, columns, _ = picture.pixels.shape

    def pixels(xs: Floats, ys: Floats) -> Pixels:
        dx, dy = (xs - middle.real) * layout.across, (ys - middle.imag) * layout.down
        x = (dx * turn.real - dy * turn.imag) / scale + picture.width / 2
        y = (dx * turn.imag + dy * turn.real) / scale + picture.height / 2
        column = np.clip(x * (columns / picture.width), 0, columns - 1).astype(np.intp)
        row = np.clip(y * (rows / picture.height), 0, rows - 1).astype(np.intp)
        result: Pixels = picture.pixels[row, column]
        result[(x < 0) | (x >= picture.width) | (y < 0) | (y >= picture.height)] = 0
        return result

    reach = scale * hvmath.hypot(picture.width, picture.height) / 2
    return Imprint(_around(entry, middle, reach), pixels)


def _local(entry: TerrainEntry, point: complex) -> complex:
    origin, across, down = entry.layout.axes(entry.gob)
    return complex(((point - origin) / across).real, ((point - origin) / down).real)


def _around(entry: TerrainEntry, middle: complex, reach: float) -> Box:
    layout = entry.layout
    reach += max(abs(layout.across), abs(layout.down))
    wide, tall = reach / abs(layout.across), reach / abs(layout.down)
    xs = [min(max(middle.real + way * wide, 0), layout.width) for way in (-1, 1)]
    ys = [min(max(middle.imag + way * tall, 0), layout.height) for way in (-1, 1)]
    return math.floor(xs[0]), math.floor(ys[0]), math.ceil(xs[1]), math.ceil(ys[1])
