"""The scenes that every engine is given, as plain numbers and picture files."""

import atexit
import math
import shutil
import tempfile
from collections.abc import Iterable
from functools import cache
from random import Random
from typing import NamedTuple

from engines import np

KINDS = 21
"""One rock picture for each size from 25 to 45 pixels."""
PITCH = 80
JITTER = 12
SPEED = 2.0
SCREEN = (1280, 720)
STEPS = 60
"""In a second. The peers count speeds by the second."""
METRES = 1 / 32
"""In one pixel, for Box2D."""
SUBSTEPS = 4
"""Box2D's own recommendation."""


class Rock(NamedTuple):
    kind: int
    x: float
    y: float
    angle: float
    vx: float
    vy: float


def corners(kind: int) -> list[tuple[float, float]]:
    """A rock's polygon about its centre. Most are a little concave."""
    random, radius = Random(kind), (25 + kind) / 2
    turns = [(n + random.uniform(-0.3, 0.3)) * math.tau / 10 for n in range(10)]
    reaches = [radius * random.uniform(0.75, 1) for _ in turns]
    return [(r * math.cos(t), r * math.sin(t)) for r, t in zip(reaches, turns, strict=True)]


@cache
def pictures() -> list[str]:
    """The paths of the rock pictures, by kind. They last as long as the process."""
    from PIL import Image, ImageDraw

    folder, paths = tempfile.mkdtemp(), []
    atexit.register(shutil.rmtree, folder)
    for kind in range(KINDS):
        size = 25 + kind
        image = Image.new("RGBA", (size, size))
        points = [(x + size / 2, y + size / 2) for x, y in corners(kind)]
        ImageDraw.Draw(image).polygon(points, fill=(150, 140, 130))
        paths.append(f"{folder}/rock{kind}.png")
        image.save(paths[-1])
    return paths


def rock_at(random: Random, x: float, y: float) -> Rock:
    vx, vy = random.uniform(-SPEED, SPEED), random.uniform(-SPEED, SPEED)
    return Rock(random.randrange(KINDS), x, y, random.uniform(0, math.tau), vx, vy)


def field(count: int) -> list[Rock]:
    """Rocks on a jittered square grid."""
    random, columns = Random(1), math.ceil(math.sqrt(count))
    return [
        rock_at(
            random,
            n % columns * PITCH + random.uniform(-JITTER, JITTER),
            n // columns * PITCH + random.uniform(-JITTER, JITTER),
        )
        for n in range(count)
    ]


def on_screen(count: int) -> list[Rock]:
    """Rocks all over the screen."""
    random = Random(2)
    return [
        rock_at(random, random.uniform(0, SCREEN[0]), random.uniform(0, SCREEN[1]))
        for _ in range(count)
    ]


def spacing(centres: Iterable[tuple[float, float]]) -> dict[str, float]:
    """The median distance from a centre to the nearest other: how far bodies sink together."""
    points = np.array([complex(x, y) for x, y in centres])
    nearest = [np.partition(np.abs(points - point), 1)[1] for point in points]
    return {"spacing px": float(np.median(nearest))}
