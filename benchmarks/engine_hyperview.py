"""The benchmark scenes on ecs_hyperview."""

import math
import time
from collections.abc import Callable
from functools import partial
from random import Random

import layout
from frame_time import time_frame
from measure import import_seconds
from PIL import Image, ImageDraw

import ecs_hyperview as hv

Step = Callable[[], object]


def _spawn(scene: hv.Scene, rock: layout.Rock, pictures: list[str], spin: float = 0.0) -> int:
    gob = hv.Gob(pictures[rock.kind], rock.x, rock.y, angle=rock.angle)
    return scene.spawn(gob, hv.Outline(), hv.Physics(vx=rock.vx, vy=rock.vy, spin=spin))


def _field(count: int, pictures: list[str], spin: float = 0.0) -> hv.Scene:
    scene, random = hv.Scene(), Random(4)
    for rock in layout.field(count):
        _spawn(scene, rock, pictures, spin * random.choice([-1, 1]) * random.uniform(0.5, 1.5))
    return scene


def field(count: int, pictures: list[str]) -> Step:
    return _field(count, pictures).step


def spinning(count: int, pictures: list[str]) -> Step:
    return _field(count, pictures, spin=0.03).step


def churn(count: int, pictures: list[str]) -> Step:
    scene, random = _field(count, pictures), Random(5)
    rocks = [entity for entity, _ in scene.query(hv.Gob)]

    @scene.add_system
    def replace_twenty(scene: hv.Scene) -> None:
        for index in random.sample(range(count), min(20, count)):
            gob = scene.get(rocks[index], hv.Gob)
            scene.despawn(rocks[index])
            rocks[index] = _spawn(scene, layout.rock_at(random, gob.x, gob.y), pictures)

    return scene.step


def bystanders(count: int, pictures: list[str]) -> Step:
    scene = _field(count, pictures)
    for rock in layout.on_screen(20 * count):
        scene.spawn(hv.Gob(pictures[rock.kind], rock.x, rock.y))
    return scene.step


def walls(count: int, pictures: list[str]) -> Step:
    scene, tile = _field(count, pictures), hv.box(32, 32)
    for n in range(10 * count):
        scene.spawn(hv.Gob(tile, n % 100 * 32, -2000 - n // 100 * 32), hv.Physics(math.inf))
    return scene.step


def _outliers(count: int, pictures: list[str], mass: float) -> Step:
    """A wall of a million pixels, and a bullet fired anew in each step, 1,000 pixels far."""
    scene, side = _field(count, pictures), math.sqrt(count) * layout.PITCH
    scene.spawn(hv.Gob(hv.box(1e6, 40), 0, -60), hv.Physics(math.inf))
    gob, physics = hv.Gob(hv.box(4, 4)), hv.Physics(mass)
    scene.spawn(gob, physics, hv.Outline())
    random = Random(6)

    @scene.add_system
    def fire_again(scene: hv.Scene) -> None:
        turn = random.uniform(0, math.tau)
        gob.x, gob.y = random.uniform(0, side), random.uniform(0, side)
        physics.vx, physics.vy = 1000 * math.cos(turn), 1000 * math.sin(turn)

    return scene.step


def piercing(count: int, pictures: list[str]) -> Step:
    return _outliers(count, pictures, mass=0)


def ricochet(count: int, pictures: list[str]) -> Step:
    return _outliers(count, pictures, mass=0.001)


def sprites(count: int, pictures: list[str]) -> Step:
    scene = hv.Scene(layout.SCREEN)
    for rock in layout.on_screen(count):
        gob = hv.Gob(pictures[rock.kind], rock.x, rock.y, angle=rock.angle)
        scene.spawn(gob, hv.Physics(0, spin=rock.vx / 50))

    def frame() -> dict[str, float]:
        start = time.process_time()
        scene.step()
        update = time.process_time() - start
        python, rasteriser = time_frame(scene)
        return {"python": update + python, "rasteriser": rasteriser}

    return frame


sprites_antialiased = sprites


def pile(count: int, pictures: list[str]) -> Step:
    scene = hv.Scene(gravity=(0, layout.PILE_GRAVITY))
    boxes, bin_walls = layout.pile(count)
    for x, y, width, height in bin_walls:
        scene.spawn(hv.Gob(hv.box(width, height), x, y), hv.RigidBody(hv.BodyKind.STATIC))

    def stay_awake(definition: hv.BodyDefinition) -> None:
        definition.can_sleep = False

    for x, y in boxes:
        gob = hv.Gob(hv.box(layout.BOX, layout.BOX), x, y)
        scene.spawn(gob, hv.RigidBody(configure_def=stay_awake))
    return scene.step


def bullets(count: int, pictures: list[str]) -> Step:
    scene, random = hv.Scene(layout.SCREEN), Random(7)
    for rock in layout.on_screen(count // 10):
        gob = hv.Gob(pictures[rock.kind], rock.x, rock.y, angle=rock.angle)
        scene.spawn(gob, hv.Outline(), hv.Filter(1, mask=2))
    for rock in layout.field(count):
        gob = hv.Gob(hv.box(4, 4), *(random.uniform(0, side) for side in layout.SCREEN))
        physics = hv.Physics(0, vx=5 * rock.vx, vy=5 * rock.vy)
        scene.spawn(gob, hv.Outline(), physics, hv.Filter(2, mask=1), hv.Boundary(hv.Edge.WRAP))
    return scene.step


def followers(count: int, pictures: list[str]) -> Step:
    scene, random = hv.Scene(), Random(8)
    for rock in layout.on_screen(count):
        points = [(random.uniform(0, 800), random.uniform(0, 600)) for _ in range(6)]
        scene.spawn(hv.Gob(pictures[rock.kind]), hv.Spline(points, speed=2, end=hv.End.REVERSE))
    return scene.step


def break_up(count: int, pictures: list[str]) -> Step:
    """Times the step in which the rocks break, or the next if the pieces make that slower."""

    def step() -> dict[str, float]:
        scene, worst = _field(count, pictures), 0.0
        scene.step()
        for entity, _ in scene.query(hv.Gob):
            scene.add(entity, hv.HitPoints(0), hv.Breakable())
        for _ in range(5):
            start = time.process_time()
            scene.step()
            worst = max(worst, time.process_time() - start)
        return {"timed": worst}

    return step


def trace(size: int, pictures: list[str]) -> Step:
    image = Image.new("RGBA", (size, size))
    points = [((x / 45 + 0.5) * size, (y / 45 + 0.5) * size) for x, y in layout.corners(20)]
    ImageDraw.Draw(image).polygon(points, fill="white")
    return lambda: hv.trace(image)


def start_up(count: int, pictures: list[str]) -> Step:
    return partial(import_seconds, "ecs_hyperview")


def snapshot(count: int, pictures: list[str]) -> Step:
    return _field(count, pictures).snapshot
