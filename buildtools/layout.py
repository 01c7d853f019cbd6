"""Where the kernel is, and what it says of its own source."""

from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

__all__ = ["KERNEL", "PACKAGE", "ROOT", "BuildError", "sources"]

ROOT = Path(__file__).resolve().parents[1]
# Installed, this package is inside ecs_hyperview, where it builds the kernel for a browser.
KERNEL = ROOT / "kernel" if (ROOT / "kernel").is_dir() else ROOT / "ecs_hyperview" / "kernel"
PACKAGE = "ecs_hyperview.kernel"

if TYPE_CHECKING:
    from ecs_hyperview.kernel import sources
else:
    # By its path, since importing the package would need all of its dependencies.
    _spec = spec_from_file_location("sources", KERNEL / "sources.py")
    sources = module_from_spec(_spec)
    _spec.loader.exec_module(sources)


class BuildError(Exception):
    """The kernel could not be built, for the reason given."""
