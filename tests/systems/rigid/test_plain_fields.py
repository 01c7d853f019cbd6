"""Fields that plain bodies have too mean the same in Box2D."""

import math

import pytest
from rigid import crate, floor, motion, place
from rocks import block, velocity

import ecs_hyperview as hv


@pytest.mark.parametrize("scale", [1, 2])
def test_a_round_outline_is_a_true_circle_that_rolls(scene, scale):
    scene.gravity = (0, 0.5)
    floor(scene)
    gob = hv.Gob(hv.box(40, 40), 0, 500 - 10 * scale, scale=scale)
    physics = hv.Physics(vx=3, restitution=0)
    ball = scene.spawn(gob, hv.Outline(radius=10), physics, hv.RigidBody())
    scene.step(200)
    radius = 10 * scale
    assert scene.bodies.inertia(ball) == pytest.approx(radius**2 / 2, rel=1e-5)
    # A disc that slides until it rolls keeps two thirds of its speed.
    assert motion(scene, ball)[3::2] == pytest.approx((2, 2 / radius), rel=0.01)


def test_a_round_plain_body_meets_a_rigid_one_along_the_line_between_centres(scene):
    cue = scene.spawn(hv.Gob(), hv.Outline(radius=10), hv.Physics(vx=0.5))
    ball = scene.spawn(hv.Gob(None, 30, 10), hv.Outline(radius=10), hv.Physics(), hv.RigidBody())
    scene.step(60)
    assert velocity(scene, ball) == pytest.approx((0.375, 0.375 / math.sqrt(3)), abs=0.01)
    assert velocity(scene, cue) == pytest.approx((0.125, -0.375 / math.sqrt(3)), abs=0.01)


@pytest.mark.parametrize(("friction", "shared"), [(None, 0.3), (0, 0), (1.2, 0.6)])
def test_a_walls_friction_slows_a_rigid_body(scene, friction, shared):
    scene.gravity = (0, 0.5)
    scene.get(floor(scene), hv.Physics).friction = friction
    body = crate(scene, 0, 490, 60, vx=6)
    scene.step(10)
    assert velocity(scene, body)[0] == pytest.approx(6 - 10 * 0.5 * shared, abs=0.02)


@pytest.mark.parametrize(("friction", "shared"), [(None, 0), (1.2, 0.6)])
def test_a_plain_bodys_friction_slows_it_on_a_rigid_one(scene, friction, shared):
    scene.gravity = (0, 0.5)
    crate(scene, 0, 510, 400, body=hv.RigidBody(hv.BodyKind.STATIC))
    puck = block(scene, 0, 495, vx=6, restitution=0, friction=friction)
    scene.step(10)
    assert velocity(scene, puck)[0] == pytest.approx(6 - 10 * 0.5 * shared, abs=0.02)


def test_max_speed_caps_a_rigid_body_that_falls_or_is_thrown(scene):
    scene.gravity = (0, 0.5)
    falling = crate(scene, 0, 0, max_speed=3)
    thrown = crate(scene, 100, 0, vx=300, vy=400, gravity_scale=0, max_speed=5)
    scene.step(10)
    assert place(scene, thrown) == pytest.approx((130, 40), abs=1e-3)
    before = place(scene, falling)[1]
    scene.step(10)
    assert place(scene, falling)[1] - before == pytest.approx(30, abs=1e-3)
    assert velocity(scene, falling) == pytest.approx((0, 3))


@pytest.mark.parametrize("rigid", [False, True])
def test_max_speed_caps_a_body_that_a_rigid_one_hits(scene, rigid):
    crate(scene, 0, 0, mass=100, vx=2, restitution=1)
    light = block(scene, 30, 0, max_speed=3)
    if rigid:
        scene.add(light, hv.RigidBody())
    for _ in range(20):
        scene.step()
        assert math.hypot(*velocity(scene, light)) <= 3 + 1e-9
    assert velocity(scene, light)[0] == pytest.approx(3, abs=1e-3)


@pytest.mark.parametrize("speed", [1.3, 7, 19, 83])
@pytest.mark.parametrize("mass", [math.inf, 1])
def test_a_stop_body_halts_where_it_first_touches(scene, speed, mass):
    crate(scene, 200, 0, 40, 200, mass=mass)
    stopper = crate(scene, 100, 0, vx=speed, response=hv.Response.STOP)
    scene.step(80)
    assert scene.get(stopper, hv.Gob).x == pytest.approx(200 - 20 - 10, abs=0.2)


def slowing(scene, physics):
    """The friction between a body and the floor, from how fast it loses speed at gravity 0.5."""
    physics.vx = 12
    scene.step(5)
    before = physics.vx
    scene.step(10)
    return (before - physics.vx) / 10 / 0.5


@pytest.mark.parametrize("friction", [None, 0, 1.2])
@pytest.mark.parametrize("on_floor", [False, True])
def test_physics_gives_a_rigid_body_its_friction(scene, friction, on_floor):
    scene.gravity = (0, 0.5)
    ours, theirs = (None, friction) if on_floor else (friction, None)
    crate(scene, 0, 520, 4000, 40, body=hv.RigidBody(hv.BodyKind.STATIC), friction=theirs)
    physics = scene.get(crate(scene, 0, 495, 60, 10, friction=ours), hv.Physics)
    shared = math.sqrt(0.3 * (0.3 if friction is None else friction))
    assert slowing(scene, physics) == pytest.approx(shared, abs=0.01)


def test_the_friction_that_was_written_last_counts(scene):
    scene.gravity, body = (0, 0.5), hv.RigidBody(friction=1.2)
    crate(scene, 0, 520, 4000, 40, mass=math.inf)
    physics = scene.get(crate(scene, 0, 495, 60, 10, body=body), hv.Physics)
    assert slowing(scene, physics) == pytest.approx(0.6, abs=0.01)
    physics.friction = 0
    assert slowing(scene, physics) == pytest.approx(0, abs=0.01)
    body.friction = 0.3
    assert slowing(scene, physics) == pytest.approx(0.3, abs=0.01)


def test_two_frictions_given_at_once_get_a_warning(scene, caplog):
    crate(scene, 0, 0, body=hv.RigidBody(friction=1), friction=0.5)
    scene.step()
    assert "RigidBody.friction hides Physics.friction" in caplog.text
