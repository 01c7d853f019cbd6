"""Spawning rigid boxes into a running scene, with their first step."""

from typing import Any

from catalogue import Benchmark, Figure, Trial, against
from engines import hv, pymunk


def _places(count: int) -> list[tuple[int, int]]:
    return [(30 * (number % 20), 30 * (number // 20)) for number in range(count)]


def on_hyperview(count: int) -> Trial:
    scene, made = hv.Scene(gravity=(0, 0.3)), list[int]()
    scene.spawn(hv.Gob(hv.box(20, 20), -500, 0), hv.RigidBody(), hv.Physics(gravity_scale=0))

    def clear() -> None:
        while made:
            scene.despawn(made.pop())
        scene.step(2)

    def spawn() -> None:
        made.extend(
            scene.spawn(hv.Gob(hv.box(20, 20), *it), hv.RigidBody()) for it in _places(count)
        )
        scene.step()

    return Trial(spawn, clear)


def on_pymunk(count: int) -> Trial:
    space, made = pymunk.Space(), list[Any]()
    space.gravity = 0, 1000

    def clear() -> None:
        space.remove(*made)
        made.clear()

    def spawn() -> None:
        for place in _places(count):
            body = pymunk.Body(1, pymunk.moment_for_box(1, (20, 20)))
            body.position = place
            made.extend((body, pymunk.Poly.create_box(body, (20, 20))))
            space.add(*made[-2:])
        space.step(1 / 60)

    return Trial(spawn, clear)


SCENES = {
    "rigid-spawn": Benchmark(
        "Spawning 200 rigid boxes, and their step",
        200,
        {"hyperview": on_hyperview, "pymunk": on_pymunk},
        warm_up=2,
        burst=2,
    )
}
TARGETS = [against("pymunk", "rigid-spawn", Figure("rigid-spawn", "pymunk"), 1)]
