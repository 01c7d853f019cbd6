"""Writes a file whole or not at all."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

RETRY_SECONDS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
"""The waits between attempts at a rename; two seconds in all."""


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replaces a file's content. A kill, a power cut or a full disk leaves the old content.

    A symbolic link is followed, and the file's permissions are kept. An OSError names `path`.
    """
    target = Path(os.path.realpath(path))
    # Beside the target, because a rename is atomic only within one file system.
    draft = target.parent / f".{target.name[:40]}.{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A device or a pipe must not be replaced by a file.
            return
        with open(draft, "xb") as file:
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
