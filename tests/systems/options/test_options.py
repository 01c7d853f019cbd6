import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from menus import click, labelled, tap, within

import ecs_hyperview as hv
from ecs_hyperview import ui

SAMPLE = (Path(__file__).with_name("samples") / "options-1.json").read_bytes()


def game():
    scene = hv.Scene()
    scene.input.bind(jump="space w pad_a", fire="f")
    return scene


def store(data):
    path = hv.player_folder("Game") / "options.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def opened(*extra, **more):
    scene = game()
    hv.load_options(scene, "Game")
    return scene, ui.options(scene, *extra, **more)


def volumes(scene):
    return [scene.audio.bus(name).volume for name in ("master", "music", "effects")]


def does(scene, control, action):
    tap(scene, control)
    return scene.stack.top.input.pressed(action)


def test_the_sample_of_version_1_opens_whole():
    store(SAMPLE)
    scene = game()
    options = hv.load_options(scene, "Game")
    assert volumes(scene) == [0.8, 0.25, 0.5]
    assert scene.input.fullscreen
    assert (options.get("shake", True), options.get("language", "")) == (False, "Français")
    assert scene.input.bindings["jump"] == ("j", "pad_x")
    scene.input.player(1).bind(jump="up")
    assert scene.input.player(1).bindings["jump"] == ("k",)
    options.set("volume", 0.8)
    options.set("more", 1)
    wanted = json.loads(SAMPLE)
    wanted["values"]["more"] = 1
    assert json.loads(options.path.read_text()) == wanted


def test_nothing_is_written_until_something_changes(player_root):
    scene, _ = opened()
    tap(scene, "down escape")
    assert not player_root.exists()


def test_what_the_screen_sets_holds_in_a_later_scene_and_the_next_run():
    scene, menu = opened(ui.toggle("Shake", True, name="shake"))
    tap(scene, "left down left left down down enter down enter down enter j escape")
    assert not menu.alive
    scene.stack.replace(later := game())
    next_run = game()
    hv.load_options(next_run, "Game")
    for each in (later, next_run):
        assert does(each, "j", "jump")
        assert does(each, "pad_a", "jump")
        assert not does(each, "space", "jump")
        assert not does(each, "w", "jump")
        assert volumes(each) == [0.95, 0.9, 1]
        assert each.input.fullscreen
        assert each.resource(hv.Options).get("shake", True) is False
    again = ui.options(next_run, ui.toggle("Shake", True, name="shake"))
    assert [labelled(again, it).value for it in ("Volume", "Shake", "Jump")] == [0.95, False, "j"]


def test_a_pause_scene_rebinds_the_game_under_it_for_each_player():
    scene = game()
    scene.input.player(1).bind(jump="up")
    scene.stack.push(pause := hv.Scene(), overlay=True)
    first, second = (it for it in within(ui.options(pause, actions=["jump"])) if it.label == "Jump")
    second.focus()
    tap(pause, "enter k")
    assert (first.value, second.value) == ("space", "k")
    scene.stack.pop()
    tap(scene, "k")
    assert scene.input.player(1).pressed("jump")
    assert scene.input.bindings["jump"][0] == "space"


@pytest.mark.parametrize("control", ["enter", "down", "pad_b", "mouse_right", "lshift"])
def test_a_rebind_takes_even_the_controls_that_work_the_menu(scene, control):
    scene.input.bind(jump="space")
    taken = []
    ui.menu(scene, jump := ui.rebind("Jump", "jump", on_change=taken.append), ui.back())
    tap(scene, "enter", control)
    assert taken == [jump.value] == [control]
    assert jump.focused
    assert not scene.input.pressed("jump")


def test_escape_or_five_seconds_cancel_a_rebind():
    scene, menu = opened()
    click(scene, labelled(menu, "Jump"))
    tap(scene, "escape j enter")
    scene.step(300)
    tap(scene, "j")
    assert menu.alive
    assert scene.input.bindings["jump"] == ("space", "w", "pad_a")


def test_a_conflict_is_shown_until_the_controls_are_reset():
    def warns(label):
        picture = scene.screenshot().crop(labelled(menu, label).rect)
        return any(r > 200 and g < 60 for _, (r, g, _b) in picture.getcolors(10**6))

    scene, menu = opened()
    scene.add_resource(ui.Theme(warning="red", size=16))
    assert not warns("Jump")
    click(scene, labelled(menu, "Jump"))
    tap(scene, "f")
    assert warns("Jump")
    assert warns("Fire")
    click(scene, labelled(menu, "Reset controls"))
    assert not warns("Fire")
    assert labelled(menu, "Jump").value == "space"
    assert json.loads(scene.resource(hv.Options).path.read_text())["controls"] == {}


def test_an_open_options_screen_can_be_saved_and_goes_on_working():
    scene, _ = opened()
    scene.restore(scene.snapshot())
    tap(scene, "left")
    assert volumes(scene)[0] == 0.95


def test_f11_moves_the_switch_and_is_kept():
    scene, menu = opened()
    scene.input.devices.send(("fullscreen", 1))
    scene.step()
    assert labelled(menu, "Full screen").value is True
    assert hv.load_options(game(), "Game").get("fullscreen", False)


def test_a_chord_is_kept_when_the_pad_is_rebound():
    scene = hv.Scene()
    scene.input.bind(undo="ctrl+z pad_y")
    labelled(ui.options(scene), "Undo").focus()
    tap(scene, "enter pad_x")
    other = hv.Scene()
    other.input.bind(undo="u")
    hv.load_options(other, other.title)
    assert other.input.bindings["undo"] == ("pad_x", "ctrl+z")


