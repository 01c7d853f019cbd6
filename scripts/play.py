"""Sets up `.venv` and plays Asteroids, or runs `hyperview` with the arguments given."""

import sys

from environment import project, run

ONLINE_FLAGS = ("--host", "--join")


def extra_for(arguments: list[str]) -> str:
    """The libraries that only some commands need are installed when one first does."""
    if arguments[:2] in (["export", "web"], ["export", "desktop"]):
        return "web" if arguments[1] == "web" else "desktop,net"
    online = arguments[0] == "relay" or arguments[:2] == ["demo", "versus"]
    online = online or any(it.startswith(ONLINE_FLAGS) for it in arguments)
    return "net" if online else ""


if __name__ == "__main__":
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments = ["demo", "asteroids", *arguments]
    sys.exit(run(project(extra_for(arguments)), "-m", "ecs_hyperview", *arguments))
