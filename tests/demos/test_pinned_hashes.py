"""Pins the state of each demo after a long piloted run, so that no change alters a game unseen.

A change that is meant to alter one pins it anew: `python tests/demos/test_pinned_hashes.py`.
"""

import importlib
import json
from pathlib import Path

import pytest

from ecs_hyperview.tools.cli.commands.demo import list_demos

STEPS = 1200
FILE = Path(__file__).with_name("pinned_hashes.json")


def play(name):
    demo = importlib.import_module(f"ecs_hyperview.demos.{name}")
    stack = demo.build(1).stack
    if hasattr(demo, "pilot"):
        stack.use(demo.pilot)
    stack.step(STEPS)
    return " ".join(scene.state_hash() for scene in stack)


@pytest.mark.slow
@pytest.mark.parametrize("name", list_demos())
def test_a_demo_ends_in_its_pinned_state(name):
    pinned = json.loads(FILE.read_text("utf-8"))
    assert play(name) == pinned[name]


if __name__ == "__main__":
    hashes = {name: play(name) for name in list_demos()}
    FILE.write_text(json.dumps(hashes, indent=1) + "\n", "utf-8")
