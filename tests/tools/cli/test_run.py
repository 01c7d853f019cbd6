"""`hyperview run`, `hyperview replay` and the flags that every playing command takes."""

import json
import random
import sys
from pathlib import Path

import pytest
from commands import WALKER, hyperview, python
from PIL import Image, ImageSequence

from ecs_hyperview.tools.cli.main import main

RED = (255, 0, 0)
SEEDS = """
import ecs_hyperview as hv
scenes = [hv.Scene(seed=10), hv.Scene(seed=11)]
print(*(scene.random.random() for scene in scenes))
scenes[0].run()
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, beside game.py. Returns status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HYPERVIEW_HEADLESS", "1")
    write_game()

    def call(line):
        status = main(line.split())
        return status, *capsys.readouterr()

    return call


def write_game(more="", script=WALKER):
    Path("game.py").write_text(script.replace("# MORE", more), encoding="utf-8")


def final(output):
    return next(line for line in output.splitlines() if line.startswith("final"))


def test_steps_screenshot_and_record(command):
    status, _, errors = command("run game.py --steps 33 --screenshot a.png --record a.gif")
    assert (status, errors) == (0, "")
    # The key is down in the level's steps 0 (held over from the title) to 5, 11-15 and 21-25.
    picture = Image.open("a.png")
    assert picture.getbbox() == (61, 45, 71, 55)
    assert picture.getpixel((65, 50)) == RED
    with Image.open("a.gif") as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
        assert (len(frames), gif.info["duration"], gif.info["loop"]) == (12, 50, 0)
    assert frames[0].getbbox() is None
    assert frames[-1].tobytes() == picture.tobytes()


def test_the_seed_replaces_the_first_scenes_and_moves_the_others_along(command):
    write_game(script=SEEDS)
    for flag, seeds in (("", (10, 11)), ("--seed 3", (3, 4))):
        drawn = command(f"run game.py --steps 0 {flag}")[1].split()
        assert drawn == [str(random.Random(seed).random()) for seed in seeds]


def test_a_script_imports_its_neighbours_and_may_only_define_build(command):
    Path("my game").mkdir()
    Path("my game/play_test_colors.py").write_text("SKY = (1, 2, 3)")
    Path("my game/game.py").write_text(
        "import ecs_hyperview as hv, play_test_colors\n"
        "def build(): return hv.Scene((8, 8), background=play_test_colors.SKY)"
    )
    assert main(["run", "my game", "--steps", "1", "--screenshot", "a.png"]) == 0
    assert Image.open("a.png").getpixel((0, 0)) == (1, 2, 3)


def test_steps_end_a_script_that_runs_for_ever(command):
    write_game(script="import ecs_hyperview as hv\nwhile True: hv.Scene().run(); print('ran')")
    assert command("run game.py --steps 5")[:2] == (0, "ran\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run gaem.py", "did you mean 'game.py'"),
        ("run game.py --steps -1", "0 or more"),
        ("run game.py --steps 1 --screenshot no/a.png", "folder does not exist"),
        ("run game.py --steps 1 --screenshot a.xyz", ".png"),
        ("run game.py --steps 1 --record a.mp4", ".gif"),
        ("run game.py --save-replay .", "is a folder"),
        ("run game.py --save-replay game.py", "overwrite"),
        ("run game.py --screenshot a.gif --record ./a.gif", "overwrite"),
        ("run typo.py", "typo.py', line 2: invalid syntax"),
        ("run idle.py", "scene.run()"),
        ("run missing_art.py", "nothing.png"),
        ("demo ../game", "no demo called"),
        ("replay game.py", "not valid JSON"),
        ("replay nothing.json", "not found"),
        ("dance", "invalid choice"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(command, line, cause):
    Path("idle.py").write_text("pass")
    Path("typo.py").write_text("pass\ndef 1")
    Path("missing_art.py").write_text(
        "import ecs_hyperview as hv; hv.Scene().spawn(hv.Gob('nothing.png'))"
    )
    status, _, errors = command(line)
    assert status == 2
    assert cause in errors
    assert len(errors.splitlines()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_a_plain_script_says_so_and_writes_a_picture(tmp_path):
    (tmp_path / "game.py").write_text(WALKER + "print(title.stack.top.steps)")
    (tmp_path / "hyperview-game.png").write_text("mine")
    done = python("game.py", cwd=tmp_path, HYPERVIEW_HEADLESS="")
    assert "no display" in done.stderr
    assert done.stdout.split()[-1] == "298"
    assert str(tmp_path.resolve() / "hyperview-game-2.png") in done.stdout
    assert Image.open(tmp_path / "hyperview-game-2.png").size == (200, 100)
    assert (tmp_path / "hyperview-game.png").read_text() == "mine"


def test_a_replay_repeats_scenes_clicks_and_chance_in_another_process(tmp_path):
    (tmp_path / "game.py").write_text(WALKER)
    flags = ("--steps", 40, "--save-replay", "r.json")
    first = hyperview("run", "game.py", *flags, cwd=tmp_path, PYTHONHASHSEED="1")
    again = hyperview("replay", "r.json", "game.py", cwd=tmp_path, PYTHONHASHSEED="2")
    assert again.returncode == 0, again.stderr
    assert "Replayed 40 of 40 steps; all 41 state hashes" in again.stdout
    assert final(again.stdout) == final(first.stdout)


def test_the_first_step_that_differs_is_named(command):
    command("run game.py --steps 40 --save-replay r.json")
    write_game("if world.steps == 20: gob.y += 1e-9")
    status, _, errors = command("replay r.json game.py --no-window")
    assert status == 1
    assert "first differs at step 23" in errors
    assert command("replay r.json game.py --steps 22")[0] == 0


def test_a_game_that_ends_early_does_not_match(command):
    command("run game.py --steps 40 --save-replay r.json")
    write_game("world.steps == 7 and world.stop()")
    status, _, errors = command("replay r.json game.py --no-window")
    assert (status, "ended at step 10" in errors) == (1, True)


def test_a_replay_spans_several_runs_and_a_seed_from_the_clock(command):
    write_game(
        script="import time, ecs_hyperview as hv\n"
        "first = hv.Scene(seed=time.time_ns()); first.add_system(hv.Scene.stop); first.run()\n"
        "second = hv.Scene(seed=time.time_ns()); second.run()\n"
        "print('final', second.steps, second.random.random())"
    )
    recorded = final(command("run game.py --steps 9 --save-replay r.json")[1])
    status, output, _ = command("replay r.json game.py --no-window")
    assert (status, final(output), recorded.split()[1]) == (0, recorded, "8")


def test_a_crash_keeps_its_traceback_and_writes_a_replay_that_repeats_it(tmp_path, player_root):
    (tmp_path / "game.py").write_text(WALKER.replace("# MORE", "1 / (60 - gob.x)"))
    crash = python("game.py", cwd=tmp_path)
    (path,) = player_root.glob("*/crash-*.json")
    again = hyperview("replay", path, "game.py", cwd=tmp_path)
    for done in (crash, again):
        assert done.returncode == 1
        assert "in walk" in done.stderr
        assert "ZeroDivisionError" in done.stderr.splitlines()[-1]
    assert "failed at step 17" in crash.stderr
    assert (list(tmp_path.glob("*.json")), list(path.parent.iterdir())) == ([], [path])


def test_a_replay_never_runs_what_the_file_names(command):
    command("run game.py --steps 4 --save-replay r.json")
    write_game(script="open('ran', 'w')")
    status, _, errors = command("replay r.json")
    assert (status, "hyperview replay FILE GAME.py" in errors) == (2, True)
    document = json.loads(Path("r.json").read_text())
    for name in ("game", "game.py", "../game", "__init__"):
        Path("r.json").write_text(json.dumps(document | {"kind": "demo", "name": name}))
        assert command("replay r.json")[0] == 2
    assert not Path("ran").exists()


def test_a_run_that_does_not_record_takes_no_hash_and_no_snapshot(command, monkeypatch):
    monkeypatch.setattr("ecs_hyperview.app.playback.state_hash", None)
    monkeypatch.setattr("ecs_hyperview.saves.memory.RewindState.__init__", None)
    assert command("run game.py --steps 20")[0] == 0


@pytest.mark.parametrize(("how", "status"), [("KeyboardInterrupt", 130), ("SystemExit", 0)])
def test_a_game_that_is_cut_short_still_writes_its_files(command, how, status):
    write_game(f"if world.steps == 5: raise {how}")
    assert command("run game.py --steps 50 --screenshot a.png --save-replay r.json")[0] == status
    assert Image.open("a.png").size == (200, 100)
    assert json.loads(Path("r.json").read_text())["steps"] == 8


def test_a_replay_is_not_written_over_itself(command):
    command("run game.py --steps 9 --save-replay r.json")
    assert command("replay r.json game.py --steps 2 --save-replay r.json")[0] == 2
    assert json.loads(Path("r.json").read_text())["steps"] == 9
