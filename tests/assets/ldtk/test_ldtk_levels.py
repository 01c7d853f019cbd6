import json
import math

import numpy as np
import pytest
import shapely
from ldtk_projects import (
    entities,
    entity,
    fields,
    int_grid,
    layer,
    level,
    painted,
    project,
    tile,
    tiles,
    write,
)
from PIL import Image
from tiled_maps import sheet_pixels

import ecs_hyperview as hv
from ecs_hyperview.components.picture import Region
from ecs_hyperview.tools.cli.main import main

GROUND = [[0, 0, 0, 7], [2, 0, 0, 0], [1, 1, 1, 1]]


def seen(file, size=(64, 48), **options):
    scene = hv.Scene(size=size)
    scene.load_map(file, **options)
    return np.asarray(scene.screenshot())[..., :3]


def wall_area(scene):
    return sum(scene.outline(wall).area for wall, _ in scene.query(hv.Physics))


@pytest.mark.parametrize("grid", [16, 8])
def test_stacked_flipped_shifted_and_faint_tiles_are_drawn_in_the_files_order(tmp_path, grid):
    chance = np.random.default_rng(grid)
    places = (chance.integers(0, (4, 3), (40, 2)) * 16).tolist() + chance.integers(
        -8, 50, (9, 2)
    ).tolist()
    records = [
        tile(int(chance.integers(8)), *places[n], int(chance.integers(4)), [1, 1, 0.5][n % 3])
        for n in chance.permutation(len(places))
    ]
    art = tiles(*records, grid=grid, **{"__pxTotalOffsetX": 3})
    record = level(int_grid([[0, 0, 0, 7], [2, 0, 0, 0], [0] * 4]), art)
    file = write(tmp_path, project(record))
    assert np.abs(seen(file) - painted(file, record)).max() <= 2


@pytest.mark.parametrize(
    "name",
    [
        "AutoLayers_1_basic",
        "AutoLayers_2_stamps",
        "Entities",
        "Test_file_for_API_showing_all_features",
    ],
)
def test_the_editors_samples(shared_data, name):
    file = shared_data / f"ldtk/{name}.ldtk"
    for record in json.loads(file.read_text("utf-8"))["levels"]:
        scene = hv.Scene(size=(record["pxWid"], record["pxHei"]))
        loaded = scene.load_map(file, level=record["identifier"], spawn=lambda _: False)
        if record["bgRelPath"]:
            scene.despawn(*loaded.layer("__background"))
        assert np.abs(np.asarray(scene.screenshot())[..., :3] - painted(file, record)).max() <= 2
        assert loaded.size == scene.size
        assert len(loaded.objects) == sum(
            len(it["entityInstances"]) for it in record["layerInstances"]
        )


def test_the_editors_separate_level_files(shared_data, scene):
    loaded = scene.load_map(shared_data / "ldtk/SeparateLevelFiles.ldtk", level="World_Level_1")
    assert loaded.neighbours == {"w": ["World_Level_0"], "e": ["World_Level_2"]}
    assert (loaded.size, loaded.world_position) == ((240, 240), None)


@pytest.mark.parametrize(
    ("solid", "cells"),
    [(None, 0), ("rock", 4), (7, 1), ("hard", 5), (["water", 7], 2), ("Ground", 6), ("Art", 2)],
)
def test_what_is_solid(scene, tmp_path, solid, cells):
    art = tiles(tile(0, 16, 0), tile(1, 16, 0), tile(1, 32, 0))
    loaded = scene.load_map(write(tmp_path, project(level(int_grid(GROUND), art))), solid=solid)
    grid = loaded.grid()
    assert wall_area(scene) == cells * 256
    assert sum(not grid.walkable(x, y) for x in range(0, 64, 16) for y in (0, 16, 32)) == cells


def test_a_grid_has_the_cells_of_the_finest_solid_layer(scene, tmp_path):
    fine = np.zeros((6, 8), int)
    fine[0, 1] = 1
    file = write(tmp_path, project(level(int_grid(fine, name="Fine"), int_grid(GROUND))))
    loaded = scene.load_map(file, solid="rock")
    grid = loaded.grid()
    loaded.set_tile(20, 20, "rock", "Ground")
    assert (loaded.tile_size, [grid.walkable(x, 0) for x in (0, 8, 16)]) == ((8, 8), [1, 0, 1])
    assert [grid.walkable(x, 24) for x in (8, 16, 24, 32)] == [1, 0, 0, 1]


