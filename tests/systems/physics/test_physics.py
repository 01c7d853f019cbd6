import math

import pytest
from pytest import approx
from rocks import block, overlapping, pen, record, velocity

import ecs_hyperview as hv

INF = math.inf


def place(scene, entity):
    gob = scene.get(entity, hv.Gob)
    return gob.x, gob.y


def test_a_free_body_moves_and_spins(scene):
    body = block(scene, 0, 0, vx=1.5, vy=-2, spin=0.1)
    scene.step(10)
    assert place(scene, body) == approx((15, -20))
    assert scene.get(body, hv.Gob).angle == approx(1)


@pytest.mark.parametrize(("restitution", "after"), [(1, (1, 4)), (0, (2, 2)), (0.5, (1.5, 3))])
def test_mass_two_meets_mass_one(scene, restitution, after):
    heavy = block(scene, 0, 0, mass=2, vx=3, restitution=restitution)
    light = block(scene, 41, 0)
    scene.step(30)
    assert velocity(scene, heavy) == approx((after[0], 0))
    assert velocity(scene, light) == approx((after[1], 0))


def test_the_rest_of_the_step_is_spent_on_the_rebound(scene):
    ball = block(scene, 0, 0, vx=10)
    block(scene, 9, 0, 2, 100, mass=INF)
    scene.step()
    assert place(scene, ball) == approx((3 - 7, 0))


@pytest.mark.parametrize("picture", [hv.disc(8), hv.box(16, 16)])
def test_a_slow_ball_bounces_like_a_fast_one(scene, picture):
    ball = scene.spawn(hv.Gob(picture, 0, 0), hv.Outline(), hv.Physics(vx=0.083, vy=0.33))
    block(scene, 12, 0, 2, 400, mass=INF)
    scene.step(100)
    assert velocity(scene, ball) == approx((-0.083, 0.33))


@pytest.mark.parametrize("offset", [0, 3, 9.5, -9.999])
def test_a_hit_on_a_flat_face_is_not_skewed(scene, offset):
    left, right = block(scene, 0, 0, vx=3), block(scene, 30, offset)
    scene.step(20)
    assert velocity(scene, left) == approx((0, 0))
    assert velocity(scene, right) == approx((3, 0))


def test_boxes_pass_each_other_edge_to_edge(scene):
    hits = record(scene, hv.Collided)
    left, _ = block(scene, 0, 0, vx=3), block(scene, 30, 10)
    scene.step(20)
    assert (velocity(scene, left), hits) == ((3, 0), [])


def test_corner_on_corner_takes_the_face_most_opposed(scene):
    body = block(scene, -16, -12, vx=3, vy=1)
    block(scene, 0, 0, mass=INF)
    scene.step(5)
    assert velocity(scene, body) == approx((-3, 1))


@pytest.mark.parametrize("response", [hv.Response.BOUNCE, hv.Response.NONE])
def test_fifty_bullets_all_hit_a_thin_wall(scene, response):
    hits = record(scene, hv.Collided)
    block(scene, 300, 250, 2, 600, mass=INF)
    bullets = [
        scene.spawn(
            hv.Gob(hv.box(4, 4), n * 0.8, n * 10),
            hv.Outline(),
            hv.Physics(vx=40, response=response),
        )
        for n in range(50)
    ]
    scene.step(12)
    assert sorted(hit.b for hit in hits) == bullets
    through = [place(scene, bullet)[0] > 300 for bullet in bullets]
    assert through == [response is hv.Response.NONE] * 50


def test_a_stop_body_halts_and_its_partner_meets_a_wall(scene):
    sand = block(scene, 0, 0, vx=2, response=hv.Response.STOP)
    ball = block(scene, 32, 0, vx=-3)
    scene.step(20)
    assert velocity(scene, sand) == (0, 0)
    assert velocity(scene, ball) == approx((3, 0))
    assert place(scene, sand) == approx((22 * 2 / 5, 0))


@pytest.mark.parametrize("ghost", [{"mass": 0}, {"response": hv.Response.NONE}])
def test_a_body_that_is_not_physical_only_moves(scene, ghost):
    hits = record(scene, hv.Collided)
    body, other = block(scene, 0, 0, vx=3, **ghost), block(scene, 30, 0)
    scene.step(20)
    assert (place(scene, body), place(scene, other), hits) == ((60, 0), (30, 0), [])


def test_nothing_pushes_a_wall():
    scene = hv.Scene(gravity=(0, 1))
    platform = block(scene, 0, 100, 100, 10, mass=INF, vy=-1, restitution=0)
    rider = block(scene, 0, 90, mass=1e9)
    scene.step(50)
    assert place(scene, platform) == (0, 50)
    assert place(scene, rider) == approx((0, 40))


def test_a_cradle_hands_the_blow_along_in_one_step(scene):
    striker = block(scene, -10.5, 0, vx=2)
    row = [block(scene, 10 * n, 0) for n in range(6)]
    scene.step()
    assert [velocity(scene, e)[0] for e in [striker, *row]] == approx([0] * 6 + [2])


