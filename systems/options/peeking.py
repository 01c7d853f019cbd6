"""`hv.peek`: what a menu of saves shows, read with no scene."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from PIL import Image

from ecs_hyperview.assets.text import decode_json
from ecs_hyperview.backends import files
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import STEP_SECONDS, World
from ecs_hyperview.saves.migrations import Migrations, migrations_of
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.peeking import find_node, read_resource, read_thumbnail
from ecs_hyperview.saves.problems import at, expect, refusing
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.rooms import Rooms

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
    document = decode_json(files().read(Path(path), "save"), label)
    with refusing(label):
        return peek_into(document, kind, like)


def peek_into(document: Any, kind: type[_T], like: World | None = None) -> _T:
    """As `peek`, in a parsed file, which it may change. Raises Fault."""
    names = Names() if like is None else like.resource(Names).copy()
    if like is None and isinstance(document, dict):
        document["game_version"] = 1
    document = (Migrations() if like is None else migrations_of(like)).upgrade(document)
    if kind is SaveInfo:
        return cast(_T, _info(document, names))
    if kind is Rooms:
        return cast(_T, _rooms(document, names))
    if not names.name_of(kind):
        names.register(kind)
    blank = _new_camera(like) if kind is Camera else None
    return cast(_T, read_resource(document, kind, names, blank))


def _new_camera(like: World | None) -> Camera:
    """A camera needs a picture's size, which a save does not hold."""
    world = World()
    world.add_resource(Settings() if like is None else replace(like.resource(Settings)))
    return Camera(world)


def _rooms(document: dict[str, Any], names: Names) -> Rooms:
    """They have no scene, so the saved room's steps count among those played elsewhere."""
    rooms: Rooms = read_resource(document, Rooms, names)
    rooms.steps_elsewhere += expect(document.get("steps"), int, "steps")
    return rooms


def _info(document: dict[str, Any], names: Names) -> SaveInfo:
    rooms = _rooms(document, names) if find_node(document, Rooms, names) else None
    with at("its head"):
        steps = rooms.steps_elsewhere if rooms else expect(document.get("steps"), int, "steps")
        title = expect(document["settings"].get("title", ""), str, "the title")
        room = rooms.current if rooms else None
        return SaveInfo(title, room, steps * STEP_SECONDS, read_thumbnail(document))
