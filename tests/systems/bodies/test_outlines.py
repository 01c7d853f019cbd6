import math

import pytest
import shapely
from PIL import Image, ImageDraw
from pytest import approx
from rocks import record

import ecs_hyperview as hv
from ecs_hyperview.systems.bodies import BodyCache

L_SHAPE = [(0, 0), (10, 0), (10, 10), (20, 10), (20, 20), (0, 20)]


def paint(scene, name, size, *boxes):
    image = Image.new("RGBA", size)
    for left, top, right, bottom in boxes:
        ImageDraw.Draw(image).rectangle((left, top, right - 1, bottom - 1), fill="white")
    return scene.assets.add(name, image)


@pytest.fixture
def cup(scene):
    return paint(scene, "cup", (100, 100), (0, 0, 20, 100), (80, 0, 100, 100), (0, 80, 100, 100))


def probe(scene, x, y):
    return scene.spawn(hv.Gob(hv.box(4, 4), x, y), hv.Outline())


def test_an_opaque_image_is_its_square(scene):
    square = paint(scene, "square", (16, 16), (0, 0, 16, 16))
    outline = scene.outline(scene.spawn(hv.Gob(square, 72, 72), hv.Outline()))
    assert (outline.bounds, outline.area) == ((64, 64, 80, 80), 256)


def test_a_small_box_inside_a_u_touches_nothing(scene, cup):
    entity = scene.spawn(hv.Gob(cup, 50, 50), hv.Outline())
    inside, on_an_arm = probe(scene, 50, 50), probe(scene, 10, 50)
    scene.step()
    assert scene.outline(entity).area == 5200
    assert not scene.collision(inside).collided
    assert scene.collision(on_an_arm).collided


@pytest.mark.parametrize(("all_pieces", "hit"), [(False, [1, 0, 0]), (True, [1, 0, 1])])
def test_two_blobs(scene, all_pieces, hit):
    blobs = paint(scene, "blobs", (100, 40), (0, 0, 40, 40), (80, 10, 100, 30))
    scene.spawn(hv.Gob(blobs, 50, 20), hv.Outline(all_pieces=all_pieces))
    probes = [probe(scene, x, 20) for x in (20, 60, 90)]
    scene.step()
    assert [scene.collision(entity).count for entity in probes] == hit


def test_a_turned_bar(scene):
    bar = scene.spawn(hv.Gob(hv.box(100, 10), angle=math.radians(30)), hv.Outline())
    ends = sorted(scene.outline(bar).exterior.coords[:-1])[2:]
    assert [sum(axis) / 2 for axis in zip(*ends, strict=True)] == approx([43.30127, 25])
    assert scene.rect(bar) == approx((-45.80127, -29.33013, 45.80127, 29.33013))


def test_the_outline_follows_width_flip_and_image(scene):
    left_half = paint(scene, "half", (20, 20), (0, 0, 10, 20))
    gob = hv.Gob(left_half)
    entity = scene.spawn(gob, hv.Outline())
    assert scene.outline(entity).bounds == (-10, -10, 0, 10)
    gob.width = 40
    assert scene.outline(entity).bounds == (-20, -10, 0, 10)
    gob.flip_x = True
    assert scene.outline(entity).bounds == (0, -10, 20, 10)
    gob.width, gob.image = None, paint(scene, "large", (30, 30), (0, 0, 30, 30))
    assert scene.outline(entity).area == 900


def test_an_anchor_at_the_top_left(scene):
    entity = scene.spawn(hv.Gob(hv.box(20, 20), 100, 100, anchor=(0, 0)), hv.Outline())
    assert scene.outline(entity).bounds == scene.rect(entity) == (100, 100, 120, 120)


@pytest.mark.parametrize("points", [L_SHAPE, L_SHAPE[::-1], [*L_SHAPE, L_SHAPE[0]]])
def test_hand_set_points_come_first_and_nothing_is_traced(scene, cup, points):
    entity = scene.spawn(hv.Gob(cup, 50, 50), hv.Outline(points))
    in_the_notch, on_the_foot = probe(scene, 15, 5), probe(scene, 15, 15)
    scene.add(in_the_notch, hv.Outline(trace=False))
    scene.add(on_the_foot, hv.Outline(trace=False))
    scene.step()
    assert (scene.outline(entity).area, scene.outline(entity).bounds) == (300, (0, 0, 20, 20))
    assert [scene.collision(e).count for e in (in_the_notch, on_the_foot)] == [0, 1]
    assert scene.outline_compute_count == 0


