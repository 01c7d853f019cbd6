"""A file that cannot be written or read is a message in the ready screens."""

import errno
from functools import partial

import pytest
from menus import tap, within

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.app import game_files


def fill_disk(monkeypatch):
    def write(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(game_files, "write", write)


def shown(scene):
    return [it.label for it in within(ui.active(scene)) if it.label]


@pytest.mark.parametrize("pause", [False, True])
@pytest.mark.parametrize("replacing", [False, True])
def test_a_save_that_fails_says_why_and_the_game_goes_on(scene, monkeypatch, pause, replacing):
    slots = hv.SaveSlots("Game")
    if replacing:
        slots.save(scene, 1, "Old")
    scene.step()
    fill_disk(monkeypatch)
    ui.slots(scene, slots, partial(slots.save, scene), saving=True, pause=pause)
    tap(scene, "enter right enter" if replacing else "enter")
    assert shown(scene) == ["The game could not be saved", "No space left on device", "Back"]
    assert scene.paused == pause
    tap(scene, "enter")
    assert (ui.active(scene), scene.paused) == (None, False)
    assert (slots.info(1) and slots.info(1).caption) == ("Old" if replacing else None)


@pytest.mark.parametrize("pause", [False, True])
@pytest.mark.parametrize("harm", [lambda it: it.unlink(), lambda it: it.write_text("{")])
def test_a_load_that_fails_says_so_and_changes_nothing(scene, pause, harm):
    slots = hv.SaveSlots("Game")
    slots.save(scene, 1)
    hero = scene.spawn(hv.Gob())
    ui.slots(scene, slots, partial(slots.load, scene), pause=pause)
    harm(slots.path(1))
    tap(scene, "enter")
    assert shown(scene)[0] == "The game could not be loaded"
    assert scene.has(hero, hv.Gob)


def test_the_message_shows_in_the_scene_that_is_left_on_top(scene, monkeypatch):
    slots, above = hv.SaveSlots("Game"), hv.Scene()
    scene.stack.push(above)

    def save_and_resume(number):
        above.stack.pop()
        slots.save(scene, number)

    fill_disk(monkeypatch)
    ui.slots(above, slots, save_and_resume, saving=True)
    tap(scene, "enter")
    assert shown(scene)[0] == "The game could not be saved"


def test_a_mistake_of_the_games_own_is_still_raised(scene):
    ui.slots(scene, hv.SaveSlots("Game"), lambda number: 1 / 0, saving=True)
    with pytest.raises(ZeroDivisionError):
        tap(scene, "enter")


@pytest.mark.filterwarnings("ignore:.*options")
def test_the_options_say_so_for_as_long_as_they_cannot_be_kept(scene, monkeypatch):
    notice = "Options cannot be kept: No space left on device"
    ui.options(scene)
    with monkeypatch.context() as full:
        fill_disk(full)
        tap(scene, "left")
    assert notice in shown(scene)
    tap(scene, "left")
    assert notice not in shown(scene)
