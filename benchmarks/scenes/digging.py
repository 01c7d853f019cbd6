"""Building caves, digging in them, and drawing tiles."""

import gc
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

from catalogue import Benchmark, Figure, Step, Target, Trial, against
from engines import hv, np

TILE, WALKERS = 16, 200


def _rock(side: int, share: float) -> Any:
    return np.random.default_rng(0).random((side, side)) < share


def _cave(rock: Any) -> tuple["hv.Scene", "hv.Level"]:
    scene = hv.Scene()
    return scene, hv.build_level(scene, rock, {True: hv.box(TILE, TILE)}, solid=True)


def building(side: int, share: float, steps: int) -> Trial:
    """The last cave is freed first, which is no part of building this one."""
    rock = _rock(side, share)
    return Trial(lambda: _cave(rock)[0].step(steps), gc.collect)


def digging(side: int, share: float, tile: object = None, watched: bool = False) -> Step:
    """A cave that is `watched` has a Grid that is asked, and a snapshot taken, in each step."""
    (scene, level), random = _cave(_rock(side, share)), Random(1)
    grid = level.grid() if watched else None

    def dig() -> None:
        left, top = random.randrange(side - 7), random.randrange(side - 7)
        for cell in range(49):
            level.set_tile((left + cell % 7) * TILE, (top + cell // 7) * TILE, tile)
        scene.step()
        if grid:
            grid.field_of_view((left * TILE, top * TILE), 8 * TILE)
            scene.snapshot()

    return dig


def scrolling(side: int) -> Step:
    scene, random = hv.Scene((1280, 720)), np.random.default_rng(0)
    layers = {str(kinds): random.integers(0, kinds, (side, side)) for kinds in (8, 30, 60)}
    scene.build_level(layers, {n: hv.box(TILE, TILE, (20 * n, 9, 9)) for n in range(8)})

    def frame() -> None:
        scene.camera.x = 640 + scene.steps * 2 % 1000
        scene.step()
        scene.draw()

    return frame


def _errands(rock: Any) -> list[tuple[list[int], list[int]]]:
    cells = Random(2).sample(np.argwhere(~rock.T).tolist(), 2 * min(WALKERS, len(rock)))
    return list(zip(cells[::2], cells[1::2], strict=True))


def among_walkers(side: int, steps: int) -> Trial:
    """They are slow, so that they are all still on their way."""
    rock = _rock(side, 0.2)
    (scene, level), walls = _cave(rock), np.argwhere(rock.T).tolist()
    Random(3).shuffle(walls)
    for errand in _errands(rock):
        start, goal = (((x + 0.5) * TILE, (y + 0.5) * TILE) for x, y in errand)
        scene.spawn(hv.Gob(None, *start), hv.Outline(radius=5), hv.Walker(0.02, goal=goal))

    def dig() -> None:
        x, y = walls.pop()
        level.set_tile(x * TILE, y * TILE, None)
        scene.step(steps)

    return Trial(dig, partial(scene.step, 40))


def tcod_again(side: int) -> Step:
    rock = _rock(side, 0.2)
    finder, errands = import_module("tcod.path").AStar(~rock.T), _errands(rock)
    return lambda: [finder.get_path(*start, *goal) for start, goal in errands]


_DIGS: list[tuple[str, str, dict[str, Any]]] = [
    ("dig", "Digging 7 by 7 tiles of the noisy cave, and a step", {"share": 0.45}),
    ("dig-solid", "The same in solid rock", {"share": 1}),
    ("dig-fill", "Filling 7 by 7 tiles of the cave", {"share": 0.45, "tile": True}),
    (
        "dig-watched",
        "Digging, with a Grid and a snapshot",
        {"share": 0.45, "watched": True},
    ),
]
SCENES = {
    "level-scrolling": Benchmark(
        "A frame of three layers of tiles that scroll", 200, {"hyperview": scrolling}
    ),
    **{
        name: Benchmark(title, side, {"hyperview": partial(building, share=share, steps=n)}, 1, 1)
        for name, title, side, share, n in [
            ("cave-built", "Building a noisy cave of 300 by 300", 300, 0.45, 0),
            ("cave", "The same, and its first step", 300, 0.45, 1),
            ("cave-holes", "The same of 1,000 by 1,000 tiles, a tenth of them holes", 1000, 0.9, 1),
        ]
    },
    **{
        name: Benchmark(title, 300, {"hyperview": partial(digging, **how)}, 2, 5)
        for name, title, how in _DIGS
    },
    **{
        name: Benchmark(
            title, 100, {"hyperview": partial(among_walkers, steps=steps), "tcod": tcod_again}, 2, 3
        )
        for name, title, steps in [
            (
                "dig-walkers",
                "One tile dug among 200 walkers with goals of their own, and a step",
                1,
            ),
            ("dig-walkers-all", "The same, and 20 steps, in which all plan again", 20),
        ]
    },
}
TARGETS = [
    *(Target("milliseconds", 820 / 8, Figure(name)) for name in ("cave-built", "cave")),
    *(Target("milliseconds", 19 / 8, Figure(name)) for name in ("dig", "dig-solid")),
    against("tcod, all 200 again", "dig-walkers", Figure("dig-walkers", "tcod"), 0.2),
]
