"""Players, chords, and bindings above the scenes."""

import json

import pytest

import ecs_hyperview as hv
from ecs_hyperview.app.replay import Replay, decode, encode


def race():
    scene = hv.Scene()
    for number, key in enumerate("wi"):
        player, gob = scene.input.player(number), hv.Gob()
        scene.spawn(gob)
        player.bind(go=f"{key} pad_a", both="space", stick="stick_left")
        player.on_press("go", lambda gob=gob: setattr(gob, "x", gob.x + 1))
    return scene


def holding(scene, action):
    scene.stack.step()
    return [player.held(action) for player in scene.input.players]


@pytest.mark.parametrize(
    ("source", "action", "expected"),
    [
        ("pad_a", "go", [True, False]),
        ("1:pad_a", "go", [False, True]),
        ("i", "go", [False, True]),
        ("space", "both", [True, True]),
        ("-1:stick_left", "stick", [False, False]),
    ],
)
def test_a_player_hears_their_own_pad_and_the_shared_keyboard(source, action, expected):
    scene = race()
    scene.input.devices.set_level(source, 1.0)
    assert holding(scene, action) == expected
    assert scene.input.held(source.rpartition(":")[2])


@pytest.mark.parametrize("number", [0, 1])
def test_what_one_player_supplies_is_theirs_alone(number):
    scene = race()
    scene.input.player(number).press("both")
    assert holding(scene, "both") == [number == 0, number == 1]
    scene.input.player(number).release("both")
    assert holding(scene, "both") == [False, False]
    assert [player.released("both") for player in scene.input.players] == [not number, number]


def test_players_join_once_and_keep_their_place_in_the_next_scene():
    scene, events = race(), []
    scene.on(hv.PlayerJoined, events.append)
    scene.on(hv.PadChanged, events.append)
    for signal in (("pads", [1]), ("1:pad_b", 1.0), ("1:pad_a", 1.0), ("w", 1.0), ("pads", [])):
        scene.input.devices.send(signal)
    scene.step()
    joins = [hv.PlayerJoined(1), hv.PlayerJoined(0)]
    assert events == [hv.PadChanged(1, True), *joins, hv.PadChanged(1, False)]
    scene.input.player(0).leave()
    scene.stack.replace(level := race())
    assert holding(level, "go") == [False, False], "the scene that left had acted on these"
    assert [player.joined for player in level.input.players] == [False, True]


def test_each_players_input_survives_a_replay_file():
    scene, again, recording = race(), race(), Replay(steps=3)
    scene.input.devices.send(("pads", [0, 1]))
    scene.input.paste("text")
    for step, number in enumerate((1, 0, 1), 1):
        scene.input.player(number).tap("go")
        scene.step()
        recording.input[step] = scene.input.devices.consumed
    for signals in decode(json.loads(encode(recording))).input.values():
        again.input.devices.dictated = signals
        again.step()
    assert [gob.x for _, gob in again.query(hv.Gob)] == [1, 2]
    assert again.input.player(1).connected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("z", ["plain"]),
        ("rctrl z", ["undo"]),
        ("lshift lctrl z", ["redo"]),
        ("lshift z", ["plain"]),
        ("z lctrl", ["plain"]),
    ],
)
def test_the_longest_chord_takes_the_press(scene, keys, expected):
    log = []
    scene.input.bind(plain="z", undo="ctrl+z", redo="ctrl+shift+z")
    for action in scene.input.bindings:
        scene.on_press(action, lambda action=action: log.append(action))
    for key in keys.split():
        scene.input.press(key)
        scene.step()
    assert log == [action for action in scene.input.bindings if scene.input.held(action)]
    assert log == expected


@pytest.mark.parametrize("order", [("z", "ctrl"), ("ctrl", "z")])
def test_a_chord_is_released_once_by_whichever_key_comes_up_first(scene, order):
    keys, states = scene.input, []
    keys.press("ctrl+z")
    for key in (*order, "x"):
        scene.step()
        states.append((keys.pressed("ctrl+z"), keys.held("ctrl+z"), keys.released("ctrl+z")))
        keys.release(key)
    assert states == [(True, True, False), (False, False, True), (False, False, False)]


def test_a_chord_follows_the_letter_on_the_key(scene):
    scene.input.bind(undo="ctrl+z")
    for signal in (("layout", {"y": "Z", "z": "Y"}), ("lctrl", 1.0), ("y", 1.0)):
        scene.input.devices.send(signal)
    scene.step()
    assert (scene.input.pressed("undo"), scene.input.label("undo")) == (True, "Ctrl+Z")


@pytest.mark.parametrize("chord", ["crtl+z", "ctrl+", "z+z", "ctrl++"])
def test_a_bad_chord_is_refused(scene, chord):
    with pytest.raises(ValueError, match=r"called|twice"):
        scene.input.bind(undo=chord)


def test_on_press_is_undone_by_off(scene):
    log = []
    handler = scene.on_press("escape", lambda: log.append("off"))
    scene.on_press("x", lambda: log.append("on"))
    scene.off(hv.Pressed, handler)
    scene.input.tap("escape")
    scene.input.tap("x")
    scene.step()
    assert log == ["on"]


def test_a_key_map_serves_each_scene_under_its_own_bindings_and_is_saved():
    title, level = hv.Scene(), hv.Scene()
    key_map = title.stack.add_resource(hv.KeyMap().bind(jump="j", fire="f").bind(1, jump="k"))
    level.input.bind(fire="g")
    level.add_button("jump", 0, 0)
    title.stack.replace(level)
    snapshot = level.snapshot()
    key_map.bind(jump="x", duck="c")
    level.restore(snapshot)
    assert level.input.bindings == {"jump": ("j",), "fire": ("g",), "duck": ("c",)}
    level.input.player(1)
    level.input.press("k")
    assert holding(level, "jump") == [False, True]


def test_a_rebinding_reaches_later_scenes_and_players(scene):
    scene.input.rebind("go", "o", player=1)
    scene.stack.replace(level := race())
    level.input.press("o")
    assert holding(level, "go") == [False, True]
    level.input.player(1).rebind("go", None)
    assert holding(level, "go") == [False, False]


def test_a_chord_that_only_a_pilot_knows_takes_no_press(scene):
    scene.input.tap("ctrl+z")
    scene.step()
    assert scene.input.pressed("z")


def test_rebinding_for_a_player_who_cannot_exist_is_refused(scene):
    with pytest.raises(ValueError, match="no player 16"):
        scene.input.rebind("jump", "k", player=16)
