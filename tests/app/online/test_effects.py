"""What lies outside the state: sound, rumble, the picture, files, options and typed text."""

import numpy as np
import pytest
from online_games import Notes, Runner, places, race

import ecs_hyperview as hv
from ecs_hyperview.app.online.smoothing import Corrections
from ecs_hyperview.systems.render.screen import frames_of

JUMP, ALARM = hv.sfx("jump"), hv.sfx("power_up", seconds=5)


def pair(room, build):
    peers = room.add(build), room.add(build, lag_seconds=0.3)
    room.run(90)
    return peers


def stop_short(room, guest):
    """The guest stops at 23 or so, while the host guesses that they run past 25."""
    guest.keys.press("d")
    while places(guest)[1] < 22:
        room.run(1)
    guest.keys.release("d")


def at_25(action):
    def build():
        scene = race()
        scene.add_system(lambda _: scene.get(2, hv.Gob).x == 25 and action(scene))
        return scene

    return build


def test_a_sound_and_a_rumble_happen_once_however_often_their_step_is_played(room):
    def build():
        scene = race()
        scene.input.player(0).on_press("jump", lambda: scene.audio.play(JUMP))
        scene.input.player(0).on_press("jump", scene.input.player(0).rumble)
        return scene

    host, guest = pair(room, build)
    for frame in range(40):
        guest.keys.hold("d", frame % 2)
        if frame == 20:
            host.keys.tap("space")
        room.run(1)
    room.run(30)
    assert list(host.scene.audio.played) == list(guest.scene.audio.played) == [JUMP]
    assert (len(host.keys.devices.rumbles), len(guest.keys.devices.rumbles)) == (1, 0)


def test_a_mispredicted_sound_and_rumble_are_cut(room):
    host, guest = pair(room, at_25(lambda it: (it.audio.play(ALARM), it.input.rumble(1, 5))))
    stop_short(room, guest)
    while not host.scene.audio.played:
        room.run(1)
    assert host.scene.audio.mix(0.1).any()
    room.run(30)
    assert not host.scene.audio.mix(0.2)[-1000:].any()
    assert [it.strength for it in host.keys.devices.rumbles] == [1, 0]


@pytest.mark.parametrize(
    "mistake", [lambda it: it.audio.stop(), lambda it: it.stack.push(hv.Scene())]
)
def test_a_loop_comes_back_after_a_mispredicted_stop_or_change_of_scene(room, mistake):
    def build():
        scene = at_25(mistake)()
        scene.audio.play(ALARM, loop=True)
        return scene

    host, guest = pair(room, build)
    audio = host.scene.audio
    stop_short(room, guest)
    heard = []
    for _ in range(40):
        room.run(1)
        heard.append(bool(audio.mix(1 / 60)[-100:].any()))
    assert (heard[0], all(heard), heard[-1]) == (True, False, True)


def test_a_correction_is_drawn_as_a_glide(room):
    host, guest = pair(room, race)
    host.play.drawn = True
    guest.keys.press("d")
    drawn, true = [], []
    for _ in range(40):
        room.run(1)
        [frame] = frames_of(host.scene, fraction=0.999)
        drawn.append(float(frame.quads.origin[frame.quads.entity == 2][0, 0]))
        true.append(places(host)[1])
    assert np.diff(drawn).max() < np.diff(true).max() / 2
    assert not len(host.scene.resource(Corrections).entities)


def test_a_file_is_written_only_for_a_confirmed_step_and_replaces_none(room, tmp_path):
    (tmp_path / "own.json").write_text("mine")

    def save(scene):
        scene.register(Notes, Runner)
        scene.save(tmp_path / "own.json")
        scene.screenshot(tmp_path / "shot.png")

    _, guest = pair(room, at_25(save))
    stop_short(room, guest)
    room.run(60)
    assert [it.name for it in tmp_path.glob("*.*")] == ["own.json"]
    guest.keys.press("d")
    room.run(60)
    assert (tmp_path / "own.json").read_text() == "mine"
    assert (tmp_path / "own.online-1.json").exists()
    assert (tmp_path / "shot.png").exists()


def test_options_and_slots_are_each_players_own_and_the_options_screen_stops_nobody(room):
    def build():
        scene = race()
        options, notes = hv.load_options(scene, "Race"), scene.resource(Notes)
        shake = hv.ui.toggle("Shake", True, name="shake", on_change=notes.events.append)
        scene.on_press("o", lambda: hv.ui.options(scene, shake, pause=True))
        scene.every(1, lambda: notes.events.append(options.get("shake", True)))
        notes.events.append(hv.SaveSlots("Race").latest() is None)
        return scene

    hv.SaveSlots("Race").save(hv.Scene(), 1)
    host, guest = pair(room, build)
    host.play.drawn = guest.play.drawn = True
    guest.keys.tap("o")
    room.run(40)
    assert (host.play.private.is_open, guest.play.private.is_open) == (False, True)
    for key in ("left", "down", "down", "down", "down", "enter", "a"):
        guest.keys.tap(key)
        room.run(2)
    before = host.scene.steps
    room.run(120)
    assert host.scene.steps - before == pytest.approx(120, abs=3)
    assert guest.scene.resource(hv.Options).get("shake", True) is False
    assert (guest.scene.audio.bus("master").volume, host.scene.audio.bus("master").volume) == (
        0.95,
        1,
    )
    assert (set(guest.scene.resource(Notes).events), places(host)) == ({True}, [0, 0])


def test_typing_stays_on_its_machine_until_a_shared_field_has_the_focus(room):
    def build():
        scene = race()
        scene.on_press("t", lambda: hv.ui.menu(scene, hv.ui.text_field("Say", name="chat")))
        return scene

    host, guest = pair(room, build)
    for key in "hunk":
        guest.keys.tap(key)
    guest.keys.type_text("hunk")
    guest.keys.paste("secret")
    room.run(40)
    assert not guest.match.timeline.run(1, 1, guest.match.step).data
    guest.keys.tap("t")
    room.run(5)
    guest.keys.paste("é" * 60)
    room.run(40)
    assert hv.ui.find(host.scene, "chat").value == "é" * 60


def test_a_guest_can_click_a_menu_and_drag_a_gob(room):
    def build():
        scene = race()
        scene.add(1, hv.Pickable())
        scene.add_system(lambda _: (it := scene.input.drag) and it.entity and follow(scene, it))
        hv.ui.menu(scene, hv.ui.button("Go", closes=True))
        return scene

    def follow(scene, drag):
        scene.get(1, hv.Gob).x = drag.target[0]

    host, guest = pair(room, build)
    guest.keys.click(400, 300, screen=True)
    room.run(30)
    assert hv.ui.active(host.scene) is None
    guest.keys.move_pointer(2, 2, screen=True)
    guest.keys.press("mouse_left")
    room.run(5)
    guest.keys.move_pointer(102, 2, screen=True)
    room.run(40)
    assert places(host) == [100, 0]
