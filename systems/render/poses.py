"""Gobs as they appear in one frame."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask
from ecs_hyperview.geometry.transform import Frames
from ecs_hyperview.graphics.pictures import Drawable
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.quads.layout import (
    ANCHOR_X,
    DRIFT_X,
    HEIGHT,
    HUD,
    OPACITY,
    PICTURE,
    POSE_ANGLE,
    POSE_ASKED,
    POSE_GOB,
    POSE_SCALE,
    POSE_X,
    POSE_Y,
    VISIBLE,
    WIDTH,
    Z,
)
from ecs_hyperview.kernel.quads.sprites import place_pictures


class Poses:
    """The Gobs that may show, after interpolation, parallax and perspective. One row each.

    A repeated Gob has a row for each copy. They hold until the Gobs are next read.
    """

    def __init__(
        self, gobs: Floats, entities: Ints, poses: Floats, pictures: Sequence[Drawable]
    ) -> None:
        self.tables = gobs, entities, poses
        """What the kernel's loops over poses take."""
        self.pictures = pictures
        self._poses = poses

    def copied(self, rows: Ints, shifts: Floats) -> "Poses":
        """These rows, each moved by its shift."""
        poses = self._poses.take(rows, axis=0)
        poses[:, POSE_X : POSE_Y + 1] += shifts
        copies = Poses(self.tables[0], self.tables[1], poses, self.pictures)
        copies.repeat = shifts
        return copies

    @cached_property
    def quads(self) -> Quads:
        """Each one's picture. With none, its index is -1."""
        return Quads.of(place_pictures(*self.tables, None), self.pictures)

    @cached_property
    def rows(self) -> Ints:
        """Each one's place among the entities that were asked for."""
        return self._poses[:, POSE_ASKED].astype(np.int64)

    @cached_property
    def entity(self) -> Ints:
        return self.tables[1].take(self._poses[:, POSE_GOB].astype(np.intp))

    @property
    def x(self) -> Floats:
        return self._poses[:, POSE_X]

    @property
    def y(self) -> Floats:
        return self._poses[:, POSE_Y]

    @property
    def angle(self) -> Floats:
        return self._poses[:, POSE_ANGLE]

    @property
    def scale(self) -> Floats:
        return self._poses[:, POSE_SCALE]

    @cached_property
    def repeat(self) -> Floats:
        """(n, 2) How far each copy is from the Gob that it repeats."""
        return np.zeros((len(self._poses), 2))

    @cached_property
    def z(self) -> Floats:
        return self._column(Z)

    @cached_property
    def index(self) -> Ints:
        return self._column(PICTURE).astype(np.int64)

    @cached_property
    def hud(self) -> Mask:
        return np.asarray(self._column(HUD) != 0)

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

    @cached_property
    def opacity(self) -> Floats:
        """0 for a hidden Gob."""
        return self._column(OPACITY) * self._column(VISIBLE)

    @property
    def visible(self) -> Mask:
        return np.asarray(self._column(VISIBLE) != 0)

    def frames(self) -> Frames:
        return Frames(*self.quads.origin.T, *self.quads.across.T, *self.quads.down.T)

    def _column(self, column: int | slice) -> Floats:
        return self.tables[0][self._poses[:, POSE_GOB].astype(np.intp), column]