def test_tiles_and_values_tell_what_they_are(scene, tmp_path):
    file = write(tmp_path, project(level(tiles(tile(5, 0, 0)), int_grid(GROUND, tile(1, 0, 32)))))
    loaded = scene.load_map(file)
    ice, rock = loaded.tile_at(0, 0), loaded.tile_at(0, 32)
    assert (ice.id, ice.kind, ice.properties) == (5, "Ice", {"tags": ["Ice"], "data": "slippery"})
    assert (rock.value, rock.kind, rock) == (1, "rock", loaded.tile(1))
    assert (loaded.tile("Ice"), loaded.tile(6, "Sheet").id) == (ice, 6)
    assert (loaded.background, loaded.identifier) == ((16, 32, 48), "Cave")


def test_a_changed_value_is_redrawn_as_the_level_draws_its_like(tmp_path):
    def drawn(rows):
        """Rock is tile 1 under open air and tile 2 under rock. Moss grows above it."""
        rock = np.argwhere(rows).tolist()
        tops = [(y, x) for y, x in rock if not rows[max(y - 1, 0)][x]]
        ground = (tile(1 if (y, x) in tops else 2, x * 16, y * 16) for y, x in rock)
        moss = [tile(3, x * 16, y * 16 - 16) for y, x in tops]
        above = layer("Moss", "AutoLayer", autoLayerTiles=moss, **{"__tilesetDefUid": 9})
        return level(above, int_grid(rows, *ground))

    before, after = [[0] * 4, [1, 1, 1, 0], [1] * 4], [[0] * 4, [1, 0, 1, 0], [1] * 4]
    file = write(tmp_path, project(drawn(before)))
    scene = hv.Scene(size=(64, 48))
    loaded = scene.load_map(file, solid="rock")
    for value, rows in (0, after), ("rock", before):
        loaded.set_tile(20, 20, value)
        assert np.array_equal(scene.screenshot(), painted(file, drawn(rows)))
        assert wall_area(scene) == 256 * np.sum(rows)


def test_every_type_of_field(scene, tmp_path):
    rect = {"tilesetUid": 9, "x": 16, "y": 0, "w": 32, "h": 16}
    door = entity(
        "a",
        count=("Int", 3),
        speed=("Float", 2),
        locked=("Bool", True),
        words=("Multilines", "één\ntwee"),
        key=("LocalEnum.Key", "Gold"),
        glow=("Color", "#FF8000"),
        sound=("FilePath", "sub\\creak.wav"),
        patrol=("Array<Point>", [{"cx": 1, "cy": 2}, None]),
        icon=("Tile", rect),
        unset=("String", None),
        to=("EntityRef", {"entityIid": "b", "levelIid": "cave"}),
        away=("Array<EntityRef>", [{"entityIid": "z", "levelIid": "lake"}]),
    )
    things = entities(door, entity("b"), **{"__pxTotalOffsetX": 100})
    cave = level(things, fieldInstances=fields(par=("Int", 30)))
    loaded = scene.load_map(write(tmp_path, project(cave, level(name="Lake"))))
    assert loaded.properties == {"par": 30}
    assert loaded.object("Door").properties == {
        "count": 3,
        "speed": 2.0,
        "locked": True,
        "words": "één\ntwee",
        "key": "Gold",
        "glow": (255, 128, 0, 255),
        "sound": tmp_path / "sub/creak.wav",
        "patrol": [(124, 40), None],
        "icon": Region(loaded.object("a").properties["icon"].source, 16, 0, 32, 16),
        "unset": None,
        "to": loaded.object("b"),
        "away": [{"level": "Lake", "iid": "z"}],
    }


def test_an_entity_is_placed_by_its_pivot_and_may_be_a_wall(scene, tmp_path):
    things = entities(entity("a", 40, 32, (0.5, 1)), entity("b", solid=("Bool", False)))
    loaded = scene.load_map(write(tmp_path, project(level(things))), solid="Door")
    door = loaded.object("a")
    assert (door.x, door.y, door.kind, door.tags, door.layer) == (
        40,
        28,
        "Door",
        ("way",),
        "Things",
    )
    assert scene.outline(loaded.entity("a")).equals(shapely.box(32, 24, 48, 32))
    assert [it.mass for _, it in scene.query(hv.Physics)] == [math.inf]


