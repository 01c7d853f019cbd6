"""`hv.peek`: what a menu of saves shows, read with no scene."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from PIL import Image

from ecs_hyperview.assets.text import decode_text, parse_json
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import STEP_SECONDS, World
from ecs_hyperview.play import game_files
from ecs_hyperview.play.rooms import Rooms
from ecs_hyperview.saves.migrations import Migrations
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.peeking import find_node, read_resource, read_thumbnail
from ecs_hyperview.saves.problems import at, expect, refusing
from ecs_hyperview.systems.camera import Camera

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class SaveInfo:
    """What any save says of itself. Get one with `hv.peek(path, hv.SaveInfo)`."""

    title: str
    """The scene's."""
    room: str | None
    """The room that was saved, if the game has Rooms."""
    seconds: float
    """Game time played, in all rooms together."""
    thumbnail: Image.Image | None
    """The picture, if the scene was saved with one."""


def peek(path: str | os.PathLike[str], kind: type[_T], *, like: World | None = None) -> _T:
    """A resource as a save has it. `like` is a scene whose names and migrations serve."""
    label = f"save {os.fspath(path)!r}"
    data = game_files.read(Path(path), "save")
    names = Names() if like is None else like.resource(Names).copy()
    with refusing(label):
        document = parse_json(decode_text(data, label), label)
        if like is None and isinstance(document, dict):
            document["game_version"] = 1
        document = (Migrations() if like is None else like.resource(Migrations)).upgrade(document)
        if kind is not SaveInfo and not names.name_of(kind):
            names.register(kind)
        if kind is SaveInfo:
            return cast(_T, _info(document, names))
        blank = _new_camera(like) if kind is Camera else None
        return cast(_T, read_resource(document, kind, names, blank))


def _new_camera(like: World | None) -> Camera:
    """A camera needs a picture's size, which a save does not hold."""
    world = World()
    world.add_resource(Settings() if like is None else replace(like.resource(Settings)))
    return Camera(world)


def _info(document: dict[str, Any], names: Names) -> SaveInfo:
    rooms = read_resource(document, Rooms, names) if find_node(document, Rooms, names) else None
    with at("its head"):
        steps = expect(document.get("steps"), int, "steps") + (
            rooms.steps_elsewhere if rooms else 0
        )
        title = expect(document["settings"].get("title", ""), str, "the title")
        return SaveInfo(
            title, rooms and rooms.current, steps * STEP_SECONDS, read_thumbnail(document)
        )
