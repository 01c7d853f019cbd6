"""Sets up `.venv` and plays Asteroids, or runs `hyperview` with the arguments given."""

import sys

from environment import project, run

ONLINE_FLAGS = ("--host", "--join")

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments = ["demo", "asteroids", *arguments]
    online = arguments[0] == "relay" or any(it.startswith(ONLINE_FLAGS) for it in arguments)
    sys.exit(run(project("net" if online else ""), "-m", "ecs_hyperview", *arguments))
