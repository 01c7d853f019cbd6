"""The arrays of the body table, which have room to grow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.bisection import bisect_left
from ecs_hyperview.kernel.common.native import (
    Bytes,
    Doubles,
    Longs,
    Masks,
    bytes_of,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    masks_of,
)
from ecs_hyperview.kernel.physics.sliding import slide_bytes, slide_words

_VECTORS = ("position", "velocity", "acceleration", "last", "shift", "offset", "half", "rest_half")
_NUMBERS = (
    *("angle", "spin", "sensed_angle", "radius", "inverse_mass", "restitution"),
    *("drag", "gravity_scale", "max_speed"),
)
_WHOLE = ("entity", "parent", "flags", "mask")
_SWITCHES = (
    *("solid", "has_physics", "physical", "wall", "stops", "delegated", "measured"),
    *("check_overlap", "travelled", "claimed", "stale", "immovable", "changed"),
    *("live", "coasting", "dormant", "deferred", "role"),
)
ONE_WAY, LADDER, PASSING_CHARACTER, SOLID_CHARACTER = range(1, 5)
"""The roles of bodies that are no plain obstacle to a character."""


@cclass
class BodyColumns:
    """A vector's x is at `2 * row`, and its y follows. `systems.bodies.table` says what each is."""

    count: int
    arrays: dict[str, NDArray[Any]]
    """Each column by name, spare rows included. Vectors are complex."""
    position: Doubles
    velocity: Doubles
    acceleration: Doubles
    last: Doubles
    shift: Doubles
    """How far a row was `travelled` to have moved in this step."""
    offset: Doubles
    half: Doubles
    rest_half: Doubles
    angle: Doubles
    spin: Doubles
    sensed_angle: Doubles
    """As it was when sensors were last tested."""
    radius: Doubles
    inverse_mass: Doubles
    restitution: Doubles
    drag: Doubles
    gravity_scale: Doubles
    max_speed: Doubles
    entity: Longs
    parent: Longs
    flags: Masks
    mask: Masks
    solid: Bytes
    has_physics: Bytes
    physical: Bytes
    wall: Bytes
    stops: Bytes
    delegated: Bytes
    measured: Bytes
    check_overlap: Bytes
    travelled: Bytes
    claimed: Bytes
    """Claimed by another solver for this step."""
    stale: Bytes
    """A bit for each loop that has yet to look at the row. A still wall has none."""
    immovable: Bytes
    """As on the Body."""
    changed: Bytes
    """Described or put anew, so that `Depenetration` has yet to look at the row."""
    live: Bytes
    """Whether the row is in `live_rows`."""
    coasting: Bytes
    """For how many more steps it is sure to fly straight on and touch nothing."""
    dormant: Bytes
    """Whether it lies still, so that the solver passes over it until it is disturbed."""
    deferred: Bytes
    """Whether it sleeps, and its velocity has yet to get this step's `acceleration`."""
    role: Bytes
    """One of those above, or 0."""
    listed: Longs
    """Room for two lists of rows."""
    live_rows: Longs
    """The rows that a step must look at, in order. `BodyStore.count_live` fills it."""
    busy_rows: Longs
    """Those of them that do not coast. `BodyStore.count_busy` fills it."""
    lists: NDArray[np.int64]
    room: int
    _words: NDArray[np.int64]
    _bytes: NDArray[np.uint8]

    def __init__(self) -> None:
        self.count, self.arrays = 0, {}
        self.reserve(16)

    @cfunc
    def reserve(self, room: int) -> None:
        """Moves to arrays of another size."""
        old, start = self.arrays, 2 * len(_VECTORS)
        self._words = np.zeros((start + len(_NUMBERS) + len(_WHOLE), room), np.int64)
        self._bytes = np.zeros((len(_SWITCHES), room), np.uint8)
        self.lists = np.zeros((4, room), np.int64)
        self.live_rows, self.busy_rows = longs_of(self.lists[2]), longs_of(self.lists[3])
        self.room, self.listed = room, longs_of(self.lists)
        vectors = self._words[:start].reshape(len(_VECTORS), -1).view(np.float64)
        numbers = self._words[start : start + len(_NUMBERS)].view(np.float64)
        whole = self._words[start + len(_NUMBERS) :]
        self.arrays = new = {
            **dict(zip(_VECTORS, vectors.view(np.complex128), strict=True)),
            **dict(zip(_NUMBERS, numbers, strict=True)),
            **dict(zip(_WHOLE, [*whole[:2], *whole[2:].view(np.uint64)], strict=True)),
            **dict(zip(_SWITCHES, self._bytes.view(np.bool_), strict=True)),
        }
        for name in ("stale", "coasting", "dormant", "role"):
            new[name] = new[name].view(np.uint8)
        for name in old:
            new[name][: self.count] = old[name][: self.count]
        self.position, self.velocity = doubles_of(vectors[0]), doubles_of(vectors[1])
        self.acceleration, self.last = doubles_of(vectors[2]), doubles_of(vectors[3])
        self.shift, self.offset = doubles_of(vectors[4]), doubles_of(vectors[5])
        self.half, self.rest_half = doubles_of(vectors[6]), doubles_of(vectors[7])
        self.angle, self.spin = doubles_of(new["angle"]), doubles_of(new["spin"])
        self.sensed_angle, self.radius = doubles_of(new["sensed_angle"]), doubles_of(new["radius"])
        self.inverse_mass, self.drag = doubles_of(new["inverse_mass"]), doubles_of(new["drag"])
        self.restitution = doubles_of(new["restitution"])
        self.gravity_scale = doubles_of(new["gravity_scale"])
        self.max_speed = doubles_of(new["max_speed"])
        self.entity, self.parent = longs_of(new["entity"]), longs_of(new["parent"])
        self.flags, self.mask = masks_of(new["flags"]), masks_of(new["mask"])
        self.solid, self.has_physics = bytes_of(new["solid"]), bytes_of(new["has_physics"])
        self.physical, self.wall = bytes_of(new["physical"]), bytes_of(new["wall"])
        self.stops, self.delegated = bytes_of(new["stops"]), bytes_of(new["delegated"])
        self.measured, self.check_overlap = (
            bytes_of(new["measured"]),
            bytes_of(new["check_overlap"]),
        )
        self.travelled, self.claimed = bytes_of(new["travelled"]), bytes_of(new["claimed"])
        self.stale, self.immovable = bytes_of(new["stale"]), bytes_of(new["immovable"])
        self.changed, self.live = bytes_of(new["changed"]), bytes_of(new["live"])
        self.coasting, self.dormant = bytes_of(new["coasting"]), bytes_of(new["dormant"])
        self.deferred, self.role = bytes_of(new["deferred"]), bytes_of(new["role"])

    @cfunc
    def slide(self, runs: list[int]) -> None:
        """Moves runs of rows, given as start, stop and distance. None may land on a later one."""
        words, switches = longs_of(self._words), bytes_of(self._bytes)
        vectors: int = len(_VECTORS)
        planes: int = len(self._words)
        for run in range(0, len(runs), 3):
            start: int = runs[run]
            stop: int = runs[run + 1]
            distance: int = runs[run + 2]
            for plane in range(vectors):
                base = 2 * plane * self.room
                slide_words(words, base + 2 * start, base + 2 * stop, 2 * distance)
            for plane in range(2 * vectors, planes):
                slide_words(words, plane * self.room + start, plane * self.room + stop, distance)
            for plane in range(len(_SWITCHES)):
                slide_bytes(switches, plane * self.room + start, plane * self.room + stop, distance)

    @cfunc
    def place_of(self, entity: int) -> int:
        """The entity's row, or where it would go."""
        return bisect_left(self.entity, entity, 0, self.count)
