"""The tracer of a terrain's squares, against contourpy and shapely."""

import numpy as np
import pytest
import shapely
from contourpy import contour_generator
from PIL import Image

from ecs_hyperview.kernel.surface.squares import trace_square


def blobs(seed, grain, hard):
    noise = np.random.default_rng(seed).integers(0, 256, (36 // grain, 45 // grain), np.uint8)
    alpha = np.array(Image.fromarray(noise).resize((45, 36), Image.Resampling.BICUBIC))
    return np.where(alpha > 110, 255, 0).astype(np.uint8) if hard else alpha


def exact(alpha):
    filled = contour_generator(z=alpha, fill_type="OuterOffset").filled(127.5, 256)
    rings = (np.split(points, offsets[1:-1]) for points, offsets in zip(*filled, strict=True))
    return shapely.MultiPolygon([shapely.Polygon(shell, holes) for shell, *holes in rings])


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("grain", [1, 2, 4, 9])
@pytest.mark.parametrize("seed", range(2))
def test_the_pieces_are_simple_and_cover_the_solid_pixels_once(seed, grain, hard):
    alpha = blobs(seed, grain, hard)
    outlines = trace_square(alpha, 0.0, 0.0, 20)
    pieces = [shapely.Polygon(corners) for corners in outlines]
    whole, expected = shapely.union_all(pieces), exact(alpha)
    assert all(piece.is_valid and piece.area > 0 for piece in pieces)
    assert max(map(len, outlines)) <= 20
    assert whole.area == pytest.approx(sum(piece.area for piece in pieces))
    assert len(shapely.get_parts(whole)) == len(expected.geoms)
    for one, other in ((whole, expected), (expected, whole)):
        corners = shapely.points(shapely.get_coordinates(one))
        assert shapely.distance(corners, other.boundary).max() <= 0.61


@pytest.mark.parametrize("hard", [False, True])
def test_neighbours_meet_without_a_step(hard):
    alpha = blobs(3, 4, hard)
    sides = trace_square(alpha[:, :21], 0.0, 0.0, 48), trace_square(alpha[:, 20:], 20.0, 0.0, 48)
    border = shapely.LineString([(20, 0), (20, 35)])
    left, right = (shapely.union_all(list(map(shapely.Polygon, side))) & border for side in sides)
    assert left.length > 5
    assert left.equals(right)
