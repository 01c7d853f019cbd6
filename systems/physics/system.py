"""The systems that speed bodies up and move them."""

from ecs_hyperview.components.force import ForceField, UnderForce
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Bumper, Gate, Physics, Response
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.solver.forces import accelerate
from ecs_hyperview.systems import check
from ecs_hyperview.systems.bodies import BodyCache
from ecs_hyperview.systems.physics.forces import Forces
from ecs_hyperview.systems.physics.solver import PlainSolver


@declare(UnderForce, ForceField, Response, Physics, Bumper, Gate, resources=[Forces])
def install(world: World) -> None:
    """Bodies fall, move and bounce."""
    world.use(check.install)
    world.add_resource(Forces(world))
    world.resource(BodyCache).add_solver(world.add_resource(PlainSolver(world)))
    world.ensure_system(ForceSystem)
    world.ensure_system(PhysicsSystem)


class ForceSystem(System):
    """Adds gravity and forces to each free body's velocity, then takes off its drag."""

    phase, priority = Phase.PRE_PHYSICS, 20
    needs = (Gob,)
    defers_errors = True

    def install(self) -> None:
        world = self.world
        world.use(install)
        self._cache, self._forces = world.resource(BodyCache), world.resource(Forces)
        self._settings = world.resource(Settings)

    def process(self) -> None:
        cache = self._cache
        rows = cache.current()
        x, y = self._settings.gravity
        forces = self._forces.take(rows)
        if count := accelerate(rows.store, float(x), float(y), forces):
            cache.scatter_velocities(rows.store.lists[0, :count])


class PhysicsSystem(System):
    """Moves each plain body to its first touch, and bounces or stops it."""

    phase, priority = Phase.PHYSICS, 50
    needs = (Gob,)
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)
        self._solver = self.world.resource(PlainSolver)

    def process(self) -> None:
        self._solver.solve()
