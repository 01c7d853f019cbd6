import math
from dataclasses import dataclass

import numpy as np
import pytest
import shapely
from land import land, painted, shown, walls
from PIL import Image
from pytest import approx
from rocks import record

import ecs_hyperview as hv


@dataclass
class Shell:
    pass


def ball(scene, x, y, *others, **physics):
    gob = hv.Gob(hv.disc(5), x, y)
    return scene.spawn(gob, hv.Outline(radius=5), hv.Physics(**physics), *others), gob


def test_it_is_every_island_hole_and_cave(scene):
    image = painted((600, 400), (0, 200, 600, 400), (50, 50, 90, 70), holes=[(256, 300, 50)])
    ground = land(scene, image)
    solid = shapely.box(0, 200, 600, 400) - shapely.Point(256, 300).buffer(50)
    solid |= shapely.box(50, 50, 90, 70)
    for shape in (walls(scene), scene.outline(ground)):
        assert solid.buffer(1.2).covers(shape)
        assert shape.covers(solid.buffer(-1.2))
    assert scene.raycast((70, 0), (70, 400)) == hv.RayHit(ground, (70, 50), (0, -1))
    assert scene.raycast((256, 300), (256, 0)).point == approx((256, 250), abs=1)
    assert scene.within(256, 300, 40) == []
    assert scene.within(256, 300, 200) == [ground]


@pytest.mark.parametrize("size", [(1, 1), (127, 128), (128, 129), (256, 3)])
def test_a_picture_that_is_solid_to_its_edges_has_all_of_its_area(scene, size):
    land(scene, painted(size, (0, 0, *size)))
    # Each of its four corners loses an eighth of a pixel.
    assert walls(scene).area == approx(size[0] * size[1] - 0.5, abs=0.26 * min(size) + 1)
    assert walls(scene).bounds == approx((0, 0, *size), abs=0.51)


@pytest.mark.parametrize(
    "gob",
    [
        {},
        {"x": 400, "y": 300, "anchor": (0.5, 0.5), "angle": 0.6, "flip_x": True},
        {"x": 30, "y": -200, "scale": 1.5, "width": 400, "flip_y": True, "height": 900},
    ],
)
def test_what_is_drawn_is_what_is_hit(scene, gob):
    noise = np.random.default_rng(1).integers(0, 256, (14, 20), np.uint8)
    image = painted((600, 400), (0, 0, 600, 400))
    blobs = Image.fromarray(noise).resize(image.size, Image.Resampling.BICUBIC)
    image.putalpha(blobs.point(lambda value: 255 * (value > 100)))
    ground = land(scene, image, **gob)
    hv.carve(scene, ground, 300, 250, 60)
    hv.carve(scene, ground, 450, 200, picture=hv.box(150, 20), angle=1)
    hv.add_ground(scene, ground, 300, 250, hv.disc(20, (150, 100, 50)))
    shape, seen = walls(scene), shown(scene)
    ys, xs = np.mgrid[:600:3, :800:3]
    sure = ~shapely.contains_xy(shape.boundary.buffer(3), xs + 0.5, ys + 0.5)
    assert (shapely.contains_xy(shape, xs + 0.5, ys + 0.5) == seen[ys, xs])[sure].all()
    assert seen[250, 300]
    assert not seen[250, 340]


@pytest.mark.parametrize("zoom", [1, 0.73, 2.3])
def test_its_squares_show_no_seams(scene, zoom):
    land(scene, painted((1500, 1200), (0, 0, 1500, 1200)), x=-300.3, y=-250.7)
    scene.camera.zoom = zoom
    assert np.asarray(scene.screenshot())[..., 0].min() >= 149


def test_a_ball_slides_across_it_with_one_contact_and_no_bump(scene):
    scene.gravity = (0, 0.3)
    ground, hits, ends = land(scene), record(scene, hv.Collided), record(scene, hv.Separated)
    rolling, gob = ball(scene, 20, 194.9, vx=4, restitution=0)
    for step in range(130):
        if step == 40:
            hv.carve(scene, ground, gob.x, 240, 25)
        scene.step()
        assert gob.y == approx(195, abs=0.3)
    assert gob.x == approx(540)
    assert [(hit.a, hit.b) for hit in hits] == [(ground, rolling)]
    assert ends == []


@pytest.mark.parametrize("kind", ["plain", "rigid", "character"])
def test_what_rests_on_it_falls_into_a_new_crater(scene, kind):
    scene.gravity = (0, 0.3)
    ground, hits = land(scene, None, hv.Physics(math.inf, friction=0.5)), record(scene, hv.Collided)
    gob = hv.Gob(hv.box(10, 10), 256, 180)
    body = [hv.Character()] if kind == "character" else [hv.Physics(restitution=0)]
    entity = scene.spawn(gob, *body, *([hv.RigidBody()] if kind == "rigid" else []))
    scene.step(120)
    assert gob.y == approx(195, abs=0.5)
    hv.carve(scene, ground, 256, 200, 60)
    scene.step(120)
    assert gob.y == approx(255, abs=1.5)
    assert {(hit.a, hit.b) for hit in hits} == {(ground, entity)}
    if kind == "character":
        wall = scene.get(entity, hv.Character).ground
        assert scene.get(wall, hv.TerrainWall).terrain == ground
        assert hv.carve(scene, wall, 256, 270, 20) > 0


