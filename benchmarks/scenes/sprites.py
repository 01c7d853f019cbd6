"""Turning sprites, updated and drawn off screen. Python's time is apart from the driver's."""

import math
import time
from functools import partial

import layout
from catalogue import Benchmark, Figure, Step, Target, faster_than
from engines import arcade, hv

from scenes.drawing import timed
from scenes.field import arcade_sprites


def on_hyperview(count: int) -> Step:
    scene = hv.Scene(layout.SCREEN)
    for rock in layout.on_screen(count):
        gob = hv.Gob(layout.pictures()[rock.kind], rock.x, rock.y, angle=rock.angle)
        scene.spawn(gob, hv.Physics(0, spin=rock.vx / 50))
    return timed(scene)


def on_arcade(count: int, samples: int = 0) -> Step:
    """arcade's default window has four samples a pixel; a headless one has none."""
    window = arcade.Window(*layout.SCREEN, antialiasing=False)
    target = window.ctx.framebuffer(
        color_attachments=[window.ctx.texture(layout.SCREEN, samples=samples)]
    )
    rocks = layout.on_screen(count)
    turning = arcade_sprites(rocks)
    for rock, sprite in zip(rocks, turning, strict=True):
        sprite.change_angle = math.degrees(rock.vx / 50)

    def frame() -> dict[str, float]:
        start = time.process_time()
        turning.update()
        middle = time.process_time()
        with target.activate():
            target.clear()
            turning.draw()
        window.ctx.finish()
        return {"Python ms": middle - start, "rasteriser ms": time.process_time() - middle}

    return frame


SCENES = {
    "sprites": Benchmark(
        "5,000 turning sprites, update and draw",
        5000,
        {"hyperview": on_hyperview, "arcade": on_arcade},
        warm_up=5,
        burst=3,
    ),
    "sprites-default": Benchmark(
        "The same, arcade with its default antialiasing",
        5000,
        {"hyperview": on_hyperview, "arcade": partial(on_arcade, samples=4)},
        warm_up=5,
        burst=3,
    ),
}
TARGETS = [
    Target(
        "our share, without the rasteriser, against arcade's",
        0.15,
        Figure("sprites", name="Python ms"),
        Figure("sprites", "arcade", "Python ms"),
    ),
    faster_than("arcade", "sprites", 2),
    faster_than("arcade", "sprites-default", 2),
]
