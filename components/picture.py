"""What a Gob's `image` may be: a name, a path, or a picture described by plain data."""

import math
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any, TypeAlias, TypeVar

from ecs_hyperview.kernel.shatter.polygons import are_float_pairs, pixel_bounds

WHITE = (255, 255, 255, 255)

_Made = TypeVar("_Made")
_living = weakref.WeakValueDictionary[tuple[Any, ...], Any]()
"""The boxes and discs in use, by the arguments that made them."""


class MadePicture:
    """Base of the pictures that are described by plain data instead of a file name.

    A subclass is a frozen dataclass, so it can be shared, hashed and saved. The assets turn it
    into pixels, and free those when the last description goes.
    """

    __slots__ = ("__weakref__",)

    def _settle(self, **fields: object) -> None:
        """Replaces fields with their checked, hashable forms."""
        for name, value in fields.items():
            object.__setattr__(self, name, value)


ImageRef: TypeAlias = str | PathLike[str] | MadePicture
"""A file name or path, a name given to `assets.add`, or a made picture."""


@dataclass(frozen=True, slots=True)
class BoxPicture(MadePicture):
    """A rectangle of one colour. `box` makes one."""

    width: float
    """In pixels. Above 0."""
    height: float
    """In pixels. Above 0."""
    color: tuple[int, ...] = WHITE
    """Red, green, blue and alpha, each 0 to 255."""

    def __post_init__(self) -> None:
        self._settle(
            width=_length("box width", self.width),
            height=_length("box height", self.height),
            color=_rgba("box color", self.color),
        )


@dataclass(frozen=True, slots=True)
class DiscPicture(MadePicture):
    """A filled circle of one colour, with a smooth edge. `disc` makes one."""

    radius: float
    """In pixels. Above 0."""
    color: tuple[int, ...] = WHITE
    """Red, green, blue and alpha, each 0 to 255."""

    def __post_init__(self) -> None:
        self._settle(
            radius=_length("disc radius", self.radius), color=_rgba("disc color", self.color)
        )


@dataclass(frozen=True, slots=True)
class Region(MadePicture):
    """A rectangle of another image: a tile, or a frame of a sheet or of an animated file.

    The rectangle is cropped, keyed, turned and then given its margins, in that order.
    """

    source: ImageRef
    """The whole image."""
    x: int = 0
    """The rectangle's left edge, in the source's pixels."""
    y: int = 0
    """The rectangle's top edge, in the source's pixels."""
    width: int | None = None
    """In the source's pixels. `None` reaches the source's right edge."""
    height: int | None = None
    """In the source's pixels. `None` reaches the source's bottom edge."""
    _: KW_ONLY
    frame: int = 0
    """Which frame of an animated file, from 0."""
    color_key: tuple[int, ...] | None = None
    """A red, green and blue that becomes transparent."""
    premultiplied: bool = False
    """Whether the source's colours were multiplied by their alpha, which is then undone."""
    turns: int = 0
    """Quarter turns clockwise, 0 to 3."""
    margins: tuple[int, ...] = (0, 0, 0, 0)
    """Transparent pixels added at the left, top, right and bottom: what a packer trimmed."""
    layers: tuple[str, ...] = ()
    """The only layers of an Aseprite file to draw. With none, all that are visible."""
    entry: tuple[str, ...] | None = None
    """An atlas, and a frame's name in it. Where the atlas now has that frame replaces the rest."""

    def __post_init__(self) -> None:
        margins = tuple(_whole("Region margins", side) for side in self.margins)
        if len(margins) != 4:
            raise ValueError(f"Region margins must be (left, top, right, bottom), not {margins}")
        key = self.color_key
        self._settle(
            source=_source("Region source", self.source),
            x=_whole("Region x", self.x),
            y=_whole("Region y", self.y),
            width=None if self.width is None else _whole("Region width", self.width, 1),
            height=None if self.height is None else _whole("Region height", self.height, 1),
            frame=_whole("Region frame", self.frame),
            color_key=None if key is None else _rgba("Region color_key", key)[:3],
            premultiplied=bool(self.premultiplied),
            turns=_whole("Region turns", self.turns) % 4,
            margins=margins,
            layers=_names("Region layers", self.layers),
            entry=None if self.entry is None else _names("Region entry", self.entry, 2),
        )

    def placed(self) -> "Region":
        """The same rectangle, no longer looked up in an atlas."""
        return replace(self, entry=None) if self.entry else self


