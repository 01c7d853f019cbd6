"""The bitmap fonts that a scene has read."""

import os
from typing import TYPE_CHECKING

from ecs_hyperview.assets.cache import FileCache
from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont
from ecs_hyperview.assets.source import Source
from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.errors import HyperViewError

if TYPE_CHECKING:
    from ecs_hyperview.assets.fonts.bmfont import FontFile
    from ecs_hyperview.assets.library import Assets


def _read(source: Source) -> "FontFile | None":
    from ecs_hyperview.assets.fonts.bmfont import read_bmfont  # On first use, with msgspec.

    return read_bmfont(source)


class BitmapFonts:
    def __init__(self) -> None:
        self.files = FileCache(_read)
        self._made: dict[str | GridFont, tuple[int, BitmapFont]] = {}

    def get(self, font: str | os.PathLike[str] | GridFont, assets: "Assets") -> BitmapFont | None:
        """None for a file of another kind. A font that a changed picture has spoilt stays as is."""
        key = font if isinstance(font, GridFont) else os.fspath(font)
        version, made = self._made.get(key, (-1, None))
        if version != assets.version:
            try:
                if isinstance(key, GridFont):
                    from ecs_hyperview.assets.fonts.grid import grid_font  # On first use.

                    made = grid_font(key, assets.get(key.image))
                elif file := self.files.get(key, assets):
                    made = file.font(assets.get)
            except HyperViewError:
                if made is None:
                    raise
            if made is not None:
                self._made[key] = (assets.version, made)
        return made
