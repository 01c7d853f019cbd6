"""`assets.update`, beside Pillow's `paste`."""

import numpy as np
import pytest
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.graphics.atlas import Atlas

SIZE = (200, 150)


@pytest.fixture
def fog(scene):
    image = Image.new("RGBA", SIZE)
    scene.assets.add("fog", image.copy())
    return image


def paint(scene, fog, random):
    patch = random.integers(0, 256, (*random.integers(1, 90, 2), 4), np.uint8)
    at = tuple(random.integers(-40, 200, 2).tolist())
    scene.assets.update("fog", patch, at)
    fog.paste(Image.fromarray(patch), at)


@pytest.mark.parametrize("renderer", ["pillow", ""])
def test_updates_and_rewinds_show_as_the_whole_picture_would(scene, fog, renderer, monkeypatch):
    monkeypatch.setenv("HYPERVIEW_RENDERER", renderer)
    random, history, other = np.random.default_rng(1), [], hv.Scene()
    other.assets.add("fog", fog)
    for each in (scene, other):
        each.spawn(hv.Gob("fog", 310, 240, scale=3))
        each.spawn(hv.Gob("fog", 700, 500, scale=0.25))
    for turn in range(8):
        history.append((scene.snapshot(), fog.copy()))
        if turn % 3 == 2:
            snapshot, fog = history[turn // 2]
            scene.restore(snapshot)
            fog = fog.copy()
        else:
            paint(scene, fog, random)
        other.assets.add("fog", fog)
        ours, whole = (np.asarray(each.screenshot(), int) for each in (scene, other))
        assert np.abs(ours - whole).max() <= 1


def test_only_what_changed_is_uploaded_and_kept(scene):
    written = []

    class Textures:
        def create_page(self, size):
            return 1

        def write(self, page, x, y, pixels):
            written.append(pixels.shape[0] * pixels.shape[1])

    atlas, dot = Atlas(Textures()), [[255]]
    scene.assets.add("fog", Image.new("RGBA", (1000, 1000)))
    for x in (0, 500, 500):
        written.clear()
        scene.assets.update("fog", dot, (x, 500))
        atlas.patches(scene.assets.added["fog"])
        assert x == 0 or sum(written) <= 66 * 66
    assert scene.assets.painted_bytes == 2 * 64 * 64 * 4


def test_a_save_has_the_updates(scene, fog, tmp_path):
    paint(scene, fog, np.random.default_rng(3))
    scene.save(tmp_path / "game.json")
    other = hv.Scene()
    other.load(tmp_path / "game.json")
    assert np.array_equal(other.assets.get("fog").pixels, np.asarray(fog))


def test_outlines_and_frames_of_the_picture_follow(scene, fog):
    scene.assets.update("fog", Image.new("L", (20, 20), 255))
    body = scene.spawn(hv.Gob("fog", anchor=(0, 0)), hv.Outline())
    frame = scene.assets.sheet("fog", 50)[0]
    for width in (30, 40):
        scene.assets.update("fog", np.full((20, width, 3), width))
        assert scene.raycast((100, 10), (0, 10)).point[0] == pytest.approx(width, abs=1)
        assert scene.assets.get(frame).pixels[0, 0].tolist() == [width] * 3 + [255]
        scene.invalidate_outline(body)


def test_a_picture_that_is_only_drawn_disturbs_nothing_else(scene, fog):
    scene.spawn(hv.Gob("fog"))
    scene.screenshot()
    version = scene.assets.version
    scene.assets.update("fog", [[9]])
    scene.assets.add("fog", fog)
    assert scene.assets.version == version


@pytest.mark.parametrize(
    ("name", "pixels", "at", "words"),
    [
        ("mist", [[0]], (0, 0), "assets.add"),
        ("fog", [[0.5]], (0, 0), "whole numbers from 0 to 255"),
        ("fog", [[256]], (0, 0), "whole numbers from 0 to 255"),
        ("fog", [0, 0], (0, 0), "shape"),
        ("fog", [[0]], (0.5, 0), "two whole numbers"),
    ],
)
def test_a_bad_update_is_refused(scene, fog, name, pixels, at, words):
    with pytest.raises(ValueError, match=words):
        scene.assets.update(name, pixels, at)
