import math

import numpy as np
import pytest
import shapely
from tiled_maps import (
    H,
    chunked_layer,
    layer,
    polygon,
    shaped_tile,
    sheet,
    sheet_pixels,
    tag,
    write_map,
)

import ecs_hyperview as hv
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.systems.levels.members import Member, Members
from ecs_hyperview.systems.levels.saving.migrations import add_variables
from ecs_hyperview.systems.levels.walls.merging import Site
from ecs_hyperview.systems.tiles import LevelWalls

TILES = {"#": hv.box(16, 16, "peru"), "%": hv.box(16, 16, "gray"), "~": hv.box(16, 16, "blue")}
KINDS = ["plain", "rigid", "character"]


def walls(scene):
    return [scene.outline(entity) for entity, _ in scene.query(hv.Occluder)]


def squares(solid, dx=0):
    y, x = np.array(np.nonzero(solid)) * 16
    return shapely.union_all(shapely.box(x + dx, y, x + dx + 16, y + 16))


def put(scene, kind, x, y, vx=0):
    parts = {
        "plain": [hv.Physics(vx=vx, restitution=0)],
        "rigid": [hv.Physics(vx=vx, restitution=0), hv.RigidBody(friction=0)],
        "character": [hv.Character(speed=vx or 1, move=bool(vx), vx=vx)],
    }
    return scene.spawn(hv.Gob(hv.box(10, 10), x, y), *parts[kind])


@pytest.mark.parametrize(("seed", "share"), [(0, 0.2), (1, 0.55), (2, 0.95)])
def test_walls_and_grids_are_exactly_the_solid_cells_after_many_edits(scene, seed, share):
    chance = np.random.default_rng(seed)
    solid = chance.random((9, 72)) < share
    level = hv.build_level(scene, solid, {True: TILES["#"]}, solid=True)
    grid = level.grid()
    for x, y in chance.integers((56, 0), (72, 9), (150, 2)).tolist():
        solid[y, x] = not solid[y, x]
        level.set_tile(x * 16, y * 16, solid[y, x] or None)
    assert shapely.union_all(walls(scene)).equals(squares(solid))
    assert sum(wall.area for wall in walls(scene)) == pytest.approx(256 * solid.sum())
    assert max(len(outline.points) for _, outline in scene.query(hv.Outline)) <= 48
    assert [
        [not grid.walkable(x * 16, y * 16) for x in range(72)] for y in range(9)
    ] == solid.tolist()


@pytest.mark.parametrize(
    "values", [{}, {"orientation": "isometric"}, {"orientation": "hexagonal", "hexsidelength": 4}]
)
def test_an_edited_map_has_the_walls_of_one_that_was_drawn_so(tmp_path, values):
    tiles = sheet(
        shaped_tile(1, polygon("0,16 16,3.3 16,16")),
        shaped_tile(2, tag("object", x=-5, y=2, width=30, height=7)),
    )
    chance = np.random.default_rng(3)
    before, after = chance.choice([0, 1, 2, 2 | H, 3], (6, 6)), chance.integers(0, 4, (6, 6))
    scenes = hv.Scene(), hv.Scene()
    level, wanted = (
        scene.load_map(
            write_map(tmp_path, tiles, layer(rows, offsetx=0.3), size=(6, 6), **values),
            solid="ground",
        )
        for scene, rows in zip(scenes, (before, after), strict=True)
    )
    for x, y in np.mgrid[2:110:5, 2:110:5].reshape(2, -1).T.tolist():
        if level.tile_at(x, y) or wanted.tile_at(x, y):
            level.set_tile(x, y, wanted.tile_at(x, y))
    edited, drawn = (shapely.union_all(walls(scene)) for scene in scenes)
    assert edited.symmetric_difference(drawn).buffer(-0.01).is_empty


