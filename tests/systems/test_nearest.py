"""`nearest` and `overlapping`, each beside a search that looks at everything."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np
import pytest
import shapely

import ecs_hyperview as hv


@hv.component
@dataclass(slots=True)
class Enemy:
    pass


def by_hand(scene, x, y, radius=math.inf, besides=None):
    found = [
        ((gob.x - x) ** 2 + (gob.y - y) ** 2, entity)
        for entity, gob, _ in scene.query(hv.Gob, Enemy)
        if entity != besides
    ]
    return min(found)[1] if found and min(found)[0] <= radius**2 else None


@pytest.mark.parametrize("seed", range(4))
def test_nearest_follows_every_kind_of_change(scene, seed):
    random, snapshots = Random(seed), []

    def place():  # On a small lattice, so that ties are common.
        return float(random.randrange(-15, 15)), float(random.randrange(-15, 15))

    for _ in range(250):
        gobs = list(scene.query(hv.Gob))
        entity, gob = random.choice(gobs) if gobs else (None, None)
        match random.randrange(10) if gobs else 0:
            case 0 | 1 | 2:
                scene.spawn(hv.Gob(None, *place()), Enemy())
            case 3:
                scene.despawn(entity)
            case 4:
                scene.remove(entity, Enemy) if scene.has(entity, Enemy) else scene.add(
                    entity, Enemy()
                )
            case 5:
                scene.add(entity, hv.Gob(None, *place()))
            case 6:
                for _, other in gobs:
                    other.x += random.randint(-1, 1)
            case 7:
                scene.add(entity, hv.Physics(vx=1))
                scene.step()
            case 8:
                snapshots.append(scene.snapshot())
                scene.restore(random.choice(snapshots[-3:]))
            case _:
                gob.x, gob.y = place()
        x, y = place()
        radius = random.choice([math.inf, 5, 0.0])
        found = scene.nearest(x, y, Enemy, radius=radius, besides=entity)
        assert found == by_hand(scene, x, y, radius, entity)
        expected = [by_hand(scene, it, 3, besides=entity) or 0 for it in (0, 7, x)]
        assert scene.nearest([0, 7, x], 3, Enemy, besides=entity or 0).tolist() == expected


def test_arrays_give_an_entity_for_each_place(scene):
    a, b, c = (scene.spawn(hv.Gob(None, x, 0), Enemy()) for x in (0, 10, 100))
    xs = np.array([0, 10, 100])
    assert scene.nearest(xs, 0, Enemy, besides=[a, b, c]).tolist() == [b, a, b]
    assert scene.nearest(xs, xs * 0, Enemy, besides=[a, 0, c], radius=10).tolist() == [b, b, 0]
    assert scene.nearest(xs[::-1], 3, Enemy, radius=[3, 2, 9]).tolist() == [c, 0, a]
    assert scene.nearest([], [], Enemy, besides=[]).tolist() == []
    assert scene.nearest(5, np.float32(0), hv.Gob, besides=np.int64(a)) == b


def test_a_bare_world_with_none_of_the_kind_has_no_nearest():
    world = hv.World()
    world.spawn(hv.Gob())
    assert hv.Scene.nearest(world, 0, 0, Enemy) is None


def test_asking_changes_no_state(scene):
    scene.spawn(hv.Gob(hv.disc(5)), hv.Pickable(), hv.Hud())
    before = scene.state_hash()
    scene.nearest(0, 0, hv.Gob)
    scene.pick(0, 0, screen=(0, 0))
    assert scene.state_hash() == before


@pytest.mark.parametrize(
    ("x", "how", "error", "words"),
    [
        (math.nan, {}, ValueError, "centre"),
        ([math.nan], {}, ValueError, "out of range"),
        (0.0, {"radius": -1}, ValueError, "radius"),
        (0.0, {"besides": 1.5}, TypeError, "besides"),
        ([0, 1], {"besides": [1, 2, 3]}, ValueError, "shape"),
        (0.0, {"kind": Enemy()}, TypeError, "class"),
    ],
)
def test_a_bad_search_is_refused(scene, x, how, error, words):
    with pytest.raises(error, match=words):
        scene.nearest(x, 0.0, **{"kind": Enemy} | how)


def test_overlapping_agrees_with_shapely_for_every_kind_of_geometry(scene):
    random, circles = Random(2), {}
    ell = [(0, 0), (30, 0), (30, 10), (10, 10), (10, 30), (0, 30)]
    for number in range(90):
        x, y = 10 * random.randrange(30), 10 * random.randrange(30)
        outline = [hv.Outline(), hv.Outline(ell), hv.Outline(radius=10)][number % 3]
        gob = hv.Gob(None, x, y, width=20, height=20, angle=random.choice([0, 0.7]))
        entity = scene.spawn(gob, outline)
        if outline.radius:
            circles[entity] = shapely.Point(x, y)
    for _ in range(40):
        x, y, side = (5 * random.randrange(1, 60) for _ in range(3))
        box, line = shapely.box(x, y, x + side, y + side), [(x, y), (y, x), (side, x)]
        for shape in (
            box,
            shapely.Point(x, y),
            shapely.LineString(line),
            box.exterior,
            box.buffer(15).difference(box),
            shapely.GeometryCollection([shapely.MultiPoint(line), shapely.Polygon(), box]),
        ):
            expected = [
                entity
                for entity, _ in scene.query(hv.Outline)
                if (
                    shape.distance(circles[entity]) <= 10
                    if entity in circles
                    else shape.intersects(scene.outline(entity))
                )
            ]
            assert scene.overlapping(shape) == expected


@pytest.mark.parametrize("spread", [0, 3, 900])
def test_a_crowd_that_mixes_dwindles_and_grows_is_searched_exactly(scene, spread):
    """Whole places, and so many ties. With a spread of 0 all begin on one spot."""
    chance = np.random.default_rng(spread)
    scene.spawn(hv.Gob(None, 1e9, 0))
    for step in range(70):
        if step % 25 == 0:
            for x, y in chance.integers(0, spread + 1, (200, 2)).tolist():
                scene.spawn(hv.Gob(None, x, y))
        for entity in chance.choice(scene.query(hv.Gob).entities[1:], 7, replace=False).tolist():
            scene.despawn(entity)
        rows = scene.query(hv.Gob)
        x, y = (it + chance.integers(-4, 5, len(it)) for it in rows.read(hv.Gob, "x", "y"))
        rows.write(hv.Gob, x=x, y=y)
        ax, ay = chance.integers(-20, spread + 20, (2, 10))
        squares = (ax[:, None] - x) ** 2 + (ay[:, None] - y) ** 2
        expected = np.array(rows.entities)[squares.argmin(axis=1)]
        assert scene.nearest(ax, ay, hv.Gob).tolist() == expected.tolist()
