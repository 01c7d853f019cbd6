"""Snapshots, restores and hashes of whole games, and saves beside plain json."""

import json
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from catalogue import Benchmark, Figure, Step, against
from engines import hv, np

from scenes.field import field_scene


def timed(calls: dict[str, Callable[[], object]], total: str = "") -> dict[str, float]:
    """Makes the calls in turn. The time is that of those whose names are in `total`."""
    seconds = {}
    for name, call in calls.items():
        start = time.process_time()
        call()
        seconds[f"{name} ms"] = time.process_time() - start
    return {"time": sum(seconds[f"{name} ms"] for name in total.split())} | seconds


def round_trip(scene: Any, steps: int) -> Step:
    """A snapshot and a hash, each after so many steps, and then a restore."""
    held = [scene.snapshot()]
    scene.state_hash()
    calls = {
        "steps": partial(scene.step, steps),
        "snapshot": lambda: held.__setitem__(0, scene.snapshot()),
        "more steps": partial(scene.step, steps),
        "hash": scene.state_hash,
        "restore": lambda: scene.restore(held[0]),
    }
    return partial(timed, calls, "snapshot hash restore")


def cave(steps: int) -> Any:
    """Emberdeep's stack, well into its first cave, with nobody at the keys."""
    demo = import_module("ecs_hyperview.demos.emberdeep")
    stack = demo.build(0).stack
    stack.use(demo.pilot)
    stack.step(steps)
    stack.top.unuse(demo.pilot)
    return stack


def rollback(steps: int) -> Step:
    """Goes back 8 steps and takes them again, with a snapshot after each."""
    stack = cave(steps)
    first = stack.snapshot()

    def again() -> dict[str, float]:
        parts = [timed({"restore": partial(stack.restore, first)}, "restore")]
        calls = {"steps": stack.step, "snapshots": stack.snapshot}
        parts += [timed(calls, "steps snapshots") for _ in range(8)]
        return {name: sum(it.get(name, 0) for it in parts) for name in parts[0] | parts[1]}

    return again


def level(side: int) -> Step:
    scene = hv.Scene()
    if side:
        holes = np.random.default_rng(1).random((side, side)) < 0.3
        rows = ["".join(".#"[not hole] for hole in row) for row in holes]
        hv.build_level(scene, rows, {"#": hv.box(16, 16)}, solid="#")
    scene.step(3)
    return round_trip(scene, 0)


def sequences(count: int) -> Step:
    scene = hv.Scene()
    for number in range(count):
        hv.sequence(scene, hv.Repeat((hv.Wait(1 + number % 7), hv.Call(int), hv.Wait(0.5))))
    scene.snapshot()
    return partial(timed, {"step": scene.step, "snapshot": scene.snapshot}, "snapshot")


def in_folder(act: Callable[[Path], object]) -> Step:
    folder = tempfile.TemporaryDirectory()
    return lambda: act(Path(folder.name, "save.json")) and None


def save(count: int) -> Step:
    return in_folder(field_scene(count).save)


def load(count: int) -> Step:
    """Into another scene, which is built already, as on Continue."""
    played, fresh = field_scene(count), field_scene(count)
    played.step(5)
    return in_folder(lambda path: (path.exists() or played.save(path), fresh.load(path)))


def as_json(count: int, loading: bool) -> Step:
    """The same fields as plain records, which are made beforehand."""
    scene = field_scene(count)
    scene.step(5)
    rows = [list(map(asdict, scene.components(entity).values())) for (entity,) in scene.query()]
    text = json.dumps(rows, default=str)
    return lambda: (json.loads(text) if loading else json.dumps(rows, default=str)) and None


def _ours(title: str, count: int, build: Callable[[int], Step]) -> Benchmark:
    return Benchmark(title, count, {"hyperview": build}, 4, 4)


SCENES = {
    "state-game": _ours(
        "Snapshot, hash and restore of Emberdeep", 700, lambda n: round_trip(cave(n).top, 1)
    ),
    "state-rollback": _ours("Rolling back 8 steps of Emberdeep", 700, rollback),
    "state-empty": _ours("Snapshot, hash and restore of an empty scene", 0, level),
    "state-level": _ours("The same, of an unchanged 316 by 316 level with holes", 316, level),
    "state-sequences": _ours("Snapshot with 1,000 sequences", 1000, sequences),
    "autosave": _ours("Save of Emberdeep", 700, lambda n: in_folder(cave(n).top.save)),
    "save": _ours("Save of 2,000 bodies", 2000, save),
    "load": _ours("Load of 2,000 bodies", 2000, load),
    "json-dumps": _ours("json.dumps of their fields", 2000, partial(as_json, loading=False)),
    "json-loads": _ours("json.loads of their fields", 2000, partial(as_json, loading=True)),
}
TARGETS = [
    against("an empty scene", "state-level", Figure("state-empty"), 2),
    against("json", "save", Figure("json-dumps"), 1),
    against("json", "load", Figure("json-loads"), 2),
]
