"""Contacts of rigid bodies, with each other and with plain ones."""

import math
import random

import pytest
from rigid import crate, floor, motion, place
from rocks import block, momentum, overlapping, pen, record, rock, velocity

import ecs_hyperview as hv


def lost(scene, entity):
    return 1000 - scene.get(entity, hv.HitPoints).points


@pytest.mark.parametrize(("restitution", "after"), [(1, (1, 4)), (0, (2, 2))])
@pytest.mark.parametrize("plain", ["left", "right", "neither"])
@pytest.mark.parametrize("fixed", [True, False])
def test_a_head_on_hit_is_the_same_whoever_is_rigid(scene, restitution, after, plain, fixed):
    left = block(scene, 0, 0, mass=2, vx=3, restitution=restitution)
    right = block(scene, 41, 0, restitution=restitution)
    for name, entity in (("left", left), ("right", right)):
        scene.add(entity, hv.HitPoints(1000))
        if name != plain:
            scene.add(entity, hv.RigidBody(fixed_rotation=fixed))
    events = record(scene, hv.Collided)
    scene.step(40)
    assert momentum(scene) == pytest.approx((6, 0), abs=1e-4)
    slack = 0.02 if fixed or restitution else 0.06  # Box2D's own error, which the docs state.
    assert (velocity(scene, left)[0], velocity(scene, right)[0]) == pytest.approx(after, abs=slack)
    [event] = events
    assert (event.a, event.b) == (left, right)
    assert (*event.normal, event.speed) == pytest.approx((1, 0, 3), abs=1e-4)
    assert event.point == pytest.approx((36, 0), abs=2)
    assert (lost(scene, left), lost(scene, right)) == pytest.approx((3, 3), rel=1e-4)


@pytest.mark.parametrize("rigid_bullet", [False, True])
def test_no_bullet_passes_through_a_thin_rigid_plank(scene, rigid_bullet):
    events = record(scene, hv.Collided)
    for i in range(50):
        crate(scene, 200, 100 * i, 2, 60, mass=100)
        bullet = block(scene, i * 0.8, 100 * i, 4, 4, vx=40, restitution=0)
        if rigid_bullet:
            scene.add(bullet, hv.RigidBody(bullet=True))
    scene.step(12)
    assert len(events) == 50
    assert max(gob.x for _, gob in scene.query(hv.Gob)) < 210
    assert momentum(scene)[0] == pytest.approx(50 * 40, rel=1e-4)


def test_a_sensor_reports_what_it_crosses_and_stops_nothing(scene):
    target = crate(scene, 200, 0, 2, 60)
    plain = scene.spawn(hv.Gob(hv.box(4, 4), 7), hv.Outline(), hv.Physics(0, vx=40))
    ghost = crate(scene, 11, 20, 4, 4, hv.Outline(), vx=40, response=hv.Response.NONE)
    events = record(scene, hv.Collided)
    scene.step(10)
    assert sorted((e.a, e.b) for e in events) == [(target, plain), (target, ghost)]
    assert place(scene, target) == (200, 0)
    assert place(scene, ghost) == pytest.approx((411, 20))


@pytest.mark.parametrize("on_path", [False, True])
def test_a_plain_body_knocks_over_a_stack(scene, on_path):
    scene.gravity = (0, 0.3)
    floor(scene)
    stack = [crate(scene, 400, 490 - 20 * i) for i in range(5)]
    scene.step(40)
    ram = block(scene, 300, 440, mass=5, vx=10, gravity_scale=0)
    if on_path:
        scene.add(ram, spline := hv.Spline([(300, 440), (900, 440)], speed=10))
    scene.step(200)
    assert place(scene, stack[-1])[1] > 440
    assert scene.get(ram, hv.Gob).angle == 0
    assert not on_path or spline.physics_owned


def test_a_follower_hits_with_its_momentum_and_is_handed_over(scene):
    target = crate(scene, 100, 0, body=hv.RigidBody(fixed_rotation=True))
    follower = block(scene, 0, 0, mass=3, restitution=0)
    scene.add(follower, spline := hv.Spline([(0, 0), (500, 0)], speed=4))
    events = record(scene, hv.Collided)
    scene.step(60)
    assert spline.physics_owned
    assert momentum(scene) == pytest.approx((12, 0), abs=1e-3)
    assert velocity(scene, target)[0] == pytest.approx(3, abs=0.05)
    assert len(events) == 1


def test_passing_close_by_changes_nothing(scene):
    crate(scene, 100, 0)
    free = block(scene, 0.1, 15.5, vx=1.3)
    follower = block(scene, 0, 0)
    scene.add(follower, spline := hv.Spline([(0, -15.5), (500, -15.5)], speed=1.3))
    events = record(scene, hv.Collided)
    scene.step(150)
    assert place(scene, free) == pytest.approx((195.1, 15.5), abs=1e-9)
    assert place(scene, follower) == pytest.approx((195, -15.5), abs=1e-6)
    assert not spline.physics_owned
    assert events == []


