"""Steps scenes on one engine, in a process of its own, a burst at a time.

Each line of input is `[scene, size, warm_up, steps]` in JSON, and is answered with a line of JSON.
"""

import cProfile
import importlib
import json
import pstats
import resource
import sys
import time
import traceback
from contextlib import redirect_stdout

import catalogue
import layout
from catalogue import Trial
from engines import ENGINES


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def sample(trial: Trial, profile: cProfile.Profile | None = None) -> dict[str, float]:
    """The CPU milliseconds of one step, and of the parts that it reports."""
    if trial.before:
        trial.before()
    start = time.process_time()
    parts = profile.runcall(trial.step) if profile else trial.step()
    seconds = {"time": time.process_time() - start} | (parts if isinstance(parts, dict) else {})
    return {name: 1000 * value for name, value in seconds.items()}


def serve(engine: str, profile: cProfile.Profile | None) -> None:
    scenes, _ = catalogue.load()
    importlib.import_module(ENGINES[engine][1])
    layout.pictures()
    empty = peak_megabytes()
    trials: dict[str, Trial] = {}

    def burst(name: str, size: int, warm_up: int, steps: int) -> object:
        if name not in trials:
            built = scenes[name].builders[engine](size)
            trials[name] = built if isinstance(built, Trial) else Trial(built)
            for _ in range(warm_up):
                sample(trials[name])
        trial = trials[name]
        if warm_up:
            sample(trial)  # Other processes have had the caches since the last burst.
        samples = [sample(trial, profile) for _ in range(steps)]
        memory = {"peak MB": peak_megabytes(), "growth MB": peak_megabytes() - empty}
        return {"samples": samples, "figures": memory | (trial.figures() if trial.figures else {})}

    for line in sys.stdin:
        try:
            with redirect_stdout(sys.stderr):
                answer = burst(*json.loads(line))
        except Exception:
            traceback.print_exc()
            answer = None
        print(json.dumps(answer), flush=True)
    if profile and profile.getstats():
        print(f"Profile of {', '.join(trials)}", file=sys.stderr)
        pstats.Stats(profile, stream=sys.stderr).sort_stats("cumulative").print_stats(45)


if __name__ == "__main__":
    serve(sys.argv[1], cProfile.Profile() if "--profile" in sys.argv else None)
