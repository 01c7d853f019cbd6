"""Who touches whom."""

from typing import Any

import numpy as np

from ecs_hyperview.components.contact import Collision
from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors, vectors
from ecs_hyperview.systems.bodies import Impacts

Keys = Vectors
"""Pairs of entities as `a + b * 1j`, which numpy sorts and searches by a, then b."""


class Contacts:
    """The contacts that have been announced and have not ended. A world resource."""

    def __init__(self) -> None:
        self.keys: Keys = np.zeros(0, dtype=complex)
        """Sorted."""
        self.point: Vectors = np.zeros(0, dtype=complex)
        self.normal: Vectors = np.zeros(0, dtype=complex)
        self.speed: Floats = np.zeros(0)
        self.begun = Impacts.join([])
        """The contacts that began in this step, with `a < b`."""
        self.charges = Impacts.join([])
        """This step's impacts that cost hit points, one a pair. Either side may be gone by now."""
        self._history: dict[int, tuple[int, int, float, float]] = {}
        self._cleared: set[int] = set()

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        return self.keys.real.astype(np.int64), self.keys.imag.astype(np.int64)

    def of(self, entity: int) -> Collision:
        """The entity's contacts."""
        touching = entity not in self._cleared and bool((self.keys.view(float) == entity).any())
        if entity not in self._history:
            return Collision(touching)
        count, other, x, y = self._history[entity]
        return Collision(touching, count, other, (x, y))

    def count(self, entity: int, other: int, point: tuple[float, float]) -> None:
        """Notes that a contact began."""
        before = self._history.get(entity)
        self._history[entity] = (before[0] + 1 if before else 1, other, *point)

    def clear(self, entity: int) -> None:
        """Forgets the entity's history. It counts as touching nothing until the next step."""
        self._history.pop(entity, None)
        self._cleared.add(entity)

    def begin_step(self) -> None:
        self._cleared.clear()
        self.begun = self.charges = Impacts.join([])

    def renew(self, which: Ints, impacts: Impacts) -> None:
        """Gives contacts that go on their latest point, normal and speed."""
        self.point[which], self.normal[which] = impacts.point, impacts.normal
        self.speed[which] = impacts.speed

    def add(self, begun: Impacts) -> None:
        if len(begun):
            new = (begun.a + 1j * begun.b, begun.point, begun.normal, begun.speed)
            joined = [np.concatenate(both) for both in zip(self._columns(), new, strict=True)]
            order = joined[0].argsort(kind="stable")
            self.keys, self.point, self.normal, self.speed = (column[order] for column in joined)

    def drop(self, which: Ints) -> None:
        if len(which):
            keep = np.ones(len(self.keys), dtype=bool)
            keep[which] = False
            self.keys, self.point, self.normal, self.speed = (c[keep] for c in self._columns())

    def _columns(self) -> tuple[Any, ...]:
        return self.keys, self.point, self.normal, self.speed

    def save_state(self) -> dict[str, Any]:
        pairs = np.column_stack([self.keys, self.point, self.normal]).view(float)
        history = [(entity, *row) for entity, row in sorted(self._history.items())]
        return {
            "touching": np.column_stack([pairs, self.speed]),
            "history": np.array(history, dtype=float).reshape(-1, 5),
            "cleared": sorted(self._cleared.intersection(self.keys.view(float).tolist())),
        }

    def load_state(self, data: dict[str, Any]) -> None:
        touching, history = _table(data["touching"], 7), _table(data["history"], 5)
        touching = touching[np.lexsort((touching[:, 1], touching[:, 0]))]
        self._cleared = set(map(int, data["cleared"]))
        self._history = {int(e): (int(n), int(o), x, y) for e, n, o, x, y in history.tolist()}
        self.keys, self.point, self.normal = (vectors(*touching.T[i : i + 2]) for i in (0, 2, 4))
        self.speed = touching[:, 6].copy()
        self.begun = self.charges = Impacts.join([])


def _table(rows: Any, width: int) -> Floats:
    table = np.array(rows, dtype=float).reshape(len(rows), width)
    if not np.isfinite(table).all() or (np.abs(table[:, :2]) > 2**53).any():
        raise ValueError("a contact holds a number that is out of range")
    return table
