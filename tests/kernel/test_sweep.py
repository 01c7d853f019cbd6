"""The kernel's tests of two shapes, against shapely and brute force."""

import math
from random import Random

import numpy as np
import pytest
import shapely
from pytest import approx
from rocks import rock
from shapely import affinity

from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.kernel.physics.queries import penetrate_pairs, sweep_pairs
from ecs_hyperview.kernel.physics.shapes.collider import Collider

CIRCLE = Shape.unit_circle()
KINDS = ["concave", "convex", "circle"]
PAIRS = [(a, b) for a in KINDS for b in KINDS]

PAIR = np.array([[0, 1]], np.int64)


class Thing:
    """A random solid, and the same as shapely sees it: all within `reach` of `core`."""

    def __init__(self, random, kind):
        angle = random.uniform(0, math.tau)
        if kind == "circle":
            self.core, self.reach = shapely.Point(0, 0), random.uniform(1, 20)
            shape, stretch = CIRCLE, (self.reach, self.reach)
        else:
            polygon = shapely.Polygon(rock(random, 30, dents=0.7).points)
            shape = Shape(polygon.convex_hull if kind == "convex" else polygon)
            stretch = [random.choice([-1, 1]) * random.uniform(0.3, 2) for _ in "xy"]
            x, y = np.reshape(polygon.bounds, (2, 2)).mean(axis=0)
            core = affinity.scale(
                affinity.translate(shape.geometry, -x, -y), *stretch, origin=(0, 0)
            )
            self.core, self.reach = affinity.rotate(core, angle, (0, 0), use_radians=True), 0
        self.solid = Collider(shape.rings)
        self.solid.fit(shape.rings, 0.0, 0.0, *stretch)
        self.solid.set_angle(angle)

    def at(self, place):
        return affinity.translate(self.core, place.real, place.imag)


def distance(a, b, apart):
    return max(a.core.distance(b.at(apart)) - a.reach - b.reach, 0)


def creep(a, b, apart, motion):
    """The first touch, by moving on only as far as the shapes are apart."""
    time = 0
    while time <= 1:
        gap = distance(a, b, apart - motion * time)
        if gap < 1e-9:
            return time
        time += gap / abs(motion)
    return math.inf


def sweep(a, b, apart, motion):
    ways = np.array([[apart, motion]]).view(float)
    time, nx, ny, x, y, _ = sweep_pairs([a.solid, b.solid], PAIR, ways)[0]
    return time, complex(nx, ny), complex(x, y)


def around(random, least, most):
    return random.uniform(least, most) * np.exp(1j * random.uniform(0, math.tau))


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_the_first_touch_is_where_creeping_forward_finds_it(first, second):
    random, hits = Random(first + second), 0
    for _ in range(40):
        a, b, apart = Thing(random, first), Thing(random, second), around(random, 10, 70)
        motion = apart * random.choice([0.5, 1, 3, 100]) + around(random, 0, 40)
        if not distance(a, b, apart):
            continue
        time, normal, point = sweep(a, b, apart, motion)
        assert time == approx(creep(a, b, apart, motion), abs=1e-6 / abs(motion))
        if time <= 1:
            hits, then = hits + 1, apart - motion * time
            spot = shapely.Point(point.real, point.imag)
            assert spot.distance(a.core) == approx(a.reach, abs=1e-6)
            assert spot.distance(b.at(then)) == approx(b.reach, abs=1e-6)
            # Only along the true normal do they part as fast as they move.
            assert distance(a, b, then + 1e-4 * normal) == approx(1e-4, abs=1e-8)
    assert hits > 10


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_shapes_have_a_depth_just_if_they_overlap(first, second):
    random, overlaps = Random(second + first), 0
    for _ in range(60):
        a, b, apart = Thing(random, first), Thing(random, second), around(random, 0, 40)
        way = np.array([[apart.real, apart.imag]])
        depth, nx, ny, _, _ = penetrate_pairs([a.solid, b.solid], PAIR, way)[0]
        assert (depth > 0) == (distance(a, b, apart) == 0)
        overlaps += depth > 0
        if depth and "concave" not in (first, second):
            assert distance(a, b, apart + (depth + 1e-4) * complex(nx, ny)) == approx(
                1e-4, abs=1e-8
            )
    assert overlaps > 10


def test_a_turn_agrees_with_the_platforms_sine_and_cosine():
    solid, random = Collider(CIRCLE.rings), Random(1)
    for angle in [n * math.pi / 4 for n in range(-9, 9)] + [
        random.uniform(-999, 999) for _ in range(999)
    ]:
        solid.set_angle(angle)
        assert (solid.cos, solid.sin) == approx((math.cos(angle), math.sin(angle)), abs=4e-16)
    solid.set_angle(1e30)
    assert math.hypot(solid.cos, solid.sin) == approx(1)


@pytest.mark.parametrize("seed", range(20))
def test_rings_have_the_hull_and_the_dent_that_shapely_finds(seed):
    points = rock(Random(seed), 30, dents=0.7).points
    rings, polygon = Shape(points[:: 1 if seed % 2 else -1]).rings, shapely.Polygon(points)
    rim = polygon.convex_hull.boundary
    assert rings.dent == approx(max(rim.distance(shapely.Point(p)) for p in points), abs=1e-9)
    assert shapely.LinearRing(rings.points).is_ccw
    assert shapely.Polygon((rings.hull or rings).points).area == approx(polygon.convex_hull.area)
