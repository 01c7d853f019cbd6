"""Ladders, air jumps, walls, solid characters, and ramps of one-way tiles."""

import math

import pytest
from pytest import approx

import ecs_hyperview as hv


def block(scene, left, top, right, bottom, *extra):
    gob = hv.Gob(None, left, top, width=right - left, height=bottom - top, anchor=(0, 0))
    return scene.spawn(gob, *(extra or [hv.Physics(math.inf)]))


def hero(scene, x=0.0, feet=0.0, **fields):
    gob, character = hv.Gob(hv.box(20, 30), x, feet, anchor=(0.5, 1)), hv.Character(**fields)
    scene.spawn(gob, character)
    return gob, character


def press(scene, character, steps):
    character.jump = False
    scene.step()
    character.jump = True
    scene.step(steps)


@pytest.fixture
def floor(scene):
    return block(scene, -1000, 0, 1000, 50)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("start", [-40, -41, -42, -40.5])
def test_it_stays_on_a_ramp_of_one_way_tiles(scene, floor, start, side):
    for n in range(8):
        gob = hv.Gob(hv.box(32, 32), side * (32 * n + 16), -32 * n - 16, flip_x=side < 0)
        ramp = hv.Outline([(0, 32), (32, 0), (32, 32)])
        scene.spawn(gob, ramp, hv.Physics(math.inf), hv.OneWay())
    gob, character = hero(scene, side * start, speed=3, acceleration=3, air_acceleration=3)
    character.move = side
    for _ in range(85):
        scene.step()
        assert character.on_ground
        assert gob.y == approx(min(0, -(side * gob.x + 10)), abs=1e-4)


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
def test_each_air_jump_adds_a_jumps_height_and_landing_renews_them(scene, floor, air_jumps):
    gob, character = hero(scene, jump_height=100, air_jumps=air_jumps)
    for _ in range(2):
        highest = 0
        for _ in range(4):
            press(scene, character, 19)  # The top of a jump is 20 steps up.
            highest = min(highest, gob.y)
            if character.on_ground or character.vy > 0:
                break
        assert highest == approx(-100 * (1 + air_jumps), abs=1 + air_jumps)
        character.jump = False
        scene.step(90)


def test_it_slides_slowly_only_while_pressing_on_a_wall(scene):
    block(scene, 10, -1000, 50, 5000)
    gob, character = hero(scene, wall_slide=2)
    scene.step(20)
    assert (character.vy, character.wall) == (10, 1)
    character.move, before = 1, gob.y
    scene.step(10)
    assert gob.y - before == approx(20)


def test_wall_jumps_climb_a_shaft(scene, floor):
    for left in (-90, 40):
        block(scene, left, -5000, left + 50, 0)
    gob, character = hero(scene, wall_jump=5, move=1)
    scene.step(20)
    press(scene, character, 15)
    for side in (1, -1, 1):
        assert character.wall == side
        character.move = -side
        press(scene, character, 1)
        assert character.vx == -5 * side
        scene.step(16)
    assert gob.y < -3 * 90


@pytest.fixture(params=["one piece", "tiles", "under a platform"])
def ladder(request, scene, floor):
    size = 20 if request.param == "tiles" else 100
    for top in range(-100, 0, size):
        block(scene, -8, top, 8, top + size, hv.Ladder())
    if request.param == "under a platform":
        block(scene, -50, -100, 50, -90, hv.Physics(math.inf), hv.OneWay())


def test_it_climbs_hangs_stands_on_top_and_comes_down(scene, ladder):
    gob, character = hero(scene, climb=-1, climb_speed=3)
    scene.step(10)
    character.climb = 0
    scene.step(30)
    assert (gob.y, character.on_ladder, character.on_ground) == (approx(-30), True, False)
    character.climb = -1
    scene.step(60)
    assert (gob.y, character.on_ladder, character.on_ground) == (approx(-100), False, True)
    character.climb = 1
    scene.step(10)
    assert gob.y == approx(-70)
    scene.step(40)
    assert (gob.y, character.on_ladder, character.on_ground) == (approx(0), False, True)


@pytest.mark.parametrize("way", ["jump", "move"])
def test_it_leaves_a_ladder_and_falls_past_its_rungs(scene, ladder, way):
    gob, character = hero(scene, climb=-1, jump_height=10)
    scene.step(20)
    character.climb = 0
    setattr(character, way, 1)
    scene.step(60)
    assert (gob.y, character.on_ladder) == (approx(0), False)


def test_it_walks_past_a_ladder_and_climbs_nothing_else(scene, ladder):
    gob, character = hero(scene, -50, move=1)
    scene.step(40)
    character.climb, character.move = -1, 0
    scene.step(20)
    assert gob.x > 50
    assert gob.y == approx(0)


@pytest.mark.parametrize(("solid", "gap"), [((True, True), 20), ((True, False), None)])
def test_only_solid_characters_block_each_other(scene, floor, solid, gap):
    (left, _), (right, _) = (
        hero(scene, -x, move=x / 50, solid=it) for x, it in zip((50, -50), solid, strict=True)
    )
    scene.step(60)
    assert right.x - left.x == approx(gap) if gap else left.x > right.x + 100


@pytest.mark.parametrize("order", [1, -1])
def test_a_stack_of_characters_walks_and_jumps_as_one(scene, floor, order):
    stack = [hero(scene, 0, feet, solid=True) for feet in (0, -30, -60)[::order]][::order]
    scene.step(3)
    carrier = stack[0][1]
    carrier.move, carrier.jump, highest = 1, True, 0
    for _ in range(60):
        scene.step()
        (x, y), highest = (stack[0][0].x, stack[0][0].y), min(highest, stack[0][0].y)
        assert [(gob.x, gob.y) for gob, _ in stack[1:]] == [approx((x, y - up)) for up in (30, 60)]
    assert (highest, x > 200) == (approx(-96, abs=0.1), True)


def test_it_goes_on_from_a_save_half_way_up_a_ladder(scene, ladder):
    hero(scene, climb=-1, air_jumps=1)
    scene.step(10)
    fresh = hv.Scene()
    fresh.restore(scene.snapshot())
    for each in (scene, fresh):
        each.step(50)
    assert fresh.state_hash() == scene.state_hash()