@dataclass(frozen=True, slots=True)
class Cut(MadePicture):
    """The pixels of another image whose centres lie inside a polygon: a broken piece."""

    source: ImageRef
    """The whole image."""
    points: tuple[tuple[float, float], ...]
    """The polygon, in the source's pixels from its top left. At least three points."""

    def __post_init__(self) -> None:
        plain = type(self.points) is tuple and are_float_pairs(self.points)
        if not (plain and isinstance(self.source, (str, MadePicture))):
            self._settle(source=_source("Cut source", self.source), points=_polygon(self.points))

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        """The left, top, right and bottom of the piece's picture in the source, in whole pixels."""
        return pixel_bounds(self.points)


_set_source, _set_points = (vars(Cut)[name].__set__ for name in ("source", "points"))


def unchecked_cut(source: str | MadePicture, points: tuple[tuple[float, float], ...]) -> Cut:
    """Quicker than `Cut`, for finite floats."""
    cut = object.__new__(Cut)
    _set_source(cut, source)
    _set_points(cut, points)
    return cut


def box(w: float, h: float, color: Sequence[int] | str = WHITE) -> BoxPicture:
    """A picture of a `w` by `h` rectangle. `color` is RGB, RGBA, a CSS name or "#rrggbb"."""
    return _shared(BoxPicture, w, h, color)


def disc(radius: float, color: Sequence[int] | str = WHITE) -> DiscPicture:
    """A picture of a filled circle. `color` is RGB, RGBA, a CSS name or "#rrggbb"."""
    return _shared(DiscPicture, radius, color)


def _shared(kind: type[_Made], *arguments: Any) -> _Made:
    """Games make one for each spawn, and the assets know a description quickest by identity."""
    made: _Made | None
    try:
        made = _living.get((kind, arguments))
    except TypeError:  # A colour may be a list.
        return kind(*arguments)
    if made is None:
        made = _living[kind, arguments] = kind(*arguments)
    return made


def _length(field: str, value: Any) -> float:
    if not (isinstance(value, int | float | Real) and 0 < float(value) < math.inf):
        raise ValueError(f"{field} must be a finite number above 0, not {value!r}")
    return float(value)


def _whole(field: str, value: Any, least: int = 0) -> int:
    if not (isinstance(value, int | Integral) and int(value) >= least):
        raise ValueError(f"{field} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def _names(field: str, names: Any, count: int | None = None) -> tuple[str, ...]:
    is_list = isinstance(names, tuple | list) and count in (None, len(names))
    if not (is_list and all(isinstance(name, str) for name in names)):
        raise ValueError(f"{field} must be a list of {count or 'any number of'} names")
    return tuple(names)


def _rgba(field: str, color: Any) -> tuple[int, ...]:
    try:
        if isinstance(color, str):
            from PIL import ImageColor

            color = ImageColor.getrgb(color)
        if len(color) in (3, 4) and all([0 <= channel <= 255 for channel in color]):  # noqa: C419
            return (*map(round, map(float, color)), 255)[:4]
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{field} must be 3 or 4 numbers from 0 to 255 or a CSS colour, not {color!r}")


def _source(field: str, source: object) -> str | MadePicture:
    if not isinstance(source, str) and isinstance(source, PathLike):
        source = fspath(source)
    if not isinstance(source, str | MadePicture):
        raise ValueError(f"{field} must be a file name or a made picture, not {source!r}")
    return source


def _polygon(points: Iterable[Any]) -> tuple[tuple[float, float], ...]:
    try:
        pairs = tuple((float(x), float(y)) for x, y in points)
    except (TypeError, ValueError, OverflowError):
        pairs = ()
    if len(pairs) < 3 or not all(math.isfinite(x) and math.isfinite(y) for x, y in pairs):
        raise ValueError("Cut points must be three or more finite (x, y) pairs")
    return pairs