def test_boxes_that_lie_side_by_side_are_not_in_contact(scene):
    scene.gravity = (0, 0.3)
    ground = floor(scene)
    boxes = [crate(scene, 20 * i, 490) for i in range(3)]
    events = record(scene, hv.Collided)
    scene.step(60)
    assert [(e.a, e.b) for e in events] == [(ground, box) for box in boxes]


def test_a_claim_passes_to_the_plain_bodies_behind(scene):
    crate(scene, 0, 0, 10, 10, vx=4, restitution=1, body=hv.RigidBody(fixed_rotation=True))
    row = [block(scene, 40 + 11 * i, 0) for i in range(3)]
    scene.step(60)
    assert momentum(scene) == pytest.approx((4, 0), abs=1e-4)
    assert velocity(scene, row[-1])[0] == pytest.approx(4, abs=0.05)


def test_three_parts_that_land_make_one_event_and_one_charge(scene):
    ground = floor(scene)
    legs = [hv.BoxShape(10, 20, center=(x, 0)) for x in (-20, 0, 20)]
    body = crate(scene, 0, 450, 50, 20, hv.HitPoints(1000), vy=3, body=hv.RigidBody(shapes=legs))
    events, charges = record(scene, hv.Collided), record(scene, hv.Damaged)
    scene.step(60)
    assert [(e.a, e.b, e.normal) for e in events] == [(ground, body, (0, -1))]
    assert [charge.amount for charge in charges] == pytest.approx([4.5])


