"""To a rigid body, the sides of Boundary(BOUNCE) are walls."""

import math

import pytest

import ecs_hyperview as hv
from tests.support.rigid import crate, place


def enclosed(scene, x, y, margin=0, **physics):
    return crate(scene, x, y, 30, 30, hv.Boundary(hv.Edge.BOUNCE, margin=margin), **physics)


@pytest.mark.parametrize("margin", [0, -40])
def test_a_stack_stands_on_the_bounds_and_sleeps(scene, margin):
    scene.gravity, events = (0, 0.3), []
    stack = [enclosed(scene, 400, 585 + margin - 31 * n, margin) for n in range(8)]
    scene.step(200)
    scene.on(hv.BoundaryViolated, events.append)
    scene.step(20)
    assert place(scene, stack[-1]) == pytest.approx((400, 375 + margin), abs=0.3)
    assert not events
    assert not scene.bodies.handle(stack[0]).awake


def test_a_tilted_box_falls_flat(scene):
    scene.gravity = (0, 0.3)
    box = enclosed(scene, 400, 500, angle=0.3)
    scene.step(200)
    assert math.remainder(scene.get(box, hv.Gob).angle, math.pi / 2) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("speed", [3, 11, 200])
def test_a_bounce_is_reported_once_and_is_no_collision(scene, speed):
    box, events = enclosed(scene, 785 - 1.5 * speed, 300, vx=speed, restitution=0.5), []
    scene.on(hv.BoundaryViolated, events.append)
    scene.on(hv.Collided, events.append)
    scene.step(5)
    assert events == [hv.BoundaryViolated(box)]
    assert scene.get(box, hv.Physics).vx == pytest.approx(-speed / 2, rel=0.01)


def test_other_bodies_pass_the_sides(scene):
    enclosed(scene, 400, 100)
    free = crate(scene, 700, 300, vx=10)
    scene.step(30)
    assert place(scene, free) == pytest.approx((1000, 300), abs=0.01)


def test_a_sleeper_falls_when_its_sides_move_or_go(scene):
    scene.gravity = (0, 0.3)
    box = enclosed(scene, 400, 585)
    scene.step(100)
    scene.bounds = (0, 0, 800, 700)
    scene.step(100)
    assert place(scene, box)[1] == pytest.approx(685, abs=0.3)
    scene.remove(box, hv.Boundary)
    scene.step(10)
    assert place(scene, box)[1] > 695
