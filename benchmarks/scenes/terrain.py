"""One crater in a small Terrain and in a large one, with the step and the upload that follow."""

import time
from functools import partial
from random import Random
from typing import Any

from catalogue import Benchmark, Figure, Step, Trial, against
from engines import hv, np

VIEW = 512
RADIUS = 30


def carving(side: int, loose: bool) -> Trial:
    """The view is of the middle, which is the same ground whatever the picture's size."""
    from frame_time import time_frame

    scene, random = hv.Scene((VIEW, VIEW)), Random(12)
    gob = hv.Gob(scene.assets.add("ground", _hills(side)), VIEW / 2, VIEW / 2)
    ground, filling = scene.spawn(gob, hv.Terrain(loose)), hv.disc(RADIUS)

    def place() -> tuple[float, float]:
        return random.uniform(50, VIEW - 50), random.uniform(150, VIEW - 50)

    def refill() -> None:
        hv.add_ground(scene, ground, *place(), filling)
        scene.step()
        time_frame(scene)

    def crater() -> dict[str, float]:
        start = time.process_time()
        hv.carve(scene, ground, *place(), RADIUS)
        carved = time.process_time()
        scene.step()
        stepped = time.process_time()
        frame = time_frame(scene).python_seconds
        parts = {"carve ms": carved - start, "step ms": stepped - carved, "frame ms": frame}
        return {"time": stepped - start + frame, **parts}

    return Trial(crater, before=refill)


def _hills(side: int) -> Any:
    from PIL import Image

    offsets = np.arange(side) - side // 2
    pixels = np.random.default_rng(1).integers(80, 160, (side, side, 4), np.uint8)
    pixels[..., 3] = 255 * (offsets[:, None] > -150 + 40 * np.sin(offsets / 60))
    return Image.fromarray(pixels)


def spraying(count: int) -> Trial:
    """A handler or a system makes many small holes near one another."""
    scene, random = hv.Scene((VIEW, VIEW)), Random(12)
    gob = hv.Gob(scene.assets.add("ground", _hills(VIEW)), VIEW / 2, VIEW / 2)
    ground = scene.spawn(gob, hv.Terrain())

    def spray(_: "hv.World") -> None:
        x, y = random.uniform(60, VIEW - 60), random.uniform(160, VIEW - 60)
        for _hole in range(count):
            hv.carve(scene, ground, x + random.uniform(-30, 30), y + random.uniform(-30, 30), 4)

    scene.add_system(spray)
    start = scene.snapshot()
    return Trial(scene.step, partial(scene.restore, start))


def islands(count: int, spawns: bool) -> Step:
    def build() -> "hv.Scene":
        scene = hv.Scene()
        for number in range(count):
            scene.spawn(hv.Gob(hv.disc(20), number % 25 * 50, number // 25 * 50), hv.Terrain())
        scene.step()
        return scene

    return build if spawns else build().step


SCENES = {
    f"carve-{'loose-' * loose}{side}": Benchmark(
        f"A crater in {'loose ' * loose}terrain of {side:,} px",
        side,
        {"hyperview": partial(carving, loose=loose)},
        warm_up=10,
        burst=5,
    )
    for loose in (False, True)
    for side in (512, 4096)
} | {
    "carve-many": Benchmark("50 small holes in one step", 50, {"hyperview": spraying}, 2, 5),
    **{
        name: Benchmark(title, 500, {"hyperview": partial(islands, spawns=spawns)}, 1, 2)
        for name, title, spawns in [
            ("terrains-spawning", "Spawning 500 small Terrains, and a step", True),
            ("terrains", "A step of those", False),
        ]
    },
}
TARGETS = [
    against("the same in 512 px", f"{name}-4096", Figure(f"{name}-512"), 1.3)
    for name in ("carve", "carve-loose")
]
