"""Despawning on time."""

from ecs_hyperview.components.lifetime import TIME_TOLERANCE, Lifetime
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.batches.waiting import CountdownQueue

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

    def install(self) -> None:
        self._queue = CountdownQueue(self.world, Lifetime, TIME_TOLERANCE)

    def process(self) -> None:
        world, seconds, ended = self.world, self.world.step_seconds, []
        for entity, due in self._queue.due():
            left = due.seconds - seconds
            due.seconds = 0.0 if left <= TIME_TOLERANCE else left
            ended.append(entity)
        for entity in ended:
            # The hooks of an earlier despawn may have given it more time.
            if (lifetime := world.find(entity, Lifetime)) and lifetime.seconds <= TIME_TOLERANCE:
                world.despawn(entity)
