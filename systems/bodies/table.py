"""The arrays that stand for the entities that move or collide."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors
from ecs_hyperview.kernel.physics.queries import overlapping_aabbs
from ecs_hyperview.kernel.physics.store import BodyStore

Bits = NDArray[np.uint64]


class BodyTable:
    """One row for each entity that has Physics or takes part in collisions, in id order.

    The columns are views of the kernel's, which change in place: copy what must last.
    """

    entity: Ints
    position: Vectors
    """The Gob's x and y."""
    angle: Floats
    velocity: Vectors
    """In pixels per step."""
    spin: Floats
    acceleration: Vectors
    """What gravity and forces added to the velocity in this step."""
    last: Vectors
    """Where physics last left it."""
    travelled: Mask
    shift: Vectors
    """Whether a move of it has been reported in this step and, only if so, how far."""
    check_overlap: Mask
    """May overlap something. The sweep never makes an overlap, so the others need no test."""
    claimed: Mask
    """Claimed by another solver, until the plain one has run."""

    offset: Vectors
    """From the position to the shape's centre."""
    half: Vectors
    """Half the size of an upright box that holds the shape."""
    rest_half: Vectors
    """The same at angle 0."""
    radius: Floats
    """Of a circle that holds it."""

    solid: Mask
    """Takes part in collisions now."""
    has_physics: Mask
    physical: Mask
    """Has mass and a response."""
    wall: Mask
    """Has infinite mass."""
    stops: Mask
    """Halts on contact instead of bouncing."""
    delegated: Mask
    """Belongs to another solver than the plain one."""
    measured: Mask
    """Moved by the game or by a parent, so its velocity is measured."""
    inverse_mass: Floats
    """0 for a wall, and for no mass."""
    restitution: Floats
    drag: Floats
    gravity_scale: Floats
    max_speed: Floats
    """Infinite if it has none."""
    flags: Bits
    mask: Bits
    parent: Ints
    """The entity that it rides on, or 0."""

    def __init__(self) -> None:
        self.store = BodyStore()
        self.resize()

    def resize(self) -> None:
        """Renews the views, after rows came or went."""
        count = self.store.count
        vars(self).update({name: array[:count] for name, array in self.store.arrays.items()})
        self.places = (self.position.real, self.position.imag, self.angle)
        self.speeds = (self.velocity.real, self.velocity.imag, self.spin)

    def __len__(self) -> int:
        return self.store.count

    @property
    def centre(self) -> Vectors:
        return self.position + self.offset

    def filters_match(self, a: Ints, b: Ints) -> Mask:
        match: Mask = ((self.flags[a] & self.mask[b]) != 0) & ((self.flags[b] & self.mask[a]) != 0)
        return match

    def overlapping(self, these: Floats, rows: Ints, those: Floats) -> tuple[Ints, Ints]:
        """The places in `these` and `those` of each two AABBs that meet, by the broad phase.

        Both are (n, 4): left, top, right and bottom. `those` lie about these rows, one for each.
        """
        return overlapping_aabbs(self.store, these, np.array(rows, np.int64), those)

    def roots(self) -> Ints:
        """The entity at the top of each row's chain of parents, which may be its own."""
        root, riders = self.entity.copy(), self.parent.nonzero()[0]
        root[riders] = self.parent[riders]
        for _ in range(len(riders).bit_length()):
            above = np.minimum(self.entity.searchsorted(root[riders]), len(self) - 1)
            root[riders] = np.where(self.entity[above] == root[riders], root[above], root[riders])
        return root
