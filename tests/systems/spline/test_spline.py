import math
from itertools import pairwise

import numpy as np
import pytest
from rocks import block, record, velocity

import ecs_hyperview as hv
from ecs_hyperview.components.spline import MAX_POINTS
from ecs_hyperview.systems.spline.paths import Paths
from ecs_hyperview.systems.spline.system import MAX_ARRIVALS

LINE = [(0, 0), (100, 0)]


def follower(scene, points=LINE, *others, **fields):
    entity = scene.spawn(hv.Gob(hv.box(10, 10)), hv.Spline(points, **fields), *others)
    return entity, scene.get(entity, hv.Gob)


def track(scene, gob, steps, field="x"):
    values = []
    for _ in range(steps):
        scene.step()
        values.append(getattr(gob, field))
    return values


def test_a_slow_follower_rounds_to_whole_pixels(scene):
    _, gob = follower(scene, speed=0.35)
    assert [pixel[0] for pixel in track(scene, gob, 6, "pixel")] == [0, 1, 1, 1, 2, 2]


def test_adding_restarts_it_and_places_the_gob_at_once(scene):
    entity = scene.spawn(hv.Gob(None, 5, 6, z=7))
    spline = hv.Spline([(20, 30), (90, 30)], distance=40, physics_owned=True)
    scene.add(entity, spline)
    assert scene.get(entity, hv.Gob).pixel == (20, 30, 7)
    assert (spline.distance, spline.physics_owned) == (0, False)


def test_removing_leaves_the_gob_as_it_is(scene):
    entity, gob = follower(scene, [(0, 0), (30, 40)], speed=5, orient=True)
    scene.step(2)
    scene.remove(entity, hv.Spline)
    scene.step(3)
    assert (gob.x, gob.y, gob.angle) == pytest.approx((6, 8, math.atan2(4, 3)))


def test_a_spline_has_one_owner(scene):
    entity, _ = follower(scene)
    scene.step(3)
    spline = scene.get(entity, hv.Spline)
    with pytest.raises(ValueError, match="already belongs"):
        scene.spawn(hv.Gob(), spline)
    assert spline.distance == 3
    scene.spawn(hv.Gob(), scene.remove(entity, hv.Spline))
    assert spline.distance == 0


@pytest.mark.parametrize("curve", hv.Curve)
@pytest.mark.parametrize("bodies", [(), (hv.Physics,)])
def test_stop_lands_exactly_on_the_last_point(scene, curve, bodies):
    ended = record(scene, hv.PathEnded)
    points = [(0.1, 0), (40, 30), (70, -9), (100.3, 7.7)]
    entity, gob = follower(scene, points, *(kind() for kind in bodies), speed=7, curve=curve)
    scene.step(40)
    assert (gob.x, gob.y) == (100.3, 7.7)
    assert ended == [hv.PathEnded(entity)]
    assert not scene.has(entity, hv.Spline)


def test_rounding_costs_no_extra_step(scene):
    entity, gob = follower(scene, [(0, 0), (1, 0)], speed=0.1)
    scene.step(10)
    assert gob.x == 1
    assert not scene.has(entity, hv.Spline)


def test_collide_stays_attached_and_touches_all_along(scene):
    ended, hits = record(scene, hv.PathEnded), record(scene, hv.Collided)
    entity, gob = follower(scene, speed=30, end=hv.End.COLLIDE)
    follower(scene, speed=30)
    post = scene.spawn(hv.Gob(hv.box(2, 40), 45, 0), hv.Outline())
    scene.step(10)
    assert [(hit.a, hit.b) for hit in hits] == [(entity, post)]
    assert gob.x == 100
    assert ended.count(hv.PathEnded(entity)) == 1
    scene.get(entity, hv.Spline).distance = 80
    scene.step(3)
    assert ended.count(hv.PathEnded(entity)) == 2


@pytest.mark.parametrize(
    ("end", "places"),
    [
        (hv.End.LOOP, [30, 60, 90, 20, 50, 80, 10, 40]),
        (hv.End.REVERSE, [30, 60, 90, 80, 50, 20, 10, 40]),
    ],
)
def test_loop_and_reverse_carry_the_leftover(scene, end, places):
    ended = record(scene, hv.PathEnded)
    _, gob = follower(scene, speed=30, end=end)
    assert track(scene, gob, 8) == pytest.approx(places)
    assert len(ended) == 2


@pytest.mark.parametrize(("end", "x"), [(hv.End.LOOP, 30), (hv.End.REVERSE, 70)])
def test_each_arrival_in_one_step_is_told_up_to_a_limit(scene, end, x):
    ended = record(scene, hv.PathEnded)
    entity, gob = follower(scene, speed=330, end=end)
    scene.step()
    assert (gob.x, len(ended)) == (pytest.approx(x), 3)
    scene.get(entity, hv.Spline).speed = 1e12
    scene.step()
    assert len(ended) == 3 + MAX_ARRIVALS


