"""Has setuptools put the kernel's extensions in a wheel, if they can be built."""

import os
import shutil
import sys
from pathlib import Path

from setuptools import Distribution, find_namespace_packages
from setuptools.command.build_ext import build_ext

from buildtools.building import all_units, build_units, stale
from buildtools.layout import ROOT, BuildError, sources

AT_THE_TOP = ("buildtools", "components", "demos", "systems")
"""These install inside the package. In a checkout, symlinks there stand for them."""


def packages() -> list[str]:
    """Every folder of source or of data."""
    found = ["ecs_hyperview"]
    for name in find_namespace_packages(ROOT / "ecs_hyperview"):
        found += [] if name.split(".")[0] in AT_THE_TOP else [f"ecs_hyperview.{name}"]
    for top in AT_THE_TOP:
        found.append(f"ecs_hyperview.{top}")
        found += [f"ecs_hyperview.{top}.{name}" for name in find_namespace_packages(ROOT / top)]
    return [name for name in found if "__pycache__" not in name]


class PlatformDistribution(Distribution):
    """Makes a wheel for one platform, though setuptools is told of no extension."""

    def has_ext_modules(self) -> bool:
        return True


class BuildKernel(build_ext):
    """Builds beside the source, which is all that an editable install needs, and copies."""

    def run(self) -> None:
        mode = os.environ.get(sources.MODE)
        units = [] if mode == "uncompiled" else all_units()
        try:
            build_units(stale(units, "optimized"), "optimized")
        except BuildError as error:
            if mode == "compiled":
                raise
            print(f"warning: the kernel will run uncompiled, because {error}", file=sys.stderr)
        if self.editable_mode:
            return
        for unit in all_units():
            folder = Path(self.build_lib, unit.relative_to(ROOT))
            for old in folder.glob(f"_{unit.name}-*"):
                old.unlink()
            if unit in units and (extension := sources.find_extension(unit, "optimized")):
                folder.mkdir(parents=True, exist_ok=True)
                shutil.copy(extension, folder)
