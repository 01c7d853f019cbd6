"""Walkers that pass each other, and find their way round spawned walls."""

import cmath
import itertools
import math
import random

import pytest
import shapely
from rocks import record

import ecs_hyperview as hv
from ecs_hyperview.systems.walkers.resource import Walkers
from ecs_hyperview.testing import step_until

SPEED, RADIUS = 2, 7


class Unit:
    def __init__(self, scene, x, y, goal=None, radius=RADIUS, speed=SPEED, **fields):
        self.gob, self.legs = hv.Gob(None, x, y), hv.Walker(speed, goal=goal, **fields)
        self.entity = scene.spawn(self.gob, hv.Outline(radius=radius), self.legs)

    def off(self, point=None):
        return math.dist((self.gob.x, self.gob.y), point or self.legs.goal)


def wall(scene, x, y, width, height, *more, **fields):
    gob = hv.Gob(None, x, y, width=width, height=height, **fields)
    return scene.spawn(gob, hv.Physics(math.inf), *more)


def door(scene, gap, thick=20, at=0):
    """In a wall along x = 300, which reaches 3,000 pixels to each side."""
    for side in (-1, 1):
        wall(scene, 300, at + side * (gap / 2 + 1500), thick, 3000)


def all_arrive(scene, units, limit):
    step_until(scene, lambda: all(unit.off() < 1 for unit in units), int(limit))


@pytest.mark.parametrize("goal", [(400, 0), (0, -400), (240, 320)])
def test_two_who_meet_pass_without_touching(scene, goal):
    hits = record(scene, hv.Collided)
    all_arrive(scene, [Unit(scene, 0, 0, goal), Unit(scene, *goal, (0, 0))], 1.1 * 400 / SPEED)
    assert hits == []


