"""From Box2D's events about shapes to the pairs of entities that touch.

Box2D begins a contact for shapes that are merely within 0.64 px. Such a pair is *near*, and
becomes *held* once it overlaps, hits, or is pushed apart.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ecs_hyperview.box2d.model import Events, Touch
from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors, among, dot
from ecs_hyperview.geometry.impacts import Impacts

_OVERLAP = 0.01
"""Pixels. Shallower than this is rounding."""
_PUSH = 1e-4
"""Pixels per step. A smaller change of velocity is rounding."""
_SAME_FACE = 0.999
"""Normals whose cosine is above this belong to one face."""

_PAIR = np.dtype([("key", complex), ("point", complex), ("normal", complex)])


class Stepped(NamedTuple):
    """Box2D's moving bodies over one step, in id order."""

    entity: Ints
    velocity: Vectors
    """Before the step."""
    push: Vectors
    """What contacts and joints added to it."""
    inverse_mass: Floats

    def of(self, column: Any, entities: Any) -> Any:
        """A column's values for these entities; 0 for those that do not move."""
        if not len(self.entity):
            return np.zeros(len(entities), column.dtype)
        found, where = among(entities.astype(np.int64), self.entity)
        return column[where] * found


class Touches:
    """The pairs of one Box2D world. A step costs Python only for the pairs that change."""

    def __init__(self) -> None:
        self._shape_pairs: dict[complex, int] = {}
        self._near = np.zeros(0, _PAIR)
        self._held = np.zeros(0, _PAIR)
        self._struck: list[complex] = []
        self.held: Vectors = np.zeros(0, complex)
        """The pairs that are held, as sorted `a + b * 1j`."""

    def resting(self, which: Any = slice(None)) -> Impacts:
        """Held pairs, as impacts of no speed."""
        held = self._held[which]
        a, b = held["key"].real.astype(np.int64), held["key"].imag.astype(np.int64)
        return Impacts(a, b, held["point"], held["normal"], *np.zeros((2, len(held))))

    def update(
        self, events: Events, bodies: Stepped, announced: Vectors, resting_speed: float
    ) -> list[Impacts]:
        """This step's impacts, and what else is news. The `announced` pairs touch already."""
        before = self._held
        neared = self._count(events)
        hits = {
            complex(hit.a, hit.b): hit
            for hit in sorted(events.hits, key=lambda hit: hit.amount)
            if complex(hit.a, hit.b) in self._shape_pairs
        }
        for key in hits.keys() & neared.keys():
            # A hit names one corner, even of a face that lands flat.
            if (hits[key].normal * neared[key].normal.conjugate()).real > _SAME_FACE:
                hits[key] = hits[key]._replace(point=neared[key].point)
        sure = [*hits, *(key for key, touch in neared.items() if touch.amount < -_OVERLAP)]
        if neared:
            fresh = _pairs(neared.values())
            self._near = _insert(self._near, fresh)
            sure += fresh["key"][among(fresh["key"], announced)[0]].tolist()
        impacts = []
        if hits:
            speed = np.array([hit.amount for hit in hits.values()])
            impacts.append(_impacts(_pairs(hits.values()), speed, bodies, resting_speed))
        if len(begun := self._promote(bodies, sure)):
            self._held = _insert(self._held, begun)
            begun = begun[[key not in hits for key in begun["key"].tolist()]]
            a, b = begun["key"].real, begun["key"].imag
            closing = bodies.of(bodies.velocity, a) - bodies.of(bodies.velocity, b)
            speed = np.maximum(dot(closing, begun["normal"]), 0)
            impacts.append(_impacts(begun, speed, bodies, resting_speed))
        if self._held is not before:
            self.held = self._held["key"].copy()
        # A pair that was hit must be heard to rest, or its next hit would count as pressing on.
        struck, self._struck = self._struck, [*hits, *begun["key"].tolist()]
        if not np.array_equal(self.held, announced):
            struck += self.held[~among(self.held, announced)[0]].tolist()
        if struck:
            found, where = among(np.array(struck), self.held)
            impacts.append(self.resting(where[found]))
        return [part for part in impacts if len(part)]

    def _count(self, events: Events) -> dict[complex, Touch]:
        """Drops the pairs whose last shapes parted. Returns the closest touch of each new pair."""
        counts = self._shape_pairs
        neared: dict[complex, Touch] = {}
        for touch in events.neared:
            key = complex(touch.a, touch.b)
            if key not in counts or (key in neared and touch.amount < neared[key].amount):
                neared[key] = touch
            counts[key] = counts.get(key, 0) + 1
        gone = []
        for a, b in events.parted:
            key = complex(a, b)
            counts[key] -= 1
            if not counts[key]:
                del counts[key]
                gone.append(key)
        if gone:
            keys = np.array(gone)
            self._near, self._held = _without(self._near, keys), _without(self._held, keys)
        return neared

    def _promote(self, bodies: Stepped, sure: list[complex]) -> Any:
        """Takes from the near pairs those that are now held."""
        near = self._near
        if not len(near):
            return near
        keys, normal = near["key"], near["normal"]
        pushes = bodies.of(bodies.push, keys.copy().view(float))
        held = np.maximum(-dot(pushes[::2], normal), dot(pushes[1::2], normal)) > _PUSH
        if sure:
            found, where = among(np.array(sure), keys)
            held[where[found]] = True
        if not held.any():
            return near[:0]
        self._near = near[~held]
        return near[held]


def _pairs(touches: Iterable[Touch]) -> Any:
    return np.array([(complex(t.a, t.b), t.point, t.normal) for t in touches], _PAIR)


def _insert(pairs: Any, fresh: Any) -> Any:
    fresh = fresh[fresh["key"].argsort()]
    places = pairs["key"].searchsorted(fresh["key"])
    return np.insert(_raw(pairs), places, _raw(fresh)).view(_PAIR)


def _without(pairs: Any, keys: Any) -> Any:
    found, where = among(keys, pairs["key"])
    return np.delete(_raw(pairs), where[found]).view(_PAIR) if found.any() else pairs


def _raw(pairs: Any) -> Any:
    """The rows as plain bytes, which numpy copies several times as fast as records."""
    return pairs.view(f"V{_PAIR.itemsize}")


def _impacts(pairs: Any, speed: Floats, bodies: Stepped, resting_speed: float) -> Impacts:
    a, b = pairs["key"].real.astype(np.int64), pairs["key"].imag.astype(np.int64)
    inverse = bodies.of(bodies.inverse_mass, a) + bodies.of(bodies.inverse_mass, b)
    costly = (inverse > 0) & (speed > resting_speed)
    energy = np.divide(speed**2 / 2, inverse, out=np.zeros(len(a)), where=costly)
    return Impacts(a, b, pairs["point"], pairs["normal"], speed, energy)
