"""A sprite sheet: frames by number or name, and named animations."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import overload

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.limits import DEFAULT_FRAME_SECONDS
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.assets.sheets.clips import MAX_SHEET_FRAMES, Clip
from ecs_hyperview.assets.sheets.slices import (
    CENTRE,
    Borders,
    Marks,
    Slice,
    borders_around,
    frame_size,
    make_slice,
)
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.picture import ImageRef, Region
from ecs_hyperview.errors import BadFileError

NAMES_LISTED = 8
"""How many real names an error shows."""


class Sheet:
    """The frames of one file or folder. Each is a made picture, fit to be a Gob's `image`."""

    def __init__(
        self,
        label: str,
        frames: Sequence[Region],
        seconds: Sequence[float] = (),
        names: Sequence[str] = (),
        clips: Mapping[str, Clip] | None = None,
        marks: Callable[[], Marks] = Marks,
        *,
        aliases: Mapping[str, str] | None = None,
        layers: Sequence[str] = (),
    ) -> None:
        self.frames = tuple(frames)
        """Every frame, in order."""
        self.names = tuple(names)
        """The frames' names, if the file gives them."""
        self.layers = tuple(layers)
        """An Aseprite file's layers and groups from the back, named as in "body/arm"."""
        self._label = label
        self._read_marks = marks
        self._seconds = tuple(seconds) or (DEFAULT_FRAME_SECONDS,) * len(frames)
        self._clips = dict(clips or {})
        self._numbers = {os.path.splitext(name)[0]: n for n, name in enumerate(names)}
        self._numbers |= {name: n for n, name in enumerate(names)}
        for alias, name in (aliases or {}).items():
            self._numbers.setdefault(alias, self._numbers[name])

    @property
    def animations(self) -> tuple[str, ...]:
        """The names that `animation` knows, sorted."""
        return tuple(sorted(self._clips))

    @property
    def slices(self) -> tuple[str, ...]:
        """The names that `slice` knows, sorted."""
        return tuple(sorted(self._marks.slices))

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
        anchored: bool = False,
        cues: Mapping[int, str] | None = None,
    ) -> Animation:
        """A new Animation of a named animation, of the frames listed, or of all the frames.

        The times and the looping are the file's, unless given here. With `anchored`, each frame
        stands on its own pivot.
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
            anchors=tuple(map(self.anchor, clip.order)) if anchored else None,
            cues=cues,
        )

    def anchor(self, frame: int | str | ImageRef | None = 0) -> tuple[float, float]:
        """A frame's pivot as a Gob's `anchor`, or its centre if it has none.

        In Aseprite's files it is the pivot of the first slice that has one.
        """
        number, marks = self._number(frame), self._marks
        if number in marks.anchors:
            return marks.anchors[number]
        for name in marks.slices:
            if (key := marks.key(name, number)) and key.pivot:
                width, height = marks.size or frame_size(self.frames[number])
                x, y = key.bounds[0] + key.pivot[0], key.bounds[1] + key.pivot[1]
                return x / width, y / height
        return CENTRE

    def borders(self, frame: int | str | ImageRef | None = 0) -> Borders | None:
        """A frame's nine-slice borders in pixels, as (left, top, right, bottom), if it has any."""
        number, marks = self._number(frame), self._marks
        if number in marks.borders:
            return marks.borders[number]
        whole = (0, 0, *(marks.size or frame_size(self.frames[number])))
        for name in marks.slices:
            if (key := marks.key(name, number)) and key.centre and key.bounds == whole:
                return borders_around(key.centre, whole[2:])
        return None

    def slice(self, name: str, frame: int | str | ImageRef | None = 0) -> Slice | None:
        """One of Aseprite's slices as that frame has it, or None if it is absent there."""
        if name not in self._marks.slices:
            raise KeyError(self._unknown("slice", name, self.slices))
        number = self._number(frame)
        key, image = self._marks.key(name, number), self.frames[number]
        return make_slice(name, key, image, self._marks.size or frame_size(image)) if key else None

    def only(self, *layers: str) -> "Sheet":
        """The same sheet with only these layers and groups drawn, even if they are hidden."""
        if not layers:
            raise ValueError("Sheet.only needs the name of at least one layer")
        paths: set[str] = set()
        for name in layers:
            found = [name] if name in self.layers else []
            found = found or [path for path in self.layers if path.endswith(f"/{name}")]
            if not found:
                raise KeyError(self._unknown("layer", name, self.layers))
            paths.update(found)
        sheet = copy.copy(self)
        sheet.frames = tuple(replace(frame, layers=tuple(sorted(paths))) for frame in self.frames)
        return sheet

    @cached_property
    def _marks(self) -> Marks:
        return self._read_marks()

    @cached_property
    def _identities(self) -> dict[object, int]:
        return {_identity(frame): number for number, frame in enumerate(self.frames)}

    def _number(self, key: int | str | ImageRef | None) -> int:
        if isinstance(key, Region) and _identity(key) in self._identities:
            return self._identities[_identity(key)]
        if not isinstance(key, int | Integral | str):
            raise KeyError(f"{self._label} has no frame {key!r:.200}")
        if isinstance(key, str):
            if key not in self._numbers:
                raise KeyError(self._unknown("frame", key, self.names))
            return self._numbers[key]
        if not -len(self) <= int(key) < len(self):
            raise IndexError(f"{self._label} has no frame {key}; its last is {len(self) - 1}")
        return int(key) % len(self)

    def _unknown(self, what: str, name: str, names: Sequence[str]) -> str:
        listed = ", ".join(names[:NAMES_LISTED]) + (", ..." if names[NAMES_LISTED:] else "")
        like = nearest(name, names)
        advice = f"did you mean {like!r}?" if like else f"it has {listed or 'no names'}"
        return f"{self._label} has no {what} {name!r}; {advice}"


def _identity(frame: Region) -> object:
    """What stays the same when an atlas is packed again, or other layers are drawn."""
    return frame.entry or (replace(frame, layers=()) if frame.layers else frame)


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
