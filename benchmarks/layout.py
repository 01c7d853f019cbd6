"""The scenes that every engine is given, as plain numbers and picture files."""

import math
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw

KINDS = 21
"""One rock picture for each size from 25 to 45 pixels."""
PITCH = 80
JITTER = 12
SPEED = 2.0
SCREEN = (1280, 720)
BOX = 20
"""The side of a box in the pile, in pixels."""
PILE_GRAVITY = 0.3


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


def paint(folder: Path) -> list[str]:
    """Writes the rock pictures, and returns their paths."""
    paths = []
    for kind in range(KINDS):
        size = 25 + kind
        image = Image.new("RGBA", (size, size))
        points = [(x + size / 2, y + size / 2) for x, y in corners(kind)]
        ImageDraw.Draw(image).polygon(points, fill=(150, 140, 130))
        paths.append(str(folder / f"rock{kind}.png"))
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


def pile(count: int) -> tuple[list[tuple[float, float]], list[tuple[float, float, float, float]]]:
    """The centres of boxes that fall into a bin, and its walls as (x, y, width, height)."""
    random, columns, pitch = Random(3), math.ceil(math.sqrt(count * 2.5)), BOX + 4
    boxes = [
        ((n % columns + 0.5) * pitch + random.uniform(-2, 2), -(n // columns + 0.5) * pitch)
        for n in range(count)
    ]
    width = columns * pitch
    walls = [(width / 2, 20.0, width + 80.0, 40.0)]
    return boxes, walls + [(x, -500.0, 40.0, 1000.0) for x in (-20.0, width + 20.0)]
