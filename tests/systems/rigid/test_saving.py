import math

import pytest
from rigid import crate, floor, motion, place
from rocks import record

import ecs_hyperview as hv
from ecs_hyperview.components.joints import Grab

CALLS = []


def throw(definition):
    CALLS.append("def")
    definition.vx, definition.angular_damping = 2, 0.01


def add_a_knob(handle):
    CALLS.append("body")
    handle.add_shape(hv.CircleShape(6, center=(14, 0)))
    handle.apply_angular_impulse(5)


def fresh():
    scene = hv.Scene(gravity=(0, 0.2))
    scene.register(throw, add_a_knob)
    return scene


def test_bodies_and_joints_return_with_their_place_and_motion(tmp_path):
    with fresh() as scene, fresh() as other:
        floor(scene)
        hooked = hv.RigidBody(configure_def=throw, configure_body=add_a_knob)
        bodies = [crate(scene, 0, 0, body=hooked), crate(scene, 300, 0), crate(scene, 600, 490)]
        bodies.append(crate(scene, 700, 0, body=hv.RigidBody(shapes=[hv.BoxShape(5, 9)])))
        scene.spawn(hv.RevoluteJoint(bodies[1], anchor=(200, 0), limits=(0, 1.2)))
        scene.step(25)
        scene.bodies.unload(bodies[3])
        scene.bodies.handle(bodies[0]).apply_force(1, 0)
        bodies.append(crate(scene, 900, 0))
        scene.save(tmp_path / "game.json")
        CALLS.clear()
        other.load(tmp_path / "game.json")

        assert other.state_hash() == scene.state_hash()
        assert [other.bodies.is_loaded(body) for body in bodies] == [True] * 3 + [False] * 2
        events = record(other, hv.Collided), record(other, hv.Separated)
        for each in (scene, other):
            each.step(25)
        assert (CALLS, events) == ([], ([], []))
        for body in bodies:
            assert motion(other, body) == pytest.approx(motion(scene, body), abs=0.2)
        assert math.dist(place(other, bodies[1]), (200, 0)) == pytest.approx(100, abs=0.1)
        assert other.outline(bodies[0]).area == pytest.approx(scene.outline(bodies[0]).area)
        assert [other.bodies.is_loaded(body) for body in bodies[3:]] == [False, True]

        other.bodies.reload(bodies[0])
        assert (CALLS, motion(other, bodies[0])[:4]) == (["body"], (0, 0, 0, 2))


def test_an_unregistered_hook_is_named(scene):
    crate(scene, 0, 0, body=hv.RigidBody(configure_def=throw))
    with pytest.raises(hv.UnsaveableError, match="configure_def"):
        bytes(scene.snapshot())


def test_restoring_a_scene_without_bodies_leaves_none(scene):
    empty = scene.snapshot()
    scene.spawn(hv.RevoluteJoint(crate(scene, 0, 0)))
    scene.step()
    scene.restore(empty)
    scene.step()
    assert len(scene.bodies) == len(scene) == 0


def test_two_restores_of_one_snapshot_continue_alike(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    for i in range(8):
        crate(scene, 3 * i, 480 - 25 * i, angle=i)
    scene.step(30)
    snapshot, hashes = scene.snapshot(), set()
    for _ in range(2):
        scene.restore(snapshot)
        scene.step(40)
        hashes.add(scene.state_hash())
    assert len(hashes) == 1


@pytest.mark.parametrize("saved_in_a_drag", [False, True])
def test_nothing_attaches_to_a_stranger_with_the_same_id(scene, saved_in_a_drag):
    with hv.Scene() as other:
        stranger = crate(other, 500, 400, 40, 40, hv.Pickable())
        other.step(2)
        if saved_in_a_drag:
            other.spawn(hv.MouseJoint(stranger, target=(0, 0), anchor=(500, 400)), Grab())
        saved = other.snapshot()
    scene.use(hv.drag_bodies)
    body = crate(scene, 100, 100, 40, 40, hv.Pickable())
    assert body == stranger
    scene.spawn(hv.DistanceJoint(body, anchor_b=(100, 0)))
    scene.input.move_pointer(100, 100)
    scene.input.press("mouse_left")
    scene.step(5)
    assert len(list(scene.query(Grab))) == 1
    handle = scene.bodies.handle(body)
    handle.add_shape(hv.CircleShape(90))
    handle.apply_force(50, 0)
    scene.restore(saved)
    scene.step(10)
    assert motion(scene, stranger) == (500, 400, 0, 0, 0, 0)
    assert scene.bodies.inertia(stranger) == pytest.approx(40**2 / 6)
    assert (list(scene.query(Grab)), handle.is_valid) == ([], False)
