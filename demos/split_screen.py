"""Two players race for beacons in the dark, each with half of the screen, and share a minimap.

Play it with `hyperview demo split_screen`. One steers with W, A and D, one with the arrows.
"""

import math
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv

SIDE = 1800
"""Of the square field, in pixels."""
COLORS = ("orange", "deepskyblue")
KEYS = (("a", "d", "w"), ("left", "right", "up"))


@dataclass
class Racer:
    number: int
    view: int
    score: int = 0


@dataclass
class Beacon:
    pass


def build(seed: int = 0) -> hv.Scene:
    assets, middle = Path(__file__).parent / "assets", SIDE / 2
    scene = hv.Scene(
        assets=assets,
        title="Split screen",
        seed=seed,
        background=(74, 85, 120),
        bounds=(0, 0, SIDE, SIDE),
    )
    scene.register(Racer, Beacon)
    scene.add_resource(hv.Lighting((70, 70, 95)))
    chance, canvas = scene.random, scene.resource(hv.Canvas)

    for x in range(100, SIDE, 200):
        for y in range(100, SIDE, 200):
            if hv.math.hypot(x - middle, y - middle) > 150 and chance.random() < 0.7:
                place = x + chance.uniform(-35, 35), y + chance.uniform(-35, 35)
                rock = hv.Gob(f"rock{chance.randint(1, 5)}.png", *place, scale=0.7, angle=x + y)
                scene.spawn(rock, hv.Outline(), hv.Physics(math.inf), hv.Occluder())
    beacon = scene.spawn(
        hv.Gob(hv.disc(14, "palegreen"), middle - 100, middle - 300),
        hv.Outline(),
        hv.Light(260, color="palegreen"),
        hv.Material(lit=False),
        Beacon(),
    )

    def add_racer(number: int, color: str) -> None:
        # A view turns with its ship, so that up is always ahead.
        view = scene.spawn(hv.Gob(None, 200 + 400 * number, 300), hv.Hud(), hv.View((400, 600)))
        ship = scene.spawn(
            hv.Gob("ship.png", middle - 50 + 100 * number, middle, angle=-math.pi / 2),
            hv.Outline(),
            hv.Physics(restitution=0.5),
            hv.Boundary(hv.Edge.BOUNCE),
            hv.Light(420, color="#fff2d0", cone=1.2),
            hv.Material(lit=False, rim=2, rim_color=color),
            hv.Trail(0.6, color=color, width=12),
            Racer(number, view),
        )
        scene.get(view, hv.View).target = ship
        scene.label(
            lambda: scene.get(ship, Racer).score, 16 + 744 * number, 10, size=36, color=color
        )
        left, right, thrust = KEYS[number]
        hint = f"{thrust.title()} flies, {left.title()} and {right.title()} turn"
        scene.label(hint, 16 + 768 * number, 590, size=16, color=color, anchor=(number, 1))
        scene.input.bind(**{f"left{number}": left, f"right{number}": right, f"go{number}": thrust})

    for number, color in enumerate(COLORS):
        add_racer(number, color)
    minimap = hv.View(
        (150, 150), x=middle, y=middle, zoom=150 / SIDE, lit=False, background="black"
    )
    scene.spawn(hv.Gob(None, 400, 515, z=2), hv.Hud(), minimap)

    @scene.add_system
    def steer(world: hv.World) -> None:
        for ship, gob, physics, racer in world.query(hv.Gob, hv.Physics, Racer):
            gob.angle += 0.06 * scene.input.axis(f"left{racer.number}", f"right{racer.number}")
            push = 0.25 * scene.input.value(f"go{racer.number}")
            physics.vx = 0.96 * physics.vx + push * hv.math.cos(gob.angle)
            physics.vy = 0.96 * physics.vy + push * hv.math.sin(gob.angle)
            world.get(racer.view, hv.View).angle = gob.angle + math.pi / 2
            look = world.get(ship, hv.Material)
            look.flash = max(look.flash - 0.04, 0.0)

    @scene.add_system
    def instruments(world: hv.World) -> None:
        canvas.rect(0, 0, SIDE, SIDE, "slategray", width=10, lit=False)
        canvas.line((400, 0), (400, 600), "black", width=4, hud=True, z=1)
        canvas.rect(325, 440, 475, 590, "white", width=2, hud=True, z=3)
        goal = world.get(beacon, hv.Gob)
        marks = [(goal, "palegreen")]
        for _, gob, racer in world.query(hv.Gob, Racer):
            marks.append((gob, COLORS[racer.number]))
            toward = hv.math.atan2(goal.y - gob.y, goal.x - gob.x) - gob.angle - math.pi / 2
            center = 200 + 400 * racer.number
            canvas.arc(center, 300, 60, toward - 0.2, toward + 0.2, "palegreen", width=4, hud=True)
        for gob, color in marks:
            canvas.circle(
                325 + gob.x * minimap.zoom, 440 + gob.y * minimap.zoom, 4, color, hud=True, z=3
            )

    @scene.on_collision(Racer, Beacon)
    def score(hit: hv.Collided) -> None:
        scene.get(hit.a, Racer).score += 1
        scene.get(hit.a, hv.Material).flash = 1.0
        goal = scene.get(beacon, hv.Gob)
        scene.burst(goal.x, goal.y, 40, colors=["palegreen"], additive=True)
        # Where the lanes between the rocks cross.
        goal.x, goal.y = (chance.randrange(200, SIDE, 200) for _ in "xy")

    return scene


def pilot(scene: hv.Scene) -> None:
    """Both turn toward the beacon, and go when they face it."""

    @scene.add_system
    def play(world: hv.World) -> None:
        [(_, goal, _)] = world.query(hv.Gob, Beacon)
        for _, gob, racer in world.query(hv.Gob, Racer):
            off = math.remainder(
                hv.math.atan2(goal.y - gob.y, goal.x - gob.x) - gob.angle, math.tau
            )
            off += 0.6 * hv.math.sin(world.steps / 40 + 2 * racer.number)  # To slip round rocks.
            scene.input.hold(f"left{racer.number}", off < -0.1)
            scene.input.hold(f"right{racer.number}", off > 0.1)
            scene.input.hold(f"go{racer.number}", abs(off) < 0.8)


if __name__ == "__main__":
    build().run(pilot=pilot)
