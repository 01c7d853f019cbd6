"""Sets up `.venv` and runs the tests. Any arguments go to pytest."""

import sys

from environment import ROOT, project, run

if __name__ == "__main__":
    arguments = sys.argv[1:] or ["--numprocesses=auto", "--maxprocesses=4"]
    sys.exit(run(project("test,net"), "-m", "pytest", *arguments, cwd=ROOT))
