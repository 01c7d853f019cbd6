"""Inelastic bodies that are steered into one another in every step. The steering is not timed."""

from __future__ import annotations

import math
from functools import partial
from random import Random

import layout
from catalogue import Benchmark, Figure, Target, Trial, against
from engines import hv, pymunk
from layout import STEPS

SPEED = 1.5
"""Pixels per step, toward the origin."""
RADIUS = 8
BOX = 20


def _crowd(count: int) -> list[tuple[float, float]]:
    """The places of a loose hexagonal grid that are nearest to the origin, but for the origin."""
    random, pitch, reach = Random(9), 2.5 * RADIUS, math.isqrt(count) + 1
    steps = range(-reach, reach + 1)
    grid = [((i + j % 2 / 2) * pitch, j * pitch * math.sqrt(0.75)) for i in steps for j in steps]
    grid.sort(key=lambda place: math.hypot(*place))
    return [(x + random.uniform(-1, 1), y + random.uniform(-1, 1)) for x, y in grid[1 : count + 1]]


def _inward(x: float, y: float, speed: float) -> tuple[float, float]:
    scale = -speed / (math.hypot(x, y) or 1)
    return x * scale, y * scale


def _steer(walkers: list[tuple[hv.Gob, hv.Physics]]) -> None:
    for gob, physics in walkers:
        physics.vx, physics.vy = _inward(gob.x, gob.y, SPEED)


def discs(count: int) -> Trial:
    scene, picture = hv.Scene(), hv.disc(RADIUS)
    scene.spawn(hv.Gob(picture), hv.Outline(radius=RADIUS), hv.Physics(math.inf, restitution=0))
    walkers = [(hv.Gob(picture, x, y), hv.Physics(restitution=0)) for x, y in _crowd(count)]
    for gob, physics in walkers:
        scene.spawn(gob, hv.Outline(radius=RADIUS), physics)
    return Trial(
        scene.step,
        before=partial(_steer, walkers),
        figures=lambda: layout.spacing((gob.x, gob.y) for gob, _ in walkers),
    )


def discs_on_pymunk(count: int) -> Trial:
    space, bodies = pymunk.Space(), [pymunk.Body(1, math.inf) for _ in range(count)]
    space.add(pymunk.Circle(space.static_body, RADIUS))
    for body, place in zip(bodies, _crowd(count), strict=True):
        body.position = place
        space.add(body, pymunk.Circle(body, RADIUS))

    def steer() -> None:
        for body in bodies:
            x, y = body.position
            body.velocity = _inward(x, y, SPEED * STEPS)

    return Trial(
        lambda: space.step(1 / STEPS),
        before=steer,
        figures=lambda: layout.spacing(body.position for body in bodies),
    )


def boxes(count: int, distance: float) -> Trial:
    """They walk from all sides at one more box, which they can push and which pushes back."""
    scene, picture = hv.Scene(), hv.box(BOX, BOX)
    turns = [0.2 + n * math.tau / count for n in range(count)]
    places = [(0.0, 0.0)] + [(distance * math.cos(t), distance * math.sin(t)) for t in turns]
    walkers = [(hv.Gob(picture, x, y), hv.Physics(restitution=0)) for x, y in places]
    for gob, physics in walkers:
        scene.spawn(gob, physics)
    return Trial(scene.step, before=partial(_steer, walkers))


SCENES = {
    "discs": Benchmark(
        "2,000 packed discs", 2000, {"hyperview": discs, "pymunk": discs_on_pymunk}, warm_up=350
    ),
    "pressing": Benchmark(
        "Three boxes pressing on a fourth", 3, {"hyperview": partial(boxes, distance=50)}, burst=30
    ),
    "apart": Benchmark(
        "The same four, apart", 3, {"hyperview": partial(boxes, distance=100_000)}, burst=30
    ),
}
TARGETS = [
    against("pymunk", "discs", Figure("discs", "pymunk"), 0.5),
    Target("median spacing in pixels", 14, Figure("discs", name="spacing px"), at_least=True),
    against("the same four apart", "pressing", Figure("apart"), 1.5),
]
