"""Measures one scene on one engine, in a process of its own, and prints the result as JSON.

python measure.py ENGINE SCENE COUNT WARM_UP STEPS
"""

import importlib
import json
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import layout


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(engine: str, scene: str, count: int, warm_up: int, steps: int) -> dict[str, float]:
    """A scene is a function `(count, pictures)` that returns its step.

    A step may return a dict of seconds: parts of its time to report, or `timed` to replace it.
    """
    build = getattr(importlib.import_module(f"engine_{engine}"), scene)
    with tempfile.TemporaryDirectory() as folder:
        pictures = layout.paint(Path(folder))
        before = peak_megabytes()
        step = build(count, pictures)
        samples = []
        for _ in range(warm_up + steps):
            start = time.process_time()
            parts = step()
            elapsed = time.process_time() - start
            samples.append({"timed": elapsed} | (parts if isinstance(parts, dict) else {}))
    del samples[:warm_up]
    result = {name: 1000 * statistics.median(s[name] for s in samples) for name in samples[0]}
    times = sorted(1000 * sample["timed"] for sample in samples)
    return result | {
        "p99": times[round(0.99 * (len(times) - 1))],
        "worst": times[-1],
        "peak": peak_megabytes(),
        "growth": peak_megabytes() - before,
    }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))))
