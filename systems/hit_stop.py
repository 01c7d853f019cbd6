"""Freezing the game for a moment, so that a blow is felt."""

from ecs_hyperview.components.rules import NOT_NEGATIVE
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import Restored, World

__all__ = ["hit_stop", "install"]


def hit_stop(world: World, seconds: float) -> None:
    """Freezes the world after this step. Input waits, and a short stop never cuts a long one."""
    if not NOT_NEGATIVE.allows(seconds):
        raise ValueError(f"a hit-stop's seconds are {seconds!r}; give {NOT_NEGATIVE.wanted}")
    world.use(install)
    world.frozen_steps = max(world.frozen_steps, round(seconds / world.step_seconds))


class HitStop:
    """Saves what is left of a hit-stop. A resource."""

    def __init__(self, world: World) -> None:
        self._world, self._loaded = world, 0
        world.on(Restored, self._restore)

    def save_state(self) -> int:
        return self._world.frozen_steps

    def load_state(self, steps: int) -> None:
        self._loaded = max(int(steps), 0)

    def _restore(self, _: Restored) -> None:
        self._world.frozen_steps, self._loaded = self._loaded, 0


@declare(resources=[HitStop])
def install(world: World) -> None:
    """A hit-stop is saved with the world."""
    world.add_resource(HitStop(world))
