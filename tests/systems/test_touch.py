"""Fingers as the pointer, and the on-screen stick and buttons."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

import ecs_hyperview as hv
from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.loop import playing
from ecs_hyperview.app.playback import Playback
from ecs_hyperview.backends import backend, use_backend

SIZE = (400, 200)


def game():
    scene = hv.Scene(SIZE)
    scene.input.bind_defaults()
    scene.spawn(hv.TouchStick(x=100, y=100, radius=50))
    scene.spawn(hv.TouchButton("pad_a", x=300, y=100, label="Jump"))
    scene.spawn(hv.TouchButton("z", x=380, y=20, radius=15, touch_only=True))
    scene.spawn(hero := hv.Gob(None, 0, 0))

    @scene.add_system
    def walk(world):
        hero.x += world.input.axis("left", "right")
        hero.y += world.input.held("action")

    return scene


@pytest.fixture
def launch(monkeypatch):
    monkeypatch.delenv("HYPERVIEW_HEADLESS", raising=False)
    monkeypatch.setattr(hv.TouchSystem, "was_touched", False)
    use_backend(replace(backend(), open_window=lambda size, title: Mock(gamepads=None)))
    with launched(launch := Launch()):
        yield launch
    use_backend(None)


@pytest.fixture
def played(launch):
    with game() as scene, playing(scene, tools=False) as loop:
        yield scene, loop.frontend, lambda: loop.tick(3 / 60)


def test_two_fingers_work_the_stick_and_a_button_and_neither_clicks(played):
    scene, window, tick = played
    window.touch(7, 130, 100, SIZE, True)
    window.touch(8, 300, 110, SIZE, True)
    tick()
    assert (scene.input.value("right"), scene.input.held("action")) == (0.6, True)
    assert not scene.input.held("mouse_left")
    window.touch(7, 100, 0, SIZE, True)  # Far past the rim.
    window.touch(8, 300, 110, SIZE, False)
    tick()
    assert [scene.input.value(it) for it in ("right", "up", "action")] == [0, 1, 0]


def test_the_first_other_finger_is_the_pointer(played):
    scene, window, tick = played
    window.touch(1, 400, 60, (800, 400), True)
    window.touch(2, 10, 10, (800, 400), True)
    window.touch(2, 10, 10, (800, 400), False)
    tick()
    assert (scene.input.screen_pointer, scene.input.held("mouse_left")) == ((200, 30), True)
    window.touch(1, 600, 200, (800, 400), True)  # Dragged over the button.
    window.touch(1, 600, 200, (800, 400), False)
    tick()
    assert not scene.input.held("mouse_left")
    assert not scene.input.held("action")


def test_the_mouse_tilts_the_stick_until_it_lets_go_or_the_focus_goes(played):
    scene, window, tick = played
    for let_go in (lambda: window.control("mouse_left", 0), window.focus_lost):
        window.pointer(100, 100, SIZE)
        window.control("mouse_left", 1)
        window.pointer(60, 100, SIZE)
        tick()
        assert (scene.input.value("left"), scene.input.held("mouse_left")) == (0.8, False)
        let_go()
        tick()
        assert scene.input.value("left") == 0


def test_what_is_for_touch_alone_appears_with_the_first_touch(played):
    scene, window, _ = played

    def rims():
        return [scene.screenshot().getpixel(at)[0] > 100 for at in ((50, 100), (365, 20))]

    assert rims() == [True, False]
    window.touch(1, 200, 190, SIZE, True)
    assert rims() == [True, True]


def test_a_replay_needs_no_fingers(launch):
    with game() as first, playing(first, tools=False) as loop:
        loop.frontend.touch(1, 150, 100, SIZE, True)
        loop.frontend.touch(2, 300, 100, SIZE, True)
        loop.tick(3 / 60)
    with launched(Launch(playback=Playback(launch.recording), steps=3)), game() as second:
        second.run()
        assert [(gob.x, gob.y) for _, gob in second.query(hv.Gob)] == [(3, 3)]


def test_a_button_of_no_control_is_named(scene):
    scene.spawn(hv.TouchButton("jump", x=9, y=9))
    with pytest.raises(ValueError, match=r"TouchButton.*control.*'jump'"):
        scene.screenshot()


def test_a_hidden_window_comes_back_without_a_jump(played):
    scene, window, tick = played
    window.resumed()
    tick()
    assert scene.steps == 0
