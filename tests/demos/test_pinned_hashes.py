"""Pins the state of each demo after a long piloted run, so that no change alters a game unseen.

A change that is meant to alter one pins it anew: `python tests/demos/test_pinned_hashes.py`.
"""

import hashlib
import importlib
import json
import platform
from pathlib import Path

import numpy as np
import pytest

from ecs_hyperview.tools.cli.commands.demo import list_demos

STEPS = 1200
FILE = Path(__file__).with_name("pinned_hashes.json")


def arithmetic():
    """Differs between machines whose last bits differ, and on which no hash can be compared."""
    x = np.linspace(-50, 50, 4001)
    z = x + 1j * x[::-1] / 3
    results = [np.sin(x), np.cos(x), np.arctan2(x, 3), np.exp(x), np.abs(z), z * z[::-1]]
    digest = hashlib.sha256(b"".join(result.tobytes() for result in results)).hexdigest()
    return f"{platform.system()} {platform.machine()} {digest[:12]}"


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
    if pinned["arithmetic"] != arithmetic():
        pytest.skip("the hashes were pinned on a machine that rounds differently")
    assert play(name) == pinned[name]


if __name__ == "__main__":
    hashes = {"arithmetic": arithmetic()} | {name: play(name) for name in list_demos()}
    FILE.write_text(json.dumps(hashes, indent=1) + "\n", "utf-8")
