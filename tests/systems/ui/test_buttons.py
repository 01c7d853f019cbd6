"""A Button is drawn, and sounds, as a menu's button."""

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview import ui


@pytest.mark.parametrize("theme", [{}, {"surface": "white", "text": "black", "accent": "gold"}])
@pytest.mark.parametrize("state", ["resting", "hovered", "down", "disabled"])
def test_a_button_has_the_pixels_of_a_widget(theme, state):
    old, new = hv.Scene((200, 80)), hv.Scene((200, 80))
    for scene in (old, new):
        scene.add_resource(ui.Theme(size=20, **theme))
        scene.input.move_pointer(*((0, 0) if state == "resting" else (100, 40)), screen=True)
        scene.input.hold("mouse_left", state == "down")
    old.get(old.add_button("Play", 100, 40), hv.Button).enabled = state != "disabled"
    widget = ui.button("Play", width=160, height=40, enabled=state != "disabled")
    ui.hud(new, widget, anchor=(0.5, 0.5), margin=0)
    for scene in (old, new):
        scene.step()
    assert np.array_equal(old.screenshot(), new.screenshot())


def test_a_button_keeps_its_own_colour_and_follows_its_gob(scene):
    gob = scene.get(scene.add_button("Go", 100, 40, color=(200, 0, 0)), hv.Gob)
    assert scene.screenshot().getpixel((40, 40)) == (200, 0, 0)
    gob.x += 200
    assert [scene.screenshot().getpixel((x, 40)) for x in (40, 240)] == [(0, 0, 0), (200, 0, 0)]
    gob.visible = False
    assert scene.screenshot().getbbox() is None


def test_styled_text_keeps_the_gobs_own_picture(scene):
    scene.get(scene.add_button("Go", 100, 40), hv.Text).color = "red"
    assert scene.screenshot().getpixel((20, 20)) == (70, 110, 190)


def test_it_is_a_function_of_a_bare_world():
    world = hv.World()
    ui.add_button(world, "Go", 100, 40)
    world.resource(hv.Input).click(100, 40, screen=True)
    world.step()
    assert world.resource(hv.Input).pressed("Go")
