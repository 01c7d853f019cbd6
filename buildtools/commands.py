"""Has setuptools put the kernel's extensions in a wheel, if they can be built."""

import os
import shutil
import sys
from pathlib import Path

from setuptools import Distribution
from setuptools.command.build_ext import build_ext

from buildtools.building import all_units, build_units, stale
from buildtools.layout import ROOT, BuildError, sources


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
