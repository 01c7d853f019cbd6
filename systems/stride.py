"""One step of every character: carried, pushed free, across, then up or down."""

from dataclasses import dataclass, field

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, dot
from ecs_hyperview.systems.terrain import NOTHING, Cast, Hits, Terrain

ROUNDS = 4
"""The most faces that one move slides along. What is left of the move after them is dropped."""
LEAST_MOVE = 1e-6
"""Pixels. A shorter move is not made."""
CRUSH_DEPTH = 1.0
"""Pixels. A character that stays this far inside a wall is crushed."""


@dataclass(slots=True)
class Stride:
    """Moves characters by swept moves alone, so that none can pass through a wall."""

    terrain: Terrain
    centre: Vectors
    step_height: Floats
    ground: Ints
    """The row that each stands on, or NOTHING."""
    hits: list[Hits] = field(default_factory=list)
    """Everything that was met on the way."""

    def ride(self, carry: Vectors, moving: Mask) -> None:
        """Goes along with the ground, and gives way to the `moving` rows."""
        who = np.arange(len(carry))
        for _ in range(ROUNDS if moving.any() else 0):
            hits, push = self.terrain.shoves(who, self.centre[who], carry[who], moving)
            who = hits.who
            if not len(who):
                break
            carry[who] += push
            self.hits.append(hits)
        self._slide(np.arange(len(carry)), carry, self.ground)

    def get_free(self) -> Mask:
        """Leaves whatever it is inside, and tells which characters a wall leaves no room."""
        who = np.arange(len(self.centre))
        crushed = np.zeros(len(who), dtype=bool)
        for _ in range(ROUNDS):
            hits, depth = self.terrain.overlaps(who, self.centre[who])
            who = hits.who
            if not len(who):
                return crushed
            self.hits.append(hits)
            self._slide(who, -hits.normal * depth, hits.row)
        hits, depth = self.terrain.overlaps(who, self.centre[who])
        crushed[hits.who] = (depth > CRUSH_DEPTH) & self.terrain.rows.wall[hits.row]
        return crushed

    def walk(self, distance: Floats) -> Ints:
        """Goes right by `distance`, up slopes and steps. Gives the row that stopped each."""
        stopper = np.full(len(distance), NOTHING)
        who = (np.abs(distance) > LEAST_MOVE).nonzero()[0]
        motion = distance[who] + 0j
        for _ in range(ROUNDS):
            if not len(who):
                break
            cast = self._advance(who, motion)
            left = motion.real * (1 - cast.time)
            slope = cast.normal.imag >= self.terrain.level[who]
            blocked = (cast.row != NOTHING) & ~slope
            stood = (blocked & (self.ground[who] != NOTHING)).nonzero()[0]
            if len(stood):
                blocked[stood] = ~self._climb(who[stood], left[stood])
            stopper[who[blocked]] = cast.row[blocked]
            self.hits.append(cast.hits.of(who[blocked]))
            who, left, normal = who[slope], left[slope], cast.normal[slope]
            motion = left * (1 - 1j * normal.real / normal.imag)
        return stopper

    def fall(self, distance: Floats, reach: Floats) -> Mask:
        """Goes down by `distance`, or on to ground within `reach`. Tells which were stopped."""
        before = self.ground
        self.ground = np.full(len(distance), NOTHING)
        stopped = np.zeros(len(distance), dtype=bool)
        who, motion = np.arange(len(distance)), distance * 1j
        probe = np.where(np.abs(reach) > np.abs(distance), reach, distance) * 1j
        for _ in range(ROUNDS):
            cast = self.terrain.cast(who, self.centre[who], probe)
            free = probe * cast.time
            flat = np.abs(cast.normal.imag) >= self.terrain.level[who]
            met = flat | ((cast.row != NOTHING) & (np.abs(free) <= np.abs(motion)))
            self.centre[who] += np.where(met, free, motion)
            hits = cast.hits.of(who[met])
            self.hits.append(hits)
            stopped[who[flat]] = True
            self._stand(who, cast, flat, before)
            sliding = met & ~flat
            if not sliding.any():
                return stopped
            left, normal = (motion - free)[sliding], cast.normal[sliding]
            motion = left - normal * dot(left, normal)
            # Sliding along one steep face into another turns the move around: it is wedged.
            wedged = sliding.copy()
            wedged[sliding] = (motion.imag * distance[who[sliding]] <= 0) | (
                (normal.real * left.real > 0) & (np.abs(free[sliding]) < LEAST_MOVE)
            )
            stopped[who[wedged]] = True
            self._stand(who, cast, wedged, before)
            who, motion = who[sliding & ~wedged], motion[~wedged[sliding]]
            probe = motion
        return stopped

    def _stand(self, who: Ints, cast: Cast, which: Mask, before: Ints) -> None:
        which = which & (cast.normal.imag > 0)
        self.ground[who[which]] = cast.row[which]
        # Across two platforms it keeps to the one that it was on.
        hits = cast.hits
        same = (hits.row == before[hits.who]) & (hits.normal.imag >= self.terrain.level[hits.who])
        self.ground[hits.who[same]] = hits.row[same]

    def _climb(self, who: Ints, distance: Floats) -> Mask:
        """Tries up, across and down again. Tells which got on to a step that way."""
        lift = -1j * self.step_height[who]
        lift *= self.terrain.cast(who, self.centre[who], lift).time
        across = distance * self.terrain.cast(who, self.centre[who] + lift, distance + 0j).time
        climbed: Mask = np.abs(across) > LEAST_MOVE
        if climbed.any():
            above = self.centre[who] + lift + across
            landing = self.terrain.cast(who, above, -lift)
            climbed &= landing.normal.imag >= self.terrain.level[who]
            self.centre[who[climbed]] = (above - lift * landing.time)[climbed]
        return climbed

    def _slide(self, who: Ints, motion: Vectors, skip: Ints) -> None:
        for _ in range(ROUNDS):
            going = np.abs(motion) > LEAST_MOVE
            who, motion, skip = who[going], motion[going], skip[going]
            if not len(who):
                return
            cast = self._advance(who, motion, skip)
            self.hits.append(cast.hits)
            motion = motion * (1 - cast.time)
            motion -= cast.normal * dot(motion, cast.normal)

    def _advance(self, who: Ints, motion: Vectors, skip: Ints | None = None) -> Cast:
        cast = self.terrain.cast(who, self.centre[who], motion, skip)
        self.centre[who] += motion * cast.time
        return cast
