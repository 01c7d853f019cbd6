"""Walkers that chase one player through a maze, or march among buildings."""

import math
from functools import partial
from random import Random

from catalogue import Benchmark, Figure, Step, Target, Trial, against
from engines import hv

SIDE, TILE, RADIUS = 200, 32, 8


def _maze(random: Random) -> list[list[str]]:
    """A depth-first maze with corridors one cell wide, and a few more gaps to make loops."""
    cells = [["#"] * SIDE for _ in range(SIDE)]
    cells[1][1], trail = ".", [(1, 1)]
    while trail:
        x, y = trail[-1]
        near = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        closed = [(i, j) for i, j in near if min(i, j) > 0 and max(i, j) < SIDE - 1]
        if closed := [(i, j) for i, j in closed if cells[j][i] == "#"]:
            i, j = random.choice(closed)
            cells[j][i] = cells[(y + j) // 2][(x + i) // 2] = "."
            trail.append((i, j))
        else:
            trail.pop()
    for _ in range(5 * SIDE):
        cells[random.randrange(1, SIDE - 2, 2)][random.randrange(2, SIDE - 3, 2)] = "."
    return cells


def chase(count: int, flees: bool) -> Step:
    scene, random, picture = hv.Scene(), Random(12), hv.disc(RADIUS)
    cells = _maze(random)
    hv.build_level(scene, cells, {"#": hv.box(TILE, TILE)}, solid="#")
    spots = [(x, y) for y in range(SIDE) for x in range(SIDE) if cells[y][x] == "."]
    places = [((x + 0.5) * TILE, (y + 0.5) * TILE) for x, y in random.sample(spots, count + 1)]
    middle = (SIDE // 2 + 1.5) * TILE
    walker = hv.Walker(4, goal=places.pop() if flees else None)
    player = scene.spawn(hv.Gob(picture, middle, middle), hv.Outline(radius=RADIUS), walker)
    for place in places:
        scene.spawn(hv.Gob(picture, *place), hv.Outline(radius=RADIUS), hv.Walker(goal=player))
    return scene.step


def _army(count: int) -> tuple["hv.Scene", list[int]]:
    """Walkers in a square, to the left of a level with rocks and 100 spawned buildings."""
    scene, random, picture, side = hv.Scene(), Random(4), hv.disc(7), math.isqrt(count)
    cells = [[x > 45 and random.random() < 0.01 for x in range(SIDE)] for _ in range(SIDE)]
    hv.build_level(scene, cells, {True: hv.box(TILE, TILE)}, solid=True)
    for _ in range(100):
        _build(scene, random)
    places = [(50 + 24 * (i % side), 2500 + 24 * (i // side)) for i in range(count)]
    return scene, [
        scene.spawn(hv.Gob(picture, *at), hv.Outline(radius=7), hv.Walker(2)) for at in places
    ]


def _build(scene: "hv.Scene", random: Random) -> None:
    place = random.uniform(1500, 6000), random.uniform(1500, 5000)
    scene.spawn(hv.Gob(hv.box(64, 64), *place), hv.Physics(math.inf))


def marching(count: int, builds: bool = False) -> Trial:
    scene, army = _army(count)
    scene.march(army, 5500, 3200)
    return Trial(scene.step, partial(_build, scene, Random(5)) if builds else None)


def ordering(count: int) -> Trial:
    (scene, army), random = _army(count), Random(6)

    def order() -> None:
        scene.march(army, random.uniform(3000, 6000), random.uniform(1000, 5400))
        scene.step()

    return Trial(order, partial(scene.step, 10))


SCENES = {
    "walkers-marching": Benchmark(
        "3,000 walkers marching among rocks and buildings",
        3000,
        {"hyperview": marching},
        warm_up=400,
    ),
    "walkers-building": Benchmark(
        "The same, with a building placed in each step",
        3000,
        {"hyperview": partial(marching, builds=True)},
    ),
    "walkers-order": Benchmark(
        "An order to march for 3,000, and its step", 3000, {"hyperview": ordering}, 1, 3
    ),
    "walkers-spread": Benchmark(
        "3,000 walkers chasing a player through a maze",
        3000,
        {"hyperview": partial(chase, flees=True)},
    ),
    "walkers-packed": Benchmark(
        "The same, once they have queued up",
        3000,
        {"hyperview": partial(chase, flees=False)},
        warm_up=2000,
    ),
}
TARGETS = [
    *(
        against("the field of 5,000", name, Figure("field-5k"), 3)
        for name in ("walkers-spread", "walkers-packed")
    ),
    against("pymunk's field of 5,000", "walkers-marching", Figure("field-5k", "pymunk"), 2),
    Target("milliseconds", 16, Figure("walkers-order")),
    Target("milliseconds", 16, Figure("walkers-building")),
]