def test_the_jump_of_an_open_loop_hits_nothing(scene):
    hits = record(scene, hv.Collided)
    points = [(0, 0), (0, 100), (100, 100), (100, 0)]
    follower(scene, points, hv.Physics(), speed=7, end=hv.End.LOOP, curve=hv.Curve.LINEAR)
    block(scene, 50, 0, 20, 20, mass=math.inf)
    scene.step(100)
    assert not hits


@pytest.mark.parametrize("end", hv.End)
def test_a_path_with_no_length_stays_put(scene, end):
    ended = record(scene, hv.PathEnded)
    _, gob = follower(scene, [(5, 6)] * 3, end=end, orient=True)
    scene.step(3)
    assert (gob.x, gob.y, gob.angle) == (5, 6, 0)
    assert len(ended) == (end in (hv.End.STOP, hv.End.COLLIDE))


@pytest.mark.parametrize("curve", [hv.Curve.CATMULL_ROM, hv.Curve.BEZIER])
def test_uneven_and_repeated_points_give_an_even_speed(scene, curve):
    points = [(0, 0), (1, 0), (1, 0), (3, 0.2), (300, 60), (305, 63), (900, 500)]
    _, gob = follower(scene, points, speed=2, curve=curve)
    places = [0j]
    for _ in range(450):
        scene.step()
        places.append(complex(gob.x, gob.y))
    assert [abs(b - a) for a, b in pairwise(places)] == pytest.approx([2] * 450, rel=0.01)


def test_depth_counts_in_the_arc_length_and_does_not_scale(scene):
    entity, gob = follower(scene, [(0, 0, 10), (30, 0, 50)], speed=5)
    scene.step(2)
    assert (gob.x, gob.y, gob.z) == pytest.approx((6, 0, 18))
    assert scene.path_length(entity) == pytest.approx(50)
    assert scene.path_point(entity, 25) == pytest.approx((15, 0))
    assert scene.path_point(entity, 99) == (30, 0)
    assert scene.outline(entity).area == pytest.approx(100)


def test_orient_faces_the_way_it_goes(scene):
    fields = {"speed": 8, "orient": True, "curve": hv.Curve.LINEAR, "end": hv.End.REVERSE}
    _, gob = follower(scene, [(0, 0), (0, 10), (10, 10)], **fields)
    assert gob.degrees == pytest.approx(90)
    assert track(scene, gob, 4, "degrees") == pytest.approx([90, 0, 180, -90])


def test_writes_to_its_fields_count_at_the_next_step(scene):
    entity, gob = follower(scene, [[0, 0], [100, 0]], speed=10, curve=hv.Curve.LINEAR)
    spline = scene.get(entity, hv.Spline)
    scene.step()
    spline.points[1][:] = [0, 15]
    spline.points.append([50, 15])
    scene.step()
    assert (gob.x, gob.y) == pytest.approx((5, 15))
    spline.points, spline.speed, spline.distance = np.array([(9, 0), (9, 90)]), 1, 50
    scene.step(2)
    assert (gob.x, gob.y) == pytest.approx((9, 52))
    spline.points.append((math.nan, 0))
    with pytest.raises(ValueError, match=rf"entity {entity}: Spline\.points"):
        scene.step()


@pytest.mark.parametrize(
    "points",
    [[], [(0, 0)], [(0, 0), (1,)], [(0, 0), (1, math.inf)], "ab", None, LINE * MAX_POINTS],
    ids=range(7),
)
def test_bad_points_are_refused(scene, points):
    with pytest.raises(ValueError, match=r"entity 1: Spline\.points"):
        follower(scene, points)
    assert len(scene) == 0


def test_the_longest_path_is_followed(scene):
    _, gob = follower(scene, [(i * 50, i % 2 * 50) for i in range(MAX_POINTS)], speed=1e9)
    scene.step()
    assert (gob.x, gob.y) == ((MAX_POINTS - 1) * 50, 50)


def test_the_path_sets_the_velocity_and_ignores_gravity(scene):
    scene.gravity = (0, 1)
    entity, gob = follower(scene, [(0, 0), (300, 400)], hv.Physics(vx=-9, drag=0.5), speed=5)
    scene.step(4)
    assert velocity(scene, entity) == pytest.approx((3, 4))
    assert (gob.x, gob.y) == pytest.approx((12, 16))


def test_it_hits_with_its_momentum_and_physics_takes_over(scene):
    entity, gob = follower(scene, LINE, hv.Physics(mass=2), speed=3)
    target = block(scene, 30, 0)
    scene.step(10)
    spline = scene.get(entity, hv.Spline)
    assert spline.physics_owned
    assert spline.distance == 21
    assert velocity(scene, entity) == pytest.approx((1, 0))
    assert velocity(scene, target) == pytest.approx((4, 0))

    hits = record(scene, hv.Collided)
    scene.step(60)
    scene.spawn(hv.Gob(hv.box(2, 40), 60, 0), hv.Outline())
    scene.resume_spline(entity)
    assert (gob.x, spline.physics_owned) == (pytest.approx(21), False)
    scene.step()
    assert gob.x == pytest.approx(24)
    assert velocity(scene, entity) == pytest.approx((3, 0))
    assert not hits


