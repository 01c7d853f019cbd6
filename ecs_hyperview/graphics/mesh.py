"""Turns a frame into the vertex arrays and draw calls of the OpenGL renderer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.graphics.atlas import PATCH_COLUMNS, Atlas
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Frame

SUBPIXELS = 256
"""Corners are rounded to this part of a pixel, so quads that share an edge leave no crack."""

HUGE = 16384.0
"""Pixels. A quad with a longer edge is cut down to the target, or 32-bit floats would bend it."""

FARTHEST = 1e30
"""Pixels. No corner is further off than this, so none overflows a 32-bit float."""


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
    rows, patches = _patches(frame.quads, atlas)
    quads, exact = frame.quads, frame.exact
    if rows is not None:
        quads, exact = quads.take(rows), exact[rows]
    any_huge = _cut_down(quads, patches, size)
    left, top, right, bottom, s_left, t_top, s_right, t_bottom, pages = patches

    vertices = np.empty((len(quads), 4, 4), np.float32)
    for axis in (0, 1):
        across, down = quads.across[:, axis] * SUBPIXELS, quads.down[:, axis] * SUBPIXELS
        origin = quads.origin[:, axis] * SUBPIXELS
        start, end = origin + left * across, origin + right * across
        upper, lower = top * down, bottom * down
        for corner, place in enumerate((start + upper, end + upper, end + lower, start + lower)):
            pixels = np.rint(place) / SUBPIXELS
            vertices[:, corner, axis] = pixels.clip(-FARTHEST, FARTHEST) if any_huge else pixels
    texels = ((s_left, t_top), (s_right, t_top), (s_right, t_bottom), (s_left, t_bottom))
    for corner, (s, t) in enumerate(texels):
        vertices[:, corner, 2], vertices[:, corner, 3] = s, t
    colors = np.repeat(np.ascontiguousarray(quads.color).view(np.uint32), 4, axis=1)

    # An exact quad looks the same either way: it joins the run before it, or is nearest, which
    # is cheaper, if it comes first, as backgrounds do.
    leaders = np.maximum.accumulate(np.where(exact, 0, np.arange(len(quads))))
    return Mesh(
        vertices, colors, _runs(pages.astype(np.intp) * 2 + (quads.smooth & ~exact)[leaders])
    )


def _patches(quads: Quads, atlas: Atlas) -> tuple[Ints | None, Floats]:
    """The quad that each patch belongs to (None if one each), and the patches as (9, m)."""
    used = np.flatnonzero(np.bincount(quads.index))
    tables = [atlas.patches(quads.pictures[index]) for index in used.tolist()]
    table = np.concatenate([np.empty((0, PATCH_COLUMNS)), *tables]).T
    counts = np.zeros(len(quads.pictures), np.intp)
    counts[used] = list(map(len, tables))
    firsts = (np.cumsum(counts) - counts)[quads.index]
    if (counts[used] == 1).all():
        return None, table.take(firsts, axis=1)
    each = counts[quads.index]
    rows = np.repeat(np.arange(len(quads)), each)
    within = np.arange(len(rows)) - (np.cumsum(each) - each)[rows]
    return rows, table.take(firsts[rows] + within, axis=1)


def _cut_down(quads: Quads, patches: Floats, size: tuple[int, int]) -> bool:
    """Narrows the patches of huge quads, if any, to the part that can reach the target."""
    reach = np.abs(quads.across) + np.abs(quads.down)
    if reach.max(initial=0) <= HUGE:
        return False
    rows = np.flatnonzero(reach.max(axis=1) > HUGE)
    corners = np.array([(-1, -1), (size[0] + 1, -1), (-1, size[1] + 1), np.add(size, 1)])
    edges = np.stack([quads.across[rows], quads.down[rows]], axis=2)
    shares = np.linalg.solve(edges, corners.T - quads.origin[rows, :, None])
    for axis in (0, 1):
        low, high, first, last = patches[axis:8:2, rows]
        for column, wanted in ((axis, shares[:, axis].min(1)), (axis + 2, shares[:, axis].max(1))):
            share = wanted.clip(low, high)
            patches[column, rows] = share
            patches[column + 4, rows] = first + (share - low) / (high - low) * (last - first)
    return True


def _runs(keys: Ints) -> list[Run]:
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    counts = np.diff(firsts, append=len(keys))
    return [
        Run(first, count, key // 2, bool(key % 2))
        for first, count, key in zip(
            firsts.tolist(), counts.tolist(), keys[firsts].tolist(), strict=True
        )
    ]
