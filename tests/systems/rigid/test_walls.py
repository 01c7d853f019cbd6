"""Rigid bodies against what nothing can push."""

import cmath
import math

import pytest
from rigid import crate, floor, place
from rocks import block, record, velocity

import ecs_hyperview as hv


@pytest.mark.parametrize("asleep", [False, True])
@pytest.mark.parametrize("how", ["spawned", "put", "rigid"])
def test_a_wall_that_arrives_inside_a_crate_pushes_it_out(scene, asleep, how):
    scene.gravity = (0, 0.3)
    floor(scene)
    body, bystander = crate(scene, 0, 480, 40, 40), crate(scene, 71, 480, 40, 40)
    if how == "put":
        wall = block(scene, 900, 469, 40, 60, mass=math.inf)
    scene.step(90 if asleep else 2)
    assert scene.bodies.handle(body).awake != asleep
    events = record(scene, hv.Collided)
    if how == "put":
        scene.get(wall, hv.Gob).x = 30
    else:
        wall = block(scene, 30, 469, 40, 60, mass=math.inf)
    if how == "rigid":
        scene.add(wall, hv.RigidBody(hv.BodyKind.STATIC))
    scene.step(20)
    assert place(scene, body) == pytest.approx((-10, 480), abs=0.2)
    assert [{event.a, event.b} for event in events] == [{body, wall}]
    assert scene.bodies.handle(bystander).awake != asleep


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("speed", [5, 15])
def test_a_ball_rounds_a_curved_lane_and_loses_only_what_each_bend_takes(scene, whole, speed):
    def edge(radius):
        bend = [cmath.rect(radius, math.pi * (i / 90 - 0.5)) for i in range(91)]
        return [(p.real, p.imag) for p in (bend[0] - 100, *bend, bend[-1] - 100)]

    inner, outer = edge(220), edge(240)
    faces = [[*inner[i : i + 2], outer[i + 1], outer[i]] for i in range(92)]
    for points in [inner + outer[::-1]] if whole else faces:
        scene.spawn(hv.Gob(), hv.Outline(points), hv.Physics(math.inf))
    physics = hv.Physics(vx=speed, restitution=0)
    ball = scene.spawn(hv.Gob(hv.disc(10), -40, -210), physics, hv.RigidBody(friction=0))
    scene.step(780 // speed)
    assert place(scene, ball)[1] == pytest.approx(210, abs=0.5)
    kept = math.cos(math.radians(2)) ** 89
    assert velocity(scene, ball) == pytest.approx((-kept * speed, 0), abs=0.005 * speed)
