"""What a system is, and the phases of a step."""

import inspect
from collections.abc import Callable
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import esper

if TYPE_CHECKING:
    from ecs_hyperview.core.world import World


class Phase(IntEnum):
    """The parts of a step, in the order in which they run."""

    INPUT = auto()
    """The devices are read."""
    UPDATE = auto()
    """A game's own systems run, unless they ask for another place."""
    SCRIPTS = auto()
    """What was set going earlier goes on: timers, sequences, tweens and the like."""
    PRE_PHYSICS = auto()
    """Paths, steering and forces decide how things are about to move."""
    PHYSICS = auto()
    """Things move."""
    COLLISION = auto()
    """Contacts are reported, and have their consequences."""
    LATE = auto()
    """Whatever follows from where things ended, such as the camera."""


class System(esper.Processor):
    """A system with state of its own. Override `process`, and `install` if it needs set-up.

    Within a phase, a higher `priority` runs earlier.
    """

    world: "World"
    """The world that it was added to."""
    phase: ClassVar[Phase | None] = None
    """The part of a step in which it runs, unless `add_system` is given another place."""
    needs: ClassVar[tuple[type, ...]] = ()
    """Given types, it runs only while some entity has one of them, and once after the last goes."""
    each_frame: ClassVar[bool] = False
    """Runs once a display frame instead of once a step, and must then change no game state."""
    defers_errors: ClassVar[bool] = False
    """Its own `emit` and `call` return even if a callback raises. The step raises when it ends."""
    while_paused: ClassVar[bool] = False
    """Runs in a paused scene too, where `world.steps` stands still."""
    runs_before: ClassVar[tuple[type, ...]] = ()
    """Like `add_system`'s `before`, but the world need not have these."""

    def install(self) -> None:
        """Called once when the system is added, with `self.world` set."""

    def process(self) -> None:
        """Does the system's work for one step."""
        raise NotImplementedError(f"{type(self).__name__} needs a process method")


AnySystem: TypeAlias = esper.Processor | type[esper.Processor] | Callable[[Any], object]
"""A function of the world, a System, a plain esper processor, or the class of a processor."""


def name_of(system: object) -> str:
    """A system's name, for messages and timings."""
    return getattr(system, "__name__", type(system).__name__)


def require_plain_function(name: str, function: object) -> None:
    """Refuses a function whose call would run none of its code."""
    tests = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(test(function) for test in tests):
        raise TypeError(
            f"{name} is a generator function (it has `yield` or `async`), so a step would run "
            "none of its code; give a plain function"
        )
