"""How much of a pixel each kind of figure covers. `glsl.py` has the same formulas for OpenGL.

Each function takes points `s, t` of the quad's unit square, the quad's `extra` row and the table.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.pictures import Formula
from ecs_hyperview.kernel.quads.shadows import PADDING, SPREAD


def box_cover(s: Floats, t: Floats, extra: Sequence[float], table: Floats) -> Floats:
    """A rounded box, which makes lines, rectangles, circles and arcs. Lengths are in pixels.

    `extra` is half the quad's size and half the box's, the corners' radius, the thickness inward
    from the edge, and the cosine and sine of half the arc, whose middle lies along `across`.
    A cosine below -1 is a whole turn.
    """
    quad_x, quad_y, half_x, half_y, corner, thickness, cosine, sine = extra
    x, y = (2 * s - 1) * quad_x, np.abs(2 * t - 1) * quad_y
    right, below = np.abs(x) - half_x + corner, y - half_y + corner
    outside = np.hypot(np.maximum(right, 0), np.maximum(below, 0))
    distance = outside + np.minimum(np.maximum(right, below), 0) - corner
    cover = _share(0.5 - distance) - _share(0.5 - distance - thickness)
    if cosine >= -1:
        past = y * cosine - x * sine
        cover *= _share(
            0.5 - np.where(x * cosine + y * sine < 0, np.sign(past) * np.hypot(x, y), past)
        )
    return cover


def path_cover(s: Floats, t: Floats, extra: Sequence[float], table: Floats) -> Floats:
    """One band of a filled polygon, or of a stroke along edges. Lengths are in pixels.

    `extra` is the band's left, top, width and height, its first row of the table, its number of
    edges, and whether it is filled. An edge has two rows: its ends, then their radii and opacities.
    """
    left, top, width, height, first, count, filled, _ = extra
    x, y = left + s * width, top + t * height
    nearest, cover, inside = np.full(len(s), np.inf), np.zeros(len(s)), np.zeros(len(s), np.bool_)
    edges = table[int(first) : int(first + 2 * count)].reshape(-1, 8)
    for x0, y0, x1, y1, radius0, radius1, opacity0, opacity1 in edges.tolist():
        dx, dy, to_x, to_y = x1 - x0, y1 - y0, x - x0, y - y0
        free = (to_x * dx + to_y * dy) / max(dx * dx + dy * dy, 1e-12)
        along = _share(free)
        distance = np.hypot(to_x - along * dx, to_y - along * dy)
        if filled:
            nearest = np.minimum(nearest, distance)
            inside ^= ((y0 > y) != (y1 > y)) & ((to_y * dx > to_x * dy) == (dy > 0))
        else:
            radius = radius0 + (radius1 - radius0) * along
            body = _share(0.5 - distance + radius) - _share(0.5 - distance - radius)
            # A round end goes on fading, or it would show over the fainter edge that follows.
            fade = opacity1 - opacity0
            cover = np.maximum(cover, body * (opacity0 + np.minimum(fade * along, fade * free)))
    return _share(np.where(inside, 0.5 + nearest, 0.5 - nearest)) if filled else cover


def light_cover(s: Floats, t: Floats, extra: Sequence[float], table: Floats) -> Floats:
    """A light that fills its quad. Lengths are shares of its radius.

    `extra` is its intensity, its direction, half its cone, its first row of the table, its rays on
    each side (0 for no shadows), the angle over which the cone fades, and its radius in texels.
    """
    intensity, ahead_x, ahead_y, half_cone, first, rays, softness, texels = extra
    x, y = 2 * s - 1, 2 * t - 1
    distance = np.hypot(x, y)
    cover: Floats = intensity * np.maximum(1 - distance**2, 0) ** 2
    if half_cone < 3.1415:
        off = np.arccos(np.clip((x * ahead_x + y * ahead_y) / np.maximum(distance, 1e-9), -1, 1))
        cover *= _share(0.5 + (half_cone - off) / softness)
    if rays:
        longer = np.maximum(np.maximum(np.abs(x), np.abs(y)), 1e-9)
        x, y = x / longer, y / longer
        sideways, upright = np.where(x > 0, 1 + y, 5 - y), np.where(y > 0, 3 - x, 7 + x)
        ray = np.where(np.abs(x) >= np.abs(y), sideways, upright) * rays / 2 - 0.5 + PADDING
        reaches, lit = table.ravel()[4 * int(first) :], np.zeros(len(s))
        for step in range(1 - SPREAD, SPREAD + 1):
            near = ray.astype(np.int64) + step
            lit += (SPREAD - np.abs(near - ray)) * _share((reaches[near] - distance) * texels + 0.5)
        cover *= lit / SPREAD**2
    return cover


COVERS: dict[Formula, Callable[[Floats, Floats, Sequence[float], Floats], Floats]] = {
    Formula.BOX: box_cover,
    Formula.PATH: path_cover,
    Formula.LIGHT: light_cover,
}


def _share(values: Floats) -> Floats:
    return np.minimum(np.maximum(values, 0), 1)
