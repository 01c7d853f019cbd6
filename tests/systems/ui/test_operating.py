import pytest
from menus import click, drag, focused, heard, point, tap

import ecs_hyperview as hv
from ecs_hyperview import ui


def buttons(log, *labels):
    return [ui.button(label, lambda label=label: log.append(label)) for label in labels]


@pytest.mark.parametrize(
    "keys", ["down down up enter", "pad_down pad_a", "stick_up stick_up num_enter"]
)
def test_keys_and_pads_work_a_menu_with_no_bindings(scene, keys):
    log = []
    menu = ui.menu(scene, ui.heading("Title"), *buttons(log, "a", "b", "c"))
    assert focused(menu) == "a"
    tap(scene, keys)
    assert log == ["b"]


def test_the_keys_that_steer_the_game_steer_a_menu_in_its_place(scene):
    scene.input.bind_defaults()
    menu = ui.menu(scene, *buttons([], "a", "b"), ui.text_field("c"))
    tap(scene, "s")
    assert (focused(menu), scene.input.pressed("down")) == ("b", False)
    tap(scene, "s w")
    assert focused(menu) == "c"


def test_the_focus_passes_over_what_is_disabled_hidden_or_gone(scene):
    a, b, c, d = widgets = buttons([], *"abcd")
    menu = ui.menu(scene, *widgets)
    b.enabled, c.visible = False, False
    tap(scene, "down")
    assert focused(menu) == "d"
    d.close()
    assert a.focused
    with pytest.raises(ValueError, match="cannot take the focus"):
        b.focus()


def test_arrows_move_through_a_grid_by_its_shape(scene):
    menu = ui.menu(scene, ui.grid(*buttons([], *"abcdefgh"), columns=3), ui.button("z"))
    path = []
    for key in ["right", "right", "right", "down", "down", "left", "down", "down"]:
        tap(scene, key)
        path.append(focused(menu))
    assert "".join(path) == "bccfhgzb"


def test_a_click_counts_only_if_it_begins_and_ends_on_an_enabled_button(scene):
    log = []
    a, b, c = widgets = buttons(log, *"abc")
    ui.menu(scene, *widgets)
    c.enabled = False
    drag(scene, point(a), point(b))
    click(scene, c)
    assert log == []
    click(scene, b)
    assert log == ["b"]
    assert b.focused
    scene.input.move_pointer(*point(a), screen=True)
    scene.step()
    assert a.focused


def test_a_slider_steps_exactly_and_stops_at_its_ends(scene):
    values = []
    ui.menu(scene, slider := ui.slider("Volume", 0.1, on_change=values.append))
    tap(scene, "right pad_right left left left left")
    assert values == [0.2, 0.3, 0.2, 0.1, 0.0]
    assert slider.value == 0


def test_a_slider_follows_a_drag_beyond_itself_but_not_a_click_on_its_label(scene):
    ui.menu(scene, slider := ui.slider("Lives", 3, low=1, high=9, step=2))
    click(scene, slider, 0.1)
    assert slider.value == 3
    drag(scene, point(slider, 0.6), (799, 0))
    assert slider.value == 9
    drag(scene, point(slider, 0.6), (0, 599))
    assert slider.value == 1


def test_a_toggle_and_a_choice_by_every_device(scene):
    changes = heard(scene, ui.WidgetChanged)
    toggle, choice = ui.toggle("T", False, name="t"), ui.choice("C", [10, 20, 30], name="c")
    ui.menu(scene, toggle, choice)
    tap(scene, "enter right left pad_right down left pad_a right")
    click(scene, toggle)
    click(scene, choice, 0.95)
    click(scene, choice, 0.4)
    assert [it.value for it in changes] == [True, False, True, 30, 10, 20, False, 30, 20]
    assert (changes[-1].entity, changes[-1].name) == (choice.entity, "c")


def test_a_held_key_repeats_after_a_wait_and_enter_does_not(scene):
    log = []
    ui.menu(scene, slider := ui.slider("S", 0, high=100, step=1), *buttons(log, "b"))
    scene.input.press("right")
    scene.step(24)
    assert slider.value == 1
    scene.step(40)
    scene.input.release("right")
    scene.step(40)
    assert slider.value == 11
    tap(scene, "down")
    scene.input.press("enter")
    scene.step(60)
    assert log == ["b"]


