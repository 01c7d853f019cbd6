"""Builds the units whose source has changed."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from . import compilers
from .joining import join
from .layout import KERNEL, PACKAGE, BuildError, sources

# cdivision stays off: with it 1 / 2 is 0, and an int divided by zero kills the process.
_DIRECTIVES = "language_level=3,infer_types=True,auto_pickle=False,binding=False"
_DIRECTIVES += ",embedsignature=True,embedsignature.format=clinic"
_UNCHECKED = "wraparound=True,boundscheck=False,initializedcheck=False"
# Here a view is a memoryview, and a negative index must raise, since a pointer would not wrap.
_CHECKED = "wraparound=False,boundscheck=True,initializedcheck=True,nonecheck=True"


def stale(units: Sequence[Path], build: str) -> list[Path]:
    """The units that lack an extension of this build. An optimized one will do for a quick one."""
    builds = ("optimized", build) if build == "quick" else (build,)
    return [u for u in units if not any(sources.find_extension(u, each) for each in builds)]


def all_units() -> list[Path]:
    return [KERNEL / name for name in sources.units(KERNEL)]


def build_units(units: Sequence[Path], build: str, keep: Path | None = None) -> list[Path]:
    """Builds units side by side, and returns their extensions. `keep` gets the generated files."""
    if not units:
        return []
    compiler = compilers.choose()
    if not find_spec("Cython"):
        raise BuildError(f"Cython is missing; run: {sys.executable} -m pip install cython")
    # The largest takes longer than the rest together, so it must not wait for them.
    units = sorted(units, key=lambda unit: -len(sources.files(unit)))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda unit: _build(unit, build, compiler, keep), units))


def boxed_locals(c_file: Path) -> dict[str, list[str]]:
    """The locals that stayed Python objects, by function: the usual cause of a slow loop."""
    found: dict[str, list[str]] = {}
    function = ""
    for line in c_file.read_text("utf-8").splitlines():
        if start := re.match(r"static .*__pyx_p?f_\w*?kernel_(\w+)\(.*\{$", line):
            function = start[1]
        elif line.startswith("}"):
            function = ""
        elif function and (local := re.match(r"  PyObject \*__pyx_v_(\w+) =", line)):
            found.setdefault(function, []).append(local[1])
    return found


def _build(unit: Path, build: str, compiler: compilers.Compiler, keep: Path | None) -> Path:
    name = sources.extension_name(unit, build)
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep / unit.name if keep else Path(scratch)
        main = join(unit, folder, build == "checked")
        cythonize(main, f"{PACKAGE}.{unit.name}.{main.stem}", build == "checked", bool(keep))
        compiler(main.with_suffix(".c"), folder / name, build == "optimized")
        if name != sources.extension_name(unit, build):
            raise BuildError(f"{unit} changed while it was being built")
        for old in unit.glob(f"_{unit.name}-*-{name.split('-', 2)[2]}"):
            _remove(old)
        if cache := os.environ.get(sources.CACHE):
            _publish(folder / name, Path(cache))
        return _publish(folder / name, unit)


def cythonize(main: Path, module: str, checked: bool, annotate: bool) -> None:
    command = [sys.executable, "-m", "cython", main.name, "--module-name", module]
    command += ["-X", f"{_DIRECTIVES},{_CHECKED if checked else _UNCHECKED}"]
    command += ["--annotate"] * annotate
    done = subprocess.run(
        command, cwd=main.parent, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise BuildError(f"Cython failed on {module}:\n{done.stdout}{done.stderr}")


def _publish(extension: Path, folder: Path) -> Path:
    """Copies an extension so that no reader ever sees half of it."""
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{extension.name}.{os.getpid()}"
    shutil.copy(extension, partial)
    return partial.replace(folder / extension.name)


def _remove(extension: Path) -> None:
    # Windows will not remove what a running game has loaded. Its name keeps it from further use.
    with contextlib.suppress(OSError):
        extension.unlink()
