"""Bumpers and one-way gates."""

import math

import pytest
from pytest import approx
from rocks import ball, block, momentum, place, record, velocity

import ecs_hyperview as hv

INF = math.inf


@pytest.mark.parametrize(("speed", "restitution", "after"), [(1, 0, 9), (5, 1, 9), (30, 0.5, 15)])
def test_a_ball_leaves_a_bumper_at_its_speed_or_more(scene, speed, restitution, after):
    scene.add(ball(scene, 0, 0, 10, mass=INF), hv.Bumper(9))
    body = ball(scene, 12, 16, 5, vx=-0.6 * speed, vy=-0.8 * speed, restitution=restitution)
    scene.step(8)
    assert velocity(scene, body) == approx((0.6 * after, 0.8 * after))


def test_a_bumper_that_can_move_recoils(scene):
    scene.add(bumper := block(scene, 0, 0, mass=3), hv.Bumper(8))
    body = block(scene, 12, 0, vx=-1)
    scene.step(5)
    assert velocity(scene, body)[0] - velocity(scene, bumper)[0] == approx(8)
    assert momentum(scene) == approx((-1, 0))


def test_a_floor_that_becomes_a_bumper_throws_what_sleeps_on_it():
    scene = hv.Scene(gravity=(0, 0.5))
    floor, body = block(scene, 0, 10, 99, mass=INF), block(scene, 0, 0, restitution=0)
    scene.step(50)
    scene.add(floor, hv.Bumper(7))
    scene.step()
    assert velocity(scene, body) == approx((0, -7))


@pytest.mark.parametrize("spawn", [block, lambda *at, **physics: ball(*at, 5, **physics)])
@pytest.mark.parametrize("speed", [0.7, 3, 200])
@pytest.mark.parametrize("angle", [0, math.pi / 2, 4])
def test_a_body_passes_a_gate_one_way_and_bounces_off_the_other(scene, spawn, speed, angle):
    hits = record(scene, hv.Collided)
    scene.spawn(hv.Gob(hv.box(200, 4), angle=angle), hv.Physics(INF), hv.Gate())
    up = complex(math.sin(angle), -math.cos(angle))
    body = spawn(scene, -20 * up.real, -20 * up.imag, vx=speed * up.real, vy=speed * up.imag)
    steps = math.ceil(40 / speed)
    scene.step(steps)
    assert (velocity(scene, body), hits) == ((speed * up.real, speed * up.imag), [])
    scene.push(body, -2 * speed * up.real, -2 * speed * up.imag)
    scene.step(steps)
    assert velocity(scene, body) == approx((speed * up.real, speed * up.imag))
    assert len(hits) == 1


@pytest.mark.parametrize(("jump", "rests"), [(6, True), (4.4, False)])
def test_a_body_rests_on_a_gate_only_if_it_got_all_the_way_through(jump, rests):
    scene = hv.Scene(gravity=(0, 0.5))
    scene.add(block(scene, 0, 0, 99, 4, mass=INF), hv.Gate())
    body = block(scene, 0, 20, vy=-jump, restitution=0)
    scene.step(20)
    scene.restore(scene.snapshot())
    scene.step(60)
    assert (place(scene, body)[1] == approx(-7)) == rests


@pytest.mark.parametrize(
    "part", [hv.Bumper(-1), hv.Gate((0, 0)), hv.Gate((1, math.nan)), hv.Gate(1)]
)
def test_a_bad_value_is_refused(scene, part):
    with pytest.raises(ValueError, match=type(part).__name__):
        scene.spawn(hv.Gob(), part)
