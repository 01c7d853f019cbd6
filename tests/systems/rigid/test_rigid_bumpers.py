"""Bumpers and one-way gates, as rigid bodies meet them."""

import math

import pytest
from pytest import approx
from rigid import crate, floor, place
from rocks import ball, block, momentum, record, velocity

import ecs_hyperview as hv

INF = math.inf


def pinball(scene, x, y, **physics):
    scene.add(entity := ball(scene, x, y, 5, **physics), hv.RigidBody(friction=0))
    return entity


@pytest.mark.parametrize(
    ("speed", "restitution", "after"), [(0.04, 0, 9), (1, 0, 9), (5, 1, 9), (30, 0.5, 15)]
)
def test_a_ball_leaves_a_bumper_at_its_speed_or_more(scene, speed, restitution, after):
    hits = record(scene, hv.Collided)
    scene.add(ball(scene, 0, 0, 10, mass=INF), hv.Bumper(9))
    body = pinball(scene, 9.6, 12.8, vx=-0.6 * speed, vy=-0.8 * speed, restitution=restitution)
    scene.step(30)
    assert velocity(scene, body) == approx((0.6 * after, 0.8 * after), rel=1e-3)
    assert len(hits) == 1


@pytest.mark.parametrize("spawn", [block, crate])
def test_a_rigid_bumper_that_can_move_recoils(scene, spawn):
    bumper = crate(scene, 0, 0, 10, 10, hv.Bumper(8), mass=3)
    body = spawn(scene, 12, 0, 10, 10, vx=-1, restitution=0)
    scene.step(5)
    assert velocity(scene, body)[0] - velocity(scene, bumper)[0] == approx(8, rel=1e-3)
    assert momentum(scene) == approx((-1, 0), abs=1e-3)


def test_a_floor_that_becomes_a_bumper_throws_what_sleeps_on_it():
    with hv.Scene(gravity=(0, 0.5)) as scene:
        ground, body = floor(scene), crate(scene, 0, 490)
        scene.step(50)
        scene.add(ground, hv.Bumper(7))
        scene.step()
        assert velocity(scene, body) == approx((0, -7), abs=1e-3)
        scene.step(4)
        assert velocity(scene, body) == approx((0, -5), abs=1e-3)


@pytest.mark.parametrize("kind", [None, hv.BodyKind.STATIC, hv.BodyKind.KINEMATIC])
@pytest.mark.parametrize(("speed", "angle"), [(0.7, 0), (3, math.pi / 2), (20, 4), (200, 1)])
def test_a_ball_passes_a_gate_one_way_and_bounces_off_the_other(scene, kind, speed, angle):
    hits = record(scene, hv.Collided)
    gate = hv.Gob(hv.box(200, 4), angle=angle), hv.Physics(INF), hv.Gate()
    scene.spawn(*gate, *([hv.RigidBody(kind)] if kind else []))
    up = complex(math.sin(angle), -math.cos(angle))
    ahead = approx((speed * up.real, speed * up.imag), abs=1e-3 * speed)
    body = pinball(scene, -20 * up.real, -20 * up.imag, vx=speed * up.real, vy=speed * up.imag)
    steps = math.ceil(40 / speed)
    scene.step(steps)
    assert (velocity(scene, body), hits) == (ahead, [])
    scene.push(body, -2 * speed * up.real, -2 * speed * up.imag)
    scene.step(steps + 1)
    assert velocity(scene, body) == ahead
    assert len(hits) == 1


@pytest.mark.parametrize("outline", [hv.Outline(trace=False), hv.Outline(radius=40)])
@pytest.mark.parametrize(("jump", "rests"), [(11, True), (9, False)])
def test_a_crate_rests_on_a_gate_only_if_its_middle_got_through(outline, jump, rests):
    with hv.Scene(gravity=(0, 0.5)) as scene:
        scene.spawn(hv.Gob(hv.box(80, 80)), outline, hv.Physics(INF), hv.Gate())
        body = crate(scene, 0, 50, 10, 10, vy=-jump)
        scene.step(20)
        scene.restore(scene.snapshot())
        scene.step(40)
        assert (place(scene, body)[1] == approx(-45, abs=0.3)) == rests


def test_a_gate_may_be_added_to_a_wall_and_taken_off_it(scene):
    wall, _ = block(scene, 0, 0, 4, 50, mass=INF), block(scene, 0, 50, 4, 50, mass=INF)
    body = pinball(scene, -20, 0, vx=2)
    scene.step()
    scene.add(wall, hv.Gate((1, 0)))
    scene.step(19)
    assert place(scene, body) == approx((20, 0), abs=2)
    scene.remove(wall, hv.Gate)
    scene.get(body, hv.Gob).x = -20
    scene.step(20)
    assert velocity(scene, body) == approx((-2, 0), abs=1e-3)


def test_a_plain_ball_that_a_rigid_one_has_pressed_on_a_gate_stays_on_it():
    with hv.Scene(gravity=(0, 0.3)) as scene:
        scene.add(block(scene, 0, 2, 99, 4, mass=INF), hv.Gate())
        plain, heavy = ball(scene, 0, -5, 5, restitution=0), crate(scene, 0, -20, mass=50)
        scene.step(20)
        scene.despawn(heavy)
        scene.step(20)
        assert place(scene, plain)[1] == approx(-5, abs=0.01)
