"""Whatever a player does, nothing raises, and a copy made part way through stays the same."""

import random

import pytest

import ecs_hyperview as hv
from ecs_hyperview import ui

CONTROLS = (
    *("up", "down", "down", "left", "right", "tab", "enter", "enter", "escape", "space"),
    *("pad_a", "pad_b", "pad_down", "pageup", "pagedown", "home", "end", "backspace", "delete"),
    *("mouse_left", "mouse_left", "mouse_right"),
)
TEXTS = ("a", "שלום abc", "e\u0301", "👩\u200d👩\u200d👧", "\n", "W" * 60, "\ud800")


def build(size):
    scene = hv.Scene(size)
    scene.input.bind(jump="space")
    say = ui.say(scene, "Hello. " * 30, choices=["Yes", "No"], speaker="Ann", portrait=hv.disc(9))

    @scene.register
    def talk():
        hv.sequence(scene, say)

    ui.hud(scene, ui.text_field("Chat"), ui.button("", icon=hv.disc(30)))
    ui.menu(
        scene,
        ui.text_field("Name"),
        ui.row(ui.button("Talk", talk), ui.slider("", 0.5), ui.toggle("T", False)),
        ui.scroll(ui.grid(*(ui.button(str(n)) for n in range(20)), columns=3), ui.label("x\n" * 9)),
        ui.choice("C", ["", "long " * 20]),
        ui.rebind("Jump", "jump"),
        ui.button("Hide", closes=True),
    )
    return scene


def act(scene, chance):
    keys, roll = scene.input, chance.random()
    if roll < 0.25:
        keys.move_pointer(*(chance.uniform(0, side) for side in scene.size), screen=True)
    elif roll < 0.35:
        chance.choice([keys.type_text, keys.paste])(chance.choice(TEXTS))
    elif roll < 0.4:
        keys.devices.send(("wheel", chance.uniform(-5, 5)))
    else:
        keys.tap(chance.choice(CONTROLS))
    scene.stack.step()


@pytest.mark.parametrize("seed", range(6))
def test_a_monkey_breaks_nothing(seed):
    size = [(800, 600), (320, 180), (40, 30)][seed % 3]
    scene, copy, chance = build(size), build(size), random.Random(seed)
    for _ in range(150):
        act(scene, chance)
        scene.draw()
    copy.restore(scene.snapshot())
    for each in (scene, copy):
        each.input.rebind("jump", None)
        each.input.move_pointer(0, 0, screen=True)
        chance = random.Random(seed)
        for _ in range(100):
            act(each, chance)
    assert copy.state_hash() == scene.state_hash()
