"""Numbered saves in the player's own folder."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from PIL import Image

from ecs_hyperview.backends import files
from ecs_hyperview.components.rules import is_whole
from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError, UnreadableFileError, warn
from ecs_hyperview.saves import migrations
from ecs_hyperview.saves.documents import encode
from ecs_hyperview.saves.memory import when_whole
from ecs_hyperview.saves.problems import Fault
from ecs_hyperview.systems.options.peeking import SaveInfo, peek_into
from ecs_hyperview.systems.options.player_files import player_folder, read_document, set_aside
from ecs_hyperview.systems.render import capture
from ecs_hyperview.systems.rooms import Rooms
from ecs_hyperview.systems.saving import load

MAX_CAPTION = 200
MAX_SLOTS = 100

_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class SlotInfo:
    """What a slot holds."""

    number: int
    caption: str = ""
    """What it was saved with, or else the name of its room."""
    seconds: float = 0.0
    """Game time played."""
    saved_at: datetime | None = None
    """By the player's clock, with the offset from UTC that it then had."""
    thumbnail: Image.Image | None = None


class SaveSlots:
    """A game's save slots, numbered from 1. In a game with Rooms, a slot holds them all."""

    def __init__(self, game: str, count: int = 3) -> None:
        if not (is_whole(count) and 1 <= count <= MAX_SLOTS):
            raise ValueError(f"the count of slots is {count!r}; it must be from 1 to {MAX_SLOTS}")
        self.folder = player_folder(game)
        self.numbers = range(1, count + 1)

    def path(self, number: int) -> Path:
        """The slot's file, which is an ordinary save, whether or not it exists."""
        if not is_whole(number) or number not in self.numbers:
            raise ValueError(f"there is no slot {number!r}; they are 1 to {len(self.numbers)}")
        return self.folder / f"slot-{int(number)}.json"

    def save(self, scene: World, number: int, caption: str = "") -> None:
        """Replaces what the slot holds, whole or not at all."""
        path, rooms = self.path(number), scene.find_resource(Rooms)
        scene = (rooms and rooms.scene) or scene
        now = datetime.now().astimezone()
        note = {"caption": str(caption)[:MAX_CAPTION], "saved_at": now.isoformat()}

        def write() -> None:
            data = encode(scene, capture(scene), {"slot": note})
            self._make_way(path, migrations.migrations_of(scene).version)
            files().make_folder(self.folder)
            files().write(path, data)

        when_whole(scene, write)

    def load(self, scene: World, number: int) -> None:
        """As `scene.load`, or `rooms.load`. An empty slot raises MissingFileError."""
        if rooms := scene.find_resource(Rooms):
            rooms.load(self.path(number))
        else:
            load(scene, self.path(number))

    def info(self, number: int) -> SlotInfo | None:
        """None for an empty slot. A damaged one is set aside, and is then empty.

        One that cannot be read just now is in use, and has only its file's date.
        """
        path, info = self.path(number), SlotInfo(number)
        try:
            if (document := read_document(path, "save", migrations.FORMAT)) is None:
                return None
        except UnreadableFileError as error:
            warn(str(error))
            return replace(info, saved_at=files().modified_at(path))
        except BadFileError as error:
            set_aside(path, str(error))
            return None
        # A save that cannot describe itself may be newer, or may still load. `load` decides.
        with suppress(Fault):
            found = peek_into(document, SaveInfo)
            info = SlotInfo(number, found.room or "", max(found.seconds, 0), None, found.thumbnail)
        with suppress(KeyError, TypeError, ValueError):
            note = document["slot"]
            saved_at = datetime.fromisoformat(note["saved_at"])
            saved_at = saved_at.replace(tzinfo=saved_at.tzinfo or UTC)
            info = replace(info, caption=str(note["caption"]) or info.caption, saved_at=saved_at)
        saved = None if shared_play() else info.saved_at  # Each peer has its own clock.
        return replace(info, caption=info.caption[:MAX_CAPTION], saved_at=saved)

    def latest(self) -> int | None:
        """The slot that was saved last, for a Continue button, or None if all are empty."""
        used = [info for number in self.numbers if (info := self.info(number))]
        return max(used, key=lambda it: it.saved_at or _NEVER).number if used else None

    def delete(self, number: int) -> None:
        """Empties a slot. May be repeated."""
        files().delete(self.path(number))

    def _make_way(self, path: Path, game_version: int) -> None:
        """Keeps a file that this version of the game could not have written."""
        try:
            document = read_document(path, "save", migrations.FORMAT) or {}
        except UnreadableFileError:
            raise
        except BadFileError as error:
            is_free = set_aside(path, str(error))
        else:
            theirs = document.get("game_version")
            is_newer = document.get("version", 1) > migrations.VERSION or (
                type(theirs) is int and theirs > game_version
            )
            reason = f"save {str(path)!r} is from a newer version of the game"
            is_free = not is_newer or set_aside(path, reason, "newer")
        if not is_free:
            raise BadFileError(f"save {str(path)!r} cannot be set aside; choose another slot")
