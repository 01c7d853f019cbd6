"""Find what would stop a game from being saved, rewound or played online."""

import argparse
from pathlib import Path

from ecs_hyperview.app.replay import read_replay
from ecs_hyperview.tools.check import DEFAULT_STEPS, check
from ecs_hyperview.tools.cli.options import step_count
from ecs_hyperview.tools.script import Script

FAULT_STATUS = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME.py", help="a script that calls scene.run()")
    add("--steps", type=step_count, metavar="N", help=f"play N steps, and not {DEFAULT_STEPS}")
    add("--replay", type=Path, metavar="FILE", help="play this recording's input, to its end")


def main(args: argparse.Namespace) -> int:
    script = Script(args.game)
    findings, summary = check(script, args.steps, args.replay and read_replay(args.replay))
    for finding in findings:
        print(finding)
    print(summary)
    return FAULT_STATUS if findings else 0
