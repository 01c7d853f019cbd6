"""A replay holds what its run read, and writes nothing of the game's."""

import json
from pathlib import Path

import pytest

from ecs_hyperview.tools.cli.main import main

GAME = """
import ecs_hyperview as hv

scene = hv.Scene((40, 40))
gob = hv.Gob(hv.box(4, 4))
scene.spawn(gob)
try:
    scene.load("progress.json")
except hv.HyperViewError as error:
    gob.y = 1 if isinstance(error, hv.MissingFileError) else 2

@scene.add_system
def play(world):
    gob.x += 1
    if world.steps % 10 == 4:
        scene.save("progress.json")
        scene.screenshot("thumbnail.png")
    if scene.input.pressed("l"):
        scene.load("progress.json")

def pilot(scene):
    presses = iter(range(99))
    scene.add_system(lambda _: next(presses) == 7 and scene.input.tap("l"))

scene.run(pilot=pilot)
print("ended at", gob.x, gob.y)
"""
SAVE = Path("progress.json")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HYPERVIEW_HEADLESS", "1")
    Path("game.py").write_text(GAME, "utf-8")
    return lambda line: (main(line.split()), *capsys.readouterr())


def ending(output):
    return output.splitlines(keepends=True)[-1]


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("afterwards", ["changed", "deleted"])
@pytest.mark.parametrize("before", ["missing", "empty", "played"])
def test_a_replay_goes_the_same_way_whatever_became_of_the_save(command, before, afterwards):
    if before == "played":
        command("run game.py --steps 6")
    elif before == "empty":
        SAVE.touch()
    _, recorded, _ = command("run game.py --steps 12 --save-replay run.json")
    command("run game.py --steps 30")
    Path("thumbnail.png").unlink()
    if afterwards == "deleted":
        SAVE.unlink()
    kept = files()

    status, output, errors = command("replay run.json game.py --no-window")
    assert (status, errors) == (0, "")
    assert (
        output == ending(recorded) + "Replayed 12 of 12 steps; all 13 state hashes checked match.\n"
    )
    assert files() == kept


def test_a_replay_of_version_1_loads_what_it_saved_and_says_whose_hashes_it_has(command):
    _, recorded, _ = command("run game.py --steps 12 --save-replay run.json")
    document = json.loads(Path("run.json").read_text())
    old = {key: value for key, value in document.items() if key not in ("solver", "reads", "files")}
    Path("run.json").write_text(json.dumps(old | {"version": 1, "hashes": {"3": "0" * 16}}))
    SAVE.unlink()

    status, output, errors = command("replay run.json game.py --no-window")
    assert (status, errors) == (0, "")
    assert output.startswith(
        ending(recorded) + "Replayed 12 of 12 steps; it was recorded with an older"
    )
    assert not SAVE.exists()


def test_a_game_that_asks_the_disk_first_is_told_what_it_did_not_load(command):
    asks = "import os" + GAME.replace("try:\n   ", 'try:\n    os.path.exists("progress.json") and')
    Path("game.py").write_text(asks, "utf-8")
    command("run game.py --steps 6")
    command("run game.py --steps 3 --save-replay run.json")
    SAVE.unlink()
    status, _, errors = command("replay run.json game.py --no-window")
    assert status == 1
    assert "the recorded run loaded 'progress.json'" in errors
