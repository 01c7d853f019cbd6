"""The arrays that stand for the entities that move or collide."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, vectors
from ecs_hyperview.geometry.shapes import Pool, Solids

Bits = NDArray[np.uint64]

_SCALARS: dict[Any, type] = {
    Floats: float,
    Ints: np.int64,
    Mask: bool,
    Vectors: complex,
    Bits: np.uint64,
}


@dataclass(slots=True)
class BodyTable(Solids):
    """One row for each entity that has Physics or takes part in collisions, in id order."""

    entity: Ints
    velocity: Vectors
    """In pixels per step."""
    pull: Vectors
    """What gravity and forces added to the velocity in this step."""
    inverse_mass: Floats
    """0 for a wall, and for no mass."""
    wall: Mask
    """Has infinite mass."""
    restitution: Floats
    stops: Mask
    """Halts on contact instead of bouncing."""
    unsettled: Mask
    """May overlap something. The sweep never makes an overlap, so the others need no test."""
    position: Vectors
    """The Gob's x and y."""
    angle: Floats
    offset: Vectors
    """From the position to the shape's centre."""
    spin: Floats

    # The shape on the unturned Gob.
    rest_offset: Vectors
    rest_half: Vectors
    stretch: Vectors

    solid: Mask
    """Takes part in collisions now."""
    has_physics: Mask
    physical: Mask
    """Has mass and a response."""
    delegated: Mask
    """Belongs to another solver than the plain one."""
    measured: Mask
    """Moved by the game or by a parent, so its velocity is measured."""
    drag: Floats
    gravity_scale: Floats
    flags: Bits
    mask: Bits
    parent: Ints
    """The entity that it rides on, or 0."""

    last: Vectors
    """Where physics last left it."""
    tested_at: Vectors
    """Where it was at the last overlap test; NaN if its shape has changed since."""

    @classmethod
    def empty(cls) -> "BodyTable":
        columns: Any = {f.name: np.zeros(0, _SCALARS[f.type]) for f in fields(cls)[1:]}
        return cls(Pool(), **columns)

    def __len__(self) -> int:
        return len(self.entity)

    @property
    def centre(self) -> Vectors:
        return self.position + self.offset

    def rearrange(self, sources: Ints) -> None:
        """Makes row i a copy of the old row `sources[i]`."""
        for name in self.__match_args__[1:]:
            column = getattr(self, name)
            fresh = column.take(sources) if len(column) else np.zeros(len(sources), column.dtype)
            setattr(self, name, fresh)

    def turn(self, rows: Ints | slice) -> None:
        """Brings the shapes of these rows to their angles."""
        # Real arithmetic only: a row's result must not depend on which others are turned with it.
        cos, sin = np.cos(self.angle[rows]), np.sin(self.angle[rows])
        stretch, offset, half = self.stretch[rows], self.rest_offset[rows], self.rest_half[rows]
        self.u[rows] = vectors(cos * stretch.real, sin * stretch.real)
        self.v[rows] = vectors(-sin * stretch.imag, cos * stretch.imag)
        self.offset[rows] = vectors(
            cos * offset.real - sin * offset.imag, sin * offset.real + cos * offset.imag
        )
        cos, sin, radius = np.abs(cos), np.abs(sin), self.radius[rows]
        self.half[rows] = vectors(
            np.minimum(cos * half.real + sin * half.imag, radius),
            np.minimum(sin * half.real + cos * half.imag, radius),
        )
        self.tested_at[rows], self.unsettled[rows] = np.nan, True

    def filters_match(self, a: Ints, b: Ints) -> Mask:
        match: Mask = ((self.flags[a] & self.mask[b]) != 0) & ((self.flags[b] & self.mask[a]) != 0)
        return match

    def related(self, a: Ints, b: Ints) -> Mask:
        """Whether the two are parts of one thing, joined through their parents."""
        if not self.parent.any():
            return np.zeros(len(a), dtype=bool)
        root = self.roots()
        related: Mask = root[a] == root[b]
        return related

    def roots(self) -> Ints:
        """The entity at the top of each row's chain of parents, which may be its own."""
        root = np.where(self.parent > 0, self.parent, self.entity)
        for _ in range(len(self).bit_length()):
            above = np.minimum(self.entity.searchsorted(root), len(self) - 1)
            root = np.where(self.entity[above] == root, root[above], root)
        return root
