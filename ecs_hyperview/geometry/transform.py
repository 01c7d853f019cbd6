"""Where a picture lies in the scene, and how Perspective scales it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ecs_hyperview import math as hvmath
from ecs_hyperview.geometry.arrays import Floats


@dataclass(slots=True)
class Frames:
    """Maps a picture's unit square into the scene: `(s, t)` lies at `o + s * u + t * v`.

    `(0, 0)` is the image's top left corner and `(1, 1)` its bottom right. Every field has the
    shape of the arguments to `place`: one value a Gob, or a scalar.
    """

    ox: Floats
    oy: Floats
    ux: Floats
    uy: Floats
    vx: Floats
    vy: Floats

    def to_scene(self, s: ArrayLike, t: ArrayLike) -> tuple[Floats, Floats]:
        s, t = np.asarray(s, dtype=float), np.asarray(t, dtype=float)
        return self.ox + s * self.ux + t * self.vx, self.oy + s * self.uy + t * self.vy

    def to_unit(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """The inverse of `to_scene`. A picture with no area gives NaN or infinity."""
        dx, dy = np.subtract(x, self.ox), np.subtract(y, self.oy)
        area = self.ux * self.vy - self.uy * self.vx
        with np.errstate(divide="ignore", invalid="ignore"):
            return (dx * self.vy - dy * self.vx) / area, (dy * self.ux - dx * self.uy) / area

    def bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Left, top, right and bottom around the turned rectangle."""
        left = self.ox + np.minimum(self.ux, 0) + np.minimum(self.vx, 0)
        top = self.oy + np.minimum(self.uy, 0) + np.minimum(self.vy, 0)
        right = self.ox + np.maximum(self.ux, 0) + np.maximum(self.vx, 0)
        bottom = self.oy + np.maximum(self.uy, 0) + np.maximum(self.vy, 0)
        return left, top, right, bottom


def place(
    x: ArrayLike,
    y: ArrayLike,
    angle: ArrayLike,
    width: ArrayLike,
    height: ArrayLike,
    anchor_x: ArrayLike,
    anchor_y: ArrayLike,
    flip_x: ArrayLike,
    flip_y: ArrayLike,
) -> Frames:
    """The frames of Gobs. `width` and `height` already include scale and perspective."""
    turn = np.asarray(angle, dtype=float)
    cos, sin = hvmath.cos(turn), hvmath.sin(turn)
    left = np.subtract(flip_x, anchor_x, dtype=float) * np.asarray(width, dtype=float)
    top = np.subtract(flip_y, anchor_y, dtype=float) * np.asarray(height, dtype=float)
    across = np.where(flip_x, np.negative(width), width)
    down = np.where(flip_y, np.negative(height), height)
    return Frames(
        ox=np.add(x, left * cos - top * sin),
        oy=np.add(y, left * sin + top * cos),
        ux=across * cos,
        uy=across * sin,
        vx=-down * sin,
        vy=down * cos,
    )


def depth_scale(z: ArrayLike, distance: ArrayLike) -> Floats:
    """The scale that Perspective gives: `distance / (distance - z)`, or 0 at or past the eye."""
    gap = np.subtract(distance, z, dtype=float)
    return np.where(gap > 0, np.divide(distance, np.where(gap > 0, gap, 1.0)), 0.0)
