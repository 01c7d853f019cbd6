from dataclasses import dataclass, field

import pytest
from menus import click, focused, heard, labelled, tap

import ecs_hyperview as hv
from ecs_hyperview import ui


def ink(scene):
    return sum(scene.screenshot().convert("L").histogram()[200:])


def test_it_types_out_at_its_speed(scene):
    ui.dialogue(scene, "I" * 30, speed=60)
    scene.step(10)
    third = ink(scene)
    scene.step(10)
    assert ink(scene) == pytest.approx(2 * third, rel=0.15)
    assert third > 0


@pytest.mark.parametrize("key", ["enter", "space", "pad_a", "mouse_left"])
def test_a_press_finishes_the_page_then_turns_it_then_closes_the_box(scene, key):
    answers, ended = heard(scene, ui.Answered), []
    box = ui.dialogue(scene, "a\nb\nccc\nddddd\fThe end.", on_answer=lambda: ended.append(1))
    for _ in range(5):
        tap(scene, key)
        assert box.alive
        assert not scene.input.pressed(key)
    tap(scene, key)
    assert ([it.answer for it in answers], ended, len(scene)) == ([None], [1], 0)


def test_choices_come_after_the_last_page_and_do_not_move_the_text(scene):
    answers = []
    box = ui.dialogue(scene, "One\fTwo?", choices=["Yes", "No"], on_answer=answers.append)
    place = labelled(box, "One\fTwo?").rect
    scene.step(30)
    assert labelled(box, "No").rect is None
    tap(scene, "enter")
    scene.step(30)
    assert focused(box) == "Yes"
    assert labelled(box, "One\fTwo?").rect == place
    click(scene, labelled(box, "No"))
    assert answers == ["No"]
    assert not box.alive


@dataclass
class Story:
    told: list[str] = field(default_factory=list)


def story():
    scene = hv.Scene()
    state = scene.add_resource(Story())

    def note(what="next"):
        state.told.append(what)

    scene.register(Story, note)
    choices = {
        "Yes": [hv.Call(note, "paid"), ui.say(scene, "Thanks.")],
        "No": hv.Call(note, "left"),
    }
    cutscene = hv.sequence(
        scene,
        ui.say(scene, "Halt!", speaker="Guard", portrait=hv.disc(8), then=note),
        ui.say(scene, "Will you pay?", choices=choices, then=note, default="No"),
        hv.Call(note, "end"),
    )
    scene.step()
    return scene, state, cutscene


PAYING = ["enter"] * 6


def test_a_sequence_waits_for_the_answer_and_takes_its_branch():
    scene, state, _ = story()
    scene.step(600)
    assert state.told == []
    tap(scene, *PAYING[1:])
    assert state.told == ["next", "Yes", "paid", "end"]
    assert len(scene) == 0


@pytest.mark.parametrize("done", range(6))
def test_a_cutscene_saved_at_any_point_goes_on_alike_in_a_new_scene(tmp_path, done):
    (scene, _, _), (other, state, _) = story(), story()
    tap(scene, *PAYING[:done])
    scene.save(tmp_path / "save.json")
    other.load(tmp_path / "save.json")
    assert other.screenshot() == scene.screenshot()
    for each in (scene, other):
        tap(each, *PAYING[done:])
    assert state.told == ["next", "Yes", "paid", "end"]
    assert other.state_hash() == scene.state_hash()


@pytest.mark.parametrize("done", range(4))
def test_a_skipped_cutscene_takes_the_default_and_leaves_no_box(done):
    scene, state, cutscene = story()
    tap(scene, *PAYING[:done])
    hv.skip(scene, cutscene)
    scene.step()
    assert state.told == ["next", "No", "left", "end"]
    assert len(scene) == 0


def test_a_cancelled_or_timed_out_line_closes_its_box():
    scene, state, cutscene = story()
    scene.despawn(cutscene)
    hv.sequence(scene, hv.Wait(0.1), hv.Together(ui.say(scene, "Quick"), hv.Wait(1), first=True))
    scene.step(3)
    assert ui.active(scene) is None
    scene.step(30)
    assert ui.active(scene)
    scene.step(60)
    assert state.told == []
    assert len(scene) == 0


def test_a_branch_runs_whatever_then_returns_and_may_be_none(scene):
    log = []
    for choices in ({"a": hv.Call(log.append, 1)}, {"b": None}):
        hv.sequence(scene, ui.say(scene, "?", choices=choices, then=lambda answer: [answer]))
        scene.step(5)
        tap(scene, "enter")
    assert (log, len(scene)) == ([1], 0)


def test_a_line_outlasts_a_pause_menu():
    scene, state, _ = story()
    ui.menu(scene, ui.back(), pause=True)
    scene.stack.step(20)
    tap(scene, "escape", *PAYING)
    assert state.told[-1] == "end"


def test_a_mistake_in_a_line_is_refused_when_it_is_written(scene):
    with pytest.raises(ValueError, match="one of the choices"):
        ui.say(scene, "?", choices=["a"], default="b")
    with pytest.raises(ValueError, match="speed is 0"):
        ui.say(scene, "?", speed=0)


def test_no_system_finds_a_gap_between_two_lines(scene):
    hv.sequence(scene, *(ui.say(scene, line, speed=None) for line in "abc"))
    scene.step()
    gaps = []

    @scene.add_system
    def watch(scene):
        gaps.append(ui.active(scene) is None or scene.input.pressed("space"))

    for _ in range(2):
        scene.input.tap("enter")
        tap(scene, "space")
    assert gaps == [False, False]
