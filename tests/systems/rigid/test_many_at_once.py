"""Bodies that load as copies of one another, and walls that reach Box2D only when needed."""

import math
import random

import pytest
from rigid import crate, place

import ecs_hyperview as hv
from ecs_hyperview.systems.rigid.registry import RigidRegistry

ODD_ONES = [
    lambda gob, body: [hv.Physics(5, restitution=0.0)],
    lambda gob, body: [hv.Physics(restitution=0.0, vx=2, spin=0.1)],
    lambda gob, body: [hv.Physics(restitution=0.0, gravity_scale=0.2)],
    lambda gob, body: [hv.Physics(restitution=0.0, drag=0.1)],
    lambda gob, body: [hv.Physics(math.inf)],
    lambda gob, body: [hv.Filter(2)],
    lambda gob, body: [hv.Filter(2, mask=0)],
    lambda gob, body: [hv.Outline(radius=4)],
    lambda gob, body: [hv.Outline(radius=9)],
    lambda gob, body: [hv.Boundary(hv.Edge.BOUNCE)],
    lambda gob, body: setattr(gob, "z", random.Random(gob.x).random() * 99) or [hv.Perspective()],
    lambda gob, body: setattr(gob, "scale", 0.5),
    lambda gob, body: setattr(gob, "anchor", [0.1, 0.2]),
    lambda gob, body: setattr(gob, "angle", 0.5),
    lambda gob, body: setattr(body, "fixed_rotation", True),
    lambda gob, body: setattr(body, "shapes", [hv.CircleShape(7)]),
    lambda gob, body: setattr(body, "configure_def", lambda it: setattr(it, "vx", -1)),
]


@pytest.mark.parametrize("seed", range(3))
def test_bodies_spawned_together_are_as_if_loaded_one_by_one(seed):
    def play(one_by_one):
        chance = random.Random(seed)
        with hv.Scene(gravity=(0, 0.3)) as scene:
            scene.spawn(hv.Gob(hv.box(4000, 20), 0, 200), hv.Physics(math.inf))
            for number in range(80):
                gob, body = hv.Gob(hv.box(20, 20), 22 * number, 150), hv.RigidBody()
                if chance.random() < 0.3 or not number:
                    odd = chance.choice(ODD_ONES)
                entity = scene.spawn(gob, body, *odd(gob, body) or ())
                if one_by_one:
                    scene.bodies.load(entity)
            scene.step(40)
            return scene.state_hash(), len(scene.bodies)

    assert play(False) == play(True)


def test_every_body_of_a_kind_is_announced_and_may_change_the_next(scene):
    crates, heard = [crate(scene, 50 * n, 0, 20, 20) for n in range(3)], []
    scene.on(hv.BodyLoaded, lambda event: heard.append(event.entity))
    scene.on(hv.BodyLoaded, lambda _: scene.despawn(crates[1]))
    scene.step()
    assert heard == [crates[0], crates[2]]


def test_reloading_a_body_that_never_loaded_puts_it_at_the_place(scene):
    body = crate(scene, 0, 0, 20, 20)
    scene.bodies.reload(body, at=(70, 80))
    assert place(scene, body) == (70, 80)
    scene.bodies.reload(body)
    assert place(scene, body) == (0, 0)


def test_a_refused_spawn_leaves_no_body_waiting(scene):
    crate(scene, 0, 0, 20, 20)
    scene.on_add(hv.Physics, lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scene.spawn(hv.Gob(hv.box(20, 20), 99), hv.RigidBody())
    scene.step()
    assert len(scene.bodies) == 1


def tiles(scene, count=300):
    """A floor whose top is at 100."""
    return [
        scene.spawn(hv.Gob(hv.box(20, 20), 20 * n, 110), hv.Physics(math.inf)) for n in range(count)
    ]


def test_a_crate_slides_smoothly_along_tiles_that_come_as_it_goes(scene):
    scene.gravity = (0, 0.3)
    tiles(scene)
    body = scene.spawn(
        hv.Gob(hv.box(16, 16), 0, 92), hv.RigidBody(), hv.Physics(vx=5, friction=0, restitution=0)
    )
    scene.step()
    assert len(scene.resource(RigidRegistry).in_space.builds) < 10
    for step in range(2, 400):
        scene.step()
        assert place(scene, body) == pytest.approx((5 * step, 92), abs=0.3)


@pytest.mark.parametrize("how", ["thrown", "forced", "struck", "put"])
def test_nothing_passes_through_a_far_tile(scene, how):
    tiles(scene)
    body = crate(scene, 3000, -300, 10, 10)
    scene.step(2)
    if how == "thrown":
        scene.get(body, hv.Physics).vy = 900
    elif how == "forced":
        scene.bodies.handle(body).apply_force(0, 2000)
    elif how == "struck":
        hammer = hv.Physics(1000, vy=150, restitution=1)
        scene.spawn(hv.Gob(hv.box(10, 10), 3000, -320), hv.RigidBody(bullet=True), hammer)
    else:
        gob = scene.get(body, hv.Gob)
        gob.x, gob.y, scene.get(body, hv.Physics).vy = 500, 90, 30
    met = []
    scene.on(hv.Collided, met.append)
    for _ in range(3):
        scene.step()
        assert place(scene, body)[1] < 100
    assert met


def test_a_far_wall_can_hold_a_joint_and_can_come_to_push(scene):
    far, ram = tiles(scene)[-2:]
    hung, pushed = crate(scene, 5960, -500, 10, 10), crate(scene, 5980, 1000, 10, 10)
    scene.step(2)
    scene.spawn(hv.DistanceJoint(hung, b=far))
    scene.get(hung, hv.Physics).vy, scene.get(ram, hv.Physics).vy = -3, 100
    scene.step(20)
    assert place(scene, hung)[1] == pytest.approx(-500, abs=1)
    assert place(scene, pushed)[1] > place(scene, ram)[1]


def test_which_walls_box2d_has_does_not_depend_on_queries():
    def play(asks):
        with hv.Scene(gravity=(0, 0.3)) as scene:
            tiles(scene)
            for n in range(12):
                crate(scene, 100 + 7 * n, 50 - 25 * n, 20, 20, vx=n)
            for step in range(150):
                scene.step()
                if asks:
                    scene.raycast((40 * step, 0), (0, 300))
            return scene.state_hash()

    assert play(True) == play(False)
