"""Times each public call, and each component in bulk: `python benchmarks/sweep.py [NAME...]`.

Each runs among a usual number of entities and among ten times as many. A row is flagged if it
grows faster than its job, or takes longer than a frame at the usual size.
"""

import argparse
import gc
import math
import os
import sys
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import reduce
from inspect import unwrap
from pathlib import Path
from types import FrameType, SimpleNamespace
from typing import Any

from PIL import Image
from sweep_rows.components import COMPONENTS, DISC, Parts
from sweep_rows.object_calls import OBJECT_CALLS
from sweep_rows.scene_calls import SCENE_CALLS, everyone

import ecs_hyperview as hv
from ecs_hyperview import testing
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.systems.render import frames_of

USUAL, CALLS, TRIES = 500, 20, 3
FRAME_MS, NOISE_MS = 16.0, 4.0
LENIENCE = 3.0
"""Work may grow so many times faster than its job, since a large scene misses the caches."""

CALLED = SCENE_CALLS | OBJECT_CALLS
PINNED = Path(__file__).parents[1].resolve() / "tests" / "public_api.txt"


def timed(*works: Callable[[], object]) -> float:
    start = time.process_time()
    for work in works:
        work()
    return 1000 * (time.process_time() - start)


def frame(scene: hv.Scene) -> None:
    scene.step()
    frames_of(scene, 1, 1.0)


def fill(scene: hv.Scene, parts: Parts, count: int) -> None:
    """Scatters entities as densely at any count."""
    side, entity = math.isqrt(count), 0
    for n in range(count):
        x, y = 40 * (n % side) + scene.random.uniform(0, 20), 40.0 * (n // side)
        entity = scene.spawn(hv.Gob(DISC, x, y), *parts(entity, x, y))


def in_bulk(name: str, count: int) -> dict[str, float]:
    with hv.Scene() as scene:
        born = timed(lambda: fill(scene, COMPONENTS[name], count), lambda: frame(scene))
        steady = min(timed(lambda: frame(scene)) for _ in range(TRIES))
        gone = timed(lambda: list(map(scene.despawn, everyone(scene))), lambda: frame(scene))
    return {"spawning": born, "frame": steady, "despawning": gone}


def called(name: str, count: int) -> dict[str, float]:
    call, calls, frames = CALLED[name], [], []
    with hv.Scene() as scene:
        fill(scene, COMPONENTS[call.among], count)
        subject = call.subject(scene)
        idle = min(timed(lambda: frame(scene)) for _ in range(TRIES))
        for _ in range(TRIES):
            rows = [(entity, gob.x, gob.y) for entity, gob in scene.query(hv.Gob)][:count]
            rows = scene.random.sample(rows, 1 if call.whole else min(CALLS, count // 4))
            calls.append(timed(lambda: [call.make(subject, *row) for row in rows]))  # noqa: B023
            frames.append(timed(lambda: frame(scene)))
    # What a call puts off until the next frame is part of its cost.
    return {"whole" if call.whole else "calls": min(calls) + max(min(frames) - idle, 0)}


def flags(part: str, usual: float, large: float) -> str:
    job = 1 if part == "calls" else 10
    grows = large > NOISE_MS and large > LENIENCE * job * usual
    return " GROWS" * grows + " SLOW" * (usual > FRAME_MS)


def identity(function: Any) -> object:
    """A compiled function has only its name."""
    return getattr(unwrap(function), "__code__", None) or function.__qualname__.split(".")[-1]


@contextmanager
def noting_calls(seen: set[object]) -> Iterator[None]:
    def note(frame: FrameType, event: str, function: Any) -> None:
        if event == "call":
            seen.add(frame.f_code)
            if frame.f_code.co_name == "__init__":
                seen.add(type(frame.f_locals.get("self")))
        elif event == "c_call":
            seen.add(function.__name__)

    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)


def uncovered(seen: set[object]) -> Iterator[str]:
    """The documented functions, methods and components that no row has called."""
    with hv.Scene() as scene:
        handed_out = scene.stack, scene.bodies, scene.overlay, scene.table(hv.Gob)
    public = {name: getattr(hv, name) for name in hv.__all__}
    root = SimpleNamespace(**public, testing=testing)
    vars(root).update({type(it).__name__: type(it) for it in handed_out})
    for line in PINNED.read_text("utf-8").splitlines():
        name, called, _ = line.partition("(")
        if called or name.startswith("math."):
            thing = reduce(getattr, name.split("."), root)
            if isinstance(thing, type):
                if thing in CHECKED and thing not in seen:
                    yield name
            elif identity(thing) not in seen:
                yield name


def write_files() -> None:
    """Those that the rows read. The player's own go beside them."""
    os.environ["HYPERVIEW_PLAYER_FOLDER"] = str(Path.cwd())
    Path("unit.toml").write_text("[unit]\nHitPoints = { points = 9 }\n", "utf-8")
    Image.new("RGBA", (8, 8), "red").save("tile.png")
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 2, 48_000, 0, "NONE", ""))
        file.writeframes(bytes(range(256)) * 400)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the rows that time these")
    parser.add_argument("--tiny", action="store_true", help="only check that each row runs")
    options = parser.parse_args()
    sizes = (8, 24) if options.tiny else (USUAL, 10 * USUAL)
    print(f"CPU ms among {sizes[0]:,} / {sizes[1]:,} entities. 'calls' is {CALLS} of them.")
    write_files()
    seen: set[object] = set()
    for measure, table in ((in_bulk, COMPONENTS), (called, CALLED)):
        for name in table:
            if options.names and not {*options.names} & {*name.split()}:
                continue
            gc.freeze()  # As a window's loop does.
            with noting_calls(seen):
                measure(name, 8)  # It warms up, too.
            usual, large = (measure(name, size) for size in sizes)
            gc.collect()
            cells = (
                f"{part} {ms:.1f} / {large[part]:.1f}{flags(part, ms, large[part])}"
                for part, ms in usual.items()
            )
            print(f"{name:28}", *(f"{cell:32}" for cell in cells), flush=True)
    gc.unfreeze()
    if not options.names:
        print("Not covered:", ", ".join(uncovered(seen)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
