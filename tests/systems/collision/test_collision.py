import math
from dataclasses import dataclass
from random import Random

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rocks import block, overlapping, record, rock

import ecs_hyperview as hv


@dataclass
class Shot:
    pass


@dataclass
class Target:
    pass


def sensor(scene, x, y, *more, size=10, **physics):
    moving = [hv.Physics(0, **physics)] if physics else []
    return scene.spawn(hv.Gob(hv.box(size, size), x, y), hv.Outline(), *moving, *more)


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_contacts_agree_with_trying_every_pair(seed):
    random, scene = Random(seed), hv.Scene()
    touching, entities = set(), []
    scene.on(hv.Collided, lambda event: touching.add((event.a, event.b)))
    scene.on(hv.Separated, lambda event: touching.remove((event.a, event.b)))
    for _ in range(5):
        for _ in range(6):
            gob = hv.Gob(None, random.uniform(0, 150), random.uniform(0, 150), width=50, height=50)
            entities.append(scene.spawn(gob, rock(random, 50, dents=0.8)))
        scene.despawn(entities.pop(random.randrange(len(entities))))
        for entity in random.sample(entities, 4):
            field = random.choice(["x", "angle", "scale", "flip_y"])
            value = {"x": 150, "angle": 6, "scale": 2, "flip_y": 0}[field] * random.random()
            setattr(scene.get(entity, hv.Gob), field, value if value else True)
        scene.step()
        assert touching == overlapping(scene, entities, least_area=0)


def test_boxes_side_by_side_do_not_touch(scene):
    hits = record(scene, hv.Collided)
    sensor(scene, 0.1, 0), sensor(scene, 10.1, 0), sensor(scene, 20.1, 10)
    block(scene, 100, 0), block(scene, 110, 0)
    scene.step(2)
    assert not hits


@pytest.mark.parametrize(("x", "size"), [(0, 10), (5, 10), (0, 2)])
def test_aligned_equal_and_contained_boxes_touch(scene, x, size):
    hits = record(scene, hv.Collided)
    first, second = sensor(scene, 0, 0), sensor(scene, x, 0, size=size)
    scene.step(3)
    [hit] = hits
    assert (hit.a, hit.b) == (first, second)
    assert (scene.outline(first) & scene.outline(second)).contains(shapely.Point(hit.point))
    assert math.hypot(*hit.normal) == approx(1)


def test_an_impact_gives_point_normal_and_speed(scene):
    hits, ends = record(scene, hv.Collided), record(scene, hv.Separated)
    still, mover = block(scene, 0, 0), block(scene, 20.5, 4, vx=-3)
    scene.step(10)
    assert hits == [hv.Collided(still, mover, approx((5, 2)), (1, 0), approx(3))]
    assert ends == [hv.Separated(still, mover)]


def test_a_sensor_stops_nothing(scene):
    hits, ends = record(scene, hv.Collided), record(scene, hv.Separated)
    gate, body = sensor(scene, 30, 0), block(scene, 0, 0, vx=3)
    scene.step(20)
    assert scene.get(body, hv.Gob).x == 60
    assert hits == [hv.Collided(gate, body, approx((25, 0)), (-1, 0), approx(3))]
    assert ends == [hv.Separated(gate, body)]


def test_a_gob_with_no_outline_or_mass_takes_no_part(scene):
    hits = record(scene, hv.Collided)
    scene.spawn(hv.Gob(hv.box(10, 10))), sensor(scene, 0, 0)
    scene.step()
    assert not hits


def test_a_shot_fired_point_blank_reports_what_it_left(scene):
    hits = record(scene, hv.Collided)
    sensor(scene, 0, 0), sensor(scene, 0, 0, size=2, vx=50)
    scene.step(3)
    assert len(hits) == 1


def test_a_sensor_sees_the_bent_path_of_a_bounce(scene):
    block(scene, 51, 0, 2, 500, mass=math.inf)
    by_the_wall, on_the_chord = sensor(scene, 45, 48), sensor(scene, 0, 48)
    block(scene, 0, 0, 4, 4, vx=96, vy=96)
    scene.step()
    assert scene.collision(by_the_wall).count == 1
    assert scene.collision(on_the_chord).count == 0


def test_a_moving_wall_reports_the_wall_that_it_crosses(scene):
    hits, ends = record(scene, hv.Collided), record(scene, hv.Separated)
    block(scene, 0, 0, mass=math.inf, vx=3), block(scene, 30, 0, mass=math.inf)
    scene.step(20)
    assert len(hits) == len(ends) == 1


def test_collision_state(scene):
    first, second = sensor(scene, 0, 0), sensor(scene, 50, 0)
    scene.step()
    assert scene.collision(first) == hv.Collision(False, 0, None, None)
    for count in (1, 2):
        scene.get(second, hv.Gob).x = 8
        scene.step(3)
        assert scene.collision(first) == hv.Collision(True, count, second, approx((4, 0)))
        scene.get(second, hv.Gob).x = 50
        scene.step()
        assert not scene.collision(first).collided
    scene.clear_collision(first)
    assert scene.collision(first) == hv.Collision(False, 0, None, None)
    assert scene.collision(second).count == 2


