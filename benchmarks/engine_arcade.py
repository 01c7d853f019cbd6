"""The benchmark scenes on arcade, with its defaults wherever those are quicker."""

import math
import os
import time
from collections.abc import Callable
from functools import partial

import layout
from measure import import_seconds

os.environ["ARCADE_HEADLESS"] = "True"
import arcade

Step = Callable[[], object]


def _sprites(rocks: list[layout.Rock], pictures: list[str]) -> arcade.SpriteList[arcade.Sprite]:
    textures = [arcade.load_texture(picture) for picture in pictures]
    sprites = arcade.SpriteList[arcade.Sprite](lazy=True)
    for rock in rocks:
        sprite = arcade.Sprite(textures[rock.kind], 1, rock.x, rock.y, math.degrees(rock.angle))
        sprites.append(sprite)
    return sprites


def field(count: int, pictures: list[str]) -> Step:
    engine, rocks = arcade.PymunkPhysicsEngine(), layout.field(count)
    for rock, sprite in zip(rocks, _sprites(rocks, pictures), strict=True):
        engine.add_sprite(sprite, friction=0, elasticity=1, moment_of_inertia=engine.MOMENT_INF)
        engine.set_velocity(sprite, (60 * rock.vx, 60 * rock.vy))
    step: Step = engine.step
    return step


def sprites_antialiased(count: int, pictures: list[str]) -> Step:
    """As in arcade's default window, which has four samples a pixel; a headless one has not."""
    return sprites(count, pictures, samples=4)


def sprites(count: int, pictures: list[str], samples: int = 0) -> Step:
    window = arcade.Window(*layout.SCREEN, antialiasing=False)
    target = window.ctx.framebuffer(
        color_attachments=[window.ctx.texture(layout.SCREEN, samples=samples)]
    )
    rocks = layout.on_screen(count)
    turning = _sprites(rocks, pictures)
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
        return {"python": middle - start, "rasteriser": time.process_time() - middle}

    return frame


def start_up(count: int, pictures: list[str]) -> Step:
    return partial(import_seconds, "arcade")
