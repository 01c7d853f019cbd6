import random

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from rocks import rock

from ecs_hyperview.geometry.shatter import rim_of
from ecs_hyperview.kernel.shatter.polygons import is_plainly_simple
from ecs_hyperview.kernel.shatter.shards import cut

COMB = shapely.union_all(
    [shapely.box(0, 0, 100, 4), *(shapely.box(x, 0, x + 3, 90) for x in range(0, 100, 8))]
)
ODD = [
    COMB,
    shapely.box(0, 0, 4, 600),
    shapely.box(0, 0, 1, 1),
    shapely.Polygon([(0, 0), (300, 299), (300, 300)]),
    shapely.Point(40, 40).buffer(40, quad_segs=500),
    shapely.MultiPolygon([shapely.box(0, 0, 30, 30), shapely.box(50, 0, 52, 2)]),
]


def shatter(shape, impact, least, most, chance):
    return cut(rim_of(shape, most), impact.real, impact.imag, least, most, chance.random)


@pytest.mark.parametrize("shape", ODD)
def test_a_rim_knows_its_middle_and_its_box(shape):
    rim, (left, _, _, bottom) = rim_of(shape, 2), shape.bounds
    assert rim.centroid() == pytest.approx(shape.centroid.coords[0], abs=0.01)
    assert rim.clamped(-1e4, 1e4) == pytest.approx((left, bottom), abs=0.01)


def polygons(*arguments):
    return [shapely.Polygon(shard.corners()) for shard in shatter(*arguments)]


@given(st.integers(0, 10**6), st.integers(0, 11), st.integers(2, 14), st.integers(0, 4))
def test_the_pieces_are_as_many_as_asked_and_tile_the_shape(seed, kind, least, more):
    chance = random.Random(seed)
    shape = ODD[kind] if kind < len(ODD) else shapely.Polygon(rock(chance, 90, 0.8).points)
    impact = complex(chance.uniform(0, 90), chance.uniform(0, 90))
    pieces = polygons(shape, impact, least, least + more, random.Random(seed))
    assert least <= len(pieces) <= least + more
    assert all(piece.is_valid and not piece.interiors for piece in pieces)
    assert sum(piece.area for piece in pieces) == pytest.approx(shape.area, rel=2e-3)
    assert shapely.union_all(pieces).symmetric_difference(shape).area < 2e-3 * shape.area


def test_more_islands_than_pieces_are_cut_as_one():
    islands = shapely.MultiPolygon([shapely.box(x, 0, x + 2, 2) for x in range(0, 90, 3)])
    pieces = polygons(islands, 0j, 5, 5, random.Random(1))
    assert len(pieces) == 5
    assert shapely.union_all(pieces).buffer(1e-9).covers(islands)


def test_pieces_are_smaller_near_the_impact():
    near, far = [], []
    for seed in range(15):
        for piece in polygons(shapely.box(0, 0, 100, 100), 50j, 12, 12, random.Random(seed)):
            (near if piece.centroid.x < 40 else far).append(piece.area)
    assert np.mean(near) < 0.7 * np.mean(far)


def test_the_fringe_grows_the_rim_and_not_the_cracks():
    shards = shatter(shapely.box(0, 0, 50, 50), 0j, 8, 8, random.Random(2))
    grown = [shapely.Polygon(shard.fringed(2)) for shard in shards]
    assert shapely.union_all(shapely.make_valid(grown)).area == pytest.approx(54 * 54, rel=1e-3)
    assert shapely.area(grown).sum() == pytest.approx(54 * 54)


@pytest.mark.parametrize("shape", ODD)
def test_a_shard_knows_its_area_and_centre_of_mass(shape):
    for shard in shatter(shape, 0j, 9, 9, random.Random(3)):
        piece = shapely.Polygon(shard.corners())
        assert (shard.area, shard.x, shard.y) == pytest.approx(
            (piece.area, *piece.centroid.coords[0])
        )


def test_a_shape_too_small_for_its_numbers_to_cut_is_left_whole():
    speck = shapely.box(2**52, 2**52, 2**52 + 1, 2**52 + 1)
    assert [shard.area for shard in shatter(speck, 0j, 9, 9, random.Random(4))] == [1]


def test_the_quick_proof_of_a_polygon_never_contradicts_shapely():
    chance, proved = random.Random(5), 0
    for _ in range(3000):
        # On so coarse a grid, corners often repeat, or lie on edges.
        points = [(chance.randrange(4) * 0.1, chance.randrange(4) * 0.1) for _ in range(7)]
        del points[chance.randint(3, 7) :]
        if is_plainly_simple(points):
            proved += 1
            assert shapely.Polygon(points).is_valid
            assert shapely.Polygon(points).area > 0
    assert proved > 500
    assert all(is_plainly_simple(s.corners()) for s in shatter(ODD[1], 0j, 9, 9, chance))
    assert not is_plainly_simple([(0.0, 0.0), (1.0, 0.0), (float("nan"), 1.0)])
