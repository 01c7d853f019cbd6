"""The bodies in Box2D that can move."""

from bisect import bisect_left
from typing import Any

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.geometry.arrays import Ints, among, dot
from ecs_hyperview.kernel.physics.box2d.exchange import (
    MOTION,
    PUSHED,
    MotionExchange,
    roles_unchanged,
)
from ecs_hyperview.kernel.physics.box2d.guard import WallGuard
from ecs_hyperview.kernel.physics.box2d.halting import move_to_impact
from ecs_hyperview.systems.bodies import BodyTable, Impacts


class Movers:
    """What stays true of them until a body in Box2D, or a row of the table, comes or changes."""

    def __init__(self, known: Any, rows_of_members: Ints, rows: BodyTable, guard: WallGuard):
        """`known` is `SpaceBodies.known()`."""
        self.rows_of_members = rows_of_members
        self.crowded = bool(known["waits"].any())
        live = (~known["static"] & ~known["waits"]).nonzero()[0]
        row, dynamic = rows_of_members[live], known["dynamic"][live]
        self.entities: list[int] = rows.entity[row].tolist()
        self.dynamic_rows: Ints = row[dynamic]
        self._live = _run(live)
        self._records = known.view(float).reshape(-1, known.itemsize // 8)
        self._known = self._records[:, :MOTION]
        self._roles = np.column_stack([known[name] for name in ("static", "dynamic", "led")])
        cores = known["core"][live].view(float)
        self.exchange = MotionExchange(rows.store, guard, row, dynamic, self._known[live], cores)
        self._give = rows.inverse_mass[row] * (dynamic & ~rows.stops[row])
        """Each one's inverse mass. A STOP body is a wall to its partner."""
        self._stops, self._restitution = rows.stops[row] & dynamic, rows.restitution[row]
        self.any_stops = bool(self._stops.any())

    def roles_unchanged(self, rows: BodyTable) -> bool:
        """Whether all the bodies in Box2D, static ones too, can go on in the roles they have."""
        return roles_unchanged(rows.store, self.rows_of_members, self._records, self._roles)

    def motion(self, entity: int) -> tuple[complex, float]:
        """An entity's velocity and spin as the step began, which are 0 if it cannot move."""
        i = bisect_left(self.entities, entity)
        if self.entities[i : i + 1] != [entity]:
            return 0j, 0.0
        _, _, vx, vy, _, spin = self.exchange.start[i].tolist()
        return complex(vx, vy), spin

    def remember(self) -> None:
        """Keeps the motions that Box2D has, for when the set of movers changes."""
        self._known[self._live] = self.exchange.known

    def halt(self, met: Impacts) -> None:
        """Halts each STOP body that was pushed, and turns its partners back as a wall would."""
        entity, stops = np.array(self.entities, np.int64), self._stops
        start, end = self.exchange.start, self.exchange.end
        before, after = start.view(complex)[:, 1], end.view(complex)[:, 1]
        (moves_a, a), (moves_b, b) = among(met.a, entity), among(met.b, entity)
        pushed = stops & (hvmath.hypot(*self.exchange.push.T) > PUSHED)
        touches: dict[int, list[tuple[float, float, float]]] = {}
        for here, ours, there, theirs in ((moves_a, a, moves_b, b), (moves_b, b, moves_a, a)):
            halts = here & pushed[ours]
            free = there & (self._give[theirs] > 0)
            for i in (halts & free & (met.speed > 0)).nonzero()[0].tolist():
                other, toward = theirs[i], met.normal[i] * (-1 if ours is a else 1)
                was, now = ((v[other] / toward).real for v in (before, after))
                wanted = -self._restitution[other] * was if was > 0 else was
                after[other] += (wanted - now) * toward
            partners = (met.b if ours is a else met.a)[halts].tolist()
            for i, partner in zip(ours[halts].tolist(), partners, strict=True):
                touch = move_to_impact(self.exchange, self.entities[i], partner)
                touches.setdefault(i, []).append(touch)
        for i, found in touches.items():
            end[i] = start[i] * _PLACE_ALONE
            end[i, :2] += min(found)[1:]

    def kick(self, met: Impacts, speeds: dict[int, float]) -> None:
        """Makes each pair with a bumper in it part at that bumper's speed or more."""
        bumpers, entity = np.array(sorted(speeds), np.int64), np.array(self.entities, np.int64)
        after, done = self.exchange.end.view(complex)[:, 1], set()
        for i in (among(met.a, bumpers)[0] | among(met.b, bumpers)[0]).nonzero()[0].tolist():
            if (pair := (int(met.a[i]), int(met.b[i]))) in done:
                continue
            done.add(pair)
            moves, ends = among(np.array(pair), entity)
            ends, ways = ends[moves], (met.normal[i] * np.array([-1, 1]))[moves]
            lack = max(speeds.get(end, 0) for end in pair) - dot(after[ends], ways).sum()
            if lack > 0 and (give := self._give[ends]).any():
                after[ends] += lack * ways * give / give.sum()


_PLACE_ALONE = np.array([1, 1, 0, 0, 1, 0])
"""Times a motion, it leaves the place and the angle."""


def _run(indices: Ints) -> Ints | slice:
    """Sorted indices as a slice if they have no gaps, since that copies nothing."""
    if len(indices) and indices[-1] - indices[0] == len(indices) - 1:
        return slice(int(indices[0]), int(indices[-1]) + 1)
    return indices
