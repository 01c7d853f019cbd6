"""Top-down movement."""

import heapq
import math
import random

import pytest
from rigid import crate, place
from rocks import block, overlapping, record, velocity

import ecs_hyperview as hv
from ecs_hyperview.testing import step_until

TILE = 32


def walker(scene, x, y, *extra, size=None, radius=8, **fields):
    """A disc, or with `size` a square. Returns the entity and its Walker."""
    shape = [hv.Gob(hv.box(size, size), x, y)] if size else [hv.Gob(None, x, y)]
    shape += [] if size else [hv.Outline(radius=radius)]
    return scene.spawn(*shape, legs := hv.Walker(**fields), *extra), legs


def level_of(scene, *rows):
    return hv.build_level(scene, list(rows), {"#": hv.box(TILE, TILE)}, solid="#")


def middle(column, row):
    return (column + 0.5) * TILE, (row + 0.5) * TILE


def arrive(scene, entity, goal, limit):
    """Returns the length of its way."""
    length = 0
    for _ in range(limit):
        before = place(scene, entity)
        scene.step()
        length += math.dist(before, place(scene, entity))
        if math.dist(place(scene, entity), goal) < 1e-6:
            return length
    raise AssertionError(f"it is at {place(scene, entity)}, not {goal}")


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ((1, 0), (3, 0)),
        ((1, -1), (4.5**0.5, -(4.5**0.5))),
        ((30, 40), (1.8, 2.4)),
        ((0, 0.5), (0, 1.5)),
    ],
)
def test_it_is_no_faster_diagonally_and_ignores_gravity(scene, move, expected):
    scene.gravity = (0, 1)
    hero, legs = walker(scene, 0, 0, move=move)
    scene.step(3)
    x, y = place(scene, hero)
    scene.step(10)
    assert place(scene, hero) == pytest.approx((x + 10 * expected[0], y + 10 * expected[1]))
    legs.move = (0, 0)
    scene.step(3)
    assert velocity(scene, hero) == pytest.approx((0, 0))


@pytest.mark.parametrize("size", [None, 16])
def test_it_slides_along_separate_tiles_with_no_bounce_and_no_damage(scene, size):
    for i in range(20):
        block(scene, 32 * i, 24, 32, 32, mass=math.inf)
    hero, _ = walker(scene, 0, -5, hv.HitPoints(10), hv.Physics(5), size=size, move=(1, 1))
    scene.step(20)
    x, _ = place(scene, hero)
    scene.step(100)
    assert place(scene, hero) == pytest.approx((x + 100 * 4.5**0.5, 0), abs=1e-3)
    assert scene.get(hero, hv.HitPoints).points == 10


@pytest.mark.parametrize("off", [-8, -3.3, 0, 0.01, 7.5])
@pytest.mark.parametrize(("size", "radius"), [(32, 0), (28, 0), (None, 16)])
@pytest.mark.parametrize("way", [(0, 1), (0, -1), (1, 0), (-1, 0)])
def test_it_slips_through_a_door_one_tile_wide(scene, off, size, radius, way):
    rows = [".....", ".....", "##.##", ".....", "....."]
    level_of(scene, *(rows if way[1] else map("".join, zip(*rows, strict=True))))
    x, y = 80 - 50 * way[0] + off * way[1], 80 - 50 * way[1] + off * way[0]
    hero, _ = walker(scene, x, y, size=size, radius=radius, move=way)
    for _ in range(50):
        before = place(scene, hero)
        scene.step()
        assert math.dist(before, place(scene, hero)) <= 3 + 1e-6
    x, y = place(scene, hero)
    assert (x - 80) * way[0] + (y - 80) * way[1] > 40


@pytest.mark.parametrize("off", [-7, -1, 0.4, 5])
def test_a_round_traced_walker_slips_through_a_door_of_its_own_width(scene, off):
    level_of(scene, ".....", ".....", "##.##", ".....")
    gob = hv.Gob(hv.disc(TILE / 2), 80 + off, 25)
    scene.spawn(gob, hv.Outline(), hv.Walker(move=(0, 1)))
    scene.step(50)
    assert gob.y > 4 * TILE


