import math
import random

import pytest
import shapely

import ecs_hyperview as hv
from ecs_hyperview import Character, Gob, OneWay, Physics, box

pytestmark = pytest.mark.filterwarnings("error")

WIDTH, HEIGHT = 20, 40


def block(scene, left, top, right, bottom, *extra):
    gob = Gob(box(right - left, bottom - top), (left + right) / 2, (top + bottom) / 2)
    entity = scene.spawn(gob, Physics(math.inf))
    scene.add(entity, *extra)
    return entity


def floor(scene, *extra):
    return block(scene, -2000, 0, 2000, 50, *extra)


def polygon(scene, points, *extra):
    gob = Gob(width=1, height=1, anchor=(0, 0))
    return scene.spawn(gob, hv.Outline(points), Physics(math.inf), *extra)


def hero(scene, x=0.0, feet=0.0, **fields):
    """A character whose Gob is at the middle of its feet."""
    gob, character = Gob(box(WIDTH, HEIGHT), x, feet, anchor=(0.5, 1)), Character(**fields)
    return scene.spawn(gob, character), gob, character


def record(scene, kind):
    events = []
    scene.on(kind, events.append)
    return events


def apex(scene, gob, steps=60):
    highest = 0
    for _ in range(steps):
        scene.step()
        highest = max(highest, -gob.y)
    return highest


def test_it_falls_lands_and_stays(scene):
    ground = floor(scene)
    _, gob, character = hero(scene, feet=-100)
    scene.step(10)
    assert gob.y == pytest.approx(-100 + 0.5 * 0.5 * 10**2)
    assert not character.on_ground
    scene.step(100)
    assert (gob.y, character.vy, character.ground) == (pytest.approx(0), 0, ground)


def test_falling_speed_is_capped(scene):
    _, _, character = hero(scene, max_fall=6)
    scene.step(30)
    assert character.vy == 6


def test_it_speeds_up_and_slows_down(scene):
    floor(scene)
    _, gob, character = hero(scene, speed=3, acceleration=1)
    scene.step()
    character.move = 5
    scene.step(5)
    assert gob.x == pytest.approx(1 + 2 + 3 + 3 + 3)
    character.move = 0
    scene.step(5)
    assert gob.x == pytest.approx(12 + 2 + 1)


@pytest.mark.parametrize("direction", [-1, 1])
@pytest.mark.parametrize("speed", [0.7, 4])
def test_it_never_catches_on_a_seam(scene, direction, speed):
    for column in range(-40, 40):
        block(scene, column * 16, 0, column * 16 + 16, 16)
    _, gob, _ = hero(scene, speed=speed, move=direction, vx=direction * speed, step_height=0)
    scene.step(100)
    assert (gob.x, gob.y) == pytest.approx((direction * speed * 100, 0))


def test_it_slides_down_a_wall_of_tiles(scene):
    for row in range(-5, 30):
        block(scene, 10, row * 16, 26, row * 16 + 16)
    _, gob, _ = hero(scene, move=1)
    scene.step(24)
    assert (gob.x, gob.y) == pytest.approx((0, 0.5 * 0.5 * 24**2))


@pytest.mark.parametrize("speed", [4, 40, 5000])
def test_a_thin_wall_stops_it(scene, speed):
    floor(scene)
    block(scene, 100, -200, 102, 0)
    _, gob, character = hero(scene, speed=speed, move=1, vx=speed)
    scene.step(40)
    assert (gob.x, character.vx) == (pytest.approx(90), 0)


@pytest.mark.parametrize("degrees", [10, 30, 45, 50])
@pytest.mark.parametrize("side", [-1, 1])
def test_it_keeps_its_speed_and_its_footing_over_a_hill(scene, degrees, side):
    floor(scene)
    top = -100 * math.tan(math.radians(degrees))
    polygon(scene, [(side * x, y) for x, y in [(50, 0), (150, top), (200, top), (300, 0)]])
    _, gob, character = hero(scene, move=side, vx=4 * side)
    for step in range(1, 90):
        scene.step()
        rise = min(4 * step + 10 - 50, 100, 300 - (4 * step - 10))
        assert (gob.x, gob.y) == pytest.approx(
            (4 * side * step, top * max(rise, 0) / 100), abs=1e-6
        )
        assert character.on_ground


def test_it_stands_still_on_a_slope(scene):
    polygon(scene, [(-100, 100), (100, -100), (100, 100)])
    _, gob, _ = hero(scene, feet=-30)
    scene.step(200)
    assert (gob.x, gob.y) == pytest.approx((0, -10))


