"""Joints, both solvers and harsh speeds together. RIGID_SEEDS=500 runs it at length."""

import cmath
import math
import os
import random

import pytest
from rigid import crate, floor, motion, place
from rocks import pen, record, rock

import ecs_hyperview as hv
from ecs_hyperview.systems.rigid.registry import RigidRegistry

SIDE = 400
JOINTS = [hv.RevoluteJoint, hv.DistanceJoint, hv.PrismaticJoint, hv.WeldJoint, hv.WheelJoint]


def throw(chance, physics, top):
    way = cmath.rect(chance.choice([2, 20, top / 10, top]), chance.uniform(0, math.tau))
    physics.vx, physics.vy = way.real, way.imag


def spawn_body(scene, chance, x, y, bounce, top):
    gob = hv.Gob(None, x, y, width=40, height=40, angle=chance.uniform(0, math.tau))
    outline = chance.choice([hv.Outline(), hv.Outline(radius=8), rock(chance, 40, dents=0.3)])
    if outline == hv.Outline():
        gob.width, gob.height = chance.choice([(10, 10), (50, 3), (30, 20)])
    physics = hv.Physics(chance.choice([1, 1, 5, 30]), restitution=chance.choice([0, bounce]))
    throw(chance, physics, top)
    entity = scene.spawn(gob, outline, physics)
    if chance.random() < 0.7:
        physics.spin = chance.choice([0, 0.3, -1])
        scene.add(entity, hv.RigidBody(bullet=chance.random() < 0.3))
    return entity


def spawn_joint(scene, chance, a, b):
    kind, fields = chance.choice(JOINTS), {}
    if kind is not hv.WeldJoint and chance.random() < 0.3:
        fields["motor_speed"] = 0.1
    if kind in (hv.RevoluteJoint, hv.PrismaticJoint) and chance.random() < 0.4:
        fields["limits"] = (-0.5, 0.5) if kind is hv.RevoluteJoint else (-30, 30)
    scene.spawn(kind(a, b=b, **fields))


@pytest.mark.parametrize("seed", range(int(os.environ.get("RIGID_SEEDS", 8))))
def test_nothing_leaves_the_box_or_runs_away(scene, seed):
    chance = random.Random(seed)
    scene.gravity = (0, chance.choice([0, 0.3, 1]))
    pen(scene, SIDE, SIDE, chance.choice([1, 20]))
    bounce, top, places = chance.choice([0.5, 0.5, 1]), (200, 3000)[seed % 2], (80, 200, 320)
    bodies = [spawn_body(scene, chance, x, y, bounce, top) for y in places for x in places]
    rigid = [entity for entity in bodies if scene.has(entity, hv.RigidBody)]
    joined = [chance.sample(rigid, 2) for _ in range(3 if len(rigid) > 1 else 0)]
    for ends in joined:
        spawn_joint(scene, chance, *ends)
    events, failed = record(scene, hv.Collided), record(scene, hv.BodyFailed)
    parts = [scene.get(entity, hv.Physics) for entity in bodies]

    def energy():
        return sum(p.mass * (p.vx**2 + p.vy**2) / 2 for p in parts)

    # What falling, the first spins and the motors can add.
    given = energy() + 1e6
    for step in range(90):
        if step % 30 == 29:
            before = energy()
            throw(chance, chance.choice(parts), top)
            given += max(energy() - before, 0)
        if step == 45:
            scene.restore(scene.snapshot())
            parts = [scene.get(entity, hv.Physics) for entity in bodies]
        scene.step()
        for entity in bodies:
            assert all(map(math.isfinite, motion(scene, entity)))
            # It may sink into a wall up to a point within it, which need not be its anchor.
            assert all(-20 < value < SIDE + 20 for value in place(scene, entity)), (step, entity)
        # In Box2D the energy of perfectly elastic bodies drifts either way.
        assert bounce == 1 or energy() < 2 * given, step
    # A joint may give way at thousands of pixels a step, but it takes no other body with it.
    assert all(top > 1000 and any(e.entity in ends for ends in joined) for e in failed)
    assert all(math.isfinite(sum((*e.point, *e.normal, e.speed))) for e in events)


@pytest.mark.parametrize("jointed", [False, True])
def test_a_body_that_turns_to_nan_fails_by_name_and_the_rest_go_on(scene, jointed):
    scene.gravity = (0, 0.5)
    floor(scene)
    bad, far = crate(scene, 0, 490, restitution=0.5), crate(scene, 300, 0, vx=1, gravity_scale=0)
    if jointed:
        scene.spawn(hv.PrismaticJoint(bad))
        load = crate(scene, 0, 470)
    scene.step(5)
    events, failed = record(scene, hv.Collided), record(scene, hv.BodyFailed)
    # No known scene does this, so it is done behind the guards.
    raw = scene.resource(RigidRegistry).in_space.space._bodies[bad]  # noqa: SLF001
    raw.linear_velocity = (math.nan, math.nan)
    scene.step(30)
    assert [event.entity for event in failed] == [bad]
    assert motion(scene, bad) == pytest.approx((0, 490, 0, 0, 0, 0), abs=0.1)
    assert place(scene, far) == pytest.approx((335, 0), abs=1e-3)
    assert not jointed or place(scene, load) == pytest.approx((0, 490), abs=0.5)
    assert all(math.isfinite(sum((*e.point, *e.normal, e.speed))) for e in events)
