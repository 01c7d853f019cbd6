import shutil

import numpy as np
import pytest
from PIL import Image
from tiled_maps import (
    D,
    H,
    V,
    layer,
    objects,
    properties,
    rich_map,
    sheet,
    sheet_pixels,
    tag,
    write_map,
)

import ecs_hyperview as hv
from ecs_hyperview.components.tiles import TileLayer
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.graphics.quads import Quads


@pytest.fixture(params=["pillow", ""], ids=["pillow", "best"])
def renderer(request, monkeypatch):
    monkeypatch.setenv("HYPERVIEW_RENDERER", request.param)


def seen(scene):
    return np.asarray(scene.screenshot())[..., :3]


def tile(number):
    row, column = divmod(number, 4)
    return sheet_pixels()[row * 16 :, column * 16 :][:16, :16, :3]


@pytest.mark.usefixtures("renderer")
@pytest.mark.parametrize("zoom", [1.37, 0.73, 1, 2.5])
def test_no_seam_and_no_neighbours_pixels(tmp_path, zoom):
    pixels = np.full((48, 48, 3), (255, 0, 0), np.uint8)
    pixels[16:32, 16:32] = (0, 200, 0)
    Image.fromarray(pixels).save(tmp_path / "sheet.png")
    rows = np.random.default_rng(0).choice([5, 5 | H, 5 | V, 5 | D, 5 | D | H], (30, 30))
    scene = hv.Scene(size=(160, 120), background=(0, 0, 255))
    # Half transparent, so that a pixel drawn twice shows as well as one not drawn at all.
    scene.load_map(write_map(tmp_path, sheet(), layer(rows, opacity=0.5)))
    scene.camera.zoom = zoom
    for place in 200, 200.5, 233.31:
        scene.camera.x = scene.camera.y = place
        assert np.abs(seen(scene) - np.array([0, 100, 127.5])).max() <= 1


@pytest.mark.usefixtures("renderer")
def test_tiles_and_tile_objects_animate_with_game_time(tmp_path):
    frames = tag("frame", tileid=1, duration=100), tag("frame", tileid=6, duration=200)
    tiles = sheet(tag("tile", tag("animation", *frames), id=0))
    scene = hv.Scene(size=(32, 16))
    scene.load_map(
        write_map(tmp_path, tiles, layer([[1]]), objects(tag("object", gid=1, x=16, y=16)))
    )
    for step, number in (0, 1), (5, 1), (6, 6), (17, 6), (18, 1):
        scene.step(step - scene.steps)
        assert np.array_equal(seen(scene), np.hstack([tile(number)] * 2))


def test_only_the_cells_in_view_are_handed_over(tmp_path, monkeypatch):
    rows = np.ones((1000, 1000), int)
    rows[900, 700] = 3
    scene = hv.Scene(size=(48, 48))
    level = scene.load_map(write_map(tmp_path, sheet(), layer(rows, compression="zlib")))
    counts, build = [], Quads.build
    monkeypatch.setattr(Quads, "build", lambda *a, **k: counts.append(len(a[1])) or build(*a, **k))
    scene.camera.x, scene.camera.y = 700 * 16 + 8, 900 * 16 + 8
    assert np.array_equal(seen(scene)[16:32, 16:32], tile(2))
    assert len(level.entities) == 1
    assert 9 <= sum(counts) <= (6 + 2 * 3) ** 2  # Rounded out to fours.


def test_a_tall_tile_shows_while_its_cell_is_out_of_view(tmp_path):
    scene = hv.Scene(size=(16, 8))
    scene.load_map(write_map(tmp_path, sheet(tile=(16, 32)), layer([[0], [1]])))
    assert np.array_equal(seen(scene), tile(0)[:8])


def test_parallax_is_measured_from_the_maps_origin(tmp_path):
    far = {"parallaxx": 0.5, "parallaxy": 1}
    layers = layer([[1]], **far), objects(tag("object", gid=2, x=16, y=16), **far)
    scene = hv.Scene(size=(64, 16))
    scene.load_map(write_map(tmp_path, sheet(), *layers, parallaxoriginx=20))
    scene.camera.x = 30
    # The view starts at -2, and is 10 past the origin, of which the layers follow half.
    assert np.array_equal(seen(scene)[:, 7:39], np.hstack([tile(0), tile(1)]))


def test_an_image_layer_repeats_wherever_the_camera_goes(tmp_path):
    image = tag("imagelayer", tag("image", source="sheet.png"), repeatx=1, offsetx=5)
    scene = hv.Scene(size=(128, 32))
    scene.load_map(write_map(tmp_path, image))
    scene.camera.x = 5 - 6400
    assert np.array_equal(seen(scene), np.tile(sheet_pixels()[..., :3], (1, 2, 1)))


def test_a_layer_follows_its_gob(tmp_path):
    scene = hv.Scene(size=(32, 16))
    (entity,) = scene.load_map(write_map(tmp_path, sheet(), layer([[1]]))).entities
    scene.get(entity, hv.Gob).x = 16
    assert np.array_equal(seen(scene), np.hstack([tile(0) * 0, tile(0)]))
    scene.get(entity, hv.Gob).visible = False
    assert not seen(scene).any()


