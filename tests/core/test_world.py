import random
from dataclasses import dataclass

import esper
import pytest

import ecs_hyperview as hv


@dataclass
class Rang:
    times: int = 1


@pytest.fixture
def world():
    return hv.World()


def names(world):
    return [getattr(system, "__name__", type(system).__name__) for system in world.systems]


def first(world): ...
def second(world): ...
def third(world): ...


def test_every_kind_of_system_runs_once_a_step(world):
    calls = []

    class Ours(hv.System):
        def process(self):
            calls.append(self.world)

    class Timed(esper.Processor):
        def process(self, dt):
            calls.append(dt)

    class Bare(esper.Processor):
        def process(self):
            calls.append("bare")

    for system in (lambda world: calls.append(world.steps), Ours(), Timed(), Bare):
        world.add_system(system)
    world.step(2)
    assert calls == [0, world, 1 / 60, "bare", 1, world, 1 / 60, "bare"]
    assert (world.steps, world.step_seconds) == (2, 1 / 60)


def test_before_and_after_place_a_system_beside_the_one_named(scene):
    scene.add_system(first, after=hv.PhysicsSystem)
    scene.add_system(after=hv.PhysicsSystem)(second)
    scene.add_system(third, before=hv.PhysicsSystem)
    at = names(scene).index("PhysicsSystem")
    assert names(scene)[at - 1 : at + 3] == ["third", "PhysicsSystem", "first", "second"]


def test_a_system_runs_before_anything_moves_by_default(scene):
    assert scene.add_system(first) is first
    scene.add_system(second)
    order = names(scene)
    assert order.index("first") + 1 == order.index("second") < order.index("CheckSystem")


def test_a_processor_keeps_its_own_priority(world):
    class Eager(esper.Processor):
        priority = 5

        def process(self): ...

    world.add_system(first)
    world.add_system(Eager())
    assert names(world) == ["Eager", "first"]


def test_a_cycle_is_named_and_changes_nothing(world):
    world.add_system(first)
    world.add_system(second, after=first)
    with pytest.raises(ValueError, match="cycle") as error:
        world.add_system(third, after=second, before=first)
    assert all(name in str(error.value) for name in ("first", "second", "third"))
    assert world.systems == [first, second]


def test_a_system_may_name_one_that_comes_later_but_not_one_that_never_does(world):
    world.add_system(first, after=second)
    with pytest.raises(ValueError, match="second, which is not"):
        world.step()
    world.add_system(second)
    world.step()
    assert world.systems == [second, first]


def test_a_built_in_system_can_be_removed_or_replaced(scene):
    at = names(scene).index("PhysicsSystem")
    entity = scene.spawn(hv.Gob(), hv.Physics(vx=1))
    scene.replace_system(hv.PhysicsSystem, first)
    scene.remove_system(hv.ForceSystem)
    scene.step()
    assert names(scene)[at - 1] == "first"
    assert scene.get(entity, hv.Gob).x == 0
    with pytest.raises(ValueError, match="PhysicsSystem is not one"):
        scene.remove_system(hv.PhysicsSystem)


def test_each_built_in_system_can_be_taken_out_alone():
    for kind in map(type, hv.Scene().systems):
        scene = hv.Scene(gravity=(0, 1))
        scene.remove_system(kind)
        scene.spawn(hv.Gob(hv.box(9, 9)), hv.Physics())
        scene.step(2)
        assert kind not in map(type, scene.systems)


def test_a_system_removed_during_a_step_does_not_run(world):
    def fail(world):
        raise AssertionError

    world.add_system(lambda world: world.remove_system(fail))
    world.add_system(fail)
    world.step()
    assert fail not in world.systems


def test_an_exception_keeps_its_traceback_and_the_world_goes_on(world):
    outside = esper.current_world
    system = world.add_system(lambda world: 1 / 0)
    with pytest.raises(ZeroDivisionError) as error:
        world.step()
    assert error.traceback[-1].name == "<lambda>"
    world.remove_system(system)
    world.step()
    assert (world.steps, esper.current_world) == (1, outside)


def test_handlers_are_held_strongly_and_run_in_order(world):
    heard = []
    for n in range(5):
        world.on(Rang, lambda event, n=n: heard.append(n))
    world.on(Rang)(heard.append)
    world.emit(Rang())
    world.off(Rang, heard.append)
    world.emit(Rang(2))
    assert heard == [0, 1, 2, 3, 4, Rang(), 0, 1, 2, 3, 4]


def test_a_plugin_is_installed_once(world):
    def plugin(world):
        world.add_system(lambda _: None)

    world.use(plugin)
    world.use(plugin)
    assert len(world.systems) == 1
    with pytest.raises(LookupError, match="no plugin named 'nowhere'"):
        world.use("nowhere")


def test_resources_are_found_by_type(world):
    with pytest.raises(KeyError, match="Rang"):
        world.resource(Rang)
    assert world.add_resource(Rang(3)) is world.resource(Rang)


def test_random_is_seeded():
    assert hv.World(seed=7).random.random() == random.Random(7).random()


def test_a_built_in_system_that_comes_back_takes_its_old_place(scene):
    class Gentler(hv.PhysicsSystem):
        pass

    order = names(scene)
    scene.remove_system(hv.PhysicsSystem)
    scene.remove_system(hv.CollisionSystem)
    scene.add_system(hv.CollisionSystem)
    scene.add_system(Gentler())
    assert names(scene) == [name.replace("PhysicsSystem", "Gentler") for name in order]
