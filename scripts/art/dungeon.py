"""The dungeon, seen from above."""

import random

from kit import (
    INK,
    ORANGE,
    PURPLE,
    RED,
    STEEL,
    TEAL,
    WHITE,
    WOOD,
    YELLOW,
    Canvas,
    Files,
    blob,
    darker,
    lighter,
    oval,
    poly,
    rect,
    strip,
    stroke,
)
from PIL import Image

TILE = 32
ROCK, FLAGS = "#8a6a55", "#8f93a3"


def floor(variant: int) -> Image.Image:
    """Flagstones; the last variant is the earth that digging leaves."""
    chance, canvas = random.Random(variant), Canvas(TILE, TILE)
    if variant == 3:
        canvas.gradient("#6e5b52", "#6e5b52")
        for _ in range(7):
            pebble = oval(chance.uniform(4, 28), chance.uniform(4, 28), chance.uniform(1, 2.2))
            canvas.fill(pebble, chance.choice([darker, lighter])("#6e5b52", 0.2))
        return canvas.image()
    canvas.gradient(darker(FLAGS, 0.45), darker(FLAGS, 0.45))
    for top in (0, 16):
        joint = chance.choice([11, 16, 21])
        for left, right in ((0, joint), (joint, TILE)):
            stone = rect(left + 0.5, top + 0.5, right - 0.5, top + 15.5, 2)
            canvas.fill(stone, color := darker(FLAGS, chance.uniform(0, 0.18)))
            canvas.shade(stone, color, 0.8)
    return canvas.image()


def rock(mask: int) -> Image.Image:
    """With a rim on each side that joins nothing: up 1, right 2, down 4, left 8."""
    chance, canvas = random.Random(mask), Canvas(TILE, TILE)
    up, right, down, left = (8 if mask & bit else 0 for bit in (1, 2, 4, 8))
    face = canvas.solid(rect(-left, -up, TILE + right, TILE + down, 4), ROCK, depth=4)
    for x, y in ((9, 9), (23, 12), (12, 23), (24, 25)):
        lump = oval(x + chance.uniform(-2, 2), y + chance.uniform(-2, 2), chance.uniform(3, 5), 2.6)
        canvas.fill(lump, chance.choice([darker, lighter])(ROCK, 0.13), within=face)
    return canvas.image()


def bedrock() -> Image.Image:
    canvas = Canvas(TILE, TILE)
    canvas.gradient(INK, INK)
    canvas.solid(rect(0, 0, TILE, TILE, 2), "#4b4f6b", depth=3)
    return canvas.image()


def miner() -> Image.Image:
    """Faces right."""
    canvas = Canvas(28, 28)
    canvas.solid(oval(12, 14, 7, 12), "#4a78d0")
    canvas.solid(oval(15, 14, 9.5, 8.5), YELLOW)
    canvas.fill(stroke(2, (9, 14), (20, 14)), ORANGE)
    canvas.solid(oval(23, 14, 3.4, 4), WHITE, line=0.9, depth=0.5)
    return canvas.image()


def pick() -> Image.Image:
    """Its handle starts at the left edge."""
    canvas = Canvas(34, 26)
    canvas.solid(stroke(4.5, (8, 13), (28, 13)), WOOD, line=0.9, depth=1)
    canvas.solid(poly((22, 1), (30, 6), (33, 13), (30, 20), (22, 25), (26, 13)), STEEL, line=0.9)
    return canvas.image()


def ghoul() -> Image.Image:
    canvas = Canvas(26, 26)
    hem = ((24, 26), (19, 21), (16, 27), (13, 21), (10, 27), (7, 21), (2, 26))
    canvas.solid(blob((1, 14), (4, -1), (22, -1), (25, 14), *hem), PURPLE)
    for x in (9, 17):
        canvas.eye(x, 10, 2.8, look=0)
    canvas.fill(oval(13, 16.5, 2.6, 1.6), INK)
    return canvas.image()


def gem() -> Image.Image:
    canvas = Canvas(22, 20)
    canvas.solid(poly((6, 1), (16, 1), (21, 7), (11, 19.5), (1, 7)), TEAL, line=1)
    canvas.fill(poly((7.5, 7), (14.5, 7), (11, 17)), lighter(TEAL, 0.45))
    canvas.fill(poly((7, 2.5), (11, 2.5), (7.5, 7), (3.5, 7)), WHITE, 0.8)
    return canvas.image()


def torch() -> Image.Image:
    canvas = Canvas(18, 18)
    canvas.solid(oval(9, 9, 8), "#5b6078")
    canvas.fill(oval(9, 9, 5), ORANGE)
    canvas.fill(oval(9, 9, 3), YELLOW)
    return canvas.image()


def heart() -> Image.Image:
    canvas = Canvas(26, 24)
    shape = oval(7.5, 8, 6.5) | oval(18.5, 8, 6.5) | poly((2, 11.5), (13, 8), (24, 11.5), (13, 23))
    canvas.solid(shape, RED)
    return canvas.image()


def files() -> Files:
    tiles = [*map(rock, range(16)), *map(floor, range(4)), bedrock()]
    sprites = {f"{draw.__name__}.png": draw() for draw in (miner, pick, ghoul, gem, torch, heart)}
    return {"dungeon.png": strip(tiles, 7), **sprites}
