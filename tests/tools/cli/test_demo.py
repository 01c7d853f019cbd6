"""Every demo in demos/ is listed, plays itself, and replays in a fresh process."""

import pytest
from commands import hyperview
from PIL import Image
from xvfb import REPOSITORY

from ecs_hyperview.tools.cli.main import main

DEMOS = sorted(
    ["emberdeep", "versus", *(it.stem for it in (REPOSITORY / "demos").glob("[!_]*.py"))]
)
STEPS = 180


def test_the_list_describes_every_demo(capsys):
    assert main(["demo"]) == 0
    rows = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    assert [row[0] for row in rows] == DEMOS
    assert all(len(row) == 2 for row in rows)


@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_replays_to_the_same_hashes_in_a_fresh_process(name, tmp_path):
    flags = ("--steps", STEPS, "--seed", 3, "--save-replay", "r.json", "--screenshot", "a.png")
    played = hyperview("demo", name, *flags, cwd=tmp_path, PYTHONHASHSEED="1")
    assert played.returncode == 0, played.stderr
    assert Image.open(tmp_path / "a.png").getcolors(2) is None
    again = hyperview("replay", "r.json", "--no-window", cwd=tmp_path, PYTHONHASHSEED="2")
    assert again.returncode == 0, again.stderr
    assert f"all {STEPS + 1} state hashes checked match" in again.stdout
