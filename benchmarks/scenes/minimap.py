"""Frames that show a whole battlefield: 200 by 200 tiles, and units."""

from functools import partial
from random import Random

from catalogue import Benchmark, Figure, Step, Target, Trial
from engines import hv, np

from scenes.pictures import drawing

SIDE, TILE = 200, 16


def _field() -> "hv.Scene":
    scene, cells = hv.Scene(), np.random.default_rng(0).integers(12, size=(SIDE, SIDE))
    hv.build_level(scene, cells, {n: hv.disc(TILE / 2, (20 * n, 150, 60)) for n in range(12)})
    return scene


def far_tiles(_: int) -> Step:
    scene = _field()
    scene.camera.zoom, frame = 0.25, drawing(scene)

    def scroll() -> None:
        scene.camera.x = scene.camera.y = 1000 + (scene.camera.x + 7) % 1000
        frame()

    return scroll


def minimap(count: int, icons: bool = False) -> Trial:
    scene, random, side = _field(), Random(1), SIDE * TILE
    for _ in range(count):
        gob = hv.Gob(hv.disc(6), random.uniform(0, side), random.uniform(0, side))
        scene.spawn(gob, hv.Physics(0, vx=0.1), hv.Icon("red"), hv.YSort())
    view = hv.View((200, 200), x=side / 2, y=side / 2, zoom=200 / side, icons=icons)
    scene.spawn(hv.Gob(None, 690, 490), hv.Hud(), view)
    return Trial(drawing(scene), scene.step)


SCENES = {
    "far-tiles": Benchmark("A tile map at zoom 0.25", SIDE, {"hyperview": far_tiles}, 5),
    "minimap": Benchmark("A frame with a minimap of 2,000 units", 2000, {"hyperview": minimap}, 5),
    "minimap-icons": Benchmark(
        "The same, as icons", 2000, {"hyperview": partial(minimap, icons=True)}, 5
    ),
}
TARGETS = [
    Target("milliseconds", 17 / 8, Figure("far-tiles")),
    *(Target("milliseconds", 19 / 8, Figure(name)) for name in ("minimap", "minimap-icons")),
]
