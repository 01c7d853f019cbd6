"""A verb is one function of the world, which its feature exports and a Scene binds."""

import inspect
from importlib import import_module

import pytest
from pytest import approx

import ecs_hyperview as hv
from ecs_hyperview.systems import labels, picking, spatial, timers, tweens

OWN = {"advance", "run", "step", "step_paused", "stop"}
"""What only a Scene can do."""


@pytest.mark.parametrize("name", sorted(set(dir(hv.Scene)) - set(dir(hv.World)) - OWN))
def test_a_method_of_a_scene_is_its_features_very_function(name):
    method = getattr(hv.Scene, name)
    if inspect.isfunction(method) and method.__module__.startswith("ecs_hyperview.systems."):
        feature = import_module(".".join(method.__module__.split(".")[:3]))
        assert getattr(feature, name) is method
        assert name in feature.__all__


def test_verbs_bring_their_plugins_to_a_bare_world():
    world, calls = hv.World(), []
    wall = world.spawn(gob := hv.Gob(hv.box(20, 20), 50, 0), hv.Outline(), hv.Pickable())
    assert spatial.raycast(world, (0, 0), (100, 0)).point == approx((40, 0))
    assert picking.pick(world, 50, 0) == wall
    timers.after(world, 0.5, calls.append, "rang")
    tweens.tween(world, wall, 1, y=60)
    labels.label(world, "Score", 0, 0)
    world.step(30)
    assert (calls, gob.y) == (["rang"], approx(30))
