"""The kernel's units, and the name of the extension that belongs to each one's source.

The build reads this file before anything is installed, so it imports the standard library alone.
"""

import hashlib
import os
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

KERNEL = Path(__file__).parent
COMMON = "common"

MODE = "HYPERVIEW_KERNEL"
"""The environment variable that insists on the "compiled", "uncompiled" or "checked" kernel."""
CACHE = "HYPERVIEW_KERNEL_CACHE"
"""The environment variable that names a folder of extensions, shared between checkouts."""

REVISION = 3
"""Rises when the build makes other code of the same source, so that every unit goes stale."""


def units(kernel: Path = KERNEL) -> list[str]:
    """The folders that each become one extension."""
    return sorted({path.parent.name for path in kernel.glob("*/__init__.py")} - {COMMON})


def files(folder: Path) -> list[Path]:
    """The source files that go into an extension, those of its sub-folders among them."""
    return [folder / name for name in file_names(folder)]


def file_names(folder: Path) -> list[str]:
    """The same, as text that is relative to the folder: pathlib would slow every game's start."""
    found = []
    for entry in os.scandir(folder):
        if entry.name.endswith((".py", ".pxi")) and entry.name != "__init__.py":
            found.append(entry.name)
        elif entry.name != "__pycache__" and entry.is_dir():
            found += [f"{entry.name}/{name}" for name in file_names(folder / entry.name)]
    return sorted(found)


def module_name(path: Path, kernel: Path) -> str:
    """A source file's dotted name within the kernel."""
    return ".".join(path.relative_to(kernel).with_suffix("").parts)


def fingerprint(unit: Path) -> str:
    """A hash of a unit's source, whatever its line endings."""
    digest = hashlib.sha256(bytes([REVISION]))
    for folder in (unit, unit.parent / COMMON):
        for name in file_names(folder):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                source = file.read().replace(b"\r\n", b"\n")
            digest.update(f"{folder.name}.{name.replace('/', '.')}\0".encode() + source)
    return digest.hexdigest()[:16]


def extension_name(unit: Path, build: str) -> str:
    """The file name of the unit's extension. Any change to the source changes it."""
    return f"_{unit.name}-{fingerprint(unit)}-{build}{EXTENSION_SUFFIXES[0]}"


def find_extension(unit: Path, build: str) -> Path | None:
    """The extension that was built from this very source, beside it or in the cache."""
    name = extension_name(unit, build)
    folders = [unit, *([Path(os.environ[CACHE])] if os.environ.get(CACHE) else [])]
    return next((folder / name for folder in folders if (folder / name).is_file()), None)
