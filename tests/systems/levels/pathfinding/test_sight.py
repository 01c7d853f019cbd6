import math
from itertools import pairwise

import numpy as np
import pytest
import shapely

import ecs_hyperview as hv


def grid_of(*rows, size=1):
    return hv.Grid([[cell != "#" for cell in row] for row in rows], size)


def scatter(seed, share=0.2):
    costs = np.random.default_rng(seed).random((11, 13)) > share
    rows, columns = np.nonzero(~costs)
    return costs, shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1))


@pytest.mark.parametrize("seed", range(4))
def test_sight_agrees_with_geometry(seed):
    costs, walls = scatter(seed)
    grid, seen = hv.Grid(costs), 0
    for a, b in np.random.default_rng(seed).uniform(0, (13, 11), (150, 2, 2)).tolist():
        if grid.walkable(*a) and grid.walkable(*b):
            clear = not shapely.LineString([a, b]).intersects(walls)
            assert grid.line_of_sight(a, b) == grid.line_of_sight(b, a) == clear
            seen += clear
    assert seen > 5


def test_sight_grazes_one_corner_but_does_not_slip_between_two():
    assert grid_of(".#", "..").line_of_sight((0.5, 0.5), (1.5, 1.5))
    assert not grid_of(".#", "#.").line_of_sight((0.5, 0.5), (1.5, 1.5))


def test_a_wall_can_be_seen_but_nothing_behind_it_or_outside():
    grid = grid_of("..##", size=10)
    assert [grid.line_of_sight((5, 5), (x, 5)) for x in (5, 25, 35, 45)] == [1, 1, 0, 0]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("walls", [0.15, 0.01])
def test_the_field_of_view_has_exactly_the_open_cells_in_sight(seed, walls):
    costs, _ = scatter(seed, walls)
    grid = hv.Grid(costs)
    cells = [(x + 0.5, y + 0.5) for y, x in np.argwhere(costs).tolist()]
    for eye in cells[::23]:
        seen = [cell for cell in grid.field_of_view(eye) if grid.walkable(*cell)]
        assert seen == [cell for cell in cells if grid.line_of_sight(eye, cell)]


def test_a_room_shows_all_its_walls_and_no_more():
    grid = grid_of("#####.", "#...#.", "#...#.", "#####.", "......", size=10)
    room = [(x, y) for y in range(5, 40, 10) for x in range(5, 50, 10)]
    assert grid.field_of_view((12, 17)) == room
    assert grid.field_of_view((12, 17), 10) == [(15, 5), (5, 15), (15, 15), (25, 15), (15, 25)]
    assert grid.field_of_view((-1, 0)) == []
    with pytest.raises(ValueError, match="radius"):
        grid.field_of_view((12, 17), math.nan)


def test_a_smooth_path_over_open_ground_is_one_line():
    path = hv.Grid(np.ones((300, 500))).path((0, 0), (499, 299), smooth=True)
    assert path == [(0.5, 0.5), (499.5, 299.5)]


@pytest.mark.parametrize("radius", [0, 0.3, 0.5])
def test_smooth_paths_clear_the_walls_and_need_every_corner(radius):
    def sweep(a, b, half):
        boxes = [shapely.box(x - half, y - half, x + half, y + half) for x, y in (a, b)]
        return shapely.union_all(boxes).convex_hull

    found = 0
    for seed in range(25):
        costs, walls = scatter(seed)
        grid = hv.Grid(costs)
        path = grid.path((0, 0), (12, 10), smooth=True, radius=radius)
        if path and costs[0, 0]:
            found += 1
            assert (path[0], path[-1]) == ((0.5, 0.5), (12.5, 10.5))
            half = min(max(radius, 1e-7), 0.499)
            assert not any(sweep(a, b, half).intersects(walls) for a, b in pairwise(path))
            for a, c in zip(path, path[2:], strict=False):
                assert sweep(a, c, radius + 1e-6).intersects(walls)
    assert found > 8


def test_a_smooth_path_does_not_cut_across_dear_ground():
    grid = hv.Grid([[1, 9, 9], [1, 9, 9], [1, 1, 1]])
    assert grid.path((0, 0), (2, 2), smooth=True) == [(0.5, 0.5), (0.5, 2.5), (2.5, 2.5)]


@pytest.mark.parametrize("radius", [0.6, 1, 1.3])
def test_a_wide_body_gets_a_path_exactly_where_the_free_space_is_connected(radius):
    def grown(shape, by):
        return shape.buffer(by, join_style="mitre")

    found, half = 0, radius - 1e-4
    for seed in range(30):
        costs = np.random.default_rng(seed).random((16, 20)) > 0.06 / radius
        costs[:5, :5] = costs[-5:, -5:] = True
        rows, columns = np.nonzero(~costs)
        walls = grown(shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1)), half)
        free = grown(shapely.box(0, 0, 20, 16), -half) - walls
        ends = [(2.5, 2.5), (17.5, 13.5)]
        path = hv.Grid(costs).path(*ends, smooth=True, radius=radius, diagonal=seed % 2)
        joined = any(part.covers(shapely.MultiPoint(ends)) for part in shapely.get_parts(free))
        assert (path is not None) == joined
        if path:
            found += 1
            assert [path[0], path[-1]] == ends
            assert free.covers(shapely.LineString(path))
    assert found > 8


def test_a_wide_body_stops_short_of_a_wall_and_notices_an_edit():
    grid = grid_of("......", "......", size=10)
    assert grid.path((5, 5), (55, 5), smooth=True, radius=8) == [(10, 10), (50, 10)]
    assert grid.path((5, 5), (55, 5), smooth=True, radius=1e300) is None
    grid.set_cost(25, 5, 0)
    assert grid.path((5, 5), (55, 5), smooth=True, radius=8) is None
