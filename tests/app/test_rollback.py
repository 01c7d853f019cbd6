"""A stack that is rolled back all the while ends as an unbroken run does."""

import importlib
import random
from dataclasses import dataclass

import pytest

import ecs_hyperview as hv
from ecs_hyperview import demos, ui

KEYS = ("left", "right", "up", "down", "space", "enter", "escape", "x", "p")


@dataclass
class Tally:
    count: int = 0
    heard: int = 0


def step_with(stack, signals):
    stack.step(0)
    stack.top.input.devices.dictated = list(signals)
    stack.step()


def play_brokenly(stack, inputs, hashes, seed, share):
    """Goes wrong for up to eight steps, as a bad guess at a peer's input does, and goes back."""
    rng = random.Random(seed)
    for step, signals in enumerate(inputs):
        if rng.random() < share:
            before = stack.snapshot()
            for _ in range(rng.randint(1, 8)):
                step_with(stack, [(rng.choice(KEYS), rng.randint(0, 1)) for _ in range(2)])
            stack.restore(before)
            assert hv.first_difference(before, stack.snapshot()) is None
        step_with(stack, signals)
        assert stack.state_hash() == hashes[step], f"step {step}"


def play(stack, steps, supply=lambda scene: None):
    inputs, hashes = [], []
    for _ in range(steps):
        stack.step(0)
        scene = stack.top
        supply(scene)
        stack.step()
        inputs.append(scene.input.devices.consumed)
        hashes.append(stack.state_hash())
    return inputs, hashes


def town():
    """Rooms with a level, terrain, dialogue, a menu that repeats, and a pause screen used twice."""

    def room(other):
        scene = hv.Scene(gravity=(0, 0.2))
        scene.register(Tally, Bump=bump, dig=hv.carve)
        level = hv.build_level(scene, ["........", "########"], {"#": hv.box(20, 20)}, solid="#")
        ground = scene.spawn(hv.Gob(hv.box(100, 40), 300, 100), hv.Terrain())
        scene.spawn(hv.Gob(hv.disc(4), 30, 0), hv.Physics(vx=0.5))
        scene.spawn(hv.Gob(hv.disc(4), 300, 60), hv.Physics())
        ui.hud(scene, ui.label(lambda: f"{tally.count}"))
        hv.sequence(scene, hv.Repeat((hv.WaitFor(hv.Collided), hv.Call(bump), hv.Wait(0.1))))
        hv.sequence(scene, ui.say(scene, "Well?", choices={"Yes": hv.Call(bump), "No": None}))

        @scene.on_press("x")
        def dig():
            level.set_tile(scene.random.uniform(0, 159), 30, None)
            hv.carve(scene, ground, scene.random.uniform(260, 340), 80, 10)
            (scene.off if scene.listens(hv.Pressed, hear) else scene.on)(hv.Pressed, hear)

        scene.on_press("space", lambda: rooms.enter(other, transition=hv.fade(0.1)))
        scene.on_press("p", lambda: scene.stack.push(pause, overlay=True))
        return scene

    def bump():
        tally.count += 1

    def hear(_):
        tally.heard += 1

    title, pause = hv.Scene(), hv.Scene()
    tally = title.stack.add_resource(Tally())
    ui.menu(pause, ui.slider("Volume", 5, low=0, high=99, step=1), ui.button("More", bump))
    pause.on_press("p", lambda: pause.stack.pop())
    rooms = hv.Rooms(title, {"hall": lambda: room("cave"), "cave": lambda: room("hall")})
    rooms.enter("hall")
    return title.stack


@pytest.mark.parametrize("seed", range(3))
def test_random_play_through_rooms_and_menus(seed):
    rng = random.Random(seed)

    def supply(scene):
        if rng.random() < 0.25:
            key = rng.choice(KEYS)
            rng.choice([scene.input.tap] * 3 + [scene.input.press, scene.input.release])(key)

    inputs, hashes = play(town(), 150, supply)
    play_brokenly(town(), inputs, hashes, seed, 0.15)


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("platformer", 60),
        ("artillery", 60),
        ("dungeon", 60),
        pytest.param("emberdeep", 420, marks=pytest.mark.slow),
    ],
)
def test_a_demo(name, steps, tmp_path, monkeypatch):
    demo = importlib.import_module(f"{demos.__name__}.{name}")
    piloted = demo.build(1).stack
    piloted.use(demo.pilot)
    inputs, hashes = play(piloted, steps)
    play_brokenly(demo.build(1).stack, inputs, hashes, 1, 0.12)


def test_held_keys_key_repeat_and_who_has_joined_come_back(scene):
    slider = ui.slider("Volume", 0, low=0, high=99, step=1)
    ui.menu(scene, slider)
    scene.input.press("right")
    scene.stack.step(20)
    held = scene.stack.snapshot()
    scene.stack.step(20)
    unbroken = slider.value
    scene.input.release("right")
    scene.input.player(1).press("pad_a")
    scene.stack.step(3)
    assert scene.input.player(1).joined
    scene.stack.restore(held)
    assert not scene.input.player(1).joined
    scene.stack.step(20)
    assert slider.value == unbroken > 2


def test_the_games_systems_and_plugins_go_and_a_built_in_plugin_stays(scene):
    calls, empty = [], scene.stack.snapshot()

    def plugin(world):
        world.add_system(lambda _: calls.append("plugin"))

    scene.add_system(lambda _: calls.append("system"))
    scene.use(plugin)
    scene.after(0, calls.append, "lost")
    scene.stack.restore(empty)
    scene.after(0, calls.append, "timer")
    scene.step()
    assert calls == ["timer"]
    assert not scene.uses(plugin)


def test_it_is_for_between_steps_and_for_its_own_stack(scene):
    with pytest.raises(ValueError, match="this stack's own"):
        scene.stack.restore(hv.Scene().stack.snapshot())
    scene.add_system(lambda _: scene.stack.snapshot())
    with pytest.raises(RuntimeError, match="between_steps"):
        scene.step()
