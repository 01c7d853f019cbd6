"""A turn is swept, however it is made."""

import math

import pytest
from pytest import approx
from rocks import ball, block, energy, overlapping, place, record, velocity

import ecs_hyperview as hv

INF = math.inf
WAYS = ["spin", "written", "written, with motion", "tween", "parent"]


def bat(scene, way, turn, mass=INF):
    """100 by 2, hinged at its left end at the origin. It turns so far in each step."""
    gob = hv.Gob(hv.box(100, 2), anchor=(0, 0.5))
    physics = hv.Physics(mass, motion=way != "written" and way != "tween")
    entity = scene.spawn(gob, hv.Outline(), physics)
    if way == "parent":
        gob = hv.Gob()
        scene.add(entity, hv.Parent(scene.spawn(gob)))
    scene.step()
    if way == "spin":
        physics.spin = turn
    elif way == "tween":
        scene.tween(entity, 4 / 60, angle=4 * turn)
    else:
        scene.add_system(lambda _: setattr(gob, "angle", gob.angle + turn))
    return entity


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("turn", [0.25, 0.6, 1.4])
def test_a_bat_gives_a_ball_twice_the_speed_of_the_place_that_hits_it(scene, way, turn):
    hits = record(scene, hv.Collided)
    target = ball(scene, 60 * math.cos(0.7), 60 * math.sin(0.7), 3)
    bat(scene, way, turn)
    while not hits and scene.steps < 7:
        scene.step()
    # The face is 1 from the bat's middle line, and the ball's centre 3 from the face.
    angle, arm = 0.7 - math.asin(4 / 60), math.sqrt(60**2 - 4**2)
    speed = 2 * turn * arm
    assert velocity(scene, target) == approx((-speed * math.sin(angle), speed * math.cos(angle)))
    assert hits[0].speed == approx(speed / 2)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("turn", [0.5, -0.5, 1.4])
def test_a_turning_sensor_reports_the_posts_that_it_crosses_in_order(scene, way, turn):
    hits, sign = record(scene, hv.Collided), math.copysign(1, turn)
    posts = [
        ball(scene, reach * math.cos(angle), sign * reach * math.sin(angle), 1, mass=0)
        for reach, angle in [(90, 0.35), (90, 0.15), (103, 0.25), (50, -0.3)]
    ]
    bat(scene, way, turn, mass=0)
    scene.step(2)
    assert [hit.a for hit in hits] == [posts[1], posts[0]]


def test_a_rider_with_only_an_outline_is_swept_too(scene):
    hub = scene.spawn(hv.Gob(), hv.Physics(0, spin=1))
    scene.spawn(hv.Gob(hv.box(100, 2), anchor=(0, 0.5)), hv.Outline(), hv.Parent(hub))
    post = ball(scene, 70, 40, 1, mass=0)
    scene.step(2)
    assert scene.collision(post).count == 1


def test_a_sensor_with_only_an_outline_is_swept_by_a_tween(scene):
    sword = scene.spawn(hv.Gob(hv.box(100, 2), anchor=(0, 0.5)), hv.Outline())
    post = ball(scene, 70, 40, 1, mass=0)
    scene.tween(sword, 2 / 60, angle=2)
    scene.step(3)
    assert scene.collision(post).count == 1


def test_an_angle_that_wraps_turns_the_short_way(scene):
    hits, entity = record(scene, hv.Collided), bat(scene, "written", 0)
    ball(scene, 0, 60, 3)
    scene.get(entity, hv.Gob).angle = math.tau - 0.1
    scene.step(2)
    assert not hits


@pytest.mark.parametrize("when", ["with a jump", "on spawning"])
def test_a_wall_that_is_put_at_an_angle_hits_nothing_on_the_way(scene, when):
    target, gob = ball(scene, 50, 30, 3), hv.Gob(hv.box(100, 2), anchor=(0, 0.5))
    scene.spawn(gob, hv.Physics(INF))
    if when == "with a jump":
        scene.step()
        gob.x = 1
    gob.angle = 1.2
    scene.step(2)
    assert scene.collision(target).count == 0


def test_a_turn_that_is_written_before_a_save_is_swept_after_the_load(scene):
    target, entity = ball(scene, 50, 30, 3), bat(scene, "written", 0)
    scene.get(entity, hv.Gob).angle = 1
    saved = scene.snapshot()
    scene.step()
    batted = velocity(scene, target)
    scene.restore(saved)
    scene.step()
    assert velocity(scene, target) == batted != (0, 0)


@pytest.mark.parametrize("turn", [0.02, 0.3, 1.5])
def test_a_bat_sweeps_an_inelastic_ball_ahead_of_it_until_it_flies_off(scene, turn):
    target, entity = ball(scene, 20, 6, 3, restitution=0), bat(scene, "spin", turn)
    gob = scene.get(entity, hv.Gob)
    while abs(at := complex(*place(scene, target))) < 100:
        assert (at * complex(math.cos(gob.angle), -math.sin(gob.angle))).imag > 3.5
        scene.step()
        assert scene.steps < 300


@pytest.mark.parametrize("spin", [0.05, 0.5])
def test_a_turning_drum_keeps_what_is_in_it(spin):
    scene = hv.Scene(gravity=(0, 0.5))
    for side in range(4):
        gob = hv.Gob(hv.box(4, 108), anchor=(-12.5, 0.5), angle=side * math.pi / 2)
        scene.spawn(gob, hv.Physics(INF, spin=spin))
    inside = [block(scene, 12 * n - 30, 0, restitution=0.3) for n in range(3)]
    inside += [ball(scene, 12 * n - 30, 20, 5, restitution=0) for n in range(3)]
    for _ in range(100):
        scene.step()
        assert max(math.hypot(*place(scene, body)) for body in inside) < 50 * math.sqrt(2)


def test_a_free_body_that_spins_fast_shoves_what_it_crosses_and_adds_no_energy(scene):
    target = ball(scene, 50, 30, 3)
    entity = bat(scene, "spin", 1.2, mass=1000)
    scene.step()
    x, y = place(scene, target)
    assert (scene.collision(target).count, energy(scene)) == (1, 0)
    assert math.atan2(y, x) > 1.2
    assert not overlapping(scene, [target, entity])
