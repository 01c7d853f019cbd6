import copy
import heapq
import math
import random
from itertools import pairwise

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.levels.pathfinding.grid import Grid

STRAIGHT = [(1, 0), (0, 1), (-1, 0), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def steps_from(costs, x, y, diagonal):
    """Returns the cost of each legal step from a cell."""
    padded = np.pad(costs, 1)
    return {
        (x + dx, y + dy): padded[y + dy + 1, x + dx + 1] * math.hypot(dx, dy)
        for dx, dy in STRAIGHT + DIAGONAL * diagonal
        if padded[y + dy + 1, x + dx + 1]
        and padded[y + 1, x + dx + 1]
        and padded[y + dy + 1, x + 1]
    }


def dijkstra(costs, start, goal, diagonal):
    waiting, done = [(0.0, start)], set()
    while waiting:
        cost, cell = heapq.heappop(waiting)
        if cell == goal:
            return cost
        if cell not in done:
            done.add(cell)
            for neighbour, step in steps_from(costs, *cell, diagonal).items():
                heapq.heappush(waiting, (cost + step, neighbour))
    return None


@pytest.mark.parametrize("diagonal", [False, True])
def test_paths_are_legal_and_as_cheap_as_dijkstras(diagonal):
    chance, found = random.Random(1), 0
    for _ in range(60):
        costs = np.reshape(chance.choices([0, 0.25, 1, 1, 6], k=80), (8, 10))
        costs[0, 0] = costs[7, 9] = 1
        path = Grid(costs).path((0.5, 0.5), (9.5, 7.5), diagonal=diagonal)
        best = dijkstra(costs, (0, 0), (9, 7), diagonal)
        assert (path is None) == (best is None)
        if path:
            found += 1
            cells = [(int(x), int(y)) for x, y in path]
            assert (cells[0], cells[-1]) == ((0, 0), (9, 7))
            paid = sum(steps_from(costs, *a, diagonal)[b] for a, b in pairwise(cells))
            assert paid == pytest.approx(best)
    assert 20 < found < 60


def test_positions_are_scene_pixels():
    grid = Grid([[1, 0, 1], [1, 1, 1]], (10, 20), origin=(-30, 100))
    assert grid.path((-29, 101), (-1, 119)) == [
        (-25, 110),
        (-25, 130),
        (-15, 130),
        (-5, 130),
        (-5, 110),
    ]
    assert (grid.cell(-31, 120), grid.center(-11, 100)) == ((-1, 1), (-15, 110))
    assert [grid.walkable(x, 100) for x in (-31, -30, -20, -10, 0)] == [0, 1, 0, 1, 0]


def test_a_blocked_cell_cuts_the_path_but_lets_a_walker_out():
    grid = Grid([[1, 1, 1]])
    grid.set_cost(1, 0, 0)
    assert grid.path((0, 0), (2, 0)) is None
    assert grid.path((0, 0), (1, 0)) is None
    assert grid.path((1, 0), (2, 0)) == [(1.5, 0.5), (2.5, 0.5)]
    assert grid.path((2, 0), (2, 0)) == [(2.5, 0.5)]
    assert grid.path((-1, 0), (0, 0)) is None


def test_the_choice_among_equal_paths_depends_only_on_the_costs():
    used, fresh = Grid(np.ones((9, 9))), Grid(np.ones((9, 9)))
    used.set_cost(4, 4, 0.01)
    assert (4.5, 4.5) in used.path((0, 0), (8, 8))
    used.set_cost(4, 4, 1)
    assert used.path((0, 0), (8, 8)) == fresh.path((0, 0), (8, 8))


def test_a_million_open_cells():
    assert len(Grid(np.ones((1000, 1000))).path((0, 0), (999, 999))) == 1999


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Grid([]),
        lambda: Grid([[1], [1, 1]]),
        lambda: Grid([[-1]]),
        lambda: Grid([[math.nan]]),
        lambda: Grid([[1]], 0),
        lambda: Grid([[1]]).set_cost(0, 0, math.inf),
        lambda: Grid([[1]]).set_cost(-1, 0, 1),
        lambda: Grid([[1]]).path((math.nan, 0), (0, 0)),
    ],
)
def test_bad_values(mistake):
    with pytest.raises(ValueError, match="Grid"):
        mistake()


def test_a_grid_that_is_a_resource_is_saved(scene):
    grid = scene.add_resource(Grid([[1, 1, 1]]))
    before = scene.snapshot()
    grid.set_cost(1, 0, 0)
    scene.restore(before)
    assert len(grid.path((0, 0), (2, 0))) == 3


def test_a_load_gives_back_the_saved_origin_and_tile_size(scene):
    scene.add_resource(Grid([[1, 0]], (10, 20), origin=(100, 200)))
    before = scene.snapshot()
    scene.add_resource(Grid([[1]], 3, origin=(-5, -5)))
    scene.restore(before)
    grid = scene.resource(Grid)
    assert (grid.center(101, 201), grid.walkable(111, 201)) == ((105, 210), False)


@pytest.mark.parametrize("registered_when_saved", [False, True])
def test_a_saved_grid_loads_into_a_scene_that_only_registered_the_class(registered_when_saved):
    old, new = hv.Scene(), hv.Scene()
    if registered_when_saved:
        old.register(hv.Grid)
    old.add_resource(Grid([[1, 0]], 10, origin=(100, 200)))
    new.register(hv.Grid)
    new.restore(old.snapshot())
    grid = new.resource(hv.Grid)
    assert (grid.center(101, 201), grid.walkable(111, 201)) == ((105, 205), False)


def test_an_early_save_of_the_costs_alone_keeps_the_grids_place():
    grid = Grid([[1, 1]], 10, origin=(100, 0))
    grid.load_state({"costs": np.array([[1.0, 0.0]]), "origin": None, "tile_size": None})
    assert (grid.walkable(101, 1), grid.walkable(111, 1)) == (True, False)


def test_searches_between_edits_agree_with_dijkstra_on_what_can_be_reached():
    chance = random.Random(2)
    costs = np.reshape(chance.choices([0, 1], [2, 3], k=144), (12, 12))
    grid = Grid(costs)
    for turn in range(200):
        start, goal, (x, y) = ((chance.randrange(12), chance.randrange(12)) for _ in range(3))
        if turn % 5 == 0:
            costs[y, x] ^= 1
            grid.set_cost(x, y, costs[y, x])
        left = costs.copy()
        left[start[::-1]] = 1  # A wall at the start can be left.
        steps = dijkstra(left, start, goal, False) if costs[goal[::-1]] else None
        assert len(grid.path(start, goal) or []) == (0 if steps is None else steps + 1)


def test_a_deep_copy_is_a_grid_of_its_own():
    grid = Grid([[1, 1, 1]], 10)
    other = copy.deepcopy(grid)
    other.set_cost(15, 5, 0)
    assert (len(grid.path((5, 5), (25, 5))), other.path((5, 5), (25, 5))) == (3, None)


@pytest.mark.parametrize(("cheap", "dear"), [(1e-200, 1e200), (3, 1.7e308), (1e-310, 1)])
def test_costs_that_are_far_apart_still_give_the_cheapest_path(cheap, dear):
    grid = hv.Grid([[cheap, dear, cheap], [cheap, cheap, cheap], [-0.0, dear, 0]])
    assert [y for _, y in grid.path((0, 0), (2, 0))] == [0.5, 1.5, 1.5, 1.5, 0.5]
    assert grid.path((0, 0), (1, 2))[-1] == (1.5, 2.5)
