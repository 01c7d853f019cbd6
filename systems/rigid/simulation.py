"""One step of Box2D: writes go in, and motion and impacts come out, all as arrays."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, among
from ecs_hyperview.systems.bodies import BodyCache, BodyTable, Impacts, Movement
from ecs_hyperview.systems.collision import Contacts
from ecs_hyperview.systems.rigid import pacing
from ecs_hyperview.systems.rigid.box2d.model import REACH
from ecs_hyperview.systems.rigid.builds import Record
from ecs_hyperview.systems.rigid.pairs import ContactPairs, Stepped
from ecs_hyperview.systems.rigid.space_bodies import SpaceBodies
from ecs_hyperview.systems.rigid.sync import BodySync

_RESTING = 1.5
"""A body that closes no faster than this many steps of gravity is resting."""
_ROUNDING = 2.0**-23
"""The relative error of one single-precision number."""
_OFF_COURSE = 1e-3
"""Pixels. A body that ends closer than this to its free flight has touched nothing."""
_PUSHED = 1e-5
"""The same for its velocity, in pixels per step, or as a share of a greater speed."""


@dataclass(slots=True)
class _Motions:
    """The motion of the bodies that can move."""

    position: Vectors
    angle: Floats
    velocity: Vectors
    spin: Floats


class _Movers:
    """The members that can move, and what stays true of them until a member or a row changes."""

    def __init__(self, known: Any, rows_of_members: Ints, cache: BodyCache) -> None:
        rows = cache.rows
        live = (~known["static"] & ~known["waits"]).nonzero()[0]
        self.row = rows_of_members[live]
        self.live, self.at = _run(live), _run(self.row)
        """Into the members, and into the rows."""
        self.entity = rows.entity[self.row]
        self.entities: list[int] = self.entity.tolist()
        self.dynamic: Mask = known["dynamic"][live]
        self.plain = ~rows.delegated[self.row]
        self.walls = self.plain & ~self.dynamic
        self.stops = rows.stops[self.row] & self.dynamic
        self.inverse_mass = rows.inverse_mass[self.row] * self.dynamic
        self.crowded = bool(known["waits"].any())

    def motion(self, motions: _Motions, entity: int) -> tuple[complex, float]:
        """An entity's velocity and spin, which are 0 if it cannot move."""
        i = bisect_left(self.entities, entity)
        if self.entities[i : i + 1] != [entity]:
            return 0j, 0.0
        return complex(motions.velocity[i]), float(motions.spin[i])


