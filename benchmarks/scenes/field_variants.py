"""The field with one thing added, to show what that thing costs."""

import math
from functools import partial
from random import Random

import layout
from catalogue import Benchmark, Figure, Step, Target, Trial, against
from engines import hv

from scenes.field import field_scene, spawn_rock


def spinning(count: int) -> Step:
    return field_scene(count, spin=0.03).step


def churn(count: int) -> Step:
    scene, random = field_scene(count), Random(5)
    rocks = [entity for entity, _ in scene.query(hv.Gob)]

    @scene.add_system
    def replace_twenty(scene: hv.Scene) -> None:
        for index in random.sample(range(count), min(20, count)):
            gob = scene.get(rocks[index], hv.Gob)
            scene.despawn(rocks[index])
            rocks[index] = spawn_rock(scene, layout.rock_at(random, gob.x, gob.y))

    return scene.step


def bystanders(count: int) -> Step:
    scene = field_scene(count)
    for rock in layout.on_screen(20 * count):
        scene.spawn(hv.Gob(layout.pictures()[rock.kind], rock.x, rock.y))
    return scene.step


def walls(count: int) -> Step:
    scene, tile = field_scene(count), hv.box(32, 32)
    for n in range(10 * count):
        scene.spawn(hv.Gob(tile, n % 100 * 32, -2000 - n // 100 * 32), hv.Physics(math.inf))
    return scene.step


def sorted_by_hand(count: int) -> Trial:
    """A frame, without the rasteriser, after the game has written each rock's `z`."""
    scene = field_scene(count)

    def sort() -> None:
        for _, gob in scene.query(hv.Gob):
            gob.z = gob.y

    def frame() -> None:
        scene.step()
        scene.draw()

    return Trial(frame, sort)


def outliers(count: int, mass: float) -> Step:
    """A wall of a million pixels, and a bullet fired anew in each step, 1,000 pixels far."""
    scene, side = field_scene(count), math.sqrt(count) * layout.PITCH
    scene.spawn(hv.Gob(hv.box(1e6, 40), 0, -60), hv.Physics(math.inf))
    gob, physics = hv.Gob(hv.box(4, 4)), hv.Physics(mass)
    scene.spawn(gob, physics, hv.Outline())
    random = Random(6)

    @scene.add_system
    def fire_again(scene: hv.Scene) -> None:
        turn = random.uniform(0, math.tau)
        gob.x, gob.y = random.uniform(0, side), random.uniform(0, side)
        physics.vx, physics.vy = 1000 * math.cos(turn), 1000 * math.sin(turn)

    return scene.step


SCENES = {
    "churn": Benchmark("Field, 5,000, 20 spawns and despawns a step", 5000, {"hyperview": churn}),
    "spinning": Benchmark("Field, 5,000, every rock spinning", 5000, {"hyperview": spinning}),
    "bystanders": Benchmark(
        "Field, 1,000, among 20,000 still Gobs", 1000, {"hyperview": bystanders}
    ),
    "walls": Benchmark("Field, 1,000, with 10,000 far walls", 1000, {"hyperview": walls}),
    "write-z": Benchmark(
        "Field, 5,000, a frame after writing each z", 5000, {"hyperview": sorted_by_hand}
    ),
    "outliers-pierce": Benchmark(
        "Field, 5,000, a huge wall and a piercing bullet",
        5000,
        {"hyperview": partial(outliers, mass=0)},
    ),
    "outliers-bounce": Benchmark(
        "Field, 5,000, a huge wall and a bouncing bullet",
        5000,
        {"hyperview": partial(outliers, mass=0.001)},
    ),
}
TARGETS = [
    against("the field alone", "churn", Figure("field-5k"), 1.5),
    against("the field alone", "spinning", Figure("field-5k"), 1.5),
    against("the field alone", "bystanders", Figure("field-1k"), 1.2),
    against("the field alone", "walls", Figure("field-1k"), 1.05),
    Target("milliseconds", 1.7, Figure("write-z")),
    against("the field alone", "outliers-pierce", Figure("field-5k"), 1.3),
    against("the field alone", "outliers-bounce", Figure("field-5k"), 1.3),
]
