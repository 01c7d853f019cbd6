"""How many particles each Emitter gives birth to in a step, and where."""

from collections.abc import Callable
from math import pi
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.birth_layout import (
    BIRTH_COUNT,
    BIRTH_ENTITY,
    BIRTH_FIRST,
    BIRTH_HEADING,
    BIRTH_HUD,
    BIRTH_STAGGERED,
    BIRTH_STEP,
    BIRTH_WIDTH,
    BIRTH_X,
    BIRTH_Y,
    BIRTH_Z,
)
from ecs_hyperview.kernel.common.native import Doubles, cclass, cfunc, doubles_of, floor
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.table import RowCursor, Table
from ecs_hyperview.kernel.fields.values import as_number

COUNT_TOLERANCE = 1e-9
"""Particles. Lets sixty sixtieths make one."""

SPRAY_OWED, SPRAY_RATE, SPRAY_ACTIVE, SPRAY_OFFSET, SPRAY_DIRECTION, SPRAY_Z = range(6)
NOZZLE_X, NOZZLE_Y, NOZZLE_Z, NOZZLE_ANGLE, NOZZLE_SCALE, NOZZLE_FLIP_X, NOZZLE_FLIP_Y = range(7)


@final
@cclass
class Births:
    """Makes the rows of a table of batches. The components must have been checked."""

    born: int
    """How many particles there have ever been."""
    room: int
    """How many more may be born."""
    _gobs: NumberFields
    _emitters: NumberFields
    _size_of: Callable[[Any], tuple[float, float]]

    def __init__(
        self, kinds: tuple[type, ...], size_of: Callable[[Any], tuple[float, float]], room: int
    ) -> None:
        """The kinds are Gob and Emitter."""
        self._gobs = fields_named(kinds[0], "x y z angle scale flip_x flip_y")
        self._emitters = fields_named(kinds[1], "owed rate active offset direction z")
        self.born, self.room, self._size_of = 0, room, size_of

    def burst(self, step: int, entity: int, gob: Any, emitter: Any, count: int, hud: bool) -> Any:
        """The row of particles that are born all at once. There must be room for them."""
        array = np.zeros(BIRTH_WIDTH)
        row = doubles_of(array)
        row[BIRTH_STEP], row[BIRTH_ENTITY], row[BIRTH_HUD] = step, entity, hud
        self._bear(row, 0, gob, emitter, count)
        return array

    def stream(
        self, table: Table, groups: dict[int, int], on_hud: Any, step: int, seconds: float
    ) -> tuple[Any, Any]:
        """A step of each row of Gobs and Emitters: the batches, and the group of each's entity."""
        size: int = len(table.entities)
        array, group_array = np.empty((size, BIRTH_WIDTH)), np.empty(size)
        batches, kept = doubles_of(array), doubles_of(group_array)
        emitters: NumberFields = self._emitters
        rows: RowCursor = table.cursor()
        made = 0
        while rows.advance():
            emitter = rows.part(1)
            if not emitters.get(emitter, SPRAY_ACTIVE):
                continue
            rate: float = emitters.number(emitter, SPRAY_RATE)
            owed: float = emitters.number(emitter, SPRAY_OWED) + rate * seconds
            due: float = floor(owed + COUNT_TOLERANCE)
            count: float = due if due < self.room else self.room
            if count > 0:
                at: int = made * BIRTH_WIDTH
                batches[at + BIRTH_STEP], batches[at + BIRTH_STAGGERED] = step, 1.0
                batches[at + BIRTH_ENTITY] = rows.entity
                batches[at + BIRTH_HUD] = rows.entity in on_hud
                kept[made] = groups[rows.entity]
                self._bear(batches, at, rows.part(0), emitter, int(count))
                made += 1
            emitters.set(emitter, SPRAY_OWED, max(owed - due, 0.0))
        return array[:made], group_array[:made]

    @cfunc
    def _bear(self, batches: Doubles, at: int, gob: Any, emitter: object, count: int) -> None:
        gobs: NumberFields = self._gobs
        offset = self._emitters.get(emitter, SPRAY_OFFSET)
        right: float = as_number(offset[0])
        below: float = as_number(offset[1])
        direction: float = self._emitters.number(emitter, SPRAY_DIRECTION)
        # A picture is mirrored within its rectangle, and not about its anchor.
        if gobs.get(gob, NOZZLE_FLIP_X):
            right = (1 - 2 * gob.anchor[0]) * self._size_of(gob)[0] - right
            direction = pi - direction
        if gobs.get(gob, NOZZLE_FLIP_Y):
            below = (1 - 2 * gob.anchor[1]) * self._size_of(gob)[1] - below
            direction = -direction
        scale: float = gobs.number(gob, NOZZLE_SCALE)
        angle: float = gobs.number(gob, NOZZLE_ANGLE)
        cos, sin = cos_sin(angle)
        right, below = right * scale, below * scale
        batches[at + BIRTH_X] = gobs.number(gob, NOZZLE_X) + right * cos - below * sin
        batches[at + BIRTH_Y] = gobs.number(gob, NOZZLE_Y) + right * sin + below * cos
        batches[at + BIRTH_HEADING] = angle + direction
        lift: float = self._emitters.number(emitter, SPRAY_Z)
        batches[at + BIRTH_Z] = gobs.number(gob, NOZZLE_Z) + lift
        batches[at + BIRTH_COUNT], batches[at + BIRTH_FIRST] = count, self.born
        self.born += count
        self.room -= count
