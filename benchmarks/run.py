"""Runs ecs_hyperview beside its peers on the same scenes, and prints the tables.

python benchmarks/run.py [--tiny] [--bursts N] [WORD ...]
"""

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "scripts"))
from environment import prepare, project  # noqa: E402

PEERS = ("arcade>=3.3,<3.4", "pyb2d3>=0.11,<0.12", "numpy")
ENGINES = {"hyperview": "ecs_hyperview", "arcade": "arcade", "pymunk": "pymunk", "box2d": "Box2D"}


class Scene(NamedTuple):
    title: str
    function: str
    size: int
    peers: tuple[str, ...] = ()
    warm_up: int = 60
    burst: int = 10
    """How many steps are measured at a turn."""


class Target(NamedTuple):
    """Holds if `top / bottom` is at least, or at most, `bound`. Each is (scene, engine)."""

    title: str
    top: tuple[str, str]
    bottom: tuple[str, str]
    bound: float
    at_least: bool = False
    figure: str = "timed"


ALL_PEERS = ("arcade", "pymunk", "box2d")
SCENES = {
    "field-200": Scene("Field, 200", "field", 200, ALL_PEERS),
    "field-1k": Scene("Field, 1,000", "field", 1000, ALL_PEERS),
    "field-5k": Scene("Field, 5,000", "field", 5000, ALL_PEERS),
    "field-50k": Scene("Field, 50,000", "field", 50_000, ("pymunk", "box2d"), burst=4),
    "churn": Scene("Field, 5,000, 20 spawns and despawns a step", "churn", 5000),
    "spinning": Scene("Field, 5,000, every rock spinning", "spinning", 5000),
    "bystanders": Scene("Field, 1,000, among 20,000 still Gobs", "bystanders", 1000),
    "walls": Scene("Field, 1,000, with 10,000 far walls", "walls", 1000),
    "outliers": Scene("Field, 5,000, a huge wall and a piercing bullet", "piercing", 5000),
    "outliers-bounce": Scene("Field, 5,000, a huge wall and a bouncing bullet", "ricochet", 5000),
    "sprites": Scene("5,000 turning sprites, update and draw", "sprites", 5000, ("arcade",), 5, 3),
    "sprites-default": Scene(
        "The same, arcade with its default antialiasing",
        "sprites_antialiased",
        5000,
        ("arcade",),
        5,
        3,
    ),
    "pile": Scene("Pile of 1,000 rigid boxes, awake", "pile", 1000, ("box2d",), 150),
    "bullets": Scene("2,000 sensor bullets among 200 targets", "bullets", 2000),
    "followers": Scene("2,000 spline followers", "followers", 2000),
    "break-up": Scene("Worst step while 20 rocks break up", "break_up", 20, (), 1, 1),
    "snapshot": Scene("Snapshot of the field, 5,000", "snapshot", 5000, (), 2, 1),
    "trace-128": Scene("Tracing a 128 px image", "trace", 128, (), 2, 3),
    "trace-2048": Scene("Tracing a 2,048 px image", "trace", 2048, (), 1, 1),
    "import": Scene("Import", "start_up", 1, ("arcade",), 1, 1),
}


def faster(scene: str, bound: float) -> Target:
    title = f"{SCENES[scene].title}: times as fast as arcade"
    return Target(title, (scene, "arcade"), (scene, "hyperview"), bound, at_least=True)


def against(scene: str, base: str, bound: float, figure: str = "timed") -> Target:
    what = "time" if figure == "timed" else "memory growth"
    title = f"{SCENES[scene].title}: {what} against {SCENES[base].title.lower()}"
    return Target(title, (scene, "hyperview"), (base, "hyperview"), bound, figure=figure)


TARGETS = [
    faster("field-200", 1),
    faster("field-1k", 3),
    faster("field-5k", 4),
    against("field-50k", "field-5k", 13),
    against("field-50k", "field-5k", 13, "growth"),
    against("churn", "field-5k", 1.5),
    against("spinning", "field-5k", 1.5),
    against("bystanders", "field-1k", 1.2),
    against("walls", "field-1k", 4),
    against("outliers", "field-5k", 1.3),
    against("outliers-bounce", "field-5k", 1.3),
    faster("sprites", 2),
    faster("sprites-default", 2),
    Target("Pile of 1,000: time against bare Box2D", ("pile", "hyperview"), ("pile", "box2d"), 2),
]