def test_a_steep_slope_is_a_wall_and_a_slide(scene):
    floor(scene)
    polygon(scene, [(50, 0), (150, -200), (150, 0)])
    _, walker, _ = hero(scene, move=1)
    _, slider, sliding = hero(scene, 100, -130)
    scene.step(15)
    assert not sliding.on_ground
    scene.step(60)
    assert (walker.x, walker.y, slider.x, slider.y) == pytest.approx((40, 0, 40, 0), abs=1e-5)


@pytest.mark.parametrize("left", [[(0, 20), (-100, -180)], [(-10, 20), (-10, -180)]])
def test_it_can_jump_out_of_a_steep_crevice(scene, left):
    polygon(scene, [*left, (-100, 20)])
    polygon(scene, [(0, 20), (100, -180), (100, 20)])
    _, gob, character = hero(scene, 5, -60)
    scene.step(60)
    assert (gob.x, gob.y) == pytest.approx((0, 0), abs=1e-5)
    character.jump = True
    assert apex(scene, gob) == pytest.approx(96, abs=0.1)


def test_it_walks_up_and_down_stairs(scene):
    floor(scene)
    for stair in range(4):
        block(scene, 40 + 24 * stair, -8 * (stair + 1), 260 - 24 * stair, -8 * stair)
    _, gob, character = hero(scene, move=1, vx=4)
    heights = set()
    for _ in range(80):
        scene.step()
        heights.add(round(-gob.y, 3))
        assert character.on_ground
    assert heights == {0, 8, 16, 24, 32}
    assert (gob.x, gob.y) == pytest.approx((320, 0))


@pytest.mark.parametrize(("step", "ceiling"), [(8.5, 200), (6, HEIGHT + 5)])
def test_a_step_too_tall_or_with_no_headroom_stops_it(scene, step, ceiling):
    floor(scene)
    block(scene, 50, -step, 100, 0)
    block(scene, -100, -300, 100, -ceiling)
    _, gob, _ = hero(scene, move=1)
    scene.step(40)
    assert (gob.x, gob.y) == pytest.approx((40, 0))


@pytest.mark.parametrize(("height", "gravity"), [(96, 0.5), (40, 0.2), (150, 1.0)])
def test_a_held_jump_reaches_its_height_once(scene, height, gravity):
    floor(scene)
    entity, gob, character = hero(scene, jump_height=height, gravity=gravity)
    jumps = record(scene, hv.Jumped)
    scene.step()
    character.jump = True
    assert apex(scene, gob, 100) == pytest.approx(height, abs=gravity / 8)
    assert jumps == [hv.Jumped(entity)]


@pytest.mark.parametrize("held", [1, 5, 12])
def test_letting_go_cuts_a_jump_short(scene, held):
    floor(scene)
    _, gob, character = hero(scene, jump_height=100, jump_cut=0.5)
    scene.step()
    character.jump = True
    scene.step(held)
    character.jump = False
    risen, speed = 10 * held - 0.25 * held**2, (10 - 0.5 * held) * 0.5
    assert apex(scene, gob) == pytest.approx(risen + speed**2, abs=0.07)


def test_a_throw_is_not_cut_short_and_gives_no_second_jump(scene):
    floor(scene)
    _, gob, character = hero(scene)
    scene.step()
    character.vy = -6
    scene.step(2)
    character.jump = True
    assert apex(scene, gob) == pytest.approx(36)


def test_a_ceiling_ends_a_jump(scene):
    floor(scene)
    block(scene, -50, -80, 50, -70)
    _, gob, _ = hero(scene, jump=True)
    assert apex(scene, gob, 20) == pytest.approx(30)
    assert gob.y == pytest.approx(0)


@pytest.mark.parametrize(("late", "jumps"), [(0, 1), (5, 1), (6, 0)])
def test_coyote_time(scene, late, jumps):
    block(scene, -100, 0, 0, 20)
    _, _, character = hero(scene, -20, move=1)
    events = record(scene, hv.Jumped)
    scene.step()
    while character.on_ground:
        scene.step()
    scene.step(late)
    character.jump = True
    scene.step(20)
    assert len(events) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(1, 1), (6, 1), (7, 0)])
def test_a_jump_asked_for_just_before_landing_is_kept(scene, early, jumps):
    floor(scene)
    _, _, character = hero(scene, feet=-99)  # 0.25 * 20**2 is 100: it lands in step 20.
    events = record(scene, hv.Jumped)
    scene.step(20 - early)
    character.jump = True
    scene.step(20)
    assert len(events) == jumps


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_a_jump_is_the_same_at_any_frame_rate(scene, rate):
    floor(scene)
    _, gob, _ = hero(scene, jump_height=100, jump=True)
    heights = []
    scene.add_system(lambda _: heights.append(-gob.y))
    for _ in range(rate):
        scene.advance(1 / rate)
    assert max(heights) == pytest.approx(100)


