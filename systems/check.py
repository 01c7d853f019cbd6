"""Refuses values out of range before anything moves."""

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import BUILT_IN
from ecs_hyperview.core.system import System
from ecs_hyperview.core.tracker import TypeTracker
from ecs_hyperview.systems.colliders import TRACKED, Colliders


class CheckSystem(System):
    """Checks each field of a built-in component that was written since the last step."""

    reports_writes = True

    def install(self) -> None:
        elsewhere = (Gob, Physics, *TRACKED)
        self._trackers = [
            TypeTracker(kind, self.world.watch(kind), self.world.find)
            for kind, rules in BUILT_IN.items()
            if rules and kind not in elsewhere
        ]

    def process(self) -> None:
        changed: set[int] = set()
        for tracker in self._trackers:
            if tracker.parts or tracker.pending:
                tracker.update(changed)
        self.world.resource(Colliders).current()
