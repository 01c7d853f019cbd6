"""The paths of bodies through one step, with the means to take changes back.

Impacts far apart are solved together, out of time order. Now and then one sends a body toward a
neighbour whose later impact is solved already. That impact is then undone and found afresh, so
the result is the one that strict time order would give.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors
from ecs_hyperview.systems.bodies import BodyTable, Impacts


@dataclass(slots=True)
class Legs:
    """Each body's latest stretch of straight motion. Time runs from 0 to 1 over the step."""

    since: Floats
    origin: Vectors
    """From where the body began the step, to where this leg's line is at time 0."""
    move: Vectors
    """Along the line in a whole step: the velocity, unless the body is in a jam."""
    velocity: Vectors
    halted: Mask
    """Still, and staying so whatever moving wall comes."""
    rest_normal: Vectors
    """Into what the body rests on, or 0."""
    rest_speed: Floats
    """That support's speed along `rest_normal`."""


@dataclass(slots=True)
class _Changes:
    """Changes of leg, in the order made, each with the leg that it replaced."""

    row: Ints
    time: Floats
    event: Ints
    before: list[NDArray[Any]]


class Timeline:
    """The current legs, and the events that led to them."""

    def __init__(self, bodies: BodyTable, shift: Vectors) -> None:
        count, velocity = len(shift), bodies.velocity
        self.legs = Legs(
            since=np.zeros(count),
            origin=shift.copy(),
            move=velocity.copy(),
            velocity=velocity.copy(),
            halted=np.zeros(count, dtype=bool),
            rest_normal=np.zeros(count, dtype=complex),
            rest_speed=np.zeros(count),
        )
        self._columns = [getattr(self.legs, name) for name in Legs.__match_args__]
        self._changes: list[_Changes] = []
        self._impacts: list[Impacts] = []
        self._stands = np.zeros(0, dtype=bool)
        self._has_undone = False

    def shift(self, rows: Ints, time: Floats | float) -> Vectors:
        """How far these bodies have come by then."""
        return self.legs.origin[rows] + self.legs.move[rows] * time

    def begin(self, impacts: Impacts, rows: Ints, time: Floats, event: Ints) -> None:
        """Records events, and that each of `rows` is about to change because of one of them."""
        before = [column[rows] for column in self._columns]
        self._changes.append(_Changes(rows, time, event + len(self._stands), before))
        self._impacts.append(impacts)
        self._stands = np.concatenate([self._stands, np.ones(len(impacts), dtype=bool)])

    def turn(self, rows: Ints, time: Floats, move: Vectors) -> None:
        """Starts new legs."""
        legs = self.legs
        legs.origin[rows] += (legs.move[rows] - move) * time
        legs.move[rows], legs.since[rows] = move, time

    def undo_after(self, rows: Ints, time: Floats, a: Ints, b: Ints) -> Floats:
        """Undoes what these bodies and their neighbours did later than `time`, and all that
        followed from it. `a` and `b` are the neighbour pairs.

        Returns, for every body, the time from which its path is no longer known to be free.
        """
        cut = np.full(len(self.legs.since), np.inf)
        cut[rows] = time
        since = self.legs.since
        if not ((since[a] > cut[b]) | (since[b] > cut[a])).any() and (since[rows] <= time).all():
            return cut
        log, self._has_undone = self._log(), True
        order = np.arange(len(log.row))
        first = np.full(len(cut), len(order))
        standing = self._stands[log.event]
        undone = np.zeros(len(order), dtype=bool)
        while True:
            limit = cut.copy()
            np.minimum.at(limit, a, cut[b])
            np.minimum.at(limit, b, cut[a])
            late = (log.time > limit[log.row]) | (order > first[log.row])
            self._stands[log.event[late & standing]] = False
            more = standing & ~undone & ~self._stands[log.event]
            if not more.any():
                break
            undone |= more
            np.minimum.at(cut, log.row[more], log.time[more])
            np.minimum.at(first, log.row[more], order[more])
        affected = (first < len(order)).nonzero()[0]
        for column, before in zip(self._columns, log.before, strict=True):
            column[affected] = before[first[affected]]
        return cut

    def impacts(self) -> Impacts:
        """The events that stand."""
        impacts = Impacts.join(self._impacts)
        return impacts[self._stands] if self._has_undone else impacts

    def bends(self) -> tuple[Ints, Floats, Vectors]:
        """Each change that stands: the body, the time, and how far the body had come."""
        if not self._changes:
            return np.zeros(0, dtype=np.int64), np.zeros(0), np.zeros(0, dtype=complex)
        log = self._log()
        before, stands = Legs(*log.before), self._stands[log.event]
        return log.row[stands], log.time[stands], (before.origin + before.move * log.time)[stands]

    def _log(self) -> _Changes:
        parts = self._changes
        if len(parts) > 1:
            columns = zip(*([p.row, p.time, p.event, *p.before] for p in parts), strict=True)
            row, time, event, *before = map(np.concatenate, columns)
            self._changes = [_Changes(row, time, event, before)]
        return self._changes[0]
