"""The scene stack, pausing, and turning time into steps."""

import gc
import itertools
import weakref

import pytest
from PIL import Image

import ecs_hyperview as hv


def test_only_the_top_scene_steps_and_pop_returns(scene):
    pause = hv.Scene()
    scene.on_press("p")(lambda: scene.stack.push(pause))
    pause.on_press("p")(pause.stack.pop)
    scene.input.press("p")
    scene.stack.step(5)
    assert (scene.steps, pause.steps, list(scene.stack)) == (1, 4, [scene, pause])
    assert pause.input.held("p")
    pause.input.tap("p")
    scene.stack.step(3)
    assert (scene.steps, pause.steps, len(scene.stack)) == (3, 5, 1)
    assert not scene.input.held("p")


@pytest.fixture
def first(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "hero.png")
    return hv.Scene((320, 200), title="Mine", assets=tmp_path)


@pytest.mark.parametrize("way", ["push", "replace", "reset"])
def test_a_scene_takes_its_size_title_and_assets_from_the_stack(first, way):
    getattr(first.stack, way)(scene := hv.Scene())
    scene.spawn(hv.Gob("hero.png", 20, 20))
    assert (scene.size, scene.title, scene.bounds) == ((320, 200), "Mine", (0, 0, 320, 200))
    assert scene.screenshot().getpixel((20, 20)) == (255, 0, 0)


def test_a_scene_keeps_what_it_gave_and_lends_it_only_to_those_over_it(first):
    own = hv.Scene((800, 600), assets=".")
    own.title = "Shop"
    first.stack.replace(own)
    own.stack.push(over := hv.Scene(bounds=(0, 0, 9, 9)))
    assert (over.size, over.title, over.bounds) == ((800, 600), "Shop", (0, 0, 9, 9))
    with pytest.raises(hv.MissingFileError):
        over.spawn(hv.Gob("hero.png"))
    own.stack.reset(later := hv.Scene())
    assert (later.size, later.title) == ((320, 200), "Mine")


@pytest.mark.parametrize("when", ["in a step", "while paused", "as a room"])
def test_a_scene_made_during_play_has_them_while_it_is_built(first, when):
    def build():
        scene = hv.Scene()
        scene.spawn(hv.Gob("hero.png", *scene.size))
        return scene

    if when == "as a room":
        hv.Rooms(first, {"hall": build}).enter("hall")
    else:
        first.paused = when == "while paused"
        first.on_press("p", lambda: first.stack.push(build()))
        first.input.tap("p")
        first.stack.step()
    assert first.stack.top.get(1, hv.Gob).x == 320
    assert hv.Scene().size == (800, 600)


def test_keys_follow_a_top_scene_that_is_stepped_by_hand(scene):
    scene.input.press("right")
    scene.step()
    scene.stack.push(room := hv.Scene())
    room.step()
    assert (room.input.held("right"), room.input.pressed("right")) == (True, False)
    room.input.release("right")
    room.step()
    scene.stack.pop()
    scene.step()
    assert not scene.input.held("right")


def test_a_scene_that_is_stepped_inside_anothers_step_takes_no_keys(scene):
    room, held = hv.Scene(), []

    @scene.on_press("right")
    def enter():
        scene.stack.push(room)
        room.step(3)
        held.extend(it.input.held("right") for it in (scene, room))

    scene.input.press("right")
    scene.stack.step()
    assert held == [True, False]


def test_replace_and_reset_free_the_scenes_that_leave(scene):
    scene.stack.push(hv.Scene())
    gone = weakref.ref(scene.stack.top)
    scene.stack.replace(level := hv.Scene())
    scene.stack.step()
    gc.collect()
    assert gone() is None
    assert list(level.stack) == [scene, level]
    level.stack.reset(title := hv.Scene())
    assert list(scene.stack) == [title]


def test_a_scene_brings_along_what_is_on_top_of_it(scene):
    level, intro = hv.Scene(), hv.Scene()
    level.stack.push(intro, overlay=True)
    scene.stack.replace(level)
    intro.stack.pop()
    assert list(scene.stack) == [level]


def test_bad_pushes_change_nothing(scene):
    with pytest.raises(ValueError, match="already on the stack"):
        scene.stack.push(scene)
    with pytest.raises(TypeError, match="only a Scene"):
        scene.stack.push(hv.Scene)
    assert list(scene.stack) == [scene]


def test_a_pilot_reaches_each_scene_once(scene):
    seen, other = [], hv.Scene()
    scene.stack.use(seen.append)
    for _ in range(2):
        scene.stack.push(other)
        scene.stack.step()
        scene.stack.pop()
        scene.stack.step()
    assert seen == [scene, other]


@pytest.mark.parametrize("ending", [hv.Scene.stop, lambda scene: scene.stack.pop()])
def test_stop_and_the_last_pop_end_the_run(scene, ending):
    scene.add_system(lambda world: world.steps % 10 == 9 and ending(world))
    scene.run(steps=100)
    assert scene.steps == 10
    scene.run(steps=100)
    assert scene.steps == 20


@pytest.mark.parametrize(
    ("name", "still", "going"), [("paused", True, False), ("time_scale", 0, 1)]
)
def test_a_paused_scene_reads_only_its_input(scene, name, still, going):
    setattr(scene, name, still)
    scene.add_button("Resume", 400, 300)
    scene.on_press("Resume")(lambda: setattr(scene, name, going))
    scene.advance(0.1)
    assert scene.steps == 0
    scene.input.click(400, 300)
    scene.advance(3 / 60)
    assert scene.steps == 2


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_one_jump_has_the_same_height_at_any_frame_rate(rate):
    scene = hv.Scene(gravity=(0, 0.5))
    gob = hv.Gob(hv.box(4, 4), 0, 0)
    scene.spawn(gob, hv.Physics(vy=-10))
    heights = []
    scene.add_system(lambda world: heights.append(-gob.y))
    assert sum(scene.advance(1 / rate) for _ in range(rate)) == 60
    assert max(heights) == pytest.approx(sum(10 - 0.5 * n for n in range(1, 21)))


@pytest.mark.parametrize(
    ("settings", "frame_seconds", "frames"),
    [
        ({}, 1 / 20, 20),
        ({"time_scale": 0.5}, 1 / 60, 120),
        ({"time_scale": 20}, 1 / 60, 3),
        ({"real_time_step": False}, 1 / 7, 60),
        ({}, 3600, 10),
    ],
)
def test_run_follows_an_injected_clock(settings, frame_seconds, frames):
    scene, readings = hv.Scene(**settings), itertools.count()
    scene.run(steps=60, clock=lambda: next(readings) * frame_seconds)
    assert (scene.steps, next(readings) - 1) == (60, frames)


def test_run_inside_run_is_refused(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene.add_system(lambda world: world.run(steps=1))
    with pytest.raises(RuntimeError, match=r"scene\.stack"):
        scene.run(steps=1)
