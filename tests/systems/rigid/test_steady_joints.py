"""Joints make no energy, and motors stop at their limits."""

import math

import pytest
from rigid import crate, motion, place
from rocks import escaped, pen, record

import ecs_hyperview as hv

GRAVITY = 0.3


@pytest.mark.parametrize("kind", [hv.WheelJoint, hv.PrismaticJoint, hv.WeldJoint])
@pytest.mark.parametrize("substeps", [None, 4])
@pytest.mark.parametrize(
    ("apart", "throw"),
    [
        ((40, 40), (10, -8, 0)),
        ((-40, -40), (10, -8, 0)),
        ((300, 300), (-2, -19, 0.3)),
        ((-300, 300), (-2, -19, 0.3)),
    ],
)
def test_a_small_body_on_a_long_lever_gains_no_energy(scene, kind, substeps, apart, throw):
    scene.gravity, scene.bodies.substeps = (0, GRAVITY), substeps
    pen(scene, 400, 400, 20)
    (dx, dy), (vx, vy, spin) = apart, throw
    box = crate(scene, 200 - dx / 2, 200 - dy / 2, 10, 10, vx=vx, vy=vy, spin=spin, restitution=1)
    disc = scene.spawn(
        hv.Gob(hv.disc(22), 200 + dx / 2, 200 + dy / 2), hv.Physics(), hv.RigidBody()
    )
    scene.spawn(kind(box, b=disc))
    failed = record(scene, hv.BodyFailed)

    def energy():
        total = 0
        for entity, inertia in ((box, 10**2 / 6), (disc, 22**2 / 2)):
            _, y, _, vx, vy, spin = motion(scene, entity)
            total += (vx**2 + vy**2 + inertia * spin**2) / 2 + GRAVITY * (400 - y)
        return total

    start = energy()
    for _ in range(120):
        scene.step()
        assert energy() < 1.02 * start
    assert failed == escaped(scene, [box, disc], 400, 400, slack=2) == []


def test_a_body_has_its_own_inertia_again_when_its_lever_is_gone(scene):
    box = crate(scene, 0, 0, 6, 6)
    joint = scene.spawn(hv.WeldJoint(box, anchor=(300, 0)))
    scene.step()
    scene.despawn(joint)
    scene.step()
    assert scene.bodies.inertia(box) == pytest.approx(6**2 / 6)


@pytest.mark.parametrize("strength", [None, 1e9])
@pytest.mark.parametrize(("width", "pin"), [(100, 0), (100, -50), (20, -60)])
def test_a_motor_stops_a_hinge_at_each_limit(scene, width, pin, strength):
    arm = crate(scene, 0, 0, width, 10)
    hinge = hv.RevoluteJoint(arm, anchor=(pin, 0), limits=(-0.5, 0.5), max_torque=strength)
    scene.spawn(hinge)
    for way in (1, -1):
        hinge.motor_speed = 0.05 * way
        for _ in range(60):
            scene.step()
            assert abs(motion(scene, arm)[2]) < 0.515
        assert motion(scene, arm)[2] == pytest.approx(0.5 * way, abs=1e-3)


@pytest.mark.parametrize("kind", [hv.PrismaticJoint, hv.DistanceJoint])
def test_the_strongest_motor_stops_a_slider_or_a_rod_at_its_limit(scene, kind):
    body = crate(scene, 20, 0)
    anchor = {"anchor_b": (0, 0)} if kind is hv.DistanceJoint else {}
    scene.spawn(kind(body, limits=(0, 50), motor_speed=3, max_force=1e9, **anchor))
    scene.step(60)
    assert math.dist(place(scene, body), (50 if anchor else 70, 0)) < 0.05
