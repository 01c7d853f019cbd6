"""Asking what is where, among 2,000 units that have all moved since the last batch."""

import math
from collections.abc import Callable
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

from catalogue import Benchmark, Figure, Target, Trial, against
from engines import hv, np, pymunk

RADIUS = 8
ASKED = 100


def _places(count: int, seed: int = 3) -> list[tuple[float, float]]:
    random, side = Random(seed), 40 * math.sqrt(count)
    return [(random.uniform(0, side), random.uniform(0, side)) for _ in range(count)]


def _units(count: int) -> Any:
    scene, random = hv.Scene(), Random(4)
    scene.label("Gold", 10, 10)
    for x, y in _places(count):
        physics = hv.Physics(vx=random.uniform(-1, 1), vy=random.uniform(-1, 1))
        scene.spawn(
            hv.Gob(hv.disc(RADIUS), x, y), hv.Outline(radius=RADIUS), physics, hv.Pickable()
        )
    return scene


def _space(count: int) -> Any:
    space, random = pymunk.Space(), Random(4)
    for place in _places(count):
        body = pymunk.Body(1, 1)
        body.position, body.velocity = place, (random.uniform(-1, 1), random.uniform(-1, 1))
        space.add(body, pymunk.Circle(body, RADIUS))
    return space


def picks(count: int) -> Trial:
    scene, points = _units(count), _places(count, 5)[:ASKED]
    return Trial(lambda: [scene.pick(x, y) for x, y in points], scene.step)


def hovered(count: int) -> Trial:
    """The pointer is always on a unit, which is the slower case."""
    scene = _units(count)
    gob = next(iter(scene.query(hv.Gob, hv.Pickable)))[1]

    def point() -> None:
        scene.input.move_pointer(*scene.camera.to_hud(gob.x, gob.y), screen=True)
        scene.step()

    return Trial(lambda: [scene.input.hovered for _ in range(ASKED)], point)


def pymunk_picks(count: int) -> Trial:
    space, points, anything = _space(count), _places(count, 5)[:ASKED], pymunk.ShapeFilter()
    return Trial(
        lambda: [space.point_query_nearest(it, 0, anything) for it in points],
        partial(space.step, 1),
    )


def areas(count: int) -> Trial:
    scene, box = _units(count), import_module("shapely").box
    boxes = [box(x, y, x + 100, y + 100) for x, y in _places(count, 5)[:ASKED]]
    return Trial(lambda: [scene.overlapping(it) for it in boxes], scene.step)


def pymunk_areas(count: int) -> Trial:
    space, body = _space(count), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    boxes = [
        pymunk.Poly(body, [(x, y), (x + 100, y), (x + 100, y + 100), (x, y + 100)])
        for x, y in _places(count, 5)[:ASKED]
    ]
    return Trial(lambda: [space.shape_query(it) for it in boxes], partial(space.step, 1))


def _armies(count: int, apart: float) -> tuple[Any, Callable[[], None]]:
    """(2, n, 2) The places of two sides, and what moves them."""
    places = np.array(_places(count // 2 * 2)).reshape(2, -1, 2)
    places[1, :, 0] += apart
    speeds = np.random.default_rng(1).uniform(-1.5, 1.5, places.shape)
    return places, lambda: np.add(places, speeds, out=places)


def nearest(count: int, apart: float = 0, one_by_one: bool = False) -> Trial:
    scene, (places, move) = hv.Scene(), _armies(count, apart)
    sides = [type(name, (), {}) for name in ("Red", "Blue")]
    for side, own in zip(sides, places, strict=True):
        for x, y in own.tolist():
            scene.spawn(hv.Gob(None, x, y), side())

    def march() -> None:
        move()
        for side, own in zip(sides, places, strict=True):
            scene.query(hv.Gob, side).write(hv.Gob, x=own[:, 0], y=own[:, 1])

    def ask() -> None:
        for side, foes, own in zip(sides, sides[::-1], places, strict=True):
            if one_by_one:
                for _, gob, _ in scene.query(hv.Gob, side):
                    scene.nearest(gob.x, gob.y, foes)
            else:
                scene.nearest(own[:, 0], own[:, 1], foes)

    return Trial(ask, march)


def scipy_nearest(count: int, apart: float = 0, one_by_one: bool = False) -> Trial:
    tree, (places, move) = import_module("scipy.spatial").KDTree, _armies(count, apart)
    return Trial(lambda: [tree(places[1 - n]).query(places[n]) for n in (0, 1)], move)


def _nearest(title: str, **how: Any) -> Benchmark:
    builders = {"hyperview": partial(nearest, **how), "scipy": partial(scipy_nearest, **how)}
    return Benchmark(title, 1400, builders)


SCENES = {
    "picks": Benchmark(
        "100 picks among 2,000 circles", 2000, {"hyperview": picks, "pymunk": pymunk_picks}
    ),
    "hovered": Benchmark("100 reads of hovered, among them", 2000, {"hyperview": hovered}),
    "areas": Benchmark(
        "100 overlapping boxes, among them", 2000, {"hyperview": areas, "pymunk": pymunk_areas}
    ),
    "nearest": _nearest("The nearest enemy of each of 1,400 units"),
    "nearest-apart": _nearest("The same, of armies that are far apart", apart=3000),
    "nearest-loop": _nearest("The same, asked in a plain loop", one_by_one=True),
}
TARGETS = [
    Target("ms for 100", 2, Figure("picks")),
    Target("ms for 100", 2, Figure("hovered")),
    against("pymunk's shape query", "areas", Figure("areas", "pymunk"), 1),
    *(
        against("scipy's KDTree", it, Figure(it, "scipy"), 0.5)
        for it in ("nearest", "nearest-apart")
    ),
]
