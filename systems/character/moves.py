"""One step of every character: carried, pushed free, across, then up or down."""

from dataclasses import dataclass, field

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, dot, vectors
from ecs_hyperview.systems.character.obstacles import NOTHING, Cast, Hits, Obstacles

ROUNDS = 4
"""The most faces that one move slides along. What is left of the move after them is dropped."""
LEAST_MOVE = 1e-6
"""Pixels. A shorter move is not made."""
CRUSH_DEPTH = 1.0
"""Pixels. A character that stays this far inside a wall is crushed."""


@dataclass(slots=True)
class Moves:
    """Moves characters by swept moves alone, so that none can pass through a wall."""

    obstacles: Obstacles
    centre: Vectors
    step_height: Floats
    ground: Ints
    """The row that each stands on, or NOTHING."""
    hits: list[Hits] = field(default_factory=list)
    """Everything that was met on the way."""

    def ride(self, carry: Vectors, moving: Mask) -> None:
        """Goes along with the ground, and gives way to the `moving` rows."""
        everyone = who = np.arange(len(carry))
        start, pushed = self.centre.copy(), carry.copy()
        for _ in range(ROUNDS if moving.any() else 0):
            hits, push = self.obstacles.shoves(who, start[who], pushed[who], moving)
            who = hits.who
            if not len(who):
                break
            pushed[who] += push
            self.hits.append(hits)
        # The ground has moved already, so it is ignored while catching up, but not in a push.
        self._slide(everyone, carry, self.ground)
        rest = np.where(pushed != carry, start + pushed - self.centre, 0)
        self._slide(everyone, rest, np.full(len(rest), NOTHING))

    def get_free(self) -> Mask:
        """Leaves whatever it is inside, and tells which characters a wall leaves no room."""
        who = np.arange(len(self.centre))
        crushed = np.zeros(len(who), dtype=bool)
        for _ in range(ROUNDS):
            hits, depth = self.obstacles.overlaps(who, self.centre[who])
            who = hits.who
            if not len(who):
                return crushed
            self.hits.append(hits)
            self._slide(who, -hits.normal * depth, hits.row)
        hits, depth = self.obstacles.overlaps(who, self.centre[who])
        crushed[hits.who] = (depth > CRUSH_DEPTH) & self.obstacles.rows.wall[hits.row]
        return crushed

    def walk(self, distance: Floats) -> Ints:
        """Goes right by `distance`, up slopes and steps. Gives the row that stopped each."""
        stopper = np.full(len(distance), NOTHING)
        who = (np.abs(distance) > LEAST_MOVE).nonzero()[0]
        motion = distance[who].astype(complex)
        for _ in range(ROUNDS):
            if not len(who):
                break
            cast = self._advance(who, motion)
            left = motion.real * (1 - cast.time)
            slope = cast.normal.imag >= self.obstacles.level[who]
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
        stopped, below = np.zeros(len(distance), dtype=bool), np.full(len(distance), NOTHING)
        who, motion = np.arange(len(distance)), distance * 1j
        probe = np.where(reach > np.abs(distance), reach, distance) * 1j
        for _ in range(ROUNDS):
            cast = self.obstacles.cast(who, self.centre[who], probe)
            free = probe * cast.time
            flat = np.abs(cast.normal.imag) >= self.obstacles.level[who]
            met = flat | ((cast.row != NOTHING) & (np.abs(free) <= np.abs(motion)))
            self.centre[who] += np.where(met, free, motion)
            self.hits.append(hits := cast.hits.of(who[met]))
            holds = met & (cast.normal.imag > 0)
            below[who[holds]] = cast.row[holds]
            # Across two platforms it keeps to the one that it was on.
            same = (hits.row == self.ground[hits.who]) & (hits.normal.imag > 0)
            below[hits.who[same]] = hits.row[same]

            # Sliding off one steep face into another that faces it, it is wedged, and may jump.
            left = motion - free
            wedged = met & (cast.normal.real * left.real > 0)
            stopped[who[flat | wedged]] = True
            slides = met & ~flat & ~wedged
            if not slides.any():
                break
            who, left, normal = who[slides], left[slides], cast.normal[slides]
            probe = motion = left - normal * dot(left, normal)
        self.ground = np.where(stopped & (distance >= 0), below, NOTHING)
        return stopped

    def _climb(self, who: Ints, distance: Floats) -> Mask:
        """Tries up, across and down again. Tells which got on to a step that way."""
        zero = np.zeros(len(who))
        lift, across = vectors(zero, -self.step_height[who]), vectors(distance, zero)
        lift *= self.obstacles.cast(who, self.centre[who], lift).time
        across *= self.obstacles.cast(who, self.centre[who] + lift, across).time
        climbed: Mask = np.abs(across) > LEAST_MOVE
        if climbed.any():
            above = self.centre[who] + lift + across
            landing = self.obstacles.cast(who, above, -lift)
            climbed &= landing.normal.imag >= self.obstacles.level[who]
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
        cast = self.obstacles.cast(who, self.centre[who], motion, skip)
        self.centre[who] += motion * cast.time
        return cast
