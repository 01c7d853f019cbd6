import itertools
import math

import pytest
from rigid import crate, floor, motion, place
from rocks import momentum, record, velocity

import ecs_hyperview as hv


def post(scene, x=0, y=0, angle=0.0):
    return crate(scene, x, y, angle=angle, body=hv.RigidBody(hv.BodyKind.STATIC))


def test_a_motor_turns_at_its_speed_up_to_its_limit_and_can_be_reversed(scene):
    base, arm = post(scene, angle=1), crate(scene, 0, 0, 100, 10, angle=2)
    hinge = hv.RevoluteJoint(base, b=arm, anchor=(0, 0), motor_speed=0.02, limits=(-0.5, 1))
    scene.spawn(hinge)
    scene.step(25)
    assert motion(scene, arm)[2] == pytest.approx(2.5, abs=0.01)
    scene.step(100)
    assert motion(scene, arm)[2] == pytest.approx(3, abs=0.02)
    hinge.motor_speed = -0.05
    scene.step(100)
    assert motion(scene, arm)[2] == pytest.approx(1.5, abs=0.02)
    hinge.limits = (-1, 1)
    scene.step(100)
    assert motion(scene, arm)[2] == pytest.approx(1, abs=0.02)


def test_a_weak_motor_gives_its_torque_over_the_inertia(scene):
    wheel = crate(scene, 50, 50, 60, 30, mass=2)
    scene.spawn(hv.RevoluteJoint(wheel, motor_speed=0.5, max_torque=3))
    scene.step(20)
    assert motion(scene, wheel)[5] == pytest.approx(20 * 3 / 750, rel=1e-3)


def test_a_spring_swings_at_its_hertz(scene):
    bob = crate(scene, 120, 0, mass=3)
    scene.spawn(hv.DistanceJoint(post(scene), b=bob, length=100, hertz=1))
    xs = []
    for _ in range(200):
        scene.step()
        xs.append(place(scene, bob)[0] - 100)
    crossings = [i + a / (a - b) for i, (a, b) in enumerate(itertools.pairwise(xs)) if a > 0 >= b]
    assert crossings[2] - crossings[0] == pytest.approx(120, rel=0.01)


def test_a_rope_is_slack_until_it_is_taut(scene):
    scene.gravity = (0, 0.5)
    bob = crate(scene, 0, 20)
    scene.spawn(hv.DistanceJoint(bob, anchor_b=(0, 0), limits=(0, 100)))
    scene.step(10)
    assert velocity(scene, bob)[1] == pytest.approx(5, rel=1e-3)
    scene.step(100)
    assert place(scene, bob) == pytest.approx((0, 100), abs=0.5)


def test_a_winch_shortens_a_rod(scene):
    bob = crate(scene, 0, 100)
    scene.spawn(hv.DistanceJoint(bob, anchor_b=(0, 0), motor_speed=-1))
    scene.step(30)
    assert place(scene, bob) == pytest.approx((0, 70), abs=0.5)


def test_a_slider_keeps_to_its_axis_and_limits(scene):
    scene.gravity = (0, 0.5)
    base, car = post(scene, angle=0.7), crate(scene, 0, 0)
    scene.spawn(rail := hv.PrismaticJoint(base, b=car, axis=(3, 4), limits=(-50, 100)))
    scene.step(100)
    assert motion(scene, car)[:3] == pytest.approx((60, 80, 0), abs=0.3)
    rail.motor_speed = -2
    scene.step(25)
    assert place(scene, car) == pytest.approx((30, 40), abs=0.5)


def test_welded_bodies_move_as_one(scene):
    left, right = crate(scene, 0, 0, vy=2), crate(scene, 40, 0, angle=1)
    scene.spawn(hv.WeldJoint(left, b=right))
    scene.step(100)
    assert math.dist(place(scene, left), place(scene, right)) == pytest.approx(40, abs=0.1)
    assert motion(scene, right)[2] - motion(scene, left)[2] == pytest.approx(1, abs=0.01)
    assert momentum(scene) == pytest.approx((0, 2), abs=1e-3)


def test_a_car_drives_at_its_wheels_rim_speed(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    car = crate(scene, 0, 470, 100, 10)
    for x in (-40, 40):
        wheel = scene.spawn(hv.Gob(hv.disc(15), x, 485), hv.RigidBody(friction=1))
        scene.spawn(hv.WheelJoint(car, b=wheel, motor_speed=0.2, max_torque=3))
    scene.step(150)
    assert velocity(scene, car) == pytest.approx((3, 0), abs=0.03)


@pytest.mark.parametrize("collide", [False, True])
def test_joined_bodies_collide_only_if_asked(scene, collide):
    left, right = crate(scene, 0, 0, vx=2), crate(scene, 40, 0)
    scene.spawn(hv.DistanceJoint(left, b=right, limits=(0, 500), collide=collide))
    events = record(scene, hv.Collided)
    scene.step(40)
    assert len(events) == collide


def test_a_joint_holds_to_a_plain_wall(scene):
    scene.gravity = (0, 0.5)
    bob = crate(scene, 400, 600)
    scene.spawn(hv.DistanceJoint(floor(scene), b=bob))
    scene.step(60)
    assert place(scene, bob) == pytest.approx((400, 600), abs=0.3)


def test_a_joint_goes_with_its_body_and_a_body_outlives_its_joint(scene):
    scene.gravity = (0, 0.5)
    base, first, second = post(scene), crate(scene, 0, 50), crate(scene, 0, 100)
    upper = scene.spawn(hv.DistanceJoint(base, b=first))
    lower = scene.spawn(hv.DistanceJoint(first, b=second))
    scene.step(60)
    scene.despawn(second)
    scene.step()
    assert (scene.alive(upper), scene.alive(lower)) == (True, False)
    scene.despawn(upper)
    scene.step(20)
    assert place(scene, first)[1] > 140


def test_a_joint_waits_for_its_body_and_holds_again_after_a_reload(scene):
    scene.gravity = (0, 0.5)
    bob = crate(scene, 0, 100)
    scene.spawn(hv.RevoluteJoint(bob, anchor=(0, 0)))
    scene.step(5)
    scene.bodies.unload(bob)
    scene.step(5)
    scene.bodies.reload(bob)
    scene.step(30)
    scene.get(bob, hv.Physics).mass = 4
    scene.step(30)
    assert place(scene, bob) == pytest.approx((0, 100), abs=0.3)


def test_a_joint_from_a_body_to_itself_is_refused(scene):
    body = crate(scene, 0, 0)
    with pytest.raises(ValueError, match=r"RevoluteJoint\.b"):
        scene.spawn(hv.RevoluteJoint(body, b=body))
    scene.spawn(joint := hv.WeldJoint(body))
    scene.step()
    joint.b = body
    with pytest.raises(ValueError, match=r"WeldJoint\.b"):
        scene.step()
    joint.b = None
    scene.step()


def test_the_mouse_drags_a_body_and_lets_it_fall(scene):
    scene.gravity = (0, 0.5)
    scene.use(hv.drag_bodies)
    floor(scene)
    body = crate(scene, 100, 490, 20, 20, hv.Pickable(), mass=50)
    scene.step(60)
    scene.input.move_pointer(100, 490)
    scene.input.press("mouse_left")
    scene.step()
    scene.input.move_pointer(300, 200)
    scene.step(90)
    assert place(scene, body) == pytest.approx((300, 200), abs=3)
    scene.input.release("mouse_left")
    scene.step(90)
    assert place(scene, body)[1] == pytest.approx(490, abs=1)
    assert len(scene) == 2
