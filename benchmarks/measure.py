"""Steps one scene on one engine, in a process of its own, a burst at a time.

    python measure.py ENGINE SCENE SIZE WARM_UP

Each line of input asks for that many more steps, and is answered with a line of JSON.
"""

import importlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import layout


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def sample(step: Callable[[], object]) -> dict[str, float]:
    """CPU seconds. A step may return a dict of them: parts to report, or `timed` in its place."""
    start = time.process_time()
    parts = step()
    elapsed = time.process_time() - start
    return {"timed": elapsed} | (parts if isinstance(parts, dict) else {})


def import_seconds(package: str) -> dict[str, float]:
    """Imports a package in a fresh process that may cache its bytecode."""
    program = f"from time import process_time as t; s = t(); import {package}; print(t() - s)"
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return {"timed": float(subprocess.check_output([sys.executable, "-c", program], env=env))}


def serve(engine: str, scene: str, size: int, warm_up: int) -> None:
    """A scene is a function `(size, pictures)` that returns its step."""
    build = getattr(importlib.import_module(f"engine_{engine}"), scene)
    with tempfile.TemporaryDirectory() as folder:
        pictures = layout.paint(Path(folder))
        before = peak_megabytes()
        step = build(size, pictures)
        for _ in range(warm_up):
            step()
        for line in sys.stdin:
            # Other processes have had the caches since the last burst, so one step is not counted.
            samples = [sample(step) for _ in range(int(line) + 1)][1:]
            memory = {"peak": peak_megabytes(), "growth": peak_megabytes() - before}
            print(json.dumps({"samples": samples, "memory": memory}), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
