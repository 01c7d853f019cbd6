import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview import ui


def rest(scene, x, y, steps=30):
    scene.input.move_pointer(x, y, screen=True)
    scene.step(steps)
    return ui.tooltip(scene)


def middle(widget):
    left, top, right, bottom = widget.rect
    return (left + right) / 2, (top + bottom) / 2


def test_a_tooltip_waits_and_goes_with_the_pointer_a_press_or_its_entity(scene):
    tip = hv.Tooltip("A mine", delay_seconds=0.1)
    mine = scene.spawn(hv.Gob(hv.disc(30), 400, 300), hv.Pickable(), tip)
    assert [rest(scene, 400, 300, steps) for steps in (6, 1)] == [None, mine]
    assert rest(scene, 500, 300, 1) is None
    scene.input.press("mouse_left")
    assert rest(scene, 400, 300) is None
    scene.input.release("mouse_left")
    assert rest(scene, 400, 300) == mine
    scene.despawn(mine)
    assert ui.tooltip(scene) is None


def test_widgets_and_buttons_have_tooltips_and_hide_what_is_behind(scene):
    scene.spawn(hv.Gob(hv.box(800, 600), 400, 300), hv.Pickable(), hv.Tooltip("Ground"))
    locked, plain = ui.button("Farm", enabled=False, tooltip="No wood"), ui.button("Stop")
    row = ui.row(gold := ui.label("Gold"), tooltip="Your riches")
    ui.hud(scene, locked, plain, row)
    button = scene.add_button("Go", 600, 500)
    scene.add(button, hv.Tooltip("Starts the wave"))
    found = [rest(scene, *point) for point in (*map(middle, (locked, gold, plain)), (600, 500))]
    assert found == [locked.entity, row.entity, None, button]
    plain.tooltip = "Halts them"
    assert rest(scene, *middle(plain)) == plain.entity


def test_keys_show_the_tooltip_of_the_focus_in_a_pause(scene):
    second = ui.button("Hard", tooltip="No saves")
    ui.menu(scene, ui.button("Easy", tooltip="Gentle"), second, pause=True)
    scene.run(steps=30)
    assert ui.tooltip(scene) is None
    scene.input.tap("down")
    scene.run(steps=30)
    assert ui.tooltip(scene) == second.entity


@pytest.mark.parametrize("corner", [(5, 5), (795, 595)])
def test_a_tooltip_is_as_large_in_any_corner(scene, corner):
    scene.spawn(hv.Gob(hv.box(800, 600, "red"), 400, 300), hv.Pickable(), hv.Tooltip("word " * 30))

    def dark():
        return int((np.asarray(scene.screenshot())[..., 0] < 60).sum())

    rest(scene, 200, 200)
    whole = dark()
    rest(scene, *corner)
    assert whole > 5000
    assert dark() == pytest.approx(whole, rel=0.01)


def test_tooltips_are_saved_and_rolled_back(scene, tmp_path):
    ui.hud(scene, farm := ui.button("Farm", name="farm", tooltip="Costs 40"))
    rest(scene, *middle(farm), 20)
    before = scene.stack.snapshot()
    scene.save(tmp_path / "game.json")
    rest(scene, 700, 500)
    scene.stack.restore(before)
    scene.step(5)
    assert ui.tooltip(scene) == farm.entity
    other = hv.Scene()
    other.load(tmp_path / "game.json")
    assert ui.find(other, "farm").tooltip == "Costs 40"
