"""Cuts an outline into shards."""

from collections.abc import Callable
from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.shatter.cracks import Cracks, Side
from ecs_hyperview.kernel.shatter.faces import Face, merge_faces, trace_faces
from ecs_hyperview.kernel.shatter.natives import untracked
from ecs_hyperview.kernel.shatter.rim import Rim
from ecs_hyperview.kernel.shatter.sites import Points, choose_sites

TRIES = 8
"""Sites that rounding cannot tell apart are drawn again. After this many tries nothing is cut."""
AREA_TOLERANCE = 1e-6
"""The share by which the faces' areas may miss the whole's."""


@final
@cclass
class Shard:
    """A polygon without holes."""

    area: float
    x: float
    y: float
    """Its centre of mass."""
    _sides: list[Any]

    def __init__(self, face: Face) -> None:
        self.area, self.x, self.y, self._sides = face.area, face.x, face.y, face.sides

    def corners(self, left: float = 0.0, top: float = 0.0) -> tuple[tuple[float, float], ...]:
        """As seen from (left, top)."""
        corners = []
        side: Side
        for side in self._sides:
            corners.append(untracked((side.start.x - left, side.start.y - top)))
        return untracked(tuple(corners))  # type: ignore[no-any-return]

    def fringed(self, width: float) -> tuple[tuple[float, float], ...]:
        """Its corners, with its share of the whole's rim moved outward by `width`.

        A simplified outline leaves out a picture's soft edge. Cut along these, the pieces keep it.
        """
        corners = []
        last_x, last_y = INFINITY, INFINITY
        side: Side
        for side in self._sides:
            out = width if side.twin < 0 else 0.0
            x, y = side.start.x + out * side.start.out_x, side.start.y + out * side.start.out_y
            if x != last_x or y != last_y:
                corners.append(untracked((x, y)))
            last_x, last_y = side.end.x + out * side.end.out_x, side.end.y + out * side.end.out_y
            corners.append(untracked((last_x, last_y)))
        if corners[0] == (last_x, last_y):
            corners.pop()
        return untracked(tuple(corners))  # type: ignore[no-any-return]


def cut(
    rim: Rim, x: float, y: float, least: int, most: int, random: Callable[[], float]
) -> list[Shard]:
    """From `least` to `most` polygons that cover a rim of at most `most` rings.

    The smaller ones are near (x, y). They are Voronoi cells, so pieces that move straight apart
    do not meet.
    """
    if not (rim.area > 0 and 1 <= least <= most):
        return []
    count: int = least + int(random() * (most - least + 1))
    for _ in range(TRIES):
        faces = _faces(rim, choose_sites(rim, count, x, y, random), least, most)
        if faces:
            return [Shard(face) for face in faces]
    return [Shard(face) for face in _faces(rim, Points(1), 1, most)]


@cfunc
def _faces(rim: Rim, sites: Points, least: int, most: int) -> list[Any]:
    """None at all, if the sites do not cut it cleanly."""
    cracks: Cracks = Cracks(rim, sites)
    faces: list[Any] = trace_faces(cracks.sides, sites.count) if cracks.sound else []
    if len(faces) < least:
        return []
    faces = merge_faces(faces, cracks.sides, least, most)
    area = 0.0
    face: Face
    for face in faces:
        area += face.area if face.area > 0 else INFINITY
    covered: bool = abs(area - rim.area) <= AREA_TOLERANCE * rim.area
    return faces if covered and len(faces) <= most else []
