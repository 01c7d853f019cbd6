"""Moving bodies, and bouncing or stopping those that meet."""

import numpy as np

from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import Point, check
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.solver.forces import measure
from ecs_hyperview.kernel.physics.solver.stepper import Stepper
from ecs_hyperview.systems.bodies import BodyCache, Solver

_AUDIT_STEPS = 256
"""Every pair is tested for overlap this often, before rounding errors can add up to a hole."""


class PlainSolver(Solver):
    """Moves each body to its first touch, bounces or stops it, and records the impacts."""

    component = Physics

    def __init__(self, world: World) -> None:
        self.world, self._cache = world, world.resource(BodyCache)
        self.stepper = Stepper(self._cache.rows.store)

    @property
    def audits(self) -> bool:
        """Whether this step tests every pair for overlap."""
        return self.world.steps % _AUDIT_STEPS == 0

    def push(self, entity: int, ix: float, iy: float, at: Point | None) -> None:
        physics = self.world.get(entity, Physics)
        check(entity, physics)
        if physics.mass:
            physics.vx += ix / physics.mass
            physics.vy += iy / physics.mass

    def carry(self, carriers: list[int]) -> None:
        """Has the walls in these rows, which have `travelled`, take their loads along."""
        if carriers and (loads := self.stepper.carry(carriers)):
            self._cache.scatter_places(np.array(loads, np.int64), turned=False)

    def solve(self) -> None:
        cache = self._cache
        rows, log = cache.current(), cache.log
        log.solved = True
        store, active = rows.store, self.stepper.active
        if count := measure(store):
            cache.scatter_velocities(store.lists[0, :count])
        for solver in cache.solvers:
            if (claimed := solver.claim(rows)) is not None:
                store.claim(np.array(claimed, np.int64))
        cache.depenetration.run()
        if count := cache.depenetration.moved:
            cache.scatter_places(store.lists[0, :count], turned=False)
        self.stepper.step(self.audits)
        log.take_from(rows)
        if active.moved:
            cache.scatter_places(store.lists[0, : active.moved], active.turned)
        if active.sped:
            cache.scatter_velocities(store.lists[1, : active.sped])
        self.carry(active.carriers)
        if held := cache.depenetration.hold_back():
            cache.scatter_places(np.array(held, np.int64), turned=False)
            cache.scatter_velocities(np.array(held, np.int64))
        for entity in active.diverted:
            if spline := self.world.find(entity, Spline):
                spline.physics_owned = True
