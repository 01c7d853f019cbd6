"""The benchmark scenes on arcade, with its defaults wherever those are quicker."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable

import layout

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
    return engine.step


def sprites(count: int, pictures: list[str]) -> Step:
    window = arcade.Window(*layout.SCREEN, antialiasing=False)
    rocks = layout.on_screen(count)
    turning = _sprites(rocks, pictures)
    for rock, sprite in zip(rocks, turning, strict=True):
        sprite.change_angle = math.degrees(rock.vx / 50)

    def frame() -> dict[str, float]:
        start = time.process_time()
        turning.update()
        middle = time.process_time()
        window.clear()
        turning.draw()
        window.ctx.finish()
        return {"python": middle - start, "rasteriser": time.process_time() - middle}

    return frame


def start_up(count: int, pictures: list[str]) -> Step:
    program = "from time import process_time as t; s = t(); import arcade; print(t() - s)"
    return lambda: {"timed": float(subprocess.check_output([sys.executable, "-c", program]))}