@pytest.mark.parametrize("ending", ["despawn", "remove", "filter", "both gone"])
def test_each_collided_gets_one_separated(scene, ending):
    ends = record(scene, hv.Separated)
    first, second = sensor(scene, 0, 0), sensor(scene, 5, 0)
    scene.step(2)
    if ending == "remove":
        scene.remove(second, hv.Outline)
    elif ending == "filter":
        scene.add(second, hv.Filter(mask=0))
    else:
        scene.despawn(second)
    if ending == "both gone":
        scene.despawn(first)
    scene.step(3)
    assert ends == [hv.Separated(first, second)]


def test_one_bullet_scores_once(scene):
    ends, scores = record(scene, hv.Separated), []
    rocks = [sensor(scene, x, 0, Target()) for x in (20, 40)]
    shot = sensor(scene, 0, 0, Shot(), size=2, vx=60)

    @scene.on_collision(Shot, Target)
    def score(event):
        scores.append((event.a, event.b, event.normal))
        scene.despawn(event.a)

    scene.step(3)
    assert scores == [(shot, rocks[0], (1, 0))]
    assert ends == [hv.Separated(rocks[0], shot)]


def test_a_bullet_meets_the_nearer_of_two_targets_first(scene):
    hits = record(scene, hv.Collided)
    far, near = sensor(scene, 40, 0), sensor(scene, 20, 0)
    sensor(scene, 0, 0, size=2, vx=60)
    scene.step()
    assert [hit.a for hit in hits] == [near, far]


def test_a_handler_that_raises_loses_no_contact(scene):
    hits = record(scene, hv.Collided)
    for x in (0, 5, 100, 105):
        sensor(scene, x, 0)
    scene.on(hv.Collided, lambda event: 1 / (event.a - 1))
    with pytest.raises(ZeroDivisionError):
        scene.step()
    scene.step()
    assert [(hit.a, hit.b) for hit in hits] == [(1, 2), (3, 4)]


@pytest.mark.parametrize(
    ("first", "second", "meet"),
    [((1, 2), (2, 1), True), ((1, 2), (2, 4), False), ((1 << 63, hv.ALL), (1, 1 << 63), True)],
)
def test_each_flags_must_match_the_other_mask(scene, first, second, meet):
    entities = [sensor(scene, 0, 0, hv.Filter(flags, mask=mask)) for flags, mask in (first, second)]
    scene.step()
    assert scene.collision(entities[0]).collided == meet


def test_a_hidden_gob_still_collides(scene):
    first, _ = sensor(scene, 0, 0), sensor(scene, 5, 0)
    scene.get(first, hv.Gob).visible = False
    scene.step()
    assert scene.collision(first).collided


def test_every_contact_of_a_crowd_begins_at_once(scene):
    hits = record(scene, hv.Collided)
    for _ in range(110):
        sensor(scene, 0, 0)
    scene.step()
    assert len({(hit.a, hit.b) for hit in hits}) == len(hits) == 110 * 109 // 2


def test_without_the_physics_system_bodies_still_report_overlap(scene):
    scene.remove_system(hv.PhysicsSystem)
    first, _ = block(scene, 0, 0, vx=3), block(scene, 5, 0)
    scene.step()
    assert scene.collision(first).collided
    assert scene.get(first, hv.Gob).x == 0


def test_a_despawned_bullet_harms_only_the_first_of_two(scene):
    walls = [block(scene, x, 0, mass=math.inf) for x in (-20, 20)]
    for wall in walls:
        scene.add(wall, hv.HitPoints(10_000))
    bullet = block(scene, 0, 0, vx=40)
    scene.on(hv.Collided, lambda _: scene.despawn(bullet))
    scene.step()
    assert [scene.get(wall, hv.HitPoints).points for wall in walls] == [10_000, 10_000 - 800]


def test_a_contact_goes_on_when_a_third_entity_makes_its_sides_one_family(scene):
    ends = record(scene, hv.Separated)
    root, arm = scene.spawn(hv.Gob(), hv.Physics(0)), scene.spawn(hv.Gob(), hv.Physics(0))
    hand, foot = block(scene, 0, 0), block(scene, 0, 0)
    scene.add(hand, hv.Parent(arm))
    scene.add(foot, hv.Parent(root, x=3))
    scene.step(3)
    scene.add(arm, hv.Parent(root))
    scene.step(3)
    assert scene.collision(hand).collided
    assert not ends


@pytest.mark.parametrize("outline", [hv.Outline, lambda: hv.Outline(radius=5)])
@pytest.mark.parametrize("height", [4, 400])
def test_a_thin_sensor_on_a_wall_reports_every_ball_that_bounces_there(outline, height):
    for start in range(20):
        scene = hv.Scene()
        block(scene, 205, 0, 10, 400, mass=math.inf)
        trigger = scene.spawn(hv.Gob(hv.box(4, height), 198, 0), hv.Outline())
        scene.spawn(hv.Gob(hv.disc(5), 100 + start, 0), outline(), hv.Physics(vx=20))
        scene.step(12)
        assert scene.collision(trigger).count == 1