def test_the_game_sees_nothing_that_a_menu_takes_and_all_that_it_does_not(scene):
    seen = []
    scene.input.bind_defaults()
    picked = scene.spawn(hv.Gob(hv.box(800, 600), 400, 300), hv.Pickable())
    for name in ("down", "start", "mouse_left", "x"):
        scene.on_press(name)(lambda name=name: seen.append(name))
    scene.add_system(lambda _: scene.input.held("down") and seen.append("held"))
    menu = ui.menu(scene, button := ui.button("a"))
    scene.input.press("down")
    scene.step(3)
    scene.input.release("down")
    tap(scene, "enter x")
    click(scene, button)
    click(scene, menu, 0.02)
    assert (seen, scene.selected, scene.input.hovered) == (["x"], None, None)
    scene.input.click(5, 5)
    scene.step()
    assert (seen, scene.selected) == (["x", "mouse_left"], picked)


def test_the_press_that_closes_a_menu_never_reaches_the_game(scene):
    ui.menu(scene, ui.back())
    scene.input.press("enter")
    for _ in range(3):
        scene.step()
        assert not scene.input.held("enter")
    assert ui.active(scene) is None
    assert len(scene) == 0


def test_a_menu_pauses_the_scene_and_works_meanwhile(scene):
    closed = heard(scene, ui.MenuClosed)
    ui.menu(scene, toggle := ui.toggle("T", False), ui.back(), pause=True, name="pause")
    tap(scene, "enter")
    assert (scene.paused, scene.steps, toggle.value) == (True, 0, True)
    assert scene.input.uses("escape")
    tap(scene, "pad_b")
    assert (scene.paused, [it.name for it in closed], toggle.value) == (False, ["pause"], True)
    assert not scene.input.uses("escape")


def test_a_pause_of_the_games_own_outlasts_the_menu(scene):
    scene.paused = True
    ui.menu(scene, ui.back(), pause=True)
    tap(scene, "pad_b")
    assert scene.paused
    assert ui.active(scene) is None


@pytest.mark.parametrize("overlay", [False, True])
def test_a_later_menu_has_the_input_until_it_closes(scene, overlay):
    log = []
    first = ui.menu(scene, *buttons(log, "a", "b"), anchor=(0, 0))
    tap(scene, "down")
    ui.menu(scene, *buttons(log, "c"), on_back=lambda: ui.active(scene).close(), overlay=overlay)
    click(scene, first.children[0])
    tap(scene, "enter escape enter")
    assert log == ["c", "b"]


def test_a_hud_takes_clicks_and_leaves_the_keys(scene):
    log = []
    hud = ui.hud(scene, ui.label(lambda: len(log)), *buttons(log, "a"))
    click(scene, hud.children[1])
    tap(scene, "enter")
    assert log == ["a"]
    assert scene.input.pressed("enter")
    assert hud.children[0].label == "1"
    click(scene, hud.children[0])
    assert scene.input.pressed("mouse_left")


def test_each_player_can_have_a_menu(scene):
    log = []
    second = scene.input.player(1)
    ui.menu(scene, *buttons(log, "a", "b"), player=0, anchor=(0, 0.5))
    ui.menu(scene, *buttons(log, "c", "d"), player=1, anchor=(1, 0.5))
    for control in ("pad_down", "pad_a"):
        second.tap(control)
        scene.step()
    tap(scene, "enter")
    assert log == ["d", "a"]


def test_the_focus_is_always_in_view_in_a_long_list(scene):
    rows = buttons([], *map(str, range(40)))
    ui.menu(scene, listing := ui.scroll(*rows, height=200))
    for key in ["down"] * 41 + ["up"] * 3 + ["pagedown", "pageup", "pageup"]:
        tap(scene, key)
        [row] = [it for it in rows if it.focused]
        assert listing.rect[1] <= row.rect[1]
        assert row.rect[3] <= listing.rect[3]


def test_the_wheel_and_the_bar_scroll_and_hidden_rows_take_no_clicks(scene):
    log = []
    rows = buttons(log, *map(str, range(40)))
    ui.menu(scene, listing := ui.scroll(*rows, height=200))
    click(scene, rows[5])
    assert log == []
    top = rows[0].rect[1]
    scene.input.move_pointer(*point(listing), screen=True)
    scene.input.devices.send(("wheel", -2.0))
    scene.step()
    assert rows[0].rect[1] < top
    assert scene.input.wheel == 0
    drag(scene, point(listing, 0.99), (0, 600))
    assert rows[-1].rect[3] == listing.rect[3]


