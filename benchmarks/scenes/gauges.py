"""What is drawn afresh in every frame: bars, and the shapes of the Canvas."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import layout
from catalogue import Benchmark, Step, faster_than
from engines import LazyModule, hv

pygame = LazyModule("pygame")

GOLD = (255, 200, 80)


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


def _canvas_calls(count: int) -> dict[str, Callable[[Any], object]]:
    shapes, disc = _pentagons(count), hv.disc(9)
    places = [points[0] for points in shapes]
    return {
        "polygons": lambda it: [it.polygon(points, GOLD) for points in shapes],
        "polylines": lambda it: [it.polyline(points, GOLD, width=2) for points in shapes],
        "lines": lambda it: [it.line((x, y), (x + 20, y + 9), GOLD, width=2) for x, y in places],
        "rects": lambda it: [it.rect(x, y, x + 18, y + 18, "gold") for x, y in places],
        "circles": lambda it: [it.circle(x, y, 9, GOLD, z=1) for x, y in places],
        "arcs": lambda it: [it.arc(x, y, 9, 0, 4, GOLD, width=2) for x, y in places],
        "pictures": lambda it: [it.picture(disc, x, y) for x, y in places],
        "texts": lambda it: [it.text(int(x), x, y, color=GOLD) for x, y in places],
    }


def on_canvas(kind: str, count: int) -> Step:
    scene, draw = hv.Scene(layout.SCREEN), _canvas_calls(count)[kind]
    canvas = scene.resource(hv.Canvas)
    scene.add_system(lambda _: draw(canvas))
    return _frame(scene)


def on_pygame(kind: str, count: int) -> Step:
    pygame.font.init()
    it, shapes, draw = pygame.Surface(layout.SCREEN), _pentagons(count), pygame.draw
    places, disc = [points[0] for points in shapes], pygame.Surface((18, 18), pygame.SRCALPHA)
    render = pygame.font.Font(pygame.font.get_default_font(), 20).render
    draw.circle(disc, "white", (9, 9), 9)
    return {
        "polygons": lambda: [draw.polygon(it, GOLD, points) for points in shapes],
        "polylines": lambda: [draw.lines(it, GOLD, False, points, 2) for points in shapes],
        "lines": lambda: [draw.line(it, GOLD, (x, y), (x + 20, y + 9), 2) for x, y in places],
        "rects": lambda: [draw.rect(it, "gold", (x, y, 18, 18)) for x, y in places],
        "circles": lambda: [draw.circle(it, GOLD, (x, y), 9) for x, y in places],
        "arcs": lambda: [draw.arc(it, GOLD, (x, y, 18, 18), 0, 4, 2) for x, y in places],
        "pictures": lambda: [it.blit(disc, (x, y)) for x, y in places],
        "texts": lambda: [it.blit(render(str(int(x)), True, GOLD), (x, y)) for x, y in places],
    }[kind]


def empty(labels: int) -> Step:
    scene = hv.Scene(layout.SCREEN)
    for _ in range(labels):
        scene.label(lambda: f"Step {scene.steps}", 10, 10)
    return _frame(scene)


_KINDS = ("polygons", "polylines", "lines", "rects", "circles", "arcs", "pictures", "texts")
SCENES = {
    "frame-empty": Benchmark("An empty frame", 0, {"hyperview": empty}, warm_up=20),
    "frame-label": Benchmark("Frame with one changing label", 1, {"hyperview": empty}, warm_up=20),
    "bars": Benchmark(
        "Frame with 2,000 bars", 2000, {"hyperview": bars, "pygame": bars_on_pygame}, 3, 4
    ),
    **{
        f"canvas-{kind}": Benchmark(
            f"Frame with 1,000 Canvas {kind}",
            1000,
            {"hyperview": partial(on_canvas, kind), "pygame": partial(on_pygame, kind)},
            warm_up=5,
            burst=6,
        )
        for kind in _KINDS
    },
}
TARGETS = [
    faster_than("pygame", "bars", 2),
    *(faster_than("pygame", f"canvas-{kind}", 1) for kind in _KINDS),
]
