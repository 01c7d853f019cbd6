"""The solver passes over walkers that touch nothing. A world in which it does not is the oracle."""

import math
from random import Random

import pytest
import shapely

import ecs_hyperview as hv
from ecs_hyperview.systems.bodies import BodyCache
from ecs_hyperview.systems.physics import PlainSolver
from ecs_hyperview.systems.rigid.box2d.availability import box2d_problem

SIDE = 320


def anywhere(random):
    return random.uniform(0, SIDE), random.uniform(0, SIDE)


def spawn_walker(scene, random):
    gob = hv.Gob(None, *anywhere(random), width=12, height=12)
    outline = hv.Outline(radius=random.choice([5, 6, 6, 6, 6, 18, None]))
    speed, avoid = random.uniform(1, 4), random.random() < 0.9
    walker = hv.Walker(speed, goal=random.choice([None, anywhere(random)]), avoid=avoid)
    return scene.spawn(gob, outline, walker, hv.Boundary(hv.Edge.BOUNCE))


def meddle(scene, random, entities):
    entity = random.choice(entities)
    if not scene.alive(entity):
        return
    gob, physics = scene.get(entity, hv.Gob), scene.get(entity, hv.Physics)
    walker, kind = scene.find(entity, hv.Walker) or hv.Walker(), random.randrange(20)
    match kind:
        case 0:
            gob.x, gob.y = anywhere(random)
        case 1:
            physics.vx, physics.vy = random.uniform(-30, 30), random.uniform(-30, 30)
        case 2:
            scene.despawn(entity)
        case 3:
            entities.append(spawn_walker(scene, random))
        case 4:
            gob.angle += 1
        case 5:
            gob.scale = random.uniform(0.5, 2)
        case 6 if scene.has(entity, hv.Walker):
            scene.remove(entity, hv.Walker)
        case 7:
            physics.mass = random.choice([0, 1, 9, math.inf])
        case 8:
            physics.response = random.choice(list(hv.Response))
        case 9:
            scene.add(entity, hv.Filter(flags=random.choice([1, 2]), mask=random.choice([1, 3])))
        case 10:
            physics.drag, physics.gravity_scale = random.choice([0, 0.1]), random.choice([0, 1])
            scene.gravity = (0, random.choice([0, 0.1]))
        case 11:
            wall = hv.Gob(None, *anywhere(random), width=30, height=8, angle=random.choice([0, 1]))
            entities.append(scene.spawn(wall, hv.Physics(math.inf, vx=random.choice([0, 0, 1]))))
        case 12:
            body = hv.Physics(vx=random.uniform(-9, 9), mass=random.choice([0, 1, 1]))
            entities.append(
                scene.spawn(hv.Gob(None, *anywhere(random)), hv.Outline(radius=4), body)
            )
        case 13:
            walker.goal, walker.move = None, (random.uniform(-1, 1), random.uniform(-1, 1))
        case 14 | 15:
            walker.goal = random.choice(entities)
        case _:
            walker.goal = anywhere(random)


def play(seed, caches=True, rewinds=False):
    """All that can be seen of a crowd that is meddled with before and after it has steered."""
    random, seen, scene = Random(seed), [], hv.Scene(size=(SIDE, SIDE))
    entities = [spawn_walker(scene, random) for _ in range(50)]
    scene.resource(PlainSolver).stepper.caches = caches
    scene.on(hv.Collided, lambda hit: seen.append((hit.a, hit.b, hit.point, hit.speed)))
    scene.on(hv.Separated, lambda pair: seen.append((pair.a, pair.b)))
    scene.add_system(lambda _: meddle(scene, random, entities), after=hv.WalkerSystem)
    for step in range(300):
        if random.random() < 0.3:
            meddle(scene, random, entities)
        if random.random() < 0.1:
            seen.append(scene.within(*anywhere(random), 40))
        scene.step()
        if step % 20 == 0:
            seen.append(scene.state_hash())
        if rewinds and step % 23 == 0:
            scene.restore(scene.snapshot())
    return seen


@pytest.mark.parametrize("seed", range(8))
def test_neither_gliding_nor_a_rewind_changes_any_result(seed):
    assert play(seed) == play(seed, caches=False) == play(seed, rewinds=True)


