"""Saving a world to a file and loading it, in a way that a replay can follow."""

from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ecs_hyperview.backends import files
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.documents import encode, prepare_load
from ecs_hyperview.saves.memory import when_whole, write_pending
from ecs_hyperview.saves.snapshots import Snapshot
from ecs_hyperview.systems import render
from ecs_hyperview.systems.rooms import Rooms

__all__ = ["load", "restore", "save"]


def save(world: World, path: str | PathLike[str], *, thumbnail: bool = False) -> None:
    """Writes the world to a JSON file, whole or not at all, with a small picture if asked.

    From inside a step, it does so when that step ends.
    """

    def write() -> None:
        if thumbnail and world.find_resource(render.Stage) is None:
            world.use(render.install)
        files().write(path, encode(world, render.capture(world) if thumbnail else None))

    when_whole(world, write)


def load(world: World, path: str | PathLike[str]) -> None:
    """Replaces the world's state with a file's, at once. Systems and handlers stay."""
    write_pending(world)
    _put(world, files().read(Path(path), "save"), f"save {fspath(path)!r}")


def restore(world: World, snapshot: Snapshot | bytes) -> None:
    """Replaces the world's state with a snapshot's, at once. Systems and handlers stay."""
    if not isinstance(snapshot, bytes | bytearray | memoryview):
        raise TypeError(
            f"restore takes a snapshot, or the bytes of a snapshot, not a {type(snapshot).__name__}"
        )
    _put(world, snapshot, "the snapshot")


def _put(world: World, data: Any, label: str) -> None:
    rooms = world.find_resource(Rooms)
    if rooms is None or not rooms.restore_elsewhere(world, data, label):
        prepare_load(world, data, label)()
