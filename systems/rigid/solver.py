"""Stepping Box2D."""

from collections.abc import Callable

import numpy as np

from ecs_hyperview.components.body_shapes import BoxShape, CapsuleShape, CircleShape, PolygonShape
from ecs_hyperview.components.boundary import Boundary, BoundaryViolated
from ecs_hyperview.components.joints import (
    JOINTS,
    DistanceJoint,
    Grab,
    MouseJoint,
    PrismaticJoint,
    RevoluteJoint,
    WeldJoint,
    WheelJoint,
)
from ecs_hyperview.components.rigid_body import (
    BodyDefinition,
    BodyFailed,
    BodyKind,
    BodyLoaded,
    BodyUnloaded,
    RigidBody,
)
from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, among
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.systems import collision, physics
from ecs_hyperview.systems.bodies import BodyCache, BodyTable, Solver
from ecs_hyperview.systems.rigid import claims
from ecs_hyperview.systems.rigid.bodies import Bodies
from ecs_hyperview.systems.rigid.box2d.model import DYNAMIC
from ecs_hyperview.systems.rigid.registry import RigidRegistry
from ecs_hyperview.systems.rigid.simulation import Simulation


class RigidSolver(Solver):
    """Loads new rigid bodies, steps Box2D, and copies its bodies back."""

    component, turns_bodies = RigidBody, True

    def __init__(self, world: World) -> None:
        self.world = world
        self._bodies, self._registry = world.resource(Bodies), world.resource(RigidRegistry)
        self._cache = world.resource(BodyCache)
        self._claimed: list[int] = []

    def push(self, entity: int, ix: float, iy: float, at: Point | None) -> None:
        if at is not None and entity in self._registry.pending:
            # How it turns depends on its shape, which only a body knows.
            self._bodies.load(entity)
        if (handle := self._registry.handle(entity)) is not None:
            handle.apply_impulse(ix, iy, at)
        elif self.world.alive(entity) and not self.holds_still(entity):
            self._cache.solvers[-1].push(entity, ix, iy, at)

    def holds_still(self, entity: int) -> bool:
        body = self.world.find(entity, RigidBody)
        return body is not None and body.kind is not DYNAMIC

    def outline(self, component: RigidBody) -> Shape | None:
        return self._registry.outline(component)

    def unloader(self, entity: int) -> Callable[[], None] | None:
        if (handle := self._registry.handle(entity)) is None:
            return None
        return lambda: self._bodies.unload(entity) if handle.is_valid else None

    def for_piece(self, component: RigidBody) -> RigidBody:
        return RigidBody(friction=component.friction, bullet=component.bullet)

    def solve(self) -> None:
        registry = self._registry
        claimed, self._claimed = self._claimed, []
        if registry.pending:
            self._bodies._load_pending()  # noqa: SLF001 - not for games
        if registry.joints.any:
            if registry.simulation is not None:
                registry.joints.notice(registry.in_space)
            registry.joints.tidy()
        if registry.simulation is None or not (registry.loaded or claimed):
            registry.release()
            return
        simulation, revision = registry.simulation, self.world.revision
        hits, held = self._step(simulation, claimed)
        while simulation.sync.failures:
            entity = min(simulation.sync.failures)
            self._bodies.fail(entity, simulation.sync.failures.pop(entity))
        if self.world.resource(Settings).explicit_bounds:
            self._unload_leavers()
        if revision != self.world.revision:
            # A handler may have despawned anything.
            living = self._cache.current().entity
            hits, held = (t[np.isin(t[:, :2], living).all(axis=1)] for t in (hits, held))
        if len(hits):
            self._cache.rows.store.hits.extend(hits)
        self._cache.log.held = held.view(complex)[:, 0]

    def _step(self, simulation: Simulation, claimed: list[int]) -> tuple[Floats, Floats]:
        registry, in_space = self._registry, simulation.in_space
        if claimed:
            # A hook or a handler may have despawned some since.
            taken = np.array(claimed)
            claimed = taken[among(taken, self._cache.current().entity)[0]].tolist()
        movers = simulation.prepare(set(claimed), registry.joints.idle_ends())
        if registry.joints.any:
            registry.joints.join(in_space)
        forces, registry.forces = registry.forces, {}
        for entity, (force, torque) in sorted(forces.items()):
            if in_space.is_lasting(entity):
                in_space.space.apply(entity, force, torque)
        settings = self.world.resource(Settings)
        in_space.space.enclose(settings.bounds, weightless=not any(settings.gravity))
        result = simulation.step(movers, self._bodies.substeps)
        self._cache.rows.store.hits.at_sides.extend(in_space.space.at_sides)
        return result

    def claim(self, rows: BodyTable) -> Ints | None:
        self._claimed, taken = [], None
        if not (self._registry.loaded or self._registry.pending):
            return None
        led = rows.travelled | rows.measured
        if np.count_nonzero(led) and len(
            which := (led & rows.delegated & rows.has_physics).nonzero()[0]
        ):
            made = np.where(rows.travelled, rows.shift, rows.position - rows.last)
            self._cache.write_velocities(which, made[which])
        plain = ~(rows.delegated | rows.wall)
        if not np.count_nonzero(plain):
            return None
        bodies = rows.solid & rows.physical
        plain_rows = (bodies & plain).nonzero()[0]
        if len(plain_rows) and self.world.has_system(BodySystem):
            rigid = (bodies & rows.delegated).nonzero()[0]
            taken = np.sort(claims.reached(rows, rigid, plain_rows, led))
            self._claimed = rows.entity[taken].tolist()
        return taken

    def _unload_leavers(self) -> None:
        """Unloads the bodies that are wholly outside the bounds, unless they are coming in."""
        rows = self._cache.current()
        left, top, right, bottom = self.world.resource(Settings).bounds
        low, high, velocity = rows.centre - rows.half, rows.centre + rows.half, rows.velocity
        gone = (high.real < left) & (velocity.real <= 0) | (low.real > right) & (velocity.real >= 0)
        gone |= (high.imag < top) & (velocity.imag <= 0)
        gone |= (low.imag > bottom) & (velocity.imag >= 0)
        for entity in rows.entity[gone & rows.delegated].tolist():
            unload = self.unloader(entity)
            if unload is None or self.world.has(entity, Boundary):
                continue
            if self._registry.in_space.builds[entity].kind is not BodyKind.STATIC:
                self.world.emit(BoundaryViolated(entity))
                unload()


class BodySystem(System):
    """Steps the rigid bodies. Idle if there are none."""

    phase, priority = Phase.PHYSICS, 40
    needs = (RigidBody, *JOINTS)
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(RigidSolver).solve()


@declare(
    CircleShape,
    BoxShape,
    CapsuleShape,
    PolygonShape,
    RevoluteJoint,
    DistanceJoint,
    PrismaticJoint,
    WeldJoint,
    WheelJoint,
    MouseJoint,
    Grab,
    BodyKind,
    BodyDefinition,
    RigidBody,
    BodyLoaded,
    BodyUnloaded,
    BodyFailed,
    resources=[Bodies],
)
def install(world: World) -> None:
    """Box2D moves the entities that have a RigidBody, and holds their joints."""
    world.use(physics.install)
    world.use(collision.install)
    world.add_resource(Bodies(world))
    world.resource(BodyCache).add_solver(world.add_resource(RigidSolver(world)))
    world.ensure_system(BodySystem)
