"""The list of textured parallelograms that every renderer draws."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.components.paint import rgba
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask
from ecs_hyperview.graphics.pictures import WHITE, Bytes, Drawable
from ecs_hyperview.graphics.styles import Style

EXTRA_COLUMNS = 8

_OPTIONAL = {"foot": -math.inf, "style": -1, "extra": 0.0}
"""The arrays that are None while no quad needs them, and what each then stands for."""


@dataclass(slots=True)
class Quads:
    """Pictures and where they go. Each array has one row a quad."""

    pictures: Sequence[Drawable]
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
    _: KW_ONLY
    foot: Floats | None = None
    """(n,) At equal z a larger one is on top, whatever the entity."""
    style: Ints | None = None
    """(n,) Which of `styles` each has. With -1 it takes its entity's Material, if there is one."""
    extra: Floats | None = None
    """(n, 8) Numbers for its figure, or its style."""
    styles: Sequence[Style] = ()

    @classmethod
    def build(
        cls,
        pictures: Sequence[Drawable],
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
            spread(index, np.int64),
            corners,
            spread(across, np.float64, 2),
            spread(down, np.float64, 2),
            spread(premultiply(tint, opacity), np.uint8, 4),
            spread(smooth, np.bool_),
            spread(hud, np.bool_),
            spread(z, np.float64),
            spread(entity, np.int64),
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
        pictures: list[Drawable] = []
        styles: list[Style] = []
        indices, codes = [], []
        for part in parts:
            indices.append(part.index + len(pictures))
            pictures += part.pictures
            if (code := part.style) is not None and styles:
                code = np.where(code < 0, -1, code + len(styles))
            codes.append(code)
            styles += part.styles
        rest = zip(*(part.arrays()[1:] for part in parts), strict=True)
        joined = cls(pictures, np.concatenate(indices), *map(np.concatenate, rest))
        joined.foot = _joined(parts, "foot", [part.foot for part in parts])
        joined.extra = _joined(parts, "extra", [part.extra for part in parts])
        joined.style, joined.styles = _joined(parts, "style", codes), styles
        return joined

    def __len__(self) -> int:
        return len(self.index)

    def arrays(self) -> list[NDArray[Any]]:
        """The per-quad fields that are never None, in order."""
        places = [self.index, self.origin, self.across, self.down]
        return [*places, self.color, self.smooth, self.hud, self.z, self.entity]

    def column(self, name: str) -> NDArray[Any]:
        """A per-quad field, or what it stands for if it is None."""
        array: NDArray[Any] | None = getattr(self, name)
        if array is None:
            shape = (len(self), EXTRA_COLUMNS) if name == "extra" else len(self)
            array = np.full(shape, _OPTIONAL[name])
        return array

    def take(self, rows: Ints) -> "Quads":
        """A copy of these rows, in this order."""
        taken = Quads(self.pictures, *(array.take(rows, axis=0) for array in self.arrays()))
        optional: list[Any] = [self.foot, self.style, self.extra]
        taken.foot, taken.style, taken.extra = (
            None if array is None else array.take(rows, axis=0) for array in optional
        )
        taken.styles = self.styles
        return taken

    def styled(self, style: Style) -> "Quads":
        """Gives all one style, whatever their entities' Materials, and returns them."""
        self.style, self.styles = np.zeros(len(self), np.int64), (style,)
        return self

    def inverses(self, corners: Floats) -> Floats:
        """(n, 6) affine maps from points, counted from `corners`, to each quad's unit square."""
        (a, d), (b, e) = self.across.T, self.down.T
        x, y = (corners - self.origin).T
        maps = np.stack([e, -b, e * x - b * y, -d, a, a * y - d * x], axis=1)
        return np.asarray(maps / (a * e - b * d)[:, None])

    def used(self) -> list[int]:
        """The indices of the pictures that some quad shows."""
        indices: list[int] = np.bincount(self.index).nonzero()[0].tolist()
        return indices

    def bounds(self) -> tuple[Floats, Floats]:
        """The least and the greatest corner of the box around each quad, both (n, 2)."""
        middle = self.origin + 0.5 * (self.across + self.down)
        reach = 0.5 * (np.abs(self.across) + np.abs(self.down))
        return middle - reach, middle + reach


def _joined(parts: Sequence[Quads], name: str, arrays: Sequence[Any]) -> NDArray[Any] | None:
    if all(array is None for array in arrays):
        return None
    pairs = zip(parts, arrays, strict=True)
    return np.concatenate([part.column(name) if array is None else array for part, array in pairs])


def premultiply(tint: ArrayLike, opacity: ArrayLike) -> Bytes:
    """Colours (..., 3 or 4) from 0 to 255, or a name, and opacities (...) as `Quads.color`."""
    rgb = np.asarray(rgba(tint) if isinstance(tint, str) else tint, np.float64)
    alpha = np.asarray(opacity, np.float64)[..., None]
    if rgb.shape[-1] == 4:
        rgb, alpha = rgb[..., :3], alpha * rgb[..., 3:] / 255
    opaque = np.concatenate([rgb, np.full((*rgb.shape[:-1], 1), 255.0)], axis=-1)
    return np.asarray(np.clip(opaque * alpha + 0.5, 0, 255), np.uint8)
