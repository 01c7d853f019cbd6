import json
import os
import zlib

import pytest

import ecs_hyperview as hv
from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.playback import Playback
from ecs_hyperview.app.replay import read_replay


def crash(scene, script, error=None, **asked):
    """Supplies `script[step](keys)`, fails after the last, and returns the replay's path."""

    @scene.add_system
    def play(_):
        script.get(scene.steps, id)(scene.input)
        if scene.steps > max(script, default=0) + 2:
            raise error or KeyError("quiz")

    with launched(Launch(**asked)), pytest.raises(type(error) if error else KeyError):
        scene.run(steps=100)
    return asked.get("save_replay") or max(hv.player_folder("Game").glob("crash-*"))


def spell(keys):
    for letter in "quiz":
        keys.tap(letter)
        keys.type_text(letter)


def signals(path):
    return [signal for row in read_replay(path).input.values() for signal in row]


def form():
    scene = hv.Scene(title="Game")
    hv.ui.menu(scene, field := hv.ui.text_field("Name"), hv.ui.button("Done"))
    return scene, field


@pytest.mark.parametrize("error", [KeyError(), hv.BadFileError("bad"), GeneratorExit()])
def test_every_exception_leaves_a_file_for_the_player_alone(error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = crash(hv.Scene(title="Game"), {}, error)
    assert read_replay(path).error == type(error).__name__
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
    assert os.listdir() == []


def test_text_and_the_keys_that_spell_it_are_left_out_but_not_the_keys_of_play():
    script = {2: spell, 4: lambda keys: keys.paste("quiz"), 6: lambda keys: keys.tap("down")}
    path = crash(form()[0], script | {9: lambda keys: keys.tap("w")})
    pressed = [("down", 1), ("down", 0), ("w", 1), ("w", 0)]
    assert signals(path) == [("text", "x")] * 4 + [("paste", "xxxx"), *pressed]
    assert "quiz" not in path.read_text()


def test_a_field_that_is_entered_and_left_within_one_step_is_covered():
    def burst(keys):
        keys.tap("up")
        spell(keys)
        keys.tap("tab")

    scene, field = form()
    path = crash(scene, {2: lambda keys: keys.tap("down"), 5: burst})
    assert field.value == "quiz"
    assert {name for name, _ in signals(path)} == {"down", "up", "tab", "text"}


def test_a_game_that_reads_text_itself_is_covered():
    scene = hv.Scene(title="Game")
    scene.add_system(lambda _: scene.input.text)
    assert signals(crash(scene, {2: spell})) == [("text", "x")] * 4


def test_the_keyboard_on_the_screen_is_covered_and_closes_in_the_replay():
    taps = ["pad_a", "pad_right", "pad_a", "pad_down", "pad_a", "pad_b"]
    scene, field = form()
    path = crash(scene, {2 + 3 * n: lambda keys, it=it: keys.tap(it) for n, it in enumerate(taps)})
    assert field.value == "BL"
    assert [name for name, level in signals(path) if level] == ["pad_a", "pad_b"]
    again, field = form()
    with launched(Launch(playback=Playback(read_replay(path)))):
        again.run(steps=100)
    assert (field.value, len(again)) == ("", len(scene))


def test_a_save_that_holds_this_runs_text_is_left_out(tmp_path):
    (scene, _), save = form(), tmp_path / "save.json"
    script = {2: spell, 4: lambda _: scene.save(save), 6: lambda _: hv.Scene().load(save)}
    replay = read_replay(crash(scene, script))
    assert "quiz" in save.read_text()
    assert not any(b"quiz" in zlib.decompressobj().decompress(file) for file in replay.files)


def test_an_option_that_was_typed_in_an_earlier_run_is_masked():
    earlier = hv.Scene()
    options = hv.load_options(earlier, "Game")
    options.set("level", "Hard")
    options.follow("secret", "")
    hv.ui.menu(earlier, hv.ui.text_field("Secret", name="secret"))
    earlier.input.type_text("quiz")
    earlier.step(2)
    assert "quiz" in options.path.read_text()
    scene = hv.Scene()
    (file,) = read_replay(crash(scene, {1: lambda _: hv.load_options(scene, "Game")})).files
    assert json.loads(zlib.decompress(file))["values"] == {"level": "Hard", "secret": "xxxx"}


def test_save_replay_keeps_everything(tmp_path, player_root):
    path = crash(form()[0], {2: spell}, save_replay=tmp_path / "asked.json")
    assert {("q", 1), ("text", "q")} <= set(signals(path))
    assert json.loads(path.read_text())["error"] == "KeyError: 'quiz'"
    assert not player_root.exists()


def test_only_the_latest_twenty_are_kept():
    paths = [crash(hv.Scene(title="Game"), {}) for _ in range(22)]
    assert sorted(paths[0].parent.iterdir()) == paths[2:]


def test_a_folder_that_cannot_be_made_does_not_hide_the_exception(player_root, capsys):
    player_root.parent.mkdir(exist_ok=True)
    player_root.write_text("in the way")
    scene = hv.Scene()
    scene.add_system(lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scene.run(steps=1)
    assert "no replay" in capsys.readouterr().err
