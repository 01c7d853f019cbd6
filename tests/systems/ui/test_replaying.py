"""A recording of menus, options and slots plays the same for a watcher with other files."""

import json
import shutil
import subprocess
import sys

import pytest
from xvfb import environment, virtual_display, wait_for

GAME = """
import ecs_hyperview as hv

scene = hv.Scene(title="Menus under test")
scene.input.bind(jump="space")
hv.load_options(scene, "Game")
slots = hv.SaveSlots("Game")
scene.on_press("jump")(lambda: print("jumped"))
hv.ui.menu(
    scene,
    hv.ui.text_field("Name", on_submit=lambda name: print("name", name)),
    hv.ui.button("Options", lambda: hv.ui.options(scene)),
    hv.ui.button("Save", lambda: hv.ui.slots(scene, slots, save, saving=True)),
    hv.ui.button("Quit", scene.stop),
)


def save(number):
    slots.save(hv.Scene(), number)
    print("saved", slots.latest())


def pilot(world):
    keys = "enter down j enter left down down down down enter k escape k down enter enter"
    script = iter(keys.split())
    world.input.paste("Zoë")
    world.add_system(lambda _: world.input.tap(next(script, "x")))


scene.run(pilot=pilot)
"""


def hyperview(folder, player, *arguments):
    command = [sys.executable, "-m", "ecs_hyperview", *arguments]
    env = environment(HYPERVIEW_PLAYER_FOLDER=str(folder / player))
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_replay_holds_the_paste_the_options_and_the_slots_and_writes_nothing(tmp_path):
    (tmp_path / "game.py").write_text(GAME, "utf-8")
    options = {"format": "ecs_hyperview options", "version": 1, "values": {"volume": 0.5}}
    for player, text in (
        ("maker", json.dumps(options | {"controls": {"0": {"jump": ["j"]}}})),
        ("watcher", "damaged"),
    ):
        (tmp_path / player / "Game").mkdir(parents=True)
        (tmp_path / player / "Game" / "options.json").write_text(text)
    (tmp_path / "watcher" / "Game" / "slot-1.json").write_text("the watcher's")
    before = files_in(tmp_path / "watcher")
    wanted = ["name Zoë", "jumped", "jumped", "saved 1"]
    said = hyperview(
        tmp_path, "maker", "run", "game.py", "--steps", "40", "--save-replay", "r.json"
    )
    assert said.splitlines()[:4] == wanted
    shutil.rmtree(tmp_path / "maker")
    said = hyperview(tmp_path, "watcher", "replay", "r.json", "game.py", "--steps", "40")
    assert said.splitlines()[:4] == wanted
    assert "hashes checked match" in said
    assert files_in(tmp_path / "watcher") == before


@pytest.mark.slow
def test_real_keys_clicks_and_the_clipboard_work_a_menu_and_replay(tmp_path, player_root):
    (tmp_path / "game.py").write_text(GAME, "utf-8")
    with virtual_display() as screen:
        arguments = ["-m", "ecs_hyperview", "run", "game.py", "--save-replay", "r.json"]
        game = screen.start(arguments, cwd=tmp_path)
        screen.window("Menus under test")
        screen.xdotool("type", "Ab c")

        def submitted():
            screen.key("Return")
            return game.stdout.readline()

        screen.key("ctrl+a", "ctrl+c", "End")
        assert submitted() == "name Ab c\n"
        screen.key("ctrl+v")
        assert submitted() == "name Ab cAb c\n"
        screen.click(400, 273)
        screen.key("Left")
        wait_for((player_root / "Game" / "options.json").exists, "the options to be written")
        screen.key("Escape", "Down", "Down", "Return")
        assert game.wait(60) == 0, game.stdout.read()
    said = hyperview(tmp_path, "watcher", "replay", "r.json", "game.py", "--steps", "100000")
    assert "name Ab cAb c\n" in said
    assert "hashes checked match" in said
