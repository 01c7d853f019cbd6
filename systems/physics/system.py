"""The systems that speed bodies up and move them."""

from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import check
from ecs_hyperview.systems.bodies import BodyCache, Movement
from ecs_hyperview.systems.physics.forces import Forces
from ecs_hyperview.systems.physics.solver import PlainSolver


def install(world: World) -> None:
    """Bodies fall, move and bounce."""
    world.use(check.install)
    world.add_resource(Forces(world))
    world.resource(BodyCache).add_solver(world.add_resource(PlainSolver(world)))
    world.ensure_system(ForceSystem)
    world.ensure_system(PhysicsSystem)


class ForceSystem(System):
    """Adds gravity and forces to each free body's velocity, then takes off its drag."""

    reports_writes = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        cache = self.world.resource(BodyCache)
        rows = cache.current()
        gravity = complex(*self.world.resource(Settings).gravity)
        forces = self.world.resource(Forces).take(rows)
        if not gravity and forces is None and not rows.drag.any():
            rows.pull[:] = 0
            return
        driven, _ = self.world.resource(Movement).log.movement(rows.entity)
        free = rows.has_physics & ~(rows.wall | rows.measured | driven)
        pull = gravity * rows.gravity_scale
        if forces is not None:
            pull += forces * rows.inverse_mass
        rows.pull = pull * free
        which = (free & ~rows.delegated & ((pull != 0) | (rows.drag > 0))).nonzero()[0]
        velocity = (rows.velocity[which] + pull[which]) * (1 - rows.drag[which])
        cache.write_velocities(which, velocity)


class PhysicsSystem(System):
    """Moves each plain body to its first touch, and bounces or stops it."""

    reports_writes = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(PlainSolver).solve()
