"""Keeps pictures in texture pages for as long as they live. It makes no OpenGL calls itself."""

import weakref
from collections import deque
from typing import Any, Protocol

import numpy as np

from ecs_hyperview.assets.images.tiled_picture import Box, TiledPicture, Tiles
from ecs_hyperview.graphics.pictures import Bytes, Pixels
from ecs_hyperview.kernel.pixels.packing import Slot
from ecs_hyperview.kernel.pixels.pages import BORDER, PageSet
from ecs_hyperview.kernel.pixels.texels import texel_block

PAGE_SIZE = 2048
"""Texels along a page's side. A larger picture is cut into patches that fit."""


class Textures(Protocol):
    """Where the pages are really kept."""

    def create_page(self, size: int) -> int: ...

    def write(self, page: int, x: int, y: int, pixels: Bytes) -> None: ...

    def delete_page(self, page: int) -> None: ...


class _Resident(weakref.ref[Any]):
    __slots__ = ("key", "patches", "slots", "tiles")
    key: int
    slots: list[tuple[int, Slot, Box]]
    """Each patch's page, its place there, and its part of the picture with the border."""
    patches: bytes
    tiles: Tiles
    """The version of a TiledPicture that the patches hold."""


class Atlas:
    """Uploads a picture on first use, and reuses its space once nothing else refers to it."""

    def __init__(self, textures: Textures, page_size: int = PAGE_SIZE) -> None:
        self._textures = textures
        self._pages = PageSet(textures, page_size)
        self._entries: dict[int, _Resident] = {}
        self.fixed: dict[int, bytes] = {}
        """The patches of each picture that is here and never changes, by its id."""
        # A picture may die on any thread, with no context current, so its space waits here.
        self._gone: deque[_Resident] = deque()
        entries, fixed, gone = self._entries, self.fixed, self._gone

        def forget(entry: _Resident) -> None:
            fixed.pop(entry.key, None)
            gone.append(entries.pop(entry.key))

        self._forget = forget

    def __len__(self) -> int:
        """How many pictures hold space."""
        return len(self._entries) + len(self._gone)

    def patches(self, picture: Pixels) -> bytes:
        """The parts of a picture that are not transparent, as rows of nine packed floats.

        A row is the part's left, top, right and bottom as shares of the picture, the same as
        shares of its page, and the page.
        """
        if not isinstance(picture, TiledPicture):
            if (patches := self.fixed.get(id(picture))) is None:
                patches = self.fixed[id(picture)] = self._upload(picture, picture).patches
            return patches
        entry = self._entries.get(id(picture.lineage)) or self._upload(picture, picture.lineage)
        if entry.tiles is not picture.tiles:
            for box in picture.differences(entry.tiles or picture.tiles):
                self._rewrite(picture, entry, box)
            entry.tiles = picture.tiles
        return entry.patches

    def collect(self) -> None:
        """Takes back the space of pictures that have gone."""
        while self._gone:
            self._pages.free(self._gone.popleft().slots)

    def clear(self) -> None:
        """Forgets every picture and deletes every page."""
        self._entries.clear()
        self.fixed.clear()
        self._gone.clear()
        self._pages.clear()

    def _upload(self, picture: Pixels, owner: object) -> _Resident:
        # What is clear in a TiledPicture now may be painted next.
        slots, patches = self._pages.upload(np.ascontiguousarray(picture.pixels), picture is owner)
        entry = self._entries[id(owner)] = _Resident(owner, self._forget)
        entry.key, entry.slots, entry.patches, entry.tiles = id(owner), slots, patches, ()
        return entry

    def _rewrite(self, picture: TiledPicture, entry: _Resident, box: Box) -> None:
        for page, slot, (left, top, right, bottom) in entry.slots:
            x, y = max(box[0] - BORDER, left), max(box[1] - BORDER, top)
            edges = x, y, min(box[2] + BORDER, right), min(box[3] + BORDER, bottom)
            if x < edges[2] and y < edges[3]:
                self._textures.write(
                    page, slot.x + x - left, slot.y + y - top, _block(picture, edges)
                )


def _block(picture: TiledPicture, edges: Box) -> Bytes:
    """As `texel_block`, but it reads only that part."""
    left, top, right, bottom = edges
    x, y = max(left, 0), max(top, 0)
    part = picture.read((x, y, min(right, int(picture.width)), min(bottom, int(picture.height))))
    return texel_block(np.ascontiguousarray(part), (left - x, top - y, right - x, bottom - y))