def test_a_follower_that_is_stopped_in_its_last_step_has_not_arrived(scene):
    ended = record(scene, hv.PathEnded)
    entity, gob = follower(scene, LINE, hv.Physics(response=hv.Response.STOP), speed=60)
    block(scene, 95, 0, mass=math.inf)
    scene.step(5)
    assert gob.x == pytest.approx(85, abs=0.01)
    assert scene.get(entity, hv.Spline).physics_owned
    assert not ended


def test_a_wall_on_a_path_keeps_to_it(scene):
    _, gob = follower(scene, LINE, hv.Physics(mass=math.inf), speed=2)
    ball = block(scene, 30, 0)
    scene.step(20)
    assert gob.x == pytest.approx(40)
    assert velocity(scene, ball) == pytest.approx((4, 0))


def test_set_velocity_takes_over_at_once(scene):
    entity, gob = follower(scene, LINE, hv.Physics(), speed=2)
    scene.step(2)
    scene.set_velocity(entity, 0, 3)
    assert scene.get(entity, hv.Spline).physics_owned
    scene.step(2)
    assert (gob.x, gob.y) == pytest.approx((4, 6))
    with pytest.raises(ValueError, match=rf"entity {entity}: Physics\.vx"):
        scene.set_velocity(entity, math.nan, 0)


@pytest.mark.parametrize("steps", [0, 2])
def test_a_plain_write_takes_over_at_the_next_step(scene, steps):
    entity, gob = follower(scene, LINE, hv.Physics(), speed=2)
    scene.step(steps)
    physics = scene.get(entity, hv.Physics)
    physics.vx, physics.vy = 0, 3
    assert not scene.get(entity, hv.Spline).physics_owned
    scene.restore(scene.snapshot())
    scene.step()
    gob = scene.get(entity, hv.Gob)
    assert scene.get(entity, hv.Spline).physics_owned
    assert (gob.x, gob.y) == pytest.approx((2 * steps, 3))


def test_a_handler_of_the_end_can_launch_the_body_or_give_it_another_path(scene):
    thrown, gob = follower(scene, LINE, hv.Physics(mass=0), speed=50)
    _, other = follower(scene, speed=50)

    @scene.on(hv.PathEnded)
    def go_on(event):
        if event.entity == thrown:
            scene.set_velocity(thrown, 0, 7)
        else:
            scene.add(event.entity, hv.Spline([(100, 0), (100, 500)], speed=4))

    scene.step(4)
    assert (gob.x, gob.y, other.x, other.y) == pytest.approx((100, 14, 100, 8))


def test_many_paths_come_and_go_without_mixing(scene):
    started = {}
    for step in range(120):
        entity, gob = follower(scene, [(0, step), (25 + step % 9, step)])
        started[entity] = (step, gob)
        scene.step()
        for first, gob in started.values():
            assert (gob.x, gob.y) == pytest.approx((min(step - first + 1, 25 + first % 9), first))
    scene.step(40)
    assert len(scene.resource(Paths).followers) == 0


@pytest.mark.parametrize("kind", [hv.BodyKind.DYNAMIC, hv.BodyKind.KINEMATIC])
def test_a_rigid_follower_keeps_to_its_path(scene, kind):
    scene.gravity = (0, 1)
    _, gob = follower(scene, [(0, 0), (300, 400)], hv.RigidBody(kind), speed=5)
    scene.step(20)
    assert (gob.x, gob.y) == pytest.approx((60, 80), abs=0.01)
    scene.step(80)
    assert (gob.x, gob.y) == pytest.approx((300, 400), abs=0.01)


def test_points_that_are_edited_asked_about_and_put_back_are_followed_as_they_stand(scene):
    points = [[0, 0], [100, 0]]
    entity, gob = follower(scene, points)
    scene.step()
    assert scene.path_length(entity) == 100
    points[1][:] = 0, 50
    assert scene.path_length(entity) == 50
    points[1][:] = 100, 0
    scene.step()
    assert (gob.x, gob.y, scene.path_length(entity)) == (2, 0, 100)


@pytest.mark.parametrize("bad", ["fast", (1, 2, 3), 5])
def test_a_spoilt_note_of_the_velocity_is_named(scene, bad):
    entity, _ = follower(scene, [(0, 0), (100, 0)], hv.Physics())
    scene.get(entity, hv.Spline).velocity = bad
    with pytest.raises(ValueError, match=r"entity 1: Spline\.velocity"):
        scene.restore(bytes(scene.snapshot()))
    with pytest.raises(ValueError, match=r"entity 1: Spline\.velocity"):
        scene.step()
