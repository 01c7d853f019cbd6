"""One crater in a small Terrain and in a large one, with the step and the upload that follow."""

import time
from functools import partial
from random import Random

from catalogue import Benchmark, Figure, Trial, against
from engines import hv, np

VIEW = 512
RADIUS = 30


def carving(side: int, loose: bool) -> Trial:
    """The view is of the middle, which is the same ground whatever the picture's size."""
    from frame_time import time_frame
    from PIL import Image

    offsets = np.arange(side) - side // 2
    pixels = np.random.default_rng(1).integers(80, 160, (side, side, 4), np.uint8)
    pixels[..., 3] = 255 * (offsets[:, None] > -150 + 40 * np.sin(offsets / 60))
    scene, random = hv.Scene((VIEW, VIEW)), Random(12)
    gob = hv.Gob(scene.assets.add("ground", Image.fromarray(pixels)), VIEW / 2, VIEW / 2)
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
}
TARGETS = [
    against("the same in 512 px", f"{name}-4096", Figure(f"{name}-512"), 1.3)
    for name in ("carve", "carve-loose")
]
