import gc
import math
import os
import threading
import weakref

import numpy as np
import pytest
import shapely
from PIL import Image

from ecs_hyperview.assets.images import cache as files
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.picture import Cut, Region, box, disc
from ecs_hyperview.errors import BadFileError, MissingFileError

PIXELS = np.random.default_rng(0).integers(1, 256, (20, 30, 4), dtype=np.uint8)


@pytest.fixture
def assets(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    return Assets(tmp_path)


@pytest.fixture
def gate(monkeypatch):
    """Holds background loads until it is set."""
    gate, read = threading.Event(), files.read_image
    monkeypatch.setattr(files, "read_image", lambda path: gate.wait(30) and read(path))
    yield gate
    gate.set()


def test_a_file_is_one_picture_by_any_of_its_names(assets, tmp_path):
    picture = assets.get("a.png")
    assert assets.get(".\\a.png") is assets.get(tmp_path / "a.png") is picture
    assert (picture.width, picture.height) == (30, 20)
    assert np.array_equal(picture.pixels, PIXELS)


def test_equal_made_pictures_share_a_picture_and_a_trace_until_the_last_goes(assets):
    first, second = disc(9, [1, 2, 3]), disc(9, [1, 2, 3])
    for made in (first, second):
        assets.traced(assets.get(made))
    picture = weakref.ref(assets.get(first))
    del first, made
    assert assets.get(second) is picture()
    assert assets.trace_count == 1
    assets.traced(picture(), max_points=8)
    assert assets.trace_count == 2
    del second
    assert picture() is None


def test_dropped_assets_are_freed_while_a_description_lives(assets):
    made, other = box(3, 3), Assets()
    picture = weakref.ref(other.get(made))
    del other
    gc.collect()
    assert picture() is None


def test_a_box_of_any_size_is_exact(assets):
    assert assets.traced(assets.get(box(1e9, 2.5))).equals(shapely.box(0, 0, 1e9, 2.5))


@pytest.mark.parametrize("radius", [0.4, 3, 10, 250, 1e6])
def test_a_discs_outline_is_round_and_fills_its_box(assets, radius):
    outline = assets.traced(assets.get(disc(radius)))
    assert outline.bounds == (0, 0, 2 * radius, 2 * radius)
    assert outline.area == pytest.approx(math.pi * radius**2, rel=0.06 if radius < 10 else 0.005)
    assert len(outline.exterior.coords) <= 49


def test_a_disc_covers_its_area(assets):
    alpha = assets.get(disc(20, "red")).pixels[..., 3]
    assert alpha.sum() / 255 == pytest.approx(math.pi * 400, rel=0.002)


def test_a_region_is_cropped_keyed_turned_and_padded(assets):
    key = tuple(PIXELS[3, 2, :3])
    region = Region("a.png", 2, 3, 4, 2, color_key=key, turns=1, margins=(1, 2, 3, 4))
    part = Image.fromarray(PIXELS).crop((2, 3, 6, 5))
    part.putpixel((0, 0), (0, 0, 0, 0))
    wanted = Image.new("RGBA", (6, 10))
    wanted.paste(part.transpose(Image.Transpose.ROTATE_270), (1, 2))
    assert np.array_equal(assets.get(region).pixels, wanted)


@pytest.mark.parametrize(
    "region",
    [
        Region("a.png", 28, 0, 4, 4),
        Region("a.png", 30),
        Region("a.png", frame=1),
        Region("a.png", margins=(10**6,) * 4),
    ],
)
def test_a_region_that_does_not_fit_is_refused(assets, region):
    with pytest.raises(BadFileError, match=r"a\.png"):
        assets.check(region)


def test_cuts_share_out_every_pixel_once(assets):
    whole = shapely.box(0, 0, 30, 20)
    sites = shapely.multipoints(np.random.default_rng(2).random((9, 2)) * (30, 20))
    total = np.zeros((20, 30), dtype=int)
    for cell in shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=whole)):
        cut = Cut("a.png", (cell & whole).exterior.coords)
        left, top, right, bottom = cut.bounds
        total[top:bottom, left:right] += assets.get(cut).pixels[..., 3]
    assert np.array_equal(total, PIXELS[..., 3])


def test_a_cut_of_a_box_has_real_pixels(assets):
    pixels = assets.get(Cut(box(40, 40), [(0, 0), (10.2, 0), (0, 10.2)])).pixels
    assert np.count_nonzero(pixels[..., 3]) == 55


def test_an_added_image_changes_only_on_invalidate(assets):
    image = Image.new("RGBA", (10, 10), "red")
    part = Region(assets.add("paint", image), 0, 0, 10, 5)
    image.paste((0, 0, 0, 0), (5, 0, 10, 10))
    assert assets.traced(assets.get(part)).area == 50
    version = assets.version
    assets.invalidate("paint")
    assert assets.traced(assets.get(part)).area == 25
    assert assets.version > version
    assets.remove("paint")
    with pytest.raises(MissingFileError):
        assets.get(part)


def test_invalidating_one_picture_leaves_the_others(assets):
    first, second = box(1, 1), box(2, 2)
    for _ in range(2):
        for made in (first, second):
            assets.traced(assets.get(made))
        assets.invalidate(first)
    assert assets.trace_count == 3


def test_a_changed_file_is_reloaded_but_a_half_written_one_is_not(assets, tmp_path):
    path, part = tmp_path / "a.png", Region("a.png", 1, 1)
    before = assets.get(part)
    assert assets.reload_changed() == []
    path.write_bytes(path.read_bytes()[:100])
    assert assets.reload_changed() == []
    with pytest.raises(BadFileError):
        assets.invalidate("a.png")
    os.remove(path)
    assert assets.reload_changed() == []
    assert assets.get(part) is before
    Image.new("RGB", (5, 5)).save(path)
    assert assets.reload_changed() == [path]
    assert assets.get(part).width == 4


def test_a_background_load_is_not_ready_until_it_ends(assets, gate):
    part, version = Region("a.png", 1, 1), assets.version
    assets.preload(["a.png"], background=True)
    assets.check(part)
    assert not any(map(assets.ready, ["a.png", "./a.png", part]))
    assert assets.ready(box(1, 1))
    assert (assets.progress, assets.version) == (0, version)
    gate.set()
    assets.wait()
    assert assets.ready(part)
    assert (assets.progress, assets.version) == (1, version + 1)


def test_bad_files_in_a_background_load_are_reported(assets, tmp_path):
    with pytest.raises(MissingFileError):
        assets.preload(["a.png", "zebra.png"], background=True)
    (tmp_path / "b.png").write_bytes(b"no picture")
    assets.preload(["b.png", "a.png"], background=True)
    with pytest.raises(BadFileError, match=r"b\.png"):
        assets.wait()
    with pytest.raises(BadFileError, match=r"b\.png"):
        assets.check("b.png")
    assert assets.get("a.png").width == 30


def test_a_pillow_image_is_not_a_name(assets):
    with pytest.raises(ValueError, match=r"assets\.add"):
        assets.check(Image.new("RGB", (1, 1)))
