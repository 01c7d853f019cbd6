"""The `hyperview` command: runs a subcommand, and reports a user's mistake in one line."""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

from ecs_hyperview.backends.console import escape_unprintable
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.cli import commands

MISTAKE_STATUS = 2
INTERRUPTED_STATUS = 130


class OneLineParser(argparse.ArgumentParser):
    """Reports a bad argument like any other mistake, without the usage block."""

    def error(self, message: str) -> NoReturn:
        raise HyperViewError(f"{message} (see `{self.prog} --help`)")


def make_parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    """Builds the parser, importing only the command that `arguments` name, if they name one."""
    parser = OneLineParser(prog="hyperview", description="Play, test and replay 2D games.")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    names = sorted(module.name for module in pkgutil.iter_modules(commands.__path__))
    for name in [arguments[0]] if arguments and arguments[0] in names else names:
        command = importlib.import_module(f"{commands.__name__}.{name}")
        summary = (command.__doc__ or "").strip().partition("\n")[0]
        command_parser = choices.add_parser(name, help=summary, description=summary)
        command_parser.set_defaults(command_main=command.main)
        command.configure(command_parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command and returns its exit status."""
    escape_unprintable()
    arguments = sys.argv[1:] if argv is None else list(argv)
    try:
        parser = make_parser(arguments)
        args = parser.parse_args(arguments)
        if "command_main" not in args:
            parser.print_help()
            return 0
        return int(args.command_main(args))
    except HyperViewError as mistake:
        print("hyperview:", " ".join(str(mistake).splitlines()), file=sys.stderr)
        return MISTAKE_STATUS
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
