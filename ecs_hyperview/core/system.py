"""What a system is."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import esper

if TYPE_CHECKING:
    from ecs_hyperview.core.world import World


class System(esper.Processor):
    """A system with state of its own. Override `process`, and `install` if it needs set-up.

    Of the systems added without `before` or `after`, a higher `priority` runs earlier. In a
    Scene, input has 1000 and the other built-in systems have -1000.
    """

    world: "World"
    """The world that it was added to."""
    each_frame: ClassVar[bool] = False
    """Runs once a display frame instead of once a step, and must then change no game state."""
    reports_writes: ClassVar[bool] = False
    """Promises to call `world.note_writes()` after writing to components, to spare a re-read."""
    defers_errors: ClassVar[bool] = False
    """Its own `emit` and `call` return even if a callback raises. The step raises when it ends."""
    while_paused: ClassVar[bool] = False
    """Runs in a paused scene too, where `world.steps` stands still."""
    runs_before: ClassVar[tuple[type, ...]] = ()
    """The classes of systems that it precedes, whichever of them the world has or comes to have."""

    def install(self) -> None:
        """Called once when the system is added, with `self.world` set."""

    def process(self) -> None:
        """Does the system's work for one step."""
        raise NotImplementedError(f"{type(self).__name__} needs a process method")


AnySystem: TypeAlias = esper.Processor | type[esper.Processor] | Callable[[Any], object]
"""A function of the world, a System, a plain esper processor, or the class of a processor."""
