"""Gobs as they appear in one frame."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask
from ecs_hyperview.geometry.transform import Frames
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.quads.layout import (
    ANCHOR_X,
    ANGLE,
    DRIFT_X,
    HEIGHT,
    OPACITY,
    RED,
    SCALE,
    VISIBLE,
    WIDTH,
    X,
    Y,
    Z,
)


class Poses:
    """The Gobs that may show, after interpolation, parallax and perspective. One row each.

    A repeated Gob has a row for each copy.
    """

    def __init__(
        self, quads: Quads, rows: Ints, poses: Floats, gobs: Floats, sources: Ints
    ) -> None:
        self.quads = quads
        """Each one's picture. With none, its index is -1."""
        self.rows = rows
        """Each one's place among the entities that were asked for."""
        self.entity, self.index = quads.entity, quads.index
        self.smooth, self.hud = quads.smooth, quads.hud
        self.x, self.y, self.z = poses[:, X], poses[:, Y], poses[:, Z]
        self.angle, self.scale = poses[:, ANGLE], poses[:, SCALE]
        self.repeat: Floats = np.broadcast_to(0.0, (len(rows), 2))
        """(n, 2) How far each copy is from the Gob that it repeats."""
        self._poses, self._gobs, self._sources = poses, gobs, sources

    def copied(self, rows: Ints, shifts: Floats) -> "Poses":
        """These rows, each moved by its shift."""
        quads, poses = self.quads.take(rows), self._poses.take(rows, axis=0)
        quads.origin += shifts
        poses[:, X] += shifts[:, 0]
        poses[:, Y] += shifts[:, 1]
        copies = Poses(quads, self.rows.take(rows), poses, self._gobs, self._sources.take(rows))
        copies.repeat = shifts
        return copies

    @property
    def width(self) -> Floats:
        """Times `scale`. 0 with neither an image nor a width."""
        return self._column(WIDTH) * self.scale

    @property
    def height(self) -> Floats:
        return self._column(HEIGHT) * self.scale

    @property
    def anchor(self) -> Floats:
        """(n, 2)"""
        return self._column(slice(ANCHOR_X, ANCHOR_X + 2))

    @property
    def drift(self) -> Floats:
        """(n, 2) The share of the camera's scrolling that Parallax has added to the place."""
        return self._column(slice(DRIFT_X, DRIFT_X + 2)) * ~self.hud[:, None]

    @property
    def tint(self) -> Floats:
        """(n, 3)"""
        return self._column(slice(RED, RED + 3))

    @property
    def opacity(self) -> Floats:
        """0 for a hidden Gob."""
        return self._column(OPACITY) * self._column(VISIBLE)

    @property
    def visible(self) -> Mask:
        return np.asarray(self._column(VISIBLE) != 0)

    def frames(self) -> Frames:
        return Frames(*self.quads.origin.T, *self.quads.across.T, *self.quads.down.T)

    def _column(self, column: int | slice) -> Floats:
        return self._gobs[self._sources, column]
