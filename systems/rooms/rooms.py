"""Rooms that remember their state when the player comes back."""

import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.text import MAX_FILE_BYTES, decode_json
from ecs_hyperview.backends import files
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.stack import stack_of
from ecs_hyperview.core.world import STEP_SECONDS, World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.saves import api as saves
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.peeking import read_resource
from ecs_hyperview.saves.problems import expect, refusing
from ecs_hyperview.systems.render import screenshot
from ecs_hyperview.systems.transitions import Draw, Transition, as_transition


@dataclass(slots=True)
class RoomEntered:
    """The player has come into this scene, which is as they left it."""

    room: str
    previous: str | None
    """The room that they came from."""
    first: bool
    """Whether it is as its function built it, with nothing remembered."""


class Rooms:
    """A game's rooms, each built by a function. It is a resource of the scene's whole stack."""

    _scene: World | None = None
    """Here, since one that `hv.peek` gives has none."""

    def __init__(self, scene: World, builders: Mapping[str, Callable[[], World]]) -> None:
        self.current: str | None = None
        """The room that the player is in."""
        self.steps_elsewhere = 0
        """The steps played that the present room's own count leaves out."""
        self._builders = dict(builders)
        self._memories: dict[str, bytes] = {}
        self._forgets_current = False
        self._latest_request: object = None
        self._stack = stack_of(scene)
        self._stack.add_resource(self)

    @property
    def scene(self) -> World | None:
        """That of the room that the player is in."""
        return None if self.current is None else self._scene

    @property
    def seconds(self) -> float:
        """Game time played, in all rooms together."""
        return (
            self.steps_elsewhere + (0 if self.scene is None else self.scene.steps)
        ) * STEP_SECONDS

    def enter(self, room: str, *, transition: Transition | Draw | None = None) -> None:
        """Remembers the present room and goes to another, once this step is over.

        Of several calls in one step, only the last counts.
        """
        self._require(room)
        request = self._latest_request = partial(self._enter, room, as_transition(transition))

        def enter_if_latest() -> None:
            if self._latest_request is request:
                self._latest_request = None
                request()

        self._stack.between_steps(enter_if_latest)

    def forget(self, *rooms: str) -> None:
        """Lets these rooms be built afresh. With none, it forgets all, as a new game does."""
        for room in rooms:
            self._require(room)
        self._memories = {name: kept for name, kept in self._memories.items() if name not in rooms}
        self._forgets_current |= self.current in rooms
        if not rooms:
            self._memories, self.current, self.steps_elsewhere = {}, None, 0

    def save(self, path: str | os.PathLike[str], *, thumbnail: bool = True) -> None:
        """Saves the whole game, also from a menu that lies over the room."""
        if self._scene is None or self.current is None:
            raise RuntimeError("there is no room to save; enter one first")
        picture = screenshot(self._scene, None) if thumbnail else None
        files().write(path, saves.encode(self._scene, picture))

    def load(self, path: str | os.PathLike[str]) -> None:
        """Continues a saved game in its room, once this step is over. A refusal changes nothing."""
        label, data = f"save {os.fspath(path)!r}", files().read(Path(path), "save")
        with refusing(label):
            document = expect(decode_json(data, label), dict, "its content")
            room = read_resource(document, Rooms, Names()).current
        if room not in self._builders:
            raise BadFileError(f"{label} is of the room {room!r}, which this game does not have")
        scene = self._build(room)
        put = saves.prepare_load(scene, document, label)

        def arrive() -> None:
            put()
            self._show(scene)

        # What is left of the old room's step must not touch the stack's resources as loaded.
        self._stack.between_steps(arrive)

    def save_state(self) -> dict[str, Any]:
        return {
            "current": self.current,
            "steps": self.steps_elsewhere,
            "memories": dict(sorted(self._memories.items())),
        } | ({"forgets_current": True} if self._forgets_current else {})

    def load_state(self, data: dict[str, Any]) -> None:
        current, memories = data["current"], data["memories"]
        if not isinstance(current, str | None) or set(map(type, memories.values())) - {bytes}:
            raise ValueError("a room needs a name, and a snapshot")
        self.current, self.steps_elsewhere, self._memories = current, int(data["steps"]), memories
        self._forgets_current = bool(data.get("forgets_current"))

    def _require(self, room: str) -> None:
        if room not in self._builders:
            guess = nearest(str(room), self._builders)
            advice = f"did you mean {guess!r}?" if guess else f"there are {list(self._builders)}"
            raise ValueError(f"there is no room called {room!r}; {advice}")

    def _enter(self, room: str, transition: Transition | None) -> None:
        leaving = None
        if self.scene is not None and not self._forgets_current:
            leaving = saves.snapshot_without(self.scene, self._stack.resource_types)
        scene = self._build(room)  # Its function may forget rooms, so they are read afterward.
        memories, previous = dict(self._memories), self.current
        if previous is not None and leaving is not None and not self._forgets_current:
            memories[previous] = zlib.compress(leaving, 1)
        played = self.steps_elsewhere + (self.scene.steps if self.scene is not None else 0)
        memory = memories.pop(room, None)
        if memory is not None:
            try:
                snapshot = zlib.decompressobj().decompress(memory, MAX_FILE_BYTES)
            except zlib.error:
                raise BadFileError(f"the save's memory of the room {room!r} is damaged") from None
            saves.restore(scene, snapshot)
        self._memories, self.current, self.steps_elsewhere = memories, room, played - scene.steps
        self._forgets_current = False
        self._show(scene, transition)
        scene.emit(RoomEntered(room, previous, memory is None))

    def _build(self, room: str) -> World:
        scene = self._stack.build(self._builders[room])
        if not isinstance(scene, World):
            raise TypeError(f"the function for the room {room!r} gave {scene!r}, not a Scene")
        return scene

    def _show(self, scene: World, transition: Transition | None = None) -> None:
        self._stack.swap(self._scene, scene, transition=transition)
        self._scene, self._stack = scene, stack_of(scene)


declare(RoomEntered, resources=[Rooms])
