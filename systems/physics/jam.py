"""Bodies that keep hitting each other after a step's rounds have run out."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, dot, unit
from ecs_hyperview.systems.bodies import BodyTable
from ecs_hyperview.systems.physics.timeline import Legs

_CALMING = 4.0
"""A held, inelastic body loses up to this many steps of its pull in speed."""


class Jam:
    """Groups that move as one lump for the rest of the step, so no member meets another.

    A free lump moves with its centre of mass. One that meets a wall moves with that wall, and
    stands still if it meets another.
    """

    def __init__(self, bodies: BodyTable, legs: Legs) -> None:
        self._bodies, self._legs = bodies, legs
        count = len(bodies.wall)
        self._group = np.arange(count)
        self._walls_met = np.zeros(count, dtype=np.int64)
        self._wall_move = np.zeros(count, dtype=complex)

    def grow(self, a: Ints, b: Ints, time: Floats) -> tuple[Ints, Floats]:
        """Joins the pairs that touch. Returns the members of their groups, and when they lump."""
        wall, count = self._bodies.wall, len(self._group)
        a, b = np.where(wall[a], b, a), np.where(wall[a], a, b)
        free = ~wall[b]
        self._join(a[free], b[free])
        group = self._group
        met, move = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=complex)
        np.maximum.at(met, group, self._walls_met)
        anchored = self._walls_met.nonzero()[0]
        move[group[anchored]] = self._wall_move[anchored]
        move[group[a[~free]]] = self._legs.move[b[~free]]
        met[group[a[~free]]] += 1
        self._walls_met, self._wall_move = met[group], (move * (met == 1))[group]
        soonest = self.soonest(a, time)
        rows = (soonest <= 1).nonzero()[0]
        return rows, soonest[rows]

    def soonest(self, rows: Ints, time: Floats) -> Floats:
        """For every body, the least of the times given for members of its group."""
        least = np.full(len(self._group), np.inf)
        np.minimum.at(least, self._group[rows], time)
        return least[self._group]

    def motion(self, rows: Ints) -> tuple[Vectors, Mask]:
        """How these members move, and whether they stand still for good."""
        group, mass = self._group[rows], 1 / self._bodies.inverse_mass[rows]
        momentum = np.zeros(len(self._group), dtype=complex)
        np.add.at(momentum, group, mass * self._legs.velocity[rows])
        together = momentum[group] / np.bincount(group, mass)[group]
        met = self._walls_met[rows]
        return np.where(met > 0, self._wall_move[rows], together), met > 1

    def relieved(self) -> Vectors:
        """Every velocity, less what a wall took up of the pull on the bodies that it holds."""
        velocity, pull = self._legs.velocity, self._bodies.pull * (self._walls_met > 0)
        slip, weight = velocity - self._wall_move, np.abs(pull)
        # The impacts that there was no time for would have calmed an inelastic heap.
        calms = self._bodies.restitution < 1
        against = unit(np.where(calms, slip, pull))
        taken: Floats = dot(slip, against).clip(0, np.where(calms, _CALMING * weight, weight))
        return velocity - against * taken

    def _join(self, a: Ints, b: Ints) -> None:
        group = self._group
        while (group[a] != group[b]).any():
            np.minimum.at(group, np.maximum(group[a], group[b]), np.minimum(group[a], group[b]))
            while (group != group[group]).any():
                group[:] = group[group]
