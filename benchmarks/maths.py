"""Times hv.math beside Python's math and numpy: `python benchmarks/maths.py`."""

import math
import time
import timeit
from typing import Any

import numpy as np

import ecs_hyperview as hv

NAMES = ("sin", "cos", "tan", "atan2", "exp", "log", "pow", "hypot")
SIZES = (10, 10_000)


def nanoseconds(function: Any, arguments: list[Any], calls: int) -> float:
    statement, names = (
        "f(x, y)" if arguments[1:] else "f(x)",
        dict(zip("xy", arguments, strict=False)),
    )
    timer = timeit.Timer(statement, timer=time.process_time, globals={"f": function, **names})
    return min(timer.repeat(7, calls)) / calls * 1e9


def main() -> None:
    chance = np.random.default_rng(0)
    print(
        "| ns for each number | One | `math` | 10 | numpy | 10,000 | numpy |\n" + "|---" * 7 + "|"
    )
    for name in NAMES:
        ours, count = getattr(hv.math, name), 2 if name in ("atan2", "pow", "hypot") else 1
        row = [nanoseconds(f, [2.3, 1.7][:count], 50_000) for f in (ours, getattr(math, name))]
        for size in SIZES:
            least = 0 if name in ("log", "pow") else -9
            arrays = [chance.uniform(least, 9, size), chance.uniform(-3, 3, size)][:count]
            calls = 20_000 // size + 8
            row += [nanoseconds(f, arrays, calls) / size for f in (ours, getattr(np, name))]
        print(f"| `{name}` |", " | ".join(f"{value:.0f}" for value in row), "|")


if __name__ == "__main__":
    main()
