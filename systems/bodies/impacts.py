"""Pairs that met, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors, vectors


@dataclass(slots=True)
class Impacts:
    """One row for each time that two bodies met or held each other."""

    a: Ints
    b: Ints
    point: Vectors
    """In scene coordinates."""
    normal: Vectors
    """From a to b."""
    speed: Floats
    """Closing speed along the normal before the response, in pixels per step."""
    energy: Floats
    """Half the reduced mass times the speed squared; 0 for resting, and for a sensor."""
    time: Floats = field(default_factory=lambda: np.zeros(0))
    """The share of the step that had passed. Left out, it is 0 for all."""

    def __post_init__(self) -> None:
        if len(self.time) != len(self.a):
            self.time = np.zeros(len(self.a))

    def __len__(self) -> int:
        return len(self.a)

    @classmethod
    def of_table(cls, table: Floats) -> "Impacts":
        """From the rows of the kernel's `HitList`."""
        if not len(table):
            return _NONE
        a, b, x, y, normal_x, normal_y, speed, energy, time = table.T.copy()
        ends = a.astype(np.int64), b.astype(np.int64)
        return cls(*ends, vectors(x, y), vectors(normal_x, normal_y), speed, energy, time)

    def as_table(self) -> Floats:
        point, normal = self.point, self.normal
        places = (point.real, point.imag, normal.real, normal.imag)
        return np.column_stack([self.a, self.b, *places, self.speed, self.energy, self.time])

    @classmethod
    def join(cls, parts: Sequence["Impacts"]) -> "Impacts":
        parts = [part for part in parts if len(part)] or [_NONE]
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(p, n) for p in parts]) for n in cls.__match_args__))


_NONE = Impacts(
    *(np.zeros(0, kind) for kind in (np.int64, np.int64, complex, complex, float, float))
)
