"""The `Files` that a game is given: a replay holds what was read, and writes nothing."""

import os
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import Path

from ecs_hyperview.app.launch import current_launch
from ecs_hyperview.app.replay import Read, label
from ecs_hyperview.assets.text import MAX_FILE_BYTES
from ecs_hyperview.backends import backend
from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.errors import BadFileError, MissingFileError, UnreadableFileError

_QUICK_COMPRESSION = 1
UNREADABLE = b"\0unreadable"
"""What a recording holds for a file that the system would not read."""


def data_folder(name: str) -> Path:
    return backend().files.data_folder(name)


def write(path: str | os.PathLike[str], data: bytes) -> None:
    """In a replay, only later reads see it."""
    launch = current_launch()
    if (playback := launch.playback) is None:
        backend().files.write(path, data)
        launch.redaction.note_write(label(Path(path).name), launch.recording)
    else:
        playback.written[os.path.abspath(path)] = data


def keeps_writes() -> bool:
    return current_launch().playback is None


def make_folder(folder: Path) -> None:
    if keeps_writes():
        backend().files.make_folder(folder)


def updating(path: Path) -> AbstractContextManager[Callable[[Path, str], bytes]]:
    """The game never sees what is read here. A replay finds only what it has written itself."""
    if (playback := current_launch().playback) is None:
        return backend().files.updating(path)

    def read_written(path: Path, kind: str) -> bytes:
        if data := playback.written.get(os.path.abspath(path)):
            return data
        raise MissingFileError(f"{kind} {str(path)!r} has not been written in this replay")

    return nullcontext(read_written)


def modified_at(path: Path) -> datetime | None:
    return None if current_launch().playback else backend().files.modified_at(path)


def rename(path: Path, new: Path) -> None:
    if keeps_writes():
        backend().files.rename(path, new)


def delete(path: Path) -> None:
    if (playback := current_launch().playback) is None:
        backend().files.delete(path)
    else:
        playback.written.pop(os.path.abspath(path), None)


def read(path: Path, kind: str) -> bytes:
    """In a replay, a file is as the recorded run found it."""
    if current_launch().is_online and shared_play() is None:
        return backend().files.read(path, kind)  # This player's own, which the game never sees.
    name = label(path.name)
    try:
        data = _fetch(path, kind, name)
    except MissingFileError:
        _hold(name, None)
        raise
    except BadFileError as error:
        _hold(name, UNREADABLE if isinstance(error, UnreadableFileError) else b"")
        raise
    _hold(name, data)
    return data


def _fetch(path: Path, kind: str, name: str) -> bytes:
    launch = current_launch()
    if (playback := launch.playback) is None:
        return backend().files.read(path, kind)
    recorded = playback.take_read(launch.recording.steps, name)
    if recorded is None:
        return playback.written.get(os.path.abspath(path)) or backend().files.read(path, kind)
    what = f"{kind} {str(path)!r}"
    if recorded.file is None:
        raise MissingFileError(f"{what} was not found when this replay was recorded")
    try:
        data = zlib.decompressobj().decompress(playback.replay.files[recorded.file], MAX_FILE_BYTES)
    except zlib.error:
        raise BadFileError(f"the replay's copy of {what} is damaged; record it again") from None
    if data in (b"", UNREADABLE):
        failure = UnreadableFileError if data else BadFileError
        raise failure(f"{what} could not be read when this replay was recorded")
    return data


def _hold(name: str, data: bytes | None) -> None:
    launch = current_launch()
    place = None if data is None else launch.held.add(zlib.compress(data, _QUICK_COMPRESSION))
    launch.recording.reads.append(Read(launch.recording.steps, name, place))