def test_a_saved_map_loads_in_another_folder_without_its_file(tmp_path):
    (tmp_path / "here").mkdir()
    (tmp_path / "there").mkdir()
    file = rich_map(tmp_path / "here")
    shutil.copy(tmp_path / "here/sheet.png", tmp_path / "there")
    scene = hv.Scene(size=(64, 64), assets=tmp_path / "here")
    scene.load_map(file.name)
    scene.step(8)
    scene.save(tmp_path / "game.json")
    shutil.rmtree(tmp_path / "here")
    other = hv.Scene(size=(64, 64), assets=tmp_path / "there")
    other.load(tmp_path / "game.json")
    assert other.state_hash() == scene.state_hash()
    assert seen(other).any()
    assert np.array_equal(seen(other), seen(scene))


def test_damaged_cells_name_their_entity(scene, tmp_path):
    (entity,) = scene.load_map(write_map(tmp_path, sheet(), layer([[1]]))).entities
    scene.screenshot()
    scene.get(entity, TileLayer).cells = "AAAA"
    with pytest.raises(ValueError, match=rf"entity {entity}: TileLayer\.cells"):
        scene.screenshot()


def test_a_save_with_damaged_cells_is_refused(scene, tmp_path):
    (entity,) = scene.load_map(write_map(tmp_path, sheet(), layer([[1]]))).entities
    before = scene.snapshot()
    damaged = before.replace(scene.get(entity, TileLayer).cells.encode(), b"AAAA")
    with pytest.raises(BadFileError, match=r"TileLayer\.cells"):
        scene.restore(damaged)
    assert scene.snapshot() == before


def test_a_layers_blend_mode(tmp_path):
    scene = hv.Scene(size=(16, 16))
    scene.load_map(write_map(tmp_path, sheet(), layer([[1]]), layer([[2]], mode="add")))
    assert np.abs(seen(scene) - np.minimum(tile(0).astype(int) + tile(1), 255)).max() <= 1


def test_a_hero_walks_behind_and_before_the_tiles_of_a_sorted_layer(tmp_path):
    scene = hv.Scene(size=(16, 16))
    scene.load_map(write_map(tmp_path, sheet(), layer([[1]], properties(y_sort=True))), z=0)
    scene.spawn(hero := hv.Gob(hv.box(16, 16, "red"), 8, 6), hv.YSort())
    assert np.array_equal(seen(scene), tile(0))
    hero.y = 10
    assert seen(scene)[8, 8].tolist() == [255, 0, 0]


def test_walls_cast_shadows_until_they_are_dug():
    scene = hv.Scene(size=(160, 160))
    tiles = dict.fromkeys("#.", hv.box(32, 32))
    level = hv.build_level(scene, ["..#.."] * 5, tiles, solid="#")
    scene.add_resource(hv.Lighting(ambient=(0, 0, 0)))
    scene.spawn(hv.Gob(None, 16, 80), hv.Light(400))
    assert (seen(scene)[80, 40, 0] > 150, seen(scene)[80, 130, 0]) == (True, 0)
    level.set_tile(80, 80, ".")
    assert (seen(scene)[80, 130, 0] > 80, seen(scene)[10, 130, 0]) == (True, 0)


@pytest.mark.usefixtures("renderer")
@pytest.mark.parametrize("rides", [False, True])
def test_a_tile_layer_repeats_by_itself_or_with_its_parent(tmp_path, rides):
    scene = hv.Scene(size=(128, 16))
    scene.load_map(write_map(tmp_path, sheet(), layer([[1, 2]])))
    [(entity, _)] = scene.query(TileLayer)
    far = hv.Parallax(0.5, repeat_x=True)
    carrier = scene.spawn(hv.Gob(None, width=32, height=16), far) if rides else None
    scene.add(entity, hv.Parent(carrier) if rides else far)
    scene.camera.x += 6400 + 32
    scene.step()
    assert np.array_equal(seen(scene), np.hstack([tile(1), tile(0)] * 4))


def test_a_frame_shows_each_change_that_was_made_since_the_last():
    def built():
        scene = hv.Scene((48, 48))
        tiles = {
            1: hv.box(8, 8, "red"),
            2: hv.Animation([hv.box(8, 8, c) for c in ("blue", "lime")]),
        }
        level = scene.build_level(np.random.default_rng(2).integers(0, 3, (30, 30)), tiles)
        return scene, level, scene.get(level.entities[0], hv.Gob)

    changes = [
        lambda scene, level, gob: level.set_tile(4, 4, None) or level.set_tile(12, 4, 1),
        lambda scene, level, gob: scene.step(7),
        lambda scene, level, gob: setattr(scene.camera, "x", 75),
        lambda scene, level, gob: setattr(gob, "tint", (90, 90, 90)),
        lambda scene, level, gob: setattr(gob, "opacity", 0.5),
        lambda scene, level, gob: setattr(gob, "y", 3),
        lambda scene, level, gob: setattr(gob, "scale", 1.1),
    ]
    watched = built()
    for count, change in enumerate(changes, 1):
        watched[0].screenshot()
        change(*watched)
        fresh = built()
        for earlier in changes[:count]:
            earlier(*fresh)
        assert watched[0].screenshot().tobytes() == fresh[0].screenshot().tobytes()
