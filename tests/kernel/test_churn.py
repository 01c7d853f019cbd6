"""Whatever a game does to its fields, the interpreter stands, and memory stays flat."""

import contextlib
import gc
import math
import random
import sys
from collections import deque
from dataclasses import fields

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.kernel import loader


@pytest.mark.slow
def test_a_million_rows_come_and_go_and_leave_nothing():
    picture, numbers = hv.disc(3), tuple(np.zeros((3, 1000)))
    world = hv.World()
    entities = np.array([world.spawn() for _ in range(1000)])
    changes = world.changes(hv.Gob, numbers=("x", "y", "angle"))
    rounds = 10 if loader.loaded["fields"] == loader.UNCOMPILED else 1000

    def churn(times):
        for _ in range(times):
            for row in range(1000):
                tint = (1, 2, 3) if row % 50 else [1, 2, 3]
                world.add(row + 1, hv.Gob(picture, row / 3, tint=tint))
            changes.scan(entities, numbers)
            numbers[0][:] += 1
            changes.write(world.table(hv.Gob).columns[0], numbers)
        gc.collect()
        return sys.getallocatedblocks(), sys.getrefcount(picture)

    blocks, references = churn(2)
    after = churn(rounds)
    assert after[1] == references
    assert after[0] < blocks + 500


@pytest.mark.slow
def test_a_scene_of_births_and_deaths_stays_flat(scene):
    picture, alive = hv.disc(3), deque()

    def churn(steps):
        for _ in range(steps):
            for lane in range(25):
                gob = hv.Gob(picture, 0, lane * 20.0)
                alive.append(scene.spawn(gob, hv.Outline(), hv.Physics(0, vx=9.5)))
            while len(alive) > 200:
                scene.despawn(alive.popleft())
            scene.step()
        gc.collect()
        return sys.getallocatedblocks(), sys.getrefcount(picture)

    blocks, references = churn(100)
    after = churn(400)
    assert after[1] == references
    assert after[0] < blocks + 2000


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(4))
def test_no_value_in_any_field_does_more_than_raise(seed):
    rng, scene = random.Random(seed), hv.Scene((200, 200))

    class Spawner:
        def __float__(self):
            scene.despawn(rng.randrange(1, scene.next_entity))
            add()
            return 1.0

    class Finalizer(float):
        def __del__(self):
            with contextlib.suppress(Exception):
                scene.despawn(rng.randrange(1, scene.next_entity))
                scene.raycast((0, 0), (200, 200))

    def add():
        gob = hv.Gob(hv.box(20, 20), rng.uniform(0, 90), rng.uniform(0, 90))
        scene.spawn(gob, hv.Outline(), hv.Physics(vx=rng.uniform(-3, 3)))

    loop = []
    loop.append(loop)
    odd = [None, "1", math.nan, -math.inf, 1e30, -1e30, 5e-324, 2**63, 10**400, True, 1j, (), loop]
    odd += [np.float32(2), np.zeros(2), np.array(3.0), [(0, 0), (9, 0), (0, 9)], object, Spawner()]
    for _ in range(150):
        while len(scene) < 6:
            add()
        part = rng.choice(rng.choice(list(scene.query(hv.Gob, hv.Outline, hv.Physics)))[1:])
        name = rng.choice(fields(part)).name
        before = getattr(part, name)
        value = rng.choice([*odd, Finalizer(1), Finalizer(0), ...])
        delattr(part, name) if value is ... else setattr(part, name, value)
        del value
        for action in (scene.step, scene.state_hash, lambda: scene.restore(scene.snapshot())):
            with contextlib.suppress(Exception):
                action()
        setattr(part, name, before)
    for (entity,) in scene.query():
        scene.despawn(entity)
    add()
    scene.step()
    scene.screenshot()
