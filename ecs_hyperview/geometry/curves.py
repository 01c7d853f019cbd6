"""Curves as fine polylines, looked up by arc length for many followers at once."""

from collections.abc import Sequence

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, owners_of, spread, vectors

FLATNESS = 0.01
"""Pixels. How far a polyline may stray from its curve."""
TURN = 0.02
"""Radians. About how much one line of a polyline may turn from the one before."""
MAX_LINES_EACH = 512
"""The most lines that stand for one cubic curve."""
MAX_LINES = 1_000_000
"""About the most lines in one polyline. A longer path is followed less finely."""


def catmull_rom(points: Floats) -> Floats:
    """The polyline (m, 3) of a centripetal curve through points (n, 3).

    If the last point is the first, the curve closes smoothly.
    """
    points = _without_repeats(points)
    if len(points) < 3:
        return points
    if len(points) > 3 and (points[0] == points[-1]).all():
        before, after = points[-2], points[1]
    else:
        before, after = 2 * points[0] - points[1], 2 * points[-1] - points[-2]
    chords = np.diff(np.vstack([before, points, after]), axis=0)
    spans = np.maximum(np.linalg.norm(chords, axis=1, keepdims=True), 1e-300) ** 0.5
    rates = chords / spans
    tangents = (rates[:-1] * spans[1:] + rates[1:] * spans[:-1]) / (spans[:-1] + spans[1:])
    starts, ends, thirds = points[:-1], points[1:], spans[1:-1] / 3
    return _flatten(starts, starts + tangents[:-1] * thirds, ends - tangents[1:] * thirds, ends)


def bezier(points: Floats) -> Floats:
    """The polyline (m, 3) of cubic curves end to end.

    Two points left over at the end make a quadratic curve, and one makes a line.
    """
    if spare := (len(points) - 1) % 3:
        start, end = points[-1 - spare], points[-1]
        control = points[-2] if spare == 2 else (start + end) / 2
        cubic = [start + (control - start) * 2 / 3, end + (control - end) * 2 / 3, end]
        points = np.vstack([points[:-spare], *cubic])
    return _flatten(points[:-1:3], points[1::3], points[2::3], points[3::3])


def _flatten(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """The polyline of cubic curves, each from `a` to `d` with controls `b` and `c`."""
    legs = np.stack([b - a, c - b, d - c])
    bend = np.linalg.norm(np.diff(legs, axis=0), axis=2).max(axis=0)
    ways = legs / np.maximum(np.linalg.norm(legs, axis=2, keepdims=True), 1e-300)
    turn = np.linalg.norm(np.diff(ways, axis=0), axis=2).sum(axis=0)
    wanted = np.maximum(np.sqrt(0.75 * bend / FLATNESS), turn / TURN)
    most = min(MAX_LINES_EACH, MAX_LINES // len(a))
    counts = np.ceil(np.clip(wanted, 1, most)).astype(np.int64)
    curve = owners_of(counts)
    t = (spread(np.zeros_like(counts), counts) / counts[curve])[:, None]
    # Offsets from the start, so that a coordinate which does not vary stays exact.
    b, c, end = (b - a)[curve], (c - a)[curve], (d - a)[curve]
    inner = a[curve] + t * (3 * (1 - t) * ((1 - t) * b + t * c) + t * t * end)
    return np.vstack([inner, d[-1]])


def _without_repeats(points: Floats) -> Floats:
    differs = np.append(True, np.diff(points, axis=0).any(axis=1))
    return points.compress(differs, axis=0)


class Path:
    """A polyline, measured along its length."""

    __slots__ = ("__weakref__", "closed", "distances", "has_depth", "length", "places")

    def __init__(self, polyline: Floats, has_depth: bool) -> None:
        points = _without_repeats(polyline)
        self.places = points if len(points) > 1 else points.repeat(2, axis=0)
        """Its corners (m, 3). There are at least two."""
        lengths = np.linalg.norm(np.diff(self.places, axis=0), axis=1)
        self.distances = np.append(0.0, lengths.cumsum())
        """Of each corner, from the start."""
        self.length = float(self.distances[-1])
        self.closed = bool((points[0] == points[-1]).all())
        self.has_depth = has_depth
        """Whether its points were given with a z."""

    def at(self, distance: float) -> tuple[Floats, Floats]:
        """The place (3,) and the direction (3,) at a distance from 0 to its length."""
        corner = self.distances.searchsorted([distance], "right") - 1
        line = np.minimum(corner, len(self.places) - 2)
        places, ways = _beyond(self.places, corner, line, distance - self.distances[corner])
        return places[0], ways[0]


class PathPool:
    """The corners of many paths in one array. A path that it holds keeps no copy of its own."""

    def __init__(self) -> None:
        self._used = 0
        self._numbers: dict[Path, int] = {}
        self._reserve(0)

    def hold(self, paths: Sequence[Path]) -> Ints:
        """Makes sure that these paths are in the pool, and returns a number for each.

        Others are dropped once they fill the pool, or are most of it.
        """
        distinct = dict.fromkeys(paths)
        needed = sum(len(path.places) for path in distinct)
        added = sum(len(path.places) for path in distinct if path not in self._numbers)
        if self._used + added > len(self._keys) or 8 * needed < len(self._keys):
            for path in self._numbers.keys() - distinct.keys():
                # A view would keep the whole of the old pool alive.
                path.places, path.distances = path.places.copy(), path.distances.copy()
            self._reserve(2 * needed)
        for path in distinct:
            if path not in self._numbers:
                rows = slice(self._used, self._used + len(path.places))
                self._used = rows.stop
                self._numbers[path] = last_line = rows.stop - 2
                self._places[rows], self._keys[rows] = path.places, last_line + 1j * path.distances
                path.places, path.distances = self._places[rows], self._keys[rows].imag
        return np.array([self._numbers[path] for path in paths], dtype=np.int64)

    def at(self, numbers: Ints, distances: Floats) -> tuple[Floats, Floats]:
        """`Path.at` for many: places (n, 3) and directions (n, 3)."""
        corner = self._keys[: self._used].searchsorted(vectors(numbers, distances), "right") - 1
        further = distances - self._keys[corner].imag
        return _beyond(self._places, corner, np.minimum(corner, numbers), further)

    def _reserve(self, room: int) -> None:
        self._places = np.empty((room, 3))
        # Complex numbers sort by path, then by distance, and neither costs the other precision.
        # A path's number is the row at which its last line starts.
        self._keys = np.empty(room, dtype=complex)
        self._used, self._numbers = 0, {}


def _beyond(places: Floats, corner: Ints, line: Ints, further: Floats) -> tuple[Floats, Floats]:
    """The places (n, 3) that lie `further` from corners along lines, and the lines' directions."""
    lines = places.take(line + 1, axis=0) - places.take(line, axis=0)
    ways = lines / np.maximum(np.linalg.norm(lines, axis=1), 1e-300)[:, None]
    return places.take(corner, axis=0) + ways * further[:, None], ways