@pytest.mark.parametrize(
    ("mode", "size", "shown"),
    [
        ("FitInside", (32, 16), (8, 16)),
        ("Stretch", (16, 16), (0, 16)),
    ],
)
def test_an_entity_shows_its_tile(tmp_path, mode, size, shown):
    rect = {"tilesetUid": 9, "x": 16, "y": 0, "w": 16, "h": 16}
    more = {"__tile": rect, "width": size[0], "height": size[1]}
    door = entity("a", size[0] // 2, 0, (0.5, 0), more)
    icon = entity("b", 48, 0, more={"__tile": rect | {"tilesetUid": 10}})
    wanted, (left, width) = np.zeros((48, 64, 3)), shown
    wanted[:16, left : left + width] = sheet_pixels()[:16, 16 : 16 + width, :3]
    file = write(tmp_path, project(level(entities(door, icon)), render=mode))
    assert np.array_equal(seen(file), wanted)


@pytest.mark.parametrize(
    ("mode", "width", "left", "columns"),
    [
        ("FullSizeCropped", 8, 28, range(4, 12)),
        ("Cover", 8, 28, range(4, 12)),
        ("FullSizeUncropped", 8, 24, range(16)),
        ("FullSizeUncropped", 40, 24, range(16)),
        ("Repeat", 40, 12, [*range(16), *range(16), *range(8)]),
        ("NineSlice", 24, 20, [*range(13), *range(5, 13), 13, 14, 15]),
    ],
)
def test_each_render_mode_draws_its_own_way_and_the_wall_stays_the_box(
    tmp_path, mode, width, left, columns
):
    rect = {"tilesetUid": 9, "x": 0, "y": 0, "w": 16, "h": 16}
    door = entity("a", 32, 0, (0.5, 0), {"__tile": rect, "width": width, "height": 16})
    document = project(level(entities(door)), render=mode)
    document["defs"]["entities"][0]["nineSliceBorders"] = [2, 3, 4, 5]
    scene, wanted = hv.Scene(size=(64, 48)), np.zeros((48, 64, 3))
    wall = scene.load_map(write(tmp_path, document), solid="Door").entity("a")
    scene.restore(scene.snapshot())
    wanted[:16, left : left + len(columns)] = sheet_pixels()[:16, list(columns), :3]
    assert np.array_equal(np.asarray(scene.screenshot())[..., :3], wanted)
    assert scene.outline(wall).bounds == pytest.approx((32 - width / 2, 0, 32 + width / 2, 16))


def test_nothing_is_drawn_past_the_levels_edge_even_after_an_edit_and_a_load(tmp_path):
    places = [(-8, -5), (56, 20), (64, 0), (20, 40), (-16, 16), (52, 36)]
    art = tiles(*(tile(n, *at, n % 4) for n, at in enumerate(places)), **{"__pxTotalOffsetX": 3})
    rows = [[0, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]]
    record = level(int_grid(rows), art, pxWid=60, pxHei=44)
    file, scene, later = write(tmp_path, project(record)), hv.Scene((96, 80)), hv.Scene((96, 80))
    scene.load_map(file).set_tile(50, 5, "rock")
    scene.camera.x, scene.camera.y = 32, 24
    later.restore(scene.snapshot())
    rows[0][3], wanted = 1, np.zeros((80, 96, 3))
    wanted[16:60, 16:76] = painted(file, level(int_grid(rows), art, pxWid=60, pxHei=44))
    assert np.array_equal(np.asarray(later.screenshot())[..., :3], wanted)


def test_a_repeating_background_ends_with_the_level(tmp_path):
    where = {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 64, 32]}
    record = level(bgRelPath="sheet.png", bgPos="Repeat", pxWid=70, **{"__bgPos": where})
    file, wanted = write(tmp_path, project(record)), np.zeros((60, 90, 3))
    wanted[:48, :70] = np.tile(sheet_pixels()[..., :3], (2, 2, 1))[:48, :70]
    assert np.array_equal(seen(file, (90, 60)), wanted)


def test_a_near_layer_is_scaled_by_its_parallax(tmp_path):
    document = project(level(tiles(tile(0, 16, 16))))
    near = {"parallaxFactorX": -1, "parallaxFactorY": -1, "parallaxScaling": True}
    document["defs"]["layers"][1] |= near
    wanted = np.zeros((48, 64, 3))
    # Twice (16, 16), less the view's centre.
    wanted[8:40, :32] = sheet_pixels()[:16, :16, :3].repeat(2, 0).repeat(2, 1)
    assert np.array_equal(seen(write(tmp_path, document)), wanted)


@pytest.mark.parametrize("shift", [8, -8, 5, -3])
def test_a_grid_lines_up_with_an_offset_wall_layer(scene, tmp_path, shift):
    ground = int_grid(GROUND) | {"__pxTotalOffsetX": shift, "__pxTotalOffsetY": 3}
    loaded = scene.load_map(write(tmp_path, project(level(ground, tiles()))), solid="Ground")
    grid = loaded.grid()
    loaded.set_tile(24 + shift, 11, "rock")
    for row, column in np.ndindex(3, 4):
        middle = 16 * column + 8 + shift, 16 * row + 11
        assert grid.center(*middle) == middle
        assert grid.walkable(*middle) == (not GROUND[row][column] and (row, column) != (0, 1))


