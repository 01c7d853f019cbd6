"""From Box2D's events about shapes to the pairs of entities that touch.

Box2D begins a contact for shapes that are merely within 0.64 px. Such a pair is *near*, and
becomes *held* once it overlaps, hits, or is pushed apart. A *touch* is the tuple
`(a, b, point, normal, amount)`, and a pair's key is `(a, b)`, with `a < b`.
"""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import cclass, cfunc, doubles_of, whole
from ecs_hyperview.kernel.physics.box2d.exchange import AT_VX, AT_VY, MOTION, MotionExchange
from ecs_hyperview.kernel.physics.contacts.hits import HitList
from ecs_hyperview.kernel.physics.contacts.pairs import ContactPairs

_SURE_OVERLAP = 0.01
"""Pixels. Shallower than this is rounding."""
_SURE_PUSH = 1e-4
"""Pixels per step. A smaller change of velocity is rounding."""
_ONE_FACE = 0.999
"""Normals whose cosine is above this belong to one face."""


@final
@cclass
class Box2DPairs:
    """The pairs of one Box2D world."""

    held: NDArray[np.float64]
    """(n, 2), sorted."""
    impacts: HitList
    """The latest step's, and what else is news."""
    _shape_pairs: dict[Any, int]
    _near: dict[Any, Any]
    _held: dict[Any, Any]
    _struck: list[Any]

    def __init__(self) -> None:
        self.held, self.impacts = np.zeros((0, 2)), HitList()
        self._shape_pairs, self._near, self._held, self._struck = {}, {}, {}, []

    def resting(self) -> NDArray[np.float64]:
        """Every held pair, as a hit of no speed."""
        hits: HitList = HitList()
        for touch in self._held.values():
            _add_touch(hits, touch, 0.0, 0.0)
        return hits.table

    def update(
        self, events: Any, movers: MotionExchange, contact_pairs: ContactPairs, resting_speed: float
    ) -> None:
        """Takes a step's touches that neared, keys that parted, and touches that hit."""
        # A pair that was hit must be heard to rest, or its next hit would count as pressing on.
        quiet = self._struck + self._unannounced(contact_pairs)
        neared = self._count_in(events.neared)
        ended = self._count_out(events.parted)
        hits = _hardest_hits(events.hits, neared)
        begun = [
            key
            for key, touch in self._near.items()
            if key in hits or self._is_sure(touch, key in neared, movers, contact_pairs)
        ]
        for key in begun:
            self._held[key] = self._near.pop(key)
        if begun or ended:
            self._edit_held([(key, True) for key in begun] + [(key, False) for key in ended])
        gentle = [key for key in begun if key not in hits]
        self._struck = [*hits, *gentle]
        self.impacts.count = 0
        for key in gentle:
            touch = self._held[key]
            self._charge(touch, _closing_speed(touch, movers), movers, resting_speed)
        for touch in hits.values():
            self._charge(touch, touch[4], movers, resting_speed)
        for key in quiet:
            if key in self._held:
                _add_touch(self.impacts, self._held[key], 0.0, 0.0)

    @cfunc
    def _unannounced(self, contact_pairs: ContactPairs) -> list[Any]:
        pair = doubles_of(self.held)
        count: int = len(self.held)
        keys = []
        for i in range(count):
            if contact_pairs.find(pair[2 * i], pair[2 * i + 1]) < 0:
                keys.append((whole(pair[2 * i]), whole(pair[2 * i + 1])))
        return keys

    @cfunc
    def _count_in(self, touches: list[Any]) -> dict[Any, Any]:
        """Returns the closest touch of each new pair."""
        counts = self._shape_pairs
        neared: dict[Any, Any] = {}
        for touch in touches:
            key = touch[:2]
            if key not in counts or (key in neared and touch[4] < neared[key][4]):
                neared[key] = self._near[key] = touch
            counts[key] = counts.get(key, 0) + 1
        return neared

    @cfunc
    def _count_out(self, keys: list[Any]) -> list[Any]:
        """Returns the held pairs that have parted."""
        counts, ended = self._shape_pairs, []
        for key in keys:
            counts[key] -= 1
            if not counts[key]:
                del counts[key]
                if self._held.pop(key, None):
                    ended.append(key)
                else:
                    del self._near[key]
        return ended

    @cfunc
    def _is_sure(
        self, touch: Any, new: bool, movers: MotionExchange, contact_pairs: ContactPairs
    ) -> bool:
        """Whether a near pair overlaps, is known to touch already, or was pushed apart."""
        a: int = touch[0]
        b: int = touch[1]
        if new and (touch[4] < -_SURE_OVERLAP or contact_pairs.find(a, b) >= 0):
            return True
        nx, ny = _parts_of(touch[3])
        i, j, push = movers.place_of(a), movers.place_of(b), movers.pushes
        if i >= 0 and push[2 * i] * nx + push[2 * i + 1] * ny < -_SURE_PUSH:
            return True
        return j >= 0 and push[2 * j] * nx + push[2 * j + 1] * ny > _SURE_PUSH

    @cfunc
    def _edit_held(self, edits: list[Any]) -> None:
        """Each edit is a key, and whether it comes or goes."""
        count: int = len(self.held)
        edited = np.empty((len(self._held), 2))
        old, new = doubles_of(self.held), doubles_of(edited)
        done = 0
        at = 0
        for key, adds in sorted(edits):
            a: float = key[0]
            b: float = key[1]
            while done < 2 * count and (old[done] < a or (old[done] == a and old[done + 1] < b)):
                new[at], new[at + 1] = old[done], old[done + 1]
                at, done = at + 2, done + 2
            if adds:
                new[at], new[at + 1] = a, b
                at += 2
            else:
                done += 2
        for k in range(2 * count - done):
            new[at + k] = old[done + k]
        self.held = edited

    @cfunc
    def _charge(
        self, touch: Any, speed: float, movers: MotionExchange, resting_speed: float
    ) -> None:
        inverse = movers.inverse_mass(touch[0]) + movers.inverse_mass(touch[1])
        costly: bool = inverse > 0 and speed > resting_speed
        _add_touch(self.impacts, touch, speed, speed * speed / 2 / inverse if costly else 0.0)


@cfunc
def _hardest_hits(hits: list[Any], neared: dict[Any, Any]) -> dict[Any, Any]:
    hardest: dict[Any, Any] = {}
    for a, b, point, normal, speed in hits:
        if (a, b) not in hardest or speed >= hardest[a, b][4]:
            # A hit names one corner, even of a face that lands flat.
            face = neared.get((a, b))
            flat: bool = face is not None and (normal * face[3].conjugate()).real > _ONE_FACE
            hardest[a, b] = (a, b, face[2] if flat and face else point, normal, speed)
    return hardest


@cfunc
def _closing_speed(touch: Any, movers: MotionExchange) -> float:
    """As the step began."""
    nx, ny = _parts_of(touch[3])
    speed = 0.0
    for end in range(2):
        i = movers.place_of(touch[end])
        if i >= 0:
            vx, vy = movers.starts[MOTION * i + AT_VX], movers.starts[MOTION * i + AT_VY]
            speed += (vx * nx + vy * ny) * (1 - 2 * end)
    return max(speed, 0.0)


@cfunc
def _add_touch(hits: HitList, touch: Any, speed: float, energy: float) -> None:
    x, y = _parts_of(touch[2])
    nx, ny = _parts_of(touch[3])
    hits.add(float(touch[0]), float(touch[1]), x, y, nx, ny, speed, energy, 0.0)


@cfunc
def _parts_of(vector: Any) -> tuple[float, float]:
    return vector.real, vector.imag
