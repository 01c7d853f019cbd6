"""Gathers the fields of moving and colliding entities into arrays, and scatters results back."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.physics import Bumper, Gate, Physics
from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.components.spline import End, Spline
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.tracker import TypeTracker, check_changes, reader_for
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.kernel.fields.columns import read_numbers
from ecs_hyperview.kernel.fields.reader import FieldReader
from ecs_hyperview.kernel.physics.saving import forget_unreplaced
from ecs_hyperview.kernel.physics.solver.depenetration import Depenetration
from ecs_hyperview.kernel.physics.store import ABSENT, DELEGATED, IMMOVABLE, WALKS
from ecs_hyperview.systems.bodies.describing import NO_PHYSICS, asks_for_contacts, describe
from ecs_hyperview.systems.bodies.memory import BodyMemory
from ecs_hyperview.systems.bodies.outlines import BOX, Fit, Outlines, Parts
from ecs_hyperview.systems.bodies.solver import Solver
from ecs_hyperview.systems.bodies.step_log import StepLog
from ecs_hyperview.systems.bodies.table import BodyTable

TRACKED = (Outline, Filter, Perspective, Parent, Bumper, Gate)
"""Besides Gob, Physics and those of the solvers, the components whose fields decide a row."""

_NO_FIT = Fit(BOX, 0.0, 0.0, 0.0, 0.0)
_LOOKS = ("tint", "opacity", "visible", "smooth")
"""The fields of a Gob that have no bearing on its shape."""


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
        self.kinds: list[type] = [Gob, Physics, *TRACKED]
        """The components whose fields it reads, and so checks."""
        self._world, self._store = world, self.rows.store
        self._assets = world.resource(Assets)
        self._outlines = world.resource(Outlines)
        self._gobs = reader_for(Gob, ("x", "y", "angle"))
        self._physics = reader_for(Physics, ("vx", "vy", "spin"))
        self._shaping = ~self._gobs.mask(*_LOOKS)
        self._others = [TypeTracker(kind, world.watch(kind), world.find) for kind in TRACKED]
        self._replaced = world.watch(Gob, Physics)
        self._stale = world.watch(Spline, Animation)
        self._splines = world.table(Spline)
        self._solid_splines: list[int] = []
        self._absent: set[int] = set()
        self._bodiless: set[type] = set()
        self._placed: dict[int, tuple[Any, Any, Any]] = {}
        self._assets_version = self._assets.version
        self._loading: set[int] = set()
        self._revision = -1
        self._loaded = BodyMemory.read([])
        self._recall: Callable[[], None] | None = None
        self._delegating: set[type] = set()
        self._log = StepLog(0)
        self._had_riders = False
        self._walking: set[type] = set()
        self._settings = world.resource(Settings)
        self._bounds = self._settings.bounds
        self._margin_of: Callable[[Parts], float | None] = _no_margin
        self._enclosed: set[int] = set()
        world.on(Restored, self._restored)
        for kind in (Gob, Physics):
            world.on_add(kind, lambda entity, _: self.jumped(entity))

    def add_solver(self, solver: Solver) -> None:
        """Hands it the entities that have its component, from any solver that came before."""
        kind = solver.component
        self.solvers.insert(0, solver)
        self._world.on_unuse(lambda: self.solvers.remove(solver))
        if kind is not Physics:
            self.kinds.append(kind)
            self._delegating.add(kind)
            self._outlines.sources[kind] = solver.outline
            self._track(kind, None)

    def add_shape_source(self, kind: type, source: Callable[[Any], Shape | None]) -> None:
        """Lets a component give its entity's shape, which follows when it is replaced."""
        self._outlines.sources[kind] = source
        self._track(kind, ())

    def add_bodiless(self, kind: type) -> None:
        """Leaves the entities that have this component without a shape: their parts collide."""
        self._bodiless.add(kind)
        self._track(kind, ())

    def add_character_kind(self, kind: type) -> None:
        """Says that entities with this component give way to walls, whatever their mass."""
        self._walking.add(kind)
        self._track(kind, ())

    def add_enclosure(
        self, kind: type, margin_of: Callable[[Parts], float | None], fields: tuple[str, ...]
    ) -> None:
        """Lets a component make the scene's bounds, with a margin, a wall to its entity."""
        self._margin_of = margin_of
        self._world.on_unuse(lambda: setattr(self, "_margin_of", _no_margin))
        self._track(kind, fields)

    def _track(self, kind: type, fields: tuple[str, ...] | None) -> None:
        world = self._world
        tracker = TypeTracker(kind, world.watch(kind), world.find, fields=fields)
        self._others.append(tracker)
        world.on_unuse(partial(self._untrack, kind, tracker))

    def _untrack(self, kind: type, tracker: TypeTracker) -> None:
        """Forgets all that a plugin has said of a component."""
        self._others.remove(tracker)
        self.kinds[:] = [other for other in self.kinds if other is not kind]
        self._delegating.discard(kind)
        self._bodiless.discard(kind)
        self._walking.discard(kind)
        self._outlines.sources.pop(kind, None)
        self._stale.update(self._world.table(kind).entities)

    def solver_of(self, entity: int) -> Solver | None:
        """The solver that moves an entity, if any does."""
        return next((s for s in self.solvers if self._world.has(entity, s.component)), None)

    @property
    def gobs(self) -> list[Gob]:
        """Each row's Gob."""
        return self._gobs.parts

    @property
    def physics(self) -> list[Physics]:
        """Each row's Physics; a stand-in where `rows.has_physics` is false."""
        return self._physics.parts

    @property
    def log(self) -> StepLog:
        """All that has been said of the step under way or, between steps, of the next one."""
        step = self._world.steps_begun + (not self._world.stepping)
        if self._log.step != step:
            self._log = StepLog(step)
            self._store.begin_step()
        return self._log

    def current(self) -> BodyTable:
        """The rows, read again only if something may have written since. For use in a system."""
        if self._revision != self._world.revision or self._stale or self._replaced:
            self.read()
        if unsent := self.log.unsent:
            for entities, shifts in unsent:
                self._store.note_travel(entities, shifts.view(float))
            unsent.clear()
        return self.rows

    def read(self) -> BodyTable:
        """Reads every row's components again. Raises for a field that is out of range."""
        rows, store, stale = self.rows, self._store, self._stale
        self._find_stale()
        if stale or self._replaced:
            self._admit()
        self._scan(self._gobs, rows.places, self._shaping)
        self._scan(self._physics, rows.speeds, -1)
        if stale:
            self._describe()
        if self._recall is not None:
            self._recall()
            self._recall = None
        if self._placed:
            placed, self._placed = self._placed, {}
            for entity, place in placed.items():
                if (row := store.row_of(entity)) >= 0:
                    store.put(row, *_or_else(place, rows, row))
        self._revision = self._world.revision
        return rows

    def for_query(self) -> BodyTable:
        """As `read`, which a system that reports its writes is spared until it reports one."""
        if (
            not self._world.writes_reported
            or self._revision != self._world.revision
            or self._stale
            or self._replaced
            or self._placed
        ):
            return self.read()
        for tracker in self._others:
            if tracker.pending:
                return self.read()
        return self.rows

    def write_positions(self, which: Ints, positions: Vectors) -> None:
        """Moves these rows and their Gobs."""
        self.rows.position[which] = positions
        self._store.notice(np.array(which, np.int64), False)
        self._gobs.write((*self.rows.places[:2], None), which)

    def write_velocities(self, which: Ints, velocities: Vectors) -> None:
        """Sets the velocity of these rows and of their Physics."""
        self.rows.velocity[which] = velocities
        self._store.notice(np.array(which, np.int64), False)
        self._physics.write(self.rows.speeds, which)

    def write_angles(self, which: Ints, angles: Floats) -> None:
        """Turns these rows and their Gobs."""
        self.rows.angle[which] = angles
        self._store.notice(np.array(which, np.int64), True)
        self._gobs.write((None, None, self.rows.angle), which)

    def write_back(self, which: Ints) -> None:
        """Gives components the place, angle, velocity and spin that a solver set in these rows."""
        self._store.notice(np.array(which, np.int64), True)
        self._gobs.write(self.rows.places, which)
        self._physics.write(self.rows.speeds, which[self.rows.has_physics[which]])

    def scatter_places(self, which: Ints, turned: bool = True) -> None:
        """Gives Gobs the places, and any angles, that the kernel has set in these rows."""
        x, y, angle = self.rows.places
        self._gobs.write((x, y, angle if turned else None), which)
        self._refuse_runaways(which)

    def scatter_velocities(self, which: Ints) -> None:
        """The same for Physics and velocities."""
        self._physics.write((*self.rows.speeds[:2], None), which)
        self._refuse_runaways(which)

    def jumped(self, entity: int) -> None:
        """Says that the Gob was put where it is, so that getting there is not a velocity."""
        parts = self._world.components(entity)
        if Gob in parts and (Physics in parts or asks_for_contacts(parts)):
            gob = parts[Gob]
            self._placed[entity] = (gob.x, gob.y, gob.angle)

    def set_absent(self, entity: int, absent: bool) -> None:
        """Keeps an entity out of all collisions, or lets it in again."""
        (self._absent.add if absent else self._absent.discard)(entity)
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
        self._log, self._revision = StepLog(0), -1
        self._placed.clear()
        table = self._world.table(Gob, Physics)
        known = (self.gobs, self.physics)
        forget_unreplaced(self._store, self._replaced, table.entities, table.columns, known)
        places = np.empty((3, len(table.entities)))
        read_numbers(table.columns[0], ("x", "y", "angle"), list(places))
        self._recall = partial(memory.apply, self.rows, table.entities.copy(), places)
        if len(memory.contacts) or self._store.immovables:
            # Now, so that what the game writes next disturbs them as it would have.
            self.read()

    def _find_stale(self) -> None:
        stale = self._stale
        for tracker in self._others:
            if tracker.parts or tracker.pending:
                tracker.update(stale)
        if self._splines.entities or self._solid_splines:
            collide = End.COLLIDE
            splines = zip(self._splines.entities, self._splines.columns[0], strict=True)
            solid = [entity for entity, spline in splines if spline.end is collide]
            if solid != self._solid_splines:
                stale |= set(solid).symmetric_difference(self._solid_splines)
                self._solid_splines = solid
        if self._assets.version != self._assets_version:
            self._assets_version = self._assets.version
            stale.update(self.rows.entity.tolist())
        if self._settings.bounds != self._bounds:
            self._bounds = self._settings.bounds
            self._store.forget_sides()
            stale |= self._enclosed
        if self._loading:
            stale |= self._loading

    def _admit(self) -> None:
        """Makes and drops rows, and gives the readers the components that are new."""
        world, store, stale = self._world, self._store, self._stale
        gobs, physics = self._gobs, self._physics
        gone, new = [], {}
        for entity in sorted(stale | self._replaced):
            parts, row = world.components(entity), store.row_of(entity)
            if Gob in parts and (Physics in parts or asks_for_contacts(parts)):
                body = parts.get(Physics, NO_PHYSICS)
                if row < 0:
                    new[entity] = parts[Gob], body
                elif gobs.parts[row] is not parts[Gob] or physics.parts[row] is not body:
                    gobs.put(row, parts[Gob])
                    physics.put(row, body)
            elif row >= 0:
                gone.append(row)
                stale.add(entity)
            else:
                stale.discard(entity)
        self._replaced.clear()
        if gone:
            for row in reversed(gone):
                gobs.delete(row)
                physics.delete(row)
            store.delete(gone)
        if new:
            for row, (gob, body) in zip(
                store.insert(list(new), BOX.rings), new.values(), strict=True
            ):
                gobs.insert(row, gob)
                physics.insert(row, body)
        if gone or new:
            self.rows.resize()

    def _scan(self, reader: FieldReader, columns: tuple[Floats, ...], shaping: int) -> None:
        if changes := reader.scan(columns):
            entities = self.rows.entity
            check_changes(reader, changes, entities)
            shaped = [row for row, fields in changes.items() if fields & shaping]
            self._stale.update(entities[shaped].tolist())
        if len(moved := reader.moved):
            self._store.notice(moved, False)

    def _describe(self) -> None:
        """Rewrites the rows of the stale entities. One that raises stays stale."""
        world, store, stale = self._world, self._store, self._stale
        for listener in self.reshaped:
            listener |= stale
        for entity in sorted(stale):
            self._loading.discard(entity)
            if (row := store.row_of(entity)) < 0:
                self._absent.discard(entity)
                self._enclosed.discard(entity)
                continue
            parts = world.components(entity)
            image, fit = parts[Gob].image, _NO_FIT
            if image is not None and not self._assets.ready(image):
                self._loading.add(entity)
            elif self._bodiless.isdisjoint(parts):
                fit = self._outlines.fit(parts)
            traits = ABSENT if entity in self._absent else 0
            if not self._delegating.isdisjoint(parts):
                traits |= DELEGATED
                if (solver := self.solver_of(entity)) and solver.holds_still(entity):
                    traits |= IMMOVABLE
            if not self._walking.isdisjoint(parts):
                traits |= WALKS
            describe(store, row, parts, fit, traits)
            self._enclose(entity, row, self._margin_of(parts))
        stale.clear()
        # A change to any entity may join or part two families, and so decide who meets whom.
        if store.riders or self._had_riders:
            store.set_families(self.rows.roots())
            self._had_riders = store.riders > 0

    def _enclose(self, entity: int, row: int, margin: float | None) -> None:
        if margin is not None:
            left, top, right, bottom = map(float, self._bounds)
            self._store.enclose(row, (left - margin, top - margin, right + margin, bottom + margin))
            self._enclosed.add(entity)
        elif entity in self._enclosed:
            self._store.enclose(row, None)
            self._enclosed.remove(entity)

    def _refuse_runaways(self, which: Ints) -> None:
        """Has the next read check these rows, if a force or a bounce took any out of range."""
        if self._store.out_of_range(which, LARGEST):
            for row in which.tolist():
                self._gobs.put(row, self.gobs[row])
                self._physics.put(row, self.physics[row])
            self._world.note_writes()


def _no_margin(_: Parts) -> None:
    return None


def _or_else(place: tuple[Any, ...], rows: BodyTable, row: int) -> tuple[float, float, float]:
    """A place and angle that a Gob once had, unless they were bad and have been mended since."""
    try:
        x, y, angle = map(float, place)
        if abs(x) + abs(y) + abs(angle) <= LARGEST:
            return x, y, angle
    except (TypeError, ValueError, OverflowError):
        pass
    return float(rows.position[row].real), float(rows.position[row].imag), float(rows.angle[row])
