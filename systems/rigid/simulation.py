"""One step of Box2D: writes go in, and motion and impacts come out."""

from collections.abc import Iterable, Mapping

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.character import Character
from ecs_hyperview.components.physics import Bumper, Gate
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.physics.box2d.continuous import sweep_cores
from ecs_hyperview.kernel.physics.box2d.pairs import Box2DPairs
from ecs_hyperview.systems.bodies import RESTING_STEPS, BodyCache, Impacts
from ecs_hyperview.systems.collision import Contacts
from ecs_hyperview.systems.rigid import pacing
from ecs_hyperview.systems.rigid.box2d.model import REACH, Touch
from ecs_hyperview.systems.rigid.builds import Record
from ecs_hyperview.systems.rigid.leaving_walls import leave_walls
from ecs_hyperview.systems.rigid.movers import Movers
from ecs_hyperview.systems.rigid.space_bodies import SpaceBodies
from ecs_hyperview.systems.rigid.sync import BodySync


class Simulation:
    """A scene's Box2D world and its bookkeeping. It exists only while a rigid body does."""

    def __init__(self, world: World, records: Mapping[int, Record], near: complex) -> None:
        self.in_space = SpaceBodies(world, records, near)
        self.sync = BodySync(self.in_space, records)
        self._world, self._records = world, records
        self._cache, self._settings = world.resource(BodyCache), world.resource(Settings)
        self._cache.reshaped.append(self.sync.stale)
        self._bumpers, self._gates = world.table(Bumper), world.table(Gate)
        self._characters = world.table(Character)
        self._pairs, self._chooser = Box2DPairs(), pacing.SubstepChooser()
        self._movers: Movers | None = None

    def close(self) -> None:
        listeners = self._cache.reshaped
        listeners[:] = [stale for stale in listeners if stale is not self.sync.stale]
        self.in_space.space.close()

    def prepare(self, claimed: set[int], jointed: Iterable[int]) -> Movers:
        """Brings the set of bodies up to date. `jointed` are the ends of joints to be made."""
        rows = self._cache.current()
        if self._characters.entities or self.in_space.space.riders:
            self._follow_riders()
        self.sync.choose_walls(rows, claimed, jointed)
        movers, idle = self._movers, self.sync.is_idle(rows, claimed)
        if movers and idle and not movers.crowded and movers.roles_unchanged(rows):
            return movers
        if claimed:
            which = rows.entity.searchsorted(sorted(claimed))
            which = which[rows.spin[which] != 0]
            self._cache.write_angles(which, rows.angle[which] + rows.spin[which])
        known = self.sync.update(rows, claimed, rows.travelled | rows.measured)
        if self._movers is None or self._movers.rows_of_members is not self.sync.at:
            self._movers = Movers(known, self.sync.at, rows, self.in_space.guard)
        self._cache.log.crowded |= self._movers.crowded
        return self._movers

    def step(self, movers: Movers, substeps: int | None) -> tuple[Floats, Floats]:
        """Steps what `prepare` left, and copies it back. Returns hits, and held pairs (n, 2)."""
        rows, space, exchange = self._cache.rows, self.in_space.space, movers.exchange
        leave_walls(self._cache, self.in_space)
        gravity = complex(*self._settings.gravity)
        exchange.begin(gravity.real, gravity.imag)
        self._send(movers)

        resting, strain = RESTING_STEPS * hvmath.length(gravity), space.strain(exchange.reach)
        substeps = substeps or self._chooser.substeps(
            rows, movers.dynamic_rows, space.jointed(), exchange.turn, strain
        )
        passes = pacing.passes(substeps, exchange.reach, exchange.turn, strain)
        space.sweep_as_bullets({entity for entity, pace in exchange.fast if pace > passes})
        events, trail = space.step(gravity, resting, substeps, passes, movers)
        answer = space.read(movers.entities)
        exchange.finish(answer, space.origin.real, space.origin.imag, REACH)
        movers.remember()
        self.sync.catch_up_walls(exchange)
        for body, wall, point, normal, speed in sweep_cores(exchange, trail):
            ends = (body, wall, point, normal) if body < wall else (wall, body, point, -normal)
            events.hits.append(Touch(*ends, speed))

        if self._gates.entities:
            events.neared[:] = map(self._outside_gates, events.neared)
        pairs = self._pairs
        pairs.update(events, exchange, self._world.resource(Contacts).contact_pairs, resting)
        if movers.any_stops or self._bumpers.entities:
            met = Impacts.of_table(np.concatenate([pairs.impacts.table, pairs.resting()]))
            if movers.any_stops:
                movers.halt(met)
            bumpers = zip(self._bumpers.entities, self._bumpers.columns[0], strict=True)
            movers.kick(met, {entity: bumper.speed for entity, bumper in bumpers})
        self._cache.write_back(rows.store.lists[0, : exchange.write()])
        self._cache.log.take_from(rows)
        for entity in exchange.diverted:
            if spline := self._world.find(entity, Spline):
                spline.physics_owned = True
        if exchange.lost:
            self._recover([movers.entities[i] for i in exchange.lost], answer[exchange.lost])
        return pairs.impacts.table, pairs.held

    def _follow_riders(self) -> None:
        """Lets each loose body pass through the character on it, which is a wall to Box2D and
        would hold it down. The character weighs on it, and goes with it, by itself."""
        in_space, table = self.in_space, self._characters
        riders = {
            entity: ground
            for entity, character in zip(table.entities, table.columns[0], strict=True)
            if (ground := character.ground) in self._records
            and ground in in_space
            and in_space.is_dynamic(ground)
        }
        before, in_space.space.riders = in_space.space.riders, riders
        for entity in sorted({entity for entity, _ in before.items() ^ riders.items()}):
            if entity in in_space:
                self.sync.refresh(entity, anew=True)

    def _outside_gates(self, touch: Touch) -> Touch:
        """To overlap a gate is to be passing through it, which begins no contact."""
        builds = self.in_space.builds
        passes = touch.amount < 0 and any(builds[end].gate for end in touch[:2] if end in builds)
        return touch._replace(amount=0.0) if passes else touch

    def _send(self, movers: Movers) -> None:
        """Gives Box2D what has been written since it last moved the bodies."""
        space, exchange, entities = self.in_space.space, movers.exchange, movers.entities
        for i in exchange.placed:
            x, y, _, _, angle, _ = exchange.start[i].tolist()
            space.place(entities[i], complex(x, y), angle)
        for i in exchange.sped:
            _, _, vx, vy, _, spin = exchange.start[i].tolist()
            space.set_velocity(entities[i], complex(vx, vy), spin)
        for i, x, y in exchange.forced:
            space.apply(entities[i], complex(x, y) * self.in_space.builds[entities[i]].mass, 0.0)

    def _recover(self, lost: list[int], answers: Floats) -> None:
        """Fails the bodies that are to blame for numbers out of range, and makes the rest anew.

        A NaN spreads to all that its body touches, but as a rule it is born in a joint.
        """
        in_space = self.in_space
        broken = {e for e, answer in zip(lost, answers, strict=True) if np.isnan(answer).any()}
        suspects = {e for e in broken if e in self._records and in_space.is_dynamic(e)}
        blamed = set(filter(in_space.space.is_jointed, suspects)) or suspects
        for entity in lost:
            if entity in blamed:
                self.sync.failures[entity] = "Box2D's solution for it blew up"
            elif entity in broken:
                self.sync.refresh(entity, anew=True)
            elif entity in self._records:
                self.sync.failures[entity] = "it has left Box2D's range"
            else:
                in_space.drop(entity)
