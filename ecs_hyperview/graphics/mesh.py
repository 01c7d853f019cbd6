"""Turns a frame into the vertex arrays and draw calls of the OpenGL renderer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.atlas import Atlas
from ecs_hyperview.graphics.view import Frame
from ecs_hyperview.kernel.quads.vertices import PATCH_COLUMNS, write_vertices


@dataclass(frozen=True, slots=True)
class Run:
    """Consecutive quads that one call draws."""

    first: int
    count: int
    page: int
    smooth: bool


@dataclass(frozen=True, slots=True)
class Mesh:
    """Four vertices a quad: top left, top right, bottom right, bottom left."""

    vertices: NDArray[np.float32]
    """(n, 4, 4) x and y in pixels, then the texture coordinates."""
    colors: NDArray[np.uint32]
    """(n, 4) Each is four bytes: red, green, blue, alpha."""
    runs: list[Run]


def build_mesh(frame: Frame, atlas: Atlas, size: tuple[int, int]) -> Mesh:
    """The mesh for a target of `size`. Uploads the pictures that the atlas lacks."""
    quads, used = frame.quads, frame.quads.used()
    tables = [atlas.patches(quads.pictures[index]) for index in used]
    patches = np.concatenate([np.empty((0, PATCH_COLUMNS)), *tables])
    counts = np.zeros(len(quads.pictures) + 1, np.int64)
    counts[1:][used] = list(map(len, tables))
    vertices, rows, numbers = write_vertices(
        quads.origin, quads.across, quads.down, quads.index, counts.cumsum(), patches, size
    )
    colors = np.ascontiguousarray(quads.color).view(np.uint32)[:, 0][rows].repeat(4).reshape(-1, 4)

    # An exact quad looks the same either way: it joins the run before it, or is nearest, which
    # is cheaper, if it comes first, as backgrounds do.
    exact = frame.exact[rows]
    leaders = np.maximum.accumulate(np.where(exact, 0, np.arange(len(rows))))
    smooth = (quads.smooth[rows] & ~exact)[leaders]
    return Mesh(vertices, colors, _runs(patches[:, -1].astype(np.int64)[numbers] * 2 + smooth))


def _runs(keys: Ints) -> list[Run]:
    starts = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist()] if len(keys) else []
    return [
        Run(first, end - first, key // 2, bool(key % 2))
        for first, end, key in zip(
            starts, [*starts[1:], len(keys)], keys[starts].tolist(), strict=False
        )
    ]
