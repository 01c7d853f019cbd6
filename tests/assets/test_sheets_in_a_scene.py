"""Frames of every kind of sheet collide, break, save, rewind and reload as a plain file does."""

import itertools
import json
import os

import ase_files as ase
import numpy as np
import pytest
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.errors import BadFileError

_times = itertools.count(1)
NAMES = ["a.aseprite", "a.xml", "a.atlas", "a.json", "frames", "frames/*.png"]


def ell(color):
    """16 by 16, less its top right quarter."""
    image = Image.new("RGBA", (16, 16), color)
    image.paste((0, 0, 0, 0), (8, 0, 16, 8))
    return image


def export(folder, colors, order=(0, 1)):
    """Writes the frames in every format. `order` is that in which the packer placed them."""
    frames, places = [ell(color) for color in colors], [16 * n for n in order]
    (folder / "frames").mkdir(exist_ok=True)
    page = Image.new("RGBA", (16 * len(frames), 16))
    for number, frame in enumerate(frames):
        frame.save(folder / f"frames/f{number}.png")
        page.paste(frame, (places[number], 0))
    page.save(folder / "a.png")
    cels = [[ase.layer()] * (n == 0) + [ase.cel(0, frame)] for n, frame in enumerate(frames)]
    (folder / "a.aseprite").write_bytes(ase.sprite((16, 16), *cels))
    named = [(f"f{number}", x) for number, x in enumerate(places)]
    tags = (f'<SubTexture name="{n}" x="{x}" y="0" width="16" height="16"/>' for n, x in named)
    (folder / "a.xml").write_text(f"<TextureAtlas>{''.join(tags)}</TextureAtlas>")
    (folder / "a.atlas").write_text(
        "a.png\n" + "".join(f"{n}\nbounds:{x},0,16,16\n" for n, x in named)
    )
    records = {n: {"frame": {"x": x, "y": 0, "w": 16, "h": 16}} for n, x in named}
    (folder / "a.json").write_text(json.dumps({"frames": records}))
    touch(*folder.rglob("*"))


def touch(*paths):
    """Two writes may fall within one tick of the file system's clock."""
    time = next(_times)
    for path in paths:
        os.utime(path, (time, time))


@pytest.fixture
def scene(tmp_path):
    export(tmp_path, ["red", "blue"])
    with hv.Scene(size=(64, 64), assets=tmp_path) as scene:
        yield scene


def color(scene):
    return scene.screenshot().getpixel((28, 36))[:3]


@pytest.mark.parametrize("name", NAMES)
def test_a_frame_collides_and_breaks_by_its_shape(scene, name):
    frame = scene.assets.sheet(name)[1]
    hero = scene.spawn(hv.Gob(frame, 32, 32), hv.Outline(), hv.HitPoints(1), hv.Breakable())
    scene.spawn(hv.Gob(hv.box(4, 4), 37, 27), hv.Outline())
    scene.step()
    assert scene.outline(hero).area == 192
    assert not scene.collision(hero).collided
    broken = []
    scene.on(hv.Broken, broken.append)
    scene.damage(hero, 1)
    scene.step()
    pieces = [scene.assets.get(scene.get(piece, hv.Gob).image) for piece in broken[0].pieces]
    solid = np.vstack([piece.pixels[piece.pixels[..., 3] > 0] for piece in pieces])
    assert solid.tolist() == [[0, 0, 255, 255]] * 192


@pytest.mark.parametrize("name", NAMES)
def test_a_save_outlives_packing_again(scene, tmp_path, name):
    scene.spawn(hv.Gob(x=32, y=32), scene.assets.sheet(name).animation(frame_seconds=0.1))
    scene.step(7)
    scene.save(tmp_path / "game.save")
    export(tmp_path, ["red", "blue"], order=(1, 0))
    with hv.Scene(size=(64, 64), assets=tmp_path) as later:
        later.load(tmp_path / "game.save")
        assert later.state_hash() == scene.state_hash()
        assert color(later) == (0, 0, 255)
        later.step(6)
        assert color(later) == (255, 0, 0)


