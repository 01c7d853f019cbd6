import math
import random

import pytest
from rocks import block, record, velocity

import ecs_hyperview as hv
from ecs_hyperview.systems.hierarchy.tree import Hierarchy


def place(scene, entity):
    gob = scene.get(entity, hv.Gob)
    return gob.x, gob.y


def test_a_rider_is_placed_at_once_and_turns_and_scales_with_its_parent(scene):
    parent = scene.spawn(hv.Gob(None, 100, 50))
    rider = scene.spawn(hv.Gob(), hv.Parent(parent, x=10, y=2, angle=0.25))
    assert place(scene, rider) == (110, 52)
    gob = scene.get(parent, hv.Gob)
    gob.degrees, gob.scale, gob.z = 90, 1.5, 250
    scene.add(parent, hv.Perspective())
    scene.step()
    assert place(scene, rider) == pytest.approx((94, 80))
    assert scene.get(rider, hv.Gob).angle == pytest.approx(math.pi / 2 + 0.25)


def test_an_orbiter_circles_clockwise_from_its_phase(scene):
    sun = scene.spawn(hv.Gob(None, 100, 100))
    planet = scene.spawn(hv.Gob(z=3), hv.Orbit(sun, radius=50, speed=0.1, phase=1))
    for step in range(70):
        angle = 1 + 0.1 * step
        expected = (100 + 50 * math.cos(angle), 100 + 50 * math.sin(angle))
        assert place(scene, planet) == pytest.approx(expected)
        scene.step()
    assert scene.get(planet, hv.Gob).z == 3


def test_a_tilted_orbit_goes_through_depth(scene):
    sun = scene.spawn(hv.Gob(z=10))
    orbit = hv.Orbit(sun, radius=50, speed=math.pi / 2, tilt=math.atan2(4, 3))
    gob = scene.get(scene.spawn(hv.Gob(), orbit), hv.Gob)
    scene.step()
    assert gob.pixel == (0, 30, 50)
    scene.step(2)
    assert gob.pixel == (0, -30, -30)


def test_chains_settle_within_the_step_in_any_order(scene):
    last, moon, arm = (scene.spawn(hv.Gob()) for _ in range(3))
    root = block(scene, 0, 0, vx=7)
    scene.add(last, hv.Parent(moon, x=1))
    scene.add(moon, hv.Orbit(arm, radius=10, speed=math.pi / 2))
    scene.add(arm, hv.Parent(root, y=100))
    scene.step()
    assert place(scene, last) == pytest.approx((8, 110))


def test_a_cycle_is_refused_when_added_or_written(scene):
    a = scene.spawn(hv.Gob())
    b = scene.spawn(hv.Gob(), hv.Parent(a))
    c = scene.spawn(hv.Gob(), hv.Orbit(b, radius=1, speed=1))
    for link in (hv.Parent(a), hv.Parent(c), hv.Orbit(b, radius=1, speed=0)):
        with pytest.raises(ValueError, match="cycle"):
            scene.add(a, link)
    scene.step()
    scene.get(b, hv.Parent).entity = c
    with pytest.raises(ValueError, match=rf"cycle \({b} -> {c} -> {b}\)"):
        scene.step()
    scene.get(b, hv.Parent).entity = a
    scene.step()


def test_a_rider_goes_with_its_parent_and_an_orbiter_stays(scene):
    scene.gravity = (0, 1)
    parent = scene.spawn(hv.Gob())
    rider = scene.spawn(hv.Gob(), hv.Parent(parent))
    orbiter = scene.spawn(hv.Gob(), hv.Orbit(parent, radius=9, speed=0.3), hv.Physics())
    scene.step(2)
    scene.add(parent, hv.Gob())
    scene.restore(scene.snapshot())
    assert scene.alive(rider)
    before = place(scene, orbiter)
    scene.despawn(parent)
    assert not scene.alive(rider)
    scene.step(3)
    assert place(scene, orbiter) == before


def test_a_rider_follows_and_dies_with_the_parent_that_was_written_last(scene):
    first, second, third = (scene.spawn(hv.Gob(None, x, 0)) for x in (1, 2, 3))
    rider = scene.spawn(hv.Gob(), hv.Parent(first))
    scene.get(rider, hv.Parent).entity = second
    scene.despawn(first)
    scene.step()
    assert place(scene, rider) == (2, 0)
    scene.get(rider, hv.Parent).entity = third
    scene.despawn(third)
    scene.step()
    assert not scene.alive(rider)


def test_a_long_chain_does_not_recurse(scene):
    last = root = scene.spawn(hv.Gob())
    for _ in range(3000):
        last = scene.spawn(hv.Gob(), hv.Parent(last, x=1))
    scene.get(root, hv.Gob).x = 5
    scene.step()
    assert place(scene, last) == (3005, 0)
    scene.despawn(root)
    assert len(scene) == 0


def test_a_fast_rider_reports_what_it_crossed(scene):
    hits = record(scene, hv.Collided)
    carrier = scene.spawn(hv.Gob(), hv.Physics(mass=0, vx=100))
    blade = scene.spawn(hv.Gob(hv.box(4, 4)), hv.Outline(), hv.Parent(carrier, y=50))
    post = scene.spawn(hv.Gob(hv.box(2, 20), 150, 50), hv.Outline())
    scene.step(3)
    assert [(hit.a, hit.b) for hit in hits] == [(blade, post)]


def test_an_orbiter_hits_with_its_speed(scene):
    hub = scene.spawn(hv.Gob())
    orbit = hv.Orbit(hub, radius=1000, speed=0.002)
    scene.spawn(hv.Gob(hv.box(10, 10)), hv.Physics(mass=math.inf), orbit)
    ball = block(scene, 1000, 21)
    scene.step(10)
    assert velocity(scene, ball) == pytest.approx((0, 4), abs=1e-3)


