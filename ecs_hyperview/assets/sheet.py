"""A sprite sheet: frames by number or name, and named animations."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import overload

from ecs_hyperview.assets.decoding import DEFAULT_FRAME_SECONDS
from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.picture import ImageRef, Region
from ecs_hyperview.errors import BadFileError

MAX_SHEET_FRAMES = 65_536
"""The most frames in a sheet, and in all of its animations together."""
NAMES_LISTED = 8
"""How many real names an error shows."""


@dataclass(frozen=True, slots=True)
class Clip:
    """A named animation."""

    order: tuple[int, ...]
    """Frame numbers, as played."""
    loop: bool = True


class Sheet:
    """The frames of one picture. Each is a made picture, fit to be a Gob's `image`."""

    def __init__(
        self,
        label: str,
        frames: Sequence[Region],
        seconds: Sequence[float] = (),
        names: Sequence[str] = (),
        clips: Mapping[str, Clip] | None = None,
    ) -> None:
        self.frames = tuple(frames)
        """Every frame, in order."""
        self.names = tuple(names)
        """The frames' names, if the file gives them."""
        self._label = label
        self._seconds = tuple(seconds) or (DEFAULT_FRAME_SECONDS,) * len(frames)
        self._clips = dict(clips or {})
        self._numbers = {os.path.splitext(name)[0]: n for n, name in enumerate(names)}
        self._numbers |= {name: n for n, name in enumerate(names)}

    @property
    def animations(self) -> tuple[str, ...]:
        """The names that `animation` knows, sorted."""
        return tuple(sorted(self._clips))

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Region]:
        return iter(self.frames)

    @overload
    def __getitem__(self, key: int | str) -> Region: ...
    @overload
    def __getitem__(self, key: slice) -> tuple[Region, ...]: ...
    def __getitem__(self, key: int | str | slice) -> Region | tuple[Region, ...]:
        """A frame by number, or by name with or without its extension; or a slice of frames."""
        return self.frames[key if isinstance(key, slice) else self._number(key)]

    def animation(
        self,
        which: str | Iterable[int | str] | None = None,
        *,
        frame_seconds: float | None = None,
        loop: bool | None = None,
    ) -> Animation:
        """A new Animation of a named animation, of the frames listed, or of all the frames.

        The times and the looping are the file's, unless given here.
        """
        if isinstance(which, str):
            if which not in self._clips:
                raise KeyError(self._unknown("animation", which, self.animations))
            clip = self._clips[which]
        else:
            clip = Clip(tuple(map(self._number, range(len(self)) if which is None else which)))
        times = tuple(self._seconds[number] for number in clip.order)
        if frame_seconds is None and len(set(times)) == 1:
            frame_seconds = times[0]
        return Animation(
            tuple(self.frames[number] for number in clip.order),
            frame_seconds=times if frame_seconds is None else frame_seconds,
            loop=clip.loop if loop is None else loop,
        )

    def _number(self, key: int | str) -> int:
        if isinstance(key, str):
            if key not in self._numbers:
                raise KeyError(self._unknown("frame", key, self.names))
            return self._numbers[key]
        if not -len(self) <= key < len(self):
            raise IndexError(f"{self._label} has no frame {key}; its last is {len(self) - 1}")
        return key

    def _unknown(self, what: str, name: str, names: Sequence[str]) -> str:
        listed = ", ".join(names[:NAMES_LISTED]) + (", ..." if names[NAMES_LISTED:] else "")
        like = nearest(name, names)
        advice = f"did you mean {like!r}?" if like else f"it has {listed or 'no names'}"
        return f"{self._label} has no {what} {name!r}; {advice}"


def grid_sheet(
    source: ImageRef, picture: Picture, size: int | Sequence[int], margin: int, spacing: int
) -> Sheet:
    """The whole cells of a grid, row by row."""
    label = f"sheet {source!r}"
    cell = tuple(size) if isinstance(size, Sequence) else (size, size)
    whole = all(isinstance(number, Integral) for number in (*cell, margin, spacing))
    if not whole or len(cell) != 2 or min(cell) < 1 or min(margin, spacing) < 0:
        raise ValueError(
            f"{label} needs a size of 1 or more and a margin and spacing of 0 or more, in whole "
            f"pixels, not {size!r}, {margin!r} and {spacing!r}"
        )
    width, height = cell
    xs = range(margin, int(picture.width) - width + 1, width + spacing)
    ys = range(margin, int(picture.height) - height + 1, height + spacing)
    if not 0 < len(xs) * len(ys) <= MAX_SHEET_FRAMES:
        raise BadFileError(
            f"{label} is {picture.width:g}x{picture.height:g}, which makes {len(xs) * len(ys):,} "
            f"frames of {width}x{height}, not 1 to {MAX_SHEET_FRAMES:,}; check the frame size"
        )
    return Sheet(label, [Region(source, x, y, width, height) for y in ys for x in xs])
