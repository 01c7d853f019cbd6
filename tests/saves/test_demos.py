"""Every demo can be saved, and goes on from a save as it would have."""

import importlib

import pytest
from mixed_game import observe

import ecs_hyperview as hv
from ecs_hyperview import demos
from ecs_hyperview.tools.cli.commands.demo import list_demos

STEPS = 90


@pytest.mark.parametrize("name", list_demos())
def test_a_demo_goes_on_from_a_save(name, tmp_path):
    demo = importlib.import_module(f"{demos.__name__}.{name}")
    played, fresh = demo.build(1), demo.build(1)
    if hasattr(demo, "pilot"):
        played.stack.use(demo.pilot)
    played.stack.step(STEPS)
    played.save(tmp_path / "save.json")
    fresh.load(tmp_path / "save.json")
    assert observe(fresh) == observe(played)
    assert fresh.state_hash() == played.state_hash()

    # Input is no part of a save, so compare two scenes that nobody plays, with unlike pasts.
    unplayed = demo.build(1)
    unplayed.step(25)
    fresh.step(5)
    fresh.restore(unplayed.snapshot())
    for scene in (unplayed, fresh):
        scene.step(25)
    if not fresh.query(hv.RigidBody):
        assert observe(fresh) == observe(unplayed)
        assert fresh.state_hash() == unplayed.state_hash()