@pytest.mark.parametrize("kind", KINDS)
def test_what_stands_on_a_wall_does_not_notice_edits_to_it(kind):
    scene = hv.Scene(gravity=(0, 0.3))
    level = hv.build_level(scene, [" " * 70] * 2 + ["#" * 70] * 3, TILES, solid="#%")
    bodies = [scene.get(put(scene, kind, x, 25), hv.Gob) for x in (24, 120, 232, 1024)]
    scene.step(120)
    events, places = [], [(gob.x, gob.y) for gob in bodies]
    scene.on(hv.Collided, events.append)
    scene.on(hv.Separated, events.append)
    hole, far_ends = [(10, 3, None)], [(0, 2, None), (69, 4, None), (65, 0, "#"), (65, 1, "#")]
    split = [(x, y, value) for value in (None, "#") for x in (4, 11, 60) for y in (2, 3, 4)]
    teeth = [(x, 4, None) for x in range(1, 64, 2)]
    for x, y, value in [*hole, (1, 2, "%"), *far_ends, *split, *teeth]:
        level.set_tile(x * 16, y * 16, value)
        scene.step(2)
        assert [(gob.x, gob.y) for gob in bodies] == [pytest.approx(it, abs=0.05) for it in places]
    assert events == []


@pytest.mark.parametrize("kind", KINDS)
def test_digging_under_a_body_drops_it_and_not_its_neighbour(kind):
    scene = hv.Scene(gravity=(0, 0.3))
    level = hv.build_level(scene, ["     ", "#####", "     ", "#####"], TILES, solid="#")
    bodies = [scene.get(put(scene, kind, x, 10), hv.Gob) for x in (8, 40, 72)]
    scene.step(200)
    level.set_tile(40, 24, None)
    scene.step(60)
    assert [gob.y for gob in bodies] == pytest.approx([11, 43, 11], abs=0.6)


@pytest.mark.parametrize("kind", KINDS)
def test_a_slider_is_not_caught_where_walls_meet(kind):
    scene = hv.Scene(gravity=(0, 0.3))
    level = hv.build_level(scene, [" " * 150, "## " * 50, "#  " * 50], TILES, solid="#")
    gob = scene.get(put(scene, kind, 10, 11, vx=5), hv.Gob)
    for x in range(2, 150, 3):
        level.set_tile(x * 16, 16, "#")
    assert len(walls(scene)) > 3
    scene.step(440)
    assert (gob.x, gob.y) == pytest.approx((2210, 11), abs=0.6)


def test_a_wall_that_is_touched_all_round_may_get_a_hole():
    scene = hv.Scene()
    level = hv.build_level(scene, ["   ", "###", "###", "###"], TILES, solid="#")
    scene.spawn(hv.Gob(None, 24, 40), hv.ForceField(attraction=0.5))
    for y in 5, 75:
        scene.spawn(hv.Gob(hv.box(10, 10), 24, y), hv.Physics(1, restitution=0), hv.UnderForce())
    scene.step(20)
    assert all(scene.collision(e).collided for e, _ in scene.query(hv.Physics))
    events = []
    scene.on(hv.Collided, events.append)
    level.set_tile(24, 40, None)
    scene.step(5)
    (wall,) = walls(scene)
    assert (events, wall.area) == ([], pytest.approx(8 * 256, abs=0.2))


def test_a_shot_may_dig_from_its_handler(scene):
    level = hv.build_level(scene, [" ###"], TILES, solid="#")
    gob = scene.get(scene.spawn(hv.Gob(hv.box(4, 4), 4, 8), physics := hv.Physics(vx=5)), hv.Gob)

    @scene.on(hv.Collided)
    def dig(event):
        level.set_tile(event.point[0] + 1, 8, None)
        physics.vx = 5

    scene.step(40)
    assert (walls(scene), gob.x > 64) == ([], True)


