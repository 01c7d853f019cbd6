"""From Box2D's events about shapes to the pairs of entities that touch.

Box2D begins a contact for shapes that are merely within 0.64 px. Such a pair is *near*, and
becomes *held* once it overlaps, hits, or is pushed apart.
"""

from typing import Any, NamedTuple

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors, among, dot
from ecs_hyperview.systems.bodies import Impacts
from ecs_hyperview.systems.rigid.box2d.model import Events, Touch

_OVERLAP = 0.01
"""Pixels. Shallower than this is rounding."""
_PUSH = 1e-4
"""Pixels per step. A smaller change of velocity is rounding."""
_SAME_FACE = 0.999
"""Normals whose cosine is above this belong to one face."""


class Stepped(NamedTuple):
    """Box2D's moving bodies over one step, in id order."""

    entity: Ints
    velocity: Vectors
    """Before the step."""
    push: Vectors
    """What contacts and joints added to it."""
    inverse_mass: Floats

    def of(self, entities: Ints, *columns: Any) -> list[Any]:
        """The columns' values for these entities; 0 for those that do not move."""
        if not len(self.entity):
            return [np.zeros(entities.shape, column.dtype) for column in columns]
        found, where = among(entities, self.entity)
        return [column[where] * found for column in columns]


class ContactPairs:
    """The pairs of one Box2D world. A step costs Python only for the pairs that change.

    A pair's key is `a + b * 1j`, as in Contacts.
    """

    def __init__(self) -> None:
        self.held: Vectors = np.zeros(0, complex)
        """The keys of the pairs that are held, sorted."""
        self._shape_pairs: dict[complex, int] = {}
        self._near: dict[complex, Touch] = {}
        self._near_arrays: tuple[Vectors, Ints, Vectors] | None = None
        self._held: dict[complex, Touch] = {}
        self._struck: list[complex] = []

    def resting(self) -> Impacts:
        """Every held pair, as an impact of no speed."""
        return _impacts([touch._replace(amount=0.0) for touch in self._held.values()])

    def update(
        self, events: Events, bodies: Stepped, announced: Vectors, resting_speed: float
    ) -> list[Impacts]:
        """This step's impacts, and what else is news. The `announced` pairs touch already."""
        # A pair that was hit must be heard to rest, or its next hit would count as pressing on.
        quiet = self._struck
        if not np.array_equal(self.held, announced):
            quiet += self.held[~among(self.held, announced)[0]].tolist()
        neared, ended = self._count(events)
        hits = self._hardest(events.hits, neared)
        sure = [*hits, *(key for key, touch in neared.items() if touch.amount < -_OVERLAP)]
        if neared:
            keys = np.array(list(neared))
            sure += keys[among(keys, announced)[0]].tolist()
        begun = self._hold([*sure, *self._pushed_apart(bodies)])
        if ended:
            self.held = np.delete(self.held, self.held.searchsorted(ended))
        if begun:
            self.held = np.sort(np.concatenate([self.held, begun]), kind="stable")

        gentle = [self._held[key] for key in begun if key not in hits]
        self._struck = list(dict.fromkeys([*hits, *begun]))
        rests = [self._held[key]._replace(amount=0.0) for key in quiet if key in self._held]
        if not (hits or gentle or rests):
            return []
        impacts = _impacts([*gentle, *hits.values(), *rests])
        ends = np.array([impacts.a, impacts.b])
        velocity, inverse_mass = bodies.of(ends, bodies.velocity, bodies.inverse_mass)
        closing = dot(velocity[0] - velocity[1], impacts.normal)
        impacts.speed[: len(gentle)] = np.maximum(closing[: len(gentle)], 0)
        inverse = inverse_mass[0] + inverse_mass[1]
        costly = (inverse > 0) & (impacts.speed > resting_speed)
        np.divide(impacts.speed**2 / 2, inverse, out=impacts.energy, where=costly)
        return [impacts]

    def _count(self, events: Events) -> tuple[dict[complex, Touch], list[complex]]:
        """Returns the closest touch of each new pair, and the held pairs that have parted."""
        counts = self._shape_pairs
        neared: dict[complex, Touch] = {}
        for touch in events.neared:
            key = complex(touch.a, touch.b)
            if key not in counts or (key in neared and touch.amount < neared[key].amount):
                neared[key] = self._near[key] = touch
                self._near_arrays = None
            counts[key] = counts.get(key, 0) + 1
        ended = []
        for a, b in events.parted:
            key = complex(a, b)
            counts[key] -= 1
            if not counts[key]:
                del counts[key]
                if self._held.pop(key, None):
                    ended.append(key)
                else:
                    del self._near[key]
                    self._near_arrays = None
        return neared, ended

    def _hardest(self, hits: list[Touch], neared: dict[complex, Touch]) -> dict[complex, Touch]:
        hardest = {}
        for hit in sorted(hits, key=lambda hit: hit.amount):
            # A hit names one corner, even of a face that lands flat.
            face = neared.get(key := complex(hit.a, hit.b))
            flat = face and (hit.normal * face.normal.conjugate()).real > _SAME_FACE
            hardest[key] = hit._replace(point=face.point) if face and flat else hit
        return hardest

    def _pushed_apart(self, bodies: Stepped) -> list[complex]:
        if not self._near:
            return []
        if self._near_arrays is None:
            keys = np.array(list(self._near))
            normals = np.array([touch.normal for touch in self._near.values()])
            self._near_arrays = (keys, keys.view(float).astype(np.int64), normals.conj())
        keys, ends, along = self._near_arrays
        [push] = bodies.of(ends, bodies.push)
        apart = np.maximum(-(push[::2] * along).real, (push[1::2] * along).real)
        pushed: list[complex] = keys[apart > _PUSH].tolist()
        return pushed

    def _hold(self, keys: list[complex]) -> list[complex]:
        """Makes these pairs held, and returns those that were only near."""
        begun = []
        for key in keys:
            if touch := self._near.pop(key, None):
                self._held[key], self._near_arrays = touch, None
                begun.append(key)
        return begun


def _impacts(touches: list[Touch]) -> Impacts:
    """The touches with `amount` as their speed, and no energy."""
    kinds = (np.int64, np.int64, complex, complex, float)
    columns = zip(*touches, strict=True) if touches else [()] * len(kinds)
    arrays: list[Any] = [*map(np.array, columns, kinds), np.zeros(len(touches))]
    return Impacts(*arrays)
