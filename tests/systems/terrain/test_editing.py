import json
import math
import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import shapely
from land import land, painted, shown, walls
from PIL import Image
from pytest import approx
from rocks import record

import ecs_hyperview as hv
from ecs_hyperview.systems.terrain import walls as terrain_walls


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_leaves_the_shape_that_geometry_gives(scene, seed):
    ground, chance = land(scene), random.Random(seed)
    expected = shapely.box(0, 200, 600, 400)
    for _ in range(25):
        x, y, radius = chance.uniform(-20, 620), chance.uniform(150, 420), chance.uniform(4, 60)
        disc = shapely.Point(x, y).buffer(radius, quad_segs=32)
        if chance.random() < 0.7:
            taken = hv.carve(scene, ground, x, y, radius)
            assert taken == approx((expected & disc).area, abs=radius + 10)
            expected -= disc
        else:
            hv.add_ground(scene, ground, x, y, hv.disc(radius))
            expected |= disc & shapely.box(0, 0, 600, 400)
    assert expected.buffer(2).covers(walls(scene).buffer(-0.5))
    assert walls(scene).buffer(0.5).covers(expected.buffer(-2))


def test_other_users_of_the_picture_and_copies_of_the_terrain_are_untouched(scene):
    ground = land(scene, painted((200, 200), (0, 0, 200, 200)))
    gob = scene.get(ground, hv.Gob)
    scene.spawn(replace(gob, x=200))
    hv.carve(scene, ground, 100, 50, 20)
    scene.spawn(replace(gob, x=400), replace(scene.get(ground, hv.Terrain)))
    hv.carve(scene, ground, 100, 150, 20)
    assert shown(scene)[50:151:100, 100:501:200].tolist() == [[0, 1, 0], [0, 1, 1]]
    assert walls(scene).area == approx(2 * 200**2 - 3 * math.pi * 20**2, rel=3e-3)


def test_an_edit_that_takes_or_adds_nothing_changes_nothing(scene):
    ground = land(scene)
    hv.carve(scene, ground, 100.3, 210.7, 30)
    before = scene.state_hash()
    for place in ((100.3, 210.7, 30), (100, 50, 40), (-1e20, 5, 9), (300, 300, 0)):
        assert hv.carve(scene, ground, *place) == 0
    assert hv.add_ground(scene, ground, 400, 300, hv.disc(20, "red")) == 0
    assert scene.state_hash() == before


def test_all_of_it_can_go_and_come_back(scene):
    ground = land(scene, None, hv.Pickable(), loose=True)
    assert hv.carve(scene, ground, 0, 0, 1e30) == 600 * 200
    scene.step()
    assert (len(scene), scene.pick(5, 300)) == (1, None)
    assert scene.outline(ground).area == approx(0)
    assert hv.add_ground(scene, ground, 0, 0, hv.box(40, 40), scale=2) == 40 * 40
    assert scene.raycast((20, 99), (20, 0)).point == approx((20, 40))


def test_a_carve_leaves_far_walls_alone(scene):
    ground = land(scene, painted((1024, 1024), (0, 0, 1024, 1024)))
    before = dict(scene.query(hv.Outline))
    hv.carve(scene, ground, 64, 64, 30)
    changed = [wall for wall, outline in scene.query(hv.Outline) if before.get(wall) is not outline]
    assert {scene.get(wall, hv.TerrainWall).column for wall in changed} == {0}
    assert len(changed) == 2
    assert sum(map(len, scene.get(ground, hv.Terrain).patches.values())) < 2000