@pytest.mark.parametrize("name", NAMES)
def test_a_frame_follows_its_file_through_a_reload_and_a_rewind(scene, tmp_path, name):
    scene.spawn(hv.Gob(x=32, y=32), scene.assets.sheet(name).animation(frame_seconds=0.1))
    scene.step(7)
    snapshot = scene.snapshot()
    assert color(scene) == (0, 0, 255)
    export(tmp_path, ["yellow", "lime", "white"], order=(1, 2, 0))
    assert scene.assets.reload_changed()
    assert color(scene) == (0, 255, 0)
    assert len(scene.assets.sheet(name)) == 3
    scene.step(6)
    assert color(scene) == (255, 255, 0)
    scene.restore(snapshot)
    assert color(scene) == (0, 255, 0)
    assert scene.assets.reload_changed() == []


@pytest.mark.parametrize("name", NAMES[:4])
def test_a_half_written_file_or_a_deleted_frame_keeps_the_old_picture(scene, tmp_path, name):
    scene.spawn(hv.Gob(scene.assets.sheet(name)[1], 32, 32), hv.Outline())
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-3])
    assert scene.assets.reload_changed() == []
    for _ in range(2):
        export(tmp_path, ["yellow"], order=(0,))
        assert tmp_path / name in scene.assets.reload_changed()
        scene.step()
        assert color(scene) == (0, 0, 255)


def test_an_atlas_that_is_written_before_its_picture_waits_for_it(scene, tmp_path):
    scene.spawn(hv.Gob(scene.assets.sheet("a.atlas")["f1"], 32, 32))
    (tmp_path / "a.atlas").write_text("a.png\nf1\nbounds:0,16,16,16\n")
    assert scene.assets.reload_changed() == []
    Image.new("RGB", (16, 32), "lime").save(tmp_path / "a.png")
    assert len(scene.assets.reload_changed()) == 2
    assert color(scene) == (0, 255, 0)


def test_a_save_names_the_frame_that_its_atlas_has_lost(scene, tmp_path):
    scene.spawn(hv.Gob(scene.assets.sheet("a.xml")["f1"]))
    scene.save(tmp_path / "game.save")
    export(tmp_path, ["red"], order=(0,))
    with hv.Scene(assets=tmp_path) as later, pytest.raises(BadFileError, match="no frame 'f1'"):
        later.load(tmp_path / "game.save")


def test_one_layer_is_saved_as_such(scene, tmp_path):
    layers = [ase.layer("body"), ase.layer("coat"), ase.cel(0, ell("red")), ase.cel(1, ell("blue"))]
    (tmp_path / "b.ase").write_bytes(ase.sprite((16, 16), layers))
    scene.spawn(hv.Gob(scene.assets.sheet("b.ase").only("body")[0], 32, 32))
    scene.save(tmp_path / "game.save")
    with hv.Scene(size=(64, 64), assets=tmp_path) as later:
        later.load(tmp_path / "game.save")
        assert color(later) == (255, 0, 0)


def test_pivots_move_a_gob_only_when_asked_to(scene, tmp_path):
    frames = {
        "a": {"frame": {"x": 0, "y": 0, "w": 8, "h": 16}, "pivot": {"x": 0.25, "y": 1}},
        "b": {"frame": {"x": 0, "y": 0, "w": 16, "h": 8}, "pivot": {"x": 0.125, "y": 1}},
    }
    (tmp_path / "a.json").write_text(json.dumps({"frames": frames}))
    sheet = scene.assets.sheet("a.json")
    plain = scene.spawn(hv.Gob(), hv.Outline(), sheet.animation())
    standing = scene.spawn(hv.Gob(), hv.Outline(), sheet.animation(anchored=True))
    assert scene.outline(plain).bounds == (-4, -8, 4, 8)
    assert scene.outline(standing).bounds == (-2, -16, 6, 0)
    scene.save(tmp_path / "game.save")
    scene.load(tmp_path / "game.save")
    scene.get(standing, hv.Gob).flip_x = True
    scene.step(7)
    assert scene.outline(standing).bounds == (-14, -8, 2, 0)
    with pytest.raises(ValueError, match=r"anchors.*one a frame"):
        scene.spawn(hv.Gob(), hv.Animation(sheet.frames, anchors=[(0, 0)]))
