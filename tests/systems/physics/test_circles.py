import math
from random import Random

import pytest
from pytest import approx
from rocks import ball, block, energy, escaped, pen, place, record, velocity

import ecs_hyperview as hv


@pytest.mark.parametrize("aside", [0, 4, -13, 19.9])
def test_two_circles_bounce_along_the_line_between_their_centres(scene, aside):
    hits = record(scene, hv.Collided)
    cue, struck = ball(scene, 0, 0, 10, vx=7), ball(scene, 50, aside, 10)
    scene.step(20)
    line = complex(math.sqrt(20**2 - aside**2), aside) / 20
    given = 7 * line.real * line
    assert velocity(scene, struck) == approx((given.real, given.imag))
    assert velocity(scene, cue) == approx((7 - given.real, -given.imag))
    [hit] = hits
    assert hit.point == approx((50 - 10 * line.real, aside / 2))


def test_a_circle_that_passes_at_its_radius_touches_nothing(scene):
    hits = record(scene, hv.Collided)
    ball(scene, 0, 0, 10, vx=7), ball(scene, 50, 20, 10), block(scene, 90, -15)
    scene.step(20)
    assert not hits


def test_a_circle_bounces_off_a_corner_as_off_a_point(scene):
    cue = ball(scene, -30, -11, 10, vx=5)
    block(scene, 0, 0, mass=math.inf)
    scene.step(10)
    # The corner is 6 below its centre, so the normal is (0.8, 0.6).
    assert velocity(scene, cue) == approx((5 - 8 * 0.8, -8 * 0.6))


@pytest.mark.parametrize("speed", [0.1, 2.5, 16, -3])
def test_a_circle_never_catches_on_a_seam(speed):
    scene = hv.Scene(gravity=(0, 0.5))
    for tile in range(-15, 65):
        block(scene, 16 * tile + 8, 108, 16, 16, mass=math.inf)
    body = ball(scene, 8, 92, 8, vx=speed, restitution=0)
    scene.step(60)
    assert place(scene, body) == approx((8 + 60 * speed, 92))


def test_a_circle_rests_in_a_notch():
    scene = hv.Scene(gravity=(0, 0.5))
    notch = [(0, 0), (50, 60), (100, 0), (100, 80), (0, 80)]
    scene.spawn(hv.Gob(), hv.Outline(notch), hv.Physics(math.inf))
    body = ball(scene, 35, 0, 8, restitution=0.3)
    scene.step(300)
    assert place(scene, body) == approx((50, 60 - 8 / math.sin(math.atan2(50, 60))))
    assert velocity(scene, body) == (0, 0)


def test_a_gas_of_circles_keeps_its_energy_its_room_and_its_walls(scene):
    pen(scene, 150, 150)
    random = Random(1)
    balls = [
        ball(scene, 15 + 30 * (n % 5), 15 + 30 * (n // 5), 9, vx=random.uniform(-40, 40), vy=n)
        for n in range(25)
    ]
    first = energy(scene)
    for _ in range(20):
        scene.step(3)
        places = [place(scene, e) for e in balls]
        assert min(math.dist(p, q) for i, p in enumerate(places) for q in places[:i]) > 18 - 1e-5
        assert not escaped(scene, balls, 150, 150)
    assert energy(scene) == approx(first, rel=1e-9)


def test_the_circle_is_about_the_middle_of_the_gob_and_scales_with_it(scene):
    gob = hv.Gob(hv.box(20, 40), 100, 100, anchor=(0, 0), scale=2, angle=math.pi / 2)
    entity = scene.spawn(gob, hv.Outline(radius=5))
    assert scene.outline(entity).bounds == approx((50, 110, 70, 130))
    assert scene.raycast((0, 126), (99, 126)) == hv.RayHit(
        entity, approx((52, 126)), approx((-0.8, 0.6))
    )
    assert (scene.within(72, 136, 10.001), scene.within(72, 136, 9.999)) == ([entity], [])


def test_a_stretched_circle_is_an_ellipse(scene):
    wide = hv.Gob(hv.box(20, 20), 50, 0, width=60)
    scene.spawn(wide, hv.Outline(radius=10), hv.Physics(math.inf))
    body = block(scene, 0, 0, vx=3, restitution=0)
    scene.step(20)
    assert place(scene, body) == approx((15, 0))


@pytest.mark.parametrize(("x", "touches"), [(12, False), (11.999, True), (0, True)])
def test_round_sensors_touch_if_they_share_area(scene, x, touches):
    hits = record(scene, hv.Collided)
    ball(scene, 0, 0, 10, mass=0), ball(scene, x, 16, 10, mass=0)
    scene.step(2)
    assert [hit.point for hit in hits] == [approx((x / 2, 8))] * touches


@pytest.mark.parametrize("radius", [0, -1, math.nan, "8"])
def test_a_bad_radius_is_refused(scene, radius):
    with pytest.raises(ValueError, match=r"Outline\.radius"):
        scene.spawn(hv.Gob(), hv.Outline(radius=radius))