def changed(**parts):
    return json.dumps(json.loads(SAMPLE) | parts).encode()


@pytest.mark.parametrize(
    "data",
    [
        *(b"", SAMPLE[:90], b"\xff\x00\x81" * 9, b"[]", b"[" * 100_000, b'{"volume": 1}'),
        *(changed(version="1"), changed(values=None), changed(values={"volume": 7})),
        *(changed(values={"volume": float("nan")}), changed(values={"fullscreen": "yes"})),
        *(changed(controls={"-1": {}}), changed(controls={"0": {"jump": "j"}})),
    ],
    ids=lambda data: str(len(data)),
)
def test_a_damaged_file_is_set_aside_and_never_overwritten(data):
    for _ in range(2):
        path = store(data)
        with pytest.warns(RuntimeWarning, match="options.json.*set aside"):
            scene, _ = opened()
        tap(scene, "left")
    assert json.loads(path.read_text())["values"] == {"volume": 0.95}
    assert [it.read_bytes() for it in path.parent.glob("*.damaged-*")] == [data, data]


def test_a_newer_file_is_left_alone():
    path = store(data := changed(version=2))
    with pytest.warns(RuntimeWarning, match="newer version"):
        scene, _ = opened()
    tap(scene, "left")
    assert volumes(scene)[0] == 0.95
    assert [it.read_bytes() for it in path.parent.iterdir()] == [data]


def test_a_folder_that_cannot_be_written_is_a_warning(player_root):
    scene, _ = opened()
    player_root.parent.mkdir(exist_ok=True)
    player_root.write_text("in the way")
    with pytest.warns(RuntimeWarning, match="cannot be kept"):
        tap(scene, "left")
    assert volumes(scene)[0] == 0.95


def test_values_that_no_longer_fit_the_game_give_way_to_its_defaults():
    store(changed(controls={"0": {"jump": ["hyper"], "gone": ["g"]}}))
    scene, menu = opened(ui.choice("Language", ["English", "Deutsch"], name="language"))
    assert [labelled(menu, it).value for it in ("Language", "Jump")] == ["English", "space"]
    assert scene.resource(hv.Options).get("language", 3) == 3


@pytest.mark.parametrize(
    ("name", "folder"), [("My game", "My game"), ("../a: b?", "_a_ b_"), ("NUL", "_NUL")]
)
def test_any_name_makes_one_folder_within_the_players(player_root, name, folder):
    assert hv.player_folder(name) == player_root / folder


def test_the_folder_is_the_platforms_own(monkeypatch, tmp_path):
    monkeypatch.delenv("HYPERVIEW_PLAYER_FOLDER")
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, **_: tmp_path / name)
    assert hv.player_folder("Game") == tmp_path / "Game"
    with pytest.raises(ValueError, match="game's name"):
        hv.player_folder("..")


def stored():
    return json.loads((hv.player_folder("Game") / "options.json").read_text())


def test_two_copies_keep_each_others_values_and_controls():
    (one, menu), (two, other_menu) = opened(), opened()
    labelled(menu, "Jump").focus()
    tap(one, "enter j")
    one.resource(hv.Options).set("best", 7)
    labelled(other_menu, "Fire").focus()
    tap(two, "enter k")
    two.resource(hv.Options).set("music", 0.5)
    assert stored()["values"] == {"best": 7, "music": 0.5}
    assert set(stored()["controls"]["0"]) == {"jump", "fire"}


def test_copies_that_write_at_the_same_moment_lose_nothing():
    copies = {name: hv.load_options(hv.Scene(), "Game") for name in "abc"}
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda it: [copies[it].set(f"{it}{n}", n) for n in range(10)], copies))
    assert stored()["values"] == {f"{it}{n}": n for it in "abc" for n in range(10)}


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_passing_read_error_loses_neither_the_file_nor_the_changes_made_meanwhile(monkeypatch):
    path, scene = store(SAMPLE), game()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", failing(errno.EIO))
        with pytest.warns(RuntimeWarning, match="cannot be read"):
            options = hv.load_options(scene, "Game")
        with pytest.warns(RuntimeWarning, match="cannot be kept"):
            options.set("music", 1)
    assert options.error.errno == errno.EIO
    assert [it.read_bytes() for it in path.parent.iterdir()] == [SAMPLE]
    options.set("effects", 0)
    assert (volumes(scene), options.error) == ([0.8, 1, 0], None)
    assert stored()["values"] == json.loads(SAMPLE)["values"] | {"music": 1, "effects": 0}


def test_a_change_made_on_a_full_disk_is_written_with_the_next(monkeypatch):
    options = hv.load_options(game(), "Game")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", failing(errno.ENOSPC))
        with pytest.warns(RuntimeWarning, match="No space"):
            options.set("best", 7)
    options.set("music", 0.5)
    assert stored()["values"] == {"best": 7, "music": 0.5}


def test_what_a_killed_game_left_is_cleared_and_nothing_else():
    folder = store(SAMPLE).parent
    stale = (".slot-2.json.0123456789ab.tmp", ".options.json.lock")
    for name in (*stale, "notes.tmp"):
        (folder / name).touch()
        os.utime(folder / name, (1e9, 1e9))
    (folder / (busy := ".slot-1.json.ba9876543210.tmp")).touch()
    hv.load_options(game(), "Game").set("best", 7)
    assert sorted(os.listdir(folder)) == [busy, "notes.tmp", "options.json"]
