"""A wall that a tween moves travels there, so it carries and pushes what it meets."""

import math

import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.rigid.box2d.availability import box2d_problem

needs_box2d = pytest.mark.skipif(bool(box2d_problem()), reason="Box2D is not installed")
LOADS = {
    "plain": lambda: [hv.Physics(restitution=0, friction=1)],
    "character": lambda: [hv.Character()],
    "rigid": lambda: [hv.RigidBody(), hv.Physics(restitution=0, friction=1)],
}
each_load = pytest.mark.parametrize(
    "load", ["plain", "character", pytest.param("rigid", marks=needs_box2d)]
)


def platform_under(scene, load, *more):
    scene.gravity = (0, 0.5)
    platform = scene.spawn(
        hv.Gob(hv.box(100, 20), 200, 400), hv.Physics(math.inf, friction=1), *more
    )
    rider = scene.spawn(hv.Gob(hv.box(20, 20), 200, 380), *LOADS[load]())
    scene.step(60)  # Long enough to fall asleep.
    return platform, scene.get(rider, hv.Gob)


@each_load
@pytest.mark.parametrize(("dx", "dy"), [(200, 0), (0, -200), (0, 200), (-150, -100)])
def test_a_tweened_platform_carries_its_load_and_stays_where_it_ends(scene, load, dx, dy):
    platform, rider = platform_under(scene, load)
    scene.tween(platform, 2, x=200 + dx, y=400 + dy, ease=hv.Ease.IN_OUT)
    scene.step(150)
    gob = scene.get(platform, hv.Gob)
    assert (gob.x, gob.y) == (200 + dx, 400 + dy)
    assert (rider.x, rider.y) == pytest.approx((200 + dx, 380 + dy), abs=3)


@needs_box2d
@each_load
def test_so_does_a_kinematic_rigid_one(scene, load):
    platform, rider = platform_under(scene, load, hv.RigidBody(hv.BodyKind.KINEMATIC))
    scene.tween(platform, 2, x=400, ease=hv.Ease.IN_OUT)
    scene.step(150)
    assert scene.get(platform, hv.Gob).x == pytest.approx(400, abs=0.01)
    assert (rider.x, rider.y) == pytest.approx((400, 380), abs=3)


@each_load
@pytest.mark.parametrize("steps", [1, 5])
def test_a_fast_thin_wall_pushes_a_body_ahead_of_it(scene, load, steps):
    wall = scene.spawn(hv.Gob(hv.box(4, 2000), 100, 300), hv.Physics(math.inf))
    body = scene.spawn(hv.Gob(hv.box(10, 10), 225, 300), *LOADS[load]())
    scene.step(2)
    scene.tween(wall, steps / 60, x=350)
    scene.step(steps)
    assert scene.get(body, hv.Gob).x > 355


def test_a_tweened_sensor_reports_what_it_crosses(scene):
    blade = scene.spawn(hv.Gob(hv.box(4, 40), 100, 300), hv.Outline())
    post = scene.spawn(hv.Gob(hv.box(4, 40), 225, 300), hv.Outline())
    hits = []
    scene.on(hv.Collided, lambda event: hits.append({event.a, event.b}))
    scene.step()
    scene.tween(blade, 5 / 60, x=350)
    scene.step(5)
    assert hits == [{blade, post}]


@pytest.mark.parametrize(
    "style", [{"x": 360, "start": {"x": 350}}, {"x": 200, "times": 3}, {"x": 350, "seconds": 0}]
)
def test_going_to_its_start_is_a_jump_that_flings_nothing(scene, style):
    wall = scene.spawn(hv.Gob(hv.box(4, 40), 100, 300), hv.Physics(math.inf))
    scene.step()
    scene.tween(wall, **{"seconds": 0.5} | style)
    if "times" in style:
        scene.step(28)
    body = scene.spawn(hv.Gob(hv.box(10, 10), 150, 300), hv.Physics())
    scene.step(5)
    assert (scene.get(body, hv.Gob).x, scene.get(body, hv.Physics).vx) == (150, 0)


def test_a_wall_keeps_its_own_velocity_and_a_cancelled_tween_leaves_it_no_other(scene):
    platform, rider = platform_under(scene, "character")
    scene.get(platform, hv.Physics).vx = 1
    tween = scene.tween(platform, 1, y=280)
    scene.step(30)
    scene.despawn(tween)
    scene.step(30)
    gob = scene.get(platform, hv.Gob)
    assert (gob.x, gob.y, rider.x, rider.y) == pytest.approx((260, 340, 260, 320), abs=0.01)


def test_a_loose_body_still_falls_while_its_x_is_tweened(scene):
    scene.gravity = (0, 0.5)
    tweened, free = (scene.spawn(hv.Gob(hv.box(9, 9), x, 0), hv.Physics()) for x in (100, 500))
    scene.tween(tweened, 0.5, x=200)
    scene.step(30)
    assert scene.get(tweened, hv.Gob).y == scene.get(free, hv.Gob).y > 100


@pytest.mark.parametrize("load", ["plain", "character"])
def test_a_ride_goes_on_alike_after_a_restore(scene, load):
    platform, _ = platform_under(scene, load)
    scene.tween(platform, 1, x=300, y=350, yoyo=True, times=None)
    scene.step(20)
    saved = scene.snapshot()
    scene.step(70)
    wanted = scene.state_hash()
    scene.restore(saved)
    scene.step(70)
    assert scene.state_hash() == wanted