@pytest.mark.parametrize("standing", [1, 9])
def test_it_goes_round_those_who_stand(scene, standing):
    places = [(150, 15 * (n - standing // 2)) for n in range(standing)]
    idle = [Unit(scene, *place) for place in places]
    all_arrive(scene, [Unit(scene, 0, 0, (300, 0))], 260)
    assert max(unit.off(place) for unit, place in zip(idle, places, strict=True)) < 0.1


def test_it_bumps_into_one_on_its_goal_or_if_it_does_not_avoid(scene):
    hits = record(scene, hv.Collided)
    pairs = [
        (Unit(scene, 0, 0, (100, 0)), Unit(scene, 100, 0)),
        (Unit(scene, 0, 200, (300, 200), avoid=False), Unit(scene, 100, 200)),
    ]
    scene.step(50)
    assert {(hit.a, hit.b) for hit in hits} == {(a.entity, b.entity) for a, b in pairs}


@pytest.mark.parametrize("degrees", [180, 135, 90, 60])
@pytest.mark.parametrize(
    ("radius", "speed", "spacing"), [(7, 2, 28), (7, 2, 20), (8, 3, 24), (11, 2.5, 31)]
)
def test_two_streams_of_100_cross_in_half_as_long_again_as_one_alone(
    scene, degrees, radius, speed, spacing
):
    units, hits = [], record(scene, hv.Collided)
    way = 10 * spacing * max(2.5, 1.1 + 1.1 / math.tan(math.radians(degrees / 2)))
    for heading in 1, cmath.rect(1, math.radians(degrees)):
        for a, b in itertools.product(range(10), repeat=2):
            start = heading * (spacing * complex(a - 4.5, b - 4.5) - way / 2)
            end = start + heading * way
            units.append(Unit(scene, start.real, start.imag, (end.real, end.imag), radius, speed))
    all_arrive(scene, units, 1.5 * way / speed)
    assert len(hits) < 5


@pytest.mark.parametrize("buildings", [False, True])
def test_haulers_going_both_ways_deliver_most_of_what_they_could(scene, buildings):
    ends, reach, steps, trips = [(0, 0), (600, 0)], 40, 900, 0
    goals = [wall(scene, *end, 48, 48) for end in ends] if buildings else ends
    spots = list(itertools.product(range(60, 540, 20), range(-80, 80, 20)))
    units = [Unit(scene, *at, goals[n % 2]) for n, at in enumerate(spots[:150])]
    for _ in range(steps):
        scene.step()
        for unit in units:
            end = goals.index(unit.legs.goal)
            if unit.off(ends[end]) < reach:
                unit.legs.goal, trips = goals[1 - end], trips + 1
    assert trips > 2 / 3 * len(units) * steps * SPEED / (600 - 2 * reach)


@pytest.mark.parametrize("rows", [2, 6])
@pytest.mark.parametrize(("gap", "thick"), [(20, 20), (16, 64), (32, 96)])
def test_they_take_turns_at_a_door(scene, gap, thick, rows):
    door(scene, gap, thick)
    units = []
    for x, y in itertools.product(range(0, 24 * rows, 24), range(-48, 49, 24)):
        units += [Unit(scene, 174 - x, y, (674 - x, y)), Unit(scene, 426 + x, y, (x - 74, y))]
    all_arrive(scene, units, 500 + 25 * len(units))


@pytest.mark.parametrize("radius", [None, 8])
def test_a_crowd_files_through_a_door_of_just_its_own_width(scene, radius):
    door(scene, 16, 32)
    units = [Unit(scene, 150 + 24 * (n // 4), 24 * (n % 4) - 40, radius=radius) for n in range(12)]
    for unit in units:
        unit.gob.width = unit.gob.height = 16
        unit.legs.goal = unit.gob.x + 300, unit.gob.y
    all_arrive(scene, units, 900 if radius else 2400)


def test_a_hauler_gets_out_of_a_dead_end_against_those_who_go_in(scene):
    door(scene, 18, 200)
    leaving = Unit(scene, 380, 0)
    for n in range(8):
        Unit(scene, 340 - 20 * n, 0, (390, 0))
    scene.step(60)
    leaving.legs.goal = 0, 0
    all_arrive(scene, [leaving], 900)


def test_a_throng_round_its_foe_shoves_no_guard_and_does_not_overlap(scene):
    foe = Unit(scene, 0, 0)
    places = [
        (34 * math.cos(n * math.tau / 12), 34 * math.sin(n * math.tau / 12)) for n in range(12)
    ]
    guards = [Unit(scene, *place) for place in places]
    throng = [Unit(scene, 80 + 20 * (n // 8), 20 * (n % 8) - 70, foe.entity) for n in range(48)]
    scene.step(700)
    assert max(unit.off(place) for unit, place in zip(guards, places, strict=True)) < 0.5
    centres = [(unit.gob.x, unit.gob.y) for unit in throng]
    assert min(math.dist(a, b) for a, b in itertools.combinations(centres, 2)) > 2 * RADIUS - 0.01


@pytest.mark.parametrize("chases", [False, True])
def test_one_who_stands_in_the_only_door_is_shoved_out_of_it_and_no_farther(scene, chases):
    door(scene, 20)
    idle, foe = Unit(scene, 300, 0), scene.spawn(hv.Gob(None, 420, 0))
    unit = Unit(scene, 200, 0, foe if chases else (420, 0))
    step_until(scene, lambda: unit.off((420, 0)) < 1, 1200)
    assert idle.off((300, 0)) < 60


def test_those_behind_push_nobody_past_its_stop_distance(scene):
    foe = Unit(scene, 0, 0)
    archers = [
        Unit(scene, 150 + 20 * (n // 8), 20 * (n % 8) - 70, foe.entity, stop_distance=70)
        for n in range(80)
    ]
    scene.step(500)
    assert min(unit.off((0, 0)) for unit in archers) > 70 - RADIUS


def test_one_that_is_shut_in_costs_no_search_of_the_whole_map(scene):
    for x, y, *size in (0, 50, 110, 10), (0, -50, 110, 10), (50, 0, 10, 90), (-50, 0, 10, 90):
        wall(scene, x, y, *size)
    wall(scene, 9000, 9000, 10, 10)
    unit = Unit(scene, -30, 20, (600, 0))
    scene.step(3)
    assert scene.resource(Walkers).save_state()["search"] is None
    scene.step(100)
    assert unit.off() == pytest.approx(600 - 45 + RADIUS, abs=0.5)


@pytest.mark.parametrize("at", [0, 3.3, 11, 21.7])
@pytest.mark.parametrize("thick", [2, 90])
def test_it_finds_a_gap_that_it_only_just_fits(scene, at, thick):
    door(scene, 2 * RADIUS + 0.5, thick, 100 + at)
    all_arrive(scene, [Unit(scene, 150, 0, (450, 0))], 260)


def test_a_wide_walker_takes_the_wide_door(scene):
    rows = ["#########", "#...#...#", "#.......#", "#...#...#", *["#.......#"] * 2, "#########"]
    hv.build_level(scene, rows, {"#": hv.box(16, 16)}, solid="#")
    wide, slim = Unit(scene, 40, 40, (104, 40), 12), Unit(scene, 104, 20.5, (24, 24), 4)
    lowest = 0
    for _ in range(120):
        scene.step()
        lowest = max(lowest, wide.gob.y)
    assert (wide.off(), slim.off()) == pytest.approx((0, 0), abs=0.01)
    assert lowest >= 64 + 12 - 0.01


@pytest.mark.parametrize("seed", range(10))
def test_among_turned_walls_it_ends_at_the_nearest_place_that_it_can_reach(scene, seed):
    chance = random.Random(seed)
    walls = [
        wall(scene, *(chance.uniform(*span) for span in [(120, 480), (-150, 150)] + [(8, 110)] * 2))
        for _ in range(16)
    ]
    for entity in walls:
        scene.get(entity, hv.Gob).angle = chance.uniform(0, 3)
    blocked = shapely.union_all([scene.outline(entity) for entity in walls]).buffer(RADIUS)
    free = shapely.get_parts(shapely.box(-500, -500, 1000, 500) - blocked)
    unit = Unit(scene, 0, 0, (350, 0))
    scene.step(700)
    assert unit.off() <= max(free, key=shapely.area).distance(shapely.Point(350, 0)) + 8


def test_it_notices_a_wall_that_comes_and_goes_and_one_that_lets_it_through(scene):
    door(scene, 40)
    wall(scene, 100, 0, 10, 9000, hv.Filter(mask=0))
    unit = Unit(scene, 0, 0, (600, 0))
    scene.step(20)
    for x, y, *size in (600, 50, 120, 10), (600, -50, 120, 10), (655, 0, 10, 100):
        wall(scene, x, y, *size)
    gate = wall(scene, 545, 0, 10, 100)
    scene.step(500)
    assert unit.off() == pytest.approx(55 + RADIUS, abs=0.5)
    scene.despawn(gate)
    all_arrive(scene, [unit], 120)


def test_it_walks_up_to_a_building_that_is_its_goal(scene):
    depot, hits = wall(scene, 400, 0, 100, 100), record(scene, hv.Collided)
    wall(scene, 200, 0, 20, 200)
    unit = Unit(scene, 0, 0, depot)
    scene.step(260)
    assert (depot, unit.entity) in {(hit.a, hit.b) for hit in hits}


def test_it_keeps_inside_a_level_that_has_no_border(scene):
    hv.build_level(scene, [".#."] * 8 + ["..."], {"#": hv.box(32, 32)}, solid="#")
    unit, highest = Unit(scene, 16, 16, (80, 16)), 16
    for _ in range(300):
        scene.step()
        highest = min(highest, unit.gob.y)
    assert (unit.off(), highest) == pytest.approx((0, 16), abs=0.01)


@pytest.mark.parametrize("x", [500, 420])
def test_a_group_marches_to_spots_of_their_own_clear_of_the_walls(scene, x):
    block = scene.outline(wall(scene, 420, 0, 90, 90))
    units = [Unit(scene, 20 * (n % 8), 20 * (n // 8)) for n in range(60)]
    scene.march([unit.entity for unit in units] + [scene.spawn(hv.Gob()), 10**6], x, 0)
    goals = [unit.legs.goal for unit in units]
    assert min(math.dist(a, b) for a, b in itertools.combinations(goals, 2)) > 2 * RADIUS
    assert shapely.distance(block, shapely.points(goals)).min() >= RADIUS - 0.01
    assert max(math.dist(goal, (x, 0)) for goal in goals) < 180
    all_arrive(scene, units, 600)
    scene.march([], 0, 0)
    with pytest.raises(ValueError, match="march"):
        scene.march([units[0].entity], math.nan, 0)


def test_searches_that_span_steps_go_on_bit_for_bit_from_any_step(scene, tmp_path):
    chance = random.Random(1)
    rock = [[chance.random() < 0.25 for _ in range(90)] for _ in range(90)]
    hv.build_level(scene, rock, {True: hv.box(32, 32)}, solid=True)
    spots = [(32 * x + 16, 32 * y + 16) for y in range(90) for x in range(90) if not rock[y][x]]
    spots = chance.sample(spots, 120)
    for start, goal in zip(spots[::2], spots[1::2], strict=True):
        Unit(scene, *start, goal)

    def play(world, steps):
        for _ in range(steps):
            world.step()
            if world.steps % 3 == 0:
                hv.loaded_levels(world)[0].set_tile(world.steps * 96, 1400, None)
                wall(world, 1000, world.steps * 90, 50, 50)

    snapshots, searching = [], 0
    for _ in range(7):
        play(scene, 1)
        snapshots.append(scene.snapshot())
        searching += scene.resource(Walkers).save_state()["search"] is not None
    scene.save(tmp_path / "crowd.json")
    play(scene, 13)
    expected = scene.state_hash()
    assert searching > 3
    for snapshot in snapshots[1::2]:
        scene.restore(snapshot)
        play(scene, 20 - scene.steps)
        assert scene.state_hash() == expected
    with hv.Scene() as other:
        other.load(tmp_path / "crowd.json")
        play(other, 13)
        assert other.state_hash() == expected


def test_routes_that_point_nowhere_are_refused(scene):
    wall(scene, 100, 0, 20, 100)
    Unit(scene, 0, 0, (200, 0))
    scene.step()
    walkers = scene.resource(Walkers)
    state = walkers.save_state()
    with pytest.raises(ValueError, match="routes"):
        walkers.load_state(state | {"waypoints": state["waypoints"][:0]})
