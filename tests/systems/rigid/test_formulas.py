"""Rigid bodies against textbook mechanics."""

import itertools
import math

import pytest
from PIL import Image, ImageDraw
from rigid import crate, floor, motion, place
from rocks import record, velocity

import ecs_hyperview as hv

STATIC = hv.BodyKind.STATIC
L = [(0, 0), (10, 0), (10, 10), (20, 10), (20, 20), (0, 20)]


def test_free_fall(scene):
    scene.gravity = (0, 0.5)
    body, slow = crate(scene, 0, 0), crate(scene, 100, 0, gravity_scale=0.5)
    scene.step(60)
    assert velocity(scene, body) == pytest.approx((0, 30), rel=1e-4)
    assert place(scene, body) == pytest.approx((0, 0.5 * 0.5 * 60**2), rel=0.002)
    assert velocity(scene, slow)[1] == pytest.approx(15, rel=1e-4)


def test_a_free_body_keeps_its_velocity_and_spin_and_counts_whole_turns(scene):
    body = crate(scene, 100, 100, vx=0.3, vy=-2, spin=0.1)
    scene.step(100)
    assert motion(scene, body) == pytest.approx((130, -100, 10, 0.3, -2, 0.1), rel=1e-4)
    assert velocity(scene, body) == (0.3, -2)


@pytest.mark.parametrize(
    ("shapes", "spread"),
    [
        (None, (40**2 + 20**2) / 12),
        ([hv.CircleShape(10, center=(50, 0))], 10**2 / 2),
        ([hv.BoxShape(30, 10, angle=1)], (30**2 + 10**2) / 12),
        ([hv.CircleShape(4, center=(x, 0)) for x in (-20, 20)], 4**2 / 2 + 20**2),
        ([hv.CapsuleShape((-50, 0), (50, 0), 0.01)], 100**2 / 12),
    ],
)
def test_inertia(scene, shapes, spread):
    body = crate(scene, 0, 0, 40, 20, mass=3, body=hv.RigidBody(shapes=shapes))
    assert scene.bodies.inertia(body) == 0
    scene.step()
    assert scene.bodies.inertia(body) == pytest.approx(3 * spread, rel=1e-3)


def test_inertia_follows_mass_and_scale(scene):
    body = crate(scene, 0, 0, 40, 20)
    scene.step()
    handle = scene.bodies.handle(body)
    scene.get(body, hv.Physics).mass, scene.get(body, hv.Gob).scale = 5, 2
    scene.step()
    assert handle.inertia == pytest.approx(5 * (80**2 + 40**2) / 12, rel=1e-5)
    assert scene.get(body, hv.Gob).scale == 2


@pytest.mark.parametrize("points", [L, L[::-1]])
@pytest.mark.parametrize("flip", [False, True])
def test_an_l_has_the_centre_and_inertia_of_its_three_squares(scene, points, flip):
    gob = hv.Gob(hv.box(20, 20), 100, 100, flip_x=flip)
    body = scene.spawn(gob, hv.Outline(points), hv.RigidBody())
    scene.step(3)
    assert scene.outline(body).area == pytest.approx(300)
    x, y = 100 + (5 / 3 if flip else -5 / 3), 100 + 5 / 3
    assert scene.bodies.handle(body).center_of_mass == pytest.approx((x, y))
    assert scene.bodies.inertia(body) == pytest.approx(200 / 12 + 50 - 2 * (5 / 3) ** 2, rel=1e-5)
    assert place(scene, body) == (100, 100)


def test_the_gob_is_at_the_origin_while_it_turns_about_the_centre_of_mass(scene):
    gob = hv.Gob(hv.box(20, 20), 100, 100, anchor=(0, 0))
    scene.spawn(gob, hv.Physics(spin=math.pi / 50), hv.RigidBody())
    scene.step(50)
    assert (gob.x, gob.y) == pytest.approx((120, 120), abs=0.01)


@pytest.mark.parametrize("rod", [False, True])
def test_a_pendulums_period(scene, rod):
    scene.gravity = (0, 0.5)
    length, swing = 200, 0.1
    gob = hv.Gob(hv.disc(4), length * math.sin(swing), length * math.cos(swing))
    bob = scene.spawn(gob, hv.RigidBody())
    scene.spawn(
        hv.DistanceJoint(bob, anchor_b=(0, 0)) if rod else hv.RevoluteJoint(bob, anchor=(0, 0))
    )
    xs = []
    for _ in range(450):
        scene.step()
        xs.append(gob.x)
    crossings = [i + a / (a - b) for i, (a, b) in enumerate(itertools.pairwise(xs)) if a > 0 >= b]
    period = (crossings[-1] - crossings[0]) / (len(crossings) - 1)
    assert period == pytest.approx(math.tau * math.sqrt(length / 0.5), rel=0.005)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("friction", [0, 0.1, 0.3, 0.34, 0.39, 1])
