"""Moving walls and characters take along the plain bodies that stand on them.

This serves the pairs that friction does not: it changes places alone, so a load stops with its
carrier, as a character does.
"""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import Body, Contact
from ecs_hyperview.kernel.physics.shapes.vectors import clamp, length_of
from ecs_hyperview.kernel.physics.solver.separation import Separation
from ecs_hyperview.kernel.physics.store import BodyStore

_UPRIGHT = 0.7
"""A body stands on a face if its acceleration has at least this cosine with the normal."""


@final
@cclass
class Carrying:
    """Shifts each load by what it lacks of its carrier's movement along the face."""

    _store: BodyStore
    _separation: Separation

    def __init__(self, store: BodyStore, separation: Separation) -> None:
        self._store, self._separation = store, separation

    @cfunc
    def run(self, carriers: list[Body]) -> set[int]:
        """For walls that have `travelled`. Returns the rows that went with them."""
        load: Body
        contact: Contact
        carried: set[int] = set()
        done = 0
        while done < len(carriers):
            carrier: Body = carriers[done]
            done += 1
            for load in carrier.near.copy():
                if not load.in_contact or load.row in carried:
                    continue
                for contact in load.contacts:
                    ours: bool = contact.a is carrier or contact.b is carrier
                    if ours and contact.touching and self._carry(load, carrier, contact):
                        carried.add(load.row)
                        carriers.append(load)
                        break
        return carried

    @cfunc
    def _carry(self, load: Body, carrier: Body, contact: Contact) -> bool:
        store, row = self._store, load.row
        if load.driven or load.slippery or carrier.slippery:
            return False
        if carrier.immovable and load.friction * carrier.friction:
            return False
        sign = 1.0 if contact.a is load else -1.0
        nx, ny = sign * contact.normal_x, sign * contact.normal_y
        if load.accel_x * nx + load.accel_y * ny <= _UPRIGHT * length_of(
            load.accel_x, load.accel_y
        ):
            return False
        if not store.travelled[row]:
            store.shift[2 * row] = store.shift[2 * row + 1] = 0.0
        theirs = store.shift[2 * carrier.row] * ny - store.shift[2 * carrier.row + 1] * nx
        own = store.shift[2 * row] * ny - store.shift[2 * row + 1] * nx
        lack = clamp(theirs - own, min(theirs, 0.0), max(theirs, 0.0))
        if lack == 0:
            return False
        self._separation.push(load, lack * ny, -lack * nx, False)
        load.x, load.y = load.x + load.origin_x, load.y + load.origin_y
        store.position[2 * row] = store.last[2 * row] = load.x
        store.position[2 * row + 1] = store.last[2 * row + 1] = load.y
        store.shift[2 * row] += load.origin_x
        store.shift[2 * row + 1] += load.origin_y
        store.travelled[row] = store.check_overlap[row] = 1
        store.mark(row)
        load.origin_x = load.origin_y = 0.0
        load.check_overlap = load.shoved = False
        return True
