"""Despawning on time."""

from ecs_hyperview.components.lifetime import TIME_TOLERANCE, Lifetime
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.columns import count_down

__all__ = ["LifetimeSystem", "install"]


@declare(Lifetime)
def install(world: World) -> None:
    """Entities go when their time is up."""
    world.ensure_system(LifetimeSystem)


class LifetimeSystem(System):
    """Counts lifetimes down and despawns what has expired."""

    phase, priority = Phase.LATE, 50
    needs = (Lifetime,)
    defers_errors = True

    def process(self) -> None:
        world = self.world
        table = world.table(Lifetime)
        ended = count_down(table.columns[0], "seconds", world.step_seconds, TIME_TOLERANCE)
        for entity in [table.entities[row] for row in ended]:
            # The hooks of an earlier despawn may have given it more time.
            if (lifetime := world.find(entity, Lifetime)) and lifetime.seconds <= TIME_TOLERANCE:
                world.despawn(entity)
