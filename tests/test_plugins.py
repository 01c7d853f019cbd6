"""Each built-in feature works alone on a bare World, through doors that any plugin has."""

import math
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import pytest
from pytest import approx

import ecs_hyperview as hv

MANUAL = (Path(__file__).parents[1] / "docs" / "systems.md").read_text("utf-8")
STEP = MANUAL.split("### The order of a step")[1].split("###")[0]
ROWS = re.findall(r"^\| (?:`(\w+)`)? ?\| (`.*?) \|", STEP, re.M)
SCHEDULE = [getattr(hv, name) for _, row in ROWS for name in re.findall(r"`(\w+)`", row)]
"""As the manual lists them."""


def block(x=0.0, y=0.0):
    return hv.Gob(hv.box(10, 10), x, y)


def order(world):
    return [type(system) for system in world.systems]


def heard(world, kind):
    events = []
    world.on(kind, events.append)
    return events


def x_of(entity):
    return lambda world: world.get(entity, hv.Gob).x


def is_alive(world):
    return world.alive(1)


# A plugin, the entities that it is given, and what is true of them 30 steps later.
FEATURES = {
    "animation": (
        lambda: [(block(), hv.Animation([hv.box(1, 1), hv.box(2, 2)], loop=False))],
        lambda world: world.get(1, hv.Gob).image,
        hv.box(2, 2),
    ),
    "boundaries": (lambda: [(block(810), hv.Boundary(hv.Edge.WRAP))], x_of(1), 10),
    "characters": (lambda: [(block(), hv.Character(2, air_acceleration=9, move=1))], x_of(1), 60),
    "walkers": (lambda: [(block(), hv.Walker(2, acceleration=9, move=(1, 0)))], x_of(1), 60),
    "damage": (lambda: [(block(), hv.HitPoints(0))], is_alive, False),
    "hierarchy": (lambda: [(block(5),), (block(), hv.Parent(1, x=7))], x_of(2), 12),
    "lifetimes": (lambda: [(hv.Lifetime(0.5),)], is_alive, False),
    "physics": (
        # It meets the wall after 15 steps, and is back after 15 more.
        lambda: [(block(), hv.Physics(vx=2)), (block(40), hv.Physics(math.inf))],
        x_of(1),
        approx(0, abs=0.01),
    ),
    "rigid_bodies": (
        lambda: [(block(), hv.Physics(vx=2), hv.RigidBody())],
        x_of(1),
        approx(60, abs=0.01),
    ),
    "splines": (
        lambda: [(block(), hv.Spline([(0, 0), (20, 0)]))],
        lambda world: (x_of(1)(world), world.has(1, hv.Spline)),
        (20, False),
    ),
    "tweens": (lambda: [(block(),), (hv.Tween(1, end={"x": 8}, seconds=1),)], x_of(1), approx(4)),
}


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_does_its_job_alone_even_if_its_entities_came_first(name, late):
    entities, read, wanted = FEATURES[name]
    with hv.World() as world:
        if not late:
            world.use(getattr(hv.plugins, name))
        for parts in entities():
            world.spawn(*parts)
        world.use(getattr(hv.plugins, name))
        world.step(30)
        assert read(world) == wanted


def test_collisions_timers_and_input_do_their_jobs_alone():
    world = hv.World()
    world.use(hv.plugins.collisions)
    contacts = heard(world, hv.Collided)
    world.spawn(block(), hv.Outline())
    world.spawn(block(5), hv.Outline())
    world.step(2)
    assert [(contact.a, contact.b) for contact in contacts] == [(1, 2)]

    world, calls = hv.World(), []
    world.use(hv.plugins.timers)
    world.spawn(hv.Timer(0.5, callback=calls.append, args=("rang",)))
    world.step(30)
    assert calls == ["rang"]

    world = hv.World()
    world.use(hv.plugins.input)
    world.resource(hv.Input).click(3, 3)
    world.spawn(block(), pickable := hv.Pickable())
    world.step()
    assert pickable.selected


