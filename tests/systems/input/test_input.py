"""Actions, edges, the pointer, dragging and Buttons, all supplied without a window."""

import math

import pytest

import ecs_hyperview as hv


def trace(scene, name, steps):
    """(pressed, held, released) for each of the next steps."""
    rows = []
    for _ in range(steps):
        scene.step()
        keys = scene.input
        rows.append((keys.pressed(name), keys.held(name), keys.released(name)))
    return rows


def test_input_comes_first_and_a_games_system_next(scene):
    mine = scene.add_system(lambda world: None)
    assert isinstance(scene.systems[0], hv.InputSystem)
    assert scene.systems[1] is mine


def test_a_press_is_an_edge_and_a_hold_is_a_level(scene):
    scene.input.press("space")
    assert not scene.input.held("space")
    assert trace(scene, "space", 2) == [(True, True, False), (False, True, False)]
    scene.input.release("space")
    assert trace(scene, "space", 2) == [(False, False, True), (False, False, False)]


def test_a_key_that_goes_down_and_up_between_steps_is_one_press(scene):
    scene.input.press("space")
    scene.input.release("space")
    assert trace(scene, "space", 2) == [(True, True, True), (False, False, False)]


def test_a_frame_of_three_steps_sees_one_press(scene):
    presses = []
    scene.add_system(lambda world: presses.append(world.input.pressed("space")))
    scene.input.press("space")
    assert scene.advance(3 / 60) == 3
    assert presses == [True, False, False]


def test_an_action_is_held_until_its_last_control_comes_up(scene):
    keys = scene.input
    keys.bind("fire", "space", "pad_a")
    keys.press("space")
    keys.press("pad_a")
    scene.step()
    keys.release("space")
    assert trace(scene, "fire", 1) == [(False, True, False)]
    keys.release("fire")
    assert trace(scene, "fire", 1) == [(False, False, True)]


def test_binding_again_replaces_and_a_bad_binding_changes_nothing(scene):
    keys = scene.input
    keys.bind(jump="space")
    keys.bind(jump=["w", "shift"])
    with pytest.raises(ValueError, match="'spce'"):
        keys.bind(jump="space", duck="spce")
    keys.press("space")
    assert trace(scene, "jump", 1) == [(False, False, False)]
    keys.press("rshift")
    assert trace(scene, "jump", 1) == [(True, True, False)]


@pytest.mark.parametrize(
    ("typo", "meant"), [("spcae", "space"), ("SPACE", "space"), ("jupm", "jump"), ("esc", "escape")]
)
def test_a_typo_is_an_error_with_the_nearest_name(scene, typo, meant):
    scene.input.bind("jump", "w")
    for call in (scene.input.held, scene.input.pressed, scene.input.press):
        with pytest.raises(ValueError, match=f"'{typo}'.*did you mean '{meant}'"):
            call(typo)


def test_axes_are_analogue_and_opposite_keys_cancel(scene):
    keys = scene.input
    keys.bind_defaults()
    keys.hold("stick_left", 0.25)
    scene.step()
    assert keys.axis("left", "right") == -0.25
    assert not keys.held("left")
    keys.press("a")
    keys.press("right")
    scene.step()
    assert keys.axis("left", "right") == 0
    keys.steer("left", "right", 0.75)
    scene.step()
    assert keys.axis("left", "right") == 0.75


def test_holding_on_every_step_is_one_press_and_tapping_on_every_step_is_many(scene):
    counts = {"a": 0, "b": 0}
    for _ in range(5):
        scene.input.hold("a", True)
        scene.input.tap("b")
        scene.step()
        for name in counts:
            counts[name] += scene.input.pressed(name)
    assert counts == {"a": 1, "b": 5}


def test_bad_supplied_values_are_refused(scene):
    with pytest.raises(ValueError, match="from 0 to 1"):
        scene.input.hold("a", math.nan)
    with pytest.raises(ValueError, match="finite"):
        scene.input.click(math.inf, 0)


def test_on_press_may_come_before_its_binding(scene):
    calls = []
    scene.on_press("fire")(lambda: calls.append(scene.steps))
    scene.input.bind(fire="space")
    scene.step(2)
    scene.input.press("space")
    scene.step(3)
    assert calls == [2]


def test_text_and_wheel_last_one_step(scene):
    scene.input.type_text("é")
    scene.input.type_text("{x}")
    scene.input.devices.send(("wheel", 2.0))
    scene.step()
    assert (scene.input.text, scene.input.wheel) == ("é{x}", 2)
    scene.step()
    assert (scene.input.text, scene.input.wheel) == ("", 0)


