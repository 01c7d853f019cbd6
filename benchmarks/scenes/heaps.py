"""Boxes under gravity in a bin, beside bare Box2D: a heap of plain ones, a pile of rigid ones."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from random import Random

import layout
from catalogue import Benchmark, Figure, Step, Trial, against
from engines import hv, pyb2d3
from layout import METRES, STEPS, SUBSTEPS

BOX = 20
"""The side of a box, in pixels."""
PITCH = BOX + 4
GRAVITY = 0.3
FRICTION = 0.3

Place = tuple[float, float]
Wall = tuple[float, float, float, float]


def _bin(count: int, stagger: float) -> tuple[list[Place], list[Wall]]:
    """The boxes' centres, with odd rows moved by `stagger`, and each wall's centre and size."""
    random, columns = Random(3), math.ceil(math.sqrt(count * 2.5))
    boxes = []
    for n in range(count):
        row, column = divmod(n, columns)
        x = (column + 0.5) * PITCH + row % 2 * stagger + random.uniform(-2, 2)
        boxes.append((x, -(row + 0.5) * PITCH))
    width = columns * PITCH + stagger
    walls = [(width / 2, 20.0, width + 80.0, 40.0)]
    return boxes, walls + [(x, -500.0, 40.0, 1000.0) for x in (-20.0, width + 20.0)]


def _stirring(places: list[Place]) -> Iterator[tuple[int, Place] | None]:
    """For each step, None, or a box from the bottom and the place above from which it falls."""
    top = min(y for _, y in places) - 2 * BOX
    for index, (x, _) in cycle(enumerate(places)):
        yield from ((index, (x, top)), None, None)


def _box2d_bin(walls: list[Wall]) -> tuple[pyb2d3.World, pyb2d3.ShapeDef]:
    world = pyb2d3.World(gravity=(0, GRAVITY * STEPS**2 * METRES))
    shape = pyb2d3.shape_def(material=pyb2d3.surface_material(friction=FRICTION, restitution=0))
    for x, y, width, height in walls:
        body = world.create_static_body(position=(x * METRES, y * METRES))
        body.create_shape(shape, pyb2d3.box(width * METRES / 2, height * METRES / 2))
    return world, shape


def heap(count: int, stirred: bool) -> Trial:
    scene, picture = hv.Scene(gravity=(0, GRAVITY)), hv.box(BOX, BOX)
    places, walls = _bin(count, stagger=PITCH / 2)
    for x, y, width, height in walls:
        scene.spawn(hv.Gob(hv.box(width, height), x, y), hv.Physics(math.inf, friction=FRICTION))
    boxes = [(hv.Gob(picture, *at), hv.Physics(restitution=0, friction=FRICTION)) for at in places]
    for gob, physics in boxes:
        scene.spawn(gob, physics)
    stirring = _stirring(places)

    def stir() -> None:
        if stirred and (move := next(stirring)):
            gob, physics = boxes[move[0]]
            (gob.x, gob.y), physics.vx, physics.vy = move[1], 0.0, 0.0

    return Trial(scene.step, stir, lambda: layout.spacing((gob.x, gob.y) for gob, _ in boxes))


def empty_bin(count: int) -> Step:
    scene = hv.Scene(gravity=(0, GRAVITY))
    for x, y, width, height in _bin(count, stagger=0)[1]:
        scene.spawn(hv.Gob(hv.box(width, height), x, y), hv.Physics(math.inf))
    return scene.step


def heap_on_box2d(count: int, stirred: bool) -> Trial:
    places, walls = _bin(count, stagger=PITCH / 2)
    world, shape = _box2d_bin(walls)
    bodies = [
        world.create_dynamic_body(position=(x * METRES, y * METRES), fixed_rotation=True)
        for x, y in places
    ]
    for body in bodies:
        body.create_shape(shape, pyb2d3.box(BOX * METRES / 2, BOX * METRES / 2))
    stirring = _stirring(places)

    def stir() -> None:
        if stirred and (move := next(stirring)):
            body, (x, y) = bodies[move[0]], move[1]
            body.set_transform((x * METRES, y * METRES), 0.0)
            body.linear_velocity, body.awake = (0, 0), True

    def spacing() -> dict[str, float]:
        return layout.spacing((b.position[0] / METRES, b.position[1] / METRES) for b in bodies)

    return Trial(lambda: world.step(1 / STEPS, SUBSTEPS), stir, spacing)


def pile(count: int) -> Step:
    scene = hv.Scene(gravity=(0, GRAVITY))
    places, walls = _bin(count, stagger=0)
    for x, y, width, height in walls:
        scene.spawn(hv.Gob(hv.box(width, height), x, y), hv.RigidBody(hv.BodyKind.STATIC))

    def stay_awake(definition: hv.BodyDefinition) -> None:
        definition.can_sleep = False

    for x, y in places:
        scene.spawn(hv.Gob(hv.box(BOX, BOX), x, y), hv.RigidBody(configure_def=stay_awake))
    return scene.step


def pile_on_box2d(count: int) -> Step:
    places, walls = _bin(count, stagger=0)
    world, shape = _box2d_bin(walls)
    for x, y in places:
        body = world.create_dynamic_body(position=(x * METRES, y * METRES), enable_sleep=False)
        body.create_shape(shape, pyb2d3.box(BOX * METRES / 2, BOX * METRES / 2))
    return lambda: world.step(1 / STEPS, SUBSTEPS)


SCENES = {
    "heap-awake": Benchmark(
        "Heap of 1,000 plain boxes, stirred",
        1000,
        {"hyperview": partial(heap, stirred=True), "box2d": partial(heap_on_box2d, stirred=True)},
        warm_up=150,
    ),
    "heap-at-rest": Benchmark(
        "Heap of 1,000 plain boxes, at rest",
        1000,
        {"hyperview": partial(heap, stirred=False), "box2d": partial(heap_on_box2d, stirred=False)},
        warm_up=400,
    ),
    "heap-absent": Benchmark("The bin alone", 1, {"hyperview": empty_bin}),
    "pile": Benchmark(
        "Pile of 1,000 rigid boxes, awake",
        1000,
        {"hyperview": pile, "box2d": pile_on_box2d},
        warm_up=150,
    ),
}
TARGETS = [
    against("Box2D", "heap-awake", Figure("heap-awake", "box2d"), 2),
    against("the bin alone", "heap-at-rest", Figure("heap-absent"), 1.1),
    against("Box2D", "pile", Figure("pile", "box2d"), 1.5),
]
