"""Phases, `every` and `when`, and taking a plugin out again."""

import random
from dataclasses import dataclass

import pytest

import ecs_hyperview as hv


@dataclass
class Rang: ...


def named(name):
    def system(world): ...

    system.__name__ = name
    return system


def names(world):
    return [getattr(system, "__name__", type(system).__name__) for system in world.systems]


@pytest.mark.parametrize("seed", range(5))
def test_phases_run_in_their_order_however_systems_were_added(seed):
    world = hv.World()
    for phase in random.Random(seed).sample(list(hv.Phase), len(hv.Phase)):
        world.add_system(named(phase.name), phase=phase)
    assert " ".join(names(world)) == "INPUT UPDATE SCRIPTS PRE_PHYSICS PHYSICS COLLISION LATE"


def test_a_system_runs_after_the_built_in_ones_of_its_phase(scene):
    scene.add_system(phase=hv.Phase.PHYSICS)(named("mine"))
    order = names(scene)
    assert order[order.index("mine") + 1] == "CollisionSystem"


def test_before_works_within_a_phase_and_cannot_reorder_phases(scene):
    scene.add_system(named("mine"), phase=hv.Phase.PHYSICS, before=hv.CharacterSystem)
    scene.add_system(named("early"), phase=hv.Phase.INPUT, before=hv.CharacterSystem)
    order = names(scene)
    assert (order[1], order[order.index("mine") + 1]) == ("early", "CharacterSystem")
    with pytest.raises(ValueError, match=r"cycle.*wrong"):
        scene.add_system(named("wrong"), phase=hv.Phase.INPUT, after=hv.PhysicsSystem)
    assert names(scene) == order


def test_a_system_follows_one_that_a_later_plugin_brings():
    world = hv.World()
    world.add_system(named("mine"), after=hv.PhysicsSystem)
    world.use(hv.plugins.physics)
    order = names(world)
    assert order.index("ForceSystem") < order.index("PhysicsSystem") == order.index("mine") - 1


def test_a_plugins_system_runs_last_or_before_those_that_its_class_names(scene):
    class Last(hv.System): ...

    class Shield(hv.System):
        runs_before = (hv.ExplodeSystem,)

    scene.ensure_system(Last)
    scene.ensure_system(Shield)
    order = names(scene)
    assert order[order.index("Shield") + 1] == "ExplodeSystem"
    assert order[order.index("Last") - 1] == "CameraSystem"


def test_every_and_when_choose_the_steps():
    world, ran, asked = hv.World(), [], []

    def late(world):
        asked.append(world.steps)
        return world.steps > 4

    world.add_system(lambda world: ran.append(world.steps), every=6, when=late)
    world.step(20)
    assert (ran, asked) == ([6, 12, 18], list(range(20)))


def test_every_keeps_its_beat_across_a_restore(scene):
    ran = []
    scene.add_system(lambda world: ran.append(world.steps), every=3)
    scene.step(2)
    snapshot = scene.snapshot()
    scene.step(2)
    scene.restore(snapshot)
    scene.step(2)
    assert ran == [0, 3, 3]


@pytest.mark.parametrize("wrong", [{"every": 0}, {"every": 1.5}, {"when": True}, {"phase": "late"}])
def test_a_bad_place_is_refused_by_name(wrong):
    with pytest.raises((TypeError, ValueError), match=f"{next(iter(wrong))} is "):
        hv.World().add_system(print, **wrong)


def test_unuse_takes_out_all_that_a_plugin_added_and_use_brings_it_back(small):
    calls = []

    def source(world, view):
        calls.append("source")
        return ()

    def plugin(world):
        world.add_system(lambda _: calls.append("system"))
        world.on(Rang, lambda _: calls.append("handler"))
        world.on_add(Rang, lambda *_: calls.append("add"))
        world.on_remove(Rang, lambda *_: calls.append("remove"))
        world.resource(hv.Stage).add_source(source)
        world.resource(hv.Stage).add_filter(lambda _, __, quads: calls.append("filter") or quads)
        world.on_unuse(lambda: calls.append("undone"))

    def play():
        calls.clear()
        small.step()
        small.emit(Rang())
        small.despawn(small.spawn(Rang()))
        small.screenshot()
        return calls

    small.on(Rang, lambda _: calls.append("game"))
    everything = ["system", "game", "handler", "add", "remove", "source", "filter"]
    small.use(plugin)
    assert play() == everything
    small.unuse(plugin)
    small.unuse(plugin)
    assert calls == [*everything, "undone"]
    assert play() == ["game"]
    small.use(plugin)
    assert play() == everything


def test_unuse_puts_back_a_system_that_the_plugin_replaced(scene):
    def frozen(world):
        world.replace_system(hv.PhysicsSystem, named("nothing"))

    order = names(scene)
    scene.spawn(gob := hv.Gob(), hv.Physics(vx=1))
    scene.use(frozen)
    scene.step(3)
    scene.unuse(frozen)
    scene.step(2)
    assert (gob.x, names(scene)) == (2, order)


def test_a_plugin_that_fails_leaves_nothing_behind():
    def broken(world):
        world.add_system(print)
        raise OSError

    world = hv.World()
    with pytest.raises(OSError):  # noqa: PT011
        world.use(broken)
    assert world.systems == []


@pytest.mark.parametrize("name", hv.plugins.__all__)
def test_a_built_in_plugin_can_be_taken_out_and_put_back(small, name):
    order, plugin = names(small), getattr(hv.plugins, name)
    small.spawn(gob := hv.Gob(hv.box(4, 4)), hv.Physics(vx=1))
    small.unuse(plugin)
    small.step()
    small.screenshot()
    small.use(plugin)
    start = gob.x
    small.step(3)
    assert (gob.x - start, names(small)) == (3, order)
