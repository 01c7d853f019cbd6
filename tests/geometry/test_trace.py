import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from ecs_hyperview.assets.images.tracing import trace
from ecs_hyperview.geometry import trace as tracing
from ecs_hyperview.geometry.trace import MAX_PIECES, trace_mask


def mask_of(size, *boxes):
    mask = np.zeros(size[::-1], dtype=bool)
    for left, top, right, bottom in boxes:
        mask[top:bottom, left:right] = True
    return mask


def point_count(outline):
    return sum(len(part.exterior.coords) - 1 for part in shapely.get_parts(outline))


def flood(cells, start, diagonal):
    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)] + diagonal * [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    reached, frontier = {start}, [start]
    while frontier:
        y, x = frontier.pop()
        for cell in ((y + dy, x + dx) for dy, dx in steps):
            if cell in cells and cell not in reached:
                reached.add(cell)
                frontier.append(cell)
    return reached


def filled_pieces(mask):
    """Each piece with its holes filled, as a set of (y, x), largest first. By flood fill."""
    solid, pieces = set(map(tuple, np.argwhere(mask).tolist())), []
    while solid:
        piece = flood(solid, min(solid), diagonal=True)
        solid -= piece
        (top, left), (bottom, right) = np.min([*piece], 0) - 1, np.max([*piece], 0) + 1
        around = {(y, x) for y in range(top, bottom + 1) for x in range(left, right + 1)}
        pieces.append(around - flood(around - piece, min(around), diagonal=False))
    return sorted(pieces, key=len, reverse=True)


def overlap(outline, cells):
    """Intersection over union."""
    ys, xs = np.array([*cells]).T
    shapely.prepare(outline)
    squares = shapely.box(xs, ys, xs + 1, ys + 1)
    inside = shapely.contains(outline, squares)
    shared = inside.sum() + shapely.area(shapely.intersection(outline, squares[~inside])).sum()
    return shared / (outline.area + len(cells) - shared)


def test_an_opaque_image_is_its_whole_square():
    assert trace_mask(np.ones((16, 16), dtype=bool)).equals(shapely.box(0, 0, 16, 16))


def test_a_hole_is_ignored():
    assert trace_mask(~mask_of((40, 40), (10, 10, 30, 30))).equals(shapely.box(0, 0, 40, 40))


def test_a_u_keeps_its_gap():
    outline = trace_mask(~mask_of((100, 100), (20, 0, 80, 80)))
    assert (outline.area, point_count(outline)) == (5200, 8)
    assert not outline.intersects(shapely.box(45, 30, 55, 40))


def test_a_faint_halo_counts_only_when_alpha_min_reaches_down_to_it():
    image = Image.new("RGBA", (80, 80), (255, 255, 255, 1))
    image.paste((255, 255, 255, 128), (30, 30, 50, 50))
    assert trace(image).equals(shapely.box(30, 30, 50, 50))
    assert trace(image, alpha_min=1).area == 6400
    assert trace(image, alpha_min=129).is_empty


def test_of_two_blobs_the_larger_counts_unless_all_are_asked_for():
    mask = mask_of((60, 20), (0, 0, 10, 10), (40, 0, 60, 20))
    small, large = shapely.box(0, 0, 10, 10), shapely.box(40, 0, 60, 20)
    assert trace_mask(mask).equals(large)
    assert trace_mask(mask, all_pieces=True).equals(small | large)


def test_an_island_in_a_hole_is_part_of_the_piece_around_it():
    mask = ~mask_of((40, 40), (5, 5, 35, 35)) | mask_of((40, 40), (15, 15, 25, 25))
    assert trace_mask(mask, all_pieces=True).equals(shapely.box(0, 0, 40, 40))


@pytest.mark.parametrize("box", [(2, 3, 30, 4), (5, 1, 6, 30), (7, 7, 8, 8), (3, 3, 5, 4)])
@pytest.mark.parametrize("epsilon", [0, 1, 5])
def test_a_thin_piece_gives_its_own_box(box, epsilon):
    mask = mask_of((40, 40), box, (39, 39, 40, 40))
    assert trace_mask(mask, epsilon).equals(shapely.box(*box))


def test_pixels_that_touch_at_corners_are_one_valid_piece():
    raw = trace_mask(np.eye(9, dtype=bool), 0, None)
    assert raw.is_valid
    assert raw.area == pytest.approx(9)
    assert trace_mask(np.eye(9, dtype=bool)).equals(shapely.box(0, 0, 9, 9))


def test_a_circle_drawn_with_a_thin_pen_is_a_disc():
    image = Image.new("RGBA", (81, 81))
    ImageDraw.Draw(image).ellipse((0, 0, 80, 80), outline="white")
    assert trace(image).area == pytest.approx(np.pi * 40.5**2, rel=0.04)


@pytest.mark.parametrize("max_points", [3, 4, 8, 20])
def test_max_points_holds(max_points):
    ys, xs = np.mgrid[-100:100, -100:100]
    flower = np.hypot(xs, ys) < 70 + 25 * np.sin(7 * np.arctan2(ys, xs))
    for mask in (flower, np.ones((9, 9), dtype=bool), np.ones((1, 9), dtype=bool)):
        outline = trace_mask(mask, max_points=max_points)
        assert outline.is_valid
        assert 3 <= point_count(outline) <= max_points


@pytest.mark.parametrize("seed", range(60))
def test_random_masks_agree_with_a_flood_fill(seed):
    chance = np.random.default_rng(seed)
    mask = chance.random(chance.integers(3, 24, 2)) < chance.uniform(0.2, 0.8)
    pieces = filled_pieces(mask)
    assert trace_mask(mask, 0, None).area == pytest.approx(len(pieces[0]), abs=1e-4)
    everything = trace_mask(mask, 0, None, all_pieces=True)
    assert everything.is_valid
    assert overlap(everything, set().union(*pieces)) == pytest.approx(1, abs=1e-5)
    for epsilon, max_points in [(1, 48), (0, 12), (3, 5), (0.4, 200)]:
        outline = trace_mask(mask, epsilon, max_points)
        assert outline.is_valid
        assert 3 <= point_count(outline) <= max_points
        assert trace_mask(mask, epsilon, max_points, all_pieces=True).is_valid


@pytest.mark.parametrize("share", [0.1, 0.41, 0.7])
def test_noise_gives_a_bounded_outline(share, monkeypatch):
    monkeypatch.setattr(tracing, "MAX_EDGES", 40_000)
    mask = np.random.default_rng(1).random((301, 301)) < share
    one, every = trace_mask(mask), trace_mask(mask, all_pieces=True)
    assert one.is_valid
    assert every.is_valid
    assert point_count(one) <= 48
    assert len(shapely.get_parts(every)) <= MAX_PIECES
    assert shapely.box(0, 0, 301, 301).contains(every)


@pytest.mark.parametrize(
    "setting", [{"alpha_min": 256}, {"epsilon": -1}, {"epsilon": np.nan}, {"max_points": 2}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        trace(Image.new("RGBA", (2, 2)), **setting)


def test_every_kenney_sprite_is_traced_closely(shared_data):
    paths = sorted(shared_data.glob("kenney/*/*.png"))
    assert paths
    for path in paths:
        outline = trace(path)
        mask = np.array(Image.open(path).convert("RGBA"))[..., 3] >= 128
        assert outline.is_valid, path.name
        assert point_count(outline) <= 48, path.name
        assert overlap(outline, filled_pieces(mask)[0]) >= 0.90, path.name


def test_a_vast_mask_is_traced_coarser_in_its_own_coordinates(monkeypatch):
    monkeypatch.setattr(tracing, "MAX_CELLS", 5000)
    assert trace_mask(~mask_of((100, 100), (20, 0, 80, 80))).area == 5200


@pytest.mark.parametrize(("pieces", "max_points"), [(2, 8), (2, 12), (9, 48), (12, 48)])
def test_all_pieces_together_keep_within_max_points(pieces, max_points):
    y, x = np.mgrid[:50, : 50 * pieces]
    discs = trace_mask(np.hypot(x % 50 - 25, y - 25) < 20, 1, max_points, all_pieces=True)
    assert len(discs.geoms) == pieces
    assert shapely.get_num_coordinates(discs) - pieces <= max_points
