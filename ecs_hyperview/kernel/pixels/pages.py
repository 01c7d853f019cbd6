"""Puts pixels on the pages of a texture atlas."""

from struct import Struct
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.pixels.packing import Shelves, Slot
from ecs_hyperview.kernel.pixels.texels import filled_box, texel_block

BORDER = 1
"""Texels around a patch that repeat its edge, so that sampling never reads a neighbour."""

_pack_patch: Any = Struct("9d").pack


@final
@cclass
class PageSet:
    """Makes and deletes the pages of `textures` as they are needed."""

    _textures: Any
    _size: int
    _pages: dict[int, Any]

    def __init__(self, textures: Any, size: int) -> None:
        self._textures, self._size, self._pages = textures, size, {}

    def __len__(self) -> int:
        return len(self._pages)

    def upload(self, pixels: Any, trimmed: bool) -> tuple[list[Any], bytes]:
        """Returns each patch's page, Slot and edges with the border; and the patches, packed."""
        height: int = pixels.shape[0]
        width: int = pixels.shape[1]
        box: tuple[int, int, int, int] = (0, 0, width, height)
        if trimmed:
            box = filled_box(pixels)
        x0, top, x1, y1 = box
        slots, patches, size, room = [], b"", float(self._size), self._size - 2 * BORDER
        while top < y1:
            left, bottom = x0, min(top + room, y1)
            while left < x1:
                right = min(left + room, x1)
                edges: Any = (left - BORDER, top - BORDER, right + BORDER, bottom + BORDER)
                page, place = self._place(right - left + 2 * BORDER, bottom - top + 2 * BORDER)
                slot: Slot = place
                self._textures.write(page, slot.x, slot.y, texel_block(pixels, edges))
                slots.append((page, slot, edges))
                x, y = slot.x + BORDER, slot.y + BORDER
                shares: Any = (left / width, top / height, right / width, bottom / height)
                end_x, end_y = (x + right - left) / size, (y + bottom - top) / size
                patches += _pack_patch(*shares, x / size, y / size, end_x, end_y, page)
                left = right
            top = bottom
        return slots, patches

    def free(self, slots: list[Any]) -> None:
        """Takes back what `upload` gave."""
        for page, slot, _edges in slots:
            self._pages[page].give(slot)
            if self._pages[page].unused and len(self._pages) > 1:
                del self._pages[page]
                self._textures.delete_page(page)

    def clear(self) -> None:
        while self._pages:
            self._textures.delete_page(self._pages.popitem()[0])

    @cfunc
    def _place(self, width: int, height: int) -> Any:
        while True:
            for page, shelves in self._pages.items():
                slot = shelves.take(width, height)
                if slot is not None:
                    return page, slot
            self._pages[self._textures.create_page(self._size)] = Shelves(self._size)
