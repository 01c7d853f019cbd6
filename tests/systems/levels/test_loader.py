import gc
import math
import random
import weakref
from dataclasses import dataclass

import numpy as np
import pytest
import shapely
from tiled_maps import (
    D,
    H,
    V,
    chunked_layer,
    layer,
    objects,
    polygon,
    properties,
    shaped_tile,
    sheet,
    tag,
    write_map,
)

import ecs_hyperview as hv
from ecs_hyperview.assets.maps.model import shared_copy
from ecs_hyperview.errors import MissingFileError

SLOPE = shaped_tile(1, polygon("0,16 16,0 16,16"))


@dataclass
class Coin:
    worth: int = 1


def walls(scene):
    return [scene.outline(entity) for entity, _ in scene.query(hv.Physics)]


def test_a_tile_object_turns_about_its_bottom_left(scene, tmp_path):
    thing = tag("object", id=1, gid=1, x=100, y=100, width=32, height=32, rotation=90)
    level = scene.load_map(write_map(tmp_path, sheet(), objects(thing)))
    gob = scene.get(level.entity(1), hv.Gob)
    assert (gob.x, gob.y, gob.degrees) == (116, 116, 90)
    assert scene.rect(level.entity(1)) == pytest.approx((100, 100, 132, 132))


@pytest.mark.parametrize(
    ("alignment", "centre"),
    [("unspecified", (58, 42)), ("topleft", (58, 58)), ("center", (50, 50)), ("right", (42, 50))],
)
def test_object_alignment(scene, tmp_path, alignment, centre):
    thing = tag("object", id=1, gid=1, x=50, y=50)
    level = scene.load_map(write_map(tmp_path, sheet(objectalignment=alignment), objects(thing)))
    assert (level.object(1).x, level.object(1).y) == centre


def test_the_games_function_decides_what_objects_become(scene, tmp_path):
    things = objects(
        tag("object", id=1, gid=2, x=0, y=16),
        tag("object", properties(worth=5), id=2, gid=2, x=16, y=16),
        tag("object", tag("point"), id=3, type="hero", x=7, y=9),
        tag("object", id=4, gid=1, type="secret"),
        tag("object", id=5, gid=1),
        tag("object", id=6, width=5, height=5),
    )
    tiles = sheet(tag("tile", properties(worth=2), id=1, type="coin"))

    def make(thing):
        match thing.kind:
            case "coin":
                return [Coin(thing.properties["worth"])]
            case "hero":
                return [thing.gob(hv.box(4, 4), z=3)]
            case "secret":
                return False

    level = scene.load_map(write_map(tmp_path, tiles, things), spawn=make)
    assert [(g.x, g.y, c.worth) for _, g, c in scene.query(hv.Gob, Coin)] == [(8, 8, 2), (24, 8, 5)]
    assert scene.get(level.entity(3), hv.Gob).pixel == (7, 9, 3)
    assert sorted(level.entities) == sorted(map(level.entity, (1, 2, 3, 5)))
    with pytest.raises(KeyError, match="became no entity"):
        level.entity(6)


def test_a_polyline_becomes_a_spline_that_a_property_can_name(scene, tmp_path):
    route = tag("properties", tag("property", name="path", type="object", value=2))
    things = objects(
        tag("object", route, id=1, name="slime"),
        polygon("0,0 10,0 10,5", "polyline", id=2, name="patrol", x=20, y=30, rotation=90),
        offsetx=1,
    )
    level = scene.load_map(
        write_map(tmp_path, things),
        spawn=lambda thing: [thing.properties["path"].spline(speed=2)] if thing.id == 1 else None,
    )
    scene.step(6)
    assert scene.get(level.entity("slime"), hv.Gob).pixel[:2] == (19, 40)
    assert list(level.spline("patrol").points) == [(21, 30), (21, 40), (16, 40)]
    with pytest.raises(KeyError, match="did you mean 'patrol'"):
        level.spline("Patrol")
    with pytest.raises(ValueError, match="single point"):
        level.spline("slime")


def test_a_floor_with_a_slope_is_one_collider(scene, tmp_path):
    rows = [[0, 2, 1, 2 | H], [1, 3, 4, 1]]
    scene.load_map(write_map(tmp_path, sheet(SLOPE), layer(rows)), solid="ground")
    corners = [(0, 16), (16, 16), (32, 0), (48, 0), (64, 16), (64, 32), (0, 32)]
    (wall,) = walls(scene)
    assert wall.equals(shapely.Polygon(corners))
    assert len(wall.exterior.coords) == len(corners) + 1


@pytest.mark.parametrize(
    ("flags", "bounds"),
    [
        (0, (1, 2, 4, 7)),
        (H, (12, 2, 15, 7)),
        (V, (1, 9, 4, 14)),
        (D, (2, 1, 7, 4)),
        (D | H, (9, 1, 14, 4)),
        (D | H | V, (9, 12, 14, 15)),
    ],
)
def test_collision_shapes_follow_the_flips(scene, tmp_path, flags, bounds):
    tile = shaped_tile(0, tag("object", x=1, y=2, width=3, height=5))
    scene.load_map(write_map(tmp_path, sheet(tile), layer([[1 | flags]])))
    assert [wall.bounds for wall in walls(scene)] == [bounds]


