"""What a game pays once: importing the package, its first frame, and tracing a picture."""

import os
import shutil
import subprocess
import sys
from functools import partial

import layout
from catalogue import Benchmark, Step, faster_than
from engines import hv


def trace(size: int) -> Step:
    from PIL import Image, ImageDraw

    image = Image.new("RGBA", (size, size))
    points = [((x / 45 + 0.5) * size, (y / 45 + 0.5) * size) for x, y in layout.corners(20)]
    ImageDraw.Draw(image).polygon(points, fill="white")
    return lambda: hv.trace(image)


HEADLESS_ARCADE = "import os; os.environ['ARCADE_HEADLESS'] = 'True'; import arcade"
IMPORT = {"hyperview": "import ecs_hyperview as hv; hv.Scene()", "arcade": HEADLESS_ARCADE}
"""Ours loads nothing until it is used, so it also makes a Scene. Neither loads a window."""
FIRST_FRAME = {
    "hyperview": """
import ecs_hyperview as hv
scene = hv.Scene()
scene.spawn(hv.Gob(hv.box(40, 40), 400, 300))
scene.add_system(lambda scene: scene.stop())
scene.real_time_step = False
scene.run()
assert scene.resource(hv.Stage).frames == 1
""",
    "arcade": """
import arcade
window = arcade.Window(800, 600)
sprites = arcade.SpriteList()
sprites.append(arcade.SpriteSolidColor(40, 40, 400, 300))
window.dispatch_events()
window.clear()
sprites.draw()
window.flip()
window.close()
""",
}
HAS_DISPLAY = sys.platform != "linux" or bool(os.environ.get("DISPLAY"))
DISPLAY = () if HAS_DISPLAY else ("xvfb-run", "-a", "-s", "-screen 0 1280x960x24 -nolisten tcp")


def fresh_process(program: str, wrapper: tuple[str, ...], size: int) -> Step:
    """Runs a program in a process of its own, which may cache its bytecode."""
    timed = f"from time import process_time as t; began = t()\n{program}\nprint(t() - began)"
    command = [*wrapper, sys.executable, "-P", "-c", timed]
    unset = ("PYTHONDONTWRITEBYTECODE", "ARCADE_HEADLESS", "HYPERVIEW_HEADLESS")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    return lambda: {"time": float(subprocess.check_output(command, env=env).split()[-1])}


def starting(title: str, programs: dict[str, str], wrapper: tuple[str, ...] = ()) -> Benchmark:
    builders = {name: partial(fresh_process, text, wrapper) for name, text in programs.items()}
    return Benchmark(title, 1, dict(builders), warm_up=1, burst=1)


SCENES = {
    "trace-128": Benchmark("Tracing a 128 px image", 128, {"hyperview": trace}, 2, 3),
    "trace-2048": Benchmark("Tracing a 2,048 px image", 2048, {"hyperview": trace}, 1, 1),
    "import": starting("Import, and an empty Scene", IMPORT),
}
if HAS_DISPLAY or shutil.which("xvfb-run"):
    SCENES["first-frame"] = starting("From nothing to a frame in a window", FIRST_FRAME, DISPLAY)
TARGETS = [faster_than("arcade", name, 1) for name in ("import", "first-frame") if name in SCENES]
