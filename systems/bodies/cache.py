"""Gathers the fields of moving and colliding entities into arrays, and scatters results back."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.physics import Bumper, Gate, Physics, Response
from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.kernel.fields.changes import Changes, any_pending
from ecs_hyperview.kernel.fields.shortcuts import PlaceNote
from ecs_hyperview.kernel.physics.describing import (
    BODILESS,
    ENCLOSABLE,
    IS_LADDER,
    IS_ONE_WAY,
    MAY_ASK,
    BodyDescriber,
)
from ecs_hyperview.kernel.physics.solver.depenetration import Depenetration
from ecs_hyperview.kernel.physics.store import ASKS, DELEGATED, MEASURED, WALKS
from ecs_hyperview.systems.bodies.memory import BodyMemory
from ecs_hyperview.systems.bodies.outlines import BOX, Outlines, Parts, asks_for_contacts
from ecs_hyperview.systems.bodies.solver import Solver
from ecs_hyperview.systems.bodies.step_log import StepLog, as_arrays
from ecs_hyperview.systems.bodies.table import BodyTable

TRACKED = (Outline, Filter, Perspective, Parent, Bumper, Gate)
"""Besides Gob, Physics and those of the solvers, the components whose fields decide a row."""

_NO_PHYSICS = Physics(0.0, response=Response.NONE)
_SHAPING = ("image", "scale", "width", "height", "anchor", "flip_x", "flip_y")
"""The fields of a Gob that decide its shape. So does `z`, under a Perspective."""


class BodyCache:
    """Keeps `rows` equal to the components. A resource that the built-in systems share."""

    def __init__(self, world: World) -> None:
        self.rows = BodyTable()
        self.depenetration = Depenetration(self.rows.store)
        """Puts bodies out of the walls that they have come to overlap."""
        self.reshaped: list[set[int]] = []
        """Add a set, and it gets each entity whose row changes in more than place and speed."""
        self.solvers: list[Solver] = []
        self.owners: dict[int, int] = {}
        """For an entity that is a part of another, that other, which contacts and queries name."""
        self._world, self._store = world, self.rows.store
        self._assets = world.resource(Assets)
        self._outlines = world.resource(Outlines)
        kinds = (Gob, Physics, Filter, Parent, Bumper, Gate)
        self._describer = describer = BodyDescriber(
            self._store, self._outlines.fitter, world, kinds, _NO_PHYSICS, BOX.rings
        )
        describer.traits.update({Outline: ASKS, Spline: MAY_ASK, Parent: MEASURED})
        describer.asks, describer.holds_still = asks_for_contacts, self._holds_still
        self.gobs: list[Gob] = describer.gobs
        self.physics: list[Physics | None] = describer.physics
        """Each row's components."""
        self._gob_changes = world.changes(Gob, "z", *_SHAPING, numbers=("x", "y", "angle"))
        self._physics_changes = world.changes(Physics, numbers=("vx", "vy", "spin"))
        self._shaping = np.uint64(self._gob_changes.mask(*_SHAPING))
        self._changes = [self._gob_changes, self._physics_changes]
        self._changes += [*map(world.changes, TRACKED), world.changes(Spline, "end", checked=False)]
        self._replaced = world.watch(Gob, Physics)
        self._stale: set[int] = set()
        self._animated = world.watch(Animation)
        self._watched = [self._replaced, self._stale, self._animated]
        self._perspectives = world.table(Perspective)
        self._placed: dict[int, tuple[Any, Any, Any]] = {}
        self._assets_version = self._assets.version
        self._loaded = BodyMemory.read([])
        self._recall: Callable[[], None] | None = None
        self._log = StepLog(0)
        self._had_riders = False
        self._settings = world.resource(Settings)
        self._bounds = self._settings.bounds
        world.on(Restored, self._restored)
        for kind in (Gob, Physics):
            world.on_add(kind, PlaceNote(world.find, Gob, self._placed))

    def add_solver(self, solver: Solver) -> None:
        """Hands it the entities that have its component, from any solver that came before."""
        kind = solver.component
        self.solvers.insert(0, solver)
        self._world.on_unuse(lambda: self.solvers.remove(solver))
        if kind is not Physics:
            self._outlines.sources[kind] = solver.outline
            self._track(kind, DELEGATED, self._world.changes(kind))

    def add_shape_source(self, kind: type, source: Callable[[Any], Shape | None]) -> None:
        """Lets a component give its entity's shape, which follows when it is replaced."""
        self._outlines.sources[kind] = source
        self._track(kind, 0)

    def add_bodiless(self, kind: type) -> None:
        """Leaves the entities that have this component without a shape: their parts collide."""
        self._track(kind, BODILESS)

    def add_character_kinds(self, character: type, one_way: type, ladder: type) -> None:
        """Names the component of what gives way to walls whatever its mass, and of its floors."""
        for kind, trait in ((character, WALKS), (one_way, IS_ONE_WAY), (ladder, IS_LADDER)):
            self._track(kind, trait)

    def add_enclosure(
        self, kind: type, margin_of: Callable[[Parts], float | None], fields: tuple[str, ...]
    ) -> None:
        """Lets a component make the scene's bounds, with a margin, a wall to its entity."""
        self._describer.margin_of = margin_of
        self._track(kind, ENCLOSABLE, self._world.changes(kind, *fields))

    def _track(self, kind: type, trait: int, changes: Changes | None = None) -> None:
        """Describes an entity again when it gains or loses a component, or has these changes."""
        traits = self._describer.traits
        traits[kind] = traits.get(kind, 0) | trait
        if changes is None:
            self._watched.append(watched := self._world.watch(kind))
            self._world.on_unuse(partial(self._untrack, kind, watched))
        else:
            self._changes.append(changes)
            self._world.on_unuse(partial(self._untrack, kind, changes))

    def _untrack(self, kind: type, source: object) -> None:
        """Forgets all that a plugin has said of a component."""
        self._changes = [other for other in self._changes if other is not source]
        self._watched = [other for other in self._watched if other is not source]
        self._describer.traits.pop(kind, None)
        self._outlines.sources.pop(kind, None)
        self._stale.update(self._world.table(kind).entities)

    def solver_of(self, entity: int) -> Solver | None:
        """The solver that moves an entity, if any does."""
        for solver in self.solvers:
            if self._world.has(entity, solver.component):
                return solver
        return None

    def _holds_still(self, entity: int) -> bool:
        solver = self.solver_of(entity)
        return solver is not None and solver.holds_still(entity)

    @property
    def log(self) -> StepLog:
        """All that has been said of the step under way or, between steps, of the next one."""
        step = self._world.steps_begun + (not self._world.stepping)
        if self._log.step != step:
            self._log = StepLog(step)
            self._store.begin_step()
            self._stale |= self._describer.loading
        return self._log

    def current(self) -> BodyTable:
        """The rows, with what Movement has been told of this step. For use in a system."""
        log = self.log
        self.read()
        if log.unsent:
            for entities, shifts in map(as_arrays, log.unsent):
                self._store.note_travel(entities, shifts.view(float))
            log.unsent.clear()
        return self.rows

    def read(self) -> BodyTable:
        """The rows, equal to the components. Raises for a field that is out of range."""
        if (
            any_pending(self._changes)
            or any(self._watched)
            or self._placed
            or self._recall is not None
            or self._settings.bounds is not self._bounds
            or self._assets.version != self._assets_version
        ):
            self._catch_up()
        return self.rows

    def write_positions(self, which: Ints, positions: Vectors) -> None:
        """Moves these rows and their Gobs."""
        self.rows.position[which] = positions
        self._store.notice(np.array(which, np.int64), False)
        self._gob_changes.write(self.gobs, (*self.rows.places[:2], None), which)

    def write_velocities(self, which: Ints, velocities: Vectors) -> None:
        """Sets the velocity of these rows and of their Physics."""
        self.rows.velocity[which] = velocities
        self._store.notice(np.array(which, np.int64), False)
        self._physics_changes.write(self.physics, self.rows.speeds, which)

    def write_angles(self, which: Ints, angles: Floats) -> None:
        """Turns these rows and their Gobs."""
        self.rows.angle[which] = angles
        self._store.notice(np.array(which, np.int64), True)
        self._gob_changes.write(self.gobs, (None, None, self.rows.angle), which)

    def write_back(self, which: Ints) -> None:
        """Gives components the place, angle, velocity and spin that a solver set in these rows."""
        self._store.notice(np.array(which, np.int64), True)
        self._gob_changes.write(self.gobs, self.rows.places, which)
        self._physics_changes.write(self.physics, self.rows.speeds, which)

    def scatter_places(self, which: Ints, turned: bool = True) -> None:
        """Gives Gobs the places, and any angles, that the kernel has set in these rows."""
        x, y, angle = self.rows.places
        self._gob_changes.write(self.gobs, (x, y, angle if turned else None), which)

    def scatter_velocities(self, which: Ints) -> None:
        """The same for Physics and velocities."""
        self._physics_changes.write(self.physics, (*self.rows.speeds[:2], None), which)

    def jumped(self, entity: int) -> None:
        """Says that the Gob was put where it is, so that getting there is not a velocity."""
        parts = self._world.components(entity)
        if Gob in parts and (Physics in parts or asks_for_contacts(parts)):
            gob = parts[Gob]
            self._placed[entity] = (gob.x, gob.y, gob.angle)

    def set_absent(self, entity: int, absent: bool) -> None:
        """Keeps an entity out of all collisions, or lets it in again."""
        entities = self._describer.absent
        (entities.add if absent else entities.discard)(entity)
        self._stale.add(entity)

    def save_state(self) -> Any:
        return BodyMemory.of(self.read()).state()

    def load_state(self, data: Any) -> None:
        self._loaded = BodyMemory.read(data)
        # Last of all, since other handlers may still be giving walls their shapes.
        self._world.off(Restored, self._restored)
        self._world.on(Restored, self._restored)

    def _restored(self, _: Restored) -> None:
        memory, self._loaded = self._loaded, BodyMemory.read([])
        self._log = StepLog(0)
        self._placed.clear()
        self._recall = partial(memory.apply, self.rows)
        # Now, so that what the game writes next disturbs the bodies as it would have. A picture
        # that is missing raises again in the next step, unless it has been supplied by then.
        with suppress(OSError, ValueError):
            self.read()

    def _catch_up(self) -> None:
        rows, store, stale = self.rows, self._store, self._stale
        self._find_stale()
        if stale or self._replaced:
            self._admit()
        gobs, physics = self._gob_changes, self._physics_changes
        if gobs.scan(rows.entity, rows.places):
            store.notice(gobs.moved, False)
            if len(gobs.written):
                self._note_reshaped(gobs.written, gobs.masks & self._shaping != 0)
        if physics.scan(rows.entity, rows.speeds):
            store.notice(physics.moved, False)
            stale.update(rows.entity[physics.written].tolist())
        if stale:
            self._describe()
        if self._recall is not None:
            self._recall()
            self._recall = None
        if self._placed:
            self._describer.put(self._placed, LARGEST)

    def _note_reshaped(self, written: Ints, shaped: Mask) -> None:
        """For rows whose Gobs were written: in a field of `_SHAPING`, or else in `z`."""
        entities = self.rows.entity[written]
        if in_depth := self._perspectives.entities:
            shaped |= among(entities, np.array(in_depth))[0]
        self._stale.update(entities[shaped].tolist())

    def _find_stale(self) -> None:
        stale = self._stale
        if 8 * len(self._animated) > len(self.gobs):  # An Animation gives no entity a row.
            self._animated.intersection_update(self.rows.entity.tolist())
        for changes in self._changes[2:]:
            if changes.pending:
                stale.update(changes.take())
        for watched in self._watched[2:]:
            stale |= watched
            watched.clear()
        if self._assets.version != self._assets_version:
            self._assets_version = self._assets.version
            stale.update(self.rows.entity.tolist())
        before, self._bounds = self._bounds, self._settings.bounds
        if before != self._bounds:
            self._store.forget_sides()
            stale |= self._describer.enclosed

    def _admit(self) -> None:
        """Makes and drops rows, and notes the components that are new to them."""
        if (new := self._describer.admit(self._stale, self._replaced)) is not None:
            self._gob_changes.renew(map(self.gobs.__getitem__, new))
            self._physics_changes.renew(map(self.physics.__getitem__, new))
            self.rows.resize()

    def _describe(self) -> None:
        """Rewrites the rows of the stale entities. One that raises stays stale."""
        store, stale = self._store, self._stale
        for listener in self.reshaped:
            listener |= stale
        ready = self._assets.ready if self._assets.progress < 1 else None
        self._describer.describe(stale, ready, self._bounds)
        stale.clear()
        # A change to any entity may join or part two families, and so decide who meets whom.
        if store.riders or self._had_riders:
            store.set_families(self.rows.roots())
            self._had_riders = store.riders > 0