@pytest.mark.parametrize(
    ("arguments", "keywords", "words"),
    [
        ((9, 300, math.nan), {}, "radius of a carve is nan"),
        ((9, 300, -1), {}, "radius of a carve is -1"),
        ((9, 300, "big"), {}, "radius of a carve is 'big'"),
        ((math.inf, 300, 5), {}, "place of a carve"),
        ((9, 300), {}, "either a radius or a picture"),
        ((9, 300, 5), {"picture": hv.disc(5)}, "either a radius or a picture"),
        ((9, 300), {"picture": 7}, "picture is 7"),
        ((9, 300), {"picture": hv.disc(5), "angle": math.nan}, "angle is nan"),
        ((9, 300), {"picture": hv.disc(5), "scale": -2}, "scale is -2"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(scene, arguments, keywords, words):
    ground = land(scene)
    before = scene.state_hash()
    with pytest.raises(ValueError, match=f"entity 1: .*{words}"):
        hv.carve(scene, ground, *arguments, **keywords)
    with pytest.raises(hv.MissingFileError):
        hv.add_ground(scene, ground, 9, 9, "nowhere.png")
    assert scene.state_hash() == before
    with pytest.raises(KeyError, match="has no Terrain"):
        hv.carve(scene, scene.spawn(hv.Gob()), 0, 0, 5)


def test_an_edit_that_needs_too_many_walls_is_undone(scene, monkeypatch):
    monkeypatch.setattr(terrain_walls, "MAX_WALLS", 50)
    ground, dots = land(scene), np.zeros((40, 40, 4), np.uint8)
    dots[::3, ::3] = 255
    speckled = scene.assets.add("dots", Image.fromarray(dots))
    before = scene.state_hash(), shown(scene).sum()
    with pytest.raises(ValueError, match="more than 50 walls"):
        hv.add_ground(scene, ground, 100, 100, speckled)
    with pytest.raises(ValueError, match="more than 50 walls"):
        scene.spawn(hv.Gob(speckled), hv.Terrain())
    assert (scene.state_hash(), shown(scene).sum()) == before


MUSHROOM = ((0, 380, 600, 400), (290, 200, 310, 380), (100, 100, 500, 200))


def test_a_piece_that_is_cut_off_falls_with_its_own_pixels(scene):
    scene.gravity = (0, 0.5)
    ground, fell = (
        land(scene, painted((600, 400), *MUSHROOM), loose=True),
        record(scene, hv.Loosened),
    )
    hv.carve(scene, ground, 200, 150, 20)
    hv.carve(scene, ground, 275, 290, 25)
    assert fell == []
    hv.carve(scene, ground, 300, 290, picture=hv.box(60, 180))
    (event,) = fell
    piece = scene.get(event.piece, hv.Gob)
    assert (event.terrain, walls(scene).area) == (ground, approx(600 * 20, abs=5))
    assert scene.get(event.piece, hv.Physics).mass == approx(
        (40_000 - math.pi * 400) / 400, rel=1e-3
    )
    start = piece.y
    scene.step(120)
    assert piece.y - start == approx(180, abs=1)
    assert shown(scene)[[150, 300, 330], 200].tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("boxes", "loose", "falls"),
    [
        (MUSHROOM, False, 0),
        # Both sides stand on the bottom edge.
        ([(0, 280, 600, 300), (0, 300, 50, 400), (550, 300, 600, 400)], True, 0),
        # The tip of a stalactite.
        ([(0, 0, 600, 30), (290, 30, 310, 350)], True, 20 * 30),
        # What stands on the bottom stays, though it is the smaller part.
        ([(0, 0, 600, 30), (290, 30, 310, 400)], True, 600 * 30 + 20 * 230),
        # Of a floating island, the larger part stays.
        ([(100, 280, 400, 300)], True, 70 * 20),
        # Two islands that the carve only nicks.
        ([(100, 280, 280, 300), (320, 280, 400, 300)], True, 0),
        # One carve cuts both legs of an arch.
        ([(280, 200, 290, 400), (310, 200, 320, 400), (290, 200, 310, 210)], True, 2 * 600 + 200),
        # A crumb vanishes.
        ([(299, 258, 301, 400)], True, 0),
    ],
)
def test_what_falls_and_what_stays(scene, boxes, loose, falls):
    ground, fell = land(scene, painted((600, 400), *boxes), loose=loose), record(scene, hv.Loosened)
    hv.carve(scene, ground, 300, 290, picture=hv.box(60, 60))
    assert sum(scene.get(event.piece, hv.Physics).mass for event in fell) == approx(falls / 400)


def test_a_piece_of_a_turned_and_flipped_terrain_starts_where_it_was(scene):
    pose = {"x": 400, "y": 300, "anchor": (0.5, 0.5), "angle": 0.4, "flip_x": True, "scale": 0.8}
    image = painted((600, 400), *MUSHROOM[:2], (200, 100, 500, 200), holes=[(450, 100, 60)])
    ground, fell = land(scene, image, loose=True, **pose), record(scene, hv.Loosened)
    whole = walls(scene)
    hv.carve(scene, ground, 400 - 40 * math.sin(0.4), 300 + 40 * math.cos(0.4), 20)
    piece = scene.outline(fell[0].piece)
    assert whole.buffer(1.5).covers(piece)
    assert piece.area + walls(scene).area == approx(whole.area - 16 * 39, rel=0.01)


def battle():
    scene = hv.Scene(gravity=(0, 0.3))
    ground = land(scene, painted((600, 400), *MUSHROOM), hv.Physics(math.inf), loose=True)
    for x in range(120, 500, 60):
        scene.spawn(hv.Gob(hv.box(8, 8), x, 60), hv.Physics(restitution=0, friction=0.4))

    @scene.add_system
    def bombard(_):
        x, y = scene.random.uniform(250, 350), scene.random.uniform(90, 380)
        if scene.steps % 4 == 0:
            hv.carve(scene, ground, x, y, 22)
        if scene.steps % 25 == 0:
            hv.add_ground(scene, ground, x + 150, 370, hv.disc(15, "red"))

    return scene


def test_a_save_holds_the_changes_and_a_restore_undoes_them(tmp_path):
    scene = battle()
    whole = scene.snapshot(), scene.screenshot().tobytes()
    scene.step(50)
    middle, look = scene.snapshot(), scene.screenshot().tobytes()
    scene.save(tmp_path / "battle.json")
    scene.step(50)
    future = scene.state_hash()
    assert scene.query(hv.Outline, without=(hv.TerrainWall,))
    scene.restore(whole[0])
    assert scene.screenshot().tobytes() == whole[1]
    assert walls(scene).area == approx(600 * 20 + 20 * 180 + 400 * 100, abs=5)
    scene.restore(middle)
    other = battle()
    other.load(tmp_path / "battle.json")
    for each in (scene, other):
        assert each.screenshot().tobytes() == look
        each.step(50)
        assert each.state_hash() == future


@pytest.mark.parametrize("patches", [{"9,9": "AAAA"}, {"0,1": "AAAA"}, {"x": ""}])
def test_a_save_with_damaged_patches_is_refused(scene, tmp_path, patches):
    hv.carve(scene, land(scene), 50, 200, 9)
    scene.save(file := tmp_path / "save.json")
    saved, before = json.loads(file.read_text()), scene.state_hash()
    (record,) = (c for c in saved["entities"][0]["components"] if c["$type"] == "hv.Terrain")
    record["patches"] = {key: {"$bytes": data} for key, data in patches.items()}
    file.write_text(json.dumps(saved))
    with pytest.raises(hv.BadFileError, match="entity 1: its Terrain is damaged"):
        scene.load(file)
    assert scene.state_hash() == before


def spray(scene, ground, seed, count=30):
    chance = random.Random(seed)
    for _ in range(count):
        x, y, radius = chance.uniform(200, 300), chance.uniform(190, 300), chance.uniform(2, 9)
        if chance.random() < 0.8:
            hv.carve(scene, ground, x, y, radius)
        else:
            hv.add_ground(scene, ground, x, y, hv.disc(radius))


def test_walls_and_patches_are_right_at_once_within_a_step(scene):
    ground, found = land(scene), []

    def dig(world):
        hv.carve(world, ground, 100, 300, 20)
        outlines = [it.points for _, _, it in world.query(hv.TerrainWall, hv.Outline)]
        found.append(math.fsum(shapely.Polygon(it).area for it in outlines))
        found.append(set(world.get(ground, hv.Terrain).patches))

    scene.add_system(dig)
    scene.step()
    assert found == [approx(600 * 200 - math.pi * 20**2, abs=150), {"0,2"}]


def test_a_snapshot_and_a_save_that_follow_a_carve_in_its_step_hold_it(scene, tmp_path):
    ground, taken = land(scene), []

    def dig(world):
        if not taken:
            hv.carve(world, ground, 100, 200, 20)
            taken.append(world.snapshot())
            world.save(tmp_path / "dug.json")

    scene.add_system(dig)
    scene.step()
    for go_back in partial(scene.restore, taken[0]), partial(scene.load, tmp_path / "dug.json"):
        go_back()
        assert scene.raycast((100, 0), (100, 400)).point[1] == approx(220, abs=1)


def test_a_query_that_only_one_player_makes_changes_no_ids():
    def play(looks):
        scene = hv.Scene()
        ground = land(scene)

        def dig(world):
            spray(world, ground, 1)
            if looks:
                world.raycast((0, 0), (0, 400))
            world.spawn(hv.Gob())

        scene.add_system(dig)
        scene.step()
        return scene.state_hash()

    assert play(looks=True) == play(looks=False)


def test_a_terrain_follows_each_update_of_its_picture(scene):
    name = scene.assets.add("soil", Image.new("RGBA", (100, 100), "peru"))
    scene.spawn(hv.Gob(name, anchor=(0, 0)), hv.Terrain())
    for depth in 20, 50:
        scene.assets.update(name, np.zeros((depth, 100, 4), np.uint8))
        scene.step()
        assert walls(scene).area == approx(100 * (100 - depth), abs=5)


def test_a_ray_and_a_copy_find_a_carve_of_the_same_step(scene):
    ground, found = land(scene), []

    def dig(world):
        for y in 200, 215, 230:
            hv.carve(world, ground, 100, y, 10)
            found.append(world.raycast((100, 0), (100, 400)).point[1])
        hv.carve(world, ground, 300, 200, 10)
        gob, terrain = world.get(ground, hv.Gob), world.get(ground, hv.Terrain)
        world.spawn(replace(gob, x=gob.x + 1000), replace(terrain))
        found.append(world.raycast((1300, 0), (1300, 400)).point[1])

    scene.add_system(dig)
    scene.step()
    assert found == approx([210, 225, 240, 210], abs=1)


def test_the_edits_of_a_step_repeat_after_a_rewind(scene):
    ground = land(scene)
    scene.add_system(lambda world: spray(world, ground, world.steps, 8), phase=hv.Phase.LATE)
    scene.step(2)
    before = scene.snapshot()
    scene.step(3)
    wanted = scene.state_hash()
    scene.restore(before)
    scene.step(3)
    assert scene.state_hash() == wanted


def test_a_terrain_may_be_despawned_or_renewed_in_the_step_that_carves_it(scene):
    gone, renewed = land(scene), land(scene)

    def dig(world):
        for ground in gone, renewed:
            hv.carve(world, ground, 100, 300, 20)
        world.add(renewed, hv.Terrain())
        hv.carve(world, gone, 200, 300, 20)
        world.despawn(gone)

    scene.add_system(dig)
    scene.step()
    assert {wall.terrain for _, wall in scene.query(hv.TerrainWall)} == {renewed}
    assert walls(scene).area == approx(600 * 200, rel=1e-3)
