"""Snapshots and restores of the field, as a game that rewinds makes them."""

import time

from catalogue import Benchmark, Figure, Step, Trial, against

from scenes.field import field_scene


def snapshot(count: int) -> Trial:
    scene = field_scene(count)
    return Trial(scene.snapshot, before=scene.step)


def restore(count: int) -> Step:
    """Goes back two steps. The step after is shown too, as a restore may leave work to it."""
    scene = field_scene(count)
    scene.step(30)

    def rewind() -> dict[str, float]:
        saved = scene.snapshot()
        scene.step(2)
        start = time.process_time()
        scene.restore(saved)
        middle = time.process_time()
        scene.step()
        return {"time": middle - start, "next step ms": time.process_time() - middle}

    return rewind


SCENES = {
    "snapshot": Benchmark("Snapshot of the field of 5,000", 5000, {"hyperview": snapshot}, 2, 2),
    "restore": Benchmark("Restore of the field of 5,000", 5000, {"hyperview": restore}, 2, 2),
}
TARGETS = [against("a step of that field", name, Figure("field-5k"), 4) for name in SCENES]
