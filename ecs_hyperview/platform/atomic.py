"""Writes a file whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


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
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError) and error.errno is not None:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    """Makes the rename last through a power cut, on the systems that can open a folder."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
