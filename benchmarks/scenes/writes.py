"""What it costs to take in a write to every one of many components."""

import itertools
import time
from functools import partial

import layout
from catalogue import Benchmark, Step
from engines import hv


def recolouring(count: int, write: bool) -> Step:
    """Counts the step and the gathering of what to draw, but not the writes or the rasteriser."""
    from ecs_hyperview.systems.render import frames_of

    scene, turns = hv.Scene(layout.SCREEN), itertools.count()
    gobs = [hv.Gob(layout.pictures()[it.kind], it.x, it.y) for it in layout.on_screen(count)]
    for gob in gobs:
        scene.spawn(gob)

    def frame() -> dict[str, float]:
        start, turn = time.process_time(), next(turns)
        for index, gob in enumerate(gobs if write else ()):
            gob.tint = (turn % 256, index % 256, 0)
        written = time.process_time()
        scene.step()
        list(frames_of(scene, 1, 1.0))
        return {"time": time.process_time() - written, "the writes ms": written - start}

    return frame


SCENES = {
    name: Benchmark(title, 5000, {"hyperview": partial(recolouring, write=write)}, warm_up=5)
    for name, title, write in [
        ("writes-tint", "Frame after writing tint on 5,000 Gobs", True),
        ("writes-none", "The same frame, with no write", False),
    ]
}
