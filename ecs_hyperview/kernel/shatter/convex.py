"""Convex rings. A ring is a tuple of corners, each `x + y * 1j`, wound to a positive area."""

from typing import Any

from ecs_hyperview.kernel.common.native import cfunc, sqrt
from ecs_hyperview.kernel.shatter.natives import parts_of
from ecs_hyperview.kernel.shatter.rim import normalized

STRAIGHT = 1e-9
"""Edges that turn by less than this many radians are in line."""


def ring_of(points: Any) -> tuple[Any, ...]:
    """From (x, y) pairs in either winding, which may repeat."""
    ring: list[Any] = []
    for x, y in points:
        corner: Any = complex(x, y)
        if not ring or corner != ring[len(ring) - 1]:
            ring.append(corner)
    if len(ring) > 1 and ring[0] == ring[len(ring) - 1]:
        ring.pop()
    twice_area = 0.0
    for index in range(2, len(ring)):
        ax, ay = _way(ring[0], ring[index - 1])
        bx, by = _way(ring[0], ring[index])
        twice_area += ax * by - ay * bx
    return tuple(ring if twice_area >= 0 else ring[::-1])


def convex_corners(ring: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """Those that are not in line with their neighbours. None if any turns inward."""
    corners = []
    count: int = len(ring)
    for index in range(count):
        ax, ay = _way(ring[index - 1 if index else count - 1], ring[index])
        bx, by = _way(ring[index], ring[index + 1 if index + 1 < count else 0])
        ax, ay = normalized(ax, ay)
        bx, by = normalized(bx, by)
        turn = ax * by - ay * bx
        if turn <= -STRAIGHT:
            return None
        if turn > STRAIGHT:
            corners.append(ring[index])
    return tuple(corners)


def merge_triangles(triangles: list[Any], most_corners: int) -> list[Any]:
    """Joins neighbours for as long as they stay convex: the method of Hertel and Mehlhorn."""
    rings: dict[int, Any] = dict(enumerate(triangles))
    owner: dict[Any, Any] = {}
    for number, ring in rings.items():
        _file_edges(owner, ring, number)
    # Long edges go first, as they are the ones that make slivers.
    for p, q in sorted(owner, key=_shortness):
        index, other = owner.get((p, q)), owner.get((q, p))
        if index is None or other is None or index == other:
            continue
        joined = _opened(rings[index], q) + _opened(rings[other], p)
        corners = convex_corners(joined)
        if corners is not None and len(corners) <= most_corners:
            del owner[p, q], owner[q, p], rings[other]
            rings[index] = joined
            _file_edges(owner, joined, index)
    return [convex_corners(ring) or () for ring in rings.values()]


def thick_part(ring: tuple[Any, ...], thinnest: float, precision: float) -> tuple[Any, ...]:
    """The corners that can be told apart, or none if they enclose next to nothing.

    Each coordinate counts in steps of `thinnest`, or of `precision` times its greatest value. So a
    long thin wall keeps its thickness.
    """
    step_x = step_y = thinnest
    for corner in ring:
        x, y = _way(0j, corner)
        step_x, step_y = max(step_x, precision * abs(x)), max(step_y, precision * abs(y))
    kept: list[Any] = []
    twice_area = reach = last_x = last_y = 0.0
    for index in range(len(ring)):
        x, y = _way(ring[(index + len(ring) - 1) % len(ring)], ring[index])
        x, y = x / step_x, y / step_y
        if x * x + y * y > 1:
            kept.append(ring[index])
            x, y = _way(kept[0], ring[index])
            x, y = x / step_x, y / step_y
            twice_area += last_x * y - last_y * x
            reach, last_x, last_y = max(reach, sqrt(x * x + y * y)), x, y
    return tuple(kept) if len(kept) >= 3 and twice_area > reach else ()


def _shortness(edge: Any) -> float:
    x, y = _way(edge[0], edge[1])
    return -sqrt(x * x + y * y)


@cfunc
def _way(start: Any, end: Any) -> tuple[float, float]:
    x, y = parts_of(start)
    to_x, to_y = parts_of(end)
    return to_x - x, to_y - y


@cfunc
def _opened(ring: tuple[Any, ...], first: Any) -> Any:
    """From this corner on, without the one before it."""
    at: int = ring.index(first)
    return (ring[at:] + ring[:at])[: len(ring) - 1]


@cfunc
def _file_edges(owner: dict[Any, Any], ring: tuple[Any, ...], index: Any) -> None:
    for at in range(len(ring)):
        owner[ring[at], ring[(at + 1) % len(ring)]] = index
