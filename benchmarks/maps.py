"""Measures Tiled maps and pathfinding at several sizes: `python benchmarks/maps.py [SIDE...]`."""

import argparse
import base64
import json
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable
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


def measure(file: Path, side: int) -> list[str]:
    """Returns one row of the table."""
    levels = []
    with hv.Scene() as scene:
        load = milliseconds(lambda: scene.load_map(file))
        step = milliseconds(scene.step, 21)
        draw = milliseconds(scene.screenshot, 5)
    with hv.Scene() as scene:
        solid = milliseconds(lambda: levels.append(scene.load_map(file, solid="rock")))
        colliders = len(levels[0].layer("rock")) - 1
        scene.spawn(hv.Gob(hv.box(8, 8), 8, 8), hv.Physics(vx=2, vy=1))
        solid_step = milliseconds(scene.step, 21)
        grid = levels[0].grid()
    path = milliseconds(lambda: grid.path((8, 8), (min(side, 100) * TILE - 8, 8)), 3)
    far = milliseconds(lambda: grid.path((8, 8), (side * TILE - 8,) * 2))
    figures = load, step, draw, solid, colliders, solid_step, path, far
    return [f"{side} x {side}", *(f"{n:,.0f}" if n >= 10 else f"{n:.2g}" for n in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sides", nargs="*", type=int, default=[100, 316, 1000])
    print(
        "| Cells | Load | Step | Screenshot | Load, solid | BodyCache | Step, solid "
        "| Path of 100 cells | Path across |\n" + "|---" * 9 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for side in parser.parse_args().sides:
            print("|", " | ".join(measure(write_map(Path(folder), side), side)), "|")


if __name__ == "__main__":
    main()