@pytest.mark.parametrize(("off", "slip"), [(9, 8), (3, 0)])
def test_it_stops_at_a_wall_that_it_meets_more_squarely(scene, off, slip):
    level_of(scene, ".....", ".....", "##.##")
    hero, _ = walker(scene, 80 + off, 20, size=32, move=(0, 1), slip=slip)
    scene.step(40)
    assert place(scene, hero) == pytest.approx((80 + off, 48), abs=1e-4)


def test_a_push_knocks_it_back_and_it_recovers(scene):
    hero, _ = walker(scene, 0, 0, hv.Physics(2))
    scene.push(hero, 20, 0)
    scene.step(20)
    assert place(scene, hero) == pytest.approx((sum(range(10)), 0))


def test_a_knock_never_takes_it_through_a_wall_but_does_hurt(scene):
    block(scene, 100, 0, 1, 100, mass=math.inf)
    hero, _ = walker(scene, 0, 0, hv.HitPoints(1e6))
    scene.push(hero, 501, 0)
    scene.step(5)
    assert place(scene, hero) == pytest.approx((91.5, 0), abs=1e-4)
    assert 1e6 - scene.get(hero, hv.HitPoints).points == pytest.approx(500**2 / 2)


@pytest.mark.parametrize("rigid", [False, True])
def test_it_shoves_a_crate_and_harms_neither(scene, rigid):
    box = crate(scene, 40, 0) if rigid else block(scene, 40, 0, 20, 20, drag=0.1)
    scene.add(box, hv.HitPoints(1))
    walker(scene, 0, 0, hv.HitPoints(1), size=16, move=(1, 0))
    hurt = record(scene, hv.Damaged)
    scene.step(40)
    assert place(scene, box)[0] > 80
    assert hurt == []


def test_walkers_on_one_spot_are_pushed_apart(scene):
    crowd = [walker(scene, 0, 0)[0] for _ in range(12)]
    scene.step(60)
    assert overlapping(scene, crowd, least_area=1) == set()


def test_with_no_level_it_goes_straight_and_ends_on_its_point(scene):
    hero, _ = walker(scene, 0, 0, goal=(60, 80), move=(-1, 0), speed=7)
    assert arrive(scene, hero, (60, 80), 30) == pytest.approx(100)
    scene.step(10)
    assert place(scene, hero) == pytest.approx((60, 80))


def test_it_touches_its_goal_or_stops_short_and_stands_once_that_is_gone(scene):
    hero, _ = walker(scene, 0, 0, hv.Physics(1000))
    biter, _ = walker(scene, 100, 0, goal=hero)
    archer, _ = walker(scene, 0, 200, goal=hero, stop_distance=80)
    events = record(scene, hv.Collided)
    scene.step(60)
    assert [(event.a, event.b) for event in events] == [(hero, biter)]
    assert math.dist(place(scene, archer), place(scene, hero)) == pytest.approx(80, abs=0.1)
    scene.despawn(hero)
    scene.step(10)
    assert velocity(scene, biter) == (0, 0)


def shortest(rows, start, goal):
    """In cells, by steps along and across the rows that cut no corner; None if there is no way."""
    queue, done = [(0.0, start)], set()
    while queue:
        length, (x, y) = heapq.heappop(queue)
        if (x, y) == goal:
            return length
        if (x, y) not in done:
            done.add((x, y))
            for i, j in ((x + a, y + b) for a in (-1, 0, 1) for b in (-1, 0, 1)):
                if "#" not in (rows[j][i], rows[y][i], rows[j][x]):
                    heapq.heappush(queue, (length + math.hypot(i - x, j - y), (i, j)))
    return None


@pytest.mark.parametrize("seed", range(12))
def test_it_takes_a_shortest_way_or_goes_to_the_nearest_cell_if_there_is_none(scene, seed):
    chance, inner = random.Random(seed), range(1, 13)
    rows = [
        "".join(".#"[x not in inner or y not in inner or chance.random() < 0.3] for x in range(14))
        for y in range(14)
    ]
    level_of(scene, *rows)
    spots = [(x, y) for y in inner for x in inner if rows[y][x] == "."]
    start, goal = chance.choice(spots[:15]), chance.choice(spots[-15:])
    hero, _ = walker(scene, *middle(*start), goal=middle(*goal), size=[None, 20, 32][seed % 3])
    if (cells := shortest(rows, start, goal)) is None:
        scene.step(400)
        nearest = min(math.dist(it, goal) for it in spots if shortest(rows, start, it) is not None)
        assert math.dist(place(scene, hero), middle(*goal)) <= nearest * TILE + 1e-3
    else:
        assert arrive(scene, hero, middle(*goal), int(cells * 20)) <= 1.05 * cells * TILE


