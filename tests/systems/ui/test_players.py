"""Menus with several players at one machine, and rebinding."""

import pytest
from menus import focused, labelled, tap, within

import ecs_hyperview as hv
from ecs_hyperview import ui


def two_menus(scene, first=None, second=None):
    return [
        ui.menu(scene, *(own or [ui.toggle(it, False) for it in "abcd"]), player=n, anchor=(n, 0.5))
        for n, own in enumerate((first, second))
    ]


def press(player, scene, control):
    scene.input.player(player).tap(control)
    scene.step()


@pytest.mark.parametrize("by_key_map", [False, True])
def test_a_key_works_the_menu_of_the_player_who_has_bound_it(scene, by_key_map):
    bound = ({"down": "s", "action": "space"}, {"down": "k", "up": "i", "action": "rshift"})
    key_map = scene.stack.add_resource(hv.KeyMap())
    for n, actions in enumerate(bound):
        key_map.bind(n, **actions) if by_key_map else scene.input.player(n).bind(**actions)
    one, two = two_menus(scene)
    tap(scene, "k k k i s rshift")
    assert (focused(one), focused(two)) == ("b", "c")
    assert [it.label for m in (one, two) for it in m.children if it.value] == ["c"]
    assert scene.input.player(1).joined


def test_a_text_field_leaves_the_other_player_their_arrows(scene):
    scene.input.player(1).bind(down="down")
    one, two = two_menus(scene, [ui.text_field("Name"), ui.back()])
    tap(scene, "down")
    assert (focused(one), focused(two)) == ("Name", "b")


def test_one_players_keypad_leaves_the_other_their_menu(scene):
    one, _ = two_menus(scene, None, [ui.text_field("Name")])
    press(1, scene, "pad_a")
    press(0, scene, "pad_down")
    assert focused(one) == "b"


def test_a_button_repeats_only_for_the_player_who_holds_it(scene):
    one, _ = two_menus(scene)
    scene.input.player(1).press("pad_down")
    press(0, scene, "pad_down")
    scene.step(26)
    assert focused(one) == "b"


def test_while_one_player_rebinds_the_other_goes_on(scene):
    scene.input.bind(jump="space pad_a")
    scene.input.player(1).bind(down="k")
    _, two = two_menus(scene, [ui.rebind("Jump", "jump")])
    tap(scene, "enter k")
    press(1, scene, "pad_down")
    tap(scene, "j")
    assert (focused(two), scene.input.bindings["jump"]) == ("c", ("j", "pad_a"))


def test_two_players_rebind_at_once(scene):
    for n in (0, 1):
        scene.input.player(n).bind(jump="pad_a")
    two_menus(scene, *([ui.rebind("Jump", "jump", player=n)] for n in (0, 1)))
    for n, control in ((0, "pad_a"), (1, "pad_a"), (0, "pad_x"), (1, "pad_y")):
        press(n, scene, control)
    assert [it.bindings["jump"] for it in scene.input.players] == [("pad_x",), ("pad_y",)]


@pytest.mark.parametrize(
    ("keys", "layout", "entry"),
    [
        ("lctrl+u", {}, "ctrl+u"),
        ("rshift+lctrl+u", {}, "ctrl+shift+u"),
        ("lshift", {}, "lshift"),
        ("lctrl+y", {"y": "Z", "z": "Y"}, "ctrl+z"),
        ("lctrl+pad_x", {}, "pad_x"),
    ],
)
def test_what_was_pressed_at_a_rebind_row_presses_the_action(scene, keys, layout, entry):
    scene.input.devices.send(("layout", layout))
    scene.input.bind(undo="f1")
    menu = ui.menu(scene, row := ui.rebind("Undo", "undo"))
    tap(scene, "enter", keys)
    assert row.value == entry
    menu.close()
    tap(scene, keys)
    assert scene.input.pressed("undo")


def test_a_modifier_that_was_down_already_is_not_bound_by_its_release(scene):
    scene.input.bind(undo="f1")
    ui.menu(scene, row := ui.rebind("Undo", "undo"))
    tap(scene, "lshift+enter", "u")
    assert row.value == "u"


def test_the_options_list_every_player_of_a_key_map(scene):
    scene.stack.add_resource(hv.KeyMap().bind(fire="f").bind(2, fire="k"))
    assert len(scene.input.players) == 1
    menu = ui.options(scene)
    assert labelled(menu, "Player 3")
    assert [it.value for it in within(menu) if it.label == "Fire"] == ["f", "k"]


def test_an_overlay_dims_only_its_own_players_menu(scene):
    def colours():
        picture = scene.screenshot()
        return [picture.getpixel((int(it.rect[0]) + 12, int(it.rect[1]) + 20)) for it in buttons]

    buttons = [ui.button("Ready"), ui.button("Ready")]
    for player, button in enumerate(buttons):
        ui.menu(scene, button, player=player, anchor=(player, 0))
    before = colours()
    ui.menu(scene, ui.back(), player=0, overlay=True, anchor=(0, 1))
    assert sum(colours()[0]) < sum(before[0])
    assert colours()[1] == before[1]