def test_one_way_platforms(scene):
    floor(scene)
    block(scene, 30, -20, 60, -10, OneWay())
    shelf = block(scene, 70, -70, 300, -60, OneWay())
    _, gob, character = hero(scene, move=1, vx=4)
    scene.step(25)
    assert (gob.x, gob.y) == pytest.approx((100, 0))
    character.move, character.jump = 0, True
    scene.step(60)
    assert (gob.y, character.ground) == (pytest.approx(-70), shelf)
    character.drop = True
    scene.step()
    character.drop = False
    scene.step(40)
    assert gob.y == pytest.approx(0)


def test_a_jump_that_falls_short_of_a_one_way_top_comes_back(scene):
    floor(scene)
    block(scene, -50, -100, 50, -90, OneWay())
    _, gob, _ = hero(scene, jump=True)
    scene.step(60)
    assert gob.y == pytest.approx(0)


def drive(scene, platform, how, vx, vy):
    gob = scene.get(platform, Gob)
    if how == "physics":
        scene.add(platform, Physics(math.inf, vx=vx, vy=vy))
    elif how == "spline":
        path = [(gob.x, gob.y), (gob.x + 100 * vx, gob.y + 100 * vy)]
        scene.add(platform, hv.Spline(path, speed=math.hypot(vx, vy), curve=hv.Curve.LINEAR))
    elif how == "rigid":
        scene.add(platform, Physics(vx=vx, vy=vy), hv.RigidBody(hv.BodyKind.KINEMATIC))
    else:
        scene.get(platform, Physics).motion = how == "teleport"

        @scene.add_system
        def move(_):
            gob.x, gob.y = gob.x + vx, gob.y + vy


@pytest.mark.parametrize("how", ["physics", "spline", "rigid", "measured", "teleport"])
@pytest.mark.parametrize(
    ("velocity", "one_way"), [((2, 0), False), ((-1, 20), True), ((5, -20), False), ((0, -3), True)]
)
def test_across_two_moving_platforms_it_moves_once(scene, how, velocity, one_way):
    extra = [OneWay] * one_way
    pair = [block(scene, x, 0, x + 50, 10, *(kind() for kind in extra)) for x in (-50, 0)]
    _, gob, character = hero(scene)
    scene.step()
    for platform in pair:
        drive(scene, platform, how, *velocity)
    scene.step(30)
    assert (gob.x, gob.y) == pytest.approx((30 * velocity[0], 30 * velocity[1]), abs=0.01)
    assert character.on_ground


@pytest.mark.parametrize("how", ["physics", "spline", "measured"])
def test_a_fast_lift_catches_it(scene, how):
    drive(scene, block(scene, -50, 200, 50, 202, OneWay()), how, 0, -60)
    _, gob, _ = hero(scene)
    scene.step(10)
    assert gob.y == pytest.approx(200 - 600)


def test_a_turning_platform_carries_it(scene):
    block(scene, -200, 0, 200, 2, Physics(math.inf, spin=0.002))
    _, gob, character = hero(scene, 100)
    scene.step(100)
    assert character.on_ground
    assert gob.y == pytest.approx((gob.x - 10) * math.tan(0.2), abs=0.1)
    assert gob.x == pytest.approx(100 * math.cos(0.2), abs=2.5)


def test_a_wall_scrapes_it_off_a_platform(scene):
    block(scene, -50, 0, 50, 10, Physics(math.inf, vx=3))
    block(scene, 40, -100, 42, 500)
    _, gob, _ = hero(scene)
    scene.step(50)
    assert gob.x == pytest.approx(30)
    assert gob.y > 10