def test_a_block_holds_or_slides_as_its_friction_says(scene, friction, plain):
    scene.gravity, tilt = (0, 0.5), math.radians(20)
    slope = hv.Physics(math.inf) if plain else hv.RigidBody(STATIC, friction=friction)
    scene.spawn(hv.Gob(hv.box(2000, 20), angle=tilt), slope)
    x, y = 15 * math.sin(tilt), -15 * math.cos(tilt)
    block = crate(scene, x, y, 40, 10, angle=tilt, body=hv.RigidBody(friction=friction))
    scene.step(60)
    if plain:
        friction = math.sqrt(friction * 0.3)
    gain = max(0, 0.5 * (math.sin(tilt) - friction * math.cos(tilt)))
    assert math.hypot(*velocity(scene, block)) == pytest.approx(60 * gain, rel=0.02, abs=0.01)


def test_a_disc_rolls_at_two_thirds_of_the_sliding_acceleration(scene):
    scene.gravity = (0.1, 0.5)
    floor(scene)
    physics = hv.Physics(restitution=0)
    scene.spawn(hv.Gob(hv.disc(20), 0, 480), physics, hv.RigidBody())
    scene.step(90)
    assert physics.vx == pytest.approx(90 * 0.1 * 2 / 3, rel=0.01)
    assert physics.spin == pytest.approx(physics.vx / 20, rel=0.01)


@pytest.mark.parametrize(("gravity", "size"), [(0.2, 20), (0.5, 20), (1, 30)])
def test_a_tower_of_twenty_stands_and_sleeps(scene, gravity, size):
    scene.gravity = (0, gravity)
    floor(scene)
    begun, ended = record(scene, hv.Collided), record(scene, hv.Separated)
    tower = [
        crate(scene, 400 + i % 2 / 4, 500 - size * (i + 0.5), size, size, hv.HitPoints(1))
        for i in range(20)
    ]
    scene.step(1000)
    assert place(scene, tower[-1]) == pytest.approx((400, 500 - size * 19.5), abs=2)
    assert not scene.bodies.handle(tower[-1]).awake
    assert (len(begun), len(ended)) == (20, 0)
    assert {scene.get(box, hv.HitPoints).points for box in tower} == {1}


def test_a_ball_rests_inside_a_traced_u_that_was_given_only_a_rigid_body(scene):
    scene.gravity = (0, 0.3)
    image = Image.new("RGBA", (100, 100), "white")
    ImageDraw.Draw(image).rectangle((20, 0, 79, 79), fill=(0, 0, 0, 0))
    floor(scene)
    scene.spawn(hv.Gob(scene.assets.add("u", image), 400, 450), hv.RigidBody())
    ball = scene.spawn(hv.Gob(hv.disc(10), 405, 300), hv.RigidBody())
    scene.step(200)
    assert place(scene, ball) == pytest.approx((405, 470), abs=1)
    assert velocity(scene, ball) == (0, 0)


@pytest.mark.parametrize("speed", [0.05, 3, 200])
@pytest.mark.parametrize("restitution", [0.5, 1])
def test_a_bodys_own_restitution_counts_against_a_thin_wall(scene, speed, restitution):
    scene.spawn(hv.Gob(hv.box(2, 400), 12, 0), hv.Physics(math.inf, restitution=0.9))
    physics = hv.Physics(vx=speed, restitution=restitution)
    scene.spawn(hv.Gob(hv.disc(10)), physics, hv.RigidBody())
    scene.step(40)
    assert physics.vx == pytest.approx(-speed * restitution, rel=1e-3)


def test_between_moving_bodies_the_larger_restitution_counts(scene):
    left = scene.spawn(hv.Gob(hv.disc(10)), hv.Physics(2, vx=3), hv.RigidBody())
    right = scene.spawn(hv.Gob(hv.disc(10), 40), hv.RigidBody())
    scene.step(20)
    assert (velocity(scene, left)[0], velocity(scene, right)[0]) == pytest.approx((1, 4), rel=1e-3)


