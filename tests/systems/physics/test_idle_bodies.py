"""Coasting and dormancy are caches: a world that has them off is their oracle."""

import math
from random import Random

import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.bodies import BodyCache
from ecs_hyperview.systems.physics import PlainSolver

ARROW = ((0, 0), (14, 7), (0, 14), (5, 7))


def spawn_body(scene, random, falls):
    outline = random.choice([hv.Outline(ARROW), hv.Outline(radius=7), hv.Outline(trace=False)])
    gob = hv.Gob(None, random.uniform(20, 780), random.uniform(20, 580), width=14, height=14)
    physics = hv.Physics(
        random.choice([0, 1, 1, 1, 1, 3, 9]),
        restitution=random.choice([0, 0, 0.4]) if falls else random.choice([1, 1, 0.5, 0]),
        friction=random.choice([None, 0.5]) if not falls else 0.6,
        drag=random.choice([0, 0, 0, 0.02]),
        max_speed=random.choice([None, None, None, 2.5]),
        response=random.choice([hv.Response.BOUNCE] * 9 + [hv.Response.STOP]),
    )
    if random.random() < 0.8:
        physics.vx, physics.vy = random.uniform(-3, 3), random.uniform(-3, 3)
    return scene.spawn(gob, outline, physics, hv.Boundary(hv.Edge.BOUNCE))


def meddle(scene, random, entities, falls):
    entity = random.choice(entities)
    if not scene.alive(entity):
        return
    gob, physics = scene.get(entity, hv.Gob), scene.get(entity, hv.Physics)
    match random.randrange(11):
        case 0:
            gob.x, gob.y = random.uniform(20, 780), random.uniform(500, 590)
        case 1:
            physics.vx, physics.vy = random.uniform(-9, 9), random.uniform(-9, 9)
        case 2:
            scene.despawn(entity)
        case 3:
            entities.append(spawn_body(scene, random, falls))
        case 4:
            gob.angle += 1
        case 5:
            physics.spin = 0.0 if physics.spin else random.choice([0.02, 1.0])
        case 6:
            gob.scale = random.uniform(0.5, 2)
        case 7:
            physics.vx = physics.vy = physics.spin = 0.0
        case 8:
            scene.add(entity, hv.UnderForce())
            scene.apply_force(1, -2)
        case 9:
            scene.gravity = (0, random.choice([0.3, 0.2]) if falls else 0)
        case 10:
            physics.mass = math.inf if physics.mass == 1 else 1.0


def play(seed, prepare=lambda scene: None, steps=540):
    """All that can be seen of a world in which a body is meddled with now and then."""
    random, falls, seen = Random(seed), seed % 2, []
    scene = hv.Scene(gravity=(0, 0.3 * falls))
    entities = [
        scene.spawn(hv.Gob(hv.box(200, 12), x, 580 - x / 8), hv.Physics(math.inf, friction=0.5))
        for x in (100, 330, 700)
    ]
    entities += [spawn_body(scene, random, falls) for _ in range(50)]
    scene.on(hv.Collided, lambda hit: seen.append((hit.a, hit.b, hit.point, hit.speed)))
    scene.on(hv.Separated, lambda pair: seen.append((pair.a, pair.b)))
    prepare(scene)
    for step in range(steps):
        if random.random() < 0.12:
            meddle(scene, random, entities, falls)
        if random.random() < 0.1:
            seen.append(scene.within(random.uniform(0, 800), 500, 80))
        scene.step()
        if step % 20 == 0:
            seen.append(scene.state_hash())
    return scene, seen


def without_caches(scene):
    scene.resource(PlainSolver).stepper.caches = False


@pytest.mark.parametrize("seed", range(8))
def test_idle_bodies_change_no_result(seed):
    assert play(seed)[1] == play(seed, without_caches)[1]


def test_a_heap_at_rest_and_a_far_wall_are_passed_over():
    scene = hv.Scene(gravity=(0, 0.3))
    scene.spawn(hv.Gob(hv.box(200, 20), 0, 20), hv.Physics(math.inf))
    boxes = [
        scene.spawn(hv.Gob(hv.box(20, 20), 0, -20 * n), hv.Physics(restitution=0)) for n in range(3)
    ]
    scene.step(40)
    assert not scene.resource(BodyCache).current().live.any()
    assert scene.touching(boxes[1]) == [boxes[0], boxes[2]]
    scene.despawn(boxes[0])
    scene.step()
    assert scene.get(boxes[2], hv.Physics).vy == pytest.approx(0.3)


@pytest.mark.parametrize("seed", range(4))
def test_a_restore_among_idle_bodies_goes_on_the_same(seed):
    scene, _ = play(seed, steps=200)
    scene.step(60)
    snapshot = scene.snapshot()
    scene.step(80)
    first = scene.state_hash()
    for _, physics in scene.query(hv.Physics):
        physics.vy -= 1
    scene.step(3)
    scene.restore(snapshot)
    scene.step(80)
    assert scene.state_hash() == first