def test_pieces_keep_what_the_game_gave_their_wall_and_the_despawned_stay_gone(scene):
    level = hv.build_level(scene, ["### #"], TILES, solid="#")
    _, long, short = level.entities
    scene.get(long, hv.Physics).restitution = 0.25
    scene.despawn(short)
    level.set_tile(24, 0, None)
    found = [(scene.outline(e).bounds[0], it.restitution) for e, it in scene.query(hv.Physics)]
    assert found == [(0, 0.25), (32, 0.25)]


def test_digging_and_filling_leaves_no_entities_behind(scene):
    level = hv.build_level(scene, ["#####"] * 3, TILES, solid="#")
    for value in (None, "#") * 3:
        for y in 16, 0, 32:
            level.set_tile(32, y, value)
    assert [wall.bounds for wall in walls(scene)] == [(0, 0, 80, 48)]


def test_a_priced_grid_follows_edits_and_keeps_the_games_own_costs(scene):
    level = hv.build_level(scene, ["#~  "], TILES, solid="#")
    grid = level.grid(lambda tile: {"~": 5, "%": math.nan}.get(tile and tile.value, 1))
    grid.set_cost(32, 0, 9)
    level.set_tile(0, 0, "~")
    level.set_tile(16, 0, None)
    level.set_tile(48, 0, "#")
    with pytest.raises(ValueError, match="the cost nan"):
        level.set_tile(0, 0, "%")
    assert [grid.cost(x, 0) for x in (0, 16, 32, 48)] == [5, 1, 9, 0]


def test_a_maps_unused_tiles_can_be_set_by_id_or_class(tmp_path):
    scene = hv.Scene(size=(32, 16))
    tiles = sheet(tag("tile", id=5, type="door"))
    level = scene.load_map(write_map(tmp_path, tiles, layer([[1, 1]])))
    level.set_tile(0, 0, 7)
    level.set_tile(16, 0, "door")
    pixels = sheet_pixels()[16:, :, :3]
    assert np.array_equal(scene.screenshot(), np.hstack([pixels[:, 48:], pixels[:, 16:32]]))
    with pytest.raises(ValueError, match="no tile 'dor'; did you mean 'door'"):
        level.set_tile(0, 0, "dor")
    with pytest.raises(ValueError, match="no tile 8"):
        level.tile(8)


def test_a_layer_that_was_empty_keeps_its_depth(tmp_path):
    scene = hv.Scene(size=(32, 16))
    layers = layer([[1, 1]]), layer([[0, 0]], name="middle"), layer([[0, 2]], name="top")
    level = scene.load_map(write_map(tmp_path, sheet(), *layers))
    for x in 0, 16:
        level.set_tile(x, 0, 2, "middle")
    pixels = sheet_pixels()[:16, :, :3]
    assert np.array_equal(scene.screenshot(), np.hstack([pixels[:, 32:48], pixels[:, 16:32]]))


def test_an_infinite_map_can_be_edited_beyond_a_layers_chunks(tmp_path):
    scene = hv.Scene(size=(16, 16))
    file = write_map(tmp_path, sheet(), chunked_layer({(-2, -1): [[1]], (1, 1): [[1]]}), infinite=1)
    level = scene.load_map(file, solid="ground")
    level.set_tile(-250, 100, 1)
    scene.camera.x, scene.camera.y = -248, 104
    assert np.array_equal(scene.screenshot(), sheet_pixels()[:16, 16:32, :3])
    assert walls(scene)[-1].bounds == (-256, 96, -240, 112)


def test_an_unloaded_level_takes_its_new_walls_along_and_refuses_edits(scene):
    level = hv.build_level(scene, ["###"], TILES, solid="#")
    level.set_tile(16, 0, None)
    level.unload()
    assert (len(scene), scene.resource(LevelWalls).grids) == (0, [])
    with pytest.raises(ValueError, match="not loaded"):
        level.set_tile(0, 0, None)


