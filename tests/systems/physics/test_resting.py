"""Contacts that last: stacks, heaps and crowds, their sleep, and what a save keeps of them."""

import gc
import hashlib
import math
import struct
from random import Random

import numpy as np
import pytest
from pytest import approx
from rocks import ball, block, energy, escaped, pen, place, record, spawn_rock, velocity

import ecs_hyperview as hv
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.systems.bodies import BodyCache

INF = math.inf


def tower(masses=(1, 1, 1)):
    """A floor whose top is at 0, and boxes that have stood on it long enough to sleep."""
    scene = hv.Scene(gravity=(0, 0.5))
    floor = block(scene, 0, 5, 200, mass=INF)
    boxes = [block(scene, 0, -6 - 12 * n, mass=m, restitution=0) for n, m in enumerate(masses)]
    scene.step(60)
    return scene, floor, boxes


def mixture(seed, count=60):
    """Rocks, boxes and circles of all kinds that fall into a pen, with a paddle and sensors."""
    scene, random = hv.Scene(gravity=(0, 0.4)), Random(seed)
    pen(scene, 160, 260, friction=0.5)
    bodies = []
    for n in range(count):
        x, y = 14 + 22 * (n % 7) + random.random(), 230 - 22 * (n // 7)
        physics = {"restitution": n % 4 / 5, "friction": n % 3 / 2, "mass": 1 + n % 5}
        spawn = [block, ball, spawn_rock][n % 3]
        arguments = [(x, y, 16, 12), (x, y, 8), (random, x, y, 20)][n % 3]
        bodies.append(spawn(scene, *arguments, vx=random.uniform(-3, 3), **physics))
    block(scene, 80, 30, 60, 2, mass=INF, spin=0.3)
    ball(scene, 0, 200, 12, mass=0, vx=1)
    return scene, bodies


@pytest.mark.parametrize("masses", [(1, 1e6), (1, 100, 1, 1e4), (1,) * 30])
def test_a_stack_stands_exactly_whatever_its_masses(masses):
    scene, _, boxes = tower(masses)
    assert [place(scene, box)[1] for box in boxes] == approx(
        [-5 - 10 * n for n in range(len(boxes))]
    )
    assert energy(scene) == 0


def test_a_sleeping_stack_stays_in_contact():
    scene, _, boxes = tower()
    events = record(scene, hv.Collided), record(scene, hv.Separated)
    scene.step(300)
    assert events == ([], [])
    assert all(scene.collision(box).collided for box in boxes)


@pytest.mark.parametrize(
    "change",
    ["despawn", "lower", "shrink", "filter", "ghost", "sink", "take a box", "move a box", "kick"],
)
def test_a_sleeping_stack_falls_when_its_support_goes(change):
    scene, floor, boxes = tower()
    {
        "despawn": lambda: scene.despawn(floor),
        "lower": lambda: setattr(scene.get(floor, hv.Gob), "y", 500),
        "shrink": lambda: setattr(scene.get(floor, hv.Gob), "height", 2),
        "filter": lambda: scene.add(floor, hv.Filter(mask=0)),
        "ghost": lambda: setattr(scene.get(floor, hv.Physics), "response", hv.Response.NONE),
        "sink": lambda: setattr(scene.get(floor, hv.Physics), "vy", 9),
        "take a box": lambda: scene.despawn(boxes[0]),
        "move a box": lambda: setattr(scene.get(boxes[0], hv.Gob), "x", 50),
        "kick": lambda: scene.push(boxes[0], 30, 0),
    }[change]()
    scene.step(3)
    assert place(scene, boxes[2])[1] > -24


def test_a_sleeping_stack_follows_a_new_gravity():
    scene, _, boxes = tower()
    scene.gravity = (0.25, 0.5)
    scene.step(4)
    assert [velocity(scene, box) for box in boxes] == [approx((1, 0))] * 3


def test_a_shot_wakes_the_box_that_it_hits():
    scene, _, boxes = tower()
    block(scene, -30, -25, 4, 4, vx=40, gravity_scale=0)
    scene.step(2)
    assert [velocity(scene, box)[0] for box in boxes] == approx([0, 0, 20])


def test_a_wall_that_appears_inside_a_sleeping_box_pushes_it_out():
    scene, _, boxes = tower()
    block(scene, 8, -25, 10, 8, mass=INF)
    scene.step()
    assert place(scene, boxes[2]) == approx((-2, -25))


def test_a_large_heap_keeps_its_shape_and_comes_to_a_dead_stop():
    scene = hv.Scene(gravity=(0, 0.3))
    pen(scene, 200, 300, friction=0.3)
    boxes = [
        block(
            scene,
            8 + 12 * (n % 15) + 6 * (n // 15 % 2),
            290 - 13 * (n // 15),
            restitution=0,
            friction=0.3,
        )
        for n in range(150)
    ]
    scene.step(200)
    assert [place(scene, box)[1] for box in boxes] == approx(
        [295 - 10 * (n // 15) for n in range(150)], abs=0.05
    )
    assert energy(scene) == 0


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_crowd_that_walks_into_one_spot_keeps_its_spacing(scene, restitution):
    hero = ball(scene, 0, 0, 8, mass=INF)
    spots = [(20 * (n % 12) - 110, 20 * (n // 12) - 115 + n % 3) for n in range(144)]
    crowd = [ball(scene, x, y, 8, restitution=restitution) for x, y in spots]
    for _ in range(90):
        for _, gob, physics in scene.query(hv.Gob, hv.Physics):
            scale = -1.5 / (math.hypot(gob.x, gob.y) or 1)
            physics.vx, physics.vy = gob.x * scale, gob.y * scale
        scene.step()
    places = np.array([complex(*place(scene, entity)) for entity in [hero, *crowd]])
    apart = np.abs(places[:, None] - places) + 99 * np.eye(len(places))
    assert apart[0].min() > 16 - 1e-5
    assert apart.min() > 15
    assert np.abs(places).max() < 125


def test_a_body_that_presses_on_is_charged_once(scene):
    hero, walker = block(scene, 0, 0, mass=INF), block(scene, 15, 0, restitution=0)
    scene.add(hero, health := hv.HitPoints(100))
    for _ in range(60):
        scene.get(walker, hv.Physics).vx = -2
        scene.step()
    assert (health.points, scene.collision(hero).count) == (approx(98), 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_restored_scene_goes_on_bit_for_bit_wherever_it_is_restored(seed):
    """The copy's index is new, and the original's has a past."""
    scene, bodies = mixture(seed)
    for steps in (0, 7, 25, 150):
        scene.step(steps)
        scene.get(bodies[steps % 11], hv.Gob).x += 3
        scene.get(bodies[steps % 13], hv.Gob).scale *= 1.05
        saved, copy = scene.snapshot(), hv.Scene()
        copy.restore(saved)
        scene.step(12), copy.step(12)
        assert copy.state_hash() == scene.state_hash()
        scene.restore(saved)
        scene.step(12)
        assert copy.state_hash() == scene.state_hash()
    assert not escaped(scene, bodies, 160, 260)


def test_a_sleeping_scene_goes_on_bit_for_bit_from_a_file(tmp_path):
    scene, _, _ = tower()
    block(scene, -60, -25, 4, 4, vx=4, gravity_scale=0)
    scene.save(tmp_path / "tower.json")
    copy = hv.Scene()
    copy.load(tmp_path / "tower.json")
    scene.step(30), copy.step(30)
    assert copy.state_hash() == scene.state_hash()


def test_a_move_that_is_written_straight_after_a_restore_is_measured(scene):
    bat = block(scene, 0, 0, mass=INF, motion=False)
    scene.step()
    scene.restore(scene.snapshot())
    scene.get(bat, hv.Gob).x = 4
    scene.step()
    assert velocity(scene, bat) == (4, 0)


def test_a_restore_keeps_the_contacts_with_a_wall_that_has_been_dug_into():
    scene = hv.Scene(gravity=(0, 0.3))
    level = hv.build_level(scene, [".....", "#####"], {"#": hv.box(20, 20)}, solid="#")
    block(scene, 10, 15, restitution=0), block(scene, 90, 15, restitution=0)
    scene.step(5)
    level.set_tile(50, 30, None)
    scene.step(2)
    before = scene.state_hash()
    scene.restore(scene.snapshot())
    assert scene.state_hash() == before


def test_looking_at_a_scene_does_not_change_its_future():
    (left_alone, _), (watched, _) = mixture(5), mixture(5)
    for _ in range(60):
        left_alone.step(), watched.step()
        watched.raycast((0, 0), (160, 260)), watched.within(80, 200, 50), watched.snapshot()
    assert watched.state_hash() == left_alone.state_hash()


@pytest.mark.slow
def test_a_long_run_ends_in_its_pinned_state():
    """Nothing here asks the platform for a sine, so the hash holds on every machine."""
    scene, random = hv.Scene(gravity=(0, 0.25)), Random(1)
    pen(scene, 240, 240, friction=0.5)
    block(scene, 120, 200, 70, 4, mass=INF, spin=0.125)
    arrow = [(0, 0), (16, 8), (0, 16), (5, 8)]
    for n in range(90):
        outline = [hv.Outline(arrow), hv.Outline(radius=7), hv.Outline(trace=False)][n % 3]
        gob = hv.Gob(None, 12 + 21 * (n % 11), 12 + 18 * (n // 11), width=14, height=14)
        physics = hv.Physics(1 + n % 4, restitution=n % 5 / 4, friction=n % 2, vx=random.random())
        scene.spawn(gob, outline, physics)
    scene.step(1000)
    state = [(g.x, g.y, g.angle, p.vx, p.vy) for _, g, p in scene.query(hv.Gob, hv.Physics)]
    digest = hashlib.sha256(b"".join(struct.pack("<5d", *row) for row in state))
    assert digest.hexdigest()[:16] == "466e96cabdeb938e"


def test_bodies_that_come_and_go_leave_nothing_behind():
    def alive():
        gc.collect()
        return sum(type(thing) is Body for thing in gc.get_objects())

    scene, _, _ = tower()
    index, before = scene.resource(BodyCache).rows.store.broad_phase, alive()
    counts = index.count, index.pairs
    for _ in range(5):
        more = [block(scene, n % 10 * 9 + 40, -5 - n // 10 * 9, restitution=0) for n in range(100)]
        more += [ball(scene, 60, -20, 9, mass=0)]
        scene.step(3)
        for entity in more:
            scene.despawn(entity)
    scene.step(2)
    assert (alive(), index.count, index.pairs) == (before, *counts)
