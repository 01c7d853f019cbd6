"""Gamepads, with the events of pyglet's controllers sent by a stand-in."""

import pytest
from pyglet.event import EventDispatcher

from ecs_hyperview.platform.gamepads import Gamepads
from ecs_hyperview.systems.input.controls import GAMEPAD


class Source(EventDispatcher):
    """Stands in for both a controller manager and a controller."""

    event_types = (
        *("on_connect", "on_disconnect", "on_button_press", "on_button_release"),
        *("on_stick_motion", "on_dpad_motion", "on_trigger_motion"),
    )
    is_open = False

    def get_controllers(self):
        return []

    def open(self):
        self.is_open = True

    def close(self):
        self.is_open = False


def test_a_pad_plugged_in_later_reports_named_levels_and_lets_go_when_unplugged():
    levels, manager, pad = {}, Source(), Source()
    pads = Gamepads(levels.__setitem__, manager)
    manager.dispatch_event("on_connect", pad)
    pad.dispatch_event("on_button_press", pad, "a")
    pad.dispatch_event("on_button_press", pad, "leftshoulder")
    pad.dispatch_event("on_stick_motion", pad, "leftstick", (-0.6, 0.1))
    pad.dispatch_event("on_stick_motion", pad, "rightstick", (0, 1))
    pad.dispatch_event("on_dpad_motion", pad, (0, -1))
    pad.dispatch_event("on_trigger_motion", pad, "righttrigger", 1.0)
    assert set(levels) <= set(GAMEPAD)
    assert {name: level for name, level in levels.items() if level} == pytest.approx(
        {
            "pad_a": 1,
            "pad_left_shoulder": 1,
            "stick_left": 0.5,
            "right_stick_up": 1,
            "pad_down": 1,
            "pad_right_trigger": 1,
        }
    )
    manager.dispatch_event("on_disconnect", pad)
    assert not any(levels.values())
    assert not pad.is_open
    pads.close()
