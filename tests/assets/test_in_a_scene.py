import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.assets.images import cache as files
from ecs_hyperview.errors import BadFileError, MissingFileError


def test_a_thousand_gobs_share_one_lazy_trace(scene):
    name = scene.assets.add("square", Image.new("RGB", (16, 16)))
    gobs = [scene.spawn(hv.Gob(name, 72 + 20 * n, 72), hv.Outline()) for n in range(1000)]
    assert scene.outline_compute_count == 0
    scene.step()
    assert scene.outline(gobs[0]).bounds == (64, 64, 80, 80)
    assert scene.outline_compute_count == 1


def test_invalidate_outline_reads_the_file_again(scene, tmp_path):
    Image.new("RGB", (10, 10)).save(tmp_path / "a.png")
    entity = scene.spawn(hv.Gob(tmp_path / "a.png"), hv.Outline())
    assert scene.outline(entity).area == 100
    Image.new("RGB", (30, 30)).save(tmp_path / "a.png")
    assert scene.outline(entity).area == 100
    scene.invalidate_outline(entity)
    assert (scene.outline(entity).area, scene.outline_compute_count) == (900, 2)


def test_a_missing_or_broken_image_fails_at_spawn(scene, tmp_path):
    (tmp_path / "empty.png").touch()
    for name, error in (("empty.png", BadFileError), ("none.png", MissingFileError)):
        with pytest.raises(error, match=name):
            scene.spawn(hv.Gob(tmp_path / name))
    assert len(scene) == 0


def test_a_gob_is_not_tested_while_its_image_loads(scene, tmp_path, monkeypatch):
    gate, read = threading.Event(), files.read_image
    monkeypatch.setattr(files, "read_image", lambda path: gate.wait(30) and read(path))
    Image.new("RGB", (10, 10), "red").save(tmp_path / "a.png")
    scene.assets.preload([tmp_path / "a.png"], background=True)
    entity = scene.spawn(hv.Gob(tmp_path / "a.png"), hv.Outline())
    scene.spawn(hv.Gob(hv.box(8, 8)), hv.Outline())
    scene.step(2)
    assert not scene.collision(entity).collided
    assert scene.screenshot().getpixel((4, 4))[:3] == (0, 0, 0)
    gate.set()
    scene.assets.wait()
    scene.step()
    assert scene.collision(entity).collided
    assert scene.screenshot().getpixel((4, 4))[:3] == (255, 0, 0)


def test_a_game_finds_its_art_from_any_working_directory(tmp_path):
    (tmp_path / "my game/art").mkdir(parents=True)
    Image.new("RGB", (7, 7)).save(tmp_path / "my game/art/a.png")
    script = tmp_path / "my game/game.py"
    script.write_text(
        "import ecs_hyperview as hv\nprint(hv.Scene(assets='art').assets.get('a.png').width)"
    )
    env = {**os.environ, "PYTHONPATH": str(Path(hv.__file__).parents[1])}
    assert (
        subprocess.check_output([sys.executable, script], cwd=tmp_path, env=env).strip() == b"7.0"
    )


def test_an_image_wider_than_any_atlas_is_drawn_and_traced(scene):
    image = Image.new("RGB", (20_000, 10), "red")
    image.paste("blue", (10_000, 0, 20_000, 10))
    entity = scene.spawn(hv.Gob(scene.assets.add("wide", image), 400, 300), hv.Outline())
    shot = scene.screenshot().convert("RGB")
    assert [shot.getpixel((x, 300)) for x in (390, 410)] == [(255, 0, 0), (0, 0, 255)]
    assert scene.outline(entity).area == 200_000