def test_it_finds_a_new_way_when_a_tile_changes(scene):
    level = level_of(scene, "#######", "#..#..#", "#..#..#", "#..#..#", "#######")
    hero, _ = walker(scene, *middle(1, 1), goal=middle(5, 1))
    scene.step(40)
    assert math.dist(place(scene, hero), middle(5, 1)) == pytest.approx(2.5 * TILE + 8, abs=0.1)
    level.set_tile(*middle(3, 3), None)
    scene.step(12)
    assert place(scene, hero)[1] > 60
    level.set_tile(*middle(3, 3), "#")
    level.set_tile(*middle(3, 1), None)
    arrive(scene, hero, middle(5, 1), 60)


def chase(scene, count=30):
    shut, door = "#.....#" + "." * 12 + "#", "#" + "." * 18 + "#"
    level = level_of(scene, "#" * 20, shut, shut, door, shut, shut, "#" * 20)
    hero, _ = walker(scene, *middle(17, 3), hv.Physics(1e6))
    spots = [(44 + 26 * (i % 6), 44 + 30 * (i // 6)) for i in range(count)]
    return (
        level,
        hero,
        [walker(scene, *at, goal=hero, size=[None, 14][n % 2])[0] for n, at in enumerate(spots)],
    )


def test_a_crowd_all_gets_through_one_door(scene):
    _, hero, crowd = chase(scene)
    step_until(scene, lambda: min(place(scene, entity)[0] for entity in crowd) > 7 * TILE, 500)
    assert overlapping(scene, [hero, *crowd], least_area=2) == set()


def test_a_chase_goes_on_bit_for_bit_after_a_rewind_or_a_load(scene, tmp_path):
    level, _, _ = chase(scene)
    scene.step(30)
    level.set_tile(*middle(6, 1), None)
    scene.step(10)
    saved = scene.snapshot()
    scene.save(tmp_path / "chase.json")
    scene.step(60)
    expected = scene.state_hash()
    level.set_tile(*middle(6, 5), None)
    scene.step(5)
    scene.restore(saved)
    with hv.Scene() as other:
        other.load(tmp_path / "chase.json")
        for each in (scene, other):
            each.step(60)
            assert each.state_hash() == expected


@pytest.mark.parametrize(
    ("field", "value"), [("move", (math.nan, 0)), ("move", 1), ("goal", "hero"), ("speed", -1)]
)
def test_a_bad_value_is_named_and_the_scene_goes_on_once_it_is_mended(scene, field, value):
    hero, legs = walker(scene, 0, 0, move=(1, 0), acceleration=3)
    scene.step()
    before = getattr(legs, field)
    setattr(legs, field, value)
    with pytest.raises(ValueError, match=f"entity {hero}: Walker.{field}"):
        scene.step()
    setattr(legs, field, before)
    scene.step()
    assert place(scene, hero) == (6, 0)


def test_far_places_and_goals_outside_the_level_are_harmless(scene):
    level_of(scene, "...", ".#.", "...")
    inside, _ = walker(scene, *middle(0, 1), goal=(1e30, 48))
    outside, _ = walker(scene, -100, 16, goal=middle(2, 0))
    walled_in, _ = walker(scene, *middle(1, 1), goal=middle(1, 2))
    scene.spawn(hv.Walker(move=(1, 0)))
    scene.step(100)
    assert place(scene, inside)[0] > 100
    assert place(scene, outside) == pytest.approx(middle(2, 0))
    assert place(scene, walled_in) == pytest.approx(middle(1, 2))


def test_it_is_stopped_by_terrain_and_walks_through_what_is_carved(scene):
    ground = scene.spawn(hv.Gob(hv.box(20, 200), 60, 0), hv.Terrain())
    hero, _ = walker(scene, 0, 0, move=(1, 0))
    scene.step(40)
    assert place(scene, hero) == pytest.approx((42, 0), abs=0.01)
    hv.carve(scene, ground, 60, 0, 20)
    scene.step(40)
    assert place(scene, hero)[0] > 100
