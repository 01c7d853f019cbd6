"""Times every step in which the pilot wins Emberdeep: `python benchmarks/game.py [MOST_STEPS]`."""

import argparse
import gc
import time

import numpy as np

import ecs_hyperview as hv
from ecs_hyperview.demos import emberdeep

PLAYS, BUILDS, FIRST = "Play", "Building a cave or a screen", "The first step there"


def measure(most: int) -> dict[str, list[float]]:
    """The CPU milliseconds of each step, by its kind."""
    stack = emberdeep.build(1).stack
    stack.use(emberdeep.pilot)
    gc.collect()
    gc.freeze()  # As a window's loop does.
    times: dict[str, list[float]] = {PLAYS: [], BUILDS: [], FIRST: []}
    for _ in range(most):
        kind, start = PLAYS if stack.top.steps else FIRST, time.process_time()
        stack.step()
        times[kind if stack.top.steps else BUILDS].append(1000 * (time.process_time() - start))
        if hv.ui.find(stack.top, "again"):
            break
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("most_steps", nargs="?", type=int, default=36_000)
    kinds = measure(parser.parse_args().most_steps)
    print("| Steps | Count | Median ms | 99th percentile ms | Slowest ms |\n|---|--:|--:|--:|--:|")
    for name, times in kinds.items():
        if times:
            cells = " | ".join(f"{ms:.1f}" for ms in np.percentile(times, (50, 99, 100)))
            print(f"| {name} | {len(times):,} | {cells} |")


if __name__ == "__main__":
    main()
