"""Stepping Box2D."""

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.boundary import Boundary, BoundaryViolated
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rigid_body import BodyKind
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import System
from ecs_hyperview.geometry.arrays import Mask, Vectors, among
from ecs_hyperview.geometry.impacts import Impacts
from ecs_hyperview.systems.colliders import Colliders
from ecs_hyperview.systems.rigid import claims
from ecs_hyperview.systems.rigid.bodies import Bodies
from ecs_hyperview.systems.rigid.roster import Roster
from ecs_hyperview.systems.rigid.simulation import Simulation
from ecs_hyperview.systems.rows import Rows
from ecs_hyperview.systems.step_log import StepLog


class BodySystem(System):
    """Loads new rigid bodies, steps Box2D, and copies its bodies back. Idle if there are none."""

    reports_writes = True

    def install(self) -> None:
        self._bodies, self._roster = self.world.resource(Bodies), self.world.resource(Roster)
        self._colliders = self.world.resource(Colliders)
        self._claimed: list[int] = []
        self._colliders.claims.append(self._claim)

    def process(self) -> None:
        roster = self._roster
        claimed, self._claimed = self._claimed, []
        if roster.pending:
            self._load_new_bodies()
        if roster.links.any:
            if roster.simulation is not None:
                roster.links.notice(roster.members)
            roster.links.tidy()
        if roster.simulation is None or not (roster.loaded or claimed):
            roster.release()
            return
        simulation, revision = roster.simulation, self.world.revision
        impacts, held = self._step(simulation, claimed)
        while simulation.casting.failures:
            entity = min(simulation.casting.failures)
            self._bodies.fail(entity, simulation.casting.failures.pop(entity))
        if self.world.resource(Settings).explicit_bounds:
            self._unload_leavers()
        if revision != self.world.revision:
            # A handler may have despawned anything.
            living = self._colliders.current().entity
            impacts = [i[among(i.a, living)[0] & among(i.b, living)[0]] for i in impacts]
            held = held[among(held.real, living)[0] & among(held.imag, living)[0]]
        log = StepLog.of(self.world)
        log.impacts += impacts
        log.held = held

    def _step(self, simulation: Simulation, claimed: list[int]) -> tuple[list[Impacts], Vectors]:
        roster, members = self._roster, simulation.members
        if claimed:
            # A hook or a handler may have despawned some since.
            taken = np.array(claimed)
            claimed = taken[among(taken, self._colliders.current().entity)[0]].tolist()
        simulation.prepare(set(claimed))
        if roster.links.any:
            roster.links.join(members)
        forces, roster.forces = roster.forces, {}
        for entity, (force, torque) in sorted(forces.items()):
            if members.is_lasting(entity):
                members.space.apply(entity, force, torque)
        return simulation.step(self._bodies.substeps)

    def _load_new_bodies(self) -> None:
        assets, pending = self.world.resource(Assets), self._roster.pending
        for entity in sorted(pending):
            gob = self.world.find(entity, Gob)
            if entity in pending and (gob is None or gob.image is None or assets.ready(gob.image)):
                self._bodies.load(entity)

    def _claim(self, rows: Rows) -> Mask:
        """Called by PhysicsSystem: the plain bodies that it must leave to Box2D in this step."""
        taken, roster = np.zeros(len(rows), dtype=bool), self._roster
        self._claimed = []
        if not (roster.loaded or roster.pending):
            return taken
        on_path, shift = StepLog.of(self.world).movement(rows.entity)
        led = on_path | rows.measured
        if len(which := (led & rows.rigid & rows.has_physics).nonzero()[0]):
            made = np.where(on_path, shift, rows.position - rows.last)
            self._colliders.write_velocities(which, made[which])
        bodies = rows.solid & rows.physical
        plain = (bodies & ~rows.rigid & ~rows.wall).nonzero()[0]
        if len(plain) and any(system is self for system in self.world.systems):
            rigid = (bodies & rows.rigid).nonzero()[0]
            taken[claims.reached(rows, rigid, plain, led)] = True
            self._claimed = rows.entity[taken].tolist()
        return taken

    def _unload_leavers(self) -> None:
        """Unloads the bodies that are wholly outside the bounds, unless they are coming in."""
        rows = self._colliders.current()
        left, top, right, bottom = self.world.resource(Settings).bounds
        low, high, velocity = rows.centre - rows.half, rows.centre + rows.half, rows.velocity
        gone = (high.real < left) & (velocity.real <= 0) | (low.real > right) & (velocity.real >= 0)
        gone |= (high.imag < top) & (velocity.imag <= 0)
        gone |= (low.imag > bottom) & (velocity.imag >= 0)
        for entity in rows.entity[gone & rows.rigid].tolist():
            handle = self._roster.handle(entity)
            if handle is None or self.world.has(entity, Boundary):
                continue
            if self._roster.members.builds[entity].kind is not BodyKind.STATIC:
                self.world.emit(BoundaryViolated(entity))
                if handle.is_valid:
                    self._bodies.unload(entity)
