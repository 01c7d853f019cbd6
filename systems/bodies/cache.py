"""Gathers the fields of moving and colliding entities into arrays, and scatters results back."""

import math
from copy import deepcopy
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import ALL, Filter, Outline
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.physics import Physics, Response
from ecs_hyperview.components.rules import check, is_point
from ecs_hyperview.components.spline import End, Spline
from ecs_hyperview.core.tracker import Tracker, TypeTracker
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.geometry.arrays import Ints, Vectors, among, vectors
from ecs_hyperview.geometry.shapes import Pool, Shape
from ecs_hyperview.systems.bodies.outlines import BOX, Fit, Outlines, Parts
from ecs_hyperview.systems.bodies.solver import Solver
from ecs_hyperview.systems.bodies.table import BodyTable

TRACKED = (Outline, Filter, Perspective, Parent)
"""Besides Gob, Physics and those of the solvers, the components whose fields decide a row."""

LEAST_SIZE = 1e-5
"""Pixels. A shape whose half width or half height is less than this is not tested."""

_NO_PHYSICS = Physics(0.0, response=Response.NONE)
_NO_FILTER = Filter()
_NO_FIT = Fit(BOX, 0.0, 0.0, 0.0, 0.0)


class BodyCache:
    """Keeps `rows` equal to the components. A resource that the built-in systems share."""

    def __init__(self, world: World) -> None:
        self.rows = BodyTable.empty()
        self.reshaped: list[set[int]] = []
        """Add a set, and it gets each entity whose row changes in more than place and speed."""
        self.solvers: list[Solver] = []
        self.kinds: list[type] = [Gob, Physics, *TRACKED]
        """The components whose fields it reads, and so checks."""
        self._world = world
        self._assets = world.resource(Assets)
        self._outlines = world.resource(Outlines)
        self._gobs = Tracker(Gob, ("x", "y", "angle"))
        self._physics = Tracker(Physics, ("vx", "vy", "spin"))
        self._others = [TypeTracker(kind, world.watch(kind), world.find) for kind in TRACKED]
        self._stale = world.watch(Gob, Physics, Spline, Animation)
        self._splines = world.table(Spline)
        self._solid_splines: list[int] = []
        self._shapes: dict[int, Shape] = {}
        self._point_lists: dict[int, tuple[list[Any], list[Any]]] = {}
        self._absent: set[int] = set()
        self._placed: dict[int, complex] = {}
        self._assets_version = self._assets.version
        self._loading: set[int] = set()
        self._revision = -1
        self._loaded: dict[int, complex] = {}
        self._delegating: set[type] = set()
        world.on(Restored, self._restored)
        for kind in (Gob, Physics):
            world.on_add(kind, lambda entity, _: self.jumped(entity))

    def add_solver(self, solver: Solver) -> None:
        """Hands it the entities that have its component, from any solver that came before."""
        world, kind = self._world, solver.component
        self.solvers.insert(0, solver)
        if kind is not Physics:
            self.kinds.append(kind)
            self._delegating.add(kind)
            self._others.append(TypeTracker(kind, world.watch(kind), world.find))
            self._outlines.sources[kind] = solver.outline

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

    def current(self) -> BodyTable:
        """The rows, read again only if something may have written since. For use in a system."""
        if self._revision != self._world.revision or self._stale:
            self.read()
        return self.rows

    def read(self) -> BodyTable:
        """Reads every row's components again. Raises for a field that is out of range."""
        self._find_stale()
        changed: set[int] = set()
        try:
            self._admit(changed)
            x, y, angle = self._gobs.scan(changed)
            vx, vy, spin = self._physics.scan(changed)
            described = self._describe(sorted(changed))
        except BaseException:
            self._stale |= changed
            raise
        rows = self._arrange(changed, described)
        turned = angle != rows.angle
        rows.position, rows.velocity = vectors(x, y), vectors(vx, vy)
        rows.angle, rows.spin = angle, spin
        if described:
            turned[rows.entity.searchsorted(list(described))] = True
        if turned.any():
            rows.turn(turned.nonzero()[0])
        if changed:
            np.copyto(rows.last, rows.position, where=np.isnan(rows.last.real))
        if self._placed:
            found, where = among(np.array(list(self._placed)), rows.entity)
            rows.last[where[found]] = np.array(list(self._placed.values()))[found]
            rows.unsettled[where[found]] = True
            self._placed.clear()
        self._revision = self._world.revision
        return rows

    def write_positions(self, which: Ints, positions: Vectors) -> None:
        """Moves these rows and their Gobs."""
        self.rows.position[which] = positions
        for gob, x, y in zip(
            _pick(self.gobs, which), positions.real.tolist(), positions.imag.tolist(), strict=True
        ):
            gob.x = x
            gob.y = y

    def write_velocities(self, which: Ints, velocities: Vectors) -> None:
        """Sets the velocity of these rows and of their Physics."""
        self.rows.velocity[which] = velocities
        xs, ys = velocities.real.tolist(), velocities.imag.tolist()
        for physics, vx, vy in zip(_pick(self.physics, which), xs, ys, strict=True):
            physics.vx = vx
            physics.vy = vy

    def write_angles(self, which: Ints, angles: Any) -> None:
        """Turns these rows and their Gobs."""
        self.rows.angle[which] = angles
        self.rows.turn(slice(None) if len(which) == len(self.rows) else which)
        for gob, angle in zip(_pick(self.gobs, which), angles.tolist(), strict=True):
            gob.angle = angle

    def jumped(self, entity: int) -> None:
        """Says that the Gob was put where it is, so that getting there is not a velocity."""
        if (gob := self._world.find(entity, Gob)) and self._world.has(entity, Physics):
            self._placed[entity] = complex(gob.x, gob.y)

    def set_absent(self, entity: int, absent: bool) -> None:
        """Keeps an entity out of all collisions, or lets it in again."""
        (self._absent.add if absent else self._absent.discard)(entity)
        self._stale.add(entity)

    def save_state(self) -> list[list[float]]:
        """Where physics last left the bodies that have been moved since."""
        rows = self.read()
        moved = (rows.has_physics & ~rows.delegated & (rows.last != rows.position)).nonzero()[0]
        return [
            [int(rows.entity[i]), float(rows.last[i].real), float(rows.last[i].imag)] for i in moved
        ]

    def load_state(self, data: list[list[float]]) -> None:
        if not all(is_point(row[1:]) for row in data):
            raise ValueError("a body's last place is not finite")
        self._loaded = {int(entity): complex(x, y) for entity, x, y in data}

    def _restored(self, _: Restored) -> None:
        bodies = self._world.query(Gob, Physics)
        self._placed = {entity: complex(gob.x, gob.y) for entity, gob, _ in bodies} | self._loaded

    def _find_stale(self) -> None:
        stale = self._stale
        for tracker in self._others:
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
            stale.update(self._gobs.entities)
        stale |= self._loading
        stale.update(e for e, (points, copy) in self._point_lists.items() if points != copy)

    def _admit(self, changed: set[int]) -> None:
        """Starts or stops tracking the stale entities, and moves them to `changed`."""
        for entity in sorted(self._stale):
            parts = self._world.components(entity)
            if Gob in parts and (Physics in parts or asks_for_contacts(parts)):
                self._gobs.put(entity, parts[Gob])
                self._physics.put(entity, parts.get(Physics, _NO_PHYSICS))
                changed.add(entity)
            elif entity in self._shapes or entity in self._gobs:
                self._gobs.put(entity, None)
                self._physics.put(entity, None)
                changed.add(entity)
        self._stale.clear()

    def _describe(self, entities: list[int]) -> dict[int, tuple[Shape, tuple[Any, ...]]]:
        """The shape and the `_DESCRIBED` columns of each of these entities that has a row."""
        described = {}
        for entity in entities:
            self._loading.discard(entity)
            self._point_lists.pop(entity, None)
            if entity not in self._gobs:
                self._absent.discard(entity)
                continue
            parts = self._world.components(entity)
            if Outline in parts and isinstance(points := parts[Outline].points, list):
                check(entity, parts[Outline])
                self._point_lists[entity] = (points, deepcopy(points))
            image, fit = parts[Gob].image, _NO_FIT
            if image is not None and not self._assets.ready(image):
                self._loading.add(entity)
            else:
                fit = self._outlines.fit(parts)
            absent, delegated = entity in self._absent, not self._delegating.isdisjoint(parts)
            described[entity] = (fit.shape, _columns(parts, fit, absent, delegated))
        return described

    def _arrange(
        self, changed: set[int], described: dict[int, tuple[Shape, tuple[Any, ...]]]
    ) -> BodyTable:
        """Adds, drops and rewrites the rows of the changed entities."""
        rows = self.rows
        if not changed:
            return rows
        gone = [entity for entity in changed.difference(described) if entity in self._shapes]
        for entity in gone:
            del self._shapes[entity]
        new = [entity for entity in described if entity not in self._shapes]
        if gone or new:
            kept = np.delete(np.arange(len(rows)), rows.entity.searchsorted(gone))
            places = rows.entity[kept].searchsorted(new)
            rows.rearrange(np.insert(kept, places, 0))
            places += np.arange(len(new))
            rows.entity[places], rows.last[places], rows.pull[places] = new, np.nan, 0
        self._shapes.update((entity, shape) for entity, (shape, _) in described.items())
        if described:
            which = rows.entity.searchsorted(list(described))
            columns = zip(*(values for _, values in described.values()), strict=True)
            for name, column in zip(_DESCRIBED, columns, strict=True):
                target = getattr(rows, name)
                target[which] = np.array(column, target.dtype)
            firsts: Any = [rows.pool.add(shape) for shape, _ in described.values()]
            if None in firsts:
                # A new pool leaves out the shapes that nothing has any more.
                rows.pool = Pool(self._shapes.values())
                which = np.arange(len(rows))
                firsts = [rows.pool.add(self._shapes[entity]) for entity in self._gobs.entities]
            rows.first[which] = firsts
        elif not len(rows):
            self.rows = BodyTable.empty()
        # A change to any entity may join or part two families, and so decide who meets whom.
        riders = rows.parent > 0
        rows.tested_at[riders], rows.unsettled[riders] = np.nan, True
        for listener in self.reshaped:
            listener |= changed
        return self.rows


