"""Rays cast one by one through the field, which takes an untimed step before each batch."""

import math
from random import Random

import layout
from catalogue import Benchmark, Figure, Trial, against
from engines import hv, pymunk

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


def in_a_reporting_system(count: int) -> Trial:
    """The system runs in `draw`, so that it can be timed apart from the step."""
    scene, rays = field_scene(ROCKS_EACH * count), _rays(count)

    class Caster(hv.System):
        reports_writes = each_frame = True

        def process(self) -> None:
            self.hits = [scene.raycast(start, end) for start, end in rays]

    for system in scene.systems:
        if getattr(system, "each_frame", False):
            scene.remove_system(system)
    scene.add_system(Caster)
    return Trial(scene.draw, scene.step)


def on_pymunk(count: int) -> Trial:
    space, rays, anything = field_space(ROCKS_EACH * count), _rays(count), pymunk.ShapeFilter()
    return Trial(
        lambda: [space.segment_query_first(start, end, 0, anything) for start, end in rays],
        lambda: space.step(1 / layout.STEPS),
    )


SCENES = {
    name: Benchmark(title, 1000, {"hyperview": ours, "pymunk": on_pymunk}, warm_up=2, burst=2)
    for name, title, ours in [
        ("rays", "1,000 ray casts in the field of 5,000", on_hyperview),
        (
            "rays-reporting",
            "The same, from a system that reports its writes",
            in_a_reporting_system,
        ),
    ]
}
TARGETS = [against("pymunk's segment query", name, Figure(name, "pymunk"), 2) for name in SCENES]
