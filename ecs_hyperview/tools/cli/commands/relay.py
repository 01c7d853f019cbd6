"""Serve many online games, for players who cannot reach each other."""

import argparse
import time
from contextlib import closing, suppress

from ecs_hyperview.backends import backend
from ecs_hyperview.systems.net import Relay

DEFAULT_ADDRESS = "127.0.0.1:7473"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--address",
        default=DEFAULT_ADDRESS,
        help=f"HOST:PORT to listen at (default {DEFAULT_ADDRESS}, which only this machine reaches)",
    )


def main(args: argparse.Namespace) -> int:
    with suppress(ImportError, ValueError, OSError):
        import resource  # Each player is an open file, and the usual limit is 1,024.

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with closing(backend().network().serve(args.address, Relay())) as server:
        print(f"Relay: {server.url}", flush=True)
        while True:
            time.sleep(3600)
