"""The list of textured parallelograms that every renderer draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ecs_hyperview.components.paint import rgba
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask
from ecs_hyperview.graphics.pictures import WHITE, Bytes, Drawable
from ecs_hyperview.graphics.styles import Style
from ecs_hyperview.kernel.common import quad_layout as layout
from ecs_hyperview.kernel.quads.joining import join_quads

_PAINT_BYTE = 8 * layout.QUAD_PAINT


class _Column:
    """A field of every record, as a view. Assigning to it writes into the records."""

    def __init__(self, dtype: type, first: int, width: int = 0) -> None:
        self._dtype = np.dtype(dtype)
        self._part = slice(None), slice(first, first + width) if width else first

    def __get__(self, quads: Any, _: object = None) -> Any:
        return self if quads is None else quads.records.view(self._dtype)[self._part]

    def __set__(self, quads: Any, values: ArrayLike) -> None:
        quads.records.view(self._dtype)[self._part] = values


class _Extra:
    """`extras` with a row for each quad, or None. Reading it makes a copy."""

    def __get__(self, quads: Any, _: object = None) -> Floats | None:
        if quads is None or quads.extras is None:
            return None
        table = np.concatenate([quads.extras, np.zeros((1, layout.EXTRA_COLUMNS))])
        return np.asarray(table.take(quads.records[:, layout.QUAD_EXTRA], axis=0))

    def __set__(self, quads: Any, rows: Floats | None) -> None:
        quads.extras = None if rows is None else np.ascontiguousarray(rows, np.float64)
        if rows is not None and quads.extras.shape != (len(quads), layout.EXTRA_COLUMNS):
            raise ValueError(f"extra takes {layout.EXTRA_COLUMNS} numbers for each quad")
        quads.records[:, layout.QUAD_EXTRA] = -1 if rows is None else np.arange(len(rows))


@dataclass(init=False, eq=False)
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
    foot: Floats
    """(n,) At equal z a larger one is on top, whatever the entity."""
    style: Ints
    """(n,) Which of `styles` each has. With -1 it takes its entity's Material, if there is one."""
    extra: Floats | None
    """(n, 8) Numbers for its figure, or its style."""
    styles: Sequence[Style] = ()

    def __init__(
        self,
        pictures: Sequence[Drawable],
        index: ArrayLike,
        origin: Floats,
        across: ArrayLike,
        down: ArrayLike,
        color: ArrayLike,
        smooth: ArrayLike,
        hud: ArrayLike,
        z: ArrayLike,
        entity: ArrayLike,
        *,
        foot: ArrayLike = -np.inf,
        style: ArrayLike = -1,
        extra: Floats | None = None,
        styles: Sequence[Style] = (),
    ) -> None:
        self.records: Ints = np.zeros((len(origin), layout.QUAD_WORDS), np.int64)
        """As `kernel/common/quad_layout.py` lays them out. The arrays are views of these."""
        self.extras: Floats | None = None
        """The table in which they look up their `extra`."""
        self.pictures, self.styles, self.extra = pictures, styles, extra
        self.index[:], self.origin[:], self.across[:], self.down[:] = index, origin, across, down
        self.color[:], self.smooth[:], self.hud[:], self.z[:] = color, smooth, hud, z
        self.entity[:], self.foot[:], self.style[:] = entity, foot, style

    @classmethod
    def of(
        cls,
        records: Ints,
        pictures: Sequence[Drawable],
        styles: Sequence[Style] = (),
        extras: Floats | None = None,
    ) -> "Quads":
        """Takes over records that the kernel has written."""
        quads = cls.__new__(cls)
        quads.records, quads.extras = records, extras
        quads.pictures, quads.styles = pictures, styles
        return quads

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
        color = premultiply(tint, opacity)
        return cls(pictures, index, corners, across, down, color, smooth, hud, z, entity)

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
        """A copy of all the rows of `parts`, in order."""
        return cls.of(*join_quads(parts, False, None))

    def __len__(self) -> int:
        return len(self.records)

    def take(self, rows: Ints | Mask) -> "Quads":
        """A copy of these rows, in this order, or of those for which a mask is true."""
        if np.asarray(rows).dtype == np.bool_:
            records = self.records[np.ravel(rows)]
        else:
            records = self.records.take(rows, axis=0).reshape(-1, layout.QUAD_WORDS)
        return Quads.of(records, self.pictures, self.styles, self.extras)

    def copy(self) -> "Quads":
        return Quads.of(self.records.copy(), self.pictures, self.styles, self.extras)

    def styled(self, style: Style) -> "Quads":
        """Gives all one style, whatever their entities' Materials, and returns them."""
        self.style[:], self.styles = 0, (style,)
        return self

    def inverses(self, corners: Floats) -> Floats:
        """(n, 6) affine maps from points, counted from `corners`, to each quad's unit square."""
        (a, d), (b, e) = self.across.T, self.down.T
        x, y = (corners - self.origin).T
        maps = np.stack([e, -b, e * x - b * y, -d, a, a * y - d * x], axis=1)
        return np.asarray(maps / (a * e - b * d)[:, None])

    def bounds(self) -> tuple[Floats, Floats]:
        """The least and the greatest corner of the box around each quad, both (n, 2)."""
        middle = self.origin + 0.5 * (self.across + self.down)
        reach = 0.5 * (np.abs(self.across) + np.abs(self.down))
        return middle - reach, middle + reach


for _name, _field in {
    "index": _Column(np.int64, layout.QUAD_INDEX),
    "origin": _Column(np.float64, layout.ORIGIN_X, 2),
    "across": _Column(np.float64, layout.ACROSS_X, 2),
    "down": _Column(np.float64, layout.DOWN_X, 2),
    "color": _Column(np.uint8, _PAINT_BYTE, 4),
    "smooth": _Column(np.bool_, _PAINT_BYTE + 4),
    "hud": _Column(np.bool_, _PAINT_BYTE + 5),
    "z": _Column(np.float64, layout.QUAD_Z),
    "entity": _Column(np.int64, layout.QUAD_ENTITY),
    "foot": _Column(np.float64, layout.QUAD_FOOT),
    "style": _Column(np.int64, layout.QUAD_STYLE),
    "extra": _Extra(),
}.items():
    setattr(Quads, _name, _field)


def premultiply(tint: ArrayLike, opacity: ArrayLike) -> Bytes:
    """Colours (..., 3 or 4) from 0 to 255, or a name, and opacities (...) as `Quads.color`."""
    rgb = np.asarray(rgba(tint) if isinstance(tint, str) else tint, np.float64)
    alpha = np.asarray(opacity, np.float64)[..., None]
    if rgb.shape[-1] == 4:
        rgb, alpha = rgb[..., :3], alpha * rgb[..., 3:] / 255
    opaque = np.concatenate([rgb, np.full((*rgb.shape[:-1], 1), 255.0)], axis=-1)
    return np.asarray(np.clip(opaque * alpha + 0.5, 0, 255), np.uint8)
