"""Drive a sprung car over rough ground and a rope bridge, collecting coins on the way."""

import itertools
import math
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.car import pilot

ART = Path(__file__).with_name("assets")
HELP = "Right drives, left reverses, both tilt in the air; space rights the car; the mouse drags"
ROAD, BOTTOM = 440, 800
"""The y of level ground, and of the foot of the cliffs."""
BRIDGE = (2900, 3300)
FINISH, END = 6300, 6600
WHEELS = (-34, 34)

Point = tuple[float, float]


@dataclass
class Game:
    coins: int = 0
    steps: int = 0
    ending: str = ""


@dataclass
class Car:
    """Marks the chassis."""


@dataclass
class Coin:
    """Marks a coin."""


def height(x: float) -> float:
    """The ground's y: hills and bumps, level at the start, the bridge and the finish."""
    from_level = min(x - 450, abs(x - sum(BRIDGE) / 2) - 260, FINISH - 350 - x)
    hills = (
        (45 + x / 200) * hv.math.sin(x / 170)
        + (12 + x / 600) * hv.math.sin(x / 71)
        + 4 * hv.math.sin(x / 23)
    )
    return ROAD - hills * max(0, min(from_level / 250, 1))


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Car", seed=seed, gravity=(0, 0.3))
    scene.register(Game, Car, Coin)
    scene.use(hv.drag_bodies)
    game, keys = scene.add_resource(Game()), scene.input
    keys.bind_defaults()
    scene.on_press("start", lambda: scene.stack.replace(build(seed)))
    add_land(scene)
    add_bridge(scene)
    scene.label(lambda: f"Coins {game.coins}    Time {game.steps / 60:.1f}", 16, 12, stroke=2)
    scene.label(lambda: game.ending, 400, 150, size=64, anchor=(0.5, 0.5), stroke=3)
    scene.label(HELP, 400, 592, size=14, anchor=(0.5, 1), stroke=2)

    car = scene.spawn(hv.Gob("car.png", 200, ROAD - 42, z=1), hv.Physics(4, restitution=0), Car())
    exhaust = hv.Emitter(30, offset=(-60, 12), direction=math.pi, spread=0.7, size=(5, 16))
    scene.add(car, hv.RigidBody(), hv.Pickable(), exhaust)
    wheels = []
    for dx in WHEELS:
        tyre = hv.RigidBody(shapes=[hv.CircleShape(17)], friction=1.4)
        wheels.append(scene.spawn(hv.Gob("wheel.png", 200 + dx, ROAD - 17, z=2), tyre))
        scene.spawn(hv.WheelJoint(car, b=wheels[-1], hertz=4, limits=(-8, 6), max_torque=13))
    scene.camera.follow(car, lag_seconds=0.2, offset=(140, -90), limits=(0, -80, END, 720))

    @scene.add_system
    def drive(_: hv.World) -> None:
        pedal, gob = 0 if game.ending else keys.axis("left", "right"), scene.get(car, hv.Gob)
        for _axle, joint in scene.query(hv.WheelJoint):
            joint.motor_speed = 0.42 * pedal if pedal or game.ending else None
        scene.get(car, hv.Emitter).active = pedal != 0
        flying = not any(scene.collision(wheel).collided for wheel in wheels)
        if pedal and flying and scene.bodies.is_loaded(car):
            scene.bodies.handle(car).apply_torque(-8 * pedal)
        if keys.pressed("action") or gob.y > BOTTOM:
            x = BRIDGE[0] - 150 if BRIDGE[0] - 80 < gob.x < BRIDGE[1] + 80 else gob.x
            x = max(100, min(x, END - 100))
            scene.bodies.reload(car, at=(x, height(x) - 90))
            for wheel, dx in zip(wheels, WHEELS, strict=True):
                scene.bodies.reload(wheel, at=(x + dx, height(x) - 65))
        if not game.ending:
            game.steps += 1
            if gob.x > FINISH:
                game.ending = "Finished!"
                scene.burst(FINISH, ROAD - 90, 80, colors=("yellow", "red"), speed=(2, 6))
                scene.audio.play("win.wav")

    @scene.on_collision(Car, Coin)
    def collect(event: hv.Collided) -> None:
        scene.despawn(event.b)
        game.coins += 1
        scene.burst(*event.point, 10, colors=("yellow",))
        scene.audio.play("coin.wav")

    return scene