@pytest.mark.parametrize(("seed", "share"), [(0, 0.3), (1, 0.6), (2, 0.93)])
def test_colliders_cover_exactly_the_solid_cells(scene, tmp_path, seed, share):
    chance = random.Random(seed)
    rows = [[int(chance.random() < share) for _ in range(70)] for _ in range(12)]
    scene.load_map(write_map(tmp_path, sheet(), layer(rows, offsetx=3)), solid="ground")
    y, x = np.array(np.nonzero(rows)) * 16
    cells = shapely.union_all(shapely.box(x + 3, y, x + 19, y + 16))
    assert shapely.union_all(walls(scene)).symmetric_difference(cells).area < 1e-6
    assert sum(wall.area for wall in walls(scene)) == pytest.approx(cells.area)
    assert max(len(outline.points) for _, outline in scene.query(hv.Outline)) <= 48


def test_a_hairline_spike_is_dropped(scene, tmp_path):
    spike = shaped_tile(1, polygon("2,0 2,1e-9 18,14"))
    scene.load_map(write_map(tmp_path, sheet(spike), layer([[2, 1]])), solid="ground")
    assert [wall.bounds for wall in walls(scene)] == [(16, 0, 32, 16)]


def test_a_ball_bounces_inside_a_ring_of_tiles(scene, tmp_path):
    ring = np.pad(np.zeros((4, 4), int), 1, constant_values=1)
    scene.load_map(write_map(tmp_path, sheet(), layer(ring)), solid="ground")
    assert len(walls(scene)) == 2
    ball = scene.spawn(hv.Gob(hv.box(4, 4), 40, 40), hv.Physics(vx=7, vy=3))
    scene.step(200)
    gob, physics = scene.get(ball, hv.Gob), scene.get(ball, hv.Physics)
    assert shapely.box(16, 16, 80, 80).contains(shapely.Point(gob.x, gob.y))
    assert (abs(physics.vx), abs(physics.vy)) == pytest.approx((7, 3))


def test_a_box_slides_over_a_long_floor_without_catching(tmp_path):
    scene = hv.Scene(gravity=(0, 0.5))
    tiles = sheet(tag("tile", id=1, type="ice"))
    scene.load_map(write_map(tmp_path, tiles, layer([[1, 1, 2] * 30])), solid="ground")
    box = scene.spawn(hv.Gob(hv.box(10, 10), 10, -5), hv.Physics(vx=7, restitution=0))
    scene.step(200)
    assert scene.get(box, hv.Gob).pixel[:2] == (1410, -5)


def test_tiles_of_another_class_or_property_get_their_own_collider(scene, tmp_path):
    tiles = sheet(tag("tile", id=1, type="spikes"), tag("tile", properties(grip=0.1), id=2))
    seen = []

    def make(thing):
        seen.append((thing.kind, thing.properties, thing.x, thing.width))
        return [Coin(), hv.Physics(mass=0)] if thing.kind == "spikes" else None

    file = write_map(tmp_path, tiles, layer([[1, 4, 2, 2, 3]]))
    scene.load_map(file, spawn=make, solid="ground")
    assert seen == [("", {}, 16, 32), ("spikes", {}, 48, 32), ("", {"grip": 0.1}, 72, 16)]
    assert [physics.mass for _, physics in scene.query(hv.Physics)] == [math.inf, 0, math.inf]


@pytest.mark.parametrize(
    ("solid", "layer_says", "area"),
    [
        (None, {}, 128 + 256),
        (None, {"solid": True}, 256 + 128 + 256),
        (None, {"solid": False}, 256),
        ("ground", {}, 256 + 128 + 256),
        (["world"], {}, 256 + 128 + 256),
        ((), {"solid": True}, 0),
    ],
)
def test_what_is_solid(scene, tmp_path, solid, layer_says, area):
    yes, no = (tag("tile", properties(solid=n == 2), id=n) for n in (2, 3))
    group = tag("group", layer([[1, 2, 3, 4]], properties(**layer_says)), name="world")
    scene.load_map(write_map(tmp_path, sheet(SLOPE, yes, no), group), solid=solid)
    assert sum(wall.area for wall in walls(scene)) == area


def test_solid_objects_keep_their_shapes(scene, tmp_path):
    things = objects(
        polygon("0,0 8,0 8,4", x=10, y=20, rotation=90),
        tag("object", tag("ellipse"), y=30, width=20, height=10),
        polygon("0,0 30,0", "polyline", y=50),
        tag("object", gid=2 | H, y=100, width=32, height=32),
        tag("object", tag("point")),
    )
    scene.load_map(write_map(tmp_path, sheet(SLOPE), things), solid="things")
    triangle, ellipse, line, slope = walls(scene)
    assert triangle.hausdorff_distance(shapely.Polygon([(10, 20), (10, 28), (6, 28)])) < 1e-6
    assert ellipse.area == pytest.approx(math.pi * 10 * 5, rel=0.02)
    assert line.bounds == (0, 49.5, 30, 50.5)
    assert slope.equals(shapely.Polygon([(0, 68), (32, 100), (0, 100)]))


