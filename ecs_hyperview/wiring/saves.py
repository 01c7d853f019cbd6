"""What this part adds to a Scene and to the public names."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeVar, overload

from ecs_hyperview.core.world import World
from ecs_hyperview.formats.saves import api as saves
from ecs_hyperview.formats.saves.migrations import Migration, Migrations, OldSave
from ecs_hyperview.formats.saves.names import Names
from ecs_hyperview.formats.saves.problems import UnsaveableError

__all__ = ["OldSave", "UnsaveableError"]

_T = TypeVar("_T")


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    saves.install(scene)


class Facet(World):
    """This part's Scene methods."""

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the scene to a JSON file, whole or not at all."""
        saves.save(self, path)

    def load(self, path: str | PathLike[str]) -> None:
        """Replaces the scene's state with a file's. Systems and handlers stay."""
        saves.load(self, path)

    def snapshot(self) -> bytes:
        """What `save` would write, in a quicker and shorter form."""
        return saves.snapshot(self)

    def restore(self, snapshot: bytes) -> None:
        """Replaces the scene's state with a snapshot's. Systems and handlers stay."""
        saves.restore(self, snapshot)

    def state_hash(self) -> str:
        """A digest of the game's state, equal in any process. Nothing need be registered."""
        return saves.state_hash(self)

    @overload
    def register(self, thing: _T, /, *things: object, **named: object) -> _T: ...
    @overload
    def register(self, /, **named: object) -> None: ...
    def register(self, /, *things: Any, **named: Any) -> Any:
        """Lets a save name these classes and callbacks. Works as a decorator."""
        return self.resource(Names).register(*things, **named)

    @overload
    def add_migration(self, version: int) -> Callable[[Migration], Migration]: ...
    @overload
    def add_migration(self, version: int, migration: Migration) -> Migration: ...
    def add_migration(self, version: int, migration: Migration | None = None) -> Any:
        """Calls `migration(save)` on saves older than this version of the game. A decorator too."""
        return self.resource(Migrations).add(version, migration)
