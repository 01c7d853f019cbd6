"""Rooms that remember their state when the player comes back."""

import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.text import MAX_FILE_BYTES, decode_json
from ecs_hyperview.backends import files
from ecs_hyperview.core.registry import OldSave, declare
from ecs_hyperview.core.stack import stack_of
from ecs_hyperview.core.world import STEP_SECONDS, World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.saves.documents import encode, encode_without, prepare_load
from ecs_hyperview.saves.memory import go_back, when_whole, write_pending
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.peeking import find_node
from ecs_hyperview.saves.problems import Fault, at, expect, refusing
from ecs_hyperview.saves.snapshots import Snapshot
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

    __rollback__ = ("_scene", "_stack")

    _scene: World | None = None
    """Here, since one that `hv.peek` gives has none."""

    def __init__(self, scene: World, builders: Mapping[str, Callable[[], World]]) -> None:
        self.current: str | None = None
        """The room that the player is in."""
        self.steps_elsewhere = 0
        """The steps played that the present room's own count leaves out."""
        self._builders = dict(builders)
        self._memories: dict[str, bytes] = {}
        self._outer: dict[str, tuple[Any, ...]] = {}
        """For each memory, the objects of the stack's resources that it holds too."""
        self._rooms = WeakKeyDictionary[World, str]()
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
        scene = self._scene

        def write() -> None:
            files().write(path, encode(scene, screenshot(scene, None) if thumbnail else None))

        when_whole(scene, write)

    def load(self, path: str | os.PathLike[str]) -> None:
        """Continues a saved game in its room, at once. A refusal changes nothing."""
        write_pending(self._stack.top)
        label, data = f"save {os.fspath(path)!r}", files().read(Path(path), "save")
        room = self._known(_room_of(data, label), label)
        self._arrive(scene := self._build(room), prepare_load(scene, data, label))

    def restore_elsewhere(self, scene: World, data: Any, label: str) -> bool:
        """Goes to the room that a state is of, unless a plain restore will do. Not for games."""
        if scene not in self._rooms:
            return False
        if type(data) is Snapshot and (target := data.capture.world) in self._rooms:
            if target is not scene or target is not self._scene:
                self._arrive(target, partial(go_back, data.capture))
                return True
            return False
        room = _room_of(bytes(data), label, needed=False)
        if room is None or (room == self._rooms[scene] and scene is self._scene):
            return False
        if room != self._rooms[scene]:
            scene = self._build(self._known(room, label))
        self._arrive(scene, prepare_load(scene, data, label))
        return True

    def save_state(self) -> dict[str, Any]:
        return {
            "current": self.current,
            "steps": self.steps_elsewhere,
            "memories": dict(sorted(self._memories.items())),
            "outer": {
                name: it for name, it in sorted(self._outer.items()) if name in self._memories
            },
            "forgets_current": self._forgets_current,
        }

    def load_state(self, data: dict[str, Any]) -> None:
        current, memories = data["current"], data["memories"]
        if not isinstance(current, str | None) or set(map(type, memories.values())) - {bytes}:
            raise ValueError("a room needs a name, and a snapshot")
        outer = {name: tuple(objects) for name, objects in data["outer"].items()}
        self.current, self.steps_elsewhere, self._memories = current, int(data["steps"]), memories
        self._outer, self._forgets_current = outer, bool(data["forgets_current"])
        self._latest_request = None

    def _known(self, room: str | None, label: str) -> str:
        if room is None or room not in self._builders:
            raise BadFileError(f"{label} is of the room {room!r}, which this game does not have")
        return room

    def _arrive(self, scene: World, put: Callable[[], None]) -> None:
        write_pending(self._stack.top)
        put()
        # What is left of the old room's step must not touch the stack's resources as loaded.
        for old in self._stack:
            old.end_step()
        self._show(scene)

    def _require(self, room: str) -> None:
        if room not in self._builders:
            guess = nearest(str(room), self._builders)
            advice = f"did you mean {guess!r}?" if guess else f"there are {list(self._builders)}"
            raise ValueError(f"there is no room called {room!r}; {advice}")

    def _enter(self, room: str, transition: Transition | None) -> None:
        leaving, outer, kinds = None, dict(self._outer), self._stack.resource_types
        if self.scene is not None and not self._forgets_current:
            leaving, outer[str(self.current)] = encode_without(self.scene, kinds)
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
            label = f"the memory of the room {room!r}"
            prepare_load(scene, snapshot, label, kinds, outer.pop(room, ()))()
        self._outer = {name: it for name, it in outer.items() if it and name in memories}
        self._memories, self.current, self.steps_elsewhere = memories, room, played - scene.steps
        self._forgets_current = False
        self._show(scene, transition)
        scene.emit(RoomEntered(room, previous, memory is None))

    def _build(self, room: str) -> World:
        scene = self._stack.build(self._builders[room])
        if not isinstance(scene, World):
            raise TypeError(f"the function for the room {room!r} gave {scene!r}, not a Scene")
        self._rooms[scene] = room
        return scene

    def _show(self, scene: World, transition: Transition | None = None) -> None:
        self._stack.swap(self._scene, scene, transition=transition)
        self._scene, self._stack = scene, stack_of(scene)


def _room_of(data: bytes, label: str, needed: bool = True) -> str | None:
    with refusing(label):
        node = find_node(expect(decode_json(data, label), dict, "its content"), Rooms, Names())
        if node is None and needed:
            raise Fault("holds no Rooms resource")
        with at("resource Rooms"):
            room = None if node is None else node["$state"]["current"]
            return None if room is None else expect(room, str, "its room")


def _add_outer(save: OldSave) -> None:
    """Migration to version 3."""
    for rooms in save.records("hv.Rooms"):
        rooms["$state"] = {"outer": {}, "forgets_current": False} | rooms["$state"]


declare(RoomEntered, resources=[Rooms], migrations={3: _add_outer})
