"""Finding the contacts that no solver deals with: those of sensors, and of walls with walls."""

from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among, distinct, dot
from ecs_hyperview.geometry.broad import pairs_between, pairs_within, swept_boxes
from ecs_hyperview.geometry.overlap import hull_exits, overlap_points, share_area, suspects
from ecs_hyperview.geometry.sweep import first_touch
from ecs_hyperview.systems.bodies import BodyTable, Impacts, StepLog
from ecs_hyperview.systems.collision.contacts import Keys

MOST_PAIRS = 100_000
"""Besides ten for each entity, the most pairs whose overlap is tested in one step."""


@dataclass(slots=True)
class _Legs:
    """Straight stretches of motion: one a row, then one more for each bend in a path."""

    row: Ints
    start: Floats
    end: Floats
    """Shares of the step."""
    first: Vectors
    last: Vectors
    """The shape's centre at `start` and at `end`."""

    def at(self, legs: Ints, time: Floats) -> Vectors:
        share = (time - self.start[legs]) / (self.end[legs] - self.start[legs])
        return self.first[legs] + (self.last[legs] - self.first[legs]) * share


class Sensing:
    """Tests the pairs in which something changed, and remembers the answer for the rest."""

    def __init__(self) -> None:
        self.overlapping: Keys = np.zeros(0, dtype=complex)
        """The pairs that share area at the end of the step, sorted."""

    def update(self, rows: BodyTable, log: StepLog, touching: Keys) -> Impacts:
        """Renews `overlapping`. Returns what movers crossed, but for pairs already `touching`."""
        # Only these can be in a pair that no solver deals with, walls aside.
        loose = rows.solid & (~rows.physical | (rows.parent > 0) | (not log.solved))
        walls = rows.solid & rows.wall & ~loose
        if not (loose.any() or walls.any() or len(self.overlapping)):
            rows.tested_at[:] = np.nan
            return Impacts.join([])
        _, shift = log.movement(rows.entity)
        changed = (rows.position != rows.tested_at) | (shift != 0)
        rows.tested_at = rows.position.copy()
        kept = self.overlapping
        if len(kept):
            known, where = among(kept.view(float).astype(np.int64), rows.entity)
            if len(rows):
                known &= ~changed[where]
            self.overlapping = kept = kept[known[::2] & known[1::2]]
        if not (changed & (rows.solid if loose.any() else walls)).any():
            return Impacts.join([])

        legs = _legs(rows, shift, log)
        i, j = _candidates(rows, legs, changed, loose, walls, log)
        keys = distinct(legs.row[i] * len(rows) + legs.row[j])
        a, b = keys // len(rows), keys % len(rows)
        centres = rows.centre
        inside = _overlap(rows, a, b, centres)
        self.overlapping = np.sort(np.concatenate([kept, _keys(rows, a[inside], b[inside])]))

        # A mover may also have begun the step inside something, as a shot fired point-blank does.
        fresh = (shift[a] != shift[b]) & ~among(_keys(rows, a, b), touching)[0]
        a, b = a[fresh], b[fresh]
        began = _overlap(rows, a, b, centres - shift)
        at_start = describe(rows, a[began], b[began], centres - shift, shift)
        swept = among(legs.row[i] * len(rows) + legs.row[j], np.delete(keys[fresh], began))[0]
        bent = (i >= len(rows)) | (j >= len(rows))
        swept |= bent & ~among(_keys(rows, legs.row[i], legs.row[j]), touching)[0]
        return Impacts.join([at_start, _crossings(rows, legs, i[swept], j[swept])])


def describe(rows: BodyTable, a: Ints, b: Ints, centres: Vectors, shift: Vectors) -> Impacts:
    """The point, normal and speed of rows that overlap."""
    if not len(a):
        return Impacts.join([])
    apart = centres[b] - centres[a]
    normal = hull_exits(rows, a, b, apart).normal
    point = centres[a] + overlap_points(rows, a, b, apart)
    speed = np.maximum(dot(shift[a] - shift[b], normal), 0)
    return Impacts(rows.entity[a], rows.entity[b], point, normal, speed, np.zeros(len(a)))


def _keys(rows: BodyTable, a: Ints, b: Ints) -> Keys:
    return rows.entity[a] + 1j * rows.entity[b]


