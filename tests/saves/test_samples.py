"""A save of every version still loads. scripts/sample_save.py wrote them, after 10 steps."""

import math
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.saves.migrations import VERSION

SAMPLES = Path(__file__).with_name("samples")


class Mood(Enum):
    CALM = 1


@dataclass
class Game:
    values: Any
    ship: hv.Gob


@pytest.mark.parametrize("suffix", [".json", ".snapshot.json"])
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_sample_loads_and_goes_on(scene, version, suffix):
    rung, begun = [], []
    scene.register(Game, Mood, ring=lambda *args: rung.append((scene.steps, *args)))
    scene.on(hv.Collided, begun.append)
    scene.load(SAMPLES / f"version{version}{suffix}")

    game = scene.resource(Game)
    values = [Mood.CALM, math.inf, (1, 2.0), {3}, {(1, 2): 2**64}, {"b": 1, "a": 2}, Path("a/b")]
    assert game.values[:-1] == [*values, np.float32(0.5)]
    assert game.values[-1].tolist() == [0, 1, 2]
    assert game.ship is scene.get(1, hv.Gob)
    assert (scene.steps, scene.title, scene.damage_scale, game.ship.x) == (10, "Sample", 2, 120)
    assert (scene.get(1, hv.HitPoints).points, scene.collision(1).other) == (7, 4)
    assert len(scene.bodies) == 6
    assert scene.screenshot().getpixel((4, 4)) == (0, 128, 0)

    scene.step(50)
    assert (game.ship.x, scene.get(2, hv.Gob).x) == (220, 220)
    assert scene.get(3, hv.Gob).x == pytest.approx(180)
    assert scene.get(4, hv.Gob).opacity == 0
    assert rung == [(29, "bell"), (59,)]
    assert (1, 4) not in [(event.a, event.b) for event in begun]


@pytest.mark.parametrize("suffix", [".json", ".snapshot.json"])
@pytest.mark.parametrize("version", range(2, VERSION + 1))
def test_a_sample_of_a_room_loads_and_goes_on(version, suffix):
    title, rung = hv.Scene(), []

    def room():
        scene = hv.Scene()
        scene.register(hv.Grid, ring=rung.append)
        return scene

    keys = title.stack.add_resource(hv.KeyMap())
    rooms = hv.Rooms(title, {"hall": hv.Scene, "room": room})
    rooms.load(SAMPLES / f"version{version}-room{suffix}")
    scene = title.stack.top
    (level,) = hv.loaded_levels(scene)
    [(ground, _)], [(_, walker, _)] = scene.query(hv.Terrain), scene.query(hv.Gob, hv.Walker)
    assert (rooms.seconds, scene.resource(hv.KeyMap)) == (pytest.approx(15 / 60), keys)
    assert scene.input.bindings["fire"] == ("f",)
    assert [level.tile_at(x, 30) is None for x in (10, 30, 50)] == [False, True, False]
    assert scene.outline(ground).area == pytest.approx(100 * 40 - math.pi * 15**2 / 2, rel=0.02)
    assert [hv.ui.find(scene, name).value for name in ("lives", "name")] == [3, "Ada"]
    assert [type(effect) for effect in scene.camera.effects][::3] == [hv.Bloom, hv.Vignette]
    assert [button.action for _, button in scene.query(hv.Button)] == ["odd", "even"] * 32
    assert scene.resource(hv.Grid).cost(13, 13) == 3

    scene.step(50)
    scene.input.tap("enter")
    scene.step(3)
    assert rung == ["bell", "bell", "yes"]
    assert (walker.x, walker.y) == pytest.approx((110, 10))
    assert [habits.state for _, habits in scene.query(hv.StateMachine)] == ["dash"]
    assert [feet.on_ground for _, feet in scene.query(hv.Character)] == [True]
    rooms.enter("hall")
    assert title.stack.top.steps == 5
