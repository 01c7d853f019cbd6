"""The helpers that a game's own tests use."""

import pytest
from commands import python
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.testing import assert_screenshot, play_script, step_until


def test_step_until_counts_and_gives_up(scene):
    assert step_until(scene, lambda: True) == 0
    assert step_until(scene, lambda: scene.steps == 7, limit=7) == 7
    with pytest.raises(AssertionError, match="after 5 steps"):
        step_until(scene, lambda: False, limit=5)
    assert scene.steps == 12


def test_play_script(scene):
    log = []
    names = ("left", "space", "mouse_left")
    scene.add_system(lambda world: log.append([name for name in names if world.input.held(name)]))
    play_script(scene, {0: "+left", 1: "space", 2: "-left", 3: (10, 20)}, steps=5)
    assert log == [["left"], ["left", "space"], [], ["mouse_left"], []]
    assert scene.input.pointer == (10, 20)
    with pytest.raises(ValueError, match="from 0 to 2"):
        play_script(scene, {3: "space"}, steps=3)


def test_assert_screenshot(tmp_path, monkeypatch):
    monkeypatch.delenv("HYPERVIEW_UPDATE_SCREENSHOTS", raising=False)
    scene, path = hv.Scene((40, 30), background=(0, 0, 100)), tmp_path / "shots" / "sky.png"
    with pytest.raises(AssertionError, match="does not exist"):
        assert_screenshot(scene, path)
    Image.new("RGB", (30, 40)).save(path)
    with pytest.raises(AssertionError, match=r"\(30, 40\)"):
        assert_screenshot(scene, path)
    Image.new("RGB", (40, 30), (0, 0, 108)).save(path)
    assert_screenshot(scene, path)
    scene.spawn(hv.Gob(hv.box(4, 4), 10, 10))
    with pytest.raises(AssertionError, match="16 pixels"):
        assert_screenshot(scene, path)
    assert Image.open(path.with_name("sky.diff.png")).getbbox() == (8, 8, 12, 12)
    monkeypatch.setenv("HYPERVIEW_UPDATE_SCREENSHOTS", "1")
    assert_screenshot(scene, path)
    assert Image.open(path).getpixel((0, 0)) == (0, 0, 100)


def test_an_overlay_shows_the_scene_below_dimmed_and_another_scene_hides_it(tmp_path):
    game, menu = hv.Scene((8, 8), background=(200, 0, 0)), hv.Scene((8, 8), background=(0, 0, 200))
    for overlay, color in ((True, (90, 0, 0)), (False, (0, 0, 200))):
        game.stack.push(menu, overlay=overlay)
        Image.new("RGB", (8, 8), color).save(tmp_path / "want.png")
        assert_screenshot(game, tmp_path / "want.png", tolerance=2)
        game.stack.pop()


def test_the_fixture_works_in_a_users_project(tmp_path):
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["ecs_hyperview.testing"]')
    (tmp_path / "test_game.py").write_text(
        "def test_runs(headless_scene):\n"
        "    headless_scene.run()\n"
        "    assert headless_scene.steps == 300"
    )
    done = python("-m", "pytest", "-q", cwd=tmp_path, HYPERVIEW_HEADLESS="")
    assert "1 passed" in done.stdout, done.stdout


def test_play_script_presses_a_button_by_a_label_of_several_words(scene):
    log = []
    for label in ("New", "New game", "+1 life"):
        scene.add_button(label, 0, 0)
    for name in ("New", "New game", "+1 life", "left"):
        scene.on_press(name)(lambda name=name: log.append((scene.steps, name)))
    play_script(scene, {0: "New game", 1: "New", 2: "+left New game", 3: "+1 life -left"})
    assert log == [(0, "New game"), (1, "New"), (2, "New game"), (2, "left"), (3, "+1 life")]
    with pytest.raises(ValueError, match="'Old'"):
        play_script(scene, {0: "Old game"})


def test_everything_imports_without_pytest(tmp_path):
    program = "import sys; sys.modules['pytest'] = None; from ecs_hyperview.testing import *"
    done = python("-c", program + "; print(step_until.__name__)", cwd=tmp_path)
    assert done.stdout == "step_until\n", done.stderr
