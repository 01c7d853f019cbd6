"""Moves bodies through one step, from each first touch to the next."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among, distinct, dot
from ecs_hyperview.geometry.sweep import LEAST_CLOSING, TOUCH, first_touch
from ecs_hyperview.systems.bodies import RESTING_STEPS, BodyTable, Impacts
from ecs_hyperview.systems.physics.jam import Jam
from ecs_hyperview.systems.physics.neighbours import Neighbours
from ecs_hyperview.systems.physics.response import respond
from ecs_hyperview.systems.physics.separation import separate
from ecs_hyperview.systems.physics.timeline import Timeline

ROUNDS = 32
"""Rounds of impacts in a step. Bodies that still meet after them wait in a jam."""
CROWD_ROUNDS = 2
JAM_ROUNDS = 12
"""Rounds in which a jam takes in the bodies that run into it."""


@dataclass(slots=True)
class Solution:
    """Where one step leaves every body."""

    shift: Vectors
    velocity: Vectors
    impacts: Impacts
    """By row."""
    struck: Mask
    """The movable bodies that bounced or stopped."""
    unsettled: Mask
    """The bodies that may be left overlapping something."""
    bends: Callable[[], tuple[Ints, Floats, Vectors]]
    """Gives each corner of a path: the body, the time, and how far the body had come."""


class Rounds:
    """Solves contacts earliest first, in rounds of pairs that share no movable body."""

    def __init__(self, bodies: BodyTable, centres: Vectors, near: Neighbours) -> None:
        self._bodies, self._centres, self._near = bodies, centres, near
        self._apart = separate(bodies, centres, near)
        self._timeline = Timeline(bodies, self._apart.shift)
        pushed = self._apart.shift.nonzero()[0]
        if len(pushed):
            self._cover(pushed, 0.0)
        self._may_halt = bool(np.count_nonzero(bodies.stops))
        # The next touch of each neighbour pair.
        self._time, self._turn = np.zeros((2, len(near.a)))
        self._normal, self._point = np.zeros((2, len(near.a)), dtype=complex)

    def solve(self) -> Solution:
        """Runs the rounds."""
        near, timeline, jam = self._near, self._timeline, None
        rounds = CROWD_ROUNDS if near.crowded else ROUNDS
        last = rounds + (CROWD_ROUNDS if near.crowded else JAM_ROUNDS)
        stale = np.arange(len(near.a))
        for number in range(last + 1):
            self._find_touches(stale)
            pending = (self._time <= 1).nonzero()[0]
            if not len(pending):
                break
            undone = pending[:0]
            if number < rounds:
                rows, time = self._bounce(self._earliest(pending))
            elif number < last:
                jam = jam or Jam(self._bodies, timeline.legs)
                rows, time = jam.grow(near.a[pending], near.b[pending], self._time[pending])
                cut = timeline.undo_after(rows, time, near.a, near.b)
                undone = (cut <= 1).nonzero()[0]
                # A group that lost an earlier change to another group's must be found afresh.
                intact = jam.soonest(rows, cut[rows])[rows] >= time
                rows, time = rows[intact], time[intact]
                self._wait(pending, rows, time, *jam.motion(rows))
            else:
                self._halt(pending)
                break
            self._cover(rows, time)
            changed = timeline.undo_after(rows, time, near.a, near.b) <= 1
            changed[undone] = True
            stale = near.touching(changed.nonzero()[0])
        legs, impacts = timeline.legs, timeline.impacts()
        struck = np.zeros(len(legs.since), dtype=bool)
        struck[impacts.a] = struck[impacts.b] = True
        unsettled = legs.halted | (near.crowded or jam is not None)
        # Bodies that may go on sliding along each other are watched too.
        unsettled |= struck & (self._bodies.pull != 0)
        soft = self._bodies.restitution[impacts.a] * self._bodies.restitution[impacts.b] < 1
        unsettled[impacts.a[soft]] = unsettled[impacts.b[soft]] = True
        unsettled[near.a[self._apart.stuck]] = unsettled[near.b[self._apart.stuck]] = True
        return Solution(
            legs.origin + legs.move,
            legs.velocity if jam is None else jam.relieved(),
            Impacts.join([self._apart.found, impacts[impacts.a != impacts.b] if jam else impacts]),
            struck & ~self._bodies.wall,
            unsettled & ~self._bodies.wall,
            timeline.bends,
        )

    def _cover(self, rows: Ints, time: Floats | float) -> None:
        start, shift = self._centres[rows], self._timeline.shift
        self._near.cover(rows, start + shift(rows, time), start + shift(rows, 1.0))

    def _find_touches(self, pairs: Ints) -> None:
        """Finds when these pairs next touch, on their present legs."""
        near, legs, wall = self._near, self._timeline.legs, self._bodies.wall
        if more := len(near.a) - len(self._time):
            self._time, self._turn, self._normal, self._point = (
                np.concatenate([column, np.zeros(more, column.dtype)])
                for column in (self._time, self._turn, self._normal, self._point)
            )
        self._time[pairs] = np.inf
        a, b = near.a[pairs], near.b[pairs]
        start = np.maximum(legs.since[a], legs.since[b])
        relative = legs.move[a] - legs.move[b]
        if self._may_halt:
            relative *= ~((legs.halted[a] & wall[b]) | (legs.halted[b] & wall[a]))
        apart = self._centres[b] - self._centres[a] + (legs.origin[b] - legs.origin[a])
        apart -= relative * start
        left = 1 - start
        touches = first_touch(self._bodies, a, b, apart, relative * left)
        if len(hit := touches.pair):
            found = pairs[hit]
            self._time[found] = time = np.minimum(start[hit] + touches.time * left[hit], 1)
            # A corner takes its turn after a face at the same moment, which may make it a graze.
            self._turn[found] = time + touches.corner * (TOUCH / np.abs(relative[hit]))
            self._normal[found], self._point[found] = touches.normal, touches.point
        if len(self._apart.stuck):
            # Bodies that are still inside each other may part, but not go deeper.
            stuck, where = among(pairs, self._apart.stuck)
            normal = self._apart.stuck_normal[where]
            deeper = stuck & (dot(relative, normal) > LEAST_CLOSING * (1 + np.abs(relative) / 1e3))
            found = pairs[deeper]
            self._time[found] = self._turn[found] = start[deeper]
            self._normal[found] = normal[deeper]
            self._point[found] = self._apart.stuck_point[where[deeper]]

    def _earliest(self, pending: Ints) -> Ints:
        """The touches that come first for both their bodies and for those bodies' neighbours."""
        if len(pending) == 1:
            return pending
        near, wall = self._near, self._bodies.wall
        a, b = near.a[pending], near.b[pending]
        # At the same moment walls and supports go first, so that a stack is solved from below.
        held = self._timeline.legs.rest_normal != 0
        footing = 2 * (wall[a] | wall[b]) + (held[a] | held[b])
        order = np.lexsort((-footing, self._turn[pending]))
        pending, rows = pending[order], np.array([a[order], b[order]])
        rank = np.arange(len(pending))
        first = np.full(len(wall), len(pending))
        np.minimum.at(first, rows.ravel(), np.concatenate([rank, rank]))
        first[wall] = len(pending)
        soonest = np.append(self._turn[pending], np.inf)[first]
        around = soonest.copy()
        np.minimum.at(around, near.a, soonest[near.b])
        np.minimum.at(around, near.b, soonest[near.a])
        ready = wall[rows] | ((first[rows] == rank) & (self._time[pending] <= around[rows]))
        return pending[np.flatnonzero(ready[0] & ready[1])]

    def _impacts(self, pairs: Ints, speed: Floats, energy: Floats) -> Impacts:
        a, b = self._near.a[pairs], self._near.b[pairs]
        time = self._time[pairs]
        point = self._centres[a] + self._timeline.shift(a, time) + self._point[pairs]
        return Impacts(a, b, point, self._normal[pairs], speed, energy, time)

    def _bounce(self, pairs: Ints) -> tuple[Ints, Floats]:
        """Carries out these impacts. Returns the bodies that changed, and when."""
        bodies, timeline, legs = self._bodies, self._timeline, self._timeline.legs
        both = np.array([self._near.a[pairs], self._near.b[pairs]])
        outcome = respond(bodies, legs, both, self._normal[pairs], self._time[pairs])
        movable = ~bodies.wall[both]
        rows, event = both[movable], movable.nonzero()[1]
        time = self._time[pairs[event]]
        timeline.begin(self._impacts(pairs, outcome.speed, outcome.energy), rows, time, event)
        legs.velocity[rows] = velocity = outcome.velocity[movable]
        legs.halted[rows] = bodies.stops[rows]
        legs.rest_normal[rows] = outcome.rest_normal[movable]
        legs.rest_speed[rows] = outcome.rest_speed[movable]
        timeline.turn(rows, time, velocity)
        return rows, time

    def _wait(self, pending: Ints, rows: Ints, time: Floats, move: Vectors, halted: Mask) -> None:
        """Gives these bodies a motion that is not their velocity, which they keep for later."""
        legs, pull = self._timeline.legs, np.abs(self._bodies.pull)
        a, b = self._near.a[pending], self._near.b[pending]
        # A real impact is left unreported until the next step carries it out.
        closing = dot(legs.velocity[a] - legs.velocity[b], self._normal[pending])
        held = pending[closing <= RESTING_STEPS * np.maximum(pull[a], pull[b]) + TOUCH]
        nothing = np.zeros(len(held))
        own = Impacts(rows, rows, move * 0, move * 0, time * 0, time * 0)
        events = Impacts.join([own, self._impacts(held, nothing, nothing)])
        self._timeline.begin(events, rows, time, np.arange(len(rows)))
        legs.halted[rows], self._may_halt = halted, True
        self._timeline.turn(rows, time, move)

    def _halt(self, pending: Ints) -> None:
        """The last resort: each body stays at its first touch, which is safe against walls."""
        both = np.concatenate([self._near.a[pending], self._near.b[pending]])
        soonest = np.ones(len(self._centres))
        np.minimum.at(soonest, both, np.tile(self._time[pending], 2))
        rows = distinct(both[~self._bodies.wall[both]])
        still = np.zeros(len(rows), dtype=complex)
        self._wait(pending, rows, soonest[rows], still, still == 0)
