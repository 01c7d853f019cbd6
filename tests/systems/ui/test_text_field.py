from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from menus import click, drag, focused, point, tap, write

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.app.frontend import Frontend
from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.session import Session


def field_with(scene, value="", **more):
    ui.menu(scene, field := ui.text_field("Name", value, **more), ui.button("OK"))
    return field


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        ("", "one two_"),
        ("left left", "one t_wo"),
        ("home delete right", "n_e two"),
        ("backspace backspace", "one t_"),
        ("lshift+left rshift+left", "one t_"),
        ("lshift+home left", "_one two"),
        ("lctrl+left", "one _two"),
        ("lctrl+backspace", "one _"),
        ("home lctrl+lshift+right backspace", "_two"),
        ("lctrl+a", "_"),
        ("lctrl+ralt+a", "one two_"),
        ("home backspace end delete", "one two_"),
    ],
)
def test_keys_move_the_caret_and_select(scene, keys, result):
    field = field_with(scene, "one two")
    tap(scene, keys)
    write(scene, "_")
    assert field.value == result


def test_cut_and_paste(scene):
    field = field_with(scene, "one two")
    tap(scene, "lctrl+lshift+left lctrl+x home")
    assert (field.value, scene.input.copied, scene.input.typing) == ("one ", "two", True)
    scene.input.paste("a\r\nb\x00\tc")
    scene.step()
    assert field.value == "a b cone "
    tap(scene, "down")
    assert not scene.input.typing


def test_a_paste_in_a_window_keeps_its_place_among_the_keys_of_a_frame(scene):
    sent = []
    field = field_with(scene, on_submit=sent.append)
    scene.step()
    window = Mock(clipboard="ab", gamepads=None)
    frontend = Frontend(Session(scene.stack.layers, Launch()), window, False)
    for move in ("+lctrl", "+v", "-v", "-lctrl", "+enter", "-enter"):
        frontend.control(move[1:], move[0] == "+")
    frontend.text("c")
    frontend.frame(1 / 60)
    assert (sent, field.value) == (["ab"], "abc")


def test_an_empty_clipboard_leaves_the_selection(scene):
    field = field_with(scene, "one")
    tap(scene, "lctrl+a")
    scene.input.paste("")
    scene.step()
    assert field.value == "one"


def test_a_letter_and_its_accent_are_one_character(scene):
    field = field_with(scene, max_length=4)
    write(scene, "e\u0301xo\u0308")
    assert field.value == "e\u0301x"
    tap(scene, "left backspace")
    assert field.value == "x"


def test_the_game_sees_nothing_that_is_typed(scene):
    submitted = []
    scene.input.bind_defaults()
    field = field_with(scene, on_submit=submitted.append)
    scene.input.press("w")
    write(scene, "w{0}<b>%s")
    assert not scene.input.held("up")
    assert scene.input.text == ""
    tap(scene, "enter")
    assert submitted == [field.value] == ["w{0}<b>%s"]


def test_the_mouse_places_the_caret_and_selects_and_does_not_steal_the_focus(scene):
    ui.menu(scene, button := ui.button("OK"), field := ui.text_field("", "abc"))
    click(scene, field, 0.03)
    scene.input.move_pointer(*point(button), screen=True)
    write(scene, "1")
    assert field.value == "1abc"
    drag(scene, point(field, 0.9), point(field, 0))
    write(scene, "2")
    assert field.value == "2"


def test_a_field_on_the_hud_has_the_keyboard_from_a_click_until_enter(scene):
    ui.hud(scene, field := ui.text_field("Say"))
    write(scene, "a")
    click(scene, field)
    write(scene, "b")
    tap(scene, "enter")
    write(scene, "c")
    assert (field.value, scene.input.text) == ("b", "c")


def test_a_gamepad_writes_with_the_keys_on_the_screen(scene):
    field = field_with(scene)
    tap(scene, "pad_a pad_a pad_a pad_up")
    assert focused(ui.active(scene)) == "Shift"
    tap(scene, "pad_a pad_right pad_right pad_a pad_left pad_left pad_down pad_left pad_right")
    tap(scene, "pad_a pad_b")
    assert field.value == "Ab"
    assert field.focused
    assert ui.active(scene).children[0] == field


@settings(max_examples=30)
@given(st.lists(st.text("ab W", max_size=30) | st.sampled_from(["<", ">", "-", "+"]), max_size=15))
def test_editing_agrees_with_two_stacks(moves):
    before, after = [], []
    with hv.Scene() as scene:
        field = field_with(scene, max_length=1000)
        for move in moves:
            key = {"<": "left", ">": "right", "-": "backspace", "+": "delete"}.get(move)
            tap(scene, key) if key else write(scene, move)
            source, target = (before, after) if move in ("<", "-") else (after, before)
            if not key:
                before += move
            elif source and (char := source.pop()) and move in "<>":
                target.append(char)
        assert field.value == "".join(before + after[::-1])
