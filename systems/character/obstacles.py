"""What characters run into, asked for all of them at once.

Characters are numbered from 0, and `who` is a rising list of such numbers.
"""

from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among, dot, least_of_each
from ecs_hyperview.geometry.broad import pairs_between, swept_boxes
from ecs_hyperview.kernel.physics.tolerances import TOUCH
from ecs_hyperview.systems.bodies import BodyTable, Touches, first_touches, penetrations

NOTHING = -1
"""In place of a row."""

_HAIR = 2 * TOUCH * (1 + 1j)


@dataclass(slots=True)
class Hits:
    """Bodies that characters met."""

    who: Ints
    row: Ints
    normal: Vectors
    """From the character into the body."""
    point: Vectors

    def of(self, who: Ints) -> "Hits":
        """Those of these characters alone."""
        keep = among(self.who, who)[0]
        return Hits(self.who[keep], self.row[keep], self.normal[keep], self.point[keep])


@dataclass(slots=True)
class Cast:
    """How far each of some characters can go."""

    time: Floats
    """The share of its motion that is free."""
    row: Ints
    """What stops it, or NOTHING."""
    normal: Vectors
    """Into what stops it, or 0."""
    hits: Hits
    """Everything that it touches at that moment: two tiles, say."""


@dataclass(slots=True)
class Obstacles:
    """The bodies around the characters, as they lie after the solvers have moved them."""

    rows: BodyTable
    own: Ints
    """Each character's row."""
    level: Floats
    """For each character, the least downward part of a normal that it can stand on."""
    drops: Mask
    """Which characters pass every one-way platform."""
    one_way: Mask
    """By row."""
    bodies: Ints
    """The rows that can stop a character."""
    centres: Vectors
    boxes: Floats
    """Around `bodies`, wherever they have been in this step."""

    @classmethod
    def around(
        cls, rows: BodyTable, own: Ints, level: Floats, drops: Mask, one_way: Mask
    ) -> "Obstacles":
        blocks = rows.solid & rows.physical
        blocks[own] = False
        bodies, centres = blocks.nonzero()[0], rows.centre
        ends = centres[bodies]
        boxes = swept_boxes(ends - rows.velocity[bodies], ends, rows.half[bodies] + _HAIR)
        return cls(rows, own, level, drops, one_way, bodies, centres, boxes)

    def near(self, who: Ints, start: Vectors, motion: Vectors) -> tuple[Ints, Ints]:
        """The bodies by each character's way: places in `who`, and rows."""
        rows, own = self.rows, self.own[who]
        index, body = pairs_between(swept_boxes(start, start + motion, rows.half[own]), self.boxes)
        order = np.lexsort((body, index))
        index, row = index[order], self.bodies[body[order]]
        meet = rows.filters_match(own[index], row) & ~rows.related(own[index], row)
        meet &= ~(self.one_way[row] & self.drops[who[index]])
        return index[meet], row[meet]

    def cast(self, who: Ints, start: Vectors, motion: Vectors, skip: Ints | None = None) -> Cast:
        """Sweeps characters from the centres `start`, each ignoring the row in `skip`."""
        index, row = self.near(who, start, motion)
        if skip is not None:
            index, row = index[row != skip[index]], row[row != skip[index]]
        time, normal = np.ones(len(who)), np.zeros(len(who), dtype=complex)
        stopper = np.full(len(who), NOTHING)
        if not len(index):
            return Cast(time, stopper, normal, Hits(index, row, normal[:0], normal[:0]))
        found = self._touches(who[index], row, self.centres[row] - start[index], motion[index])
        index, row = index[found.pair], row[found.pair]
        np.minimum.at(time, index, found.time)
        tied = ((found.time - time[index]) * np.abs(motion[index]) <= TOUCH).nonzero()[0]
        index, row, normals = index[tied], row[tied], found.normal[tied]
        best = least_of_each(index, -dot(normals, motion[index]))
        stopper[index[best]], normal[index[best]] = row[best], normals[best]
        points = start[index] + motion[index] * time[index] + found.point[tied]
        return Cast(time, stopper, normal, Hits(who[index], row, normals, points))

    def shoves(
        self, who: Ints, start: Vectors, carry: Vectors, moving: Mask
    ) -> tuple[Hits, Vectors]:
        """For the characters that a moving row ran into, the hardest push that it gives them."""
        index, row = self.near(who, start, carry)
        index, row = index[moving[row]], row[moving[row]]
        shift = self.rows.velocity[row]
        motion = carry[index] - shift
        found = self._touches(who[index], row, self.centres[row] - shift - start[index], motion)
        depth = dot(motion[found.pair], found.normal) * (1 - found.time)
        best = least_of_each(index[found.pair], -depth)
        pair, normal = found.pair[best], found.normal[best]
        push = -normal * depth[best]
        points = start[index[pair]] + carry[index[pair]] + push + found.point[best]
        return Hits(who[index[pair]], row[pair], normal, points), push

    def overlaps(self, who: Ints, start: Vectors) -> tuple[Hits, Floats]:
        """For the characters that are inside something, the deepest overlap and its depth."""
        index, row = self.near(who, start, np.zeros_like(start))
        index, row = index[~self.one_way[row]], row[~self.one_way[row]]
        self.centres[self.own[who]] = start
        found = penetrations(self.rows, self.own[who[index]], row, self.centres)
        best = least_of_each(index[found.pair], -found.depth)
        index, row = index[found.pair[best]], row[found.pair[best]]
        hits = Hits(who[index], row, found.normal[best], start[index] + found.point[best])
        return hits, found.depth[best]

    def _touches(self, who: Ints, row: Ints, apart: Vectors, motion: Vectors) -> Touches:
        found = first_touches(self.rows, self.own[who], row, apart, motion)
        passes = self.one_way[row[found.pair]] & (found.normal.imag < self.level[who[found.pair]])
        if not passes.any():
            return found
        return Touches(*(getattr(found, name)[~passes] for name in Touches.__match_args__))
