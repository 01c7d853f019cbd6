from dataclasses import dataclass

import pytest

import ecs_hyperview as hv


@hv.component
@dataclass(slots=True)
class Soldier:
    pass


@pytest.fixture
def units(scene):
    """Three soldiers in a row, 20 wide, and a house below the first."""
    scene.register(Soldier)
    scene.spawn(hv.SelectionBox(Soldier, color="red"))
    spawned = [
        scene.spawn(hv.Gob(hv.box(20, 20), x, 100), hv.Pickable(), Soldier())
        for x in (100, 200, 300)
    ]
    return *spawned, scene.spawn(hv.Gob(hv.box(20, 20), 100, 150), hv.Pickable())


def drag(scene, start, end, release=True):
    scene.input.move_pointer(*start, screen=True)
    scene.input.press("mouse_left")
    scene.step()
    scene.input.move_pointer(*end, screen=True)
    scene.step()
    if release:
        scene.input.release("mouse_left")
        scene.step()


def test_a_box_takes_those_of_its_kind_that_it_touches(scene, units):
    events = []
    scene.on(hv.Selected, lambda event: events.append(event.entity))
    drag(scene, (191, 200), (50, 50))
    assert scene.selection == events == list(units[:2])
    drag(scene, (189, 200), (50, 50))
    assert scene.selection == [scene.selected] == [units[0]]


def test_shift_adds_a_box_and_toggles_a_click(scene, units):
    first, second, third, house = units
    drag(scene, (100, 150), (102, 151))
    assert scene.selection == [house]
    scene.input.press("lshift")
    drag(scene, (50, 50), (150, 120))
    drag(scene, (250, 50), (350, 120))
    assert scene.selection == [first, third]
    for x, expected in (
        (200, [first, second, third]),
        (100, [second, third]),
        (9, [second, third]),
    ):
        drag(scene, (x, 100), (x, 100))
        assert scene.selection == expected
    scene.input.release("lshift")
    drag(scene, (9, 9), (9, 9))
    assert scene.selection == []


def test_a_minimap_the_hud_and_a_disabled_box_leave_the_selection(scene, units):
    scene.spawn(hv.Gob(None, 700, 500), hv.Hud(), hv.View((100, 100), x=200, y=100, zoom=0.2))
    scene.spawn(hv.Gob(hv.box(20, 20), 20, 500), hv.Hud(), hv.Pickable())
    scene.select(units[:2])
    drag(scene, (660, 460), (740, 540))
    drag(scene, (20, 500), (400, 0))
    next(iter(scene.query(hv.SelectionBox)))[1].enabled = False
    drag(scene, (250, 50), (350, 120))
    assert scene.selection == list(units[:2])


def test_the_box_is_upright_under_a_turned_camera(scene, units):
    scene.camera.angle = 0.8
    scene.camera.x, scene.camera.y = 200, 100
    drag(scene, (380, 200), (500, 320))  # The third shows at (470, 228), the first at (330, 372).
    assert scene.selection == list(units[1:3])


def test_a_box_shows_while_it_is_dragged_and_survives_a_rollback(scene, units):
    drag(scene, (50, 50), (250, 120), release=False)
    assert scene.screenshot().getpixel((60, 50)) == (255, 0, 0)
    before = scene.stack.snapshot()
    for _ in range(2):
        scene.stack.restore(before)
        scene.input.release("mouse_left")
        scene.step()
        assert scene.selection == list(units[:2])
    assert scene.screenshot().getpixel((60, 50)) != (255, 0, 0)


def test_a_save_keeps_the_selection_and_drops_the_drag(scene, units, tmp_path):
    scene.select(units[0])
    scene.select(units[2:3], add=True)
    scene.input.press("lshift")
    drag(scene, (150, 50), (250, 120), release=False)
    scene.save(tmp_path / "game.json")
    other = hv.Scene()
    other.register(Soldier)
    other.load(tmp_path / "game.json")
    other.step(2)
    assert other.selection == [units[0], units[2]]
    assert next(iter(other.query(hv.SelectionBox)))[1] == hv.SelectionBox(Soldier, color="red")
