"""Gamepads, with the events of pyglet's controllers sent by a stand-in."""

import pytest
from pyglet.event import EventDispatcher

from ecs_hyperview.backends.gamepads import Gamepads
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


class Rig:
    def __init__(self, *models):
        self.levels, self.manager = {}, Source()
        self.pads = Gamepads(self.levels.__setitem__, self.manager)
        self.plugged = [self.plug(model) for model in models]

    def plug(self, model):
        pad = Source()
        pad.guid = model
        self.manager.dispatch_event("on_connect", pad)
        return pad

    def tap(self, pad):
        """The name under which a button is reported."""
        self.levels.clear()
        pad.dispatch_event("on_button_press", pad, "a")
        pad.dispatch_event("on_button_release", pad, "a")
        (name,) = self.levels
        return name


def test_pads_join_by_a_button_in_that_order_and_pass_over_a_player_with_only_keys():
    rig = Rig("x", "x", "x")
    first, second, idle = rig.plugged
    rig.pads.wants_pad = lambda player: player != 1
    idle.dispatch_event("on_stick_motion", idle, "leftstick", (-1, 0))
    assert rig.levels == {"-1:stick_left": 1}
    assert [rig.tap(second), rig.tap(first), rig.pads.connected] == ["pad_a", "2:pad_a", [0, 2]]
    rig.pads.free(0)
    assert rig.tap(idle) == "pad_a"


def test_a_player_keeps_their_place_when_their_pad_is_plugged_back_in():
    rig = Rig("x", "y", "z")
    for pad in rig.plugged:
        rig.tap(pad)
    for pad in rig.plugged[:2]:
        rig.manager.dispatch_event("on_disconnect", pad)
    back = rig.plug("y")
    assert rig.pads.connected == [1, 2]
    assert [rig.tap(back), rig.tap(rig.plug("spare"))] == ["1:pad_a", "pad_a"]


def test_rumble_reaches_one_pad_and_one_without_motors_is_no_error():
    rig, felt = Rig("x", "y"), []
    for pad in rig.plugged:
        rig.tap(pad)
    rig.plugged[1].rumble_play_strong = lambda *how: felt.append(how)
    for player, strength in ((0, 0.1), (1, 0.2), (None, 0.3)):
        rig.pads.rumble(player, strength, 1)
    assert felt == [(0.2, 1), (0.3, 1)]
