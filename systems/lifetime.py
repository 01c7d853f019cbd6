"""Despawning on time."""

import numpy as np

from ecs_hyperview.components.lifetime import TIME_TOLERANCE, Lifetime
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World

__all__ = ["LifetimeSystem", "install"]


@declare(Lifetime)
def install(world: World) -> None:
    """Entities go when their time is up."""
    world.ensure_system(LifetimeSystem)


class LifetimeSystem(System):
    """Counts lifetimes down and despawns what has expired."""

    phase, priority = Phase.LATE, 50
    defers_errors = reports_writes = True

    def process(self) -> None:
        world = self.world
        entities = world.table(Lifetime).entities
        if not entities:
            return
        lifetimes = world.query(Lifetime)
        left = lifetimes.read(Lifetime, "seconds")[0] - world.step_seconds
        expired = left <= TIME_TOLERANCE
        lifetimes.write(Lifetime, seconds=np.where(expired, 0.0, left))
        for entity in [entities[row] for row in expired.nonzero()[0].tolist()]:
            # The hooks of an earlier despawn may have given it more time.
            if (lifetime := world.find(entity, Lifetime)) and lifetime.seconds <= TIME_TOLERANCE:
                world.despawn(entity)
