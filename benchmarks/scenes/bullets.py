"""Sensor bullets that fly among still rocks, and meet only those."""

from __future__ import annotations

import math
from random import Random

import layout
from catalogue import Benchmark, Figure, Step, against
from engines import hv

LIFE = 200
"""Steps."""
SPEED = 6
ARENA = 2
"""How many screens wide and high the stream is fired over."""


def _targets(count: int, spread: float) -> hv.Scene:
    scene = hv.Scene(layout.SCREEN)
    for rock in layout.on_screen(count):
        gob = hv.Gob(layout.pictures()[rock.kind], spread * rock.x, spread * rock.y)
        gob.angle = rock.angle
        scene.spawn(gob, hv.Outline(), hv.Filter(1, mask=2))
    return scene


def wrapping(count: int) -> Step:
    scene, random = _targets(count // 10, 1), Random(7)
    for rock in layout.field(count):
        gob = hv.Gob(hv.box(4, 4), *(random.uniform(0, side) for side in layout.SCREEN))
        physics = hv.Physics(0, vx=5 * rock.vx, vy=5 * rock.vy)
        scene.spawn(gob, hv.Outline(), physics, hv.Filter(2, mask=1), hv.Boundary(hv.Edge.WRAP))
    return scene.step


def stream(count: int) -> Step:
    """As many are fired in each step as run out of Lifetime."""
    scene, random, picture = _targets(count // 25, ARENA), Random(10), hv.box(4, 4)

    @scene.add_system
    def fire(scene: hv.Scene) -> None:
        for _ in range(math.ceil(count / LIFE)):
            turn = random.uniform(0, math.tau)
            x, y = (random.uniform(0, ARENA * side) for side in layout.SCREEN)
            scene.spawn(
                hv.Gob(picture, x, y),
                hv.Outline(),
                hv.Physics(0, vx=SPEED * math.cos(turn), vy=SPEED * math.sin(turn)),
                hv.Filter(2, mask=1),
                hv.Lifetime(LIFE / layout.STEPS),
            )

    return scene.step


SCENES = {
    "bullets-wrap": Benchmark(
        "2,000 sensor bullets among 200 rocks", 2000, {"hyperview": wrapping}
    ),
    "bullets-stream": Benchmark(
        "5,000 sensor bullets, 25 born and 25 dying a step",
        5000,
        {"hyperview": stream},
        warm_up=LIFE + 20,
    ),
}
TARGETS = [against("the field of 5,000", "bullets-stream", Figure("field-5k"), 1)]
