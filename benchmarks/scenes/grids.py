"""Paths and sight on a grid of 200 by 200 cells with scattered walls, beside tcod."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import cycle, product
from random import Random
from typing import Any

from catalogue import Benchmark, Figure, Step, against
from engines import hv, np


def ground(side: int, walls: float, shut: bool = False) -> Any:
    """Which cells are open. If it is `shut`, the last corner is walled off."""
    cells = np.random.default_rng(5).random((side, side)) > walls
    cells[:12, :12] = cells[-12:, -12:] = cells[side // 2, side // 2] = True
    if shut:
        cells[-3, -3:] = cells[-3:, -3] = False
    return cells


def path(side: int, shut: bool = False, diagonal: bool = False) -> Step:
    """A cell is written before each search, so that nothing is known from the last."""
    grid = hv.Grid(ground(side, 0.25, shut))

    def step() -> None:
        grid.set_cost(1, 1, 1)
        assert (grid.path((0, 0), (side - 1, side - 1), diagonal=diagonal) is None) == shut

    return step


def tcod_path(side: int, shut: bool = False, diagonal: bool = False) -> Step:
    costs = ground(side, 0.25, shut).astype(np.int8)
    finder = import_module("tcod.path").AStar(costs, diagonal=2**0.5 if diagonal else 0)
    return lambda: finder.get_path(0, 0, side - 1, side - 1)


def tcod_without_cutting(side: int, diagonal: bool) -> Step:
    """Over the same moves as ours. Its AStar cuts corners, and so meets far fewer walls."""
    cells, paths = ground(side, 0.25).astype(np.int8), import_module("tcod.path")
    graph = paths.CustomGraph(cells.shape)
    for y, x in product((-1, 0, 1), repeat=2):
        if x or y:
            beside = np.roll(cells, -y, 0) & np.roll(cells, -x, 1) if x and y else None
            graph.add_edge((y, x), 99 if x and y else 70, cost=cells, condition=beside)
    graph.set_heuristic(cardinal=70, diagonal=99)

    def step() -> None:
        finder = paths.Pathfinder(graph)
        finder.add_root((0, 0))
        assert len(finder.path_to((side - 1, side - 1))) >= side

    return step


def _errands(side: int, kind: str) -> tuple[Any, list[Any]]:
    """Costs, and 20 pairs of open cells, of which some may be cut off from each other."""
    random, costs = np.random.default_rng(9), np.ones((side, side), np.int8)
    if kind == "rooms":
        costs[::10] = costs[:, ::10] = 0
        costs[::10, 5::10] = random.random(costs[::10, 5::10].shape) < 0.7
        costs[5::10, ::10] = random.random(costs[5::10, ::10].shape) < 0.7
    elif kind == "weights":
        costs = random.integers(1, 9, (side, side), np.int8)
    elif kind == "cave":
        costs = (random.random((side, side)) > 0.38).astype(np.int8)
    return costs, random.choice(np.argwhere(costs), (20, 2)).tolist()


def errands(side: int, kind: str) -> Step:
    costs, pairs = _errands(side, kind)
    grid = hv.Grid(costs.T)
    return lambda: [grid.path(start, goal) for start, goal in pairs]


def tcod_errands(side: int, kind: str) -> Step:
    costs, pairs = _errands(side, kind)
    finder = import_module("tcod.path").AStar(costs, diagonal=0)
    return lambda: [finder.get_path(*start, *goal) for start, goal in pairs]


def _eyes(side: int, walks: bool) -> Iterator[tuple[int, int]]:
    """One that `walks` takes a step before each look, to and fro across the grid."""
    places = [*range(side // 4, side * 3 // 4)] if walks else [side // 2]
    return cycle([(x, (x + side // 2) // 2) for x in places + places[::-1]])


def view(side: int, walls: float, walks: bool = False) -> Step:
    grid, eyes = hv.Grid(ground(side, walls)), _eyes(side, walks)
    return lambda: grid.field_of_view(next(eyes), 40)


def tcod_view(side: int, walls: float, walks: bool = False) -> Step:
    cells, compute = ground(side, walls), import_module("tcod.map").compute_fov
    eyes = _eyes(side, walks)
    return lambda: compute(cells, next(eyes)[::-1], 40)


def _lines(side: int) -> list[tuple[tuple[int, int], ...]]:
    pick = partial(Random(3).randrange, side)
    return [((pick(), pick()), (pick(), pick())) for _ in range(1000)]


def sight(side: int) -> Step:
    grid, lines = hv.Grid(ground(side, 0.01)), _lines(side)
    return lambda: [grid.line_of_sight(a, b) for a, b in lines]


def tcod_sight(side: int) -> Step:
    cells, lines, line = ground(side, 0.01), _lines(side), import_module("tcod.los").bresenham
    return lambda: [cells[tuple(line(a, b).T)].all() for a, b in lines]


_ROWS: list[tuple[str, str, Callable[..., Step], Callable[..., Step], dict[str, Any], float]] = [
    ("path", "A path across 200 by 200 cells", path, tcod_path, {}, 0.5),
    (
        "path-diagonal",
        "With diagonals (tcod cuts corners)",
        path,
        tcod_path,
        {"diagonal": True},
        0.5,
    ),
    (
        "path-uncut",
        "The same, if tcod cuts none",
        path,
        tcod_without_cutting,
        {"diagonal": True},
        0.5,
    ),
    (
        "path-none",
        "Without diagonals, to a goal that is walled off",
        path,
        tcod_path,
        {"shut": True},
        0.5,
    ),
    *(
        (
            f"paths-{kind}",
            f"20 paths at random, {title}",
            errands,
            tcod_errands,
            {"kind": kind},
            0.5,
        )
        for kind, title in [
            ("open", "over open ground"),
            ("rooms", "through rooms"),
            ("cave", "in a cave of many parts"),
            ("weights", "over costs from 1 to 8"),
        ]
    ),
    ("view", "A field of view of radius 40", view, tcod_view, {"walls": 0.05}, 1),
    ("view-open", "The same, over open ground", view, tcod_view, {"walls": 0}, 1),
    (
        "view-walking",
        "The same, from an eye that walks",
        view,
        tcod_view,
        {"walls": 0, "walks": True},
        1,
    ),
    ("sight", "1,000 lines of sight", sight, tcod_sight, {}, 1),
]
SCENES = {
    name: Benchmark(
        title, 200, {"hyperview": partial(ours, **how), "tcod": partial(peer, **how)}, warm_up=2
    )
    for name, title, ours, peer, how, _ in _ROWS
}
TARGETS = [against("tcod", name, Figure(name, "tcod"), bound) for name, *_, bound in _ROWS]
