"""Rigid bodies and walls that move: nothing goes through, and what stands or hangs is carried."""

import cmath
import math
from random import Random

import pytest

import ecs_hyperview as hv
from tests.support.rigid import crate, place

WAYS = ["velocity", "kinematic", "spline", "parent", "static rider", "driven"]


def moving_wall(scene, how, picture, x, y, vx, vy):
    """A wall that goes on from (x, y) at this velocity."""
    gob = hv.Gob(picture, x, y)
    if how == "velocity":
        return scene.spawn(gob, hv.Physics(math.inf, vx=vx, vy=vy))
    if how == "kinematic":
        return scene.spawn(gob, hv.Physics(vx=vx, vy=vy), hv.RigidBody(hv.BodyKind.KINEMATIC))
    if how == "spline":
        path = hv.Spline([(x, y), (x + 1000 * vx, y + 1000 * vy)], speed=math.hypot(vx, vy))
        return scene.spawn(gob, hv.Physics(math.inf), path)
    if how == "driven":

        def drive(_):
            gob.x, gob.y = gob.x + vx, gob.y + vy

        scene.add_system(drive)
        return scene.spawn(gob, hv.Physics(math.inf, motion=False))
    parent = scene.spawn(hv.Gob(None, x, y), hv.Physics(0, vx=vx, vy=vy, gravity_scale=0))
    body = hv.Physics(math.inf) if how == "parent" else hv.RigidBody(hv.BodyKind.STATIC)
    return scene.spawn(gob, body, hv.Parent(parent))


@pytest.mark.parametrize("how", WAYS)
@pytest.mark.parametrize("speed", [47, 900])
def test_a_fast_ball_bounces_off_a_wall_that_slides_along_itself(scene, how, speed):
    moving_wall(scene, how, hv.box(4, 600), 400, 300, 0, 1)
    physics, hits = hv.Physics(restitution=1, friction=0), []
    ball = scene.spawn(hv.Gob(hv.disc(3), 190, 300), physics, hv.RigidBody())
    scene.on(hv.Collided, hits.append)
    scene.step(3)
    physics.vx = speed
    scene.step(8)
    assert place(scene, ball)[0] < 400
    assert (physics.vx, len(hits)) == (pytest.approx(-speed, rel=0.01), 1)


@pytest.mark.parametrize("how", WAYS)
def test_a_fast_wall_bats_a_sleeping_body_ahead_of_it(scene, how):
    box = crate(scene, 400, 300, 6, 6)
    scene.step(60)
    wall = moving_wall(scene, how, hv.box(4, 600), 0, 300, 130, 0)
    scene.step(8)
    # A rider is put in its place after the solvers have run.
    assert place(scene, box)[0] > place(scene, wall)[0] - 130 * scene.has(wall, hv.Parent)
    assert scene.get(box, hv.Physics).vx == pytest.approx(130, rel=0.01)


@pytest.mark.parametrize("seed", range(12))
def test_fast_bodies_stay_in_a_room_of_thin_walls_that_slides_and_turns(scene, seed):
    random = Random(seed)
    motion = {name: random.uniform(-8, 8) for name in ("vx", "vy")}
    motion["spin"] = random.choice([0, 0.01, -0.06])
    room = hv.Gob(None, 0, 0)
    if seed % 2:
        sides = [hv.BoxShape(4, 404, center=(x, 0)) for x in (-200, 200)]
        sides += [hv.BoxShape(404, 4, center=(0, y)) for y in (-200, 200)]
        scene.spawn(room, hv.Physics(**motion), hv.RigidBody(hv.BodyKind.KINEMATIC, shapes=sides))
    else:
        for side in range(4):
            room = hv.Gob(hv.box(4, 440), angle=side * math.pi / 2, anchor=(50.5, 0.5))
            scene.spawn(room, hv.Physics(math.inf, **motion))
    gobs = []
    for n in range(8):
        velocity = cmath.rect(random.choice([5, 60, 400]), random.uniform(0, math.tau))
        gobs.append(hv.Gob(hv.disc(4) if n % 2 else hv.box(16, 5), 35 * n - 120, 20 * n - 70))
        physics = hv.Physics(vx=velocity.real, vy=velocity.imag, restitution=random.random())
        scene.spawn(gobs[-1], physics, hv.RigidBody())
    for _ in range(120):
        scene.step()
        for gob in gobs:
            inside = complex(gob.x - room.x, gob.y - room.y) * cmath.rect(1, -room.angle)
            assert max(abs(inside.real), abs(inside.imag)) < 200


def test_a_piston_cannot_crush_a_body_through_the_floor(scene):
    scene.spawn(hv.Gob(hv.box(4000, 4), 400, 500), hv.Physics(math.inf))
    moving_wall(scene, "velocity", hv.box(200, 4), 400, 300, 0, 45)
    box = crate(scene, 400, 450, 8, 8)
    scene.step(12)
    assert place(scene, box)[1] < 500


@pytest.mark.parametrize("how", WAYS)
@pytest.mark.parametrize(("vx", "vy"), [(1, 0), (0, -2), (0.01, 0)])
def test_what_moves_carries_what_stands_and_hangs_on_it(scene, how, vx, vy):
    scene.gravity = (0, 0.4)
    wall = moving_wall(scene, how, hv.box(200, 20), 400, 300, vx, vy)
    standing, hanging = crate(scene, 400, 280), crate(scene, 400, 350)
    scene.spawn(hv.WeldJoint(wall, b=hanging))
    scene.step(200)
    x, y = place(scene, wall)
    assert (x, y) == pytest.approx((400 + 200 * vx, 300 + 200 * vy), abs=2.1)
    # It slips for v * v / (2 * friction * gravity) before it has the wall's speed.
    slack = 0.2 + 7 * abs(vx) + 2 * abs(vy)
    assert place(scene, standing) == pytest.approx((x, y - 20), abs=slack)
    assert place(scene, hanging) == pytest.approx((x, y + 50), abs=slack)
