"""Pushing apart bodies that spin, spawning or a teleport left overlapping."""

from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Ints, Vectors, among, distinct, dot
from ecs_hyperview.geometry.overlap import Overlaps, penetrations
from ecs_hyperview.geometry.sweep import first_touch
from ecs_hyperview.systems.bodies import BodyTable, Impacts
from ecs_hyperview.systems.physics.neighbours import Neighbours

PASSES = 3
"""How often in a step bodies are pushed. What still overlaps then is pushed in the next."""


@dataclass(slots=True)
class Separation:
    """The outcome. Only places change, never velocities, so no energy is added."""

    shift: Vectors
    """How far each body was pushed."""
    found: Impacts
    """The pairs that overlapped."""
    stuck: Ints
    """The neighbour pairs that still do, in rising order."""
    stuck_normal: Vectors
    stuck_point: Vectors
    """From a's centre."""


def separate(bodies: BodyTable, centres: Vectors, near: Neighbours) -> Separation:
    """Finds the overlaps among neighbours and pushes them apart, never through a wall."""
    shift, found = np.zeros(len(centres), dtype=complex), []
    now, pairs = centres, (bodies.unsettled[near.a] | bodies.unsettled[near.b]).nonzero()[0]
    if not len(pairs):
        return Separation(shift, Impacts.join([]), pairs, shift[:0], shift[:0])
    for passes_left in range(1 if near.crowded else PASSES, -1, -1):
        bold = passes_left == 1 and not near.crowded
        overlaps = penetrations(bodies, near.a[pairs], near.b[pairs], now, bold)
        overlaps.pair = pairs[overlaps.pair]
        if not len(overlaps.pair) or not passes_left:
            break
        a, b, normal = near.a[overlaps.pair], near.b[overlaps.pair], overlaps.normal
        speed = np.maximum(dot(bodies.velocity[a] - bodies.velocity[b], normal), 0)
        found.append(Impacts(a, b, now[a] + overlaps.point, normal, speed, np.zeros(len(a))))
        rows = distinct(np.concatenate([a, b]))
        rows = rows[~bodies.wall[rows]]
        push = _pushes(bodies, a, b, overlaps)
        shift[rows] += _up_to_walls(bodies, near, now, rows, push, overlaps)
        now = centres + shift
        pairs = near.touching(rows)
        if near.crowded:
            # A crowd is too dear to test twice, and only its walls have to hold.
            pairs = pairs[bodies.wall[near.a[pairs]] | bodies.wall[near.b[pairs]]]
    return Separation(shift, Impacts.join(found), overlaps.pair, overlaps.normal, overlaps.point)


def _pushes(bodies: BodyTable, a: Ints, b: Ints, overlaps: Overlaps) -> Vectors:
    """Each body's way out: the lighter of a pair gives way more."""
    inverse_a, inverse_b = bodies.inverse_mass[a], bodies.inverse_mass[b]
    exits = overlaps.depth * overlaps.normal / (inverse_a + inverse_b)
    rows, steps = np.concatenate([a, b]), np.concatenate([-exits * inverse_a, exits * inverse_b])
    from_wall = bodies.wall[np.concatenate([b, a])]
    push = np.zeros(len(bodies.wall), dtype=complex)
    longest = np.zeros(len(push))
    np.add.at(push, rows[~from_wall], steps[~from_wall])
    np.maximum.at(longest, rows, np.abs(steps))
    # However many press on a body, it goes no farther than the hardest of them asks.
    push[rows] *= longest[rows] / np.maximum(np.abs(push[rows]), longest[rows] + 1e-300)
    if from_wall.any():
        # Tiles that all ask for the same way out get it once, and walls overrule bodies.
        rows, steps = rows[from_wall], steps[from_wall].view(float).reshape(-1, 2)
        most, least = np.zeros((2, len(push), 2))
        np.maximum.at(most, rows, steps)
        np.minimum.at(least, rows, steps)
        push[rows] = (most[rows] + least[rows]).view(complex)[:, 0]
    return push


def _up_to_walls(
    bodies: BodyTable,
    near: Neighbours,
    centres: Vectors,
    rows: Ints,
    push: Vectors,
    inside: Overlaps,
) -> Vectors:
    """How far these bodies get: up to the first wall in their way, then along it to the next."""
    done = np.zeros_like(push)
    for _ in range(2):
        start = centres + done
        near.cover(rows, start[rows], start[rows] + push[rows])
        pairs = near.touching(rows)
        pairs = pairs[bodies.wall[near.a[pairs]] | bodies.wall[near.b[pairs]]]
        pairs = pairs[~among(pairs, inside.pair)[0]]
        if not len(pairs):
            return (done + push)[rows]
        a, b = near.a[pairs], near.b[pairs]
        touches = first_touch(bodies, a, b, start[b] - start[a], push[a] - push[b])
        movers = np.where(bodies.wall[a], b, a)[touches.pair]
        share, normal = np.ones(len(push)), np.zeros_like(push)
        np.minimum.at(share, movers, touches.time)
        first = touches.time == share[movers]
        normal[movers[first]] = touches.normal[first]
        done += push * share
        push = (push - dot(push, normal) * normal) * (1 - share)
        if not len(movers):
            break
    return done[rows]