def test_a_character_walks_over_hills_without_leaving_the_ground(scene):
    ys, xs = np.mgrid[:300, :900]
    pixels = np.full((300, 900, 4), 255, np.uint8)
    pixels[..., 3] *= ys > 150 + 30 * np.sin(xs / 50)
    land(scene, Image.fromarray(pixels))
    gob, hero = hv.Gob(hv.box(12, 20), 20, 130), hv.Character()
    scene.spawn(gob, hero)
    scene.step(30)
    hero.move = 1
    for _ in range(200):
        scene.step()
        assert hero.ground is not None
    assert gob.x > 700


@pytest.mark.parametrize("mass", [0, 1])
def test_a_fast_shell_meets_a_thin_crust_once_and_its_handler_may_carve(scene, mass):
    ground, craters = land(scene, painted((600, 400), (0, 200, 600, 202))), []

    @scene.on_collision(Shell, hv.Terrain)
    def burst(hit):
        scene.despawn(hit.a)
        craters.append((hit.b, hv.carve(scene, hit.b, *hit.point, 20)))

    ball(scene, 127.5, 0, Shell(), mass=mass, vy=170)
    scene.step(3)
    assert craters == [(ground, approx(80, abs=2))]


def test_its_filter_and_material_count_and_may_change(scene):
    ground = land(scene, None, hv.Filter(2), hv.Physics(math.inf, restitution=0.5), hv.Outline())
    _, ghost = ball(scene, 100, 180, hv.Filter(1, mask=1), vy=4)
    solid, _ = ball(scene, 300, 180, vy=4)
    scene.step(10)
    assert (ghost.y, scene.get(solid, hv.Physics).vy) == approx((220, -2))
    scene.get(ground, hv.Filter).flags = 4
    scene.step()
    assert scene.raycast((9, 0), (9, 300), mask=2) is None
    assert scene.raycast((9, 0), (9, 300), mask=4).point == (9, 200)


def test_it_moves_with_its_gob_and_carries_a_character(scene):
    ground = land(scene, None, hv.Physics(math.inf))
    gob = hv.Gob(hv.box(10, 10), 300, 190)
    scene.spawn(gob, hv.Character())
    scene.step(20)
    scene.get(ground, hv.Physics).vx = 2
    scene.step(25)
    hv.carve(scene, ground, 100, 300, 30)
    scene.step(25)
    assert (gob.x, gob.y) == approx((400, 195), abs=0.1)
    assert walls(scene).bounds == approx((100, 200, 700, 400))


def test_a_new_size_keeps_the_craters_and_a_new_image_has_none(scene):
    ground = land(scene)
    hv.carve(scene, ground, 300, 300, 50)
    scene.get(ground, hv.Gob).scale = 2
    scene.step()
    assert walls(scene).area == approx(4 * (600 * 200 - math.pi * 50**2), rel=3e-3)
    scene.get(ground, hv.Gob).image = hv.box(50, 40)
    scene.step()
    assert walls(scene).area == approx(4 * 50 * 40, rel=1e-3)


@pytest.mark.parametrize("kind", [None, hv.Terrain, hv.Gob])
def test_its_walls_go_with_it(scene, kind):
    ground = land(scene)
    scene.remove(ground, kind) if kind else scene.despawn(ground)
    scene.step()
    assert len(scene) == (kind is not None)
    assert scene.raycast((9, 0), (9, 300)) is None


def test_it_is_picked_by_its_pixels(scene):
    ground = land(scene, None, hv.Pickable())
    hv.carve(scene, ground, 300, 300, 30)
    assert [scene.pick(300, y) for y in (100, 250, 300)] == [None, ground, None]


def test_it_casts_shadows_until_a_tunnel_is_dug(scene):
    scene.background = (255, 255, 255)
    scene.add_resource(hv.Lighting((0, 0, 0)))
    ground = land(scene, painted((600, 400), (280, 0, 320, 400)))
    scene.spawn(hv.Gob(None, 200, 200), hv.Light(400))
    assert scene.screenshot().getpixel((360, 200))[0] == 0
    hv.carve(scene, ground, 300, 200, 40)
    assert scene.screenshot().getpixel((360, 200))[0] > 30


def test_it_works_on_a_bare_world():
    world = hv.World()
    ground = world.spawn(hv.Gob(hv.box(100, 100)), hv.Terrain())
    assert hv.carve(world, ground, 0, 0, 10) == approx(math.pi * 100, rel=0.02)
    world.use(hv.plugins.physics)
    gob = hv.Gob(hv.box(2, 2))
    world.spawn(gob, hv.Physics(vx=3, restitution=0))
    world.step(10)
    assert math.hypot(gob.x, gob.y) == approx(9, abs=1)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([hv.Gob()], "needs an image"),
        ([hv.Gob(hv.box(1e6, 10))], "limits are 32,768"),
        ([hv.Gob(hv.box(9, 9)), hv.Physics(2)], r"Physics\.mass is 2"),
        ([hv.Gob(hv.box(9, 9)), hv.RigidBody()], "cannot have a RigidBody"),
    ],
)
def test_what_cannot_be_a_terrain_is_refused(scene, parts, words):
    with pytest.raises(ValueError, match=f"entity 1: .*{words}"):
        scene.spawn(*parts, hv.Terrain())
    assert len(scene) == 0
