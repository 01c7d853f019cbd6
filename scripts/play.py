"""Sets up `.venv` and plays Asteroids, or runs `hyperview` with the arguments given."""

import sys

from environment import project, run

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments = ["demo", "asteroids", *arguments]
    sys.exit(run(project(), "-m", "ecs_hyperview", *arguments))
