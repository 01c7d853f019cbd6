"""A crowd of platformer characters."""

from __future__ import annotations

import math
from itertools import count as counting

import layout
from catalogue import Benchmark, Step, faster_than
from engines import arcade, hv

FLOOR = 400
"""The height of the ground that characters walk on."""


def characters(count: int) -> Step:
    """They pace up and down a floor of tiles, and one in thirty is jumping."""
    scene = hv.Scene(layout.SCREEN)
    for tile in range(count + 8):
        scene.spawn(hv.Gob(hv.box(32, 32), 32 * tile, FLOOR + 16), hv.Physics(math.inf))
    crowd = [hv.Character(move=1) for _ in range(count)]
    for number, character in enumerate(crowd):
        scene.spawn(hv.Gob(hv.box(16, 24), 32 * number + 64, FLOOR - 12), character)

    def step() -> None:
        for character in crowd[scene.steps % 30 :: 30]:
            character.move, character.jump = -character.move, not character.jump
        scene.step()

    return step


def characters_on_arcade(count: int) -> Step:
    walls, turns = arcade.SpriteList(use_spatial_hash=True, lazy=True), counting()
    for tile in range(count + 8):
        walls.append(arcade.SpriteSolidColor(32, 32, 32 * tile, -16))
    crowd = []
    for number in range(count):
        sprite = arcade.SpriteSolidColor(16, 24, 32 * number + 64, 12)
        sprite.change_x = 4
        crowd.append(arcade.PhysicsEnginePlatformer(sprite, walls=walls, gravity_constant=0.5))

    def step() -> None:
        for engine in crowd[next(turns) % 30 :: 30]:
            engine.player_sprite.change_x *= -1
            if engine.player_sprite.change_x < 0 and engine.can_jump():
                engine.jump(10)
        for engine in crowd:
            engine.update()

    return step


SCENES = {
    "characters": Benchmark(
        "1,000 Characters",
        1000,
        {"hyperview": characters, "arcade": characters_on_arcade},
        warm_up=3,
        burst=4,
    )
}
TARGETS = [faster_than("arcade", "characters", 50)]
