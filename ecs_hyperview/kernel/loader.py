"""Puts a unit's extension in the place of its source."""

import os
import sys
import warnings
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from ecs_hyperview.kernel import sources

UNCOMPILED = "uncompiled"

loaded: dict[str, str] = {}
"""How each unit that has been imported runs: optimized, quick, checked or uncompiled."""

_USUAL = ("optimized", "quick")
_WANTED = {"": _USUAL, "compiled": _USUAL, "checked": ("checked",), UNCOMPILED: ()}


def load_unit(package: str) -> None:
    """Makes every module of a unit resolve to its extension, if one matches the source."""
    unit = Path(sys.modules[package].__path__[0])
    mode = os.environ.get(sources.MODE, "")
    if mode not in _WANTED:
        raise ImportError(f"{sources.MODE} is {mode!r}; it may be compiled, uncompiled or checked")
    problem = "has not been compiled from this source"
    for build in _WANTED[mode]:
        if path := sources.find_extension(unit, build):
            try:
                _install(package, unit, path)
            except ImportError as error:
                problem = f"could not be loaded ({error})"
            else:
                loaded[unit.name] = build
                return
    if mode == "checked":
        raise ImportError(f"the checked kernel {problem}; run scripts/build_kernel.py --checked")
    if mode == "compiled":
        raise ImportError(f"the kernel of ecs_hyperview {problem}. {fix()}")
    if mode != UNCOMPILED and UNCOMPILED not in loaded.values():
        message = f"the kernel of ecs_hyperview {problem}, so it runs much slower. {fix()}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    loaded[unit.name] = UNCOMPILED


def fix() -> str:
    """What to do about an uncompiled kernel."""
    script = sources.KERNEL.parents[1] / "scripts" / "build_kernel.py"
    if script.is_file():
        return f"To compile it, run: {sys.executable} {script}"
    return (
        "To compile it, install Python's headers (python3-dev on Debian and Ubuntu), then install "
        "ecs_hyperview again with pip's --force-reinstall --no-cache-dir."
    )


def _install(package: str, unit: Path, path: Path) -> None:
    spec = spec_from_file_location(f"{package}._{unit.name}", path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} is no extension")
    extension = module_from_spec(spec)
    spec.loader.exec_module(extension)
    sys.modules[spec.name] = extension
    for source in sources.files(unit):
        sys.modules[f"{package}.{sources.module_name(source, unit)}"] = extension
        if source.parent == unit:
            setattr(sys.modules[package], source.stem, extension)
