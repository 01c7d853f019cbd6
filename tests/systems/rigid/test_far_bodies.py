"""What a group of rigid bodies does is not spoilt by bodies that are far from it."""

import pytest

import ecs_hyperview as hv
from tests.support.rigid import crate, floor, place


@pytest.fixture(params=["scattered", "heap"])
def crowded(request, scene):
    scene.gravity = (0, 0.4)
    floor(scene, width=40_000)
    for n in range(540):
        x, y = (24 * n, 0) if request.param == "scattered" else (10 * (n // 4), 10 * (n % 4))
        crate(scene, 3000 + x, 495 - y, 10, 10)
    scene.step(3)
    return scene


def test_a_tall_tower_stands(crowded):
    tower = [crate(crowded, 400 + level % 2, 485 - 30 * level, 30, 30) for level in range(20)]
    crowded.step(300)
    assert place(crowded, tower[-1]) == pytest.approx((401, 485 - 30 * 19), abs=5)


def end_of_a_loaded_chain(scene):
    above = crate(scene, 400, 0, 6, 20)
    scene.spawn(hv.RevoluteJoint(above, anchor=(400, -10)))
    for n in range(1, 11):
        link = crate(scene, 400, 20 * n, 6, 20, mass=30 if n == 10 else 1)
        scene.spawn(hv.RevoluteJoint(above, b=link, anchor=(400, 20 * n - 10)))
        above = link
    scene.step(100)
    return place(scene, above)


def test_a_chain_stretches_no_more_than_it_does_alone(crowded):
    alone = end_of_a_loaded_chain(hv.Scene(gravity=crowded.gravity))
    assert end_of_a_loaded_chain(crowded) == pytest.approx(alone, abs=0.01)


@pytest.mark.parametrize("stopper", [False, True])
def test_a_fast_spin_is_kept(crowded, stopper):
    if stopper:
        crate(crowded, -3000, 490, response=hv.Response.STOP)
    top = crate(crowded, 400, 0, spin=2)
    crowded.step(5)
    assert crowded.get(top, hv.Physics).spin == pytest.approx(2)


@pytest.mark.parametrize("speed", [35, 170, 900])
def test_a_shot_hits_a_loose_plank(crowded, speed):
    plank = crate(crowded, 400, 0, 4, 100, gravity_scale=0)
    crate(crowded, 217, 0, 4, 4, vx=speed, gravity_scale=0)
    crowded.step(8)
    assert crowded.get(plank, hv.Physics).vx == pytest.approx(speed / 2, rel=0.1)
