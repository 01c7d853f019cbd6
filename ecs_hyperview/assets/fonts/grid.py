"""Cuts a font from a picture whose cells each hold one character."""

from functools import partial
from statistics import mode

import numpy as np

from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont, Glyph
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.grid_font import ASCII, GridFont
from ecs_hyperview.errors import BadFileError


def grid_font(grid: GridFont, picture: Picture) -> BitmapFont:
    width, height = (grid.size, grid.size) if isinstance(grid.size, int) else grid.size
    page = picture.pixels
    xs = range(grid.margin, page.shape[1] - width + 1, width + grid.spacing)
    ys = range(grid.margin, page.shape[0] - height + 1, height + grid.spacing)
    rows = (grid.characters or ASCII).strip("\n").split("\n")
    if len(rows) == 1 and xs:
        rows = [rows[0][start : start + len(xs)] for start in range(0, len(rows[0]), len(xs))]
    if len(rows) > len(ys) or max(map(len, rows)) > len(xs):
        raise BadFileError(
            f"font {grid.image!r} has {len(xs)} by {len(ys)} cells of {width}x{height}, too few "
            f"for its {sum(map(len, rows))} characters; check the size and the characters"
        )
    glyphs: dict[str, Glyph] = {}
    feet = []
    for y, row in zip(ys, rows, strict=False):
        for x, char in zip(xs, row, strict=False):
            cell = page[y : y + height, x : x + width]
            if grid.color_key is not None:
                cell = cell * (cell[..., :3] != grid.color_key).any(axis=2, keepdims=True)
            down, across = (np.flatnonzero(cell[..., 3].any(axis)).tolist() for axis in (1, 0))
            feet += [down[-1] + 1] if down else []
            left, advance = 0, width
            if grid.gap is not None:
                left = -across[0] if across else 0
                advance = across[-1] + 1 + left + grid.gap if across else (width + 1) // 2
            glyph = Glyph(left, 0, width, height, advance, partial(np.asarray, cell))
            glyphs.setdefault(char, glyph)
    space = width if grid.gap is None else (width + 1) // 2
    glyphs.setdefault(" ", Glyph(0, 0, 0, 0, space, partial(np.asarray, page[:0, :0])))
    # Most letters stand on the baseline, so it is where most of them end.
    return BitmapFont(height, height, mode(feet or [height]), glyphs)
