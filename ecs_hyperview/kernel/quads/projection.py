"""Moves quads to the pixels of a target."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    bytes_of,
    cfunc,
    doubles_of,
    floor,
    longs_of,
)

TIE_BREAK = 0.005
"""Pixels. Moves edges off pixel centres and samples off texel borders, where renderers differ."""

WHOLE_TOLERANCE = 1e-6
"""Pixels. Rounding error that still counts as unscaled, unturned, or exactly half way."""

LEVELS = 32
"""A mipmap level is this times the halvings across, plus the halvings down."""


def project_quads(
    order: NDArray[np.int64],
    origins: NDArray[np.float64],
    acrosses: NDArray[np.float64],
    downs: NDArray[np.float64],
    colors: NDArray[np.uint8],
    huds: NDArray[np.bool_],
    camera: tuple[float, float, float, float],
    scale: float,
    size: tuple[float, float],
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The origins, acrosses and downs (3, m, 2) of the quads that can show, and their rows.

    A scene point, as a complex number, is multiplied by the first half of `camera`, and the second
    half is added. A HUD point is multiplied by `scale`.
    """
    count: int = len(order)
    edges, shown = np.empty((3, count, 2)), np.empty(count, np.int64)
    origin, across, down = doubles_of(origins), doubles_of(acrosses), doubles_of(downs)
    rows, color, hud = longs_of(order), bytes_of(colors), bytes_of(huds)
    edge, kept = doubles_of(edges), longs_of(shown)
    width, height = size
    found = 0
    for index in range(count):
        row = rows[index]
        if not (color[4 * row + 3] or color[4 * row] or color[4 * row + 1] or color[4 * row + 2]):
            continue
        cosine, sine, right, below = camera
        if hud[row]:
            cosine, sine, right, below = scale, 0.0, 0.0, 0.0
        x, y = 2 * row, 2 * row + 1
        ox, oy = origin[x] * cosine - origin[y] * sine, origin[x] * sine + origin[y] * cosine
        ux, uy = across[x] * cosine - across[y] * sine, across[x] * sine + across[y] * cosine
        vx, vy = down[x] * cosine - down[y] * sine, down[x] * sine + down[y] * cosine
        ox, oy = ox + right, oy + below
        if (
            abs(2 * ox + ux + vx - width) < abs(ux) + abs(vx) + width
            and abs(2 * oy + uy + vy - height) < abs(uy) + abs(vy) + height
            and WHOLE_TOLERANCE * WHOLE_TOLERANCE < abs(ux * vy - uy * vx) < INFINITY
        ):
            at = 2 * found
            edge[at], edge[at + 1] = ox, oy
            edge[at + 2 * count], edge[at + 2 * count + 1] = ux, uy
            edge[at + 4 * count], edge[at + 4 * count + 1] = vx, vy
            kept[found] = row
            found += 1
    return edges[:, :found], shown[:found]


def settle_quads(
    origins: NDArray[np.float64],
    acrosses: NDArray[np.float64],
    downs: NDArray[np.float64],
    indices: NDArray[np.int64],
    smooths: NDArray[np.bool_],
    sizes: NDArray[np.float64],
) -> tuple[NDArray[np.bool_], NDArray[np.int64] | None]:
    """Puts quads of their picture's own size on whole pixels, and says which those are.

    Also returns each one's mipmap level, or None if all are 0. `sizes` has each picture's width and
    height in texels, and whether it can have mipmaps. A figure has no size, and stays where it is.
    """
    count: int = len(indices)
    result, levels = np.zeros(count, np.bool_), np.zeros(count, np.int64)
    origin, across, down = doubles_of(origins), doubles_of(acrosses), doubles_of(downs)
    index, smooth, size = longs_of(indices), bytes_of(smooths), doubles_of(sizes)
    exact, level = bytes_of(result), longs_of(levels)
    reduced = False
    for row in range(count):
        x, y = 2 * row, 2 * row + 1
        width, height = size[3 * index[row]], size[3 * index[row] + 1]
        ux, uy, vx, vy = abs(across[x]), abs(across[y]), abs(down[x]), abs(down[y])
        misfit = abs(ux + uy - width) + abs(vx + vy - height)
        if misfit < WHOLE_TOLERANCE and min(uy + vx, ux + vy) < WHOLE_TOLERANCE:
            exact[row] = 1
            for at in range(x, x + 2):
                origin[at] = floor(origin[at] + (0.5 + WHOLE_TOLERANCE))
                across[at], down[at] = floor(across[at] + 0.5), floor(down[at] + 0.5)
        elif width > 0:
            origin[x] += TIE_BREAK
            origin[y] += TIE_BREAK
            if smooth[row] and size[3 * index[row] + 2] > 0:
                level[row] = LEVELS * _halvings(width, ux, uy) + _halvings(height, vx, vy)
                reduced = reduced or level[row] > 0
    return result, levels if reduced else None


@cfunc
def _halvings(texels: float, x: float, y: float) -> int:
    """0 down to half size. Below that, as many as bring the texels nearest to the edge's length."""
    squared = x * x + y * y
    count = 0
    if 4 * squared + WHOLE_TOLERANCE < texels * texels:
        while texels > 1 and texels * texels > 2 * squared and count < LEVELS - 1:
            texels /= 2
            count += 1
    return count
