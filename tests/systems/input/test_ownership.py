"""Whose a press is, and what the pointer holds, across steps, scenes and restores."""

import pytest

import ecs_hyperview as hv


def edges(scene, name, steps):
    rows = []
    for _ in range(steps):
        scene.stack.step()
        keys = scene.stack.top.input
        rows.append("".join(m for m, f in zip("+=-", READS, strict=True) if f(keys, name)))
    return rows


READS = (hv.Input.pressed, hv.Input.held, hv.Input.released)


def grab(scene, x=0, y=0):
    crate = scene.spawn(hv.Gob(hv.box(40, 40), x, y), hv.Pickable())
    scene.input.move_pointer(x, y)
    scene.input.press("mouse_left")
    scene.step()
    assert scene.input.drag.entity == crate
    return crate


def test_a_button_that_comes_up_and_goes_down_is_released_and_then_pressed(scene):
    keys, crate = scene.input, grab(scene)
    keys.move_pointer(30, 0)
    keys.release("mouse_left")
    keys.move_pointer(200, 0)
    keys.press("mouse_left")
    assert edges(scene, "mouse_left", 1) == ["-"]
    assert (keys.drag.entity, keys.drag.position, keys.pointer) == (crate, (30, 0), (30, 0))
    assert edges(scene, "mouse_left", 2) == ["+=", "="]
    assert (keys.drag.entity, keys.drag.start) == (None, (200, 0))


def test_a_players_key_is_too_and_a_flood_of_presses_leaves_no_backlog(scene):
    for level in [1, 0] * 50 + [1]:
        scene.input.devices.set_level("space", level, by_hand=True)
    assert edges(scene, "space", 3) == ["+=-", "+=", "="]


def test_a_players_clicks_during_a_stall_each_get_a_step_and_their_own_place(scene):
    places, devices = [], scene.input.devices
    scene.on_press("mouse_left")(lambda: places.append(scene.input.pointer[0]))
    for x in (10, 20, 30):
        devices.send(("pointer", x, 0))
        for level in (1, 0):
            devices.set_level("mouse_left", level, by_hand=True)
    scene.step(3)
    assert places == [10, 20, 30]


@pytest.mark.parametrize("closing", ["on_press", "held", "after a fade"])
def test_the_press_that_closes_a_menu_does_not_make_the_hero_jump(scene, closing):
    scene.stack.push(menu := hv.Scene())
    if closing == "on_press":
        menu.on_press("space")(menu.stack.pop)
    elif closing == "held":
        menu.add_system(lambda _: menu.input.held("space") and menu.stack.pop())
    else:
        menu.on_press("space")(lambda: menu.after(0.05, menu.stack.pop))
    menu.input.press("space")
    menu.input.press("right")
    while scene.stack.top is menu:
        scene.stack.step()
    assert (scene.input.held("space"), scene.input.held("right")) == (False, True)
    scene.input.press("space")
    assert edges(scene, "space", 2) == ["", ""]
    scene.input.release("space")
    assert edges(scene, "space", 1) == [""]
    scene.input.press("space")
    assert edges(scene, "space", 2) == ["+=", "="]


def test_a_hero_who_runs_into_the_next_level_keeps_running(scene):
    scene.add_system(lambda world: world.input.held("right"))
    scene.input.press("right")
    scene.stack.step(2)
    scene.stack.replace(hv.Scene())
    assert edges(scene, "right", 1) == ["="]


@pytest.mark.parametrize("inside_a_step", [False, True])
def test_a_scene_that_has_just_been_pushed_can_release_a_key(scene, inside_a_step):
    def open_menu():
        scene.stack.push(menu := hv.Scene())
        menu.input.release("right")

    scene.input.press("right")
    if inside_a_step:
        scene.on_press("right")(open_menu)
    scene.stack.step()
    if not inside_a_step:
        open_menu()
    assert edges(scene, "right", 2) == ["-", ""]


def test_a_drag_does_not_pass_to_a_newcomer_with_the_same_id(scene):
    empty = scene.snapshot()
    crate = grab(scene)
    scene.restore(empty)
    assert scene.spawn(hv.Gob(hv.box(40, 40), 300, 300), hv.Pickable()) == crate
    assert scene.input.drag.entity is None
    scene.step()
    assert scene.input.drag.entity is None


@pytest.mark.parametrize("steps", [0, 1, 50])
def test_a_drag_does_not_pass_to_an_entity_of_another_save(scene, steps):
    with hv.Scene() as other:
        other.spawn(hv.Gob(hv.box(40, 40), 300, 300), hv.Pickable())
        other.step(steps)
        grab(scene)
        scene.restore(other.snapshot())
    assert edges(scene, "mouse_left", 1) == ["="]
    assert scene.input.drag.entity is None


def test_a_game_that_looks_ahead_and_comes_back_keeps_its_drag(scene):
    crate = grab(scene)
    for _ in range(3):
        now = scene.snapshot()
        scene.step(10)
        scene.restore(now)
        scene.step()
        assert scene.input.drag.entity == crate


@pytest.mark.parametrize("absence", ["restore", "menu"])
def test_a_button_whose_release_was_missed_is_not_clicked_by_a_later_one(scene, absence):
    keys, button = scene.input, scene.add_button("Play", 400, 300)
    keys.move_pointer(400, 300)
    keys.press("mouse_left")
    scene.stack.step()
    pressed = scene.snapshot()
    if absence == "menu":
        scene.stack.push(hv.Scene())
    scene.stack.top.input.move_pointer(0, 0)
    scene.stack.top.input.release("mouse_left")
    scene.stack.step(2)
    scene.stack.pop() if absence == "menu" else scene.restore(pressed)
    scene.stack.step()
    assert not scene.get(button, hv.Button).down
    keys.press("mouse_left")
    keys.move_pointer(400, 300)
    keys.release("mouse_left")
    assert edges(scene, "Play", 1) == [""]


def test_labels(scene):
    keys = scene.input
    keys.bind(forward="w up", run="shift", crouch="lctrl", fire="mouse_left")
    scene.add_button("New game", 0, 0)
    names = ("forward", "run", "crouch", "fire", "New game", "slash", "f1", "num_add", "pad_a")
    shown = ["W", "Shift", "Left Ctrl", "Mouse Left", "New game", "/", "F1", "Num +", "Pad A"]
    assert [keys.label(name) for name in names] == shown
    keys.devices.send(("layout", {"w": "Z"}))
    scene.stack.step()
    scene.stack.push(menu := hv.Scene())
    scene.stack.step()
    assert (keys.label("forward"), menu.input.label("w")) == ("Z", "Z")
