"""A plugin outside the framework has the doors that ours have, and is treated as ours are."""

import ast
import importlib
import itertools
import json
import sys
from pathlib import Path

import pytest

import ecs_hyperview as hv
from ecs_hyperview.components import trail
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core import registry
from ecs_hyperview.features import import_features
from ecs_hyperview.saves.memory import RewindState
from ecs_hyperview.systems import check, render, trails

_numbers = itertools.count()

FUEL = """
from dataclasses import dataclass
import ecs_hyperview as hv

__save_prefix__ = "fuel"

@dataclass
class {tank}:
    {field}: float = 1.0

@dataclass
class Depot:
    stock: int = 0

@dataclass
class Cache:
    hits: int = 0

def to_litres(save):
    for fields in save.records("fuel.Tank"):
        fields["litres"] = fields.pop("gallons") * 4

@hv.declare({tank}, Depot, names={{{tank}: "Tank"}}, migrations={migrations})
def install(world):
    world.add_resource(Cache())
    depot = world.add_resource(Depot())

    @world.on(hv.HandedOver)
    def carry(event):
        depot.stock = event.previous.resource(Depot).stock + event.for_good
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Writes a package from its modules' sources, and imports it. The registry then forgets it."""
    import_features()
    tables = (registry.DECLARATIONS, registry.VALUE_NAMES, registry.RESOURCE_NAMES)
    before = [{name: rivals.copy() for name, rivals in tables[0].items()}, *map(dict, tables[1:])]
    monkeypatch.syspath_prepend(tmp_path)

    def make(init, **modules):
        (folder := tmp_path / f"outside{next(_numbers)}").mkdir()
        for name, source in {"__init__": init, **modules}.items():
            (folder / f"{name}.py").write_text(source, "utf-8")
        importlib.invalidate_caches()
        return importlib.import_module(folder.name)

    checked = dict(CHECKED)
    yield make
    for table, was in zip((*tables, CHECKED), (*before, checked), strict=True):
        table.clear()
        table.update(was)


def on_public_names(module):
    """Its source, with each import from the framework made one of a public name."""
    tree = ast.parse(Path(module.__file__).read_text("utf-8"))
    body = []
    for node in tree.body:
        if not (isinstance(node, ast.ImportFrom) and node.module.startswith("ecs_hyperview.")):
            body.append(node)
            continue
        for name in (alias.name for alias in node.names):
            thing = getattr(sys.modules[node.module], name)
            doors = [it.__name__ for it in (hv, render, check) if name in it.__all__]
            doors = [it for it in doors if getattr(sys.modules[it], name) is thing]
            own = {"Trail": ".trail", "render": "ecs_hyperview.systems"}.get(name)
            assert own or doors, f"{name} is not public"
            body += ast.parse(f"from {own or doors[0]} import {name}").body
    return ast.unparse(ast.Module(body, []))


def test_a_copy_of_trails_on_public_names_does_all_that_ours_does(package, tmp_path):
    copy = package(
        '__save_prefix__ = "hv"\nfrom .system import Trail, install',
        trail=on_public_names(trail),
        system=on_public_names(trails),
    )

    def build(feature):
        scene = hv.Scene((120, 80))
        scene.unuse(hv.plugins.trails)
        scene.use(feature.install)
        return scene

    def play(feature):
        scene = build(feature)
        ball = scene.spawn(hv.Gob(hv.disc(4), 10, 40), hv.Physics(vx=4), feature.Trail(color="red"))
        scene.step(10)
        assert scene.screenshot().getpixel((40, 40))[0] > 100
        moment = RewindState(scene)
        scene.save(path := tmp_path / f"{feature.__name__}.json")
        scene.step(10)
        seen = [path.read_bytes(), scene.screenshot().tobytes(), scene.state_hash()]
        moment.restore()
        assert len(scene.get(ball, feature.Trail).points) == 10
        return [*seen, scene.screenshot().tobytes(), scene.state_hash()]

    assert copy.Trail is not hv.Trail
    assert play(copy) == play(trails)
    for reader, writer in ((copy, trails), (trails, copy)):
        (scene := build(reader)).load(tmp_path / f"{writer.__name__}.json")
        assert len(scene.get(1, reader.Trail).points) == 10


