"""The inspector in a real window, with real clicks and keys."""

import json

import pytest
from xvfb import virtual_display, wait_for

from ecs_hyperview.tools.cli.main import main

pytest.importorskip("slimgui")
pytestmark = [pytest.mark.slow, pytest.mark.desktop]

PREFABS = """\
[crate]
Gob = { image = { box = [40, 40, "tan"] } }
Cargo = { weight = 1.0 }  # Tons.
"""
GAME = """
import json, os, sys
from dataclasses import dataclass
from pathlib import Path
import ecs_hyperview as hv

@hv.component
@dataclass
class Cargo:
    weight: hv.NotNegative = 0

scene = hv.Scene(size=(480, 600), title="Inspected")
scene.load_prefabs("things.toml").spawn("crate", 100, 100)
presses = []
scene.on(hv.Pressed, lambda event: presses.append(event.name))
scene.on_press("w", lambda: None)

class Report(hv.System):
    each_frame, frames = True, 0

    def process(self):
        self.frames += 1
        crates = [[gob.x, gob.y, it.weight] for _, gob, it in scene.query(hv.Gob, Cargo)]
        state = dict(
            frames=self.frames, crates=crates, steps=scene.steps, presses=presses,
            loaded="slimgui" in sys.modules, mortal=len(scene.table(hv.Lifetime).entities),
        )
        Path("new.json").write_text(json.dumps(state))
        os.replace("new.json", "state.json")

scene.add_system(Report())
scene.run()
"""
LEFT = 480
"""Where the panel begins."""


class Author:
    """Waits some frames after each act, since ImGui takes one event a frame."""

    def __init__(self, screen, folder):
        self.screen, self.folder = screen, folder
        (folder / "game.py").write_text(GAME)
        (folder / "things.toml").write_text(PREFABS)
        command = ["-m", "ecs_hyperview", "run", "game.py", "--save-replay", "run.json"]
        self.process = screen.start(command, cwd=folder)
        self.window = screen.window("Inspected")
        wait_for((folder / "state.json").exists, "the first frame")
        self.do("windowsize", self.window, 800, 600)

    def state(self):
        assert self.process.poll() is None, self.process.stdout.read()
        return json.loads((self.folder / "state.json").read_text())

    def do(self, *command, frames=8):
        self.screen.xdotool(*command)
        due = self.state()["frames"] + frames
        wait_for(lambda: self.state()["frames"] >= due, "some frames")

    def click(self, x, y):
        self.do("mousemove", x, y, frames=3)
        self.do("click", 1)

    def drag(self, start, end):
        for command in (("mousemove", *start), ("mousedown", 1), ("mousemove", *end)):
            self.do(*command, frames=4)
        self.do("mouseup", 1)

    def type(self, text):
        self.do("type", text, frames=8 + len(text))
        self.do("key", "Return")

    def leave(self):
        self.do("key", "F1")
        self.screen.key("Escape")
        assert self.process.wait(60) == 0, self.process.stdout.read()


@pytest.fixture
def author(tmp_path):
    with virtual_display((800, 600)) as screen:
        yield Author(screen, tmp_path)


def test_what_is_done_in_the_window_is_kept_from_the_game_and_replayed(author, tmp_path, capsys):
    assert not author.state()["loaded"]
    author.do("key", "F1")
    author.drag((105, 100), (205, 300))
    author.click(LEFT + 200, 270)
    author.type("25")
    assert author.state()["crates"] == [[200, 300, 25]]

    author.click(LEFT + 120, 224)
    author.do("type", "lifetime", frames=20)
    author.click(LEFT + 160, 260)
    author.click(LEFT + 220, 266)
    author.type("999")
    author.click(LEFT + 60, 243)
    assert author.state()["mortal"] == 1
    author.click(LEFT + 301, 339)
    assert author.state()["mortal"] == 0

    author.click(LEFT + 180, 63)
    author.click(LEFT + 40, 126)
    author.click(50, 500)
    author.click(LEFT + 245, 63)
    author.type("scene.get(it, Cargo).weight = 7")
    assert author.state()["crates"] == [[200, 300, 25], pytest.approx([50, 500, 7], abs=1)]

    latest = author.state()["steps"]
    author.drag((LEFT + 300, 41), (LEFT + 250, 41))
    assert author.state()["steps"] < latest
    author.click(LEFT + 30, 18)
    assert author.state()["presses"] == []
    author.leave()
    assert (
        main(["replay", str(tmp_path / "run.json"), str(tmp_path / "game.py"), "--steps=99999"])
        == 0
    )
    assert "hashes checked match" in capsys.readouterr().out


def test_looking_changes_no_hash(author, tmp_path, capsys):
    author.do("key", "F1", "F2")
    author.click(100, 100)
    for x, y in [(60, 293), (120, 224), (110, 63), (110, 63), (100, 87), (180, 63), (245, 63)]:
        author.click(LEFT + x, y)
    author.type("scene.get(it, Cargo)")
    author.leave()
    assert json.loads((tmp_path / "run.json").read_text())["edits"] == {}
    assert (
        main(["replay", str(tmp_path / "run.json"), str(tmp_path / "game.py"), "--steps=99999"])
        == 0
    )
    assert "hashes checked match" in capsys.readouterr().out


def test_the_save_button_writes_the_prefab(author, tmp_path):
    author.do("key", "F1")
    author.click(100, 100)
    author.click(LEFT + 200, 270)
    author.type("2.5")
    author.click(LEFT + 295, 270)
    assert (tmp_path / "things.toml").read_text() == PREFABS.replace("1.0", "2.5")
