"""Rocks that all break in one step."""

import gc
import time
from functools import partial
from itertools import count as count_from

from catalogue import Benchmark, Figure, Step, Target
from engines import hv

from scenes.field import field_scene
from scenes.pictures import drawing

MILLISECONDS = 15
"""A fifth of version 0.1.0's 60 to 90, on the machine of docs/benchmark-results.md."""


def break_up(count: int, drawn: bool = False) -> Step:
    """Times the step in which the rocks break, or a later one if the pieces make that slower."""
    seeds = count_from()

    def step() -> dict[str, float]:
        gc.collect()  # Or the scenes of earlier repeats would be freed within a timed step.
        scene, worst = field_scene(count), 0.0
        scene.random.seed(next(seeds))  # Pieces that came before might be in a cache.
        frame = drawing(scene) if drawn else int
        scene.step()
        frame()
        for entity, _ in scene.query(hv.Gob):
            scene.add(entity, hv.HitPoints(0), hv.Breakable())
        for _ in range(5):
            start = time.process_time()
            scene.step()
            frame()
            worst = max(worst, time.process_time() - start)
        return {"time": worst}

    return step


SCENES = {
    "break-up": Benchmark("Worst step while 20 rocks break up", 20, {"hyperview": break_up}, 1, 1),
    "break-up-drawn": Benchmark(
        "The same, with its frame", 20, {"hyperview": partial(break_up, drawn=True)}, 1, 1
    ),
}
TARGETS = [
    Target("milliseconds", MILLISECONDS, Figure("break-up")),
    Target("milliseconds", 25 / 3, Figure("break-up-drawn")),
]
