"""Rigid bodies against what nothing can push."""

import cmath
import math
import random

import pytest
from land import land
from rigid import crate, floor, place
from rocks import block, escaped, pen, record, velocity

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


@pytest.mark.parametrize(("x", "after"), [(70, 59), (91, 101)])
@pytest.mark.parametrize("steps", [0, 2, 60])
def test_a_crate_under_a_new_tile_goes_to_the_nearest_open_place(scene, x, after, steps):
    scene.gravity = (0, 0.3)
    level = hv.build_level(scene, ["....."] * 3 + ["#####"], {"#": hv.box(32, 32)}, solid="#")
    body, ghost = (
        crate(scene, x, 91, 10, 10),
        crate(scene, x, 80, 5, 5, hv.Filter(0), gravity_scale=0),
    )
    scene.step(steps)
    level.set_tile(80, 80, "#")
    scene.step(10)
    assert place(scene, body) == pytest.approx((after, 91), abs=0.3)
    assert place(scene, ghost) == (x, 80)


def test_a_crate_comes_up_through_ground_that_is_added_over_it(scene):
    scene.gravity = (0, 0.3)
    ground, body = land(scene), crate(scene, 256, 195, 10, 10)
    scene.step(5)
    hv.add_ground(scene, ground, 256, 200, hv.box(400, 160))
    scene.step(10)
    assert place(scene, body) == pytest.approx((256, 115), abs=0.3)


def test_a_hinged_body_stays_in_the_concave_wall_that_it_is_joined_to(scene):
    corner = hv.Outline([(0, 0), (90, 0), (90, 30), (30, 30), (30, 90), (0, 90)])
    wall, body = scene.spawn(hv.Gob(), corner, hv.Physics(math.inf)), crate(scene, 15, 15, 8, 8)
    scene.spawn(hv.RevoluteJoint(wall, b=body))
    scene.step(3)
    assert place(scene, body) == pytest.approx((15, 15))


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


def batted(kind, how):
    """The velocity of a ball that a flipper meets as it turns by one radian in four steps."""
    with hv.Scene() as scene:
        gob = hv.Gob(hv.box(100, 10), anchor=(0, 0.5))
        physics = hv.Physics(math.inf, motion=how != "measured")
        flipper = scene.spawn(gob, physics, *([hv.RigidBody(kind)] if kind else []))
        ball = scene.spawn(
            hv.Gob(hv.disc(6), 70, -20), hv.Physics(restitution=0.5), hv.RigidBody(friction=0)
        )
        scene.step(40)
        if how == "spin":
            physics.spin = -0.25
        else:
            scene.tween(flipper, 4 / 60, angle=-1)
        scene.step(4)
        assert physics.spin == (-0.25 if how == "spin" else 0)
        physics.spin = 0
        scene.step(2)
        assert gob.angle == pytest.approx(-1, abs=1e-3)
        return velocity(scene, ball)


@pytest.mark.parametrize("how", ["measured", "written"])
@pytest.mark.parametrize("kind", [None, hv.BodyKind.KINEMATIC, hv.BodyKind.DYNAMIC])
def test_a_tweened_flipper_bats_a_ball_as_a_spinning_one_does(kind, how):
    spun = batted(kind, "spin")
    # The face comes at 0.25 times the ball's distance along it, and gives back half as much again.
    assert math.hypot(*spun) == pytest.approx(1.5 * 0.25 * 72, rel=0.05)
    assert batted(kind, how) == pytest.approx(spun, abs=0.01)


@pytest.mark.parametrize("restitution", [1, 0.5])
def test_a_sensor_on_a_wall_reports_every_ball_that_bounces_there(scene, restitution):
    block(scene, 210, 500, 20, 2000, mass=math.inf)
    scene.spawn(hv.Gob(hv.box(4, 2000), 198, 500), hv.Outline())
    physics = {"vx": 20, "restitution": restitution}
    balls = [
        scene.spawn(hv.Gob(hv.disc(5), i, 50 * i), hv.Physics(**physics), hv.RigidBody())
        for i in range(20)
    ]
    events = record(scene, hv.Collided)
    scene.step(20)
    assert sorted(event.b for event in events if event.a == 2) == balls


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("walls", ["still", "once moved"])
def test_a_very_fast_stick_stays_in_a_box_of_thin_walls(scene, seed, walls):
    sides = pen(scene, 300, 300, 1)
    stick = crate(scene, 150, 150, 50, 3, angle=0.5 * seed, restitution=seed % 3 / 2)
    for vx in (0.01, -0.01, 0) if walls == "once moved" else ():
        for side in sides:
            scene.get(side, hv.Physics).vx = vx
        scene.step()
    physics = scene.get(stick, hv.Physics)
    for step in range(100):
        if step % 10 == 0:
            physics.vx, physics.vy = 1929 * (-1) ** (step // 20), 1992
        scene.step()
        assert all(0 < value < 300 for value in place(scene, stick))


@pytest.mark.parametrize("seed", range(6))
def test_a_very_fast_plain_disc_stays_in_a_box_with_a_rigid_body(scene, seed):
    pen(scene, 300, 300, 1)
    body, way = crate(scene, 60, 60, restitution=1), cmath.rect(30_000, 0.7 * seed + 3.8)
    disc = scene.spawn(
        hv.Gob(hv.disc(5), 150, 150), hv.Outline(), hv.Physics(vx=way.real, vy=way.imag)
    )
    for _ in range(60):
        scene.step()
        assert escaped(scene, [body, disc], 300, 300, slack=15) == []


def test_a_heavy_load_cannot_press_a_body_through_a_thin_floor(scene):
    scene.gravity = (0, 1)
    block(scene, 0, 500.5, 400, 1, mass=math.inf)
    light = crate(scene, 0, 497, 30, 6)
    crate(scene, 0, 300, 20, 200, mass=1e6, body=hv.RigidBody(fixed_rotation=True))
    scene.step(100)
    assert place(scene, light)[1] < 500


def test_the_guard_lets_a_body_through_the_wall_that_it_is_hinged_to(scene):
    wall = block(scene, 0, 0, 400, 2, mass=math.inf)
    arm = crate(scene, 0, -50, 10, 100)
    scene.spawn(hv.RevoluteJoint(wall, b=arm, anchor=(0, 0), motor_speed=math.pi / 30))
    scene.step(30)
    assert place(scene, arm) == pytest.approx((0, 50), abs=5)


@pytest.mark.parametrize("seed", [3, 5])
def test_box2d_hands_back_no_plain_stick_that_pokes_through_a_wall(scene, seed):
    chance, scene.gravity = random.Random(seed), (0, 0.5)
    for side in ((0, -100, 201, 1), (0, 100, 201, 1), (-100, 0, 1, 201), (100, 0, 1, 201)):
        block(scene, *side, mass=math.inf)
    sticks = [hv.Gob(hv.box(40, 3), 15 * i - 45, -40, angle=1.5) for i in range(6)]
    for stick in sticks:
        scene.spawn(stick, hv.Physics(0.01, restitution=0, vy=30, spin=0.3, friction=1))
    for i in range(3):
        throw = {"vx": chance.uniform(-300, 300), "vy": chance.uniform(-300, 300)}
        crate(scene, 30 * i - 30, 40, 12, 12, mass=1000, restitution=1, **throw)
    for _ in range(60):
        scene.step()
        assert max(max(abs(stick.x), abs(stick.y)) for stick in sticks) < 100
