import math
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from ecs_hyperview.kernel.curves.cubics import bezier, catmull_rom, straight
from ecs_hyperview.kernel.curves.followers import Follower
from ecs_hyperview.kernel.curves.path import Path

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


def gap(path, point):
    """From a point to the path, searched ever more finely about each near pass."""

    def away(distances):
        return np.array([math.dist(path.at(distance)[0], point) for distance in distances])

    distances, pitch = np.linspace(0, path.length, 400, retstep=True)
    for _ in range(4):
        gaps = away(distances)
        near = distances[gaps <= gaps.min() + pitch / 2]
        pitch /= 8
        distances = (near[:, None] + pitch * np.arange(-4, 5)).ravel()
    return away(distances).min()


@given(POINTS, st.floats(0, 1))
def test_catmull_rom_is_centripetal_and_meets_every_point(points, share):
    points = spatial(points)
    controls = catmull_rom(points)
    assert controls[::3].tolist() == points.tolist()
    assert gap(Path(controls), barry_goldman(points[:4], share)) < 0.011


@given(POINTS, st.floats(0, 1))
def test_bezier_is_cubics_end_to_end_and_then_what_is_left(points, t):
    points = spatial(points)
    path = Path(bezier(points))
    assert gap(path, de_casteljau(points[:4], t)) < 0.011
    assert gap(path, de_casteljau(points[3:], t)) < 0.011


def test_a_closed_curve_has_no_corner():
    path = Path(catmull_rom(spatial([(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)])), False)
    assert path.closed
    assert path.at(0)[1] == pytest.approx(path.at(path.length)[1], abs=0.05)


def test_the_length_of_a_quarter_circle():
    pull = 100 * 4 / 3 * math.tan(math.pi / 8)
    path = Path(bezier(spatial([(100, 0), (100, pull), (pull, 100), (0, 100)])), False)
    assert path.length == pytest.approx(50 * math.pi, rel=3e-4)


@given(POINTS, st.lists(st.floats(0, 1), max_size=6))
def test_a_follower_agrees_with_shapely_however_it_jumps(points, shares):
    points = [(x + 400 * lap, y) for lap in range(8) for x, y in points]
    follower, gob = Follower(1, Path(straight(spatial(points)))), SimpleNamespace()
    for share in shares:
        follower.place(gob, follower.path.length * share, False, False)
        expected = shapely.LineString(points).interpolate(share, normalized=True)
        assert (gob.x, gob.y) == pytest.approx(expected.coords[0], abs=1e-6)


@pytest.mark.parametrize("join", [straight, catmull_rom, bezier])
def test_repeated_points_have_no_length_and_no_direction_of_their_own(join):
    path = Path(join(spatial([(0, 0)] * 4 + [(30, 40)] * 6)))
    assert path.length == pytest.approx(50)
    for distance, place in ((-1, (0, 0, 0)), (math.inf, (30, 40, 0))):
        assert path.at(distance) == (place, pytest.approx((0.6, 0.8, 0)))
    spot = Path(join(spatial([(7, 8)] * 3)))
    assert (spot.length, spot.at(1)) == (0, ((7, 8, 0), (0, 0, 0)))


@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (5, 3), (4, 2), (12,)])
def test_controls_that_make_no_curves_are_refused(shape):
    with pytest.raises(ValueError, match="controls"):
        Path(np.zeros(shape))
