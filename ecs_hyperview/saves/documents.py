"""A world as the bytes of a save, and back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from hashlib import sha256
from typing import Any

from PIL import Image

from ecs_hyperview.assets.text import MAX_FILE_BYTES, decode_json
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.kernel.state.heap import Heap
from ecs_hyperview.saves.applying import apply
from ecs_hyperview.saves.checking import check_live
from ecs_hyperview.saves.memory import go_back, recorder_of, replace_state
from ecs_hyperview.saves.migrations import migrations_of
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.origins import Origins
from ecs_hyperview.saves.peeking import write_thumbnail
from ecs_hyperview.saves.problems import Fault, UnsaveableError, refusing
from ecs_hyperview.saves.reading import read_document
from ecs_hyperview.saves.snapshots import Snapshot
from ecs_hyperview.saves.texts import as_lines, as_text
from ecs_hyperview.saves.writing import Outside, encode_save, within_limit

TABLE_ROWS = 16
"""A file has so many components of one class as a table, and fewer as records, for reading."""
FILES_REMEMBERED = 8
"""Loading one of the latest so many files that a scene wrote gives back the very objects."""


def encode(
    world: World, thumbnail: Image.Image | None = None, more: Mapping[str, Any] | None = None
) -> bytes:
    """The content of a save file. `more` are keys of the caller's own."""
    recorder = recorder_of(world)
    try:
        world.check_fields()
    except ValueError as error:
        raise UnsaveableError(str(error)) from None
    taken = recorder.capture()
    nested: dict[type, list[Any]] = {}
    document = encode_save(taken, least_rows=TABLE_ROWS, is_live=True, met=nested)
    try:
        check_live(world, nested)  # A good save is never replaced by one that cannot load.
    except Fault as fault:
        raise UnsaveableError(f"{fault}" if fault.place else f"the scene {fault}") from None
    if thumbnail is not None:
        document["thumbnail"] = write_thumbnail(thumbnail)
    data = within_limit(as_lines(document | dict(more or {})))
    recorder.written[_key(world, data)] = taken
    if len(recorder.written) > FILES_REMEMBERED:
        del recorder.written[next(iter(recorder.written))]
    return data


def encode_without(world: World, kinds: Collection[type]) -> tuple[bytes, tuple[Any, ...]]:
    """A snapshot that leaves some resources alone, and the objects that it shares with those."""
    outside = Outside(kinds, _objects_in(world, kinds), [])
    document = encode_save(recorder_of(world).capture(), 1, is_live=True, outside=outside)
    return within_limit(as_text(document)), tuple(outside.used)


def prepare_load(
    world: World,
    data: bytes | Snapshot,
    label: str,
    without: Collection[type] = (),
    outer: Sequence[Any] = (),
) -> Callable[[], None]:
    """Migrates and checks a save now, and returns the function that loads it.

    `without` and `outer` are what `encode_without` took and gave.
    """
    recorder = recorder_of(world)
    if type(data) is Snapshot and data.capture.world is world:
        return partial(go_back, data.capture)
    if len(data := bytes(data)) > MAX_FILE_BYTES:
        raise BadFileError(f"{label} has {len(data):,} bytes; the limit is {MAX_FILE_BYTES:,}")
    if recorder.written and (taken := recorder.written.get(_key(world, data))):
        return partial(go_back, taken)
    origins = world.find_resource(Origins) or world.add_resource(Origins(world))
    spared = _objects_in(world, without)
    with refusing(label):
        document = migrations_of(world).upgrade(decode_json(data, label))
        saved = read_document(world, world.resource(Names), document, origins, spared, outer)

    def put() -> None:
        with refusing(label):
            apply(world, saved)

    return partial(replace_state, world, put)


def _key(world: World, data: bytes) -> bytes:
    """A migration that has been added since must still see the file."""
    return sha256(data).digest() + b"%d" % migrations_of(world).version


def _objects_in(world: World, kinds: Collection[type]) -> set[int]:
    """The `id` of each mutable object that these resources hold."""
    resources: list[Any] = [it for kind in kinds if (it := world.find_resource(kind)) is not None]
    if not resources:
        return set()
    heap = Heap(recorder_of(world).scanner)
    states = [it.save_state() for it in resources if hasattr(it, "save_state")]
    # Twice, to leave out what `save_state` makes afresh, whose `id` another object may get.
    first = {id(it.subject): it for it in heap.walk(resources + states)}
    states = [it.save_state() for it in resources if hasattr(it, "save_state")]
    return {id(it.subject) for it in heap.walk(resources + states)} & first.keys()
