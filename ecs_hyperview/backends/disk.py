"""Files on a disk. Each is written whole or not at all."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from ecs_hyperview.assets.text import read_bytes

RETRY_SECONDS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
"""The waits between attempts at a rename; two seconds in all."""
STALE_DRAFT_SECONDS = 60
"""A temporary file of this age was left by a process that died while writing."""
STALE_LOCK_SECONDS = 3

_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{12}\.tmp")


read = read_bytes


def data_folder(name: str) -> Path:
    """Where this user's files of the game of this name belong."""
    import platformdirs

    return platformdirs.user_data_path(name, appauthor=False, roaming=True)


def keeps_writes() -> bool:
    """Whether what a game writes is meant to last. In a replay it is not."""
    return True


def make_folder(folder: Path) -> None:
    """Makes it if need be, and clears what killed runs have left half written in it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    clear_drafts(folder)


def modified_at(path: Path) -> datetime | None:
    with suppress(OSError):
        return datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    return None


def rename(path: Path, new: Path) -> None:
    path.rename(new)


def delete(path: Path) -> None:
    path.unlink(missing_ok=True)


def write(path: str | os.PathLike[str], data: bytes, *, private: bool = False) -> None:
    """Replaces a file's content. A kill, a power cut or a full disk leaves the old content.

    A symbolic link is followed, and the file's permissions are kept. An OSError names `path`.
    A new file that is `private` can be read by its owner alone.
    """
    target = Path(os.path.realpath(path))
    # Beside the target, because a rename is atomic only within one file system.
    draft = target.parent / f".{target.name[:40]}.{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A device or a pipe must not be replaced by a file.
            return
        clear_drafts(target.parent, target.name)
        mode = 0o600 if private or target.exists() else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        _replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            draft.chmod(0o600)  # Windows does not delete a read-only file.
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError) and error.errno is not None:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    _sync_folder(target.parent)


def clear_drafts(folder: Path, name: str | None = None) -> None:
    """Deletes the stale temporary files of one file in a folder, or of all."""
    with suppress(OSError):
        for found in filter(None, map(_DRAFT.fullmatch, os.listdir(folder))):
            if name is None or found[1] == name[:40]:
                with suppress(OSError):
                    if _age(draft := folder / found[0]) > STALE_DRAFT_SECONDS:
                        draft.unlink()


@contextmanager
def updating(path: Path) -> Iterator[Callable[[Path, str], bytes]]:
    """Makes processes take turns at changing a file. Gives the function to read it with."""
    make_folder(path.parent)
    lock = path.with_name(f".{path.name}.lock")
    while True:
        with suppress(FileExistsError):
            lock.touch(exist_ok=False)
            break
        with suppress(FileNotFoundError):
            if _age(lock) > STALE_LOCK_SECONDS:
                lock.unlink()
        time.sleep(RETRY_SECONDS[0])
    try:
        yield read
    finally:
        with suppress(OSError):
            lock.unlink()


def can_write_in(folder: Path) -> bool:
    """Finds out by trying, because on Windows `os.access` ignores a folder's access list."""
    probe = folder / f".hyperview.{os.urandom(6).hex()}.tmp"
    try:
        probe.touch(exist_ok=False)
    except OSError:
        return False
    with suppress(OSError):
        probe.unlink()
    return True


def _age(path: Path) -> float:
    """In seconds, either way, since the clock may have been set back."""
    return abs(time.time() - path.lstat().st_mtime)


def _replace(draft: Path, target: Path) -> None:
    """On Windows a virus scanner or an indexer that has either file open blocks this, briefly."""
    for seconds in RETRY_SECONDS:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(seconds)
    return os.replace(draft, target)


def _sync_folder(folder: Path) -> None:
    """Makes the rename last through a power cut, on the systems that can open a folder."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
