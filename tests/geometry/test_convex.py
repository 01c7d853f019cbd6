import itertools
import math
import random

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from ecs_hyperview.geometry.convex import convex_parts


def polygons(geometry):
    return [shapely.Polygon([(p.real, p.imag) for p in ring]) for ring in convex_parts(geometry, 8)]


def assert_partition(geometry):
    parts = polygons(geometry)
    assert sum(part.area for part in parts) == pytest.approx(geometry.area)
    assert shapely.union_all(parts).symmetric_difference(geometry).area < 1e-6
    for part in parts:
        assert part.exterior.is_ccw
        assert len(part.exterior.coords) - 1 <= 8
        assert part.convex_hull.area == pytest.approx(part.area)


@given(st.integers(0, 10**6), st.integers(4, 48))
def test_a_star_is_covered_exactly_by_small_convex_parts(seed, corners):
    chance = random.Random(seed)
    turns = [(i + chance.uniform(0, 0.9)) * math.tau / corners for i in range(corners)]
    reaches = [chance.uniform(5, 50) for _ in turns]
    points = [(r * math.cos(t), r * math.sin(t)) for r, t in zip(reaches, turns, strict=True)]
    assert_partition(shapely.Polygon(points[:: chance.choice([1, -1])]))


@given(st.sets(st.sampled_from(list(itertools.product(range(6), range(6)))), min_size=1))
def test_so_are_pixels_with_their_straight_runs_and_separate_pieces(cells):
    assert_partition(shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in cells]))


def test_a_box_with_extra_points_on_its_sides_stays_whole():
    assert len(polygons(shapely.box(0, 0, 40, 40).segmentize(5))) == 1


def test_a_u_needs_three_parts():
    assert len(polygons(shapely.box(0, 0, 100, 100) - shapely.box(20, 0, 80, 80))) == 3


@pytest.mark.parametrize("step", [1, -1])
def test_a_list_of_corners_is_cut_as_its_polygon_is(step):
    square = [(0, 0), (5, 0), (9, 0), (9, 9), (9, 9), (0, 9), (0, 0)][::step]
    assert [set(ring) for ring in convex_parts(square, 8)] == [{0, 9, 9 + 9j, 9j}]
    ell = [(0, 0), (10, 0), (10, 10), (20, 10), (20, 20), (0, 20)][::step]
    assert convex_parts(ell, 8) == convex_parts(shapely.Polygon(ell), 8)
    assert sum(part.area for part in polygons(ell)) == 300
