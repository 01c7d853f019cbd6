"""Measures a game in Chromium: the field beside the desktop and Phaser, and Asteroids' start.

    python benchmarks/web.py WHEELS [COUNT]

WHEELS is a folder that scripts/web_wheels.py has filled. Steps are timed by the CPU time of the
page's own thread, and of this process.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import layout
from scenes.field import field_scene

from ecs_hyperview.tools.export.web.site import export
from ecs_hyperview.tools.export.web.toolchain import npm_package

HERE = Path(__file__).parent
PHASER = "4.3.0", "96e20860d1b39f64c2a9f06565d54a47b77c80ec5bb23647836ef2dcd4cd7b5d"
WARM_UP, STEPS = 120, 240

GAME = """
import ecs_hyperview as hv

scene = hv.Scene()
for picture, x, y, angle, vx, vy in {rocks}:
    scene.spawn(hv.Gob(picture, x, y, angle=angle), hv.Outline(), hv.Physics(vx=vx, vy=vy))
"""
# Convex hulls, and Matter's engine alone, with no game objects to keep in step.
MATTER = """([rocks, corners]) => {
  const { Body, Composite, Engine, Vertices } = Phaser.Physics.Matter.Matter;
  const engine = Engine.create({ gravity: { x: 0, y: 0 } });
  const still = { restitution: 1, friction: 0, frictionAir: 0, frictionStatic: 0 };
  for (const [kind, x, y, angle, vx, vy] of rocks) {
    const vertices = Vertices.hull(corners[kind].map(([x, y]) => ({ x, y })));
    const body = Body.create({ position: { x, y }, angle, vertices, ...still });
    Body.setInertia(body, Infinity);
    Body.setVelocity(body, { x: vx, y: vy });
    Composite.add(engine.world, body);
  }
  globalThis.step = (count) => { while (count--) Engine.update(engine, 1000 / 60); };
}"""


def milliseconds(step: Callable[[int], object], clock: Callable[[], float]) -> float:
    step(WARM_UP)
    start = clock()
    step(STEPS)
    return 1000 * (clock() - start) / STEPS


def thread_clock(page: Any) -> Callable[[], float]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    return lambda: float(
        next(
            it
            for it in session.send("Performance.getMetrics")["metrics"]
            if it["name"] == "ThreadTime"
        )["value"]
    )


def main(wheels: Path, count: int, folder: Path) -> None:
    sys.path.append(str(HERE.parent / "tests" / "support"))
    browser = import_module("browser")
    rocks = layout.field(count)
    for picture in layout.pictures():
        shutil.copy(picture, folder)
    listed = [(f"rock{rock.kind}.png", *rock[1:]) for rock in rocks]
    (folder / "game.py").write_text(GAME.format(rocks=listed))
    export(str(folder / "game.py"), folder / "field", wheels)
    export("asteroids", folder / "asteroids", wheels)
    desktop = milliseconds(field_scene(count).step, time.process_time)
    with browser.chromium() as chromium:
        with browser.opened(chromium, folder / "field") as tab:
            ours = milliseconds(lambda n: tab.run(f"scene.step({n})"), thread_clock(tab.page))
        with browser.opened(chromium, folder / "asteroids") as tab:
            first = tab.frame.evaluate("performance.getEntriesByName('first frame')[0].startTime")
        page = chromium.new_page()
        page.add_script_tag(path=npm_package("phaser", *PHASER) / "dist" / "phaser.min.js")
        page.evaluate(
            MATTER,
            [
                list(map(list, rocks)),
                [list(map(list, layout.corners(kind))) for kind in range(layout.KINDS)],
            ],
        )
        matter = milliseconds(lambda n: page.evaluate(f"step({n})"), thread_clock(page))
    print(f"A step of {count:,} rocks on the desktop: {desktop:.3f} ms")
    print(f"In Chromium: {ours:.3f} ms, {ours / desktop:.2f} times that (target 1.5)")
    print(f"Phaser's Matter: {matter:.3f} ms, {matter / ours:.1f} times ours (target 5)")
    print(f"Asteroids: {(folder / 'asteroids.zip').stat().st_size / 1e6:.1f} MB (target 9)")
    print(f"Its first frame: {first / 1000:.2f} s (target 2.5)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5000, Path(scratch))
