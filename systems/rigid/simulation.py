"""One step of Box2D: writes go in, and motion and impacts come out, all as arrays."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecs_hyperview.box2d.model import REACH
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among
from ecs_hyperview.geometry.impacts import Impacts
from ecs_hyperview.systems.colliders import Colliders
from ecs_hyperview.systems.contacts import Contacts
from ecs_hyperview.systems.rigid.builds import Record
from ecs_hyperview.systems.rigid.casting import Casting
from ecs_hyperview.systems.rigid.members import Members
from ecs_hyperview.systems.rigid.touches import Stepped, Touches
from ecs_hyperview.systems.rows import Rows
from ecs_hyperview.systems.step_log import StepLog

LEAST_SUBSTEPS, MOST_SUBSTEPS = 4, 24
_SUBSTEP_BUDGET = 4_000
"""Bodies times substeps. Stiffness grows with the square of the substeps, and at a game's
gravity Box2D's usual 4 let a tower of 20 boxes buckle, so a small scene gets many more."""
_RESTING = 1.5
"""A body that closes no faster than this many steps of gravity is resting."""
_ROUNDING = 2.0**-23
"""The relative error of one single-precision number."""
_UNDISTURBED = 1e-3
"""Pixels, or pixels per step. A body this close to its free flight has touched nothing."""


@dataclass(slots=True)
class _Flight:
    """The motion of the bodies that can move."""

    position: Vectors
    angle: Floats
    velocity: Vectors
    spin: Floats


