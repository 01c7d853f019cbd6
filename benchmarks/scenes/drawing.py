"""Shapes and lights, drawn off screen. Python's time is apart from the driver's."""

import math
import time
from collections.abc import Callable
from functools import partial
from random import Random

import layout
from catalogue import Benchmark, Figure, Step, Target
from engines import arcade, hv, np

LIGHT_RADIUS = 200
LINE_WIDTH = 2
CIRCLE_RADIUS = 6
COLOR = (255, 200, 80)


def timed(scene: "hv.Scene") -> Step:
    from frame_time import time_frame

    def frame() -> dict[str, float]:
        start = time.process_time()
        scene.step()
        update = time.process_time() - start
        python, rasteriser = time_frame(scene)
        return {"Python ms": update + python, "rasteriser ms": rasteriser}

    return frame


def places(count: int) -> list[tuple[float, float]]:
    return [(rock.x, rock.y) for rock in layout.on_screen(count)]


def shapes_on_hyperview(count: int, as_arrays: bool = False) -> Step:
    """Half are lines and half circles, and all drift to the right."""
    scene = hv.Scene(layout.SCREEN)
    canvas, starts, centres = scene.resource(hv.Canvas), *_halves(count)
    start_array, centre_array = np.array(starts), np.array(centres)

    def by_calls(world: "hv.World") -> None:
        drift = world.steps % 10
        for x, y in starts:
            canvas.line((x + drift, y), (x + drift + 20, y + 9), COLOR, width=LINE_WIDTH)
        for x, y in centres:
            canvas.circle(x + drift, y, CIRCLE_RADIUS, COLOR)

    def by_arrays(world: "hv.World") -> None:
        drift = np.array([world.steps % 10, 0])
        canvas.line(start_array + drift, start_array + drift + (20, 9), COLOR, width=LINE_WIDTH)
        x, y = (centre_array + drift).T
        canvas.circle(x, y, CIRCLE_RADIUS, COLOR)

    scene.add_system(by_arrays if as_arrays else by_calls)
    return timed(scene)


def shapes_on_arcade(count: int) -> Step:
    """Its draw calls rasterise as they go, so its time cannot be split."""
    window = arcade.Window(*layout.SCREEN, antialiasing=False)
    (starts, centres), frames = _halves(count), iter(range(10**9))

    def frame() -> None:
        drift = next(frames) % 10
        window.clear()
        for x, y in starts:
            arcade.draw_line(x + drift, y, x + drift + 20, y + 9, COLOR, LINE_WIDTH)
        for x, y in centres:
            arcade.draw_circle_filled(x + drift, y, CIRCLE_RADIUS, COLOR)
        window.ctx.finish()

    return frame


def lights(count: int, far: int = 0) -> Step:
    """`count` turning rocks that cast shadows, a tenth as many moving lights, and `far` walls."""
    scene, chance = hv.Scene(layout.SCREEN, background=(180, 180, 180)), Random(1)
    scene.add_resource(hv.Lighting())
    for rock in layout.on_screen(count):
        gob = hv.Gob(layout.pictures()[rock.kind], rock.x, rock.y, scale=0.4, angle=rock.angle)
        scene.spawn(gob, hv.Occluder(), hv.Physics(0, spin=rock.vx / 50))
    for _ in range(max(count // 10, 1)):
        x, y = (chance.uniform(0, side) for side in layout.SCREEN)
        turn, color = chance.uniform(0, math.tau), tuple(chance.choices(range(256), k=3))
        motion = hv.Physics(0, vx=2 * math.cos(turn), vy=2 * math.sin(turn))
        scene.spawn(
            hv.Gob(None, x, y),
            hv.Light(LIGHT_RADIUS, color=color),
            motion,
            hv.Boundary(hv.Edge.WRAP),
        )
    for number in range(far * count):
        scene.spawn(hv.Gob(None, 5000 + 50 * number, 0, width=32, height=32), hv.Occluder())
    return timed(scene)


def trails(count: int) -> Step:
    """Each reaches back half a second, which is 30 points."""
    scene = hv.Scene(layout.SCREEN)
    for rock in layout.on_screen(count):
        motion = hv.Physics(0, vx=rock.vx, vy=rock.vy)
        scene.spawn(hv.Gob(None, rock.x, rock.y), motion, hv.Trail(), hv.Boundary(hv.Edge.WRAP))
    scene.step(30)
    return timed(scene)


def _halves(count: int) -> tuple[list[tuple[float, float]], list[tuple[float, float]]]:
    points = places(count)
    return points[: count // 2], points[count // 2 :]


def _benchmark(title: str, size: int, **builders: Callable[[int], Step]) -> Benchmark:
    return Benchmark(title, size, dict(builders), warm_up=2, burst=2)


SCENES = {
    "shapes": _benchmark(
        "5,000 moving lines and circles, a call each",
        5000,
        hyperview=shapes_on_hyperview,
        arcade=shapes_on_arcade,
    ),
    "shapes-arrays": _benchmark(
        "The same, as arrays", 5000, hyperview=partial(shapes_on_hyperview, as_arrays=True)
    ),
    "trails": _benchmark("1,000 Trails", 1000, hyperview=trails),
    "lights": _benchmark("50 moving lights among 500 occluders", 500, hyperview=lights),
    "lights-far": _benchmark(
        "The same, with 10,000 far occluders", 500, hyperview=partial(lights, far=20)
    ),
}
TARGETS = [
    Target("time against arcade's draw calls", 1 / 3, Figure("shapes"), Figure("shapes", "arcade")),
]
