"""Refuses values out of range before anything moves."""

from ecs_hyperview.components.rules import LARGEST, check, is_finite, is_point
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.screening import are_plain_points
from ecs_hyperview.systems import bodies

__all__ = [
    "LARGEST",
    "CheckSystem",
    "are_plain_points",
    "check",
    "install",
    "is_finite",
    "is_point",
]


def install(world: World) -> None:
    """Writes to the fields of components are checked in every step."""
    world.ensure_system(CheckSystem)


class CheckSystem(System):
    """Checks each field of a checked component that was written since the last step."""

    phase, priority = Phase.PRE_PHYSICS, 60
    defers_errors = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self._cache = self.world.resource(bodies.BodyCache)

    def process(self) -> None:
        self.world.check_fields()
        self._cache.read()
