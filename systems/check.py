"""Refuses values out of range before anything moves."""

from ecs_hyperview.components.rules import (
    CHECKED,
    LARGEST,
    NO_SPAN,
    check,
    is_finite,
    is_point,
    span_of,
)
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.tracker import TypeTracker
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
    defers_errors = reports_writes = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self._cache = self.world.resource(bodies.BodyCache)
        self._trackers: list[TypeTracker] = []
        self._known = 0

    def process(self) -> None:
        world = self.world
        if self._known < len(CHECKED):  # A plugin may define its components at any time.
            for kind in list(CHECKED)[self._known :]:
                if CHECKED[kind] and kind not in self._cache.kinds:
                    self._trackers.append(_tracker(world, kind))
            self._known = len(CHECKED)
        changed: set[int] = set()
        for tracker in self._trackers:
            if tracker.parts or tracker.pending:
                tracker.update(changed)
        self._cache.current()


def _tracker(world: World, kind: type) -> TypeTracker:
    """One that stays in the kernel for as long as numbers stay in their ranges."""
    numbers = tuple(name for name, rule in CHECKED[kind].items() if span_of(rule) != NO_SPAN)
    return TypeTracker(kind, world.watch(kind), world.find, numbers, CHECKED[kind])