@pytest.mark.parametrize("speed", [2, 50])
def test_a_moving_wall_pushes_it_and_crushes_it_but_not_through_a_wall(scene, speed):
    floor(scene)
    block(scene, -1020, -300, -20, 0, Physics(math.inf, vx=speed))
    block(scene, 100, -300, 102, 0)
    _, gob, character = hero(scene)
    scene.step(100 // speed)
    assert (gob.x, character.crushed) == (pytest.approx(90), False)
    scene.step(3)
    assert (gob.x, character.crushed) == (pytest.approx(90), True)


def test_a_press_does_not_push_it_through_the_floor(scene):
    block(scene, -100, 0, 100, 2)
    block(scene, -50, -260, 50, -60, Physics(math.inf, vy=7))
    _, gob, character = hero(scene)
    scene.step(6)
    assert (gob.y, character.crushed) == (pytest.approx(0), True)


def test_spawned_a_little_inside_the_floor_it_comes_out_on_top(scene):
    for left in (-55, 9):
        block(scene, left, 0, left + 64, 32)
    _, gob, _ = hero(scene, feet=6)
    scene.step(3)
    assert (gob.x, gob.y) == pytest.approx((0, 0))


def test_it_falls_when_its_ground_goes(scene):
    ground = floor(scene)
    _, gob, character = hero(scene)
    scene.step(2)
    scene.despawn(ground)
    scene.step(10)
    assert (gob.y, character.ground) == (pytest.approx(25), None)


def test_filters_and_other_characters_do_not_block(scene):
    floor(scene)
    block(scene, 50, -100, 60, 0, hv.Filter(2, mask=2))
    one, gob, _ = hero(scene, move=1, vx=4)
    other, _, _ = hero(scene, 100)
    events = record(scene, hv.Collided)
    scene.step(50)
    assert gob.x == pytest.approx(200)
    assert [(e.a, e.b) for e in events if e.a != 1] == [(one, other)]


def test_events_with_the_ground_a_coin_and_a_wall(scene):
    ground, wall = floor(scene), block(scene, 400, -100, 410, 0)
    coin = scene.spawn(Gob(box(2, 2), 200, -20), hv.Outline())
    entity, _, character = hero(scene, feet=-24, speed=90, acceleration=90)
    scene.add(entity, hv.HitPoints(1))
    begun, ended = record(scene, hv.Collided), record(scene, hv.Separated)
    scene.step(30)
    character.move = 1
    scene.step(30)
    assert [(e.a, e.b) for e in begun] == [(ground, entity), (coin, entity), (wall, entity)]
    assert (*begun[0].normal, begun[0].speed) == pytest.approx((0, -1, 4.75))
    assert begun[0].point == pytest.approx((0, 0))
    assert [e.a for e in ended] == [coin]
    assert scene.get(entity, hv.HitPoints).points == 1


def test_a_teleport_hits_nothing_on_the_way(scene):
    floor(scene)
    scene.spawn(Gob(box(10, 10), 200, -20), hv.Outline())
    ball = scene.spawn(Gob(box(10, 10), 300, -20), Physics())
    _, gob, _ = hero(scene)
    scene.step(2)
    events = record(scene, hv.Collided)
    gob.x = 500
    scene.step(2)
    assert (events, gob.x, scene.get(ball, Gob).x) == ([], 500, 300)


def test_a_plain_body_bounces_off_it(scene):
    floor(scene)
    _, gob, _ = hero(scene)
    ball = scene.spawn(Gob(box(4, 4), 200, -20), Physics(vx=-30))
    scene.step(10)
    assert (scene.get(ball, Physics).vx, gob.x) == pytest.approx((30, 0))


@pytest.mark.parametrize("rigid", [False, True])
def test_it_shoves_a_crate_to_a_wall_and_stands_on_it(scene, rigid):
    scene.gravity = (0, 0.5)
    floor(scene)
    block(scene, 200, -300, 210, 0)
    crate = scene.spawn(Gob(box(40, 30), 60, -15), Physics(restitution=0))
    if rigid:
        scene.add(crate, hv.RigidBody())
    _, gob, character = hero(scene, move=1)
    scene.step(150)
    assert (gob.x, scene.get(crate, Gob).x) == pytest.approx((150, 180), abs=1)
    character.jump = True
    scene.step(80)
    assert (gob.y, character.ground) == (pytest.approx(-30, abs=1), crate)


def test_its_weight_tips_a_seesaw(scene):
    pivot = scene.spawn(Gob(box(2, 2), 0, 200), Physics(math.inf), hv.RigidBody(hv.BodyKind.STATIC))
    plank = scene.spawn(Gob(box(300, 10), 0, 5), Physics(20), hv.RigidBody())
    scene.spawn(hv.RevoluteJoint(pivot, b=plank, anchor=(0, 5)))
    _, _, character = hero(scene, 100)
    scene.step(30)
    inertia = 20 * (300**2 + 10**2) / 12
    assert scene.get(plank, Gob).angle == pytest.approx(0.5 * 100 / inertia * 30**2 / 2, rel=0.2)
    assert character.ground == plank


def test_a_velocity_given_to_its_physics_is_swept_too(scene):
    floor(scene)
    block(scene, 30, -100, 32, 0)
    entity, gob, _ = hero(scene)
    scene.step()
    scene.get(entity, Physics).vx = 100
    scene.step(3)
    assert gob.x == pytest.approx(20)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (Physics, "entity 1: Physics.mass .* set Character.mass"),
        (lambda: Physics(math.inf, motion=False), "entity 1: Physics.motion"),
        (hv.RigidBody, "entity 1: .* remove its RigidBody"),
    ],
)
def test_a_second_way_of_moving_is_refused(scene, extra, message):
    scene.spawn(Gob(box(5, 5)), Character(), extra())
    with pytest.raises(ValueError, match=message):
        scene.step()