Results = dict[tuple[str, str], dict[str, float]]
Turns = dict[tuple[str, str], list[float]]
"""The median step of each burst."""


def measure(scenes: dict[str, Scene], bursts: int) -> tuple[Results, Turns]:
    """Steps all the scenes in turn, a burst each, so that a slow spell falls on all alike."""
    ours, peers = project(), prepare(".venv-peers", *PEERS)
    samples: dict[tuple[str, str], list[dict[str, float]]] = {}
    results: Results = {}
    turns: Turns = {}
    with ExitStack() as stack:
        workers = {}
        for burst in range(bursts):
            print(f"burst {burst + 1} of {bursts}", file=sys.stderr, flush=True)
            for name, scene in scenes.items():
                for engine in ("hyperview", *scene.peers):
                    key = name, engine
                    if key not in workers:
                        python = ours if engine == "hyperview" else peers
                        workers[key] = stack.enter_context(start(python, engine, scene))
                    answer = ask(workers[key], scene.burst)
                    samples.setdefault(key, []).extend(answer["samples"])
                    turns.setdefault(key, []).append(
                        statistics.median(s["timed"] for s in answer["samples"])
                    )
                    results[key] = answer["memory"]
    for key, some in samples.items():
        results[key] |= {n: 1000 * statistics.median(s[n] for s in some) for n in some[0]}
        results[key]["p99"] = 1000 * sorted(s["timed"] for s in some)[int(0.99 * len(some))]
    return results, turns


def start(python: str, engine: str, scene: Scene) -> subprocess.Popen[str]:
    arguments = map(str, [HERE / "measure.py", engine, scene.function, scene.size, scene.warm_up])
    pipe = subprocess.PIPE
    return subprocess.Popen([python, *arguments], stdin=pipe, stdout=pipe, text=True)


def ask(worker: subprocess.Popen[str], steps: int) -> Any:
    assert worker.stdin and worker.stdout  # noqa: PT018
    print(steps, file=worker.stdin, flush=True)
    if line := worker.stdout.readline():
        return json.loads(line)
    sys.exit(f"a benchmark failed: {worker.args!r}")


def report(results: Results, turns: Turns, judge: bool) -> None:
    print(f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Scene | Engine | Median ms | 99th percentile ms | Peak MB |\n|---|---|--:|--:|--:|")
    for (name, engine), result in results.items():
        title = SCENES[name].title if engine == "hyperview" else ""
        median = f"{result['timed']:.2f}"
        if "python" in result:
            median += f" (Python {result['python']:.1f}, rasteriser {result['rasteriser']:.1f})"
        cells = [title, ENGINES[engine], median, f"{result['p99']:.2f}", f"{result['peak']:.0f}"]
        print(f"| {' | '.join(cells)} |")
    print("\n| Ratio | Measured | Target | |\n|---|--:|--:|---|")
    for target in TARGETS:
        if target.top in results and target.bottom in results:
            tops, bottoms = (
                turns[side] if target.figure == "timed" else [results[side][target.figure]]
                for side in (target.top, target.bottom)
            )
            ratio = statistics.median(t / max(b, 1e-9) for t, b in zip(tops, bottoms, strict=True))
            met = ratio >= target.bound if target.at_least else ratio <= target.bound
            bound = f"{'at least' if target.at_least else 'at most'} {target.bound:g}"
            verdict = ("met" if met else "**missed**") if judge else "too small to judge"
            print(f"| {target.title} | {ratio:.2f} | {bound} | {verdict} |")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", help=f"run only scenes named so: {', '.join(SCENES)}")
    parser.add_argument("--bursts", type=int, default=20, help="turns that each scene takes")
    parser.add_argument("--tiny", action="store_true", help="only check that everything runs")
    args = parser.parse_args()
    scenes = {n: s for n, s in SCENES.items() if any(word in n for word in args.words or [""])}
    if args.tiny:
        scenes = {
            n: s._replace(size=min(s.size, 30), warm_up=1, burst=1) for n, s in scenes.items()
        }
    report(*measure(scenes, 1 if args.tiny else args.bursts), judge=not args.tiny)


if __name__ == "__main__":
    main()
