"""Pictures that a new scene needs again, that are replaced, and that are painted on."""

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

import layout
from catalogue import Benchmark, Figure, Step, Target, Trial, against
from engines import hv, np

from scenes.field import field_scene


class NoTextures:
    def create_page(self, size: int) -> int:
        return id(self)

    def write(self, *_: object) -> None:
        pass

    delete_page = write


def drawing(scene: "hv.Scene") -> Callable[[], object]:
    """What makes a frame's vertices and the pixels to upload, with no driver."""
    atlas = import_module("ecs_hyperview.graphics.atlas").Atlas(NoTextures())
    frames_of = import_module("ecs_hyperview.systems.render").frames_of
    build_mesh = import_module("ecs_hyperview.graphics.mesh").build_mesh
    return lambda: (atlas.collect(), [build_mesh(it, atlas, {}) for it in frames_of(scene)])


def _files(count: int) -> list[str]:
    rocks, image, paths = layout.pictures(), import_module("PIL.Image"), []
    for number in range(count):
        paths.append(f"{os.path.dirname(rocks[0])}/large{number}.png")
        image.open(rocks[number % len(rocks)]).resize((96, 96)).rotate(number).save(paths[-1])
    return paths


def next_scene(count: int) -> Step:
    paths = _files(count)

    def build() -> None:
        scene = hv.Scene()
        for number, path in enumerate(paths):
            scene.spawn(hv.Gob(path, 200 * number, 0), hv.Outline())
        scene.step()

    return build


def pygame_next_scene(count: int) -> Step:
    paths, pygame = _files(count), import_module("pygame")
    return lambda: [pygame.mask.from_surface(pygame.image.load(it)).outline() for it in paths]


def replacing(count: int, replaces: bool = True) -> Trial:
    scene, image = field_scene(count), import_module("PIL.Image").new("RGBA", (64, 64), "red")
    scene.spawn(hv.Gob(scene.assets.add("sign", image)))

    def before() -> None:
        scene.draw()
        if replaces:
            scene.assets.add("sign", image)

    return Trial(scene.step, before)


def fog(side: int) -> Step:
    scene, random = hv.Scene(), np.random.default_rng(0)
    scene.assets.add("fog", import_module("PIL.Image").new("RGBA", (side, side), "black"))
    scene.spawn(hv.Gob("fog", scale=4))
    frame = drawing(scene)

    def step() -> Any:
        patch = np.full((16, 16, 4), random.integers(255), np.uint8)
        scene.assets.update("fog", patch, tuple(random.integers(side, size=2).tolist()))
        scene.step()
        return scene.snapshot(), frame()

    return step


SCENES = {
    "next-scene": Benchmark(
        "A new scene with 200 traced pictures of the last",
        200,
        {"hyperview": next_scene, "pygame": pygame_next_scene},
        warm_up=1,
        burst=2,
    ),
    "replacing": Benchmark(
        "The field's step, after a picture is replaced", 1000, {"hyperview": replacing}
    ),
    "replacing-nothing": Benchmark(
        "The same, when none is", 1000, {"hyperview": lambda count: replacing(count, False)}
    ),
    "fog": Benchmark(
        "16 by 16 of a picture of 2,048 by 2,048 change: step, snapshot and frame",
        2048,
        {"hyperview": fog},
    ),
}
TARGETS = [
    Target("milliseconds", 173 / 15, Figure("next-scene")),
    against("no replacing", "replacing", Figure("replacing-nothing"), 1.1),
]