def asks_for_contacts(parts: Parts) -> bool:
    """Whether an entity takes part in collisions even if it is not physical."""
    return Outline in parts or (Spline in parts and parts[Spline].end is End.COLLIDE)


def _pick(parts: list[Any], which: Ints) -> list[Any]:
    return parts if len(which) == len(parts) else [parts[row] for row in which.tolist()]


_DESCRIBED = (
    *("count", "hull_skip", "hull_count", "side", "radius", "dent"),
    *("rest_offset", "rest_half", "stretch"),
    *("solid", "has_physics", "physical", "delegated", "measured", "stops", "inverse_mass", "wall"),
    *("restitution", "drag", "gravity_scale", "flags", "mask", "parent"),
)


def _columns(parts: Parts, fit: Fit, absent: bool, delegated: bool) -> tuple[Any, ...]:
    shape, left, top, across, down = fit
    physics, group = parts.get(Physics, _NO_PHYSICS), parts.get(Filter, _NO_FILTER)
    physical = physics.mass > 0 and physics.response is not Response.NONE
    half = complex(abs(across) * shape.half.real, abs(down) * shape.half.imag)
    scale = max(abs(across), abs(down))
    hull_skip = shape.count if shape.dent else 0
    has_area = min(half.real, half.imag) > LEAST_SIZE
    return (
        shape.count,
        hull_skip,
        len(shape.vertices) - hull_skip,
        math.copysign(1, across * down),
        min(shape.radius * scale, abs(half)),
        shape.dent * scale,
        complex(left + shape.middle.real * across, top + shape.middle.imag * down),
        half,
        complex(across, down),
        has_area and not absent and (physical or asks_for_contacts(parts)),
        Physics in parts,
        physical,
        delegated,
        not physics.motion or Parent in parts,
        physics.response is Response.STOP and physics.mass < math.inf,
        1 / physics.mass if physics.mass else 0.0,
        physics.mass == math.inf,
        physics.restitution,
        physics.drag,
        physics.gravity_scale,
        int(group.flags) & ALL,
        int(group.mask) & ALL,
        parts[Parent].entity if Parent in parts else 0,
    )