def _overlap(rows: BodyTable, a: Ints, b: Ints, centres: Vectors) -> Ints:
    pairs = suspects(rows, a, b, centres[b] - centres[a])
    return pairs[share_area(rows, a[pairs], b[pairs], centres)]


def _legs(rows: BodyTable, shift: Vectors, log: StepLog) -> _Legs:
    count, centres = len(rows), rows.centre
    legs = _Legs(np.arange(count), np.zeros(count), np.ones(count), centres - shift, centres)
    if log.bends is None or not count or not len((bends := log.bends()).entity):
        return legs
    known, row = among(bends.entity, rows.entity)
    order = known.nonzero()[0][np.lexsort((bends.time[known], row[known]))]
    row, time = row[order], bends.time[order]
    corner = centres[row] - bends.remaining[order]
    legs = _Legs(
        np.concatenate([legs.row, row]),
        np.concatenate([legs.start, time]),
        np.ones(count + len(row)),
        np.concatenate([legs.first, corner]),
        np.concatenate([centres, centres[row]]),
    )
    # Each bend ends the leg before it: the row's own, or that of the bend before.
    before = np.where(np.diff(row, prepend=-1) == 0, count + np.arange(len(row)) - 1, row)
    legs.end[before], legs.last[before] = time, corner
    return legs


def _candidates(
    rows: BodyTable, legs: _Legs, changed: Mask, loose: Mask, walls: Mask, log: StepLog
) -> tuple[Ints, Ints]:
    """Pairs of legs, the lower row first, that are near each other and ours to test."""
    boxes = swept_boxes(legs.first, legs.last, rows.half[legs.row])
    limit = MOST_PAIRS + 10 * len(rows)
    found = [(legs.row[:0], legs.row[:0])]

    def add(these: Mask, those: Mask | None) -> None:
        ours = these[legs.row].nonzero()[0]
        if those is None and len(ours) > 1:
            i, j, crowded = pairs_within(boxes[:, ours], 5 * limit)
            found.append((ours[i], ours[j]))
            log.crowded |= crowded
        elif those is not None and len(ours) and len(theirs := those[legs.row].nonzero()[0]):
            i, j = pairs_between(boxes[:, ours], boxes[:, theirs])
            found.append((ours[i], theirs[j]))

    moved = changed & loose
    # Shots that ignore each other are the usual crowd, and need not be paired at all.
    if np.bitwise_or.reduce(rows.flags[moved]) & np.bitwise_or.reduce(rows.mask[moved]):
        add(moved, None)
    add(moved, rows.solid & ~moved)
    add(changed & rows.solid & ~loose, loose & ~changed)
    add(changed & walls, None)
    add(changed & walls, walls & ~changed)
    i, j = map(np.concatenate, zip(*found, strict=True))
    i, j = np.where(legs.row[i] < legs.row[j], [i, j], [j, i])
    a, b = legs.row[i], legs.row[j]
    keep = (a != b) & rows.filters_match(a, b)
    if log.solved:
        both = rows.physical[a] & rows.physical[b]
        keep &= ~both | (rows.wall[a] & rows.wall[b]) | rows.related(a, b)
    stride = int(keep.sum()) // limit + 1
    log.crowded |= stride > 1
    return i[keep][::stride], j[keep][::stride]


def _crossings(rows: BodyTable, legs: _Legs, i: Ints, j: Ints) -> Impacts:
    """The first touches of pairs of legs, over the time that they share."""
    start, end = np.maximum(legs.start[i], legs.start[j]), np.minimum(legs.end[i], legs.end[j])
    shared = (end > start).nonzero()[0]
    if not len(shared):
        return Impacts.join([])
    i, j, start, end = i[shared], j[shared], start[shared], end[shared]
    first, other = legs.at(i, start), legs.at(j, start)
    travel = legs.at(i, end) - first
    motion = travel - (legs.at(j, end) - other)
    touches = first_touch(rows, legs.row[i], legs.row[j], other - first, motion)
    hit = touches.pair
    return Impacts(
        rows.entity[legs.row[i[hit]]],
        rows.entity[legs.row[j[hit]]],
        first[hit] + travel[hit] * touches.time + touches.point,
        touches.normal,
        dot(motion[hit], touches.normal) / (end - start)[hit],
        np.zeros(len(hit)),
        start[hit] + touches.time * (end - start)[hit],
    )
