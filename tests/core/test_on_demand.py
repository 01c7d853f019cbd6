"""A plugin that waits for its first use."""

import sys

import esper
import pytest

import ecs_hyperview as hv

PARTS = """
class Tank: ...
class RanDry: ...
"""
FUEL = """
import ecs_hyperview as hv
from tank_parts import RanDry, Tank

log = []

class Depot: ...

class Burner(hv.System):
    phase = hv.Phase.LATE

    def process(self):
        log.append("burn")

def install(world):
    world.add_resource(Depot())
    world.ensure_system(Burner)
    world.on_add(Tank, lambda *_: log.append("hook"))
    world.on(RanDry, lambda _: log.append("handler"))
"""


@pytest.fixture
def world(tmp_path, monkeypatch):
    (tmp_path / "tank_parts.py").write_text(PARTS)
    (tmp_path / "tank_fuel.py").write_text(FUEL)
    monkeypatch.syspath_prepend(tmp_path)
    with hv.World() as world:
        world.use_on_demand("tank_fuel:install", "tank_parts")
        yield world
    for name in ("tank_parts", "tank_fuel"):
        sys.modules.pop(name, None)


def tank():
    return __import__("tank_parts").Tank()


def fuel():
    return __import__("tank_fuel")


def test_nothing_is_imported_until_it_is_needed(world):
    world.spawn(hv.Hud())
    world.step()
    assert "tank_fuel" not in sys.modules
    assert world.resources_so_far == []


def by_esper(world):
    world.add_system(lambda _: esper.create_entity(tank()))
    world.step()


@pytest.mark.parametrize(
    "route", [lambda w: w.spawn(tank()), lambda w: w.add(w.spawn(), tank()), by_esper]
)
def test_the_first_component_gets_the_hook_once(world, route):
    route(world)
    assert fuel().log.count("hook") == 1


@pytest.mark.parametrize(
    "use",
    [
        lambda w: w.replace_entities({1: [tank()]}, 2),
        lambda w: w.resource(fuel().Depot),
        lambda w: w.find_resource(fuel().Depot),
        lambda w: w.on(fuel().RanDry, print),
        lambda w: w.add_system(lambda _: None, after=fuel().Burner),
        lambda w: w.prepare_for(fuel().Tank),
        lambda w: w.systems,
        lambda w: w.resources,
    ],
)
def test_other_uses_install_it(world, use):
    use(world)
    world.step()
    assert fuel().log == ["burn"]


@pytest.mark.parametrize(
    ("place", "log"),
    [
        ({"phase": hv.Phase.UPDATE}, ["spawn", "hook", "burn"]),
        ({"phase": hv.Phase.LATE}, ["spawn", "hook"]),
    ],
)
def test_its_system_runs_in_the_same_step_if_its_turn_is_to_come(world, place, log):
    world.add_system(lambda w: (fuel().log.append("spawn"), w.spawn(tank())), **place)
    world.step()
    assert fuel().log == log


def test_its_hooks_come_before_the_games(world):
    world.on_add(fuel().Tank, lambda *_: fuel().log.append("game"))
    world.spawn(tank())
    assert fuel().log == ["hook", "game"]


@pytest.mark.parametrize(
    "take_out", [lambda w: w.unuse(fuel().install), lambda w: w.remove_system(fuel().Burner)]
)
def test_what_is_taken_out_beforehand_stays_out(world, take_out):
    assert world.uses(fuel().install)
    take_out(world)
    world.spawn(tank())
    world.step()
    assert "burn" not in fuel().log


def test_a_resource_of_the_games_is_not_overwritten(world):
    depot = world.add_resource(fuel().Depot())
    world.spawn(tank())
    assert world.resource(fuel().Depot) is depot


def test_a_class_that_was_met_earlier_installs_it_at_once(world):
    other = hv.World()
    other.spawn(tank())
    other.use_on_demand("tank_fuel:install", "tank_parts")
    other.step()
    assert fuel().log == ["burn"]


@pytest.mark.parametrize("name", ["tank_fuel", "tank_fuel:", print])
def test_a_bad_name_is_refused(world, name):
    with pytest.raises(ValueError, match="module:function"):
        world.use_on_demand(name)
