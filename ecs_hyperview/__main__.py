"""`python -m ecs_hyperview` is the `hyperview` command."""

from ecs_hyperview.tools.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
