"""Scenes far from the usual stay finite, and keep their walls."""

import math
from random import Random

import pytest
from pytest import approx
from rocks import block, energy, escaped, momentum, pen, velocity

import ecs_hyperview as hv

pytestmark = pytest.mark.filterwarnings("error")


def finite(scene):
    rows = scene.query(hv.Gob, hv.Physics)
    return all(math.isfinite(gob.x + gob.y + body.vx + body.vy) for _, gob, body in rows)


@pytest.mark.slow
def test_two_thousand_bodies_on_one_point_spread_out_without_speed(scene):
    pen(scene, 900, 900)
    bodies = [block(scene, 450, 450) for _ in range(2000)]
    with pytest.warns(RuntimeWarning, match="crowded"):
        scene.step(10)
    assert energy(scene) == 0
    assert not escaped(scene, bodies, 900, 900)
    assert len({scene.get(body, hv.Gob).pixel for body in bodies}) > 200


def test_a_crushed_body_stays_finite_and_inside(scene):
    pen(scene, 100, 100)
    block(scene, 10, 50, 10, 90, mass=math.inf, vx=1)
    body = block(scene, 60, 50)
    for _ in range(120):
        scene.step()
        assert finite(scene)
        assert not escaped(scene, [body], 100, 100)


def test_masses_a_million_to_one(scene):
    block(scene, -1, 0, 2, 100, mass=math.inf)
    light, heavy = block(scene, 10, 0), block(scene, 30, 0, mass=1e6, vx=-1)
    first = energy(scene)
    scene.step(200)
    assert energy(scene) == approx(first)
    assert 5 - 1e-5 <= scene.get(light, hv.Gob).x <= scene.get(heavy, hv.Gob).x - 10 + 1e-5
    assert velocity(scene, heavy)[0] > 0


def test_an_impact_a_billion_pixels_out(scene):
    left, right = block(scene, 1e9, -1e9, mass=2, vx=3), block(scene, 1e9 + 40.3, -1e9)
    for n in range(300):
        block(scene, 20 * n, 0)
    scene.step(20)
    assert (velocity(scene, left), velocity(scene, right)) == (approx((1, 0)), approx((4, 0)))


def test_a_million_pixels_a_step_still_hits(scene):
    bullet, target = block(scene, 0, 0, 2, 2, vx=1e6), block(scene, 7e5, 0, 2, 2)
    scene.step()
    assert (velocity(scene, bullet), velocity(scene, target)) == ((0, 0), (1e6, 0))


def test_a_body_at_scale_zero_moves_but_touches_nothing(scene):
    speck, _ = block(scene, 0, 0, vx=3), block(scene, 30, 0)
    scene.get(speck, hv.Gob).scale = 0
    scene.step(20)
    assert (scene.get(speck, hv.Gob).x, momentum(scene)) == (60, (3, 0))
    assert scene.outline(speck).is_empty


@pytest.mark.parametrize("seed", range(6))
def test_spinning_sticks_never_shove_each_other_through_a_thin_wall(scene, seed):
    random = Random(seed)
    pen(scene, 200, 200, thickness=1)
    sticks = [
        hv.Gob(hv.box(40, 3), 3 + 2 * n, random.uniform(90, 110), angle=1.52) for n in range(6)
    ]
    for gob in sticks:
        scene.spawn(gob, hv.Physics(10 ** random.uniform(-2, 2), restitution=0, vx=-40, spin=0.3))
    for _ in range(20):
        scene.step()
        assert min(gob.x for gob in sticks) > 0


@pytest.mark.parametrize("spin", [0, 0.3])
def test_a_stick_that_pokes_through_a_thin_floor_by_a_corner_is_drawn_back_in(scene, spin):
    for x, y, width, height in ((100, 0, 201, 1), (0, -100, 1, 201)):
        block(scene, x, y, width, height, mass=math.inf)
    stick = hv.Gob(hv.box(40, 3), 5.8, -7.8, angle=1.53)
    scene.spawn(stick, hv.Physics(spin=spin))
    scene.step(3)
    assert stick.x > 0 > stick.y
