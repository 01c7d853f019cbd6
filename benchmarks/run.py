"""Runs ecs_hyperview beside its peers on the same scenes, and prints the tables.

python benchmarks/run.py [OPTIONS] [SCENE ...]
"""

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import catalogue
from catalogue import Benchmark, Target
from report import Result, Results, print_results, print_targets

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "scripts"))
from environment import prepare, project  # noqa: E402

PEERS = ("arcade>=3.3,<3.4", "pyb2d3>=0.11,<0.12", "numpy", "esper", "pygame-ce", "scipy", "tcod")
TINY_SIZE = 30

Run = tuple[str, str]
"""A scene and an engine."""


def choose(scenes: dict[str, Benchmark], targets: list[Target], words: list[str]) -> list[Run]:
    """The scenes with these names, or with them in their names, and what their targets need."""
    names: list[str] = []
    for word in words or [""]:
        found = [word] if word in scenes else [name for name in scenes if word in name]
        if not found:
            sys.exit(f"no scene has {word!r} in its name; there are: {', '.join(scenes)}")
        names += found
    runs = [(name, engine) for name in names for engine in scenes[name].builders]
    runs += [t.bottom[:2] for t in targets if t.bottom and t.top.scene in names]
    return sorted(dict.fromkeys(runs), key=lambda run: list(scenes).index(run[0]))


def compared(runs: list[Run], targets: list[Target]) -> list[list[Run]]:
    """Groups the runs that are compared, since processes for all would not fit in memory."""
    group = {name: name for name, _ in runs}
    for target in targets:
        if target.bottom and target.top.scene in group and target.bottom.scene in group:
            old, new = group[target.top.scene], group[target.bottom.scene]
            group = {name: new if it == old else it for name, it in group.items()}
    return [[run for run in runs if group[run[0]] == it] for it in dict.fromkeys(group.values())]


def measure(scenes: dict[str, Benchmark], runs: list[Run], args: argparse.Namespace) -> Results:
    """Steps these scenes in turn, a burst each, so that a slow spell falls on all alike.

    One that fails prints why, and is left out.
    """
    results = {run: Result() for run in runs}
    with ExitStack() as stack:
        workers: dict[object, subprocess.Popen[str]] = {}
        for burst in range(args.bursts):
            if sys.stderr.isatty():
                progress = f"{runs[0][0]}: burst {burst + 1} of {args.bursts}"
                print(f"{progress:50}", end="\r", file=sys.stderr, flush=True)
            for name, engine in list(results):
                # Starting processes is most of a tiny run, so there the scenes share them.
                key = engine if args.tiny else (name, engine)
                if key not in workers:
                    workers[key] = stack.enter_context(start(engine, args))
                scene = scenes[name]
                full = (scene.size, scene.warm_up, scene.burst)
                tiny = (min(scene.size, TINY_SIZE), 0, 2)
                if answer := ask(workers[key], name, *(tiny if args.tiny else full)):
                    results[name, engine].add(**answer)
                else:
                    del results[name, engine]
    return results


def start(engine: str, args: argparse.Namespace) -> subprocess.Popen[str]:
    ours = engine == "hyperview"
    command = [args.python if ours else args.peers, str(HERE / "measure.py"), engine]
    command += ["--profile"] if ours and args.profile else []
    env = os.environ | {"PYTHONPATH": str(args.checkout.resolve()) if ours else ""}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env)


def ask(worker: subprocess.Popen[str], *request: object) -> Any:
    assert worker.stdin and worker.stdout  # noqa: PT018
    print(json.dumps(request), file=worker.stdin, flush=True)
    if line := worker.stdout.readline():
        return json.loads(line)
    sys.exit(f"the process that ran {request[0]} has ended: {worker.args!r}")


def main() -> None:
    scenes, targets = catalogue.load()
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("words", nargs="*", metavar="SCENE", help=f"a name or part of one: {', '.join(scenes)}")
    add("--bursts", type=int, default=20, help="turns that each scene takes (default 20)")
    add("--tiny", action="store_true", help="only check that everything runs")
    add("--alone", action="store_true", help="leave out the peers")
    add("--profile", action="store_true", help="print cProfile's view of our timed steps")
    add("--python", help="a Python that has our dependencies, in place of .venv's")
    add("--peers", metavar="PYTHON", help="one that has the peers, in place of .venv-peers'")
    add("--checkout", type=Path, default=HERE.parent, help="measure another copy of the source")
    args = parser.parse_args()
    args.bursts = 1 if args.tiny else max(args.bursts, 1)
    runs = choose(scenes, targets, args.words)
    runs = [run for run in runs if run[1] == "hyperview" or not args.alone]
    args.python = args.python or project()
    if any(engine != "hyperview" for _, engine in runs):
        args.peers = args.peers or prepare(".venv-peers", *PEERS)
    measured: Results = {}
    for group in [runs] if args.tiny else compared(runs, targets):
        measured |= measure(scenes, group, args)
    results = {run: measured[run] for run in runs if run in measured}
    print_results(scenes, results)
    print_targets(scenes, targets, results, judge=not (args.tiny or args.profile))
    if failed := [" on ".join(run) for run in runs if run not in results]:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
