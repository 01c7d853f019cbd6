"""The plugin, and its two systems."""

from ecs_hyperview.components.walker import Walker
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import physics
from ecs_hyperview.systems.walkers.resource import Walkers, give_physics


@declare(Walker, resources=[Walkers])
def install(world: World) -> None:
    """Walkers walk, find their way, and pass each other."""
    world.use(physics.install)
    world.add_resource(Walkers(world))
    world.on_add(Walker, lambda entity, _: give_physics(world, entity), existing=True)
    world.ensure_system(WalkerSystem)
    world.ensure_system(BumpSystem)


class WalkerSystem(System):
    """Turns each walker's `move` or `goal` into its velocity."""

    phase, priority = Phase.PRE_PHYSICS, 30
    defers_errors, needs = True, (Walker,)

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(Walkers).steer()


class BumpSystem(System):
    """Makes walking into something cost no hit points. Being thrown against it still does."""

    phase, priority = Phase.PHYSICS, 30
    defers_errors, needs = True, (Walker,)

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(Walkers).waive_bump_damage()
