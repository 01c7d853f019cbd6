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
