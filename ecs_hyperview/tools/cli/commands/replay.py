"""Play a recording again, and check that the game does the same."""

import argparse
from pathlib import Path

from ecs_hyperview.app.replay import read_replay
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.cli.commands.demo import play_demo
from ecs_hyperview.tools.cli.commands.run import run_script
from ecs_hyperview.tools.cli.options import add_play_flags


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("replay", type=Path, metavar="FILE", help="written by --save-replay, or by a crash")
    add("game", nargs="?", metavar="GAME.py", help="the script, if it was a game of your own")
    add("--no-window", action="store_true", help="play all of it, as fast as possible")
    add_play_flags(parser, replay=False)


def main(args: argparse.Namespace) -> int:
    replay = read_replay(args.replay)
    if args.no_window and args.steps is None:
        args.steps = replay.steps
    if args.game is not None:
        return run_script(args, args.game)
    if replay.kind == "demo":
        return play_demo(args, replay.name)
    if replay.kind == "script":
        advice = "name the script too: hyperview replay FILE GAME.py"
    else:
        advice = "repeat that command with --replay FILE"
    game = replay.name if replay.kind == "script" else f"hyperview {replay.kind}"
    raise HyperViewError(f"{str(args.replay)!r} was recorded from {game!r}; {advice}")
