"""Saving, loading and hashing, as functions of a world."""

from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, overload
from weakref import WeakKeyDictionary

from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.text import MAX_FILE_BYTES, decode_json
from ecs_hyperview.core import slips
from ecs_hyperview.core.registry import Migration
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.kernel.fields.records import are_fixed_points
from ecs_hyperview.saves.applying import apply
from ecs_hyperview.saves.encoding import Encoder
from ecs_hyperview.saves.hashing import HashEncoder, digest
from ecs_hyperview.saves.migrations import Migrations
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.patching import Instances, instances_of
from ecs_hyperview.saves.peeking import write_thumbnail
from ecs_hyperview.saves.problems import Fault, UnsaveableError, refusing
from ecs_hyperview.saves.reading import Saved, read_document
from ecs_hyperview.saves.texts import as_lines, as_text
from ecs_hyperview.saves.writing import encode_save, encode_state

_T = TypeVar("_T")

LONG_TEXT = 1000
"""Characters."""

_counted_texts = WeakKeyDictionary[World, dict[int, str]]()


def install(world: World) -> None:
    """The world knows the names of a game's classes and callbacks, and its migrations."""
    for kind in (Settings, Assets):
        if world.find_resource(kind) is None:
            world.add_resource(kind())
    if world.find_resource(Names) is None:
        world.add_resource(Names(world.uses)).expose(world.despawn)
        world.add_resource(Migrations(world.uses))


@overload
def register(world: World, thing: _T, /, *things: object, **named: object) -> _T: ...
@overload
def register(world: World, /, **named: object) -> None: ...
def register(world: World, /, *things: Any, **named: Any) -> Any:
    """Lets a save name these classes and callbacks. Returns the first, so works as a decorator."""
    world.use(install)
    return world.resource(Names).register(*things, **named)


@overload
def add_migration(world: World, version: int) -> Callable[[Migration], Migration]: ...
@overload
def add_migration(world: World, version: int, migration: Migration) -> Migration: ...
def add_migration(world: World, version: int, migration: Migration | None = None) -> Any:
    """Calls `migration(save)` on saves older than this version of the game. A decorator too."""
    world.use(install)
    return world.resource(Migrations).add(version, migration)


def encode(world: World, thumbnail: Image.Image | None = None) -> bytes:
    """The content of a save file."""
    world.use(install)
    document = encode_save(world, tables=False)
    # Reading it back first means that a good save is never replaced by one that cannot load.
    try:
        read_document(world, world.resource(Names), document, checked=True)
    except Fault as fault:
        raise UnsaveableError(f"{fault}" if fault.place else f"the scene {fault}") from None
    if thumbnail is not None:
        document["thumbnail"] = write_thumbnail(thumbnail)
    return _within_limit(as_lines(document))


def prepare_load(world: World, document: Any, label: str) -> Callable[[], None]:
    """Migrates and checks a parsed save now, and returns the function that loads it."""
    world.use(install)
    with refusing(label):
        document = world.resource(Migrations).upgrade(document)
        saved = read_document(world, world.resource(Names), document, checked=True)
    return partial(_put, world, saved, label)


def snapshot(world: World) -> bytes:
    """What `save` would write, in a quicker and shorter form."""
    return snapshot_without(world, ())


def snapshot_without(world: World, without: Container[type]) -> bytes:
    """Restoring it leaves the resources in `without` as they then are."""
    world.use(install)
    return _within_limit(as_text(encode_save(world, tables=True, without=without)))


def restore(world: World, snapshot: bytes) -> None:
    """Replaces the world's state with a snapshot's. Systems and handlers stay."""
    if not isinstance(snapshot, bytes | bytearray | memoryview):
        raise TypeError(f"restore takes the bytes of a snapshot, not a {type(snapshot).__name__}")
    label = "the snapshot"
    if len(snapshot) > MAX_FILE_BYTES:
        raise BadFileError(f"{label} has {len(snapshot):,} bytes; the limit is {MAX_FILE_BYTES:,}")
    prepare_load(world, decode_json(bytes(snapshot), label), label)()


def state_hash(world: World) -> str:
    """A digest of the game's state, equal in any process. Nothing need be registered."""
    world.use(install)
    names = world.resource(Names).copy(auto_names=True)
    document = encode_state(world, names, tables=True, encoding=HashEncoder)
    del document["version"]
    return digest(as_text(document, packed=False))


class _RewindEncoder(Encoder):
    """Refers to long texts, such as a level's cells, and to outlines' points, without copying."""

    def __init__(self, texts: dict[int, str], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._texts = texts

    def share_column(self, values: list[Any]) -> str | None:
        if not are_fixed_points(values):
            return None
        self._names.shared_columns[name := str(len(self._names.shared_columns))] = values
        return name

    def _value(self, value: Any, depth: int) -> Any:
        if type(value) is str and len(value) > LONG_TEXT:
            self._texts[id(value)] = value
            return {"$name": self._names.hold(value)}
        return super()._value(value, depth)


class RewindState:
    """A world's state, to go back to in this process. It needs nothing to be registered."""

    def __init__(self, world: World) -> None:
        world.use(install)
        self._world = world
        self._names = world.resource(Names).copy(auto_names=True)
        texts: dict[int, str] = {}
        encoding = partial(_RewindEncoder, texts)
        self._text = as_text(encode_state(world, self._names, tables=True, encoding=encoding))
        counted, _counted_texts[world] = _counted_texts.get(world, {}), texts
        self._text_bytes = sum(len(text) for key, text in texts.items() if key not in counted)
        self._pictures = dict(world.resource(Assets).added)
        self._instances = instances_of(world, world.component_types())

    def __len__(self) -> int:
        """Size in bytes, without the strings shared with the previous snapshot."""
        held = sum(len(rows) for rows, _ in self._instances.values())
        lent = sum(map(len, self._names.shared_columns.values()))
        return len(self._text) + self._text_bytes + 16 * held + 8 * lent

    def restore(self) -> None:
        """Gives each entity the very components that it had, with the values that they had."""
        world, label = self._world, "the rewind"
        with refusing(label):
            saved = read_document(world, self._names, decode_json(self._text, label), checked=False)
        live = world.resource(Assets).added
        for name, picture in self._pictures.items():
            if live.get(name) is not picture:
                saved.pictures[name] = Image.fromarray(picture.pixels)
        _put(world, saved, label, self._instances)


def _within_limit(text: str) -> bytes:
    if len(text) > MAX_FILE_BYTES:
        raise UnsaveableError(
            f"the scene takes {len(text):,} bytes; the limit is {MAX_FILE_BYTES:,}"
        )
    return text.encode("ascii")


def _put(world: World, saved: Saved, label: str, instances: Instances | None = None) -> None:
    def put() -> None:
        with refusing(label):
            apply(world, saved, instances)

    world.between_steps(put)
    if world.stepping:
        with suppress(Exception):  # A scene that has gone wrong must still be able to load.
            slips.pending_checks[:] = [partial(_warn_if_changed, world, state_hash(world))]


def _warn_if_changed(world: World, before: str) -> None:
    if state_hash(world) != before:
        slips.warn(
            "the scene was changed after a call of restore or load inside a step, and the change "
            "is lost when that takes effect at the step's end; to keep it, make it in a function "
            "given to scene.between_steps after the call"
        )