def test_a_long_inelastic_row_goes_on_together(scene):
    row = [block(scene, 10 * n, 0, restitution=0, vx=12 * (n == 0)) for n in range(12)]
    scene.step(100)
    assert [velocity(scene, e)[0] for e in row] == approx([1] * 12, abs=1e-3)
    assert sum(place(scene, e)[0] for e in row) / 12 == approx(55 + 100, abs=0.5)
    assert not overlapping(scene, row)


def test_impacts_do_not_change_spin(scene):
    ball = scene.spawn(hv.Gob(hv.disc(8)), hv.Outline(), hv.Physics(vx=3, spin=0.2))
    block(scene, 40, 0, 2, 400, mass=INF)
    scene.step(30)
    assert velocity(scene, ball) == approx((-3, 0))
    assert scene.get(ball, hv.Physics).spin == 0.2


@pytest.mark.parametrize("restitution", [0, 0.3, 0.8, 0.95])
def test_a_dropped_body_comes_to_rest_and_stays(restitution):
    scene = hv.Scene(gravity=(0, 0.5))
    block(scene, 0, 101, 200, 2, mass=INF)
    ball = block(scene, 0, 50, restitution=restitution)
    scene.step(700)
    hits = record(scene, hv.Collided)
    for _ in range(20):
        scene.step()
        assert place(scene, ball) == approx((0, 95), abs=1e-6)
    assert velocity(scene, ball) == approx((0, 0), abs=1e-9)
    assert scene.collision(ball).collided
    assert not hits


def test_an_elastic_ball_keeps_its_height():
    scene = hv.Scene(gravity=(0, 0.5))
    block(scene, 0, 201, 200, 2, mass=INF)
    ball, heights = block(scene, 0, 0), []
    for _ in range(1500):
        scene.step()
        heights.append(place(scene, ball)[1])
    assert min(heights[-100:]) == approx(0, abs=0.5)
    assert min(heights) > -0.5


@pytest.mark.parametrize("restitution", [0, 0.5])
def test_a_stack_comes_to_rest(restitution):
    scene = hv.Scene(gravity=(0, 0.4))
    block(scene, 0, 201, 200, 2, mass=INF)
    stack = [block(scene, n % 2, 190 - 12 * n, restitution=restitution) for n in range(8)]
    scene.step(250)
    assert [place(scene, e)[1] for e in stack] == approx([195 - 10 * n for n in range(8)], abs=1e-4)
    assert [velocity(scene, e)[1] for e in stack] == approx([0] * 8, abs=1e-9)


def test_a_ball_rests_in_a_notch():
    scene = hv.Scene(gravity=(0, 0.5))
    notch = [(0, 0), (50, 60), (100, 0), (100, 80), (0, 80)]
    scene.spawn(hv.Gob(), hv.Outline(notch), hv.Physics(INF))
    ball = scene.spawn(hv.Gob(hv.disc(8), 35, 0), hv.Outline(), hv.Physics(restitution=0.3))
    scene.step(300)
    # A circle in a V rests radius / sin(half angle) above its tip.
    assert place(scene, ball) == approx((50, 60 - 8 / math.sin(math.atan2(50, 60))), abs=0.2)
    assert velocity(scene, ball) == approx((0, 0), abs=1e-9)


@pytest.mark.parametrize("speed", [0.1, 1, 2.5, 16, -3])
@pytest.mark.parametrize("gravity", [0, 0.5])
def test_a_box_never_catches_on_a_seam(speed, gravity):
    scene = hv.Scene(gravity=(0, gravity))
    for tile in range(-15, 65):
        block(scene, 16 * tile + 8, 108, 16, 16, mass=INF)
    body = block(scene, 8, 92, 16, 16, vx=speed, restitution=0)
    scene.step(60)
    assert place(scene, body) == approx((8 + 60 * speed, 92))


def test_a_body_that_the_game_moves_hits_with_its_measured_velocity(scene):
    bat, ball = block(scene, 0, 0, mass=INF, motion=False, vx=99), block(scene, 25, 0)
    for _ in range(5):
        scene.get(bat, hv.Gob).x += 4
        scene.step()
        assert velocity(scene, bat) == (4, 0)
    assert place(scene, bat) == (20, 0)
    assert velocity(scene, ball) == approx((8, 0))
    scene.step()
    assert velocity(scene, bat) == (0, 0)


def test_the_game_cannot_move_such_a_body_through_a_wall(scene):
    body = block(scene, 0, 0, motion=False, restitution=0)
    block(scene, 51, 0, 2, 100, mass=INF)
    scene.get(body, hv.Gob).x = 300
    scene.step()
    assert place(scene, body) == approx((45, 0))


def test_a_teleport_hits_nothing_on_the_way(scene):
    body = block(scene, 0, 0)
    block(scene, 51, 0, 2, 100, mass=INF)
    scene.step()
    scene.get(body, hv.Gob).x = 300
    scene.step()
    assert (place(scene, body), scene.collision(body).count) == ((300, 0), 0)


