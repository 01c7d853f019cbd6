"""The exact moment at which two sliding shapes first touch."""

from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import (
    Floats,
    Ints,
    Mask,
    Vectors,
    batches,
    distance_to_segment,
    dot,
    least_of_each,
    owners_of,
    spread,
    starts_of,
    unit,
)
from ecs_hyperview.geometry.shapes import Solids

TOUCH = 4e-6
"""Pixels. Points this near to each other are at the same place."""
SINK = 5e-7
"""Pixels. A motion that ends less deep than this has not hit, so side by side is not a contact."""
LEAST_CLOSING = 1e-9
"""Pixels per step. Anything slower is rounding error."""
PARALLEL = 1e-9
"""Radians. Edges that differ by less are parallel."""
BATCH = 1_000_000
"""The most vertex and edge pairs that are held in memory at once."""
_WORTH_CULLING = 3000
"""Vertex and edge pairs."""
_WORTH_BOXES = 400
"""Vertices, besides the ten a pair that are normally left."""


@dataclass(slots=True)
class Touches:
    """The first touch of those pairs that have one."""

    pair: Ints
    """Which of the pairs that were asked about, in rising order."""
    time: Floats
    """The share of the motion that is done by then, from 0 to 1."""
    normal: Vectors
    """From a to b."""
    point: Vectors
    """From a's centre."""
    corner: Mask
    """Whether a corner met a corner, so that the normal was a choice."""


NO_TOUCHES = Touches(*(np.zeros(0, kind) for kind in (np.int64, float, complex, complex, bool)))


@dataclass(slots=True)
class Corners:
    """Chosen vertices of the shapes in some pairs, each with the edge that follows it.

    The sides of n pairs are numbered 0 to n - 1 for each a, and n to 2n - 1 for each b.
    """

    side: Ints
    row: Ints
    index: Ints
    """In the pool."""
    start: Vectors
    """From the shape's centre."""
    edge: Vectors

    @classmethod
    def of(cls, solids: Solids, rows: Ints, side: Ints, index: Ints) -> "Corners":
        row, pool = rows[side], solids.pool
        u, v, following = solids.u[row], solids.v[row], index + pool.next[index]
        start = u * pool.x[index] + v * pool.y[index]
        return cls(side, row, index, start, u * pool.x[following] + v * pool.y[following] - start)

    def inside(self, middle: Vectors, half: Vectors) -> tuple[Mask, Mask]:
        """Whether each vertex, and the box of each edge, reaches the box given for its side."""
        offset, half = self.start - middle[self.side], half[self.side]
        vertex = (np.abs(offset.real) <= half.real) & (np.abs(offset.imag) <= half.imag)
        reach = self.edge * 0.5
        offset += reach
        edge = (np.abs(offset.real) <= half.real + np.abs(reach.real)) & (
            np.abs(offset.imag) <= half.imag + np.abs(reach.imag)
        )
        return vertex, edge

    def normals(self, solids: Solids) -> Vectors:
        """The outward unit normal of each edge."""
        normals: Vectors = unit(self.edge) * (solids.side[self.row] * -1j)
        return normals

    def opposite(self, vertices: Ints, edges: Ints, pairs: int) -> tuple[Ints, Ints]:
        """Joins each of these vertices with each of these edges on the other side of its pair."""
        counts = np.bincount(self.side[edges], minlength=2 * pairs)
        other = self.side[vertices] - pairs  # A negative index wraps around to the b sides.
        each = counts[other]
        return vertices.repeat(each), edges[spread(starts_of(counts)[other], each)]

    def arms(self, solids: Solids, which: Ints, index: Ints) -> tuple[Vectors, Vectors, Mask]:
        """Unit vectors from vertices to both their neighbours, and whether each is convex."""
        row, pool = self.row[which], solids.pool
        points = solids.at(
            row, np.array([index + pool.previous[index], index + pool.next[index], index])
        )
        back, ahead = unit(points[:2] - points[2])
        return back, ahead, (back * ahead.conj()).imag * solids.side[row] >= -PARALLEL


def first_touch(solids: Solids, a: Ints, b: Ints, apart: Vectors, motion: Vectors) -> Touches:
    """Where each shape a, moving by `motion` relative to b, first runs into it.

    `apart` leads from a's centre to b's at the start. Grazing along a face is not a touch.
    """
    close = distance_to_segment(apart, motion) <= solids.radius[a] + solids.radius[b]
    pairs = (close & (motion != 0)).nonzero()[0]
    if not len(pairs):
        return NO_TOUCHES
    found = []
    for batch in batches(solids.count[a[pairs]] * solids.count[b[pairs]], BATCH):
        some = pairs[batch]
        if touches := _touch(solids, a[some], b[some], apart[some], motion[some]):
            touches.pair = some[touches.pair]
            found.append(touches)
    if len(found) < 2:
        return found[0] if found else NO_TOUCHES
    return Touches(
        *(np.concatenate([getattr(t, n) for t in found]) for n in Touches.__match_args__)
    )


