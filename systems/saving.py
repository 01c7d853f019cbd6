"""Saving a world to a file and loading it, in a way that a replay can follow."""

from os import PathLike, fspath
from pathlib import Path

from ecs_hyperview.assets.text import decode_json
from ecs_hyperview.backends import files
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.api import encode, prepare_load
from ecs_hyperview.systems import render

__all__ = ["load", "save"]


def save(world: World, path: str | PathLike[str], *, thumbnail: bool = False) -> None:
    """Writes the world to a JSON file, whole or not at all, with a small picture if asked."""
    if thumbnail and world.find_resource(render.Stage) is None:
        world.use(render.install)
    files().write(path, encode(world, render.capture(world) if thumbnail else None))


def load(world: World, path: str | PathLike[str]) -> None:
    """Replaces the world's state with a file's. Systems and handlers stay."""
    label = f"save {fspath(path)!r}"
    prepare_load(world, decode_json(files().read(Path(path), "save"), label), label)()
