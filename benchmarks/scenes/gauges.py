"""What is drawn afresh in every frame: bars, and the shapes of the Canvas."""

from __future__ import annotations

import math
import time

import layout
from catalogue import Benchmark, Step, faster_than
from engines import LazyModule, hv

pygame = LazyModule("pygame")


def _frame(scene: hv.Scene) -> Step:
    """A step and the gathering of what to draw, without the rasteriser."""
    from frame_time import time_frame

    def frame() -> dict[str, float]:
        start = time.process_time()
        scene.step()
        return {"time": time.process_time() - start + time_frame(scene)[0]}

    return frame


def bars(count: int) -> Step:
    scene, picture = hv.Scene(layout.SCREEN), hv.box(12, 12)
    for it in layout.on_screen(count):
        entity = scene.spawn(hv.Gob(picture, it.x, it.y))
        scene.add(entity, hv.HitPoints(1 + entity % 10, maximum=10), hv.Bar())
    return _frame(scene)


def bars_on_pygame(count: int) -> Step:
    screen, places = pygame.Surface(layout.SCREEN), layout.on_screen(count)

    def frame() -> None:
        for number, it in enumerate(places):
            pygame.draw.rect(screen, (60, 60, 60), (it.x, it.y, 12, 5))
            pygame.draw.rect(screen, (90, 210, 90), (it.x, it.y, 1.2 * (1 + number % 10), 5))

    return frame


def _pentagons(count: int) -> list[list[tuple[float, float]]]:
    turns = [math.tau * corner / 5 for corner in range(5)]
    return [
        [
            (it.x + 9 * math.cos(it.angle + turn), it.y + 9 * math.sin(it.angle + turn))
            for turn in turns
        ]
        for it in layout.on_screen(count)
    ]


def polygons(count: int) -> Step:
    scene, shapes = hv.Scene(layout.SCREEN), _pentagons(count)
    canvas = scene.resource(hv.Canvas)

    @scene.add_system
    def draw(_: hv.Scene) -> None:
        for points in shapes:
            canvas.polygon(points, (255, 200, 80))

    return _frame(scene)


def polygons_on_pygame(count: int) -> Step:
    screen, shapes = pygame.Surface(layout.SCREEN), _pentagons(count)
    return lambda: [pygame.draw.polygon(screen, (255, 200, 80), points) for points in shapes]


SCENES = {
    "bars": Benchmark(
        "Frame with 2,000 bars",
        2000,
        {"hyperview": bars, "pygame": bars_on_pygame},
        warm_up=3,
        burst=4,
    ),
    "polygons": Benchmark(
        "Frame with 1,000 Canvas polygons",
        1000,
        {"hyperview": polygons, "pygame": polygons_on_pygame},
        warm_up=3,
        burst=4,
    ),
}
TARGETS = [faster_than("pygame", "bars", 2), faster_than("pygame", "polygons", 1)]
