"""What a game pays once: importing the package, and tracing a picture."""

import os
import subprocess
import sys
from functools import partial

import layout
from catalogue import Benchmark, Step
from engines import hv


def trace(size: int) -> Step:
    from PIL import Image, ImageDraw

    image = Image.new("RGBA", (size, size))
    points = [((x / 45 + 0.5) * size, (y / 45 + 0.5) * size) for x, y in layout.corners(20)]
    ImageDraw.Draw(image).polygon(points, fill="white")
    return lambda: hv.trace(image)


def importing(package: str, size: int) -> Step:
    """Imports a package in a fresh process that may cache its bytecode."""
    program = f"from time import process_time as t; s = t(); import {package}; print(t() - s)"
    command, env = (
        [sys.executable, "-P", "-c", program],
        os.environ | {"PYTHONDONTWRITEBYTECODE": ""},
    )
    return lambda: {"time": float(subprocess.check_output(command, env=env))}


SCENES = {
    "trace-128": Benchmark("Tracing a 128 px image", 128, {"hyperview": trace}, 2, 3),
    "trace-2048": Benchmark("Tracing a 2,048 px image", 2048, {"hyperview": trace}, 1, 1),
    "import": Benchmark(
        "Import",
        1,
        {"hyperview": partial(importing, "ecs_hyperview"), "arcade": partial(importing, "arcade")},
        warm_up=1,
        burst=1,
    ),
}
