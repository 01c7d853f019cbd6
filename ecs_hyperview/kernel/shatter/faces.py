"""Finds the faces that the cracks leave, and joins the smallest to their neighbours."""

from operator import attrgetter
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, sqrt
from ecs_hyperview.kernel.shatter.cracks import Side

SLIVER = 0.08
"""A piece below this share of the average area joins a neighbour, if enough pieces remain."""


@final
@cclass
class Face:
    number: int
    sides: list[Any]
    """In order round it."""
    area: float
    x: float
    y: float
    """Its centre of mass."""

    def __init__(self, number: int, sides: list[Any]) -> None:
        self.number, self.sides = number, sides
        first: Side = sides[0]
        origin_x, origin_y = first.start.x, first.start.y
        twice, sum_x, sum_y = 0.0, 0.0, 0.0
        side: Side
        for side in sides:
            side.face = number
            from_x, from_y = side.start.x - origin_x, side.start.y - origin_y
            to_x, to_y = side.end.x - origin_x, side.end.y - origin_y
            part = from_x * to_y - from_y * to_x
            twice += part
            sum_x += part * (from_x + to_x)
            sum_y += part * (from_y + to_y)
        self.area, self.x, self.y = twice / 2, origin_x, origin_y
        if twice > 0:
            self.x, self.y = origin_x + sum_x / (3 * twice), origin_y + sum_y / (3 * twice)


@cfunc
def trace_faces(sides: list[Any], cells: int) -> list[Any]:
    """Every ring of sides, or none if one does not close."""
    side: Side
    leaving: dict[int, Any] = {}
    for side in sides:
        leaving[side.start.number * cells + side.cell] = side
    faces: list[Any] = []
    first: Side
    for first in sides:
        if first.face < 0:
            ring, side = [], first
            while True:
                ring.append(side)
                following = leaving.pop(side.end.number * cells + side.cell, None)
                if following is None:
                    return []
                if following is first:
                    break
                side = following
            faces.append(Face(len(faces), ring))
    return faces


@cfunc
def merge_faces(faces: list[Any], sides: list[Any], least: int, most: int) -> list[Any]:
    """Brings their number down to `most`: a cell that spans a notch falls into several."""
    total = 0.0
    small: Face
    for small in faces:
        total += small.area
    sliver = SLIVER * total / len(faces)
    done: list[Any] = []
    while faces and len(faces) + len(done) > least:
        faces.sort(key=attrgetter("area"))
        small = faces[0]
        if len(faces) + len(done) <= most and small.area >= sliver:
            break
        del faces[0]
        if not _absorb(small, faces, sides):
            done.append(small)
    return done + faces


@cfunc
def _absorb(small: Face, faces: list[Any], sides: list[Any]) -> bool:
    """Joins a face to the neighbour with which it shares most, unless that would leave a hole."""
    best, longest = -1, 0.0
    other: Face
    for index in range(len(faces)):
        other = faces[index]
        shared = _shared_length(small, other.number, sides)
        if shared > longest:
            best, longest = index, shared
    if best < 0:
        return False
    other = faces[best]
    ring = _unshared(small, other.number, sides) + _unshared(other, small.number, sides)
    faces[best] = Face(other.number, ring)
    return True


@cfunc
def _shared_length(face: Face, other: int, sides: list[Any]) -> float:
    """Of the border between two faces, or 0 if they have several."""
    length, borders = 0.0, 0
    was_shared: bool = _beyond(face.sides[len(face.sides) - 1], sides) == other
    side: Side
    for side in face.sides:
        shared: bool = _beyond(side, sides) == other
        if shared:
            dx, dy = side.end.x - side.start.x, side.end.y - side.start.y
            length += sqrt(dx * dx + dy * dy)
            borders += 0 if was_shared else 1
        was_shared = shared
    return length if borders == 1 else 0.0


@cfunc
def _unshared(face: Face, other: int, sides: list[Any]) -> list[Any]:
    """A face's sides, from the end of its one border with another round to the start of that."""
    runs: list[Any] = [[]]
    for side in face.sides:
        if _beyond(side, sides) == other:
            runs.insert(0, [])
        else:
            runs[0].append(side)
    return [side for run in runs for side in run]


@cfunc
def _beyond(side: Side, sides: list[Any]) -> int:
    """The number of the face across a side, or -1."""
    if side.twin < 0:
        return -1
    twin: Side = sides[side.twin]
    return twin.face