@pytest.mark.parametrize(
    "values",
    [
        {"orientation": "isometric"},
        {"orientation": "staggered", "staggerindex": "even"},
        {"orientation": "hexagonal", "hexsidelength": 8, "staggeraxis": "x"},
        {"orientation": "hexagonal", "hexsidelength": 4},
    ],
)
def test_other_lattices_collide_where_their_tiles_are(scene, tmp_path, values):
    rows = [[1, 0, 1, 1], [0, 1, 0, 1], [1, 1, 0, 0], [0, 1, 1, 0]]
    level = scene.load_map(write_map(tmp_path, sheet(), layer(rows), **values), solid="ground")
    solid = shapely.union_all(walls(scene))
    for x, y in np.random.default_rng(0).uniform(-5, 75, (200, 2)):
        assert (level.tile_at(x, y) is not None) == solid.contains(shapely.Point(x, y))
    with pytest.raises(ValueError, match=values["orientation"]):
        level.grid()


def test_a_levels_facts(scene, tmp_path):
    children = properties(par=30), sheet(), chunked_layer({(-2, -1): [[1, 2]], (1, 1): [[3]]})
    level = scene.load_map(write_map(tmp_path, *children, infinite=1, backgroundcolor="#010203"))
    assert (level.size, level.tile_size) == ((512, 512), (16, 16))
    assert level.bounds == (-256, -256, 256, 256)
    assert (level.background, level.properties) == ((1, 2, 3), {"par": 30})
    assert (level.tile_at(-1, -1).id, level.tile_at(0, 0), level.tile_at(-99, 0)) == (1, None, None)
    assert level.grid(lambda tile: tile is None).path((-20, 0), (20, 0))[0] == (-24, 8)


def test_the_grid_knows_walls_and_prices(scene, tmp_path):
    tiles = sheet(tag("tile", id=1, type="mud"), tag("tile", properties(solid=True), id=2))
    rock = objects(tag("object", properties(solid=True), x=50, y=20, width=10, height=10))
    layers = layer([[1, 1, 1, 0], [1, 1, 1, 1]]), layer([[2, 3]], name="top", offsetx=16), rock
    level = scene.load_map(write_map(tmp_path, tiles, *layers, size=(4, 2)))

    def costs(grid):
        return [[grid.cost(x, y) for x in range(8, 64, 16)] for y in (8, 24)]

    def price(tile):
        return tile and (5 if tile.kind == "mud" else 2)

    assert costs(level.grid()) == [[1, 1, 0, 1], [1, 1, 1, 0]]
    assert costs(level.grid(price)) == [[2, 5, 0, 0], [2, 2, 2, 0]]
    assert costs(level.grid(price, "ground")) == [[2, 2, 0, 0], [2, 2, 2, 0]]
    assert (level.tile_at(20, 0).kind, level.tile_at(20, 0, "ground").kind) == ("mud", "")


def test_layers_can_be_found_and_a_level_unloaded(scene, tmp_path):
    hero = scene.spawn(hv.Gob())
    layers = layer([[1]]), layer([[1]], properties(z=5, solid=True), name="door")
    level = scene.load_map(write_map(tmp_path, sheet(), *layers))
    assert [scene.get(entity, hv.Gob).z for entity in level.layer("ground")] == [-1]
    assert [scene.get(entity, hv.Gob).z for entity in level.layer("door")] == [5, 5]
    level.unload()
    level.unload()
    assert [entity for (entity,) in scene.query()] == [hero]


def test_a_failed_load_leaves_the_scene_as_it_was(scene, tmp_path):
    hero = scene.spawn(hv.Gob())
    file = write_map(tmp_path, sheet(), layer([[1]]), objects(tag("object"), tag("object", id=2)))

    def make(thing):
        scene.spawn(Coin())
        return [thing.gob("absent.png" if thing.id else None)]

    with pytest.raises(MissingFileError, match="absent"):
        scene.load_map(file, spawn=make, solid="ground")
    with pytest.raises(TypeError, match="return a list of components"):
        scene.load_map(file, spawn=lambda thing: Coin())
    with pytest.raises(ValueError, match="no layer 'Ground'; its layers are 'ground', 'things'"):
        scene.load_map(file, solid="Ground")
    assert [entity for (entity,) in scene.query()] == [hero]


def test_unloading_frees_the_tiles_pictures(scene, tmp_path):
    level = scene.load_map(write_map(tmp_path, sheet(), layer([[1]])))
    scene.screenshot()
    picture = weakref.ref(scene.assets.get(shared_copy(level.tile_at(0, 0).look.frames[0])))
    assert picture() is not None
    level.unload()
    scene.screenshot()
    gc.collect()
    assert picture() is None
