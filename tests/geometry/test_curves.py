import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from ecs_hyperview.geometry.curves import Path, PathPool, bezier, catmull_rom

POINTS = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 400)), min_size=4, max_size=7, unique=True
)


def spatial(points):
    return np.array([(x, y, 0.0) for x, y in points])


def barry_goldman(points, share):
    """The centripetal curve between the middle two of four points, by its pyramid of blends."""
    knots = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1) ** 0.5).cumsum()
    t = knots[1] + share * (knots[2] - knots[1])

    def blend(a, b, low, high):
        return (a * (knots[high] - t) + b * (t - knots[low])) / (knots[high] - knots[low])

    a = [blend(points[i], points[i + 1], i, i + 1) for i in range(3)]
    return blend(blend(a[0], a[1], 0, 2), blend(a[1], a[2], 1, 3), 1, 2)


def de_casteljau(points, t):
    while len(points) > 1:
        points = points[:-1] * (1 - t) + points[1:] * t
    return points[0]


def gap(polyline, point):
    return shapely.LineString(polyline).distance(shapely.Point(point))


@given(POINTS, st.floats(0, 1))
def test_catmull_rom_is_centripetal_and_meets_every_point(points, share):
    points = spatial(points)
    line = catmull_rom(points)
    assert all((line == point).all(axis=1).any() for point in points)
    assert gap(line, barry_goldman(points[:4], share)) < 0.011


@given(POINTS, st.floats(0, 1))
def test_bezier_is_cubics_end_to_end_and_then_what_is_left(points, t):
    points = spatial(points)
    line = bezier(points)
    assert gap(line, de_casteljau(points[:4], t)) < 0.011
    assert gap(line, de_casteljau(points[3:], t)) < 0.011


def test_a_closed_curve_has_no_corner():
    path = Path(catmull_rom(spatial([(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)])), False)
    assert path.closed
    assert path.at(0)[1] == pytest.approx(path.at(path.length)[1], abs=0.05)


def test_the_length_of_a_quarter_circle():
    pull = 100 * 4 / 3 * math.tan(math.pi / 8)
    path = Path(bezier(spatial([(100, 0), (100, pull), (pull, 100), (0, 100)])), False)
    assert path.length == pytest.approx(50 * math.pi, rel=3e-4)


@given(st.lists(POINTS, min_size=1, max_size=4), st.floats(0, 1))
def test_the_pool_agrees_with_shapely(point_lists, share):
    paths = [Path(spatial(points), False) for points in point_lists]
    pool = PathPool()
    pool.hold(paths[:1])
    places, _ = pool.at(pool.hold(paths), np.array([path.length * share for path in paths]))
    for place, points in zip(places, point_lists, strict=True):
        expected = shapely.LineString(points).interpolate(share, normalized=True)
        assert place[:2] == pytest.approx(expected.coords[0], abs=1e-6)


def test_a_path_shares_the_pool_s_memory_only_while_it_is_held():
    short, long = (Path(spatial([(x, x % 2) for x in range(n)]), False) for n in (2, 200))
    own = short.places
    pool = PathPool()
    pool.hold([short])
    pooled = short.places
    assert not np.shares_memory(own, pooled)
    pool.hold([long])
    assert not np.shares_memory(pooled, short.places)
    assert short.at(short.length)[0].tolist() == [1, 1, 0]
