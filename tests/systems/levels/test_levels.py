import json
from dataclasses import dataclass

import numpy as np
import pytest
from tiled_maps import objects, rich_map, tag

import ecs_hyperview as hv
from ecs_hyperview.components.picture import MadePicture
from ecs_hyperview.core.registry import DECLARATIONS
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.saves.memory import RewindState
from ecs_hyperview.systems.levels.saving.packing import CLASSES

TILES = {"#": hv.box(16, 16, "peru"), "%": hv.box(16, 16, "gray"), "~": hv.box(16, 16, "blue")}


@dataclass
class Game:
    level: hv.Level


def build(rows=("#####",), earlier=0):
    scene = hv.Scene(size=(80, 32), gravity=(0, 0.3))
    for _ in range(earlier):
        scene.spawn(hv.Gob())
    return scene, hv.build_level(scene, rows, TILES, solid="#%")


def row(level, y=0):
    tiles = (level.tile_at(x, y) for x in range(0, level.size[0], 16))
    return "".join(tile.value if tile else " " for tile in tiles)


def wall_area(scene):
    return sum(scene.outline(entity).area for entity, _ in scene.query(hv.Physics))


@pytest.mark.parametrize("rows", [["#####"], ["~", "~"]], ids=["same", "another"])
@pytest.mark.parametrize("earlier", [0, 3])
def test_a_load_gives_the_games_variable_the_saved_level(tmp_path, rows, earlier):
    old, saved = build()
    saved.set_tile(32, 0, "~")
    old.save(tmp_path / "save.json")
    scene, level = build(rows, earlier)
    grid = level.grid()
    scene.screenshot()
    scene.load(tmp_path / "save.json")
    assert (row(level), level.entities, hv.loaded_levels(scene)) == ("##~##", [1, 2, 3], [level])
    assert [grid.walkable(x, 0) for x in (16, 32, 64)] == [False, True, False]
    assert np.array_equal(scene.screenshot(), old.screenshot())
    for each in saved, level:
        each.set_tile(64, 0, None)
    assert (scene.state_hash(), wall_area(scene)) == (old.state_hash(), 3 * 256)


def test_a_scene_with_no_level_gets_a_maps_objects_and_tiles_from_a_save(tmp_path):
    links = [tag("property", name="to", type="object", value=2)]
    links.append(tag("property", name="sound", type="file", value="a.wav"))
    door = objects(tag("object", tag("properties", *links), id=9, name="door", gid=2))
    file = rich_map(tmp_path, door)
    old, scene = hv.Scene(assets=tmp_path), hv.Scene(assets=tmp_path)
    saved = old.load_map(file)
    saved.set_tile(21, 1, 0)
    old.save(tmp_path / "save.json")
    file.unlink()
    scene.load(tmp_path / "save.json")
    (level,) = hv.loaded_levels(scene)
    assert level.object("door").properties == {
        "to": level.object("café"),
        "sound": tmp_path / "a.wav",
    }
    assert list(map(repr, level.objects)) == list(map(repr, saved.objects))
    assert (level.entity("door"), level.properties) == (saved.entity("door"), saved.properties)
    assert (level.tile_at(21, 1).kind, level.tile_at(21, 1)) == ("water", saved.tile_at(21, 1))
    assert scene.state_hash() == old.state_hash()
    level.unload()
    assert len(scene) == 0


def test_a_saved_field_may_hold_a_level():
    old, level = build()
    scene = hv.Scene()
    for each in old, scene:
        each.register(Game)
    old.add_resource(Game(level))
    level.set_tile(0, 0, None)
    scene.restore(old.snapshot())
    assert row(scene.resource(Game).level) == " ####"


def test_rewinds_undo_edits_in_any_order():
    scene, level = build()
    grid, moments = level.grid(lambda tile: 5 if tile and tile.value == "~" else 1), []
    start = RewindState(scene)
    for value in "~", "%", None:
        start.restore()
        level.set_tile(32, 0, value)
        moments.append((RewindState(scene), row(level), grid.cost(32, 0), scene.screenshot()))
    assert [(text, cost) for _, text, cost, _ in moments] == [
        ("##~##", 5),
        ("##%##", 0),
        ("## ##", 1),
    ]
    for moment, text, cost, picture in moments * 2:
        moment.restore()
        assert (row(level), grid.cost(32, 0)) == (text, cost)
        assert np.array_equal(scene.screenshot(), picture)
        assert wall_area(scene) == 256 * (4 + (cost == 0))


