from random import Random

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rocks import block, spawn_rock

import ecs_hyperview as hv


def test_a_ray_gives_its_first_hit(scene):
    far, near = block(scene, 80, 0), block(scene, 40, 0)
    assert scene.raycast((0, 2), (100, 2)) == hv.RayHit(near, (35, 2), (-1, 0))
    assert scene.raycast((100, 2), (0, 2)) == hv.RayHit(far, (85, 2), (1, 0))
    assert scene.raycast((0, 0), (34, 0)) is None
    assert scene.raycast((0, 6), (100, 6)) is None
    assert scene.raycast((0, 0), (0, 0)) is None


def test_a_ray_leaves_the_shape_that_it_starts_in(scene):
    _, target = block(scene, 0, 0), block(scene, 40, 0)
    assert scene.raycast((0, 0), (100, 0)).entity == target


def test_queries_see_writes_at_once_and_honour_masks(scene):
    near, far = block(scene, 40, 0), block(scene, 80, 50)
    scene.step()
    scene.get(far, hv.Gob).y = 0
    scene.add(far, hv.Filter(0b110))
    assert scene.raycast((0, 0), (100, 0), mask=2).entity == far
    assert scene.within(0, 0, 100) == [near, far]
    assert scene.within(0, 0, 100, mask=4) == [far]
    assert scene.filter(2) == [far]
    assert scene.filter(8) == []


def test_an_empty_scene_has_nothing_near(scene):
    assert (scene.raycast((0, 0), (9, 9)), scene.within(0, 0, 9)) == (None, [])


def test_bad_arguments_are_named(scene):
    with pytest.raises(ValueError, match="ray's end"):
        scene.raycast((0, 0), (float("nan"), 0))
    with pytest.raises(ValueError, match="radius"):
        scene.within(0, 0, -1)


@settings(max_examples=30)
@given(st.integers(0, 2**32))
def test_rays_and_searches_agree_with_shapely(seed):
    random, scene = Random(seed), hv.Scene()
    rocks = [
        spawn_rock(scene, random, random.uniform(30, 200), random.uniform(0, 200), size=40)
        for _ in range(12)
    ]
    start, end = (0, random.uniform(0, 200)), (230, random.uniform(0, 200))
    origin, ray = shapely.Point(start), shapely.LineString([start, end])
    cuts = {rock: scene.outline(rock) & ray for rock in rocks}
    hits = sorted((origin.distance(cut), rock) for rock, cut in cuts.items() if not cut.is_empty)
    hit = scene.raycast(start, end)
    found = hit and (approx(origin.distance(shapely.Point(hit.point))), hit.entity)
    assert found == (hits[0] if hits else None)
    near = sorted((origin.distance(scene.outline(rock)), rock) for rock in rocks)
    assert scene.within(*start, 120) == [rock for distance, rock in near if distance <= 120]


@pytest.mark.parametrize("caller", ["between steps", "system", "callback"])
def test_a_large_scene_follows_writes_between_casts(scene, caller):
    gobs = [hv.Gob(hv.box(10, 10), 20 * n, 100) for n in range(600)]
    entities, found = [scene.spawn(gob, hv.Outline()) for gob in gobs], []

    def cast(*_):
        for n in range(20, 10, -1):
            gobs[n].y = 0
            found.extend(scene.raycast((-50, 0), (20_000, 0)).entity for _ in range(20))

    class Caster(hv.System):
        def process(self):
            scene.call(cast) if caller == "callback" else cast()

    if caller == "between steps":
        cast()
    else:
        scene.add_system(Caster)
        scene.step()
    assert found == [entities[n] for n in range(20, 10, -1) for _ in range(20)]