def test_points_changed_in_place_are_noticed(scene):
    points = [(0, 0), (10, 0), (10, 10), (0, 10)]
    scene.spawn(hv.Gob(), hv.Outline(points))
    other = probe(scene, 30, 5)
    scene.step()
    points[1:3] = [(40, 0), (40, 10)]
    scene.step()
    assert scene.collision(other).collided


def test_the_box_is_the_last_resort(scene, cup):
    clear = paint(scene, "clear", (10, 30))
    areas = [
        scene.outline(scene.spawn(*parts)).area
        for parts in (
            (hv.Gob(cup), hv.Physics()),
            (hv.Gob(cup), hv.Outline(trace=False)),
            (hv.Gob(cup), hv.Outline(), hv.Animation([cup])),
            (hv.Gob(cup), hv.Outline(per_frame=True), hv.Animation([cup])),
            (hv.Gob(clear), hv.Outline()),
            (hv.Gob(width=4, height=5, scale=2), hv.Outline()),
        )
    ]
    assert areas == [10_000, 10_000, 10_000, 5200, 300, 80]


def test_a_trace_runs_on_first_need_once_for_each_setting(scene, cup):
    for n in range(20):
        scene.spawn(hv.Gob(cup, 200 * n, scale=1 + n / 40), hv.Outline(epsilon=1 + n % 2))
    assert scene.outline_compute_count == 0
    scene.step(3)
    assert scene.outline_compute_count == 2


def test_invalidating_traces_the_changed_file_again(tmp_path):
    image = Image.new("RGBA", (40, 40))
    image.paste("white", (0, 0, 10, 10))
    image.save(tmp_path / "blob.png")
    scene = hv.Scene(assets=tmp_path)
    entity, other = scene.spawn(hv.Gob("blob.png", 20, 20), hv.Outline()), probe(scene, 30, 30)
    scene.step()
    Image.new("RGBA", (40, 40), "white").save(tmp_path / "blob.png")
    scene.invalidate_outline(entity)
    scene.step()
    assert scene.outline(entity).area == 1600
    assert scene.collision(other).count == 1


@pytest.mark.parametrize(("z", "side"), [(0, 10), (250, 20), (-500, 5), (500, 0), (600, 0)])
def test_perspective_scales_the_outline(scene, z, side):
    hits = record(scene, hv.Collided)
    gob = hv.Gob(hv.box(10, 10))
    entity = scene.spawn(gob, hv.Outline(), hv.Perspective())
    scene.step()
    gob.z = z
    probe(scene, 0, 0), probe(scene, 0, 10)
    scene.step()
    assert scene.outline(entity).area == approx(side**2)
    assert len(hits) == (side > 0) + (side > 16)


def test_bodies_that_come_together_get_each_its_own_shape(scene, cup):
    cases = [
        (hv.Gob(cup), hv.Outline(), 100 * 100 - 60 * 80),
        (hv.Gob(cup), hv.Outline(trace=False), 100 * 100),
        (hv.Gob(cup), hv.Outline(L_SHAPE), 300),
        (hv.Gob(cup, scale=2), hv.Outline(L_SHAPE), 1200),
    ]
    entities = [scene.spawn(gob, outline) for gob, outline, _ in cases]
    rows = scene.resource(BodyCache).read()
    for entity, (_, _, area) in zip(entities, cases, strict=True):
        body = rows.store.bodies[rows.store.row_of(entity)]
        assert shapely.Polygon(body.rings.points).area * body.across * body.down == approx(area)


def test_equal_points_share_a_shape_from_step_to_step(scene):
    for _ in range(2):
        scene.spawn(hv.Gob(), hv.Outline(list(L_SHAPE)))
        scene.step()
    first, second = scene.resource(BodyCache).read().store.bodies
    assert first.rings is second.rings


@pytest.mark.parametrize("gone", [10, 150])
def test_rows_keep_their_own_components_when_many_go(scene, gone):
    bodies = {}
    for n in range(300):
        gob = hv.Gob(hv.box(4, 4), 0, 10 * n)
        bodies[scene.spawn(gob, hv.Physics(vx=n))] = gob, n
    scene.step()
    for entity in scene.random.sample(sorted(bodies), gone):
        scene.despawn(entity)
    scene.step()
    for entity, (gob, n) in bodies.items():
        assert gob.x == n * (1 + scene.alive(entity))
