"""What the framework offers and a game does not use leaves no trace in the hash."""

from dataclasses import field, make_dataclass

import numpy as np
import pytest

import ecs_hyperview as hv

OURS = "ecs_hyperview.components.future"
LATER = [("glow", float, 0.5), ("marks", list, field(default_factory=list))]


def lamp(fields, module=OURS):
    kind = make_dataclass("Lamp", [("watts", int), *fields], slots=True)
    kind.__module__ = module
    return kind


def hash_of(*parts, resource=None):
    with hv.Scene() as scene:
        for part in parts:
            scene.spawn(part)
        if resource is not None:
            scene.add_resource(resource)
        return scene.state_hash()


def weather(state, module=OURS):
    members = {"__module__": module, "save_state": lambda _: state, "load_state": lambda *_: None}
    return type("Weather", (), members)()


def test_a_new_field_counts_only_once_it_leaves_its_default():
    old, new = lamp([]), lamp(LATER)
    before = hash_of(old(40), old(60))
    assert hash_of(new(40), new(60, float("0.5"))) == before
    assert hash_of(new(40), new(60, glow=0.6)) != before
    assert hash_of(new(40), new(60, marks=[1])) != before


def test_a_new_field_of_a_nested_value_does_not_count():
    assert hash_of({"gob": hv.Gob(x=2.0)}) != hash_of({"gob": hv.Gob()})
    with hv.Scene() as old, hv.Scene() as new:
        for scene, kind in ((old, lamp([])), (new, lamp(LATER))):
            scene.register(Lamp=kind)
            scene.spawn({"lamp": kind(40)})
        assert old.state_hash() == new.state_hash()


def test_every_field_of_a_games_own_class_counts():
    assert hash_of(lamp(LATER, "game")(40)) != hash_of(lamp([], "game")(40))


@pytest.mark.parametrize("state", [None, [], {"drops": np.zeros((0, 2)), "wind": [0.0, 0]}])
def test_an_idle_resource_of_ours_does_not_count(state):
    assert hash_of(resource=weather(state)) == hash_of()
    assert hash_of(resource=weather(state, "game")) != hash_of()


@pytest.mark.parametrize("state", [1, [[0, 2]], {"drops": np.zeros(1)}, {7: 0}])
def test_a_resource_with_anything_in_it_counts(state):
    assert hash_of(resource=weather(state)) != hash_of()
