import math

import pytest
from pytest import approx
from rocks import block, velocity

import ecs_hyperview as hv


def under_force(scene, x, y, *more, **physics):
    entity = block(scene, x, y, **physics)
    scene.add(entity, hv.UnderForce(), *more)
    return entity


def test_gravity_is_scaled_and_skips_walls_and_driven_bodies():
    scene = hv.Scene(gravity=(0, 0.5))
    kinds = [{}, {"gravity_scale": -2}, {"mass": 0}, {"mass": math.inf}, {"motion": False}]
    bodies = [block(scene, 50 * n, 0, **kind) for n, kind in enumerate(kinds)]
    scene.step(10)
    assert [velocity(scene, body)[1] for body in bodies] == [5, -10, 5, 0, 0]
    assert scene.get(bodies[0], hv.Gob).y == 0.5 * sum(range(11))


def test_gravity_can_be_changed(scene):
    body = block(scene, 0, 0)
    scene.gravity = (2, 0)
    scene.step()
    assert velocity(scene, body) == (2, 0)


def test_drag_takes_a_share_each_step(scene):
    body = block(scene, 0, 0, vx=8, drag=0.5)
    scene.step(3)
    assert velocity(scene, body) == (1, 0)


def test_a_force_lasts_one_step_and_needs_opting_in(scene):
    willing, unwilling = under_force(scene, 0, 0, mass=2), block(scene, 0, 50)
    passive = under_force(scene, 0, 100, hv.UnderForce(passive=True))
    scene.apply_force(4, 0)
    scene.apply_force(0, -1)
    scene.step(3)
    assert velocity(scene, willing) == (2, -0.5)
    assert velocity(scene, unwilling) == velocity(scene, passive) == (0, 0)


def test_a_force_can_be_limited_by_flags(scene):
    bodies = [under_force(scene, 0, 50 * n, hv.Filter(1 << n)) for n in range(3)]
    scene.apply_force(1, 0, flags=0b110)
    scene.step()
    assert [velocity(scene, body)[0] for body in bodies] == [0, 1, 1]


def test_wind_reaches_as_far_as_its_radius(scene):
    scene.spawn(hv.Gob(x=100), hv.ForceField((0, 3), radius=50))
    near, far = under_force(scene, 60, 0, mass=3), under_force(scene, 160, 0)
    scene.step()
    assert (velocity(scene, near), velocity(scene, far)) == ((0, 1), (0, 0))


def test_an_inverse_square_field_holds_a_circular_orbit(scene):
    scene.spawn(hv.Gob(), hv.ForceField(attraction=400, falloff=2))
    moon = under_force(scene, 100, 0, vy=math.sqrt(400 / 100))
    for _ in range(20):
        scene.step(20)
        gob = scene.get(moon, hv.Gob)
        assert math.hypot(gob.x, gob.y) == approx(100, rel=0.02)


def test_an_impulse_is_divided_by_mass(scene):
    body, wall = block(scene, 0, 0, mass=4), block(scene, 50, 0, mass=math.inf)
    scene.push(body, 2, -8, at=(5, 5))
    scene.push(wall, 2, -8)
    assert (velocity(scene, body), velocity(scene, wall)) == ((0.5, -2), (0, 0))


def test_a_force_that_is_not_finite_is_refused(scene):
    body = block(scene, 0, 0)
    with pytest.raises(ValueError, match="force"):
        scene.apply_force(math.nan, 0)
    with pytest.raises(ValueError, match=f"entity {body}.*impulse"):
        scene.push(body, math.inf, 0)
    assert velocity(scene, body) == (0, 0)
