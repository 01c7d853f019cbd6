"""Despawning on time."""

from ecs_hyperview.components.lifetime import TIME_TOLERANCE, Lifetime
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World


def install(world: World) -> None:
    """Entities go when their time is up."""
    world.ensure_system(LifetimeSystem)


class LifetimeSystem(System):
    """Counts lifetimes down and despawns what has expired."""

    def process(self) -> None:
        step_seconds = self.world.step_seconds
        for entity, lifetime in self.world.query(Lifetime):
            lifetime.seconds -= step_seconds
            if lifetime.seconds <= TIME_TOLERANCE:
                lifetime.seconds = 0.0
                self.world.despawn(entity)