def test_a_bad_value_is_refused_before_it_moves(scene):
    _, gob, character = hero(scene)
    character.move = math.nan
    with pytest.raises(ValueError, match=r"entity 1: Character\.move"):
        scene.step()
    assert gob.y == 0


def rough_room(scene, chance):
    """A closed room with thin walls, littered with triangles. Gives all that is solid in it."""
    walls = [
        block(scene, -202, -302, 202, -300),
        block(scene, -202, 0, 202, 2),
        block(scene, -202, -300, -200, 0),
        block(scene, 200, -300, 202, 0),
    ]
    for _ in range(10):
        x, y = chance.uniform(-200, 200), chance.uniform(-120, 20)
        corners = [(x + chance.uniform(-50, 50), y + chance.uniform(-50, 50)) for _ in range(3)]
        walls.append(polygon(scene, corners))
    return shapely.union_all([scene.outline(wall) for wall in walls])


def fidget(chance, character):
    if chance.random() < 0.1:
        character.move, character.jump = chance.uniform(-1.5, 1.5), chance.random() < 0.4


@pytest.mark.parametrize(("seed", "rams"), [(0, 0), (1, 0), (2, 3), (3, 3)])
def test_random_play_never_enters_a_still_wall(scene, seed, rams):
    chance = random.Random(seed)
    solid = rough_room(scene, chance)
    for _ in range(rams):
        path = [(chance.uniform(-200, 200), chance.uniform(-280, 0)) for _ in range(3)]
        block(scene, 0, 0, 100, 10, hv.Spline(path, speed=8, end=hv.End.REVERSE))
    crowd = [hero(scene, x, -250, speed=chance.choice([3, 9, 60])) for x in range(-180, 181, 40)]
    for _ in range(150):
        for _, _, character in crowd:
            fidget(chance, character)
        scene.step()
        for _, gob, _ in crowd:
            body = shapely.box(gob.x - 10, gob.y - HEIGHT, gob.x + 10, gob.y)
            assert not solid.intersects(body.buffer(-1e-4))
            assert abs(gob.x) < 200
            assert -300 < gob.y < 1e-4


def test_a_restored_game_goes_on_alike(scene):
    rough_room(scene, random.Random(1))
    block(scene, -150, -200, 50, -195, OneWay(), Physics(math.inf, vx=0.5))
    entity, _, _ = hero(scene, 0, -210)
    scene.add_system(lambda world: fidget(world.random, world.get(entity, Character)))
    for _ in range(6):
        saved = scene.snapshot()
        scene.step(17)
        unbroken = scene.state_hash()
        scene.restore(saved)
        scene.step(17)
        assert scene.state_hash() == unbroken


def test_a_field_written_between_steps_counts_at_once(scene):
    floor(scene)
    entity, gob, character = hero(scene, acceleration=100, air_acceleration=100, move=1)
    scene.step(3)
    character.speed = 10
    scene.step()
    assert gob.x == pytest.approx(3 * 4 + 10)
    scene.add(entity, Character(1, acceleration=100, air_acceleration=100, move=-1))
    scene.step(2)
    assert gob.x == pytest.approx(22 - 2)


def test_a_platform_that_gains_or_loses_one_way_changes_its_role(scene):
    floor(scene)
    ledge = block(scene, -50, -70, 50, -60)
    _, gob, character = hero(scene, jump=True)
    assert apex(scene, gob) == pytest.approx(60 - HEIGHT)
    scene.add(ledge, OneWay())
    character.vy, character.jump = -9.0, False
    scene.step(60)
    assert (character.ground, gob.y) == (ledge, pytest.approx(-70))
    scene.remove(ledge, OneWay)
    character.drop = True
    scene.step(10)
    assert gob.y == pytest.approx(-70)


@pytest.mark.parametrize("speed", [3, 60, 70, 5000])
def test_a_thin_wall_stops_it_however_far_a_step_goes(scene, speed):
    floor(scene)
    block(scene, 900, -100, 901, 0)
    _, gob, _ = hero(scene, speed=speed, acceleration=speed, move=1)
    scene.step(900 // speed + 2)
    assert gob.x == pytest.approx(900 - WIDTH / 2)
