import math
import random

import pytest
from rocks import block, energy, escaped, record, spawn_rock, velocity

import ecs_hyperview as hv


def bounded(scene, edge, x, y, margin=0, **physics):
    entity = block(scene, x, y, **physics)
    scene.add(entity, hv.Boundary(edge, margin=margin))
    return entity, scene.get(entity, hv.Gob)


@pytest.mark.parametrize(("margin", "expected"), [(0, (25, 570)), (20, (-15, 610))])
def test_wrap_carries_the_leftover_and_keeps_the_velocity(scene, margin, expected):
    events = record(scene, hv.BoundaryViolated)
    entity, gob = bounded(scene, hv.Edge.WRAP, 795, 10, margin, vx=30, vy=-40)
    scene.step()
    assert (gob.x, gob.y) == expected
    assert velocity(scene, entity) == (30, -40)
    assert events == [hv.BoundaryViolated(entity)]


def test_a_wrapped_parent_takes_its_children_along_and_they_hit_nothing(scene):
    hits = record(scene, hv.Collided)
    parent, _ = bounded(scene, hv.Edge.WRAP, 795, 100, vx=10)
    rider = scene.spawn(hv.Gob(hv.box(4, 4)), hv.Physics(), hv.Parent(parent, y=50))
    moon = scene.spawn(hv.Gob(hv.box(4, 4)), hv.Outline(), hv.Orbit(rider, radius=20, speed=0))
    block(scene, 400, 300, 10, 600, mass=math.inf)
    scene.step()
    assert [scene.get(e, hv.Gob).x for e in (parent, rider, moon)] == [5, 5, 25]
    scene.step(3)
    assert not hits
    assert abs(velocity(scene, rider)[0]) <= 10


def test_bounce_mirrors_the_outline_at_the_side(scene):
    events = record(scene, hv.BoundaryViolated)
    entity, gob = bounded(scene, hv.Edge.BOUNCE, 793, 300, vx=6, vy=1, restitution=0.5)
    scene.step()
    assert (gob.x, gob.y) == pytest.approx((793, 301))
    assert velocity(scene, entity) == (-3, 1)
    scene.step(5)
    assert len(events) == 1


def test_a_stop_body_halts_at_the_side(scene):
    entity, gob = bounded(scene, hv.Edge.BOUNCE, 10, 300, vx=-9, vy=2, response=hv.Response.STOP)
    scene.step(3)
    assert gob.x == pytest.approx(5)
    assert velocity(scene, entity) == (0, 0)


def test_bouncing_rocks_stay_inside_and_keep_their_energy(scene):
    scene.bounds = (0, 0, 200, 150)
    chance = random.Random(3)
    rocks = [
        spawn_rock(scene, chance, 30 + 45 * (i % 4), 40 + 60 * (i // 4), vx=i - 3.5, vy=2)
        for i in range(8)
    ]
    for entity in rocks:
        scene.add(entity, hv.Boundary(hv.Edge.BOUNCE))
    before = energy(scene)
    for _ in range(30):
        scene.step(10)
        assert not escaped(scene, rocks, 200, 150)
    assert energy(scene) == pytest.approx(before)


@pytest.mark.parametrize("restitution", [0, 0.5, 0.8])
def test_a_body_comes_to_rest_on_the_bottom(scene, restitution):
    scene.gravity = (0, 0.5)
    entity, gob = bounded(scene, hv.Edge.BOUNCE, 100, 500, restitution=restitution)
    scene.step(300)
    events = record(scene, hv.BoundaryViolated)
    scene.step(10)
    assert gob.y == pytest.approx(595)
    assert velocity(scene, entity) == (0, 0)
    assert not events


def test_an_elastic_body_keeps_its_height_under_gravity(scene):
    scene.gravity = (0, 0.5)
    _, gob = bounded(scene, hv.Edge.BOUNCE, 100, 500)
    scene.step(1200)
    heights = [scene.step() or gob.y for _ in range(60)]
    assert min(heights) == pytest.approx(500, abs=0.1)


def test_a_gob_with_no_body_is_held_inside_and_one_too_large_is_centred(scene):
    gob = hv.Gob(hv.box(20, 900), 900, 0)
    scene.spawn(gob, hv.Boundary(hv.Edge.BOUNCE))
    scene.step(2)
    assert (gob.x, gob.y) == (790, 300)


def test_despawn_waits_until_it_is_wholly_outside(scene):
    seen = []
    scene.on(hv.BoundaryViolated, lambda event: seen.append(scene.get(event.entity, hv.Gob).x))
    entity, _ = bounded(scene, hv.Edge.DESPAWN, 798, 300, vx=2)
    scene.step(9)
    assert seen == [806]
    assert not scene.alive(entity)


def test_unload_is_told_once_for_each_exit(scene):
    events = record(scene, hv.BoundaryViolated)
    entity, gob = bounded(scene, hv.Edge.UNLOAD, 10, 300, vx=-10)
    scene.step(9)
    gob.x = 50
    scene.step(9)
    assert events == [hv.BoundaryViolated(entity)] * 2


@pytest.mark.parametrize(
    ("edge", "x"), [(hv.Edge.WRAP, 50), (hv.Edge.BOUNCE, 740), (hv.Edge.UNLOAD, 810)]
)
def test_rigid_bodies_wrap_bounce_and_unload(scene, edge, x):
    entity, gob = bounded(scene, edge, 750, 300, vx=10)
    scene.add(entity, hv.RigidBody())
    scene.step(10)
    assert gob.x == pytest.approx(x, abs=0.1)
    assert scene.bodies.is_loaded(entity) == (edge is not hv.Edge.UNLOAD)


def test_a_body_is_unloaded_after_the_event_and_again_if_it_is_reloaded_outside(scene):
    entity, _ = bounded(scene, hv.Edge.UNLOAD, 900, 300, vx=10)
    scene.add(entity, hv.RigidBody())
    loaded = []
    scene.on(hv.BoundaryViolated, lambda _: loaded.append(scene.bodies.is_loaded(entity)))
    scene.step(3)
    scene.bodies.reload(entity)
    scene.step(3)
    assert loaded == [True, True]
    assert not scene.bodies.is_loaded(entity)


def test_a_body_that_a_handler_reloads_stays_loaded(scene):
    entity, gob = bounded(scene, hv.Edge.UNLOAD, 750, 300, vx=100)
    scene.add(entity, hv.RigidBody())
    scene.on(hv.BoundaryViolated, lambda _: scene.bodies.reload(entity))
    scene.step()
    assert scene.bodies.is_loaded(entity)
    assert gob.x == 750
