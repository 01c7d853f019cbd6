"""Writes the vertices of quads, whose pictures lie in patches of texture pages."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import bytes_of, cfunc, doubles_of, longs_of, whole
from ecs_hyperview.kernel.quads.natives import singles_of

PATCH_COLUMNS = 9
"""Left, top, right and bottom as shares of the picture, the same of the page, and the page."""

SUBPIXELS = 256.0
"""Corners are rounded to this part of a pixel, so quads that share an edge leave no crack."""

HUGE_EDGE = 16384.0
"""Pixels. A quad with a longer edge is cut down to the target, or 32-bit floats would bend it."""

FARTHEST = 1e30
"""Pixels. No corner is further off than this, so none overflows a 32-bit float."""

ROUNDER = 6755399441055744.0
"""1.5 times 2 to the 52nd. A sum with it has no fraction left."""


def write_vertices(
    origins: NDArray[np.float64],
    acrosses: NDArray[np.float64],
    downs: NDArray[np.float64],
    tints: NDArray[np.uint8],
    indices: NDArray[np.int64],
    exacts: NDArray[np.bool_],
    smooths: NDArray[np.bool_],
    styles: NDArray[np.int64],
    starts: NDArray[np.int64],
    patches: NDArray[np.float64],
    size: tuple[float, float],
) -> tuple[NDArray[np.float32], NDArray[np.uint8], NDArray[np.int64], list[list[int]]]:
    """For each patch of each quad: its vertices (m, 4, 4), their colours, and its quad. Then runs.

    Picture `i` has the patches from `starts[i]` up to `starts[i + 1]`. A run of patches that one
    call can draw is its first, its end, its page, whether it is smooth, and its style.
    """
    count: int = len(indices)
    origin, across, down = doubles_of(origins), doubles_of(acrosses), doubles_of(downs)
    index, start, patch = longs_of(indices), longs_of(starts), doubles_of(patches)
    tint, exact, smooth, style = (
        bytes_of(tints),
        bytes_of(exacts),
        bytes_of(smooths),
        longs_of(styles),
    )
    total = 0
    for row in range(count):
        total += start[index[row] + 1] - start[index[row]]
    vertices, colors = np.empty((total, 4, 4), np.float32), np.empty((total, 4, 4), np.uint8)
    owners = np.empty(total, np.int64)
    vertex, color, owner = singles_of(vertices), bytes_of(colors), longs_of(owners)
    runs: list[list[int]] = []
    done = 0
    last_page = 0
    last_smooth = 0
    last_style = -1
    for row in range(count):
        x, y = 2 * row, 2 * row + 1
        ox, oy, ux, uy, vx, vy = origin[x], origin[y], across[x], across[y], down[x], down[y]
        red, green, blue, alpha = (
            tint[4 * row],
            tint[4 * row + 1],
            tint[4 * row + 2],
            tint[4 * row + 3],
        )
        # An exact quad looks the same either way: it joins the run before it, or is nearest, which
        # is cheaper, if it comes first, as backgrounds do.
        sampling: int = last_smooth if exact[row] else smooth[row]
        for number in range(start[index[row]], start[index[row] + 1]):
            at = number * PATCH_COLUMNS
            page = whole(patch[at + 8])
            if page != last_page or sampling != last_smooth or style[row] != last_style:
                last_page, last_smooth, last_style = page, sampling, style[row]
                if runs:
                    runs[len(runs) - 1][1] = done
                runs.append([done, total, page, sampling, last_style])
            left, top, right, bottom = patch[at], patch[at + 1], patch[at + 2], patch[at + 3]
            s0, t0, s1, t1 = patch[at + 4], patch[at + 5], patch[at + 6], patch[at + 7]
            if max(abs(ux) + abs(vx), abs(uy) + abs(vy)) > HUGE_EDGE:
                area = ux * vy - uy * vx
                low, high = _shares(vy / area, -vx / area, ox, oy, size)
                left, right, s0, s1 = _narrowed(left, right, s0, s1, low, high)
                low, high = _shares(-uy / area, ux / area, ox, oy, size)
                top, bottom, t0, t1 = _narrowed(top, bottom, t0, t1, low, high)
            for corner in range(4):
                s, s_texel = right, s1
                if corner == 0 or corner == 3:
                    s, s_texel = left, s0
                t, t_texel = bottom, t1
                if corner < 2:
                    t, t_texel = top, t0
                to = 16 * done + 4 * corner
                vertex[to] = _on_subpixel(ox + s * ux + t * vx)
                vertex[to + 1] = _on_subpixel(oy + s * uy + t * vy)
                vertex[to + 2], vertex[to + 3] = s_texel, t_texel
                color[to], color[to + 1], color[to + 2], color[to + 3] = red, green, blue, alpha
            owner[done] = row
            done += 1
    return vertices, colors, owners, runs


@cfunc
def _on_subpixel(pixels: float) -> float:
    return ((min(max(pixels, -FARTHEST), FARTHEST) * SUBPIXELS + ROUNDER) - ROUNDER) / SUBPIXELS


@cfunc
def _shares(
    along_x: float, along_y: float, ox: float, oy: float, size: tuple[float, float]
) -> tuple[float, float]:
    """The least and greatest of `along . (point - o)` over the target, with a pixel to spare."""
    left, right = along_x * (-1 - ox), along_x * (size[0] + 1 - ox)
    top, bottom = along_y * (-1 - oy), along_y * (size[1] + 1 - oy)
    return min(left, right) + min(top, bottom), max(left, right) + max(top, bottom)


@cfunc
def _narrowed(
    start: float, end: float, first: float, last: float, low: float, high: float
) -> tuple[float, float, float, float]:
    """The part of a stretch between `low` and `high`, and of the texels that lie along it."""
    low, high = min(max(low, start), end), min(max(high, start), end)
    rate = (last - first) / (end - start)
    return low, high, first + (low - start) * rate, first + (high - start) * rate
