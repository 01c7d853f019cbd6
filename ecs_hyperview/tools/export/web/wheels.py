"""Finds a wheel that runs in a browser for each of a game's dependencies, and for theirs."""

import json
import os
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from email import message_from_bytes
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.export.web.cache import cached, download, run
from ecs_hyperview.tools.export.web.toolchain import PLATFORM, PYODIDE, PYTHON, pyodide

MIRROR = "HYPERVIEW_PYODIDE_MIRROR"
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
    "python_version": PYTHON,
    "python_full_version": f"{PYTHON}.2",
}
"""What a requirement's marker sees."""


def applies(requirement: Requirement, extras: Iterable[str] = ()) -> bool:
    marker = requirement.marker
    return not marker or any(marker.evaluate(BROWSER | {"extra": it}) for it in ("", *extras))


def resolve(requirements: Iterable[str], folder: Path | None) -> dict[str, Path]:
    """Wheels by name. pip cannot do this walk, since it reads markers as this machine would."""
    found: dict[str, Path] = {}
    waiting = [it for it in map(Requirement, requirements) if applies(it)]
    while waiting:
        wanted = waiting.pop(0)
        if (name := canonicalize_name(wanted.name)) not in found:
            found[name] = find(wanted, folder)
            waiting += [it for it in _requirements(found[name]) if applies(it, wanted.extras)]
    return found


def find(wanted: Requirement, folder: Path | None) -> Path:
    """From `folder`, the cache, PyPI or, if there is no `folder`, Pyodide's distribution."""
    for place in (folder, cached("pypi"), None if folder else cached(f"distribution-{PYODIDE}")):
        if place and (wheel := wheel_in(place, wanted)):
            return wheel
    try:
        return _from_pypi(wanted)
    except HyperViewError as error:
        if "No matching distribution" not in str(error):
            raise
    if folder is None and (wheel := _from_distribution(wanted)):
        return wheel
    where = f"in {str(folder)!r}" if folder else "in Pyodide's distribution"
    raise HyperViewError(
        f"{wanted.name}{wanted.specifier} cannot run in a browser: there is no wheel of it for "
        f"{PLATFORM} or for pure Python, on PyPI or {where}"
    )


def wheel_in(folder: Path, wanted: Requirement) -> Path | None:
    """The newest that fits."""
    fitting = []
    for path in folder.glob("*.whl"):
        name, version, _, tags = parse_wheel_filename(path.name)
        runs = any(tag.platform in ("any", PLATFORM) for tag in tags)
        if runs and name == canonicalize_name(wanted.name) and version in wanted.specifier:
            fitting.append((version, path))
    return max(fitting)[1] if fitting else None


def _from_pypi(wanted: Requirement) -> Path:
    """pip checks the file against the index's hash."""
    print(f"Fetching {wanted.name}", file=sys.stderr)
    (folder := cached("pypi")).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        flags = ["--no-deps", "--only-binary=:all:", f"--platform={PLATFORM}", f"--dest={scratch}"]
        flags += [f"--python-version={PYTHON}", f"{wanted.name}{wanted.specifier}"]
        run(sys.executable, "-m", "pip", "download", *flags)
        wheel = next(Path(scratch).iterdir())
        return wheel.replace(folder / wheel.name)


def _from_distribution(wanted: Requirement) -> Path | None:
    """The list of its hashes comes with Pyodide, whose own hash is pinned."""
    listed = json.loads((pyodide() / "pyodide-lock.json").read_bytes())["packages"]
    entry = listed.get(canonicalize_name(wanted.name))
    if entry is None or entry["version"] not in wanted.specifier:
        return None
    url = f"{os.environ.get(MIRROR, DISTRIBUTION).rstrip('/')}/{entry['file_name']}"
    return download(url, entry["sha256"], cached(f"distribution-{PYODIDE}", entry["file_name"]))


def _requirements(wheel: Path) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as files:
        name = min((it for it in files.namelist() if it.endswith(".dist-info/METADATA")), key=len)
        metadata = message_from_bytes(files.read(name))
    return list(map(Requirement, metadata.get_all("Requires-Dist", [])))