class Simulation:
    """A scene's Box2D world and its bookkeeping. It exists only while a rigid body does."""

    def __init__(self, world: World, records: Mapping[int, Record], near: complex) -> None:
        self.in_space = SpaceBodies(world, records, near)
        self.sync = BodySync(self.in_space, records)
        self._world = world
        self._cache = world.resource(BodyCache)
        self._cache.reshaped.append(self.sync.stale)
        self._pairs = ContactPairs()
        self._known: Any = None
        self._at: Ints | None = None

    def close(self) -> None:
        listeners = self._cache.reshaped
        listeners[:] = [stale for stale in listeners if stale is not self.sync.stale]
        self.in_space.space.close()

    def prepare(self, claimed: set[int]) -> None:
        """Brings the set of bodies up to date."""
        rows, log = self._cache.current(), self._world.resource(Movement).log
        self._on_path = log.movement(rows.entity)[0]
        self._led = self._on_path | rows.measured
        if claimed:
            which = rows.entity.searchsorted(sorted(claimed))
            which = which[rows.spin[which] != 0]
            self._cache.write_angles(which, rows.angle[which] + rows.spin[which])
        self._known = self.sync.update(rows, claimed, self._led)
        if self._at is not self.sync.at:
            self._at = self.sync.at
            self._movers = _Movers(self._known, self._at, self._cache)
        log.crowded |= self._movers.crowded

    def step(self, substeps: int | None) -> tuple[list[Impacts], Vectors]:
        """Steps what `prepare` left, and copies it back. Returns impacts and held pairs."""
        rows, space, movers = self._cache.rows, self.in_space.space, self._movers
        at = movers.at
        # A plain wall has been moved by the plain solver, as a led body has by its path.
        led = self._led[at] | movers.walls
        exact = led | movers.plain
        gravity = complex(*self._world.resource(Settings).gravity)
        free = movers.dynamic & ~exact
        pull = rows.pull[at] * free

        start = self._start(rows, led)
        self._send(start, exact)
        forces = pull - rows.gravity_scale[at] * free * gravity
        for i in (forces != 0).nonzero()[0].tolist():
            entity = movers.entities[i]
            space.apply(entity, complex(forces[i]) * self.in_space.builds[entity].mass, 0.0)

        resting = _RESTING * abs(gravity)
        strain = space.strain()
        substeps = substeps or pacing.substeps(len(led), strain)
        # A STOP body is put back where the step began, so that must be where it touches.
        turns = np.abs(start.spin) * (not movers.stops.any())
        arms = (rows.radius[at] + np.abs(rows.offset[at])) * ~movers.dynamic
        reach = np.abs(start.velocity) * (not movers.stops.any()) + turns * arms
        passes = pacing.passes(substeps, reach.max(initial=0), turns.max(initial=0), strain)
        events = space.step(gravity, resting, substeps, passes, partial(movers.motion, start))
        end = self._receive(start)

        push = end.velocity - start.velocity - pull
        stepped = Stepped(movers.entity, start.velocity, push, movers.inverse_mass)
        announced = self._world.resource(Contacts).keys
        impacts = self._pairs.update(events, stepped, announced, resting)
        if exact.any():
            self._keep_free_flight(rows, start, end, exact, led)
        for name in end.__match_args__:
            self._known[name][movers.live] = getattr(end, name)
        if movers.stops.any():
            met = Impacts.join([*impacts, self._pairs.resting()])
            _halt(met, stepped, movers.stops, rows.restitution[at], start, end)
        self._write(rows, start, end)
        return impacts, self._pairs.held

    def _start(self, rows: BodyTable, led: Mask) -> _Motions:
        movers, row = self._movers, self._movers.row
        start = _Motions(rows.position[row], rows.angle[row], rows.velocity[row], rows.spin[row])
        if led.any():
            start.position -= start.velocity * led
            steered = movers.walls & (start.spin == 0) & self._led[row]
            turn = _wrapped(start.angle - self._known["angle"][movers.live])
            start.spin = np.where(steered, turn, start.spin)
            start.angle -= start.spin * movers.walls
        start.spin[movers.plain & movers.dynamic] = 0
        return start

    def _send(self, start: _Motions, exact: Mask) -> None:
        """Gives Box2D what has been written since it last moved the bodies."""
        space, known = self.in_space.space, self._known
        live, entities = self._movers.live, self._movers.entities
        placed = (start.position != known["position"][live]) | (start.angle != known["angle"][live])
        placed |= exact & (start.velocity != 0)
        for i in placed.nonzero()[0].tolist():
            space.place(entities[i], complex(start.position[i]), float(start.angle[i]))
        sped = (start.velocity != known["velocity"][live]) | (start.spin != known["spin"][live])
        for i in sped.nonzero()[0].tolist():
            space.set_velocity(entities[i], complex(start.velocity[i]), float(start.spin[i]))

    def _receive(self, start: _Motions) -> _Motions:
        """Box2D's motion. A number that it has only rounded keeps its full precision."""
        space, movers = self.in_space.space, self._movers
        end = _Motions(*space.read(movers.entities))
        sizes = np.abs(end.position.view(float)) + np.abs(end.velocity.view(float))
        if not sizes.max(initial=0) + 0 * (end.spin + end.angle).sum() <= REACH:
            sizes = sizes.reshape(-1, 2).max(axis=1) + 0 * (end.spin + end.angle)
            for i in (~(sizes <= REACH)).nonzero()[0].tolist():
                if movers.plain[i]:
                    self.in_space.drop(movers.entities[i])
                else:
                    self.sync.failures[movers.entities[i]] = "it has left Box2D's range"
                end.position[i], end.angle[i] = start.position[i], start.angle[i]
                end.velocity[i], end.spin[i] = 0, 0
        _keep(end.position, start.position, space.origin)
        _keep(end.velocity, start.velocity)
        _keep(end.spin, start.spin)
        turn = _wrapped(end.angle - start.angle)
        end.angle = start.angle + turn * (np.abs(turn) > 4 * _ROUNDING)
        return end

    def _keep_free_flight(
        self, rows: BodyTable, start: _Motions, end: _Motions, exact: Mask, led: Mask
    ) -> None:
        """A plain or led body that has touched nothing ends just where it would without Box2D."""
        movers, at = self._movers, self._movers.at
        goal = np.where(led, rows.position[at], start.position + start.velocity)
        speed = np.abs(start.velocity)
        size = np.abs(goal - self.in_space.space.origin) + speed + rows.radius[at]
        off_course = np.abs(end.position - goal) > _OFF_COURSE + 16 * _ROUNDING * size
        pushed = np.abs(end.velocity - start.velocity) > _PUSHED * (1 + speed)
        # A rigid body's origin swings about its centre of mass, which is no disturbance.
        struck = movers.dynamic & (pushed | (off_course & (start.spin == 0)))
        free = exact & ~struck
        end.position[free], end.velocity[free] = goal[free], start.velocity[free]
        end.angle[movers.plain] = rows.angle[at][movers.plain]
        for entity in movers.entity[struck & self._on_path[at]].tolist():
            if spline := self._world.find(entity, Spline):
                spline.physics_owned = True

    def _write(self, rows: BodyTable, start: _Motions, end: _Motions) -> None:
        movers, at = self._movers, self._movers.at
        spin = np.where(movers.plain, rows.spin[at], end.spin)
        changed = (end.position != rows.position[at]) | (end.angle != rows.angle[at])
        changed |= (end.velocity != rows.velocity[at]) | (spin != rows.spin[at])
        if changed.any():
            rows.position[at], rows.angle[at] = end.position, end.angle
            rows.velocity[at], rows.spin[at] = end.velocity, spin
            self._cache.write_back(movers.row[changed])
        rows.last[at] = end.position
        shift = end.position - start.position
        self._world.resource(Movement).log.moved(movers.entity, shift.real, shift.imag)


def _run(indices: Ints) -> Ints | slice:
    """Sorted indices as a slice if they have no gaps, since that copies nothing."""
    if len(indices) and indices[-1] - indices[0] == len(indices) - 1:
        return slice(int(indices[0]), int(indices[-1]) + 1)
    return indices


def _keep(new: Any, old: Any, origin: complex = 0) -> None:
    """Puts back in `new` each number that is only `old` in single precision."""
    after, before = ((v - origin if origin else v).view(float) for v in (new, old))
    np.copyto(new.view(float), old.view(float), where=after == before.astype(np.float32))


def _wrapped(angles: Floats) -> Floats:
    return angles - math.tau * np.rint(angles * (1 / math.tau))


def _halt(
    impacts: Impacts, bodies: Stepped, stops: Mask, bounce: Floats, start: _Motions, end: _Motions
) -> None:
    """Halts each STOP body that was pushed, and turns its partners back as a still wall would."""
    (moves_a, a), (moves_b, b) = among(impacts.a, bodies.entity), among(impacts.b, bodies.entity)
    pushed = stops & (np.abs(bodies.push) > _PUSHED)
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
