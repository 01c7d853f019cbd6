"""The game's own files, as a run sees them: a replay holds what was read, and writes nothing."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from ecs_hyperview.app.launch import current_launch, is_commanded
from ecs_hyperview.app.replay import Read, Replay, label
from ecs_hyperview.assets.text import MAX_FILE_BYTES, read_bytes
from ecs_hyperview.backends.atomic import clear_drafts, locked, write_atomically
from ecs_hyperview.core import slips
from ecs_hyperview.errors import BadFileError, MissingFileError, UnreadableFileError

MAX_HELD_BYTES = 64 * 2**20
"""Of compressed files in one recording."""
MAX_READS = 100_000

_QUICK_COMPRESSION = 1
UNREADABLE = b"\0unreadable"
"""What a recording holds for a file that the system would not read."""


def write(path: str | os.PathLike[str], data: bytes, *, make_folder: bool = False) -> None:
    """Writes a file whole or not at all. In a replay, only later reads see it."""
    launch = current_launch()
    if (playback := launch.playback) is None:
        if make_folder:
            make_player_folder(Path(path).parent)
        write_atomically(path, data)
        launch.redaction.note_write(label(Path(path).name), launch.recording)
    else:
        playback.written[os.path.abspath(path)] = data


def make_player_folder(folder: Path) -> None:
    """Makes it if need be, and clears what killed runs have left half written in it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    clear_drafts(folder)


@contextmanager
def updating(path: Path) -> Iterator[None]:
    """Keeps other copies of the game from changing a file of the player's during the block."""
    if current_launch().playback is None:
        make_player_folder(path.parent)
        with locked(path):
            yield
    else:
        yield


def read_unrecorded(path: Path, kind: str) -> bytes:
    """For a read that the game never sees. A replay finds only what it has written itself."""
    if (playback := current_launch().playback) is None:
        return read_bytes(path, kind)
    if data := playback.written.get(os.path.abspath(path)):
        return data
    raise MissingFileError(f"{kind} {str(path)!r} has not been written in this replay")


def modified_at(path: Path) -> datetime | None:
    """When a file was last written, if the system tells. A replay does not ask."""
    if current_launch().playback is None:
        with suppress(OSError):
            return datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    return None


def delete(path: Path) -> None:
    """Removes a file, if there is one. A replay removes none."""
    if (playback := current_launch().playback) is None:
        path.unlink(missing_ok=True)
    else:
        playback.written.pop(os.path.abspath(path), None)


def set_aside(path: Path, mark: str) -> Path:
    """Moves a file to the first free name like `NAME.mark-1`. A replay moves none."""
    names = (path.with_name(f"{path.name}.{mark}-{number}") for number in count(1))
    new = next(name for name in names if not os.path.lexists(name))
    if current_launch().playback is None:
        path.rename(new)
    return new


def read(path: Path, kind: str) -> bytes:
    """Reads a file as `read_bytes` does. In a replay, it is as the recorded run found it."""
    recording, name = current_launch().recording, label(path.name)
    try:
        data = _fetch(path, kind, name)
    except MissingFileError:
        _hold(recording, name, None)
        raise
    except BadFileError as error:
        _hold(recording, name, UNREADABLE if isinstance(error, UnreadableFileError) else b"")
        raise
    _hold(recording, name, data)
    return data


def _fetch(path: Path, kind: str, name: str) -> bytes:
    launch = current_launch()
    if (playback := launch.playback) is None:
        return read_bytes(path, kind)
    recorded = playback.take_read(launch.recording.steps, name)
    if recorded is None:
        return playback.written.get(os.path.abspath(path)) or read_bytes(path, kind)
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


def _hold(recording: Replay, name: str, data: bytes | None) -> None:
    files, place = recording.files, None
    if data is not None:
        packed = zlib.compress(data, _QUICK_COMPRESSION)
        place = files.index(packed) if packed in files else len(files)
    too_large = place == len(files) and sum(map(len, files)) + len(packed) > MAX_HELD_BYTES
    if too_large or len(recording.reads) >= MAX_READS:
        if is_commanded():
            slips.warn(
                f"the recording can hold no more files, so its replay reads {name!r} from the disk"
            )
        return
    if place == len(files):
        files.append(packed)
    recording.reads.append(Read(recording.steps, name, place))
