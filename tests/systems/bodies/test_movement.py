"""What a system that moves things tells the rest."""

import math

import numpy as np
import pytest
from pytest import approx

import ecs_hyperview as hv


def body(scene, x=0.0, *more, **physics):
    return scene.spawn(hv.Gob(hv.box(10, 10), x, 0), hv.Physics(**physics), *more)


def slide(entities, dx):
    def system(world):
        for entity in np.atleast_1d(entities).tolist():
            world.get(entity, hv.Gob).x += dx
        world.resource(hv.Movement).moved(entities, dx, 0)

    return system


def test_moves_add_up_and_are_the_velocity(scene):
    both = [body(scene), body(scene, 100)]
    scene.gravity = (0, 1)
    scene.add_system(slide(np.array(both), 2))
    scene.add_system(slide(both[0], 3))
    scene.step(4)
    assert [scene.get(e, hv.Physics).vx for e in both] == [5, 2]
    assert [scene.get(e, hv.Gob).pixel[:2] for e in both] == [(20, 0), (108, 0)]


def test_a_sensor_that_moved_meets_what_it_crossed(scene):
    shot = scene.spawn(hv.Gob(hv.box(2, 2)), hv.Outline())
    target = scene.spawn(hv.Gob(hv.box(2, 20), 50, 0), hv.Outline())
    scene.add_system(slide(shot, 100), after=hv.PhysicsSystem)
    scene.step()
    assert scene.collision(target).other == shot


def test_a_word_between_steps_counts_for_the_next_one_alone(scene):
    ball = body(scene)
    body(scene, 50, mass=math.inf)
    scene.step()
    slide(ball, 100)(scene)
    scene.step(2)
    assert scene.get(ball, hv.Gob).x == approx(40 - 60 - 100, abs=0.01)


def test_being_placed_is_no_velocity_and_brings_riders(scene):
    paddle = body(scene, motion=False)
    rider = scene.spawn(hv.Gob(), hv.Parent(paddle, x=5))
    scene.step()
    scene.get(paddle, hv.Gob).x = 300
    scene.resource(hv.Movement).placed(paddle)
    assert scene.get(rider, hv.Gob).x == 305
    scene.step()
    assert scene.get(paddle, hv.Physics).vx == 0


def test_an_impact_is_turned_to_id_order_charged_once_and_ends(scene):
    a, b = body(scene, 0, hv.HitPoints(50), mass=2), body(scene, 100, mass=math.inf)
    events = []
    for kind in (hv.Collided, hv.Separated):
        scene.on(kind, events.append)
    for _ in range(2):
        scene.resource(hv.Movement).impact(b, a, (5, 0), (-7, 0), 4)
        scene.step()
    scene.step()
    assert events == [hv.Collided(a, b, (5, 0), (1, 0), 4), hv.Separated(a, b)]
    assert scene.get(a, hv.HitPoints).points == 50 - 2 * 4**2 / 2


def test_resting_and_what_has_gone_cost_nothing(scene):
    scene.gravity = (0, 1)
    a, floor, gone = body(scene, 0, hv.HitPoints(5)), body(scene, 50), body(scene, 100)
    scene.step()
    movement = scene.resource(hv.Movement)
    movement.impact(a, floor, (0, 0), (0, 1), 1)
    movement.impact(a, gone, (0, 0), (1, 0), 9)
    scene.despawn(gone)
    scene.step()
    assert (scene.collision(a).count, scene.get(a, hv.HitPoints).points) == (1, 5)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("moved", (1, math.nan, 0), "entity 1: it cannot have moved by"),
        ("moved", ([1, 2], [1, 2, 3], 0), "one for each entity"),
        ("moved", (1.5, 0, 0), "takes an entity"),
        ("impact", (1, 1, (0, 0), (1, 0), 1), "two entities"),
        ("impact", (1, 2, (0, 0), (0, 0), 1), "a normal"),
        ("impact", (1, 2, (0, 0), (1, 0), -1), "a speed of 0 or more"),
        ("impact", (1, 2, (math.inf, 0), (1, 0), 1), "the point of an impact"),
    ],
)
def test_a_bad_word_is_refused(scene, name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(scene.resource(hv.Movement), name)(*arguments)


@pytest.mark.parametrize("count", [3, 100])
def test_moves_told_one_by_one_and_all_at_once_add_up(scene, count):
    entities = [body(scene, 100.0 * n) for n in range(count)]
    movement = scene.resource(hv.Movement)

    @scene.add_system(phase=hv.Phase.PRE_PHYSICS)
    def nudge(world):
        for entity in entities:
            world.get(entity, hv.Gob).x += 1 + 2 + 4
            movement.moved(entity, 1, 0)
        movement.moved(entities, 2, 0)
        for entity in entities:
            world.raycast((0, 50), (1, 50))  # Which reads the table in between.
            movement.moved(entity, 4.0, 0)

    scene.step()
    assert {scene.get(entity, hv.Physics).vx for entity in entities} == {7}
