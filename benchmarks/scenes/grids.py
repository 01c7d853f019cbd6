"""Paths and sight on a grid of 200 by 200 cells with scattered walls, beside tcod."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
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


def view(side: int, walls: float) -> Step:
    grid = hv.Grid(ground(side, walls))
    return lambda: grid.field_of_view((side // 2, side // 2), 40)


def tcod_view(side: int, walls: float) -> Step:
    cells, compute = ground(side, walls), import_module("tcod.map").compute_fov
    return lambda: compute(cells, (side // 2, side // 2), 40)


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
    ("path-none", "The same, to a goal that is walled off", path, tcod_path, {"shut": True}, 0.5),
    ("view", "A field of view of radius 40", view, tcod_view, {"walls": 0.05}, 1),
    ("view-open", "The same, over open ground", view, tcod_view, {"walls": 0}, 1),
    ("sight", "1,000 lines of sight", sight, tcod_sight, {}, 1),
]
SCENES = {
    name: Benchmark(
        title, 200, {"hyperview": partial(ours, **how), "tcod": partial(peer, **how)}, warm_up=2
    )
    for name, title, ours, peer, how, _ in _ROWS
}
TARGETS = [against("tcod", name, Figure(name, "tcod"), bound) for name, *_, bound in _ROWS]
