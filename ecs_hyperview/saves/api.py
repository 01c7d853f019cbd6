"""Saving, loading and hashing, as functions of a world."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import Migration, prefix_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.names import Names

if TYPE_CHECKING:
    from ecs_hyperview.saves.snapshots import Snapshot

# The rest of the package is imported on first use, so that a game that never saves starts sooner.

_T = TypeVar("_T")


def install(world: World) -> None:
    """The world knows the names of a game's classes and callbacks."""
    for kind in (Settings, Assets):
        if world.find_resource(kind) is None:
            world.add_resource(kind())
    if world.find_resource(Names) is None:
        world.add_resource(Names(world.uses, world.component_types)).expose(world.despawn)
        world.before_first_step(partial(_note_origins, world))


@overload
def register(world: World, thing: _T, /, *things: object, **named: object) -> _T: ...
@overload
def register(world: World, /, **named: object) -> None: ...
def register(world: World, /, *things: Any, **named: Any) -> Any:
    """Lets a save name these classes and callbacks. Returns the first, so works as a decorator."""
    world.use(install)
    return world.resource(Names).register(*things, **named)


def name_function(world: World, function: object, *marks: str) -> None:
    """Lets a save name the function of a label or widget that is made as the scene is built.

    Whoever loads the save builds the scene first, and so has the function again. The first mark is
    its role. The others, the surest first, tell it from the rest even after an update of the game.
    """
    if not world.steps_begun:
        world.use(install)
        world.resource(Names).adopt(function, marks)


@overload
def add_migration(world: World, version: int) -> Callable[[Migration], Migration]: ...
@overload
def add_migration(world: World, version: int, migration: Migration) -> Migration: ...
def add_migration(world: World, version: int, migration: Migration | None = None) -> Any:
    """Calls `migration(save)` on saves older than this version of the game. A decorator too."""
    from ecs_hyperview.saves.migrations import migrations_of

    world.use(install)
    return migrations_of(world).add(version, migration)


def snapshot(world: World) -> "Snapshot":
    """The world's state, for `restore`. From inside a step, it is that at the step's end."""
    from ecs_hyperview.saves import memory

    return memory.take_snapshot(world)


def state_hash(world: World) -> str:
    """A digest of the game's state, equal in any process. Nothing need be registered."""
    from ecs_hyperview.saves import memory

    return memory.recorder_of(world).digest()


def first_difference(one: Any, other: Any) -> str | None:
    """Names the first entity and field in which two snapshots or saves differ, if there is one."""
    from ecs_hyperview.saves import memory

    return memory.first_difference(one, other)


def _note_origins(world: World) -> None:
    """A game with no class of its own that a file can name leaves this to its first load."""
    if world.resource(Names).classes or not all(map(prefix_of, CHECKED)):
        from ecs_hyperview.saves.origins import Origins

        if world.find_resource(Origins) is None:
            world.add_resource(Origins(world))
