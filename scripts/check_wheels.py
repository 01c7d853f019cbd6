"""Checks that every dependency installs from a wheel on each system that players have.

    python scripts/check_wheels.py [PYTHON_VERSION ...]

`pip download --platform` judges environment markers by the machine that it runs on. So this follows
the requirements itself, with each system's markers, and asks pip for one level at a time.
The few that are known to have no wheel somewhere are named, with what it takes to build them.
"""

import email
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.14")
"""The oldest and the newest that the package supports."""


class Target(NamedTuple):
    sys_platform: str
    system: str
    machine: str
    tags: tuple[str, ...]


def linux(machine: str) -> Target:
    """With glibc 2.28, as in Debian 10. pip does not work out the older tags by itself."""
    tags = [f"manylinux_2_{minor}_{machine}" for minor in range(28, 16, -1)]
    return Target("linux", "Linux", machine, (*tags, f"manylinux2014_{machine}"))


TARGETS = (
    Target("win32", "Windows", "AMD64", ("win_amd64",)),
    Target("win32", "Windows", "ARM64", ("win_arm64",)),
    Target("darwin", "Darwin", "x86_64", ("macosx_12_0_x86_64",)),
    Target("darwin", "Darwin", "arm64", ("macosx_12_0_arm64",)),
    linux("x86_64"),
    linux("aarch64"),
)


BUILT = {("Windows", "ARM64"): {"uharfbuzz": "Visual Studio's C++ build tools"}}
"""By system and machine, what pip must build from source, and what that needs."""


def needed(lines: Iterable[str], target: Target, python: str) -> dict[str, str]:
    """The requirements that apply on a system, without their markers, by name."""
    markers = {
        "sys_platform": target.sys_platform,
        "platform_system": target.system,
        "platform_machine": target.machine,
        "os_name": "nt" if target.system == "Windows" else "posix",
        "python_version": python,
        "python_full_version": f"{python}.0",
        "extra": "",
    }
    wanted = [r for r in map(Requirement, lines) if not r.marker or r.marker.evaluate(markers)]
    return {canonicalize_name(r.name): f"{r.name}{r.specifier}" for r in wanted}


def requirements_of(wheel: Path) -> list[str]:
    with zipfile.ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        return email.message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])


def download(lines: list[str], target: Target, python: str) -> set[str]:
    """Returns the names of all that was needed. Raises LookupError for one with no wheel."""
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-deps", "--only-binary=:all:", f"--python-version={python}"]
    pip += [f"--platform={tag}" for tag in target.tags]
    found: set[str] = set()
    while level := [r for name, r in needed(lines, target, python).items() if name not in found]:
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([*pip, "--dest", folder, *level], capture_output=True, text=True)
            if done.returncode:
                raise LookupError(done.stderr.strip().splitlines()[-1])
            wheels = list(Path(folder).glob("*.whl"))
            found.update(parse_wheel_filename(wheel.name)[0] for wheel in wheels)
            lines = [line for wheel in wheels for line in requirements_of(wheel)]
    return found


def main(pythons: Iterable[str]) -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    status = 0
    for python in pythons:
        for target in TARGETS:
            try:
                built = BUILT.get((target.system, target.machine), {})
                lines = [it for it in project["dependencies"] if Requirement(it).name not in built]
                found = download(lines, target, python)
                verdict = f"{len(found)} wheels" + ("" if "pyb2d3" in found else ", without Box2D")
                verdict += "".join(f"; {name} needs {tools}" for name, tools in built.items())
            except LookupError as error:
                status, verdict = 1, str(error)
            print(f"{target.system} {target.machine}, Python {python}: {verdict}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or PYTHONS))