def test_a_long_text_scrolls_by_keys_before_the_focus_moves_on(scene):
    text = ui.label("line\n" * 30)
    ui.menu(scene, listing := ui.scroll(text, height=200), back := ui.back())
    while not back.focused:
        assert scene.steps < 30
        tap(scene, "down")
    assert text.rect[3] == listing.rect[3]


def test_a_failing_callback_leaves_the_menu_working(scene):
    log = []
    ui.menu(scene, ui.button("bad", lambda: 1 / 0), *buttons(log, "good"))
    with pytest.raises(ZeroDivisionError):
        tap(scene, "enter")
    tap(scene, "down enter")
    assert log == ["good"]


def test_a_menu_works_on_a_bare_world():
    with hv.World() as world:
        ui.menu(world, toggle := ui.toggle("T", False))
        world.resource(hv.Input).tap("enter")
        world.step()
        world.draw()
        assert toggle.value is True


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda _: ui.slider("S", 2), "value is 2; it must be from 0 to 1"),
        (lambda _: ui.slider("S", 0, step=0), "step is 0"),
        (lambda _: ui.slider("S", 1, low=1), "below high"),
        (lambda _: ui.choice("C", []), "one or more options"),
        (lambda _: ui.choice("C", "ab"), "a list of options"),
        (lambda _: ui.choice("C", [1], 2), "one of its options"),
        (lambda _: ui.button("B", "quit"), "without brackets"),
        (lambda _: ui.button(7), "label is 7"),
        (lambda _: ui.button("B", enable=False), "did you mean 'enabled'"),
        (lambda _: ui.grid(columns=0), "1 or more"),
        (lambda _: ui.Theme(accent="blurple"), "Theme.accent"),
        (lambda _: ui.menu(ui.button("B")), "the scene first"),
        (lambda _: ui.button("B").entity, "in no menu yet"),
        (lambda scene: ui.menu(scene, [ui.button("B")]), r"put \* in front"),
        (lambda scene: ui.menu(scene, *[ui.button("B")] * 2), "in a menu already"),
        (lambda scene: ui.menu(scene, ui.button("B"), ui.rebind("J", "jump")), "scene.input.bind"),
        (lambda scene: ui.menu(scene, ui.button("B"), ui.picture("nowhere.png")), "nowhere.png"),
    ],
)
def test_a_mistake_is_named_and_spawns_nothing(scene, mistake, message):
    with pytest.raises((TypeError, ValueError, hv.MissingFileError), match=message):
        mistake(scene)
    assert len(scene) == 0


@pytest.mark.parametrize(
    ("start", "keys", "values"),
    [(9, "right left left", [10, 9, 6]), (4, "right", [6]), (4, "left left left", [3, 0])],
)
def test_a_slider_keeps_to_its_steps(scene, start, keys, values):
    seen = []
    ui.menu(scene, ui.slider("S", start, high=10, step=3, on_change=seen.append))
    tap(scene, keys)
    assert seen == values
    assert {type(it) for it in seen} == {int}


@pytest.mark.parametrize(("gone", "heir"), [(20, "21"), (29, "28")])
@pytest.mark.parametrize("how", ["close", "visible", "enabled"])
def test_the_focus_goes_to_a_neighbour_that_is_brought_into_view(scene, gone, heir, how):
    rows = buttons([], *map(str, range(30)))
    menu = ui.menu(scene, listing := ui.scroll(*rows, height=150), ui.back())
    rows[gone].focus()
    rows[gone].close() if how == "close" else setattr(rows[gone], how, False)
    scene.step()
    assert focused(menu) == heir
    _, top, _, bottom = rows[int(heir)].rect
    assert listing.rect[1] <= top < bottom <= listing.rect[3]


@pytest.mark.parametrize("opener", [ui.hud, ui.menu])
def test_of_two_widgets_in_one_place_the_one_in_front_is_clicked(scene, opener):
    log = []
    front, behind = buttons(log, "front", "behind")
    ui.hud(scene, behind, anchor=(0.5, 0.5))
    opener(scene, front, anchor=(0.5, 0.5))
    click(scene, behind)
    assert log == ["front"]
