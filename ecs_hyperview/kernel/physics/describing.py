"""Gives entities their rows in the body table, and writes there what their components say."""

from collections.abc import Callable
from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, Bits, cclass, cfunc
from ecs_hyperview.kernel.physics.columns import LADDER, ONE_WAY
from ecs_hyperview.kernel.physics.fitting import Fitter
from ecs_hyperview.kernel.physics.store import (
    ABSENT,
    ASKS,
    DELEGATED,
    HAS_PHYSICS,
    IMMOVABLE,
    MEASURED,
    RESPONDS,
    SLIPPERY,
    STOPS,
    BodyStore,
)

BODILESS, ENCLOSABLE, MAY_ASK = 1024, 2048, 4096
"""More traits: it has no shape; `margin_of` knows of it; `asks` knows whether it ASKS."""
IS_ONE_WAY, IS_LADDER = 8192, 16384
_FEW_ROWS = 64
"""Up to so many are deleted from a list one by one."""


@final
@cclass
class BodyDescriber:
    """Reads components that have been checked. The callables answer for the uncommon ones."""

    gobs: list[Any]
    physics: list[Any]
    """Each row's components."""
    traits: dict[Any, int]
    """What a component of each of these types says of its entity."""
    absent: set[int]
    loading: set[int]
    """The entities whose pictures were not ready."""
    enclosed: set[int]
    asks: Callable[[Any], bool]
    holds_still: Callable[[Any], bool]
    margin_of: Callable[[Any], Any]
    _shapes: list[Any]
    """Each row's, so that it lives to be shared."""
    _store: BodyStore
    _fitter: Fitter
    _components: Callable[[Any], Any]
    _find: Callable[[Any, Any], Any]
    _box: Any
    _gob_kind: object
    _physics_kind: object
    _filter_kind: object
    _parent_kind: object
    _bumper_kind: object
    _gate_kind: object
    _no_physics: Any
    _no_response: object
    _stop: object

    def __init__(
        self,
        store: BodyStore,
        fitter: Fitter,
        world: Any,
        kinds: Any,
        no_physics: Any,
        box: Any,
    ) -> None:
        """`kinds` are Gob, Physics, Filter, Parent, Bumper and Gate. `no_physics` stands in for
        the Physics of a row that has none, and `box` are the rings of one that has no shape."""
        self._store, self._fitter, self._box = store, fitter, box
        self._components, self._find = world.components, world.find
        self._gob_kind, self._physics_kind, self._filter_kind = kinds[:3]
        self._parent_kind, self._bumper_kind, self._gate_kind = kinds[3:]
        self._no_physics, self._no_response = no_physics, no_physics.response
        self._stop = type(no_physics.response).STOP
        self.gobs, self.physics, self._shapes, self.traits = [], [], [], {}
        self.absent, self.loading, self.enclosed = set(), set(), set()

    def admit(self, stale: set[int], replaced: set[int]) -> list[int] | None:
        """Makes and drops the rows of these entities, and leaves in `stale` those to describe.

        Returns the new rows, or None if no row came or went.
        """
        store = self._store
        gone: list[int] = []
        new: list[int] = []
        arrivals: list[Any] = []
        for entity in sorted(stale | replaced):
            gob, body = self._find(entity, self._gob_kind), self._find(entity, self._physics_kind)
            row: int = store.find_row(entity)
            if gob is None or (
                body is None and not self._traits_of(self._components(entity)) & ASKS
            ):
                if row >= 0:
                    gone.append(row)
                    stale.add(entity)
                else:
                    stale.discard(entity)
            elif row < 0:
                new.append(entity)
                arrivals.append(gob)
                arrivals.append(body)
            else:
                if body is None and self.physics[row] is not None:
                    store.velocity[2 * row] = store.velocity[2 * row + 1] = store.spin[row] = 0.0
                    stale.add(entity)
                self.gobs[row], self.physics[row] = gob, body
        replaced.clear()
        if gone:
            _delete_items(self.gobs, gone)
            _delete_items(self.physics, gone)
            _delete_items(self._shapes, gone)
            store.delete(gone)
        if not new:
            return [] if gone else None
        rows = store.insert(new, self._box)
        for number in range(len(rows)):
            row = rows[number]
            self.gobs.insert(row, arrivals[2 * number])
            self.physics.insert(row, arrivals[2 * number + 1])
            self._shapes.insert(row, None)
        return rows

    def describe(self, stale: set[int], ready: Any, bounds: Any) -> None:
        """Gives the rows of these entities all but their motion.

        `ready(image)` says whether a picture has loaded, and is None if all have.
        """
        self._fitter.memo = {}
        try:
            for entity in sorted(stale):
                if self.loading:
                    self.loading.discard(entity)
                row = self._store.find_row(entity)
                if row >= 0:
                    self._describe(entity, row, self._components(entity), ready, bounds)
                else:
                    self.absent.discard(entity)
                    self.enclosed.discard(entity)
        finally:
            self._fitter.memo = self._fitter.shape = None

    def put(self, places: dict[int, Any], largest: float) -> None:
        """Says that each entity was put at an x, y and angle, and empties the dict.

        In place of numbers that were bad, and have been mended since, it takes the row's.
        """
        store, taken = self._store, places.copy()
        places.clear()
        for entity, place in taken.items():
            row = store.find_row(entity)
            if row < 0:
                continue
            try:
                x, y, angle = float(place[0]), float(place[1]), float(place[2])
            except (TypeError, ValueError, OverflowError):
                x = y = angle = INFINITY
            if not abs(x) + abs(y) + abs(angle) <= largest:
                x, y, angle = store.position[2 * row], store.position[2 * row + 1], store.angle[row]
            store.put(row, x, y, angle)

    @cfunc
    def _traits_of(self, parts: dict[Any, Any]) -> int:
        traits = 0
        for kind in parts:
            bits = self.traits.get(kind)
            if bits is not None:
                more: int = bits
                traits |= more
        if traits & (MAY_ASK + ASKS) == MAY_ASK and self.asks(parts):
            traits |= ASKS
        return traits

    @cfunc
    def _describe(
        self, entity: Any, row: int, parts: dict[Any, Any], ready: Any, bounds: Any
    ) -> None:
        store, traits, rings = self._store, self._traits_of(parts), self._box
        fit: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)
        image = None if ready is None else parts[self._gob_kind].image
        if image is not None and not ready(image):
            self.loading.add(entity)
        elif not traits & BODILESS:
            fit = self._fitter.fit_of(parts)
            self._shapes[row], rings = self._fitter.shape, self._fitter.shape.rings
        if self.absent and entity in self.absent:
            traits |= ABSENT
        if traits & DELEGATED and self.holds_still(entity):
            traits |= IMMOVABLE
        physics = parts.get(self._physics_kind, self._no_physics)
        response, friction, max_speed = physics.response, physics.friction, physics.max_speed
        if response is not self._no_response:
            traits |= RESPONDS + STOPS if response is self._stop else RESPONDS
        if physics is not self._no_physics:
            traits |= HAS_PHYSICS
        if not physics.motion:
            traits |= MEASURED
        if friction is not None and friction == 0:
            traits |= SLIPPERY
        material: tuple[float, float, float, float, float, float] = (
            float(physics.mass),
            float(physics.restitution),
            float(friction) if friction else 0.0,
            float(physics.drag),
            float(physics.gravity_scale),
            INFINITY if max_speed is None else float(max_speed),
        )
        group, parent = parts.get(self._filter_kind), parts.get(self._parent_kind)
        flags: Bits = 1 if group is None else _low_bits(group.flags)
        mask: Bits = _low_bits(-1 if group is None else group.mask)
        above: int = 0 if parent is None else int(parent.entity)
        store.describe(row, rings, fit, traits, material, flags, mask, above)
        store.role[row] = LADDER if traits & IS_LADDER else ONE_WAY if traits & IS_ONE_WAY else 0

        bumper, gate = parts.get(self._bumper_kind), parts.get(self._gate_kind)
        x, y = (0.0, 0.0) if gate is None else gate.way
        store.equip(row, 0.0 if bumper is None else float(bumper.speed), float(x), float(y))
        margin = self.margin_of(parts) if traits & ENCLOSABLE else None
        if margin is not None:
            left, top, right, bottom = map(float, bounds)
            store.enclose(row, (left - margin, top - margin, right + margin, bottom + margin))
            self.enclosed.add(entity)
        elif self.enclosed and entity in self.enclosed:
            store.enclose(row, None)
            self.enclosed.remove(entity)


@cfunc
def _low_bits(flags: Any) -> Bits:
    return int(flags) & 0xFFFF_FFFF_FFFF_FFFF


@cfunc
def _delete_items(items: list[Any], places: list[int]) -> None:
    """The places rise."""
    if len(places) <= _FEW_ROWS:
        for place in reversed(places):
            del items[place]
        return
    kept: int = places[0]
    passed = 0
    for at in range(kept, len(items)):
        if passed < len(places) and places[passed] == at:
            passed += 1
        else:
            items[kept] = items[at]
            kept += 1
    del items[kept:]
