"""A spawn that skips its hooks ends as one that calls them."""

import math

import pytest

import ecs_hyperview as hv


@pytest.fixture(params=["skipped", "called"])
def scene(request):
    scene = hv.Scene()
    if request.param == "called":
        scene.on_add(hv.Gob, lambda entity, gob: None)
    return scene


def test_a_move_before_the_first_step_counts_from_where_it_was_spawned(scene):
    gob, physics = hv.Gob(hv.box(4, 4), 10), hv.Physics(math.inf, motion=False)
    scene.spawn(physics, gob)
    gob.x = 13
    scene.step()
    assert physics.vx == 3


def test_a_refused_gob_leaves_no_entity(scene):
    other, shared = hv.Scene(), hv.Gob()
    other.spawn(shared)
    with pytest.raises(ValueError, match="another scene"):
        scene.spawn(shared, hv.Physics())
    with pytest.raises(FileNotFoundError):
        scene.spawn(hv.Gob("no such picture.png"), hv.Physics())
    assert (len(scene), scene.next_entity) == (0, 1)