def test_a_class_whose_name_another_plugin_has_taken_is_refused(package, scene):
    old, new = (package(FUEL.format(tank="Tank", field="litres", migrations={})) for _ in "12")
    scene.use(new.install)
    scene.spawn(old.Tank())
    with pytest.raises(hv.UnsaveableError, match="Tank"):
        bytes(scene.snapshot())


def test_a_plugin_migrates_its_own_saves_and_refuses_newer_ones(package, tmp_path):
    old = package(FUEL.format(tank="Tank", field="gallons", migrations={}))
    (first := hv.World()).use(old.install)
    car = first.spawn(old.Tank(3))
    first.resource(old.Depot).stock, first.resource(old.Cache).hits = 7, 9
    hv.save(first, path := tmp_path / "save.json")

    new = package(FUEL.format(tank="Drum", field="litres", migrations="{2: to_litres}"))
    (second := hv.World()).use(new.install)
    hv.load(second, path)
    assert second.get(car, new.Drum) == new.Drum(12)
    assert (second.resource(new.Depot).stock, second.resource(new.Cache).hits) == (7, 0)
    hv.restore(second, data := hv.snapshot(second))
    assert second.get(car, new.Drum) == new.Drum(12)
    assert [json.loads(data)[key] for key in ("fuel.version", "game_version")] == [2, 1]
    with pytest.raises(hv.BadFileError, match="newer version of the plugin fuel"):
        hv.restore(first, data)


def test_a_plugin_hands_state_to_the_next_scene_until_it_is_taken_out(package, scene):
    fuel = package(FUEL.format(tank="Tank", field="litres", migrations={}))
    stack = scene.stack
    stack.use(fuel.install)
    scene.resource(fuel.Depot).stock = 5
    stack.push(pause := hv.Scene())
    stack.step()
    assert pause.resource(fuel.Depot).stock == 5
    stack.pop()
    stack.step()
    assert scene.resource(fuel.Depot).stock == 6

    (last := hv.Scene()).use(fuel.install)
    last.unuse(fuel.install)
    (other := hv.Scene()).stack.push(last)
    other.stack.step()
    assert last.resource(fuel.Depot).stock == 0


def test_quoted_ranges_hold_and_structural_types_load(package):
    plugin = package(
        """
from dataclasses import dataclass
from typing import TypedDict
import ecs_hyperview as hv
__save_prefix__ = "fuel"
@hv.component
@dataclass
class Tank:
    level: "hv.Share"
@dataclass
class Log:
    notes: TypedDict("Notes", {"owner": str})
hv.declare(Tank, Log)
"""
    )
    car = (world := hv.World()).spawn(plugin.Tank(0.25), plugin.Log({"owner": "Ada"}))
    hv.restore(world, bytes(hv.snapshot(world)))
    assert world.get(car, plugin.Log).notes == {"owner": "Ada"}
    world.get(car, plugin.Tank).level = 2
    with pytest.raises(hv.BadFileError, match=r"Tank\.level is 2"):
        hv.restore(world, bytes(hv.snapshot(world)))


def test_a_name_leads_to_its_plugin():
    assert registry.declaration_of("hv.Trail", hv.World().uses).plugin is hv.plugins.trails


def test_declaring_needs_a_prefix():
    with pytest.raises(ValueError, match="__save_prefix__"):
        hv.declare(on_public_names)


def test_every_verb_works_on_a_bare_world(tmp_path):
    world, ran = hv.World(), []
    ball = world.spawn(hv.Gob(hv.disc(4), x=1))
    before = hv.state_hash(world)
    hv.save(world, tmp_path / "save.json", thumbnail=False)
    world.get(ball, hv.Gob).x = 2
    assert hv.state_hash(world) != before
    hv.load(world, tmp_path / "save.json")
    assert hv.state_hash(world) == before
    hv.add_migration(later := hv.World(), 2, ran.append)
    hv.restore(later, hv.snapshot(world))
    assert (later.get(ball, hv.Gob).x, len(ran)) == (1, 1)
    hv.save(world, tmp_path / "save.json", thumbnail=True)
    assert hv.peek(tmp_path / "save.json", hv.SaveInfo).thumbnail.size == (240, 180)
