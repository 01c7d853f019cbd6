"""Rays cast one by one through the field, which takes an untimed step before each batch."""

import math
from random import Random

import layout
from catalogue import Benchmark, Figure, Trial, against
from engines import pymunk

from scenes.field import field_scene, field_space

LENGTH = 300
ROCKS_EACH = 5
"""How many rocks the field has for each ray."""


def _rays(count: int) -> list[tuple[tuple[float, float], tuple[float, float]]]:
    random, side, rays = Random(11), math.sqrt(ROCKS_EACH * count) * layout.PITCH, []
    for _ in range(count):
        x, y, turn = random.uniform(0, side), random.uniform(0, side), random.uniform(0, math.tau)
        rays.append(((x, y), (x + LENGTH * math.cos(turn), y + LENGTH * math.sin(turn))))
    return rays


def on_hyperview(count: int) -> Trial:
    scene, rays = field_scene(ROCKS_EACH * count), _rays(count)
    return Trial(lambda: [scene.raycast(start, end) for start, end in rays], scene.step)


def on_pymunk(count: int) -> Trial:
    space, rays, anything = field_space(ROCKS_EACH * count), _rays(count), pymunk.ShapeFilter()
    return Trial(
        lambda: [space.segment_query_first(start, end, 0, anything) for start, end in rays],
        lambda: space.step(1 / layout.STEPS),
    )


SCENES = {
    "rays": Benchmark(
        "1,000 ray casts in the field of 5,000",
        1000,
        {"hyperview": on_hyperview, "pymunk": on_pymunk},
        warm_up=2,
        burst=2,
    )
}
TARGETS = [against("pymunk's segment query", name, Figure(name, "pymunk"), 0.5) for name in SCENES]
