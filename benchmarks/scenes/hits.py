"""A step in which thousands of pairs of discs meet, and a handler hears of each."""

from __future__ import annotations

from functools import partial

import layout
from catalogue import Benchmark, Figure, Trial, against
from engines import hv, pymunk

RADIUS, PITCH, SPEED = 4, 40, 1.0
GAP = 3 * SPEED
"""At the start. It is still open after one step, and closes in the next."""


def _pairs(count: int) -> list[tuple[float, float, float]]:
    """The x, y and speed of each disc."""
    return [
        (n % 50 * PITCH + side * (RADIUS + GAP / 2), n // 50 * PITCH, -side * SPEED)
        for n in range(count)
        for side in (-1, 1)
    ]


def on_hyperview(count: int, handlers: int) -> Trial:
    scene, heard = hv.Scene(), list[int]()
    kinds = [type(f"Kind{n}", (), {}) for n in range(handlers + 1)]
    for kind in kinds[1:]:
        scene.on_collision(kinds[0], kind, lambda hit: heard.append(hit.a))
    discs = [(hv.Gob(None, x, y), hv.Physics(), x, vx) for x, y, vx in _pairs(count)]
    for n, (gob, physics, _, vx) in enumerate(discs):
        kind = kinds[0 if vx > 0 else 1 + n // 2 % handlers]
        scene.spawn(gob, physics, hv.Outline(radius=RADIUS), kind())

    def line_up() -> None:
        heard.clear()
        for gob, physics, x, vx in discs:
            gob.x, physics.vx = x, vx
        scene.step()

    return Trial(scene.step, line_up, lambda: {"hits": len(heard)})


def on_pymunk(count: int) -> Trial:
    space, heard, discs = pymunk.Space(), list[object](), []
    for x, y, vx in _pairs(count):
        body = pymunk.Body(1, float("inf"))
        shape = pymunk.Circle(body, RADIUS)
        shape.elasticity, shape.collision_type = 1, 1 if vx > 0 else 2
        space.add(body, shape)
        discs.append((body, x, y, vx))

    def begin(arbiter: pymunk.Arbiter, *_: object) -> bool:
        heard.append(arbiter.shapes[0])
        return True

    space.add_collision_handler(1, 2).begin = begin

    def line_up() -> None:
        heard.clear()
        for body, x, y, vx in discs:
            body.position, body.velocity = (x, y), (layout.STEPS * vx, 0)
        space.step(1 / layout.STEPS)

    return Trial(partial(space.step, 1 / layout.STEPS), line_up, lambda: {"hits": len(heard)})


SCENES = {
    "hits-1": Benchmark(
        "2,000 hits in a step, with one on_collision handler",
        2000,
        {"hyperview": partial(on_hyperview, handlers=1), "pymunk": on_pymunk},
        warm_up=5,
        burst=3,
    ),
    "hits-10": Benchmark(
        "The same, with ten handlers",
        2000,
        {"hyperview": partial(on_hyperview, handlers=10)},
        warm_up=5,
        burst=3,
    ),
}
TARGETS = [against("pymunk", name, Figure("hits-1", "pymunk"), 0.5) for name in SCENES]
