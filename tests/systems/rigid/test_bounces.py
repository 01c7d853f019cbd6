"""Faces that hit flat."""

import math

import pytest
from rigid import crate, floor, motion

import ecs_hyperview as hv

ARCH = [(0, 0), (40, 0), (40, 20), (30, 20), (30, 10), (10, 10), (10, 20), (0, 20)]


@pytest.mark.parametrize("speed", [0.083, 3, 10, 40])
@pytest.mark.parametrize("restitution", [1, 0.5])
@pytest.mark.parametrize(("width", "points"), [(20, None), (80, None), (40, ARCH)])
def test_a_flat_face_leaves_a_wall_straight(scene, speed, restitution, width, points):
    floor(scene)
    outline = hv.Outline(points)
    body = crate(scene, 0, 490 - 9.5 * speed, width, 20, outline, vy=speed, restitution=restitution)
    scene.step(14)
    *_, vx, vy, spin = motion(scene, body)
    assert (vx, vy, spin * width) == pytest.approx((0, -restitution * speed, 0), abs=speed / 100)


def test_an_elastic_box_neither_gains_height_nor_tips_over(scene):
    scene.gravity = (0, 0.3)
    floor(scene)
    body = crate(scene, 0, 390, 40, 20, restitution=1)
    for _ in range(300):
        scene.step()
        _, y, angle, *_ = motion(scene, body)
        assert y > 385
        assert abs(angle) < 0.05


def test_a_face_that_lands_on_a_ledge_by_one_end_tips_over_it(scene):
    scene.spawn(hv.Gob(hv.box(100, 40), -70, 520), hv.Physics(math.inf))
    plank = crate(scene, 0, 480, 60, 20, vy=2, restitution=1, body=hv.RigidBody(friction=0))
    scene.step(8)
    # One impulse at the ledge's corner, 20 px left of the centre.
    inertia = (60**2 + 20**2) / 12
    impulse = 2 * 2 / (1 + 20**2 / inertia)
    assert motion(scene, plank)[5] == pytest.approx(impulse * 20 / inertia, rel=0.15)
