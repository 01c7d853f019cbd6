from pathlib import Path

import pytest
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.demos._sandbox import Whole, build
from ecs_hyperview.tools.cli.main import main


@pytest.fixture
def picture(tmp_path):
    def make(size, name="my picture.png", color="orange"):
        Image.new("RGBA", size, color).save(tmp_path / name)
        return str(tmp_path / name)

    return make


def test_ships_and_meteors_collide_and_break(shared_data):
    images = [str(path) for path in sorted((shared_data / "kenney/space").glob("*.png"))]
    scene = build(images)
    broken = []
    scene.on(hv.Broken, broken.append)
    scene.step(600)
    assert len(broken) >= 5
    whole = " ".join(Path(images[whole.index]).name.lower() for _, whole in scene.query(Whole))
    assert "ship" in whole
    assert "meteor" in whole
    assert len(scene.query(hv.Physics, without=(Whole,))) >= 10


@pytest.mark.parametrize("size", [(1, 1), (3000, 2000), (900, 2)])
def test_a_picture_of_any_size_fits_and_stays_in_the_box(picture, size):
    scene = build([picture(size)])
    left, top, right, bottom = scene.rect(next(scene.query(Whole))[0])
    assert 40 <= round(max(right - left, bottom - top)) <= 120
    scene.step(90)
    assert all(0 < g.x < 800 and 0 < g.y < 600 for _, g, _body in scene.query(hv.Gob, hv.Physics))


def test_a_click_picks_a_drag_throws_and_space_breaks(picture):
    scene = build([picture((60, 60))])
    entity, gob, _ = next(scene.query(hv.Gob, Whole))
    scene.input.move_pointer(gob.x, gob.y)
    scene.input.press("mouse_left")
    scene.step()
    assert scene.selected == entity
    scene.input.move_pointer(gob.x + 20, gob.y)
    scene.step()
    assert scene.get(entity, hv.Physics).vx == pytest.approx(5)
    scene.input.tap("space")
    scene.step(2)
    assert not scene.alive(entity)


def test_the_command_shows_the_picture(picture, tmp_path, monkeypatch):
    picture((50, 50), color=(255, 0, 255))
    monkeypatch.chdir(tmp_path)
    assert main(["sandbox", "my picture.png", "--steps", "1", "--screenshot", "out.png"]) == 0
    colors = {color: count for count, color in Image.open("out.png").getcolors(800 * 600)}
    assert colors[255, 0, 255] > 16 * 45**2


def test_any_bad_picture_is_refused_in_one_line(picture, tmp_path, capsys):
    (tmp_path / "empty.png").touch()
    arguments = [picture((8, 8))] * 30 + [str(tmp_path / "empty.png")]
    assert main(["sandbox", *arguments, "--steps", "1"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "empty.png" in line


def test_a_pattern_stands_for_its_files_and_none_is_overwritten(picture, tmp_path, monkeypatch):
    picture((8, 8), "a[1].png")
    before = Path(picture((8, 8), "岩 é.png")).read_bytes()
    monkeypatch.chdir(tmp_path)
    assert main(["sandbox", "*.png", "a[1].png", "--steps", "1"]) == 0
    assert main(["sandbox", "*.png", "--steps", "1", "--screenshot", "岩 é.png"]) == 2
    assert Path("岩 é.png").read_bytes() == before