def test_overlap_is_pushed_apart_by_mass_without_speed(scene):
    heavy, light = block(scene, 0, 0, mass=3), block(scene, 6, 0)
    scene.step()
    assert (place(scene, heavy), place(scene, light)) == (approx((-1, 0)), approx((9, 0)))
    assert velocity(scene, heavy) == velocity(scene, light) == (0, 0)


def test_a_push_never_goes_through_a_wall(scene):
    block(scene, -6, 0, 2, 100, mass=INF)
    light, heavy = block(scene, 0, 0), block(scene, 12, 0, 30, 60, mass=3)
    scene.step(40)
    assert place(scene, light) == approx((0, 0))
    assert not overlapping(scene, [light, heavy])


def test_a_spinning_bar_stays_on_its_side_of_a_wall(scene):
    block(scene, 20, 0, 2, 900, mass=INF)
    bar = block(scene, 0, 0, 4, 100, spin=0.4)
    for _ in range(30):
        scene.step()
        assert scene.outline(bar).bounds[2] <= 19 + 1e-5


def test_a_ball_bounces_about_inside_a_hollow(scene):
    cup = [(0, 0), (2, 0), (2, 98), (98, 98), (98, 0), (100, 0), (100, 100), (0, 100)]
    scene.spawn(hv.Gob(), hv.Outline(cup), hv.Physics(INF))
    ball = block(scene, 50, 50, vx=37, spin=0.3)
    for _ in range(100):
        scene.step()
        assert 2 < place(scene, ball)[0] < 98
    assert abs(velocity(scene, ball)[0]) == approx(37)


def test_filters_keep_bodies_apart(scene):
    left, right = block(scene, 0, 0, vx=3), block(scene, 30, 0)
    scene.add(left, hv.Filter(2, mask=~4))
    scene.add(right, hv.Filter(4))
    scene.step(20)
    assert velocity(scene, left) == (3, 0)


def test_a_write_to_any_field_works_at_the_next_step(scene):
    left, right = block(scene, 0, 0, vx=3), block(scene, 30, 20)
    scene.step()
    scene.get(right, hv.Gob).height = 40
    scene.get(right, hv.Physics).mass = INF
    scene.get(left, hv.Physics).restitution = 0.5
    scene.step(20)
    assert velocity(scene, left) == approx((-1.5, 0))


def test_a_bullet_in_a_small_pen_waits_and_never_escapes(scene):
    pen(scene, 50, 50)
    bullet = block(scene, 25, 25, 4, 4, vx=1e6, vy=3e5)
    for _ in range(5):
        scene.step()
        assert all(2 - 1e-5 <= v <= 48 + 1e-5 for v in place(scene, bullet))
    assert math.hypot(*velocity(scene, bullet)) == approx(math.hypot(1e6, 3e5))


@pytest.mark.parametrize("cause", ["teleport", "wrap", "growth", "filter"])
def test_overlap_is_noticed_however_it_came_about(scene, cause):
    still, other = block(scene, 0, 300, 40, 40), block(scene, 30, 300)
    gob, group = scene.get(other, hv.Gob), hv.Filter()
    scene.add(other, group)
    if cause == "filter":
        gob.x, group.mask = 20, 0
    elif cause == "wrap":
        gob.x = 795
        scene.add(other, hv.Boundary(hv.Edge.WRAP), hv.Physics(vx=1))
    scene.step(3)
    if cause == "teleport":
        gob.x = 20
    elif cause == "growth":
        gob.scale = 3
    group.mask = hv.ALL
    scene.step(14)
    assert scene.collision(still).count
    assert not overlapping(scene, [still, other])


def test_a_corner_sunk_by_a_hair_still_meets_a_shallow_rise(scene):
    ground = [(0, 0), (50, 0), (250, -2), (250, 1), (0, 1)]
    wall = scene.spawn(hv.Gob(), hv.Outline(ground), hv.Physics(INF))
    tip = hv.Outline([(0, 0), (-5, -9), (5, -9)])
    body = scene.spawn(hv.Gob(None, 40, 4e-7), tip, hv.Physics(vx=3, restitution=0))
    scene.step(40)
    assert not overlapping(scene, [wall, body])
    assert velocity(scene, body)[1] == approx(-0.03, rel=1e-3)


@pytest.mark.parametrize("outline", [hv.Outline, lambda: hv.Outline(radius=4)])
def test_a_ball_rounds_a_lane_of_separate_walls_as_it_would_one_outline(scene, outline):
    turns = [math.pi * (n / 90 - 0.5) for n in range(91)]
    inner = [(220 * math.cos(turn), 220 * math.sin(turn)) for turn in turns]
    outer = [(1.1 * x, 1.1 * y) for x, y in inner]
    for n in range(90):
        quad = hv.Outline([inner[n], inner[n + 1], outer[n + 1], outer[n]])
        scene.spawn(hv.Gob(), quad, hv.Physics(INF))
    ball = scene.spawn(hv.Gob(hv.disc(4), -20, -215.9), outline(), hv.Physics(vx=5, restitution=0))
    scene.step(170)
    # Each bend of 2 degrees keeps the cosine of that.
    assert math.hypot(*velocity(scene, ball)) == approx(5 * math.cos(math.pi / 90) ** 90, rel=0.01)
