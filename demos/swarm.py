"""Five thousand sprites ride a current and flee the pointer, steered as arrays.

Play it with `hyperview demo swarm`. Hold the left button to draw them in instead.
"""

import colorsys
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import ecs_hyperview as hv

COUNT = 5000


@dataclass(slots=True)
class Fish:
    lane: float
    """The distance from the centre at which it likes to swim, in pixels."""


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=Path(__file__).parent / "assets", title="Swarm", seed=seed)
    scene.spawn(hv.Gob("stars.png", 400, 300, z=-1))
    scene.label("They flee the pointer. Hold the left button to draw them in.", 16, 14)
    for _ in range(COUNT):
        lane, angle = scene.random.triangular(40, 290, 230), scene.random.uniform(0, math.tau)
        red, green, blue = (round(255 * v) for v in colorsys.hsv_to_rgb(lane / 330, 0.6, 1))
        x, y = 400 + 1.3 * lane * hv.math.cos(angle), 310 + 0.95 * lane * hv.math.sin(angle)
        gob = hv.Gob(hv.disc(2), x, y, width=9, height=2.5, tint=(red, green, blue), opacity=0.8)
        scene.spawn(gob, Fish(lane))

    @scene.add_system
    def swim(world: hv.World) -> None:
        school = world.query(hv.Gob, Fish)
        x, y, angle = school.read(hv.Gob, "x", "y", "angle")
        (lane,) = school.read(Fish, "lane")

        # Points and directions are complex numbers: multiplying by 1j is a quarter turn.
        out = (x - 400) / 1.3 + 1j * (y - 310) / 0.95
        ripple = 1 + 0.12 * hv.math.sin(5 * hv.math.phase(out) + world.steps / 40)
        radius = hv.math.length(out)
        wish = (1j * out + out * (lane * ripple - radius) / 30) / np.maximum(radius, 1e-9)
        away = x + 1j * y - complex(*scene.input.pointer)
        fear = -0.08 if scene.input.held("mouse_left") else 0.3
        wish += fear * away * hv.math.exp(-np.square(hv.math.length(away) * fear / 18))

        angle = hv.math.phase(hv.math.rect(1, angle) + 0.2 * wish)
        move = hv.math.rect(2.5, angle)
        school.write(hv.Gob, x=x + move.real, y=y + move.imag, angle=angle)

    scene.register(Fish)
    return scene


def pilot(scene: hv.Scene) -> None:
    """Stirs the swarm."""

    @scene.add_system
    def stir(world: hv.World) -> None:
        angle = -scene.steps / 110
        scene.input.move_pointer(400 + 230 * hv.math.cos(angle), 310 + 170 * hv.math.sin(angle))


if __name__ == "__main__":
    build().run(pilot=pilot)
