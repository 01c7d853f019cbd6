"""Measures levels and grids at several sizes: `python benchmarks/maps.py [SIDE...]`.

With `--beside CHECKOUT`, another version of the package loads the same maps in the same run.
"""

import argparse
import base64
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import ecs_hyperview as hv

TILE = 16
"""Pixels."""
CELLS_PER_OBJECT = 500


def write_map(folder: Path, side: int) -> Path:
    """Writes caves: a full background layer, a third of the cells solid, and some objects."""
    chance = np.random.default_rng(0)
    Image.fromarray(chance.integers(0, 256, (128, 128, 3), np.uint8)).save(folder / "sheet.png")
    coarse = Image.fromarray(chance.integers(0, 256, (side // 8 + 1,) * 2, np.uint8))
    rock = np.array(coarse.resize((side, side), Image.Resampling.BICUBIC)) > 155
    rock[0] = rock[:, 0] = rock[-1] = rock[:, -1] = False
    tiles = chance.integers(1, 65, (side, side))

    def layer(name: str, gids: np.ndarray) -> dict[str, object]:
        data = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes(), 1)).decode()
        packing = {"encoding": "base64", "compression": "zlib", "data": data}
        return {"type": "tilelayer", "name": name, "width": side, "height": side, **packing}

    places = chance.uniform(0, side * TILE, (side * side // CELLS_PER_OBJECT, 2)).tolist()
    things = {"type": "objectgroup", "objects": [{"gid": 1, "x": x, "y": y} for x, y in places]}
    cell = {"tilewidth": TILE, "tileheight": TILE}
    record = {"orientation": "orthogonal", "width": side, "height": side, **cell}
    record["tilesets"] = [{"firstgid": 1, "image": "sheet.png", **cell}]
    record["layers"] = [layer("back", tiles), layer("rock", tiles * rock), things]
    (folder / "caves.tmj").write_text(json.dumps(record))
    return folder / "caves.tmj"


def milliseconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Returns the median CPU time."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def load_solid(file: Path) -> float:
    """Returns the median CPU time to load a map with its walls."""
    times = []
    for _ in range(3):
        with hv.Scene() as scene:
            times.append(milliseconds(lambda: scene.load_map(file, solid="rock")))
    return statistics.median(times)


def load_solid_in(checkout: Path, file: Path) -> float:
    """Returns `load_solid` for the package in another folder."""
    code = "import maps, sys; print(maps.load_solid(sys.argv[1]))"
    path = os.pathsep.join([str(checkout.resolve()), str(Path(__file__).resolve().parent)])
    command, env = [sys.executable, "-c", code, str(file)], os.environ | {"PYTHONPATH": path}
    return float(subprocess.check_output(command, env=env, cwd=file.parent))


def edit(scene: hv.Scene, level: hv.Level) -> tuple[float, float]:
    """Returns the times to dig or fill one cell of the first 100 by 100, and for the next step."""
    rock, edits, steps = level.tile(0), [], []
    for x, y in np.random.default_rng(1).uniform(2 * TILE, 99 * TILE, (101, 2)).tolist():
        tile = None if level.tile_at(x, y, "rock") else rock
        edits.append(milliseconds(partial(level.set_tile, x, y, tile, "rock")))
        steps.append(milliseconds(scene.step))
    return statistics.mean(edits[1:]), statistics.median(steps)


def measure(file: Path, side: int, beside: Path | None) -> list[str]:
    """Returns one row of the table."""
    with hv.Scene() as scene:
        load = milliseconds(lambda: scene.load_map(file))
        step = milliseconds(scene.step, 21)
        draw = milliseconds(scene.screenshot, 5)
    solid = [load_solid(file), *([load_solid_in(beside, file)] if beside else [])]
    with hv.Scene() as scene:
        level = scene.load_map(file, solid="rock")
        colliders = len(level.layer("rock")) - 1
        scene.spawn(hv.Gob(hv.box(8, 8), 8, 8), hv.Physics(vx=2, vy=1))
        solid_step = milliseconds(scene.step, 21)
        grid = level.grid()
        path = milliseconds(lambda: grid.path((8, 8), (min(side, 100) * TILE - 8, 8)), 3)
        far = milliseconds(lambda: grid.path((8, 8), (side * TILE - 8,) * 2))
        edits = edit(scene, level)
    figures = load, step, draw, *solid, colliders, solid_step, *edits, path, far
    return [f"{side} x {side}", *(f"{n:,.0f}" if n >= 10 else f"{n:.2g}" for n in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sides", nargs="*", type=int, default=[100, 316, 1000])
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    args = parser.parse_args()
    heads = ["Cells", "Load", "Step", "Screenshot", "Load, solid", *["Beside"] * bool(args.beside)]
    heads += ["Colliders", "Step, solid", "Edit", "Step after", "Path of 100 cells", "Path across"]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for side in args.sides:
            row = measure(write_map(Path(folder), side), side, args.beside)
            print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
