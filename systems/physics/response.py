"""What an impact does to two velocities."""

from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, dot
from ecs_hyperview.geometry.sweep import LEAST_CLOSING
from ecs_hyperview.systems.bodies import RESTING_STEPS, BodyTable
from ecs_hyperview.systems.physics.timeline import Legs

_ON_TOP = 0.3
"""A load counts as on top of a body if the cosine between normal and pull is above this."""


@dataclass(slots=True)
class Outcome:
    """The two sides of n impacts, each of shape (2, n), and the impacts, each of shape (n,)."""

    velocity: Vectors
    rest_normal: Vectors
    rest_speed: Floats
    speed: Floats
    energy: Floats


def respond(bodies: BodyTable, legs: Legs, rows: Ints, normal: Vectors, time: Floats) -> Outcome:
    """Solves impacts between `rows[0]` and `rows[1]`, with normals from the first to the second."""
    into = np.array([normal, -normal])
    velocity, inverse = legs.velocity[rows], bodies.inverse_mass[rows]
    rest_normal, rest_speed = legs.rest_normal[rows], legs.rest_speed[rows]
    speed = closing = np.maximum(dot(velocity[0] - velocity[1], normal), 0)
    energy = 0.5 * speed**2 / (inverse[0] + inverse[1])
    restitution = bodies.restitution[rows].min(axis=0)

    stops = bodies.stops[rows]
    if stops.any():
        velocity, inverse = velocity * ~stops, inverse * ~stops
        closing = np.maximum(dot(velocity[0] - velocity[1], normal), 0)
    parting = restitution * closing

    pull, settles = bodies.pull[rows], np.zeros(rows.shape, dtype=bool)
    if pull.any():
        weight = dot(pull, into)
        resting = speed <= RESTING_STEPS * np.abs(weight).max(axis=0)
        energy = energy * ~resting
        # What rests on the ground is ground to a load that settles on it, so a stack is solved
        # exactly, one level a round.
        bears = (
            (rest_normal != 0) & (weight < -_ON_TOP * np.abs(pull)) & resting & (restitution < 1)
        )
        inverse = inverse * ~(bears & (inverse[::-1] > 0) & ~bears[::-1])
        # A support takes up the part of the pull that points into it.
        free_pull = pull - np.maximum(dot(pull, rest_normal), 0) * rest_normal
        pressing = (dot(free_pull, into) * (inverse > 0)).sum(axis=0)
        # The step's velocity holds at its middle. Bouncing with the one at the moment of impact
        # keeps a ball's height from drifting, so that below restitution 1 it always comes down.
        parting = np.maximum(parting + (1 + restitution) * pressing * (time - 0.5), 0)
        slow = closing <= RESTING_STEPS * pressing
        parting *= ~(slow & (restitution < 1)) & (restitution > 0) & (closing > 0)
        settles = (inverse > 0) & (inverse[::-1] == 0) & (parting == 0)

    total = inverse[0] + inverse[1]
    velocity = velocity - into * ((closing + parting) * (inverse / np.where(total > 0, total, 1)))
    if settles.any():
        support_speed = dot(velocity[::-1], into)
        velocity = _wedge(velocity, settles, into, support_speed, rest_normal, rest_speed)
        rest_normal = np.where(settles, into, rest_normal)
        rest_speed = np.where(settles, support_speed, rest_speed)
    return Outcome(velocity, rest_normal, rest_speed, speed, energy)


def _wedge(
    velocity: Vectors, settles: Mask, normal: Vectors, speed: Floats, other: Vectors, pace: Floats
) -> Vectors:
    """A body that slides off one support into another is held by both, and moves as they do."""
    sine = (normal.conj() * other).imag
    wedged = settles & (dot(velocity, other) > pace + LEAST_CLOSING) & (np.abs(sine) > 1e-6)
    both = 1j * (pace * normal - speed * other) / np.where(wedged, sine, 1)
    return np.where(wedged, both, velocity)