@pytest.mark.parametrize("substeps", [None, 1, 4])
def test_drag_and_damping_take_their_share_each_step(scene, substeps):
    def damp(definition):
        definition.linear_damping, definition.angular_damping = 0.05, 0.2

    scene.bodies.substeps = substeps
    body = crate(scene, 0, 0, vx=10, spin=0.5, drag=0.1, body=hv.RigidBody(configure_def=damp))
    scene.step(10)
    assert motion(scene, body)[3:] == pytest.approx(
        (10 * (0.9 * 0.95) ** 10, 0, 0.5 * 0.8**10), rel=1e-3
    )


def test_forces_reach_only_those_under_force(scene):
    under, passive, other = (
        crate(scene, 0, 100 * i, 20, 20, *extra, mass=4)
        for i, extra in enumerate([[hv.UnderForce()], [hv.UnderForce(passive=True)], []])
    )
    scene.step(60)
    scene.apply_force(8, 0)
    scene.step(3)
    assert velocity(scene, under) == pytest.approx((2, 0), rel=1e-5)
    assert velocity(scene, passive) == velocity(scene, other) == (0, 0)
    scene.spawn(hv.ForceField((2, 0)))
    scene.step(4)
    assert velocity(scene, under) == pytest.approx((4, 0), rel=1e-5)


@pytest.mark.parametrize("steps_before", [0, 60])
def test_an_impulse_off_centre_turns_it(scene, steps_before):
    body = crate(scene, 100, 100, 60, 0.001 + 30, mass=2)
    scene.step(steps_before)
    scene.push(body, 0, 4, at=(130, 100))
    scene.step()
    expected = (0, 2, 30 * 4 / (2 * (60**2 + 30**2) / 12))
    assert motion(scene, body)[3:] == pytest.approx(expected, rel=1e-4)


def test_a_handles_force_and_torque_last_one_step(scene):
    body = crate(scene, 0, 0, 60, 30, mass=2)
    scene.bodies.load(body)
    handle = scene.bodies.handle(body)
    handle.apply_force(0, 4, at=(10, 0))
    handle.apply_torque(35)
    scene.step(3)
    assert motion(scene, body)[3:] == pytest.approx((0, 2, 75 / 750), rel=1e-4)
    handle.apply_angular_impulse(-75)
    handle.apply_impulse(2, -4)
    assert motion(scene, body)[3:] == pytest.approx((1, 0, 0), abs=1e-5)


def test_fixed_rotation_is_never_turned(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    body = crate(scene, 0, 400, angle=0.3, body=hv.RigidBody(fixed_rotation=True))
    scene.step(100)
    assert scene.get(body, hv.Gob).angle == 0.3


@pytest.mark.parametrize("rigid_tiles", [False, True])
def test_a_box_slides_over_separate_tiles_without_catching(scene, rigid_tiles):
    scene.gravity = (0, 0.5)
    for i in range(20):
        tile = hv.RigidBody(STATIC) if rigid_tiles else hv.Physics(math.inf)
        depth = 32 + 10 * (i % 3 // 2)
        scene.spawn(hv.Gob(hv.box(32, depth), 32 * i, 500 + depth / 2), tile)
    speeds = [0.3, 1, 2.7, 4]
    boxes = [
        crate(scene, 3, 490, 20, 20, hv.Filter(2, mask=1), vx=vx, body=hv.RigidBody(friction=0))
        for vx in speeds
    ]
    scene.step(140)
    assert [velocity(scene, box)[0] for box in boxes] == pytest.approx(speeds, rel=0.02)


def test_joined_tiles_are_solid_and_a_gap_opens_their_sides(scene):
    scene.gravity = (0, 0.5)
    tiles = {
        (x, y): scene.spawn(hv.Gob(hv.box(32, 32), 32 * x, 516 + 32 * y), hv.Physics(math.inf))
        for x, y in itertools.product(range(5), range(3))
    }
    dropped, sunk = crate(scene, 64, -500), crate(scene, 0, 502)
    scene.step(120)
    assert place(scene, dropped)[1] == pytest.approx(490, abs=0.1)
    assert place(scene, sunk)[1] == pytest.approx(490, abs=0.1)
    assert scene.collision(dropped).other in (tiles[1, 0], tiles[2, 0], tiles[3, 0])
    scene.despawn(tiles[2, 0])
    scene.get(dropped, hv.Gob).x = 64
    scene.step(30)
    scene.push(dropped, 4, 0)
    scene.step(30)
    assert place(scene, dropped) == pytest.approx((70, 522), abs=0.5)
