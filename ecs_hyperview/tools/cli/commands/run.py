"""Run a game's script, with the flags that every demo takes."""

import argparse
import random

from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.replay import Replay, label
from ecs_hyperview.tools.cli.options import add_play_flags, launch_game
from ecs_hyperview.tools.script import Script

SEED_BITS = 31


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME.py", help="a script that calls scene.run()")
    add_play_flags(parser)


def main(args: argparse.Namespace) -> int:
    return run_script(args, args.game)


def run_script(args: argparse.Namespace, name: str) -> int:
    script = Script(name)
    seed = random.SystemRandom().getrandbits(SEED_BITS) if args.seed is None else args.seed
    launch = Launch(recording=Replay(name=label(script.path.name), seed=seed), first_seed=args.seed)
    return launch_game(args, launch, script.start, inputs=[script.path])
