"""The list of textured parallelograms that every renderer draws."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask

Bytes: TypeAlias = NDArray[np.uint8]


class Pixels(Protocol):
    """What a renderer needs of a picture. It never changes, and is cached by identity."""

    @property
    def pixels(self) -> Bytes:
        """(height, width, 4), with straight alpha."""


@dataclass(frozen=True, eq=False)
class Bitmap:
    """Pixels that the display makes for itself, such as a line of text."""

    pixels: Bytes = field(repr=False)


WHITE = Bitmap(np.full((1, 1, 4), 255, np.uint8))
"""Stretched and tinted, this is any line or bar."""


@dataclass(slots=True)
class Quads:
    """Pictures and where they go. Each array has one row a quad."""

    pictures: Sequence[Pixels]
    index: Ints
    """(n,) Which of `pictures` each quad shows."""
    origin: Floats
    """(n, 2) Where the picture's top left corner goes."""
    across: Floats
    """(n, 2) The picture's top edge, as a vector."""
    down: Floats
    """(n, 2) The picture's left edge, as a vector."""
    color: Bytes
    """(n, 4) Multiplies the picture. Premultiplied, so a colour with alpha 0 adds light."""
    smooth: Mask
    """(n,) Bilinear sampling, or else nearest."""
    hud: Mask
    """(n,) In HUD coordinates and above the scene, or else in scene coordinates."""
    z: Floats
    """(n,) A larger z is on top."""
    entity: Ints
    """(n,) At equal z a later entity is on top, and then a later row."""

    @classmethod
    def build(
        cls,
        pictures: Sequence[Pixels],
        index: ArrayLike,
        origin: ArrayLike,
        across: ArrayLike,
        down: ArrayLike,
        *,
        z: ArrayLike = 0.0,
        entity: ArrayLike = 0,
        tint: ArrayLike = (255, 255, 255),
        opacity: ArrayLike = 1.0,
        smooth: ArrayLike = True,
        hud: ArrayLike = False,
    ) -> "Quads":
        """One quad for each point of `origin`. The rest is one value for all, or one each."""
        corners = np.asarray(origin, np.float64).reshape(-1, 2)
        count = len(corners)

        def spread(values: ArrayLike, dtype: type, *width: int) -> NDArray[Any]:
            rows: NDArray[Any] = np.empty((count, *width), dtype)
            rows[:] = values
            return rows

        return cls(
            pictures,
            spread(index, np.intp),
            corners,
            spread(across, np.float64, 2),
            spread(down, np.float64, 2),
            spread(premultiply(tint, opacity), np.uint8, 4),
            spread(smooth, np.bool_),
            spread(hud, np.bool_),
            spread(z, np.float64),
            spread(entity, np.intp),
        )

    @classmethod
    def lines(cls, starts: ArrayLike, ends: ArrayLike, width: float, **style: Any) -> "Quads":
        """Solid strokes between points (n, 2). `style` is as for `build`."""
        first = np.asarray(starts, np.float64).reshape(-1, 2)
        along = np.asarray(ends, np.float64).reshape(-1, 2) - first
        length = np.hypot(along[:, :1], along[:, 1:])
        side = along[:, ::-1] * (-width, width) / np.where(length > 0, length, 1)
        return cls.build([WHITE], 0, first - side / 2, along, side, **style)

    @classmethod
    def join(cls, parts: Sequence["Quads"]) -> "Quads":
        """All the rows of `parts`, in order."""
        if len(parts) <= 1:
            return parts[0] if parts else cls.build((), 0, (), 0, 0)
        pictures: list[Pixels] = []
        indices = []
        for part in parts:
            indices.append(part.index + len(pictures))
            pictures.extend(part.pictures)
        rest = zip(*(part.arrays()[1:] for part in parts), strict=True)
        return cls(pictures, np.concatenate(indices), *map(np.concatenate, rest))

    def __len__(self) -> int:
        return len(self.index)

    def arrays(self) -> list[NDArray[Any]]:
        """The per-quad fields, in order."""
        places = [self.index, self.origin, self.across, self.down]
        return [*places, self.color, self.smooth, self.hud, self.z, self.entity]

    def take(self, rows: Ints) -> "Quads":
        """A copy of these rows, in this order."""
        return Quads(self.pictures, *(array.take(rows, axis=0) for array in self.arrays()))

    def used(self) -> list[int]:
        """The indices of the pictures that some quad shows."""
        indices: list[int] = np.flatnonzero(np.bincount(self.index)).tolist()
        return indices

    def bounds(self) -> tuple[Floats, Floats]:
        """The least and the greatest corner of the box around each quad, both (n, 2)."""
        middle = self.origin + 0.5 * (self.across + self.down)
        reach = 0.5 * (np.abs(self.across) + np.abs(self.down))
        return middle - reach, middle + reach


def premultiply(tint: ArrayLike, opacity: ArrayLike) -> Bytes:
    """Colours (..., 3) or (..., 4) from 0 to 255 and opacities (...) as `Quads.color` rows."""
    rgb = np.asarray(tint, np.float64)
    alpha = np.asarray(opacity, np.float64)[..., None]
    if rgb.shape[-1] == 4:
        rgb, alpha = rgb[..., :3], alpha * rgb[..., 3:] / 255
    opaque = np.concatenate([rgb, np.full((*rgb.shape[:-1], 1), 255.0)], axis=-1)
    return np.asarray(np.clip(opaque * alpha + 0.5, 0, 255), np.uint8)
