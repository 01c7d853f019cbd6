"""Hiding the joins between still bodies that lie edge to edge.

Box2D collides each polygon alone, so a sliding box catches on the corner of the next tile. A body
that shares an edge with another, or is cut into convex pieces, is therefore given only its open
faces, each of which knows the faces before and after it.
"""

from collections.abc import Hashable
from typing import NamedTuple

from ecs_hyperview import math as hvmath
from ecs_hyperview.systems.rigid.box2d.model import SHORTEST_FACE, Build, OpenFace

_GRID = 64
"""Corners are the same if they agree to one part in this many of a pixel."""
_IN_LINE = 1e-4
"""Radians."""


class _Spoke(NamedTuple):
    """An edge, seen from one of its ends."""

    entity: int
    far: complex
    leaves: bool
    """Whether the polygon's winding runs from this end to the far one."""


class Seams:
    """The edges of static polygons, found by their corners."""

    def __init__(self) -> None:
        self.disturbed: set[int] = set()
        """The entities beside which another came or went."""
        self._spokes: dict[tuple[Hashable, complex], list[_Spoke]] = {}
        self._edges: dict[int, tuple[Hashable, list[tuple[complex, complex]]]] = {}

    def enter(self, entity: int, build: Build, position: complex, angle: float) -> bool:
        """Notes a static body. Returns whether it has a join, with another or within itself."""
        turn = hvmath.rect(1, angle)
        group, edges = (build.flags, build.mask, build.family), list[tuple[complex, complex]]()
        for piece in build.pieces:
            ring = [_snapped(position + point * turn) for point in piece.points]
            edges += zip(ring, ring[1:] + ring[:1], strict=True)
        if any(piece.radius for piece in build.pieces) or any(p == q for p, q in edges):
            self.remove(entity)
            return False
        if self._edges.get(entity) != (group, edges):
            self.remove(entity)
            self._edges[entity] = (group, edges)
            for p, q in edges:
                self._spokes.setdefault((group, p), []).append(_Spoke(entity, q, True))
                self._spokes.setdefault((group, q), []).append(_Spoke(entity, p, False))
            self.disturbed |= self._neighbours(entity)
        self.disturbed.discard(entity)
        return bool(self._neighbours(entity) or {(q, p) for p, q in edges}.intersection(edges))

    def faces(self, entity: int, position: complex, angle: float) -> tuple[OpenFace, ...]:
        """The open faces of one that has a join."""
        turn, (group, edges) = hvmath.rect(1, angle), self._edges[entity]
        faces = filter(None, (self._open_part(entity, group, p, q) for p, q in edges))
        return tuple(OpenFace(*((p - position) / turn for p in face)) for face in faces)

    def remove(self, entity: int) -> None:
        if entity in self._edges:
            self.disturbed |= self._neighbours(entity)
            group, edges = self._edges.pop(entity)
            for key in {(group, p) for p, _ in edges}:
                self._spokes[key] = [s for s in self._spokes[key] if s.entity != entity]
                if not self._spokes[key]:
                    del self._spokes[key]
        self.disturbed.discard(entity)

    def _neighbours(self, entity: int) -> set[int]:
        """The others that share a corner with it."""
        group, edges = self._edges[entity]
        return {s.entity for p, _ in edges for s in self._spokes[group, p]} - {entity}

    def _open_part(self, entity: int, group: Hashable, p: complex, q: complex) -> OpenFace | None:
        way = (q - p) / hvmath.length(q - p)
        start, before = self._end(entity, group, p, _Spoke(entity, q, True))
        end, after = self._end(entity, group, q, _Spoke(entity, p, False))
        if ((end - start) / way).real < SHORTEST_FACE:
            return None
        return OpenFace(
            start - way if before is None else before,
            start,
            end,
            end + way if after is None else after,
        )

    def _end(
        self, entity: int, group: Hashable, corner: complex, edge: _Spoke
    ) -> tuple[complex, complex | None]:
        """Where the edge comes into the open from this corner, and the far end of the next face."""
        spokes = self._spokes[group, corner]
        if cover := _cover(corner, edge, spokes):
            return cover.far, None
        onward = [s for s in spokes if s.leaves != edge.leaves and not _cover(corner, s, spokes)]
        onward.sort(key=lambda spoke: (spoke.entity != entity, spoke.entity))
        return corner, onward[0].far if onward else None


def _cover(corner: complex, edge: _Spoke, spokes: list[_Spoke]) -> _Spoke | None:
    """An edge that lies along this one from the corner, with its body on the other side."""
    for other in spokes:
        if other.leaves != edge.leaves:
            along = (other.far - corner) / (edge.far - corner)
            if along.real > 0 and abs(along.imag) < _IN_LINE * along.real:
                return other
    return None


def _snapped(point: complex) -> complex:
    return complex(round(point.real * _GRID), round(point.imag * _GRID)) / _GRID
