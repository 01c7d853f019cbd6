"""What an artist marks on a sheet's frames: pivots, nine-slice borders and named rectangles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from ecs_hyperview.components.picture import BoxPicture, Region

Borders: TypeAlias = tuple[int, int, int, int]
"""The pixels at the left, top, right and bottom that keep their size when a panel stretches."""

CENTRE = (0.5, 0.5)


@dataclass(frozen=True, slots=True)
class Slice:
    """A named rectangle of one frame, in the frame's pixels from its top left."""

    name: str
    x: int
    y: int
    width: int
    height: int
    image: Region
    """That part of the frame, fit to be a Gob's `image`."""
    anchor: tuple[float, float]
    """Its pivot, or else its centre, as the `anchor` of a Gob that shows `image`."""
    borders: Borders | None
    """Its nine-slice borders: left, top, right and bottom."""

    @property
    def points(self) -> tuple[tuple[int, int], ...]:
        """Its corners, as the `points` of an Outline on a Gob that shows the whole frame."""
        right, bottom = self.x + self.width, self.y + self.height
        return (self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)


@dataclass(frozen=True, slots=True)
class SliceKey:
    """A slice from one frame until its next key."""

    frame: int
    bounds: tuple[int, ...]
    """x, y, width and height. With no area, the slice is absent."""
    centre: tuple[int, ...] | None
    """The rectangle that stretches, from the slice's corner."""
    pivot: tuple[int, ...] | None
    """From the slice's corner."""


@dataclass(frozen=True, slots=True)
class Marks:
    """All that a file marks. Anchors and borders are by frame number."""

    anchors: Mapping[int, tuple[float, float]] = field(default_factory=dict)
    borders: Mapping[int, Borders] = field(default_factory=dict)
    slices: Mapping[str, Sequence[SliceKey]] = field(default_factory=dict)
    size: tuple[int, int] | None = None
    """That of every frame, where the frames do not state their own."""

    def key(self, name: str, frame: int) -> SliceKey | None:
        """The key that holds in that frame, if the slice is there."""
        begun = (key for key in self.slices[name] if key.frame <= frame)
        key = max(begun, key=lambda key: key.frame, default=None)
        return key if key and min(key.bounds[2:]) > 0 else None


def make_slice(name: str, key: SliceKey, frame: Region, size: tuple[int, int]) -> Slice:
    """`size` is that of the frame."""
    x, y, width, height = key.bounds
    anchor = (key.pivot[0] / width, key.pivot[1] / height) if key.pivot else CENTRE
    borders = borders_around(key.centre, (width, height)) if key.centre else None
    return Slice(name, x, y, width, height, window(frame, size, key.bounds), anchor, borders)


def borders_around(centre: Sequence[int], size: tuple[int, int]) -> Borders:
    """What a picture of that size has outside the rectangle, given as x, y, width and height."""
    x, y, width, height = centre
    left, top = min(max(x, 0), size[0]), min(max(y, 0), size[1])
    return left, top, max(0, size[0] - max(x + width, left)), max(0, size[1] - max(y + height, top))


def window(image: Region, size: tuple[int, int], bounds: Sequence[int]) -> Region:
    """A rectangle of an image of that size, transparent where it reaches past the image."""
    x, y, width, height = bounds
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, size[0]), min(y + height, size[1])
    if left >= right or top >= bottom:
        return blank(width, height)
    margins = (left - x, top - y, x + width - right, y + height - bottom)
    if (right - left, bottom - top) == size and not (image.entry or any(image.margins)):
        return replace(image, margins=margins)
    return Region(image, left, top, right - left, bottom - top, margins=margins)


def blank(width: int, height: int) -> Region:
    """A frame with nothing in it, and at least one pixel."""
    margins = (0, 0, max(width, 1) - 1, max(height, 1) - 1)
    return Region(BoxPicture(1, 1, (0, 0, 0, 0)), 0, 0, 1, 1, margins=margins)


def frame_size(frame: Region) -> tuple[int, int]:
    """The size of a frame that states its rectangle."""
    width, height = frame.width or 1, frame.height or 1
    across, down = (height, width) if frame.turns % 2 else (width, height)
    left, top, right, bottom = frame.margins
    return left + across + right, top + down + bottom
