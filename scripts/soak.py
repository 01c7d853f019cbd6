"""Plays demos for an hour of game time each, and fails if one keeps growing.

python scripts/soak.py [--minutes N] [DEMO ...]
"""

import argparse
import gc
import importlib
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

from ecs_hyperview import demos
from ecs_hyperview.tools.cli.commands.demo import list_demos

SAMPLES = 12
SPARE_BLOCKS = 5_000
"""Python allocations by which the last third of a run may exceed the first two, at their most."""
SPARE_MEGABYTES = 10


def soak(name: str, minutes: float) -> bool:
    demo = importlib.import_module(f"{demos.__name__}.{name}")
    stack = demo.build().stack
    if hasattr(demo, "pilot"):
        stack.use(demo.pilot)
    blocks, peaks = [], []
    for _ in range(SAMPLES):
        stack.step(int(minutes * 3600 / SAMPLES))
        stack.top.screenshot()
        stack.top.input.tap("enter")  # A game that is over starts again.
        gc.collect()
        blocks.append(sys.getallocatedblocks())
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peaks.append(peak / (2**20 if sys.platform == "darwin" else 2**10))
    early = 2 * SAMPLES // 3
    more_blocks, more_memory = max(blocks[early:]) - max(blocks[:early]), peaks[-1] - peaks[early]
    flat = more_blocks <= SPARE_BLOCKS and more_memory <= SPARE_MEGABYTES
    growth = f"{more_blocks:+} allocations, {more_memory:+.1f} MB in the last third"
    print(f"{name}: {'flat' if flat else 'GROWS'} ({growth}; {blocks})", flush=True)
    return flat


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=list(list_demos()))
    parser.add_argument("--minutes", type=float, default=60)
    args = parser.parse_args()
    # A process each, so that one demo's peak does not hide another's.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        flat = list(pool.map(soak, args.names, [args.minutes] * len(args.names)))
    return 0 if all(flat) else 1


if __name__ == "__main__":
    sys.exit(main())
