"""Paints Emberdeep's caves from their plans, with a floor and bedrock to go with them."""

from pathlib import Path

import numpy as np
from kit import Canvas, Color, Files, darker, lighter, rect, rgb, stroke
from numpy.typing import NDArray
from PIL import Image, ImageFilter

PLANS = Path(__file__).parents[2] / "demos" / "emberdeep" / "assets"
CELL = 56
TILE = 336
SOLID = "X#*hg"
EARTHS = ("#c08a58", "#5fa898", "#c8665a", "#8f78c8")


def cobbles(count: int, seed: int) -> NDArray[np.float64]:
    """The brightness of a square of packed stones, lit from the top left, which tiles."""
    chance = np.random.RandomState(seed)
    seeds, tones = chance.uniform(0, TILE, (count, 2)), chance.uniform(0.86, 1.06, count)
    places = np.moveaxis(np.mgrid[:TILE, :TILE], 0, -1)[:, :, None]
    offsets = (places - seeds + TILE / 2) % TILE - TILE / 2
    distances = np.hypot(1.25 * offsets[..., 0], offsets[..., 1])
    nearest, second = np.moveaxis(np.sort(distances)[..., :2], -1, 0)
    height = np.clip((second - nearest) / 7, 0, 1)
    slope = height - np.roll(height, (2, 1), (0, 1))
    light: NDArray[np.float64] = tones[distances.argmin(-1)] * (0.74 + 0.26 * height) + 0.2 * slope
    return light


def painted(light: NDArray[np.float64], color: Color) -> Image.Image:
    banded = (light * 24).round() / 24  # Few colours make a small file.
    return Image.fromarray((banded[..., None] * rgb(color)).clip(0, 255).astype(np.uint8))


def cave(number: int, stones: NDArray[np.float64]) -> Image.Image:
    rows = (PLANS / f"cave{number}.txt").read_text("utf-8").split()
    cells = np.array([[255 * (sign in SOLID) for sign in row] for row in rows], np.uint8)
    size = width, height = CELL * len(rows[0]), CELL * len(rows)
    smooth = Image.fromarray(cells).resize(size, Image.Resampling.NEAREST)
    level = np.asarray(smooth.filter(ImageFilter.GaussianBlur(17)), float)
    bumps = np.random.RandomState(number).uniform(-42, 42, (height // 26, width // 26))
    level += np.asarray(
        Image.fromarray(bumps.astype(np.float32)).resize(size, Image.Resampling.BICUBIC)
    )
    alpha = Image.fromarray((((level - 140) / 8 + 0.5).clip(0, 1) * 4).round().astype(np.uint8))
    alpha = alpha.point(lambda quarters: min(64 * quarters, 255))
    light = np.tile(stones, (height // TILE + 1, width // TILE + 1))[:height, :width]
    image = painted(
        light * (np.asarray(alpha.filter(ImageFilter.MaxFilter(3))) > 0), EARTHS[number]
    )
    image.putalpha(alpha)
    return image


def bedrock() -> Image.Image:
    canvas, color = Canvas(CELL, CELL), "#59607e"
    canvas.fill(rect(0, 0, CELL, CELL), darker(color, 0.7))
    canvas.solid(rect(0, 0, CELL, CELL, 4), color, 1, 5)
    curl = stroke(3, (15, 41), (15, 15), (41, 15), (41, 41), (25, 41), (25, 26), (32, 26))
    canvas.fill(curl.buffer(0.8), lighter(color, 0.15))
    canvas.fill(curl, darker(color, 0.45))
    return canvas.image()


def files() -> Files:
    stones = cobbles(150, seed=1)
    caves: Files = {f"cave{n}.png": cave(n, stones) for n in range(len(EARTHS))}
    floor = painted(0.55 + 0.45 * cobbles(42, seed=2), "#6c6478")
    return caves | {"floor.png": floor, "bedrock.png": bedrock()}