def test_a_second_wall_layer_blocks_each_cell_that_it_overlaps(scene, tmp_path):
    art = tiles(tile(0, 16, 0), **{"__pxTotalOffsetX": 8})
    file = write(tmp_path, project(level(int_grid([[0] * 4] * 3), art)))
    loaded = scene.load_map(file, solid=["Ground", "Art"])
    grid = loaded.grid()
    assert [grid.walkable(x, 8) for x in (8, 24, 40, 56)] == [True, False, False, True]
    loaded.set_tile(30, 8, None, "Art")
    assert all(grid.walkable(x, 8) for x in (8, 24, 40, 56))


def test_a_background_is_cropped_scaled_and_placed(tmp_path):
    where = {"topLeftPx": [4, 2], "scale": [2, 2], "cropRect": [8, 0, 20, 10]}
    file = write(tmp_path, project(level(bgRelPath="sheet.png", **{"__bgPos": where})))
    wanted = np.zeros((48, 64, 3))
    wanted[2:22, 4:44] = sheet_pixels()[:10, 8:28, :3].repeat(2, 0).repeat(2, 1)
    assert np.array_equal(seen(file), wanted)


def test_worlds_and_neighbours(scene, tmp_path):
    beside = [{"dir": "e", "levelIid": "lake"}, {"dir": "e", "levelIid": "peak"}]
    below = [
        level(iid="deep", worldX=-64, **{"__neighbours": beside}),
        level(name="Lake"),
        level(name="Peak"),
    ]
    worlds = [{"identifier": "Top", "levels": [level()]}, {"identifier": "Under", "levels": below}]
    file = write(tmp_path, project(worlds=worlds))
    assert scene.load_map(file, level="Cave").neighbours == {}
    for name in "Under/Cave", "deep":
        loaded = scene.load_map(file, level=name)
        assert (loaded.neighbours, loaded.world_position) == ({"e": ["Lake", "Peak"]}, (-64, 0))
    with pytest.raises(ValueError, match="no level 'lakes'; did you mean 'Lake'"):
        scene.load_map(file, level="lakes")


def test_a_level_in_its_own_file_finds_images_from_the_project(tmp_path):
    (tmp_path / "game").mkdir()
    where = {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 64, 32]}
    record = level(bgRelPath="sheet.png", **{"__bgPos": where})
    (tmp_path / "game/Cave.ldtkl").write_text(json.dumps(record))
    file = write(tmp_path, project(level(layerInstances=None, externalRelPath="game\\cave.ldtkl")))
    assert np.array_equal(seen(file)[:32], sheet_pixels()[..., :3])
    with pytest.raises(hv.BadFileError, match=r"load the \.ldtk file with level='Cave'"):
        seen(tmp_path / "game/Cave.ldtkl")


def test_an_edited_level_is_saved_whole(tmp_path):
    things = entities(entity("a", to=("EntityRef", {"entityIid": "a"})))
    ground = int_grid(GROUND, tile(1, 0, 32, alpha=0.5), tile(2, 16, 32, 3))
    old, new = (hv.Scene(size=(64, 48), assets=tmp_path) for _ in range(2))
    saved = old.load_map(write(tmp_path, project(level(things, ground))), solid="rock")
    saved.set_tile(0, 0, "rock")
    new.restore(old.snapshot())
    (loaded,) = hv.loaded_levels(new)
    for each in saved, loaded:
        each.set_tile(16, 32, None)
    assert loaded.object("a").properties["to"] is loaded.object("a")
    assert (new.state_hash(), wall_area(new)) == (old.state_hash(), 4 * 256)
    assert np.array_equal(new.screenshot(), old.screenshot())


def test_the_command_shows_a_level(tmp_path, capsys):
    record = level(tiles(tile(3, 16, 16)), name="Lake")
    file, out = write(tmp_path, project(level(), record)), tmp_path / "out.png"
    assert (
        main(["map", str(file), "--level", "Lake", "--steps", "0", "--screenshot", str(out)]) == 0
    )
    assert np.array_equal(Image.open(out).convert("RGB"), painted(file, record))
    assert main(["map", str(file), "--level", "Sea"]) != 0
    assert "has no level 'Sea'" in capsys.readouterr().err
