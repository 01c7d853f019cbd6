"""Throw your own pictures into a box, where they collide, break and can be picked."""

import argparse

from ecs_hyperview.demos import _sandbox
from ecs_hyperview.play.command import add_play_flags, play


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", metavar="IMAGE", help="pictures of any size")
    add_play_flags(parser)


def main(args: argparse.Namespace) -> int:
    return play(args, lambda seed: _sandbox.build(args.images, seed), name="sandbox")