def _touch(solids: Solids, a: Ints, b: Ints, apart: Vectors, motion: Vectors) -> Touches | None:
    pairs = len(a)
    rows = np.concatenate([a, b])
    toward, moves = np.concatenate([apart, -apart]), np.concatenate([motion, -motion])
    # Each cull is skipped where it would cost more than the tests that it saves.
    if solids.count[a] @ solids.count[b] > _WORTH_CULLING:
        side, index = _reachable(solids, rows, toward, moves)
    else:
        side, index = solids.vertices(rows)
    corners = Corners.of(solids, rows, side, index)
    # Each edge sees the other shape's vertices come at it. Turn their motion into its own frame.
    facing = corners.normals(solids).conj()
    approach = moves[side] * facing
    edges = approach.real > (LEAST_CLOSING + 1e-12 * np.abs(moves))[side]
    vertices = np.arange(len(side))
    if len(side) > _WORTH_BOXES + 10 * pairs:
        half = solids.half[np.concatenate([b, a])] + np.abs(moves.view(float)).view(complex) / 2
        near_vertex, near_edge = corners.inside(toward - moves / 2, half + TOUCH * (1 + 1j))
        vertices, edges = vertices[near_vertex], edges & near_edge
    v, e = corners.opposite(vertices, edges.nonzero()[0], pairs)
    middles = corners.start + corners.edge / 2 - toward[corners.side]
    offset = (corners.start[v] - middles[e]) * facing[e]
    keep = ((offset.real >= -TOUCH) & (offset.real < approach.real[e] - SINK)).nonzero()[0]
    if not len(keep):
        return None
    v, e, offset = v[keep], e[keep], offset[keep]
    closing = approach.real[e]
    time = np.maximum(offset.real, 0) / closing
    along = offset.imag - approach.imag[e] * time
    beyond = np.abs(along) - np.abs(corners.edge[e]) / 2
    # A vertex that slides over a shallow bend meets the next edge's line before its start, by a
    # hair. It hits where it comes level with that edge, if it is then no more than a hair behind.
    inward = np.maximum(approach.imag[e] * np.sign(along), LEAST_CLOSING)
    time += np.maximum(beyond - TOUCH, 0) / inward
    keep = ((time <= 1) & (closing * time - offset.real <= TOUCH)).nonzero()[0]
    if not len(keep):
        return None
    v, e, time, closing, along = v[keep], e[keep], time[keep], closing[keep], along[keep]

    # A vertex leads only if both its edges stay on the outer side of the face that it meets.
    back, ahead, convex = corners.arms(solids, v, corners.index[v])
    lean = np.minimum((back * facing[e]).real, (ahead * facing[e]).real)
    real = convex & (lean >= -PARALLEL)
    corner = np.zeros(len(v), dtype=bool)
    ends = (real & (beyond[keep] >= -TOUCH)).nonzero()[0]
    if len(ends):
        edge = e[ends]
        index = corners.index[edge]
        index = index + solids.pool.next[index] * (along[ends] * solids.side[corners.row[edge]] > 0)
        grazes, corner[ends] = _corner_on_corner(
            (back[ends], ahead[ends]),
            corners.arms(solids, edge, index),
            facing[edge].conj(),
            moves[corners.side[v[ends]]],
        )
        real[ends] = ~grazes
    keep = real.nonzero()[0]
    if not len(keep):
        return None
    v, e, time, corner = v[keep], e[keep], time[keep], corner[keep]

    pair, from_b = side[v] % pairs, side[v] >= pairs
    point = corners.start[v] + from_b * (apart[pair] - motion[pair] * time)
    normal = facing[e].conj() * np.where(from_b, 1, -1)
    if np.bincount(pair).max() == 1:
        best = pair.argsort()
        return Touches(pair[best], time[best], normal[best], point[best], corner[best])
    soonest = np.full(pairs, np.inf)
    np.minimum.at(soonest, pair, time)
    length = np.abs(motion[pair])
    tied = (time - soonest[pair]) * length <= TOUCH
    # Of the hits at the first moment, a face goes before a corner, then the most opposed one.
    best = least_of_each(pair, ~tied * 4 + corner * 2 - closing[keep] / length)
    flush = tied & (lean[keep] <= PARALLEL)
    if flush.any():
        # Faces that lie flat on each other meet in the middle of what they share.
        totals, counts = np.zeros(pairs, dtype=complex), np.bincount(pair[flush], minlength=pairs)
        np.add.at(totals, pair[flush], point[flush])
        point[flush] = totals[pair[flush]] / counts[pair[flush]]
    return Touches(pair[best], soonest[pair[best]], normal[best], point[best], corner[best])


def _reachable(solids: Solids, rows: Ints, toward: Vectors, moves: Vectors) -> tuple[Ints, Ints]:
    """The side and pool index of each edge that stands far enough toward the other shape."""
    axes = unit(toward)
    lengths, index, counts = solids.project(rows, axes)
    reach = np.maximum.reduceat(lengths, starts_of(counts))
    pairs = len(rows) // 2
    least = np.abs(toward) - np.maximum(dot(moves, axes), 0) - TOUCH
    least[:pairs] -= reach[pairs:]
    least[pairs:] -= reach[:pairs]
    near = (lengths >= least.repeat(counts)).nonzero()[0]
    chosen = np.zeros(len(index), dtype=bool)
    chosen[near] = chosen[near + solids.pool.previous[index[near]]] = True
    near = chosen.nonzero()[0]
    return owners_of(counts)[near], index[near]


def _corner_on_corner(
    moving: tuple[Vectors, Vectors],
    still: tuple[Vectors, Vectors, Mask],
    normal: Vectors,
    motion: Vectors,
) -> tuple[Mask, Mask]:
    """Whether a corner only grazes the corner that it meets, and whether the normal is a choice.

    A line along one of their four edges may separate the two. If the motion does not cross such
    a line, they pass each other; that is how a box slides over the seam between two tiles.
    """
    lines = np.array([*moving, *still[:2]]) * 1j
    lines = np.concatenate([lines, -lines]).conj()
    separates = (
        (np.minimum((moving[0] * lines).real, (moving[1] * lines).real) >= -PARALLEL)
        & (np.maximum((still[0] * lines).real, (still[1] * lines).real) <= PARALLEL)
        & (np.abs((normal * lines).imag) > PARALLEL)
        & still[2]
    )
    grazes = separates & ((motion * lines).real >= -2 * SINK)
    return np.asarray(grazes.any(axis=0)), np.asarray(separates.any(axis=0))