def test_a_rewind_keeps_the_contacts_with_a_wall_that_was_cut_in_two():
    scene = hv.Scene(gravity=(0, 0.3))
    level = hv.build_level(scene, [".....", "#####"], {"#": hv.box(20, 20)}, solid="#")
    for x in (10, 90):
        scene.spawn(hv.Gob(hv.box(10, 10), x, 15), hv.Physics(restitution=0))
    scene.step(5)
    level.set_tile(50, 30, None)
    scene.step(2)
    before, cut = scene.state_hash(), scene.snapshot()
    for later_edit in (False, True):
        if later_edit:
            level.set_tile(30, 30, None)
            scene.step()
        scene.restore(cut)
        assert scene.state_hash() == before
        assert scene.raycast((30, 0), (30, 40)).point == pytest.approx((30, 20))


def test_edits_within_one_step_are_met_by_rays_and_grids_at_once(scene):
    chance = np.random.default_rng(8)
    solid = chance.random((12, 12)) < 0.5
    solid[:, 0], solid[:, -1] = False, True
    level = hv.build_level(scene, solid, {True: TILES["#"]}, solid=True)
    grid = level.grid()
    for turn, (x, y) in enumerate(chance.integers((1, 0), (11, 12), (120, 2)).tolist()):
        solid[y, x] = not solid[y, x]
        level.set_tile(x * 16, y * 16, solid[y, x] or None)
        start, first = (8, y * 16 + 8), int(np.argmax(solid[y]))
        if turn % 4 == 0:
            assert scene.raycast(start, (190, start[1])).point[0] == pytest.approx(first * 16)
        elif turn % 4 == 1:
            assert grid.line_of_sight(start, (184, start[1])) == (first == 11)
        elif turn % 4 == 2:
            assert grid.walkable(x * 16, y * 16) != solid[y, x]
        else:
            assert np.array_equal(grid.save_state()["costs"] == 0, solid)
        if turn % 25 == 0:
            scene.step()


def test_edits_after_a_rewind_or_a_load_make_the_same_walls_as_the_first_time(tmp_path):
    def built():
        scene, solid = hv.Scene(), np.random.default_rng(4).random((20, 20)) < 0.6
        return scene, hv.build_level(scene, solid, {True: TILES["#"]}, solid=True)

    def edit(level, seed):
        for x, y, value in np.random.default_rng(seed).integers(0, (320, 320, 2), (150, 3)):
            level.set_tile(x, y, bool(value) or None)

    (scene, level), (other, other_level) = built(), built()
    edit(level, 1)
    before, entities = scene.snapshot(), level.entities
    scene.save(tmp_path / "save.json")
    edit(level, 2)
    wanted = scene.state_hash()
    edit(level, 3)
    scene.restore(before)
    other.load(tmp_path / "save.json")
    for world, its_level in (scene, level), (other, other_level):
        assert its_level.entities == entities == sorted(e for e, _ in world.query(hv.Gob))
        edit(its_level, 2)
        assert world.state_hash() == wanted


def test_a_save_of_version_2_lists_all_the_members_of_an_edited_level():
    wall, layer = Member(0, site=Site(0, 0, 1)), Member(0)
    first, now = {1: layer, 2: wall, 3: wall}, {1: layer, 3: wall, 7: wall}
    record = {"first_members": Members.pack(first), "members": Members.pack(now)}
    add_variables(OldSave({"resources": [{"$type": "hv.Levels", "$state": {"levels": [record]}}]}))
    members = Members(Members.unpack(record["first_members"]))
    members.follow(Members.unpack(record["members"]))
    assert (members.all, members.walls) == (now, {(0, wall.site): [3, 7]})


def test_a_wall_that_the_game_moves_between_two_edits_of_a_step_is_dug_where_it_is(scene):
    level = hv.build_level(scene, ["####"], TILES, solid="#")
    ((wall, gob, _),) = scene.query(hv.Gob, hv.Outline)
    gob.y += 100
    level.set_tile(8, 8, None)
    gob.y -= 100
    level.set_tile(56, 8, None)
    assert scene.outline(wall).bounds == (0, 0, 48, 16)
