"""Walkers that chase one player through a maze of 200 by 200 cells."""

from functools import partial
from random import Random

from catalogue import Benchmark, Figure, Step, against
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


SCENES = {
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
TARGETS = [against("the field of 5,000", name, Figure("field-5k"), 3) for name in SCENES]
