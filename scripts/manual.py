"""Builds the manual's site in build/manual. With `serve`, shows it at http://localhost:8000.

The site is made from the source's text, so only the `docs` extra is installed, in `.venv-docs`,
and the package is not. A broken link or anchor fails the build. The gallery plays each demo that
has been exported first: `hyperview export web NAME --out build/play/NAME`.
"""

import sys
import tomllib

from environment import ROOT, prepare, run
from manual_pages import gather

if __name__ == "__main__":
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    python = prepare(".venv-docs", *project["optional-dependencies"]["docs"])
    gather(ROOT / "build" / "manual-pages")
    arguments = sys.argv[1:] or ["build", "--clean", "--strict"]
    sys.exit(run(python, "-m", "zensical", *arguments, cwd=ROOT))
