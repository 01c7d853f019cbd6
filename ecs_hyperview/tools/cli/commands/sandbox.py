"""Throw your own pictures into a box, where they collide, break and can be picked."""

import argparse
import glob
import os

from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.demos import _sandbox
from ecs_hyperview.tools.cli.options import add_play_flags, play


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", metavar="IMAGE", help="pictures of any size")
    add_play_flags(parser)


def main(args: argparse.Namespace) -> int:
    images = [match for name in args.images for match in _expanded(name)]
    files = [find_file(image, kind="image") for image in images]
    return play(args, lambda seed: _sandbox.build(images, seed), name="sandbox", inputs=files)


def _expanded(name: str) -> list[str]:
    """The names that a pattern stands for. Windows' shells leave that to the program."""
    return [name] if os.path.exists(name) else sorted(glob.glob(name)) or [name]