def test_a_fall_is_charged_once_and_resting_is_free(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    legs = [hv.BoxShape(10, 20, center=(x, 0)) for x in (-20, 0, 20)]
    body = crate(scene, 0, 390, 50, 20, hv.HitPoints(1000), body=hv.RigidBody(shapes=legs))
    events, charges = record(scene, hv.Collided), record(scene, hv.Damaged)
    scene.step(300)
    assert len(events) == len(charges) == 1
    assert lost(scene, body) == pytest.approx(0.5 * 100, rel=0.11)
    assert scene.collision(body).collided


@pytest.mark.parametrize("how", ["despawn", "unload", "remove_floor"])
def test_a_contact_that_is_cut_short_gets_one_separated(scene, how):
    scene.gravity = (0, 0.5)
    ground, body = floor(scene), crate(scene, 0, 490)
    ended = record(scene, hv.Separated)
    scene.step(90)
    (scene.bodies.unload if how == "unload" else scene.despawn)(
        ground if how == "remove_floor" else body
    )
    scene.step(10)
    assert ended == [hv.Separated(ground, body)]
    assert how != "remove_floor" or place(scene, body)[1] > 510


def test_changing_a_resting_body_does_not_end_its_contact(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    body = crate(scene, 0, 490)
    scene.step(90)
    begun, ended = record(scene, hv.Collided), record(scene, hv.Separated)
    scene.get(body, hv.Physics).mass = 7
    scene.step(5)
    scene.get(body, hv.RigidBody).friction = 1
    scene.step(5)
    assert begun == ended == []


@pytest.mark.parametrize("flags", [2, 1 << 63])
def test_a_filter_lets_a_body_through_and_may_change(scene, flags):
    scene.gravity = (0, 0.5)
    scene.add(floor(scene), hv.Filter(flags))
    ghost = crate(scene, 0, 490, 20, 20, hv.Filter(mask=hv.ALL ^ flags))
    solid = crate(scene, 100, 490, 20, 20, hv.Filter())
    scene.step(60)
    assert place(scene, ghost)[1] > 600 > place(scene, solid)[1]
    scene.get(solid, hv.Filter).mask = 1
    scene.step(60)
    assert place(scene, solid)[1] > 600


@pytest.mark.parametrize("mover", ["velocity", "path", "game", "kinematic", "rigid path"])
def test_a_moving_platform_carries_a_crate(scene, mover):
    scene.gravity = (0, 0.5)
    lift = block(scene, 0, 510, 200, 20, mass=math.inf, motion=mover != "game")
    if mover in ("kinematic", "rigid path"):
        scene.add(lift, hv.RigidBody(hv.BodyKind.KINEMATIC))
    load = crate(scene, 0, 490)
    scene.step(60)
    gob, physics = scene.get(lift, hv.Gob), scene.get(lift, hv.Physics)
    if "path" in mover:
        scene.add(lift, hv.Spline([(0, 510), (300, 110)], speed=0.5))
    elif mover != "game":
        physics.vx, physics.vy = 0.3, -0.4
    for _ in range(200):
        if mover == "game":
            gob.x, gob.y = gob.x + 0.3, gob.y - 0.4
        scene.step()
    assert (gob.x, gob.y) == pytest.approx((60, 430), abs=0.01)
    assert place(scene, load) == pytest.approx((60, 410), abs=1)


def test_a_wall_that_is_put_elsewhere_drops_its_sleeping_load(scene):
    scene.gravity = (0, 0.5)
    shelf, load = floor(scene), crate(scene, 0, 490)
    scene.step(90)
    scene.get(shelf, hv.Gob).y += 100
    scene.step(90)
    assert place(scene, load) == pytest.approx((0, 590), abs=1)


def test_a_rigid_body_follows_a_path_against_gravity_then_falls(scene):
    scene.gravity = (0, 0.5)
    body = crate(scene, 0, 0, 20, 20, hv.Spline([(0, 0), (100, 0)], speed=2))
    scene.step(40)
    assert motion(scene, body) == pytest.approx((80, 0, 0, 2, 0, 0), abs=1e-6)
    scene.step(40)
    assert place(scene, body)[1] > 100


def test_a_rider_does_not_push_the_body_that_it_rides(scene):
    body = crate(scene, 0, 0, vx=1)
    rider = block(scene, 0, 0)
    scene.add(rider, hv.Parent(body, x=8))
    scene.step(30)
    assert motion(scene, body) == pytest.approx((30, 0, 0, 1, 0, 0), abs=1e-4)
    assert place(scene, rider) == pytest.approx((38, 0), abs=1e-4)


def test_a_stop_body_halts_and_its_rigid_partner_meets_a_wall(scene):
    stopper = block(scene, 0, 0, vx=2, response=hv.Response.STOP)
    other = crate(scene, 60, 0, 10, 10, vx=-3, restitution=1)
    scene.step(30)
    assert velocity(scene, stopper) == (0, 0)
    assert place(scene, stopper) == pytest.approx((20, 0), abs=0.1)
    assert velocity(scene, other)[0] == pytest.approx(3, abs=0.01)


def test_a_plain_body_rests_on_a_rigid_one_with_one_contact(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    crate(scene, 0, 490, 60)
    plain = block(scene, 0, 470, restitution=0)
    ended = record(scene, hv.Separated)
    scene.step(200)
    assert place(scene, plain) == pytest.approx((0, 475), abs=0.5)
    assert (scene.collision(plain).count, ended) == (1, [])


def test_without_the_body_system_plain_bodies_still_move(scene):
    crate(scene, 20, 0)
    plain = block(scene, 0, 0, vx=1)
    scene.step()
    scene.remove_system(hv.BodySystem)
    scene.step(49)
    assert place(scene, plain) == (50, 0)


def test_pieces_of_a_rigid_body_are_rigid(scene):
    floor(scene)
    crate(scene, 0, 400, 60, 60, hv.HitPoints(1), hv.Breakable(), vy=5, mass=6)
    broken = record(scene, hv.Broken)
    while not broken:
        scene.step()
    pieces = broken[0].pieces
    for piece in pieces:
        scene.remove(piece, hv.HitPoints)  # Or one may burst on the floor in its turn.
    scene.step()
    assert len(scene.bodies) == len(pieces) >= 5
    assert sum(scene.bodies.handle(piece).mass for piece in pieces) == pytest.approx(6)


def test_picking_and_rays_find_a_body_where_it_has_turned_to(scene):
    bar = crate(scene, 0, 0, 100, 10, hv.Pickable(), vx=10, spin=math.pi / 20)
    scene.step(10)
    assert (scene.pick(100, 45), scene.pick(145, 0)) == (bar, None)
    hit = scene.raycast((0, 40), (200, 40))
    assert (hit.entity, *hit.point) == pytest.approx((bar, 95, 40), abs=0.01)
    scene.bodies.unload(bar)
    assert scene.raycast((0, 40), (200, 40)) is None


def test_a_bounce_that_is_over_within_one_step_is_still_reported(scene):
    wall = block(scene, 30, 0, 2, 100, mass=math.inf)
    ball = scene.spawn(hv.Gob(hv.disc(5)), hv.Physics(vx=60), hv.RigidBody())
    begun, ended = record(scene, hv.Collided), record(scene, hv.Separated)
    scene.step(4)
    assert [(e.a, e.b, e.speed) for e in begun] == [(wall, ball, pytest.approx(60))]
    assert ended == [hv.Separated(wall, ball)]


def test_concave_bodies_that_fall_on_each_other_do_not_lock_together(scene):
    scene.gravity = (0, 0.5)
    pen(scene, 300, 600, 40)
    chance, rocks = random.Random(1), []
    for i in range(20):
        gob = hv.Gob(None, 40 + i % 4 * 70, 40 + i // 4 * 110, width=60, height=60)
        rocks.append(scene.spawn(gob, rock(chance, 60, dents=0.8), hv.RigidBody()))
    scene.step(200)
    assert overlapping(scene, rocks, least_area=5) == set()


@pytest.mark.parametrize("start", [0, 7, 20, 33])
@pytest.mark.parametrize("rigid_bullet", [False, True])
def test_an_inelastic_bullet_and_its_crate_go_on_together(scene, start, rigid_bullet):
    target = crate(scene, 200, 0, 30, 30, mass=3)
    bullet = block(scene, start, 0, 4, 4, vx=48, restitution=0)
    if rigid_bullet:
        scene.add(bullet, hv.RigidBody(bullet=True))
    scene.step(12)
    for entity in (bullet, target):
        assert motion(scene, entity)[3:] == pytest.approx((12, 0, 0), abs=1e-3)