class Simulation:
    """A scene's Box2D world and its bookkeeping. It exists only while a rigid body does."""

    def __init__(self, world: World, records: Mapping[int, Record], near: complex) -> None:
        self.members = Members(world, records, near)
        self.casting = Casting(self.members, records)
        self._world = world
        self._colliders = world.resource(Colliders)
        self._colliders.reshaped.append(self.casting.stale)
        self._touches = Touches()
        self._known: Any = None
        self._live: Ints = np.zeros(0, np.int64)
        self._entities: list[int] = []

    def close(self) -> None:
        listeners = self._colliders.reshaped
        listeners[:] = [stale for stale in listeners if stale is not self.casting.stale]
        self.members.space.close()

    def prepare(self, claimed: set[int]) -> None:
        """Brings the set of bodies up to date."""
        rows, log = self._colliders.current(), StepLog.of(self._world)
        self._on_path = log.movement(rows.entity)[0]
        if claimed:
            which = rows.entity.searchsorted(sorted(claimed))
            which = which[rows.spin[which] != 0]
            self._colliders.write_angles(which, rows.angle[which] + rows.spin[which])
        known = self.casting.update(rows, claimed, self._on_path | rows.measured)
        if known is not self._known:
            self._known, self._live = known, (~known["static"] & ~known["waits"]).nonzero()[0]
            self._entities = known["entity"][self._live].tolist()
        log.crowded |= bool(known["waits"].any())

    def step(self, substeps: int | None) -> list[Impacts]:
        """Steps the bodies that `prepare` left, and copies them back."""
        rows, space = self._colliders.rows, self.members.space
        at, known = self.casting.at[self._live], self._known
        dynamic, plain = known["dynamic"][self._live], ~rows.rigid[at]
        # A plain wall has been moved by the plain solver, as a led body has by its path.
        walls = plain & ~dynamic
        led = (self._on_path | rows.measured)[at] | walls
        exact = led | plain
        gravity = complex(*self._world.resource(Settings).gravity)
        pull = rows.pull[at] * (dynamic & ~exact)

        start = self._start(rows, at, led, walls)
        self._send(start, exact)
        forces = (pull - gravity * rows.gravity_scale[at]) * (dynamic & ~exact)
        for i in forces.nonzero()[0].tolist():
            entity = self._entities[i]
            space.apply(entity, complex(forces[i]) * self.members.builds[entity].mass, 0.0)

        resting = _RESTING * abs(gravity)
        share = max(LEAST_SUBSTEPS, min(_SUBSTEP_BUDGET // max(len(at), 1), MOST_SUBSTEPS))
        events = space.step(gravity, resting, substeps or share)
        end = self._receive(start, plain)

        push = end.velocity - start.velocity - pull
        stepped = Stepped(rows.entity[at], start.velocity, push, rows.inverse_mass[at] * dynamic)
        impacts = self._touches.update(
            events, stepped, self._world.resource(Contacts).keys, resting
        )
        if exact.any():
            self._keep_free_flight(rows, at, start, end, exact, led, dynamic)
        self._remember(end)
        if (stops := rows.stops[at] & dynamic).any():
            _halt(Impacts.join(impacts), stepped, stops, rows.restitution[at], start, end)
        self._write(rows, at, start, end, ~walls)
        return impacts

    def _start(self, rows: Rows, at: Ints, led: Mask, walls: Mask) -> _Flight:
        start = _Flight(rows.position[at], rows.angle[at], rows.velocity[at], rows.spin[at])
        if led.any():
            start.position -= start.velocity * led
            steered = walls & (start.spin == 0) & (self._on_path | rows.measured)[at]
            turn = _wrapped(start.angle - self._known["angle"][self._live])
            start.spin = np.where(steered, turn, start.spin)
            start.angle -= start.spin * walls
        start.spin *= rows.rigid[at] | walls
        return start

    def _send(self, start: _Flight, exact: Mask) -> None:
        """Gives Box2D what has been written since it last moved the bodies."""
        space, known, live = self.members.space, self._known, self._live
        placed = (start.position != known["position"][live]) | (start.angle != known["angle"][live])
        placed |= exact & (start.velocity != 0)
        for i in placed.nonzero()[0].tolist():
            space.place(self._entities[i], complex(start.position[i]), float(start.angle[i]))
        sped = (start.velocity != known["velocity"][live]) | (start.spin != known["spin"][live])
        for i in sped.nonzero()[0].tolist():
            space.set_velocity(self._entities[i], complex(start.velocity[i]), float(start.spin[i]))

    def _receive(self, start: _Flight, plain: Mask) -> _Flight:
        """Box2D's motion. A number that it has only rounded keeps its full precision."""
        space = self.members.space
        end = _Flight(*space.read(self._entities))
        total = np.abs(end.position) + np.abs(end.velocity) + np.abs(end.spin) + end.angle
        if not total.max(initial=0) <= REACH:
            for i in (~(total <= REACH)).nonzero()[0].tolist():
                if plain[i]:
                    self.members.drop(self._entities[i])
                else:
                    self.casting.failures[self._entities[i]] = "it has left Box2D's range"
                end.position[i], end.angle[i] = start.position[i], start.angle[i]
                end.velocity[i], end.spin[i] = 0, 0
        single = (start.position - space.origin).astype(np.complex64).astype(complex)
        _keep(end.position, start.position, single + space.origin)
        _keep(end.velocity, start.velocity, start.velocity.astype(np.complex64))
        _keep(end.spin, start.spin, start.spin.astype(np.float32))
        turn = _wrapped(end.angle - start.angle)
        end.angle = start.angle + turn * (np.abs(turn) > 4 * _ROUNDING)
        return end

    def _keep_free_flight(
        self,
        rows: Rows,
        at: Ints,
        start: _Flight,
        end: _Flight,
        exact: Mask,
        led: Mask,
        dynamic: Mask,
    ) -> None:
        """A plain or led body that has touched nothing ends just where it would without Box2D."""
        goal = np.where(led, rows.position[at], start.position + start.velocity)
        speed = np.abs(start.velocity)
        size = np.abs(goal - self.members.space.origin) + speed + rows.radius[at]
        off_course = np.abs(end.position - goal) > _UNDISTURBED + 16 * _ROUNDING * size
        pushed = np.abs(end.velocity - start.velocity) > (_UNDISTURBED / 100) * (1 + speed)
        # A rigid body's origin swings about its centre of mass, which is no disturbance.
        struck = dynamic & (pushed | (off_course & (start.spin == 0)))
        free = exact & ~struck
        end.position[free], end.velocity[free] = goal[free], start.velocity[free]
        walls = ~dynamic & ~rows.rigid[at]
        end.angle[walls] = rows.angle[at[walls]]
        for entity in rows.entity[at[struck & self._on_path[at]]].tolist():
            if spline := self._world.find(entity, Spline):
                spline.physics_owned = True

    def _remember(self, end: _Flight) -> None:
        for name in end.__match_args__:
            self._known[name][self._live] = getattr(end, name)

    def _write(self, rows: Rows, at: Ints, start: _Flight, end: _Flight, ours: Mask) -> None:
        spin = np.where(rows.rigid[at], end.spin, rows.spin[at])
        moved = (end.position != rows.position[at]) | (end.angle != rows.angle[at])
        changed = ours & (moved | (end.velocity != rows.velocity[at]) | (spin != rows.spin[at]))
        which = at[changed]
        self._colliders.write_positions(which, end.position[changed])
        self._colliders.write_angles(which, end.angle[changed])
        self._colliders.write_velocities(which, end.velocity[changed])
        rows.spin[which], physics = spin[changed], self._colliders.physics
        for row, value in zip(which.tolist(), spin[changed].tolist(), strict=True):
            physics[row].spin = value
        rows.last[at] = rows.position[at]
        shift = (end.position - start.position)[ours]
        StepLog.of(self._world).moved(rows.entity[at[ours]], shift.real, shift.imag)


def _keep(new: Any, old: Any, rounded: Any) -> None:
    parts = (np.ascontiguousarray(array, new.dtype).view(float) for array in (old, rounded))
    np.copyto(new.view(float), next(parts), where=new.view(float) == next(parts))


def _wrapped(angles: Floats) -> Floats:
    return angles - math.tau * np.rint(angles * (1 / math.tau))


def _halt(
    impacts: Impacts, bodies: Stepped, stops: Mask, bounce: Floats, start: _Flight, end: _Flight
) -> None:
    """Halts each STOP body that was pushed, and turns its partners back as a still wall would."""
    (moves_a, a), (moves_b, b) = among(impacts.a, bodies.entity), among(impacts.b, bodies.entity)
    pushed = stops & (np.abs(bodies.push) > _UNDISTURBED / 100)
    for here, ours, there, theirs in ((moves_a, a, moves_b, b), (moves_b, b, moves_a, a)):
        halts = here & pushed[ours]
        free = there & ~stops[theirs] & (bodies.inverse_mass[theirs] > 0)
        for i in (halts & free & (impacts.speed > 0)).nonzero()[0].tolist():
            other, toward = theirs[i], impacts.normal[i] * (-1 if ours is a else 1)
            before, after = ((v[other] / toward).real for v in (start.velocity, end.velocity))
            wanted = -bounce[other] * before if before > 0 else before
            end.velocity[other] += (wanted - after) * toward
        which = ours[halts]
        end.position[which], end.angle[which] = start.position[which], start.angle[which]
        end.velocity[which], end.spin[which] = 0, 0