def test_a_rewind_brings_back_an_unloaded_level_and_takes_away_a_later_one():
    scene, level = build()
    grid, before = level.grid(), RewindState(scene)
    level.set_tile(0, 0, None)
    level.unload()
    before.restore()
    later = hv.build_level(scene, ["#"], TILES)
    before.restore()
    stranger = scene.spawn(hv.Gob())
    later.unload()
    assert (row(level), grid.walkable(0, 0), scene.alive(stranger)) == ("#####", False, True)


def test_a_game_goes_on_alike_from_a_save_with_a_wall_in_pieces():
    def play(scene, level):
        for x in 0, 64, 16:
            level.set_tile(x, 16, None)
            scene.step(15)
        return scene.state_hash()

    scene, level = build(["     ", "#####"])
    for x in 8, 72:
        scene.spawn(hv.Gob(hv.box(8, 8), x, 12), hv.Physics(restitution=0))
    scene.step(10)
    level.set_tile(32, 16, None)
    scene.step()
    saved, outcome = scene.snapshot(), play(scene, level)
    for each, its_level in (scene, level), build(["#"]):
        each.restore(saved)
        assert play(each, its_level) == outcome


def test_a_grid_that_is_a_resource_keeps_its_saved_costs():
    scene, level = build()
    grid = scene.add_resource(level.grid())
    level.set_tile(0, 0, None)
    grid.set_cost(0, 0, 7)
    saved = scene.snapshot()
    level.set_tile(0, 0, "#")
    scene.restore(saved)
    assert grid.cost(0, 0) == 7


def test_a_save_from_before_levels_were_saved_undoes_the_edits(tmp_path):
    scene, level = build()
    scene.save(tmp_path / "old.json")
    document = json.loads((tmp_path / "old.json").read_text())
    document["resources"] = [it for it in document["resources"] if it["$type"] != "hv.Levels"]
    (tmp_path / "old.json").write_text(json.dumps(document | {"version": 1}))
    level.set_tile(32, 0, None)
    scene.load(tmp_path / "old.json")
    level.set_tile(0, 0, None)
    assert (row(level), wall_area(scene)) == (" ####", 4 * 256)


def test_an_edit_adds_little_to_a_snapshot_of_a_large_level():
    scene, level = build(np.random.default_rng(0).choice(list("~ "), (300, 300)))
    before = len(scene.snapshot())
    level.set_tile(2000, 2000, None if level.tile_at(2000, 2000) else "~")
    assert 0 < len(scene.snapshot()) - before < 500


@pytest.mark.parametrize(
    "damage",
    [
        {"plan": "AAAA"},
        {"members": "AAAA"},
        {"cells": ["AAAA"]},
        {"added": [""]},
        {"patches": [{"0,0": "AAAA"}]},
        {"patches": []},
    ],
)
def test_a_damaged_level_is_refused(tmp_path, damage):
    scene, level = build()
    level.set_tile(0, 0, "~")
    scene.save(tmp_path / "save.json")
    document = json.loads((tmp_path / "save.json").read_text())
    (levels,) = (it for it in document["resources"] if it["$type"] == "hv.Levels")
    levels["$state"]["levels"][0] |= damage
    (tmp_path / "save.json").write_text(json.dumps(document))
    level.set_tile(16, 0, None)
    before = scene.state_hash()
    with pytest.raises(BadFileError, match="Levels"):
        scene.load(tmp_path / "save.json")
    assert scene.state_hash() == before


def test_a_tile_may_show_any_picture_that_a_save_can_hold():
    declared = (rivals[0].values.get(name) for name, rivals in DECLARATIONS.items())
    kinds = (it for it in declared if isinstance(it, type))
    assert {it for it in kinds if issubclass(it, MadePicture)} <= set(CLASSES.values())


def test_autotiling_goes_on_alike_in_a_scene_that_only_loaded_the_level():
    old, new = hv.Scene(), hv.Scene()
    tiles = {"#": hv.Autotile([hv.box(16, 16, (mask, 0, 0)) for mask in range(16)])}
    hv.build_level(old, ["   "], tiles, solid="#").set_tile(0, 0, "#")
    new.restore(old.snapshot())
    for scene in old, new:
        hv.loaded_levels(scene)[0].set_tile(16, 0, "#")
    assert new.state_hash() == old.state_hash()