def add_land(scene: hv.Scene) -> None:
    scene.spawn(hv.Gob("sky.png", 400, 300, z=-3), hv.Parallax(0))
    scene.spawn(
        hv.Gob("hills.png", 400, 420, z=-2, scale=1.4), hv.Parallax(0.3, y=0.1, repeat_x=True)
    )
    for left, right in ((0, BRIDGE[0]), (BRIDGE[1], END)):
        top: list[Point] = [(x - left, height(x) - 300) for x in range(left, right + 1, 20)]
        scene.spawn(
            hv.Gob(scene.assets.add(f"land at {left}", paint(top)), left, 300, anchor=(0, 0)),
            hv.Outline([*top, (right - left, BOTTOM - 300), (0, BOTTOM - 300)]),
            hv.RigidBody(hv.BodyKind.STATIC, friction=1),
        )
    for x in (-20, END + 20):
        scene.spawn(hv.Gob(None, x, 0, width=40, height=2000), hv.Physics(math.inf))
    tiles, coins = (
        scene.assets.sheet(f"{n}.png", (s, s)) for n, s in (("tiles", 32), ("coin", 24))
    )
    for x in range(60, END, 130):
        if not BRIDGE[0] - 20 < x < BRIDGE[1] + 20:
            tile = tiles[scene.random.choice((16, 17, 18, 20, 22))]
            scene.spawn(hv.Gob(tile, x, height(x) - 12, z=-1))
    for x in range(500, FINISH - 300, 160):
        scene.spawn(hv.Gob(None, x, height(x) - 50), coins.animation(), hv.Outline(), Coin())
    for row, column in itertools.combinations_with_replacement(range(3), 2):
        crate = hv.Gob("crate.png", FINISH - 200 + 30 * column - 15 * row, ROAD - 14 - 28 * row)
        crate.scale = 0.7
        scene.spawn(crate, hv.Physics(0.2, restitution=0), hv.RigidBody(), hv.Pickable())
    scene.spawn(hv.Gob("flag.png", FINISH + 16, ROAD - 46, z=-1))


def add_bridge(scene: hv.Scene, planks: int = 12) -> None:
    """Planks pinned end to end, and to the scene at both cliffs."""
    left, right = BRIDGE
    sags = [28 * hv.math.sin(math.pi * n / planks) for n in range(planks + 1)]
    pins = [(left + (right - left) * n / planks, ROAD + 5 + sag) for n, sag in enumerate(sags)]
    previous = None
    for (x, y), (next_x, next_y) in itertools.pairwise(pins):
        gob = hv.Gob("plank.png", (x + next_x) / 2, (y + next_y) / 2, width=32, height=10)
        gob.angle = hv.math.atan2(next_y - y, next_x - x)
        weight = hv.Physics(0.6, restitution=0, drag=0.02)
        plank = scene.spawn(gob, weight, hv.RigidBody(friction=1), hv.Pickable())
        scene.spawn(hv.RevoluteJoint(plank, b=previous, anchor=(x, y)))
        scene.spawn(hv.Gob(hv.box(38, 3, color=(235, 210, 150)), z=0.5), hv.Parent(plank))
        previous = plank
    scene.spawn(hv.RevoluteJoint(plank, anchor=pins[-1]))
    for x in (left - 5, right + 5):
        scene.spawn(hv.Gob("plank.png", x, ROAD - 6, angle=math.pi / 2, width=52, z=0.6))


def paint(top: list[Point]) -> Image.Image:
    """Earth under a line, with grass along it."""
    size = (int(top[-1][0]), BOTTOM - 300)
    earth, dirt = Image.new("RGBA", size), Image.open(ART / "tiles.png").crop((96, 0, 128, 32))
    for corner in itertools.product(range(0, size[0], 32), range(0, size[1], 32)):
        earth.paste(dirt, corner)
    for depth, color in ((17, "#3f8a3c"), (13, "#6cc24a"), (3, "#a5e070")):
        grass = [(0.0, 0.0), *((x, y + depth) for x, y in top), (size[0], 0)]
        ImageDraw.Draw(earth).polygon(grass, color)
    # Drawn four times as tall and then shrunk, for a smooth edge.
    mask = Image.new("L", (size[0], 4 * size[1]))
    ImageDraw.Draw(mask).polygon([(0, mask.height), *((x, 4 * y) for x, y in top), mask.size], 255)
    earth.putalpha(mask.reduce((1, 4)))
    return earth


if __name__ == "__main__":
    build().run(pilot=pilot)
