import random

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from rocks import rock

from ecs_hyperview.geometry.shatter import shatter, with_fringe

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


@given(st.integers(0, 10**6), st.integers(0, 11), st.integers(2, 14), st.integers(0, 4))
def test_the_pieces_are_as_many_as_asked_and_tile_the_shape(seed, kind, least, more):
    chance = random.Random(seed)
    shape = ODD[kind] if kind < len(ODD) else shapely.Polygon(rock(chance, 90, 0.8).points)
    impact = complex(chance.uniform(0, 90), chance.uniform(0, 90))
    pieces = shatter(shape, impact, least, least + more, np.random.default_rng(seed))
    assert least <= len(pieces) <= least + more
    assert all(piece.is_valid and not piece.interiors for piece in pieces)
    assert sum(piece.area for piece in pieces) == pytest.approx(shape.area, rel=2e-3)
    assert shapely.union_all(pieces).symmetric_difference(shape).area < 2e-3 * shape.area


def test_more_islands_than_pieces_are_cut_as_one():
    islands = shapely.MultiPolygon([shapely.box(x, 0, x + 2, 2) for x in range(0, 90, 3)])
    pieces = shatter(islands, 0j, 5, 5, np.random.default_rng(1))
    assert len(pieces) == 5
    assert shapely.union_all(pieces).buffer(1e-9).covers(islands)


def test_pieces_are_smaller_near_the_impact():
    near, far = [], []
    for seed in range(15):
        for piece in shatter(shapely.box(0, 0, 100, 100), 50j, 12, 12, np.random.default_rng(seed)):
            (near if piece.centroid.x < 40 else far).append(piece.area)
    assert np.mean(near) < 0.7 * np.mean(far)


def test_the_fringe_grows_the_rim_and_not_the_cracks():
    pieces = shatter(shapely.box(0, 0, 50, 50), 0j, 8, 8, np.random.default_rng(2))
    grown = [shapely.Polygon(np.c_[ring.real, ring.imag]) for ring in with_fringe(pieces, 2)]
    assert shapely.union_all(shapely.make_valid(grown)).area == pytest.approx(54 * 54, rel=1e-3)
    assert shapely.area(grown).sum() == pytest.approx(54 * 54)
