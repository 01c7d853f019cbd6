"""Prefabs: TOML files that describe entities."""

import math
import tomllib
from dataclasses import dataclass, field

import ldtk_projects as ldtk
import pytest
import tiled_maps as tiled

import ecs_hyperview as hv

UNITS = """\
# Our units.
[unit]
Gob = { image = { disc = [7, "red"] }, anchor = [0.5, 1] }
HitPoints = { points = 10, damage_factor = 0 }  # Tough.
Pickable = {}

[worker]
extends = "unit"
HitPoints = { points = 4 }
Walker = { speed = 2 }  # Brisk.
Load = { capacity = 5, items = ["axe"], tool = { weight = 2.5 } }
Pickable = false

[hat]
Gob = { image = { box = [8, 2] } }

[worker.children.hat]
extends = "hat"
Parent = { y = -10 }

[foreman]
extends = ["worker"]
children.hat.Gob = { tint = "gold" }
"""


@dataclass
class Tool:
    weight: float = 1.0


@hv.component
@dataclass
class Load:
    capacity: int = 1
    items: list[str] = field(default_factory=list)
    tool: Tool | None = None


@pytest.fixture
def scene(tmp_path):
    with hv.Scene(assets=tmp_path) as scene:
        scene.register(Load)
        yield scene


@pytest.fixture
def load(scene, tmp_path):
    def load(text=UNITS):
        (tmp_path / "units.toml").write_text(text, "utf-8")
        return scene.load_prefabs("units.toml")

    return load


def test_a_prefab_inherits_field_by_field_and_shares_nothing(scene, load):
    prefabs = load()
    one, other = prefabs.spawn("worker", 30, 40), prefabs.spawn("worker", 0, 0, hv.Walker(9))
    assert scene.get(one, hv.Gob) == hv.Gob(hv.disc(7, "red"), 30, 40, anchor=(0.5, 1))
    assert scene.get(one, hv.HitPoints) == hv.HitPoints(4, damage_factor=0, maximum=4)
    assert (scene.get(one, hv.Walker).speed, scene.get(other, hv.Walker).speed) == (2, 9)
    assert not scene.has(one, hv.Pickable)
    scene.get(other, Load).items.append("saw")
    scene.get(other, Load).tool.weight = 0
    assert scene.get(one, Load) == Load(5, ["axe"], Tool(2.5))


def test_children_ride_on_their_parent_and_are_inherited_by_name(scene, load):
    foreman = load().spawn("foreman", 30, 40)
    scene.step()
    ((_, gob, parent),) = scene.query(hv.Gob, hv.Parent)
    assert (gob.image, gob.tint, parent.entity) == (hv.box(8, 2), "gold", foreman)
    assert (gob.x, gob.y) == (30, 30)


def test_enums_infinity_and_classes_inside_fields(scene, load):
    text = """[a]
    Boundary = { edge = "wrap" }
    Physics = { mass = inf }
    RigidBody = { shapes = [{ CircleShape = { radius = 8 } }] }"""
    parts = scene.components(load(text).spawn("a", 0, 0))
    assert (parts[hv.Boundary].edge, parts[hv.Physics].mass) == (hv.Edge.WRAP, math.inf)
    assert list(parts[hv.RigidBody].shapes) == [hv.CircleShape(8)]


def test_a_load_brings_back_children_once(scene, load, tmp_path):
    load().spawn("worker", 0, 0)
    scene.step()
    scene.save(tmp_path / "s.json")
    with hv.Scene(assets=tmp_path) as other:
        other.register(Load)
        other.load_prefabs("units.toml")
        other.load(tmp_path / "s.json")
        assert (len(other), other.state_hash()) == (2, scene.state_hash())


DOUBLING = "[a0]\n" + "".join(
    f'[a{n}]\nchildren = {{ l.extends = "a{n - 1}", r.extends = "a{n - 1}" }}\n'
    for n in range(1, 60)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a]\nWalker = { sped = 2 }", r"\[a\] Walker has no field 'sped'; did you mean 'speed'"),
        ("[a]\nHitpoint = {}", r"\[a\] Hitpoint is no component; did you mean 'HitPoints'"),
        ("[a]\nGob = { opacity = 2 }", r"\[a\] Gob.opacity is 2; it must be a number from 0 to 1"),
        ("[a]\nLoad = { capacity = 'five' }", "Load.capacity is 'five'; it must be a whole number"),
        ("[a]\nLoad = { items = [3] }", r"Load.items\[0\] is 3; it must be text"),
        ("[a]\nLoad.tool = { wait = 3 }", "Load.tool has no field 'wait'"),
        ("[a]\nBoundary = { edge = 'warp' }", "Boundary.edge is 'warp'; did you mean 'wrap'"),
        ("[a]\nGob.image = { disc = [-1] }", r"\[a\] Gob.image: disc radius must be"),
        ("[a]\nHitPoints = {}", r"\[a\] HitPoints needs a value for 'points'"),
        ("[b]\nextends = 'a'\n[a]\nGob = { zz = 1 }", r"\[a\] Gob has no field 'zz'"),
        (
            "[unit]\n[a]\nextends = 'unti'",
            "extends 'unti', which is no prefab; did you mean 'unit'",
        ),
        ("[a]\nextends = 'b'\n[b]\nextends = 'a'", "circle: a -> b -> a"),
        ("[a.children.c]\nextends = 'a'", "circle: a -> a.children.c -> a"),
        ("[a]\nGob = 3", r"\[a\] Gob is 3; it must be a table"),
        ("[a]\nGob = {", "not valid TOML"),
        ("[a]\nScene = {}", "Scene is no component"),
        ("[a]\n'os.system' = {}", "os.system is no component"),
        ("[a]\nTimer = { seconds = 1, callback = 'exit' }", "Timer.callback is 'exit'"),
        pytest.param(DOUBLING, "more than 1,000 entities", id="doubling"),
        pytest.param("[a]\nGob.x = " + "[" * 5000, "not valid TOML", id="nesting"),
    ],
)
def test_a_mistake_names_the_file_the_prefab_and_the_field(load, text, message):
    with pytest.raises(hv.BadFileError, match=f"units.toml.*{message}"):
        load(text)


