"""A Terrain's pixels as they are now, in squares, so that an edit costs only those it touches."""

import weakref
import zlib
from collections.abc import Callable, Iterator
from itertools import product
from typing import TypeAlias

import numpy as np
from shapely import Polygon

from ecs_hyperview.assets.images.painting import sample, unpack_pixels
from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.geometry.colliders import MAX_CORNERS
from ecs_hyperview.kernel.surface.squares import trace_square

SIDE = 128
"""Of a square, in pixels. Saves depend on it."""
_WORD = np.dtype("<u4")
_CLEARED = 1
"""In a patch, a pixel that has been taken away. One that is as the image has it is 0."""

Square: TypeAlias = tuple[int, int]
"""A column and a row."""
Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels."""
Brush: TypeAlias = Callable[[Floats, Floats, Pixels], object]
"""Edits pixels (rows, columns, 4) in place, given their centres' x (columns,) and y (rows, 1)."""
Outlines: TypeAlias = list[list[tuple[float, float]]]

_uncarved = weakref.WeakKeyDictionary[Picture, dict[tuple[int, int, Square], Outlines]]()
"""By picture, size and square. Terrains that show one picture trace it once."""


class Ground:
    """Derived from an image and a Terrain's patches, and from nothing else."""

    def __init__(self, source: Picture, width: int, height: int) -> None:
        self.source, self.width, self.height = source, width, height
        self.patches: dict[str, bytes] = {}
        self.version = 0
        self._pictures: dict[Square, Picture] = {}
        self._areas: dict[Square, list[Polygon]] = {}

    def follow(self, patches: dict[str, bytes]) -> None:
        """Catches up with patches that a load or a rewind has brought."""
        if patches != self.patches:
            for key in patches.keys() | self.patches.keys():
                if patches.get(key) != self.patches.get(key):
                    self._pictures.pop(square := square_of(key), None)
                    self._forget_areas(self.box_of(square))
            self.patches = dict(patches)

    def box_of(self, square: Square) -> Box:
        left, top = square[0] * SIDE, square[1] * SIDE
        return left, top, min(left + SIDE, self.width), min(top + SIDE, self.height)

    def squares(self, box: Box) -> Iterator[Square]:
        """Those that hold some of these pixels."""
        left, top, right, bottom = self.clipped(box)
        if left < right and top < bottom:
            columns = range(left // SIDE, (right - 1) // SIDE + 1)
            yield from product(columns, range(top // SIDE, (bottom - 1) // SIDE + 1))

    def clipped(self, box: Box) -> Box:
        return max(box[0], 0), max(box[1], 0), min(box[2], self.width), min(box[3], self.height)

    def picture(self, square: Square) -> Picture:
        if square not in self._pictures:
            pixels = self._original(square)
            if patch := self.patches.get(_key_of(square)):
                changes = unpack_pixels(patch, *pixels.shape[1::-1]).view(_WORD)
                pixels = np.where(changes != 0, changes, pixels.view(_WORD)).view(np.uint8)
            self._pictures[square] = Picture.of(pixels)
        return self._pictures[square]

    def read(self, box: Box) -> Pixels:
        """A copy of some pixels. Outside the picture they are clear."""
        pixels = np.zeros((box[3] - box[1], box[2] - box[0], 4), np.uint8)
        for square in self.squares(box):
            own = self.box_of(square)
            both = _common(box, own)
            # A picture is not kept for a square that is only traced.
            plain = _key_of(square) not in self.patches
            source = self._original(square) if plain else self.picture(square).pixels
            pixels[_within(both, box)] = source[_within(both, own)]
        return pixels

    def edit(self, box: Box, brush: Brush) -> set[Square]:
        """Returns the squares whose `areas` may have changed."""
        reshaped = set()
        for square in self.squares(box):
            own = self.box_of(square)
            left, top, right, bottom = both = _common(box, own)
            before, part = self.picture(square).pixels, _within(both, own)
            pixels = before.copy()
            brush(np.arange(left + 0.5, right), np.arange(top + 0.5, bottom)[:, None], pixels[part])
            words = pixels[part].view(_WORD)
            if (changed := words != before[part].view(_WORD)).any():
                # As a load would give it.
                words[changed & (pixels[part][..., 3:] == 0)] = _CLEARED
                self._store(square, pixels)
                reshaped |= self._forget_areas(both)
        return reshaped

    def outlines(self, square: Square) -> Outlines:
        """The solid parts of a square, which for this begins half a pixel earlier both ways."""
        if self.patches:
            return self._trace(square)
        known, key = _uncarved.setdefault(self.source, {}), (self.width, self.height, square)
        if key not in known:
            known[key] = self._trace(square)
        return known[key]

    def _trace(self, square: Square) -> Outlines:
        left, top = square[0] * SIDE - 1, square[1] * SIDE - 1
        right, bottom = min(left + SIDE, self.width) + 1, min(top + SIDE, self.height) + 1
        if min(square) < 0 or right - left < 2 or bottom - top < 2:
            return []
        alpha = np.ascontiguousarray(self.read((left, top, right, bottom))[..., 3])
        return trace_square(alpha, left + 0.5, top + 0.5, MAX_CORNERS)

    def areas(self, square: Square) -> list[Polygon]:
        """Its `outlines` in shapely's form."""
        if square not in self._areas:
            self._areas[square] = list(map(Polygon, self.outlines(square)))
        return self._areas[square]

    def traced_squares(self, box: Box | None = None) -> list[Square]:
        """Those whose `areas` depend on these pixels, or on any."""
        left, top, right, bottom = self.clipped(box or (0, 0, self.width, self.height))
        if left >= right or top >= bottom:
            return []
        columns = range(left // SIDE, right // SIDE + 1)
        return list(product(columns, range(top // SIDE, bottom // SIDE + 1)))

    def _forget_areas(self, box: Box) -> set[Square]:
        self.version += 1
        squares = set(self.traced_squares(box))
        for square in squares:
            self._areas.pop(square, None)
        return squares

    def _original(self, square: Square) -> Pixels:
        left, top, right, bottom = self.box_of(square)
        source = self.source
        if source.pixels.shape[:2] == (self.height, self.width):
            return source.pixels[top:bottom, left:right]
        xs = (np.arange(left, right) + 0.5) * (source.width / self.width)
        return sample(source, xs, (np.arange(top, bottom) + 0.5) * (source.height / self.height))

    def _store(self, square: Square, pixels: Pixels) -> None:
        words = pixels.view(_WORD)
        changes = (words * (words != self._original(square).view(_WORD))).astype(_WORD, copy=False)
        if changes.any():
            self.patches[_key_of(square)] = zlib.compress(changes.tobytes(), 1)
        else:
            self.patches.pop(_key_of(square), None)
        self._pictures[square] = Picture.of(pixels)


def square_of(key: str) -> Square:
    """Raises ValueError unless it is a key of `Terrain.patches`."""
    column, row = map(int, key.split(","))
    return column, row


def _key_of(square: Square) -> str:
    return f"{square[0]},{square[1]}"


def _common(this: Box, that: Box) -> Box:
    return (
        max(this[0], that[0]),
        max(this[1], that[1]),
        min(this[2], that[2]),
        min(this[3], that[3]),
    )


def _within(part: Box, whole: Box) -> tuple[slice, slice]:
    left, top = whole[:2]
    return slice(part[1] - top, part[3] - top), slice(part[0] - left, part[2] - left)
