"""Turns a frame into the vertex arrays and draw calls of the OpenGL renderer."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import longs
from ecs_hyperview.graphics.atlas import Atlas
from ecs_hyperview.graphics.pictures import Figures, LoneBitmap, Pixels, Surface
from ecs_hyperview.graphics.styles import PLAIN, Style
from ecs_hyperview.graphics.view import Frame
from ecs_hyperview.kernel.quads.vertices import PATCH_COLUMNS, write_vertices

_APART = (Surface, Figures, LoneBitmap)
"""The pictures that are not in the atlas."""


@dataclass(frozen=True, slots=True)
class DrawCall:
    """Consecutive quads that one call draws."""

    first: int
    count: int
    source: int | Surface | Figures | LoneBitmap
    """A page of the atlas, or a picture that is not in it."""
    smooth: bool
    style: Style


@dataclass(frozen=True, slots=True)
class Mesh:
    """Four vertices a quad: top left, top right, bottom right, bottom left."""

    vertices: NDArray[np.float32]
    """(n, 4, 4) x and y in pixels, then the texture coordinates."""
    colors: NDArray[np.uint8]
    """(n, 4, 4) Red, green, blue and alpha."""
    extra: NDArray[np.float32] | None
    """(n * 4, 8)"""
    runs: list[DrawCall]
    size: tuple[int, int]
    surfaces: "dict[Surface, Mesh]"
    """Those to draw first, each after those that it needs. Only the outermost mesh lists any."""


def build_mesh(frame: Frame, atlas: Atlas, surfaces: dict[Surface, Mesh]) -> Mesh:
    """Uploads the pictures that the atlas lacks, and adds to `surfaces` those that show."""
    quads, used = frame.quads, frame.quads.used()
    tables = [
        np.array([(0, 0, 1, 1, 0, 0, 1, 1, -1 - index)], float)
        if isinstance(picture := quads.pictures[index], _APART)
        else atlas.patches(cast(Pixels, picture))
        for index in used
    ]
    patches = np.concatenate([np.empty((0, PATCH_COLUMNS)), *tables])
    counts = np.zeros(len(quads.pictures) + 1, np.int64)
    counts[1:][used] = list(map(len, tables))
    styles = {PLAIN: 0}
    codes = np.array([*(styles.setdefault(s, len(styles)) for s in quads.styles), 0], np.int64)
    vertices, colors, rows, runs = write_vertices(
        quads.origin,
        quads.across,
        quads.down,
        np.ascontiguousarray(quads.color),
        longs(quads.index),
        frame.exact,
        quads.smooth,
        np.zeros(len(quads), np.int64) if quads.style is None else codes[quads.style],
        counts.cumsum(),
        patches,
        frame.size,
    )
    listed, calls = list(styles), []
    for first, end, page, smooth, code in runs:
        source = page if page >= 0 else quads.pictures[-1 - page]
        assert isinstance(source, (int, *_APART))
        calls.append(DrawCall(first, end - first, source, bool(smooth), style := listed[code]))
        for needed in (source, style.light, *(value for _, value in style.uniforms)):
            if isinstance(needed, Surface) and needed not in surfaces:
                surfaces[needed] = replace(build_mesh(needed.frame, atlas, surfaces), surfaces={})
    extra = None if quads.extra is None else quads.extra.astype(np.float32)[rows].repeat(4, axis=0)
    return Mesh(vertices, colors, extra, calls, frame.size, surfaces)
