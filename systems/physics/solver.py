"""Moving bodies, and bouncing or stopping those that meet."""

from functools import partial

import numpy as np

from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import Point, check
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints, Mask, Vectors
from ecs_hyperview.systems.bodies import Bends, BodyCache, BodyTable, Movement, Solver, StepLog
from ecs_hyperview.systems.physics.neighbours import Neighbours
from ecs_hyperview.systems.physics.rounds import Rounds, Solution

_AUDIT_STEPS = 256
"""Every pair is tested for overlap this often, before rounding errors can add up to a hole."""


class PlainSolver(Solver):
    """Moves each body to its first touch, bounces or stops it, and records the impacts."""

    component = Physics

    def __init__(self, world: World) -> None:
        self.world = world

    def push(self, entity: int, ix: float, iy: float, at: Point | None) -> None:
        physics = self.world.get(entity, Physics)
        check(entity, physics)
        if physics.mass:
            physics.vx += ix / physics.mass
            physics.vy += iy / physics.mass

    def solve(self) -> None:
        cache, log = self.world.resource(BodyCache), self.world.resource(Movement).log
        rows = cache.current()
        log.solved = True
        if not len(rows):
            return
        ours = rows.has_physics & ~rows.delegated
        on_path, shift = log.movement(rows.entity)
        driven = ours & (on_path | rows.measured)
        if driven.any():
            which = driven.nonzero()[0]
            cache.write_velocities(
                which, np.where(on_path, shift, rows.position - rows.last)[which]
            )
        for solver in cache.solvers:
            if (taken := solver.claim(rows)) is not None:
                ours[taken] = False
        which = (ours & (rows.spin != 0)).nonzero()[0]
        if len(which):
            cache.write_angles(which, rows.angle[which] + rows.spin[which])

        # A driven body has made its move already, so it is swept from where it was.
        made = rows.velocity * driven
        shift = rows.velocity
        rows.unsettled |= (rows.position != rows.last) | (self.world.steps % _AUDIT_STEPS == 0)
        solution = self._solve(rows, ours, made, log)
        rows.unsettled = ~ours
        if solution is not None:
            shift = solution.shift
            rows.unsettled |= solution.unsettled
            which = (ours & (solution.velocity != rows.velocity)).nonzero()[0]
            cache.write_velocities(which, solution.velocity[which])
            for entity in rows.entity[solution.struck & on_path].tolist():
                if spline := self.world.find(entity, Spline):
                    spline.physics_owned = True
        to_go = shift - made
        which = (ours & (to_go != 0)).nonzero()[0]
        cache.write_positions(which, rows.position[which] + to_go[which])
        which = (ours & (shift != 0)).nonzero()[0]
        log.moved(rows.entity[which], shift.real[which], shift.imag[which])
        rows.last = rows.position.copy()

    def _solve(self, rows: BodyTable, ours: Mask, made: Vectors, log: StepLog) -> Solution | None:
        def may_meet(a: Ints, b: Ints) -> Mask:
            return rows.filters_match(a, b) & ~rows.related(a, b)

        bodies = ours & rows.physical & rows.solid
        movers, walls = (bodies & ~rows.wall).nonzero()[0], (bodies & rows.wall).nonzero()[0]
        if not len(movers) or len(movers) + len(walls) < 2:
            return None
        centres = rows.centre - made
        near = Neighbours(rows, movers, walls, centres, rows.velocity, may_meet)
        if not len(near.a):
            return None
        solution = Rounds(rows, centres, near).solve()
        impacts = solution.impacts
        impacts.a, impacts.b = rows.entity[impacts.a], rows.entity[impacts.b]
        log.impacts.append(impacts)
        log.crowded |= near.crowded
        log.bends = partial(_bends, rows.entity, solution)
        return solution


def _bends(entities: Ints, solution: Solution) -> Bends:
    row, time, come = solution.bends()
    return Bends(entities[row], time, np.subtract(solution.shift[row], come))
