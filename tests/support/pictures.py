"""Helpers for tests that look at pixels."""

import os

import numpy as np
import pytest
from PIL import Image

from ecs_hyperview.systems.render.screen import renderer_name

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def use_renderer(monkeypatch, name: str) -> None:
    """Makes screenshots use "opengl" or "pillow". With no OpenGL, skips; in CI, fails."""
    monkeypatch.delenv("HYPERVIEW_RENDERER", raising=False)
    if name == "opengl" and renderer_name() != "opengl":
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs OpenGL")
    monkeypatch.setenv("HYPERVIEW_RENDERER", name)


def shot(scene) -> np.ndarray:
    """(height, width, 3) signed integers."""
    return np.asarray(scene.screenshot()).astype(int)


def noise(width: int, height: int, seed: int = 0) -> Image.Image:
    """An opaque image in which no pixel is black."""
    return Image.fromarray(np.random.default_rng(seed).integers(1, 256, (height, width, 3), "u1"))


def box_of(pixels, color=None):
    """`(left, top, right, bottom)` around the pixels of a colour, or all that are not black."""
    pixels = np.asarray(pixels)
    ys, xs = np.nonzero(pixels.any(axis=2) if color is None else (pixels == color).all(axis=2))
    return (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else None