def test_an_orbiter_stops_when_a_parent_that_has_no_rider_goes(scene):
    sun = scene.spawn(hv.Gob())
    planet = scene.spawn(hv.Gob(), hv.Orbit(sun, radius=50, speed=0.1))
    scene.step(5)
    scene.despawn(sun)
    scene.step(5)
    assert place(scene, planet) == pytest.approx((50 * math.cos(0.5), 50 * math.sin(0.5)))


@pytest.mark.parametrize("rigid", [False, True])
def test_a_rider_carried_through_a_wall_hits_it_once_and_gains_no_speed(scene, rigid):
    hits = record(scene, hv.Collided)
    carrier = scene.spawn(hv.Gob(), hv.Physics(mass=0, vx=2))
    rider = block(scene, 0, 0, 6, 6)
    scene.add(rider, hv.Parent(carrier, x=1), health := hv.HitPoints(100))
    if rigid:
        scene.add(rider, hv.RigidBody())
    block(scene, 30, 0, 10, 40, mass=math.inf)
    for step in range(1, 40):
        scene.step()
        assert place(scene, rider) == (1 + 2 * step, 0)
        assert math.hypot(*velocity(scene, rider)) < 2.1
    assert len(hits) == 1
    assert health.points == pytest.approx(100 - 0.5 * 2**2, abs=0.01)


@pytest.mark.parametrize("how", ["plain", "rigid", "reload", "character"])
@pytest.mark.parametrize("mass", [0, 1])
def test_the_rider_of_a_body_that_is_put_elsewhere_hits_nothing_on_the_way(scene, how, mass):
    hits = record(scene, hv.Collided)
    extra = {"plain": hv.Physics(), "character": hv.Character(gravity=1e-9)}.get(
        how, hv.RigidBody()
    )
    ship = scene.spawn(hv.Gob(hv.box(10, 10)), extra)
    shield = block(scene, 0, 0, mass=mass)
    scene.add(shield, hv.Parent(ship, y=40), hv.Outline())
    block(scene, 200, 40)
    scene.step(2)
    if how == "reload":
        scene.bodies.reload(ship, at=(400, 0))
    else:
        scene.get(ship, hv.Gob).x = 400
    scene.step(3)
    assert place(scene, shield) == pytest.approx((400, 40))
    assert not hits


def test_the_rider_of_a_walking_character_has_its_speed(scene):
    block(scene, 0, 10, 1000, mass=math.inf)
    walker = scene.spawn(hv.Gob(hv.box(10, 10)), hv.Character(speed=3, move=1))
    rider = block(scene, 0, 0)
    scene.add(rider, hv.Parent(walker, y=-40))
    scene.step(20)
    assert velocity(scene, rider) == pytest.approx((3, 0))


def test_a_still_rider_held_in_a_wall_stays_in_contact(scene):
    events = record(scene, hv.Separated)
    rider = block(scene, 0, 0)
    scene.add(rider, hv.Parent(scene.spawn(hv.Gob())))
    block(scene, 9.9, 0, mass=math.inf)
    scene.step(10)
    assert scene.collision(rider).collided
    assert not events


@pytest.mark.parametrize("seed", range(5))
def test_riders_follow_a_family_that_keeps_changing(scene, seed):
    chance, roots = random.Random(seed), [scene.spawn(hv.Gob(None, 100 * n, 0)) for n in range(3)]

    def chain(entity):
        link = scene.find(entity, hv.Parent)
        return [entity, *chain(link.entity)] if link else [entity]

    for _ in range(150):
        for _ in range(chance.randrange(4)):
            everyone = list(scene.query(hv.Gob).entities)
            one, other, what = chance.choice(everyone), chance.choice(everyone), chance.random()
            if what < 0.5 or one in roots:
                scene.spawn(hv.Gob(), hv.Parent(one, x=chance.randrange(9)))
            elif what < 0.8 and one not in chain(other):
                scene.get(one, hv.Parent).entity = other
            elif what < 0.9:
                scene.add(one, hv.Gob())
            else:
                scene.step()
                scene.despawn(one)
        scene.get(chance.choice(roots), hv.Gob).x += 7
        scene.step()
        for entity, gob in scene.query(hv.Gob):
            *riders, root = chain(entity)
            offset = sum(scene.get(it, hv.Parent).x for it in riders)
            assert gob.x == scene.get(root, hv.Gob).x + offset


@pytest.mark.parametrize("link", [hv.Parent, lambda it: hv.Orbit(it, radius=5, speed=0)])
@pytest.mark.parametrize("undo", ["remove", "restore"])
def test_a_link_that_comes_and_goes_between_two_steps_makes_no_cycle(scene, link, undo):
    first, second = scene.spawn(hv.Gob()), scene.spawn(hv.Gob())
    scene.spawn(hv.Gob(), hv.Parent(first))
    scene.step()
    before = scene.snapshot()
    scene.add(first, brief := link(second))
    if undo == "remove":
        scene.remove(first, type(brief))
    else:
        scene.restore(before)
    scene.add(second, hv.Parent(first, x=7))
    scene.get(first, hv.Gob).x = 100
    scene.step()
    assert place(scene, second) == (107, 0)


def test_riders_that_last_less_than_a_step_are_forgotten(scene):
    parent = scene.spawn(hv.Gob())
    for _ in range(5):
        scene.despawn(scene.spawn(hv.Gob(), hv.Parent(parent)))
        scene.step()
    assert not scene.resource(Hierarchy)._parents  # noqa: SLF001
