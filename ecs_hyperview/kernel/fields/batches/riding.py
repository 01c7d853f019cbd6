"""Where a rider or an orbiter is, and what else it takes from its parent."""

from collections.abc import Callable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import cclass, cfunc, doubles_of, longs_of
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields

SEAT_X, SEAT_Y, SEAT_ANGLE, SEAT_Z, SEAT_SCALE, SEAT_OPACITY, SEAT_VISIBLE, SEAT_FLIPS = range(8)
"""The fields of a Parent. A Gob has all but the last."""
ORBIT_RADIUS, ORBIT_SPEED, ORBIT_PHASE, ORBIT_TILT = range(4)


@final
@cclass
class Placer:
    """Settles attachments: an entity, its link, its Gob, and its parent's Gob and Perspective."""

    _gobs: NumberFields
    _seats: NumberFields
    _orbits: NumberFields
    _orbit_kind: object
    _to_middle: Callable[[Any], tuple[float, float]]
    _depth_scale: Callable[[float, float], Any]

    def __init__(
        self,
        kinds: tuple[type, ...],
        to_middle: Callable[[Any], tuple[float, float]],
        depth_scale: Callable[[float, float], Any],
    ) -> None:
        """The kinds are Gob, Parent and Orbit."""
        self._gobs = fields_named(kinds[0], "x y angle z scale opacity visible")
        self._seats = fields_named(kinds[1], "x y angle z scale opacity visible flips")
        self._orbits = fields_named(kinds[2], "radius speed phase tilt")
        self._orbit_kind, self._to_middle, self._depth_scale = kinds[2], to_middle, depth_scale

    def settle(
        self, attachments: list[Any], advancing: bool
    ) -> tuple[NDArray[np.int64], NDArray[np.complex128]]:
        """Puts each in its place, in order. Returns their entities, and how far each went.

        If `advancing`, it takes the orbiters alone, and first moves each on by its speed.
        """
        gobs: NumberFields = self._gobs
        orbits: NumberFields = self._orbits
        ids, moves = np.empty(len(attachments), np.int64), np.empty((len(attachments), 2))
        entities, shifts = longs_of(ids), doubles_of(moves)
        count = 0
        for entity, link, gob, parent, depth in attachments:
            x, y = gobs.number(gob, SEAT_X), gobs.number(gob, SEAT_Y)
            if type(link) is self._orbit_kind:
                if advancing:
                    phase = orbits.number(link, ORBIT_PHASE) + orbits.number(link, ORBIT_SPEED)
                    orbits.set(link, ORBIT_PHASE, phase)
                self._circle(link, gob, parent)
            elif advancing:
                continue
            else:
                self._ride(link, gob, parent, depth)
                self._inherit(link, gob, parent)
            entities[count] = entity
            shifts[2 * count] = gobs.number(gob, SEAT_X) - x
            shifts[2 * count + 1] = gobs.number(gob, SEAT_Y) - y
            count += 1
        return ids[:count], moves.view(np.complex128)[:count, 0]

    @cfunc
    def _circle(self, link: object, gob: object, parent: object) -> None:
        gobs: NumberFields = self._gobs
        radius, tilt = (
            self._orbits.number(link, ORBIT_RADIUS),
            self._orbits.number(link, ORBIT_TILT),
        )
        cos, sin = cos_sin(self._orbits.number(link, ORBIT_PHASE))
        flat, lift = cos_sin(tilt)
        gobs.set(gob, SEAT_X, gobs.number(parent, SEAT_X) + radius * cos)
        gobs.set(gob, SEAT_Y, gobs.number(parent, SEAT_Y) + radius * sin * flat)
        if tilt:
            gobs.set(gob, SEAT_Z, gobs.number(parent, SEAT_Z) + radius * sin * lift)

    @cfunc
    def _ride(self, link: Any, gob: Any, parent: Any, depth: Any) -> None:
        gobs: NumberFields = self._gobs
        seats: NumberFields = self._seats
        x, y = seats.number(link, SEAT_X), seats.number(link, SEAT_Y)
        angle, scale = seats.number(link, SEAT_ANGLE), gobs.number(parent, SEAT_SCALE)
        across: float
        down: float
        flipped = False
        if seats.get(link, SEAT_FLIPS):
            gob.flip_x, gob.flip_y = parent.flip_x, parent.flip_y
            flipped = bool(parent.flip_x or parent.flip_y)
        if flipped:
            # Offset and angle are mirrored about the middle of the parent, as its picture is.
            across, down = self._to_middle(parent)
            if parent.flip_x:
                x, angle = 2 * across - x, -angle
            if parent.flip_y:
                y, angle = 2 * down - y, -angle
        if depth is not None:
            nearness: float = float(self._depth_scale(parent.z, depth.distance))
            scale *= nearness
        cos, sin = cos_sin(gobs.number(parent, SEAT_ANGLE))
        cos, sin = cos * scale, sin * scale
        x, y = (
            gobs.number(parent, SEAT_X) + x * cos - y * sin,
            gobs.number(parent, SEAT_Y) + x * sin + y * cos,
        )
        angle += gobs.number(parent, SEAT_ANGLE)
        if flipped:
            # A picture flips within its rectangle, so one anchored off its middle moves too.
            across, down = self._to_middle(gob)
            scale = gobs.number(gob, SEAT_SCALE)
            if not seats.holds(link, SEAT_SCALE, None):
                scale = gobs.number(parent, SEAT_SCALE) * seats.number(link, SEAT_SCALE)
            across = -2 * scale * across if gob.flip_x else 0.0
            down = -2 * scale * down if gob.flip_y else 0.0
            cos, sin = cos_sin(angle)
            x, y = x + (across * cos - down * sin), y + (across * sin + down * cos)
        gobs.set(gob, SEAT_X, x)
        gobs.set(gob, SEAT_Y, y)
        gobs.set(gob, SEAT_ANGLE, angle)

    @cfunc
    def _inherit(self, link: Any, gob: Any, parent: Any) -> None:
        gobs: NumberFields = self._gobs
        seats: NumberFields = self._seats
        if not seats.holds(link, SEAT_Z, None):
            gobs.set(gob, SEAT_Z, gobs.number(parent, SEAT_Z) + seats.number(link, SEAT_Z))
        for field in range(SEAT_SCALE, SEAT_VISIBLE):
            if not seats.holds(link, field, None):
                gobs.set(gob, field, gobs.number(parent, field) * seats.number(link, field))
        if not seats.holds(link, SEAT_VISIBLE, None):
            gob.visible = bool(link.visible and parent.visible)