def test_the_pointer_goes_through_the_camera(scene):
    scene.camera.x, scene.camera.y, scene.camera.zoom = 1000, 1000, 2
    scene.input.move_pointer(500, 200, screen=True)
    scene.step()
    assert scene.input.pointer == pytest.approx((1050, 950))
    scene.input.move_pointer(900, 1000)
    scene.step()
    assert scene.input.screen_pointer == pytest.approx((200, 300))


def pickable(scene, x, y):
    return scene.spawn(hv.Gob(hv.box(40, 40), x, y), hv.Pickable())


def test_each_click_picks_inside_the_step_at_its_own_place(scene):
    first, second = pickable(scene, 100, 100), pickable(scene, 300, 100)
    picked = []
    scene.on(hv.Picked, lambda event: picked.append(event.entity))
    scene.input.click(100, 100)
    scene.input.click(300, 100)
    scene.input.move_pointer(0, 0)
    assert picked == []
    scene.step()
    assert picked == [first, second]
    assert scene.input.pointer == (300, 100)


def test_hover_and_drag(scene):
    keys, crate = scene.input, pickable(scene, 0, 0)
    scene.step()
    assert keys.hovered is None
    keys.move_pointer(10, 5)
    scene.step()
    assert (keys.hovered, keys.drag) == (crate, None)
    keys.press("mouse_left")
    keys.move_pointer(110, 55)
    scene.step()
    assert (keys.drag.entity, keys.drag.start, keys.drag.target) == (crate, (10, 5), (100, 50))
    scene.despawn(crate)
    keys.move_pointer(210, 55)
    keys.release("mouse_left")
    keys.move_pointer(500, 500)
    scene.step()
    assert (keys.drag.entity, keys.drag.position) == (None, (210, 55))
    scene.step()
    assert keys.drag is None


def test_a_button_presses_its_action_and_keeps_the_click_to_itself(scene):
    behind = pickable(scene, 400, 300)
    button = scene.add_button("Play", 400, 300, action="go")
    events = []
    scene.on(hv.ButtonClicked, events.append)
    scene.input.move_pointer(400, 300)
    scene.input.press("mouse_left")
    assert trace(scene, "mouse_left", 2) == [(False, False, False)] * 2
    assert scene.get(button, hv.Button).down
    assert scene.get(button, hv.Gob).tint != (255, 255, 255)
    scene.input.release("mouse_left")
    assert trace(scene, "go", 2) == [(True, True, True), (False, False, False)]
    assert events == [hv.ButtonClicked(button, "go")]
    assert not scene.get(behind, hv.Pickable).selected


@pytest.mark.parametrize("case", ["released outside", "pressed outside", "disabled", "hidden"])
def test_clicks_that_do_not_count(scene, case):
    keys, button = scene.input, scene.add_button("Play", 400, 300)
    scene.get(button, hv.Button).enabled = case != "disabled"
    scene.get(button, hv.Gob).visible = case != "hidden"
    keys.move_pointer(481 if case == "pressed outside" else 400, 300)
    keys.press("mouse_left")
    keys.move_pointer(481 if case == "released outside" else 400, 300)
    keys.release("mouse_left")
    assert trace(scene, "Play", 1) == [(False, False, False)]


def test_a_hud_button_ignores_the_camera_and_the_topmost_wins(scene):
    scene.camera.x, scene.camera.zoom = 5000, 3
    scene.add_button("under", 100, 50)
    scene.add_button("over", 150, 50)
    scene.input.click(120, 50, screen=True)
    scene.step()
    assert (scene.input.pressed("over"), scene.input.pressed("under")) == (True, False)


def test_a_button_in_the_scene_is_hit_where_it_is_turned_to(scene):
    scene.spawn(hv.Gob(hv.box(100, 10), 200, 200, angle=math.pi / 2), hv.Button("bar"))
    for point, hit in (((240, 200), False), ((200, 240), True)):
        scene.input.click(*point)
        scene.step()
        assert scene.input.pressed("bar") is hit


def test_a_loaded_button_works_and_input_is_not_in_the_save(scene):
    scene.add_button("Play", 400, 300)
    scene.input.press("a")
    scene.step()
    with hv.Scene() as fresh:
        fresh.restore(scene.snapshot())
        fresh.input.click(400, 300)
        fresh.step()
        assert fresh.input.pressed("Play")
        assert not fresh.input.held("a")


def test_a_button_on_a_hud_panel_is_clicked_where_it_is_shown(scene):
    scene.camera.x = 5000
    panel = scene.spawn(hv.Gob(hv.box(200, 100), 100, 50), hv.Hud())
    scene.spawn(hv.Gob(hv.box(40, 20), 100, 50), hv.Parent(panel), hv.Button("ok"))
    scene.step()
    scene.input.click(100, 50, screen=True)
    scene.step()
    assert scene.input.pressed("ok")
