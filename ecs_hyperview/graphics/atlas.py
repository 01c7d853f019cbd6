"""Keeps pictures in texture pages for as long as they live. It makes no OpenGL calls itself."""

import struct
import weakref
from collections import deque
from dataclasses import dataclass
from typing import Protocol

from ecs_hyperview.assets.images.tiled_picture import Box, TiledPicture, Tiles
from ecs_hyperview.graphics.packing import Shelves, Slot
from ecs_hyperview.graphics.pictures import Bytes, Pixels
from ecs_hyperview.kernel.pixels.texels import filled_box, texel_block

PAGE_SIZE = 2048
"""Texels along a page's side. A larger picture is cut into patches that fit."""

BORDER = 1
"""Texels around a patch that repeat its edge, so that sampling never reads a neighbour."""

_pack_patch = struct.Struct("9d").pack


class Textures(Protocol):
    """Where the pages are really kept."""

    def create_page(self, size: int) -> int: ...

    def write(self, page: int, x: int, y: int, pixels: Bytes) -> None: ...

    def delete_page(self, page: int) -> None: ...


@dataclass(slots=True)
class _Resident:
    picture: weakref.ref[object]
    slots: list[tuple[int, Slot, Box]]
    """Each patch's page, its place there, and its part of the picture with the border."""
    patches: bytes
    tiles: Tiles = ()
    """The version of a TiledPicture that the patches hold."""


class Atlas:
    """Uploads a picture on first use, and reuses its space once nothing else refers to it."""

    def __init__(self, textures: Textures, page_size: int = PAGE_SIZE) -> None:
        self._textures = textures
        self._page_size = page_size
        self._pages: dict[int, Shelves] = {}
        self._entries: dict[int, _Resident] = {}
        self.fixed: dict[int, bytes] = {}
        """The patches of each picture that is here and never changes, by its id."""
        # A picture may die on any thread, with no context current, so its space waits here.
        self._gone: deque[_Resident] = deque()

    def __len__(self) -> int:
        """How many pictures hold space."""
        return len(self._entries) + len(self._gone)

    def patches(self, picture: Pixels) -> bytes:
        """The parts of a picture that are not transparent, as rows of nine packed floats.

        A row is the part's left, top, right and bottom as shares of the picture, the same as
        shares of its page, and the page.
        """
        owner = picture.lineage if isinstance(picture, TiledPicture) else picture
        entry = self._entries.get(id(owner))
        if entry is None:
            entry = self._entries[id(owner)] = self._upload(picture, owner)
        if isinstance(picture, TiledPicture) and entry.tiles is not picture.tiles:
            for box in picture.differences(entry.tiles or picture.tiles):
                self._rewrite(picture, entry, box)
            entry.tiles = picture.tiles
        return entry.patches

    def collect(self) -> None:
        """Takes back the space of pictures that have gone."""
        while self._gone:
            for page, slot, _ in self._gone.popleft().slots:
                self._pages[page].give(slot)
                if self._pages[page].unused and len(self._pages) > 1:
                    del self._pages[page]
                    self._textures.delete_page(page)

    def clear(self) -> None:
        """Forgets every picture and deletes every page."""
        self._entries.clear()
        self.fixed.clear()
        self._gone.clear()
        while self._pages:
            self._textures.delete_page(self._pages.popitem()[0])

    def _upload(self, picture: Pixels, owner: object) -> _Resident:
        height, width, _ = (pixels := picture.pixels).shape
        # What is clear in a TiledPicture now may be painted next.
        is_tiled = isinstance(picture, TiledPicture)
        x0, y0, x1, y1 = (
            (0, 0, width, height) if is_tiled else filled_box(pixels.tobytes(), width, height)
        )
        slots, patches, size, room = [], b"", self._page_size, self._page_size - 2 * BORDER
        for top in range(y0, y1, room):
            for left in range(x0, x1, room):
                right, bottom = min(left + room, x1), min(top + room, y1)
                edges = left - BORDER, top - BORDER, right + BORDER, bottom + BORDER
                page, slot = self._place(edges[2] - edges[0], edges[3] - edges[1])
                self._textures.write(page, slot.x, slot.y, texel_block(pixels, edges))
                slots.append((page, slot, edges))
                x, y = slot.x + BORDER, slot.y + BORDER
                shares = left / width, top / height, right / width, bottom / height
                ends = (x + right - left) / size, (y + bottom - top) / size
                patches += _pack_patch(*shares, x / size, y / size, *ends, page)
        key, entries, fixed, gone = id(owner), self._entries, self.fixed, self._gone

        def forget(_: object) -> None:
            fixed.pop(key, None)
            gone.append(entries.pop(key))

        entry = _Resident(weakref.ref(owner, forget), slots, patches)
        if not is_tiled:
            fixed[key] = entry.patches
        return entry

    def _rewrite(self, picture: TiledPicture, entry: _Resident, box: Box) -> None:
        for page, slot, (left, top, right, bottom) in entry.slots:
            x, y = max(box[0] - BORDER, left), max(box[1] - BORDER, top)
            edges = x, y, min(box[2] + BORDER, right), min(box[3] + BORDER, bottom)
            if x < edges[2] and y < edges[3]:
                self._textures.write(
                    page, slot.x + x - left, slot.y + y - top, _block(picture, edges)
                )

    def _place(self, width: int, height: int) -> tuple[int, Slot]:
        while True:
            for page, shelves in self._pages.items():
                if slot := shelves.take(width, height):
                    return page, slot
            self._pages[self._textures.create_page(self._page_size)] = Shelves(self._page_size)


def _block(picture: TiledPicture, edges: Box) -> Bytes:
    """As `texel_block`, but it reads only that part."""
    left, top, right, bottom = edges
    x, y = max(left, 0), max(top, 0)
    part = picture.read((x, y, min(right, int(picture.width)), min(bottom, int(picture.height))))
    return texel_block(part, (left - x, top - y, right - x, bottom - y))
