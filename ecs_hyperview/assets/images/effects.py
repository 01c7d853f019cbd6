"""Paints the frames of explosions and sparks."""

import math
import random
from functools import cache

import numpy as np

from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.components.effect import FRAME_COUNTS, Effect
from ecs_hyperview.geometry.arrays import Floats, Vectors

SIDES = {"explosion": 128, "spark": 32}
"""The width and height of each kind's frames, in pixels."""

_HEATS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_FIRE = np.array(
    [(58, 54, 66), (110, 62, 62), (226, 74, 40), (255, 150, 40), (255, 222, 96), (255, 255, 236)]
)
"""The colour at each of `_HEATS`: smoke, embers, flame, white."""


def effect_picture(effect: Effect) -> Picture:
    """A square picture, painted once for the whole process."""
    return _picture(effect.kind, effect.frame)


@cache
def _picture(kind: str, frame: int) -> Picture:
    return Picture(SIDES[kind], SIDES[kind], lambda: _paint(kind, frame))


def _paint(kind: str, frame: int) -> Pixels:
    axis = (np.arange(SIDES[kind]) + 0.5) * 2 / SIDES[kind] - 1
    grid = axis + 1j * axis[:, None]
    age = (frame + 0.5) / FRAME_COUNTS[kind]
    heat, cover = _fireball(grid, age) if kind == "explosion" else _glint(grid, age)
    channels = [np.interp(heat, _HEATS, _FIRE[:, index]) for index in range(3)]
    return np.dstack([*channels, np.clip(cover, 0, 1) * 255]).round().astype(np.uint8)


def _fireball(grid: Vectors, age: float) -> tuple[Floats, Floats]:
    """Heat and cover over a grid from -1 to 1: puffs that swell, cool and shrink, and embers."""
    chance = random.Random(5)
    spread = 1 - (1 - age) ** 3
    depth = np.full(grid.shape, -1.0)
    heat = np.zeros(grid.shape)
    for index in range(16):
        way = _direction(index * 2.4 + chance.random() * 0.5)
        out = 0.6 * math.sqrt(index / 15)
        burnt = min(age / (0.7 + 0.55 * out + 0.15 * chance.random()), 1)
        radius = chance.uniform(0.2, 0.3) * (0.5 + 0.6 * spread) * (1 - burnt**3)
        inside = radius - np.abs(grid - way * out * (0.25 + 0.75 * spread))
        glow = 0.98 - 1.25 * age - 0.4 * out + 1.7 * inside
        heat = np.where(inside > depth, glow, heat)
        depth = np.maximum(depth, inside)
    cover = np.clip(depth * 45, 0, 1) * min(1, 2.6 * (1 - age))
    for index in range(12):
        place = _direction(index * 0.52 + chance.random() * 0.4) * chance.uniform(0.7, 0.96)
        ember = np.clip((0.035 * (1 - age) - np.abs(grid - place * spread)) * 60 + 0.3, 0, 1)
        heat = np.where(ember > cover, 1 - 0.6 * age, heat)
        cover = np.maximum(cover, ember)
    return heat, cover


def _glint(grid: Vectors, age: float) -> tuple[Floats, Floats]:
    """Heat and cover of a flash whose rays fly outward."""
    distance = np.abs(grid)
    rays = np.abs(np.sin(np.angle(grid) * 4)) * distance / 4
    reach = 0.65 + 0.2 * np.cos(np.angle(grid) * 4)
    streak = np.clip(1.4 - rays * 22, 0, 1)
    streak *= np.clip(1.6 - np.abs(distance - reach * (0.35 + 0.65 * age)) * 7, 0, 1)
    core = np.clip((0.5 * (1 - age) - distance) * 5, 0, 1)
    return 0.85 - 0.3 * age + 0.4 * core, np.maximum(streak * (1.2 - age**2), core)


def _direction(angle: float) -> complex:
    return complex(math.cos(angle), math.sin(angle))
