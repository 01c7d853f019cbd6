"""The files that a run leaves: a screenshot, a GIF, a replay."""

import io
import itertools
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

from ecs_hyperview.backends import disk
from ecs_hyperview.backends.console import escape_unprintable
from ecs_hyperview.errors import HyperViewError


def say(message: str) -> None:
    """Tells the user something that is not the command's result."""
    print(f"hyperview: {message}", file=sys.stderr, flush=True)


def check_output(path: Path, used: Iterable[Path] = ()) -> None:
    """Refuses, before a game is played in vain, a path that cannot be written or is in `used`."""
    if any(_is_same_file(path, other) for other in used):
        raise HyperViewError(
            f"writing {str(path)!r} would overwrite a file that this command uses; "
            "give another name"
        )
    if os.path.isdir(path):
        raise HyperViewError(f"cannot write {str(path)!r}: it is a folder; give a file name")
    if not os.path.isdir(path.parent):
        raise HyperViewError(f"cannot write {str(path)!r}: its folder does not exist")
    if not disk.can_write_in(path.parent):
        raise HyperViewError(f"cannot write {str(path)!r}: its folder is read-only")


def image_format(path: Path) -> str:
    """Pillow's name for the format that a file name asks for. With no extension, PNG."""
    kind = Image.registered_extensions().get(path.suffix.lower() or ".png")
    if kind not in ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TGA", "TIFF"):
        raise HyperViewError(f"cannot write a picture as {str(path)!r}; end its name in .png")
    return kind


def write_file(path: Path, data: bytes, *, private: bool = False) -> None:
    """Writes a file whole or not at all, and prints its path."""
    try:
        disk.write(path, data, private=private)
    except OSError as error:
        raise HyperViewError(f"cannot write {str(path)!r}: {error.strerror or error}") from None
    escape_unprintable()
    print(f"Wrote {path.resolve()}", flush=True)


def write_picture(path: Path, picture: Image.Image) -> None:
    kind, data = image_format(path), io.BytesIO()
    (picture.convert("RGB") if kind == "JPEG" else picture).save(data, kind)
    write_file(path, data.getvalue())


def unasked_path(name: str, suffix: str) -> Path:
    """A free name in the working directory or, if that is read-only, the temporary one."""
    import tempfile  # Slow to import, and seldom needed.

    folder = Path() if disk.can_write_in(Path()) else Path(tempfile.gettempdir())
    stem = "hyperview-" + re.sub(r"\W+", "-", name)[:60].strip("-")
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for n in names if not os.path.lexists(path := folder / f"{n}{suffix}"))


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # One of them is yet to be written.
        return os.path.realpath(one) == os.path.realpath(other)