def crowd(world):
    """Something for every feature, whether or not the world has it."""
    for entities, _, _ in FEATURES.values():
        for parts in entities():
            if not any(isinstance(part, hv.Parent | hv.Tween) for part in parts):
                world.spawn(*parts)
    world.spawn(block(), hv.Text("hi"), hv.Bar(0.5), hv.Emitter(), hv.Button("go"))
    world.spawn(block(), hv.Physics(), hv.HitPoints(0), hv.Breakable())
    world.step(3)
    world.draw()
    return world.steps


@pytest.mark.parametrize("name", hv.plugins.__all__)
def test_a_plugin_steps_and_draws_alone(name):
    with hv.World() as world:
        world.use(getattr(hv.plugins, name))
        assert crowd(world) == 3
        assert order(world) == [kind for kind in SCHEDULE if kind in order(world)]


@pytest.mark.parametrize("kind", SCHEDULE)
def test_a_system_steps_and_draws_alone(kind):
    with hv.World() as world:
        world.add_system(kind())
        assert crowd(world) == 3
        assert order(world).count(kind) == 1


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_a_step_does_not_depend_on_the_order_of_installing(seed):
    chance = random.Random(seed)
    by_plugin, by_system = hv.World(), hv.World()
    mine = by_plugin.add_system(lambda world: None)
    for name in chance.sample(hv.plugins.__all__, len(hv.plugins.__all__)):
        by_plugin.use(getattr(hv.plugins, name))
    for kind in chance.sample(SCHEDULE, len(SCHEDULE)):
        by_system.add_system(kind())
    assert order(by_plugin) == [SCHEDULE[0], type(mine), *SCHEDULE[1:]]
    assert order(by_system) == list(SCHEDULE)


def test_a_replacement_keeps_the_place_among_plugins_that_come_later():
    world = hv.World()
    world.use(hv.plugins.timers)
    world.replace_system(hv.TimerSystem, print)
    world.use(hv.plugins.input)
    world.use(hv.plugins.tweens)
    later = [hv.TweenSystem, hv.TweenedWallSystem, hv.CameraSystem]
    assert order(world) == [hv.InputSystem, type(print), *later]


def test_a_system_may_run_while_paused(scene):
    calls = []

    class Menu(hv.System):
        while_paused = True

        def process(self):
            calls.append("menu")

    scene.add_system(Menu())
    scene.add_system(lambda _: calls.append("game"))
    scene.stack.step()
    scene.paused = True
    scene.stack.step(2)
    assert (calls, scene.steps) == (["menu", "game", "menu", "menu"], 1)


def test_a_component_may_have_its_own_rule_quoted_annotations_and_no_slots(scene):
    @hv.component
    @dataclass
    class Dice:
        sides: Annotated[int, "a note", hv.Rule(lambda n: n in (6, 20), "6 or 20")] = 6
        luck: "hv.Share" = 0.5
        next: "Dice | None" = None

    scene.spawn(dice := Dice())
    scene.step()
    vars(dice)
    for field, wanted in (("luck", "a number from 0 to 1"), ("sides", "6 or 20")):
        good = getattr(dice, field)
        setattr(dice, field, 7)
        with pytest.raises(ValueError, match=f"entity 1: Dice.{field} is 7; it must be {wanted}"):
            scene.step()
        setattr(dice, field, good)


@pytest.mark.parametrize("decorate", [lambda kind: kind, dataclass(frozen=True)])
def test_only_a_changeable_dataclass_can_be_a_checked_component(decorate):
    with pytest.raises(TypeError, match="above a @dataclass that is not frozen, on Thing"):
        hv.component(decorate(type("Thing", (), {})))


@pytest.mark.desktop
def test_no_two_classes_share_a_name():
    root = Path(hv.__file__).parent
    files = {*root.rglob("*.py"), *(root / "systems").rglob("*.py"), *root.glob("components/*.py")}
    sources = [file.read_text("utf-8") for file in files if "demos" not in file.parts]
    names = [name for source in sources for name in re.findall(r"^class (\w+)", source, re.M)]
    assert sorted({name for name in names if names.count(name) > 1}) == []


def test_a_bare_world_with_every_plugin_loads_neither_opengl_nor_box2d():
    program = """
import sys, ecs_hyperview as hv
world = hv.World()
for name in hv.plugins.__all__:
    world.use(getattr(hv.plugins, name))
world.step()
print([name for name in ("pyglet.gl", "pyb2d3") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr
