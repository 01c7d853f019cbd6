"""Friction, and the greatest speed."""

import math

import pytest
from pytest import approx
from rocks import block, momentum, place, velocity

import ecs_hyperview as hv

INF = math.inf


@pytest.mark.parametrize(
    ("ours", "theirs", "mean"), [(0.8, 0.2, 0.4), (0.5, None, 0), (None, None, 0)]
)
def test_a_sliding_box_slows_by_the_geometric_mean(ours, theirs, mean):
    scene = hv.Scene(gravity=(0, 0.5))
    block(scene, 0, 10, 2000, mass=INF, friction=theirs)
    box = block(scene, 0, 0, mass=7, vx=4, restitution=0, friction=ours)
    scene.step(10)
    assert velocity(scene, box) == approx((4 - 10 * mean * 0.5, 0))
    scene.step(50)
    assert velocity(scene, box) == approx((0 if mean else 4, 0))


@pytest.mark.parametrize("friction", [0.2, 0.57, 0.58, 2])
def test_a_box_slides_down_a_slope_only_if_it_is_steeper_than_the_friction(friction):
    scene, slope = hv.Scene(gravity=(0, 0.5)), math.radians(30)
    ramp = hv.Gob(hv.box(2000, 10), -10 * math.sin(slope), 10 * math.cos(slope), angle=slope)
    scene.spawn(ramp, hv.Physics(INF, friction=friction))
    box = scene.spawn(
        hv.Gob(hv.box(10, 10), angle=slope), hv.Physics(restitution=0, friction=friction)
    )
    scene.step(40)
    gain = 0.5 * max(math.sin(slope) - friction * math.cos(slope), 0)
    assert math.hypot(*velocity(scene, box)) == approx(40 * gain, abs=1e-9)


@pytest.mark.parametrize(("friction", "left"), [(0.25, 3), (5, 0)])
def test_a_bounce_takes_as_much_off_the_sliding_as_friction_can(scene, friction, left):
    block(scene, 0, 20, 500, mass=INF, friction=friction)
    body = block(scene, 0, 0, vx=5, vy=4, friction=friction)
    scene.step(5)
    assert velocity(scene, body) == approx((left, -4))


def test_friction_between_two_bodies_keeps_their_momentum(scene):
    slab = block(scene, 0, 20, 500, mass=3, friction=9, restitution=0)
    body = block(scene, 0, 0, vx=8, vy=4, friction=9)
    scene.step(9)
    assert velocity(scene, body) == velocity(scene, slab) == approx((2, 1))
    assert momentum(scene) == approx((8, 4))


def test_a_platform_carries_a_stack_by_friction():
    scene = hv.Scene(gravity=(0, 0.5))
    block(scene, 0, 10, 200, mass=INF, vx=1, friction=1)
    stack = [block(scene, 0, -10 * n, 40, restitution=0, friction=1) for n in range(3)]
    scene.step(100)
    assert [velocity(scene, box) for box in stack] == [approx((1, 0), abs=1e-9)] * 3


def test_the_speed_is_capped_after_forces():
    scene = hv.Scene(gravity=(3, 4))
    body = block(scene, 0, 0, max_speed=7.5)
    scene.step(3)
    assert velocity(scene, body) == approx((4.5, 6))
    assert place(scene, body) == approx((3 + 2 * 4.5, 4 + 2 * 6))


def test_the_speed_is_capped_for_the_rest_of_the_step_after_a_bounce(scene):
    block(scene, 0, 0, mass=INF, vx=4)
    body = block(scene, 12, 0, max_speed=6)
    scene.step()
    assert (velocity(scene, body), place(scene, body)) == (approx((6, 0)), approx((15, 0)))


def test_a_wall_that_is_faster_than_the_cap_still_does_not_pass_through(scene):
    wall, body = block(scene, 0, 0, 2, 50, mass=INF, vx=30), block(scene, 20, 0, max_speed=2)
    for _ in range(9):
        scene.step()
        assert place(scene, body)[0] >= place(scene, wall)[0] + 6 - 1e-5
        assert velocity(scene, body) == approx((2, 0))


@pytest.mark.parametrize("field", ["friction", "max_speed"])
@pytest.mark.parametrize("value", [-1, math.nan, "1"])
def test_a_bad_value_is_refused(scene, field, value):
    body = block(scene, 0, 0)
    setattr(scene.get(body, hv.Physics), field, value)
    with pytest.raises(ValueError, match=rf"entity {body}: Physics\.{field}"):
        scene.step()