def intrude(scene, random, walker, level, land, rigid):
    """Puts another feature in the walkers' way."""
    gob, at = hv.Gob(None, *anywhere(random), width=40, height=10), scene.get(walker, hv.Gob)
    wall, is_free = hv.Physics(math.inf), not scene.has(walker, hv.Spline)
    match random.randrange(13):
        case 0:
            scene.spawn(gob, hv.Outline(radius=random.uniform(3, 30)), wall)
        case 1:
            scene.spawn(gob, hv.Outline([(0, 0), (40, 0), (40, 40), (38, 2)]), wall)
        case 2:
            scene.spawn(gob, hv.Outline(radius=20))
        case 3:
            shot = hv.Physics(random.choice([0, 0.1]), vx=at.x - gob.x, vy=at.y - gob.y)
            scene.spawn(gob, hv.Outline(radius=1), shot)
        case 4:
            scene.spawn(gob, hv.Character(move=1, gravity=0.05, solid=random.random() < 0.5))
        case 5 if rigid:
            scene.spawn(gob, hv.Physics(vx=2), hv.RigidBody())
        case 6:
            body = hv.Physics(random.choice([0, 1, math.inf]))
            scene.spawn(gob, hv.Outline(radius=5), body, hv.Parent(walker, x=12))
        case 7:
            level.set_tile(at.x % SIDE, (at.y + 16) % SIDE, random.choice(["#", None]))
        case 8:
            hv.carve(scene, land, random.uniform(130, 190), random.uniform(130, 190), 12)
        case 9:
            scene.spawn(gob, hv.Physics(math.inf, spin=random.choice([0.02, 0.3])))
        case 10:
            scene.spawn(gob, wall, hv.Spline([anywhere(random), anywhere(random)], speed=6))
        case 11:
            scene.spawn(gob, wall, random.choice([hv.Gate(), hv.Bumper(6)]))
        case 12 if is_free:
            scene.add(walker, hv.Spline([(at.x, at.y), anywhere(random)], speed=6))


def play_among_features(seed, rigid, caches=True, rewinds=False):
    random, seen, scene = Random(seed), [], hv.Scene(size=(SIDE, SIDE))
    rows = ["".join(random.choices("#.", [1, 20], k=20)) for _ in range(20)]
    level = hv.build_level(scene, rows, {"#": hv.box(16, 16)}, solid="#")
    land = scene.spawn(hv.Gob(hv.disc(30), 160, 160), hv.Terrain())
    walkers = [spawn_walker(scene, random) for _ in range(40)]
    scene.resource(PlainSolver).stepper.caches = caches
    scene.on(hv.Collided, lambda hit: seen.append((hit.a, hit.b, hit.point, hit.speed)))

    def interfere(scene):
        walker, chance = random.choice(walkers), random.random()
        if chance < 0.1:
            intrude(scene, random, walker, level, land, rigid)
        elif chance < 0.3:
            scene.get(walker, hv.Walker).goal = anywhere(random)
        elif chance < 0.4:
            seen.append(scene.raycast(anywhere(random), anywhere(random)))
            seen.append(scene.overlapping(shapely.Point(anywhere(random)).buffer(30)))

    scene.add_system(interfere, after=hv.WalkerSystem)
    for step in range(150):
        interfere(scene)
        scene.step()
        seen.append([(gob.x, gob.y) for gob in (scene.get(it, hv.Gob) for it in walkers)])
        if rewinds and step % 23 == 0:
            scene.restore(scene.snapshot())
    return seen


@pytest.mark.parametrize("seed", range(3))
def test_gliding_walkers_meet_what_other_features_put_in_their_way(seed):
    rigid = not box2d_problem()
    assert play_among_features(seed, rigid) == play_among_features(seed, rigid, caches=False)


@pytest.mark.parametrize("seed", range(3, 5))
def test_a_rewind_among_other_features_changes_no_result(seed):
    """Rigid bodies are left out, since they go on only closely."""
    assert play_among_features(seed, False) == play_among_features(seed, False, rewinds=True)


def test_rays_and_areas_find_a_gliding_walker_where_it_is(scene):
    gob = hv.Gob(None, 0, 0)
    walker = scene.spawn(gob, hv.Outline(radius=7), hv.Walker(goal=(900, 0)))
    for _ in range(100):
        scene.step()
        assert scene.raycast((1000, 0), (-100, 0)).point == pytest.approx((gob.x + 7, 0))
        assert scene.within(gob.x + 8, 0, 1.1) == [walker]
        assert scene.within(gob.x - 8, 0, 0.9) == []
        assert scene.overlapping(shapely.Point(gob.x + 6.5, 0)) == [walker]
    assert scene.resource(BodyCache).read().store.bodies[0].steered


def test_walkers_that_keep_apart_are_passed_over_and_are_no_pairs(scene):
    for n in range(100):
        x, y = 20 * (n % 10), 20 * (n // 10)
        scene.spawn(hv.Gob(None, x, y), hv.Outline(radius=7), hv.Walker(goal=(x + 900, y)))
    scene.step(30)
    bodies = scene.resource(BodyCache).read().store.bodies
    assert all(body.idle and not body.near for body in bodies)
