"""Keeps pictures in texture pages for as long as they live. It makes no OpenGL calls itself."""

import weakref
from collections import deque
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from PIL import Image

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.packing import Shelves, Slot
from ecs_hyperview.graphics.pictures import Bytes, Pixels
from ecs_hyperview.kernel.quads.vertices import PATCH_COLUMNS

PAGE_SIZE = 2048
"""Texels along a page's side. A larger picture is cut into patches that fit."""

BORDER = 1
"""Texels around a patch that repeat its edge, so that sampling never reads a neighbour."""


class Textures(Protocol):
    """Where the pages are really kept."""

    def create_page(self, size: int) -> int: ...

    def write(self, page: int, x: int, y: int, pixels: Bytes) -> None: ...

    def delete_page(self, page: int) -> None: ...


@dataclass(slots=True)
class _Entry:
    picture: weakref.ref[Pixels]
    slots: list[tuple[int, Slot]]
    patches: Floats


class Atlas:
    """Uploads a picture on first use, and reuses its space once nothing else refers to it."""

    def __init__(self, textures: Textures, page_size: int = PAGE_SIZE) -> None:
        self._textures = textures
        self._page_size = page_size
        self._pages: dict[int, Shelves] = {}
        self._entries: dict[int, _Entry] = {}
        # A picture may die on any thread, with no context current, so its space waits here.
        self._gone: deque[_Entry] = deque()

    def __len__(self) -> int:
        """How many pictures hold space."""
        return len(self._entries) + len(self._gone)

    def patches(self, picture: Pixels) -> Floats:
        """The parts of a picture that are not transparent, one row of (k, 9) each.

        A row is the part's left, top, right and bottom as shares of the picture, the same as
        shares of its page, and the page.
        """
        entry = self._entries.get(id(picture))
        if entry is None:
            entry = self._entries[id(picture)] = self._upload(picture)
        return entry.patches

    def collect(self) -> None:
        """Takes back the space of pictures that have gone."""
        while self._gone:
            for page, slot in self._gone.popleft().slots:
                self._pages[page].give(slot)
                if self._pages[page].unused and len(self._pages) > 1:
                    del self._pages[page]
                    self._textures.delete_page(page)

    def clear(self) -> None:
        """Forgets every picture and deletes every page."""
        self._entries.clear()
        self._gone.clear()
        while self._pages:
            self._textures.delete_page(self._pages.popitem()[0])

    def _upload(self, picture: Pixels) -> _Entry:
        pixels = picture.pixels
        height, width = pixels.shape[:2]
        rows = np.flatnonzero(pixels[:, :, 3].any(axis=1))
        columns = np.flatnonzero(pixels[:, :, 3].any(axis=0))
        slots, patches = [], []
        for top, bottom in self._cuts(rows.tolist(), height):
            for left, right in self._cuts(columns.tolist(), width):
                block = _bordered(pixels, left, top, right, bottom)
                page, slot = self._place(block.shape[1], block.shape[0])
                self._textures.write(page, slot.x, slot.y, block)
                slots.append((page, slot))
                x, y = slot.x + BORDER, slot.y + BORDER
                texels = (x, y, x + right - left, y + bottom - top)
                shares = (left / width, top / height, right / width, bottom / height)
                patches.append([*shares, *(texel / self._page_size for texel in texels), page])
        key, entries, gone = id(picture), self._entries, self._gone
        watch = weakref.ref(picture, lambda _: gone.append(entries.pop(key)))
        return _Entry(watch, slots, np.array(patches).reshape(-1, PATCH_COLUMNS))

    def _cuts(self, filled: list[int], length: int) -> list[tuple[int, int]]:
        """Stretches that fit a page and cover `filled`, plus the texel that it fades into."""
        if not filled:
            return []
        start, end = max(filled[0] - 1, 0), min(filled[-1] + 2, length)
        room = self._page_size - 2 * BORDER
        return [(first, min(first + room, end)) for first in range(start, end, room)]

    def _place(self, width: int, height: int) -> tuple[int, Slot]:
        while True:
            for page, shelves in self._pages.items():
                if slot := shelves.take(width, height):
                    return page, slot
            self._pages[self._textures.create_page(self._page_size)] = Shelves(self._page_size)


def _bordered(pixels: Bytes, left: int, top: int, right: int, bottom: int) -> Bytes:
    """A patch with its border, premultiplied so that transparent texels lend no colour."""
    height, width = pixels.shape[:2]
    rows = np.arange(top - BORDER, bottom + BORDER).clip(0, height - 1)
    columns = np.arange(left - BORDER, right + BORDER).clip(0, width - 1)
    nearby = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    block = nearby.take(rows - rows[0], axis=0).take(columns - columns[0], axis=1)
    return np.asarray(Image.fromarray(block).convert("RGBa"))