def test_a_base_may_leave_out_a_field_but_is_then_not_spawned(load):
    prefabs = load("[a]\nHitPoints = {}\n[b]\nextends = 'a'\nHitPoints.points = 1")
    assert prefabs.names == ["b"]
    with pytest.raises(hv.BadFileError, match="needs a value for 'points'"):
        prefabs.spawn("a", 0, 0)
    with pytest.raises(hv.BadFileError, match="no prefab 'B'; did you mean 'b'"):
        prefabs.spawn("B", 0, 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_saved_reads_alike(scene, tmp_path, encoding):
    (tmp_path / "u.toml").write_text(UNITS, encoding, newline="\r\n")
    assert scene.load_prefabs("u.toml").names == ["foreman", "hat", "unit", "worker"]


def test_a_reload_changes_only_what_the_file_has_changed(scene, load):
    prefabs = load()
    worker = prefabs.spawn("worker", 30, 40)
    scene.get(worker, hv.HitPoints).points = 1
    edited = UNITS.replace("speed = 2", "speed = 3").replace("y = -10", "y = -5")
    prefabs.path.write_text(
        edited.replace("Pickable = false", "").replace(", anchor = [0.5, 1]", "")
    )
    assert prefabs.reload()
    assert (scene.get(worker, hv.Walker).speed, scene.get(worker, hv.HitPoints).points) == (3, 1)
    assert scene.get(worker, hv.Gob) == hv.Gob(hv.disc(7, "red"), 30, 40)
    assert scene.has(worker, hv.Pickable)
    assert scene.get(worker + 1, hv.Parent) == hv.Parent(worker, y=-5)
    prefabs.path.write_text("[worker")
    with pytest.raises(hv.BadFileError):
        prefabs.reload()
    assert scene.get(prefabs.spawn("worker", 0, 0), hv.Walker).speed == 3


def test_a_tuned_value_is_written_back_and_comments_stay(scene, load):
    prefabs = load()
    worker, other, foreman = (prefabs.spawn(it, 0, 0) for it in ("worker", "worker", "foreman"))
    for entity, kind, name, value in (
        (worker, hv.Walker, "speed", 3.5),
        (worker, hv.Gob, "image", hv.box(4, 6, "blue")),
        (foreman, Load, "tool", Tool(9.0)),
        (foreman + 1, hv.Parent, "y", -20),
    ):
        setattr(scene.get(entity, kind), name, value)
        prefabs.write_back(entity, kind, name)
    text = prefabs.path.read_text("utf-8")
    assert "Walker = { speed = 3.5 }  # Brisk." in text
    assert "# Our units." in text
    assert tomllib.loads(text)["foreman"]["children"]["hat"]["Parent"] == {"y": -20}
    assert scene.get(other, hv.Walker).speed == 3.5
    fresh = prefabs.spawn("foreman", 0, 0)
    assert scene.get(fresh, hv.Gob).image == hv.box(4, 6, "blue")
    assert scene.get(fresh, Load).tool == Tool(9.0)


def placed(kind, **given):
    return tiled.tag(
        "object", tiled.properties(**given), id=1, type=kind, x=10, y=20, width=8, height=8
    )


def test_a_tiled_object_becomes_its_prefab_with_its_properties(scene, load, tmp_path):
    given = {"speed": 5.0, "Load.capacity": 7, "Lifetime.seconds": 9.0, "quest": "gold"}
    tiled.write_map(tmp_path, tiled.objects(placed("worker", **given)))
    scene.load_map("level.tmx", spawn=load())
    ((entity, gob, walker, cargo, life),) = scene.query(hv.Gob, hv.Walker, Load, hv.Lifetime)
    assert (gob.x, gob.y, gob.image) == (14, 24, hv.disc(7, "red"))
    assert (walker.speed, cargo.capacity, cargo.items, life.seconds) == (5, 7, ["axe"], 9)
    assert [parent.entity for _, parent in scene.query(hv.Parent)] == [entity]


def test_a_bad_property_is_named_and_the_map_leaves_nothing(scene, load, tmp_path):
    tiled.write_map(tmp_path, tiled.objects(placed("worker", **{"Walker.sped": 1})))
    with pytest.raises(hv.BadFileError, match=r"object 1: Walker has no field 'sped'.*'speed'"):
        scene.load_map("level.tmx", spawn=load())
    assert len(scene) == 0


def test_an_ldtk_entity_becomes_its_prefab(scene, load, tmp_path):
    given = ldtk.fields(Walker_speed=("Float", 4), Capacity=("Int", 8), items=("String", None))
    record = ldtk.entity("a") | {"__identifier": "Worker", "fieldInstances": given}
    ldtk.write(tmp_path, ldtk.project(ldtk.level(ldtk.entities(record))))
    scene.load_map("game.ldtk", spawn=load())
    ((_, walker, cargo),) = scene.query(hv.Walker, Load)
    assert (walker.speed, cargo.capacity, cargo.items) == (4, 8, ["axe"])
