"""The strategy demo, as it is, with 3,000 units: a frame is a step and the gathering of it."""

import itertools
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from catalogue import Benchmark, Figure, Target, Trial, against
from engines import hv


def _war(count: int) -> tuple[Any, Any]:
    """A tenth are workers at the mines. The rest are two armies, who march through each other."""
    demo = import_module("ecs_hyperview.demos.strategy")
    scene = demo.build(1)
    prefabs, chance = scene.load_prefabs("strategy.toml"), scene.random.uniform
    for x, y in demo.MINES[2:]:
        prefabs.spawn("depot", x + 180, y)
    for n in range(count // 10):
        x, y = demo.MINES[n % len(demo.MINES)]
        worker = demo.Worker(scene.nearest(x, y, demo.Mine))
        prefabs.spawn("worker", x + chance(40, 150), y + chance(-120, 120), worker)
    side = (count - count // 10) // 2
    for names, left, goal in ((("knight", "archer"), 60, 1900), (("imp",), 1690, 500)):
        ranks = ((left + 26 * (n // 60), 120 + 26 * (n % 60)) for n in itertools.count())
        places = list(itertools.islice((it for it in ranks if not scene.within(*it, 8)), side))
        army = [prefabs.spawn(names[n % len(names)], *it) for n, it in enumerate(places)]
        scene.march(army, goal, 900)
    # They are too tough to die, so that the count holds for as long as it is measured.
    for _, points in scene.query(hv.HitPoints):
        points.points = points.maximum = 1e6
    scene.camera.x, scene.camera.y = 1200, 900
    scene.input.tap("army")
    scene.input.move_pointer(480, 300, screen=True)
    return scene, demo


def _frames(scene: Any, before: Callable[[], object] | None = None) -> Trial:
    from frame_time import time_frame

    times: list[float] = []

    def frame() -> dict[str, float]:
        start = time.process_time()
        scene.step()
        step, gathering = time.process_time() - start, time_frame(scene)[0]
        times.append(1000 * (step + gathering))
        return {"time": step + gathering, "step": step, "gathering": gathering}

    def slowest() -> dict[str, float]:
        """Of the last ten, which are one burst."""
        return {"slowest ms": max(times[-10:])}

    return Trial(frame, before, None if before else slowest)


def war(count: int, steps: int) -> Trial:
    scene, _ = _war(count)
    scene.step(steps)
    return _frames(scene)


def order(count: int) -> Trial:
    scene, _ = _war(count)

    def click() -> None:
        scene.step(10)
        scene.input.move_pointer(scene.random.uniform(800, 1600), scene.random.uniform(700, 1000))
        scene.input.tap("mouse_right")

    return _frames(scene, click)


def building(count: int) -> Trial:
    scene, demo = _war(count)
    game = scene.resource(demo.Game)

    def click() -> None:
        scene.step(10)
        game.gold, game.placing = 1000, "depot"
        while True:
            x, y = scene.random.uniform(100, 700), scene.random.uniform(200, 1600)
            if all(scene.has(it, hv.Walker) for it in scene.within(x, y, 45)):
                scene.camera.x, scene.camera.y = x, y
                scene.input.click(x, y)
                return

    return _frames(scene, click)


SCENES = {
    "strategy-march": Benchmark(
        "A frame of the strategy demo, as 3,000 units march and mine",
        3000,
        {"hyperview": lambda count: war(count, count // 30)},
        warm_up=10,
    ),
    "strategy-battle": Benchmark(
        "The same, once the armies have met",
        3000,
        {"hyperview": lambda count: war(count, count // 5)},
        warm_up=10,
    ),
    "strategy-order": Benchmark(
        "Its frame in which 1,350 are ordered to march", 3000, {"hyperview": order}, 2, 3
    ),
    "strategy-building": Benchmark(
        "Its frame in which a building is placed", 3000, {"hyperview": building}, 2, 3
    ),
}
_STEADY = ("strategy-march", "strategy-battle")
TARGETS = [
    *(against("pymunk's field of 5,000", it, Figure("field-5k", "pymunk"), 5) for it in _STEADY),
    *(Target("milliseconds at the slowest", 16, Figure(it, name="slowest ms")) for it in _STEADY),
    *(Target("milliseconds", 16, Figure(it)) for it in ("strategy-order", "strategy-building")),
]
