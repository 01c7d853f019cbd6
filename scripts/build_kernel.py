"""Compiles the units of the kernel whose source has changed."""

import argparse
import subprocess
import sys
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from buildtools.building import all_units, boxed_locals, build_units, stale
from buildtools.compilers import has_headers, missing_packages
from buildtools.layout import ROOT, BuildError

KEPT = ROOT / "build" / "kernel"


def install_tools() -> None:
    wanted = [] if find_spec("Cython") else ["cython"]
    wanted += [] if find_spec("ziglang") else missing_packages()
    if wanted and has_headers():
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.call([*pip, "install", *wanted])
        invalidate_caches()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [unit.name for unit in all_units()]
    parser.add_argument("units", nargs="*", help=f"any of {', '.join(names)}; by default all")
    builds = parser.add_mutually_exclusive_group()
    for build, purpose in (
        ("quick", "do not optimize, which builds sooner and computes the same"),
        ("checked", "check bounds; run the result with HYPERVIEW_KERNEL=checked"),
    ):
        builds.add_argument(
            f"--{build}", dest="build", action="store_const", const=build, help=purpose
        )
    parser.add_argument(
        "--annotate", action="store_true", help="keep the C, and Cython's report, in build/kernel"
    )
    parser.add_argument(
        "--install", action="store_true", help="first pip-install Cython, and zig if it is needed"
    )
    options = parser.parse_args()
    if unknown := set(options.units) - set(names):
        parser.error(f"there is no unit called {min(unknown)}")
    build = options.build or "optimized"
    units = [unit for unit in all_units() if unit.name in (options.units or names)]
    if units := units if options.annotate else stale(units, build):
        print(f"Compiling the kernel: {', '.join(u.name for u in units)}", file=sys.stderr)
        if options.install:
            install_tools()
    try:
        build_units(units, build, KEPT if options.annotate else None)
    except BuildError as error:
        sys.exit(str(error))
    for unit in units if options.annotate else ():
        for function, boxed in boxed_locals(KEPT / unit.name / f"_{unit.name}.c").items():
            print(f"{function} has Python objects: {', '.join(boxed)}")


if __name__ == "__main__":
    main()
