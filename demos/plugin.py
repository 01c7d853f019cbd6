"""A plugin of one component, one resource and one system adds springs to any scene.

Play it with `hyperview demo plugin`. Drag a ball, and hold space to stiffen the springs.
"""

import math
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv


@dataclass
class Spring:
    """Pulls two bodies toward a distance apart. Its own Gob is stretched between them."""

    a: int
    b: int
    length: float


@dataclass
class Stiffness:
    """The force of a spring for each pixel that it is stretched."""

    value: float = 0.05


class SpringSystem(hv.System):
    """Gives both ends of each spring an impulse."""

    def process(self) -> None:
        world = self.world
        stiffness = world.resource(Stiffness).value
        for _, spring in world.query(Spring):
            a, b = world.get(spring.a, hv.Gob), world.get(spring.b, hv.Gob)
            gap = complex(b.x - a.x, b.y - a.y)
            pull = gap * stiffness * (1 - spring.length / max(hv.math.length(gap), 1))
            for end, force in ((spring.a, pull), (spring.b, -pull)):
                body = world.get(end, hv.Physics)
                body.vx += force.real / body.mass
                body.vy += force.imag / body.mass


def stretch(world: hv.World) -> None:
    for _, spring, gob in world.query(Spring, hv.Gob):
        a, b = world.get(spring.a, hv.Gob), world.get(spring.b, hv.Gob)
        gob.x, gob.y = (a.x + b.x) / 2, (a.y + b.y) / 2
        gob.width, gob.angle = (
            hv.math.hypot(b.x - a.x, b.y - a.y),
            hv.math.atan2(b.y - a.y, b.x - a.x),
        )


def springs(scene: hv.Scene) -> None:
    """The plugin."""
    scene.add_resource(Stiffness())
    scene.add_system(SpringSystem, before=hv.ForceSystem)
    scene.add_system(stretch, after=hv.PhysicsSystem)
    scene.register(Spring, Stiffness)


def build(seed: int = 0) -> hv.Scene:
    assets = Path(__file__).parent / "assets"
    scene = hv.Scene(assets=assets, title="Plugin", gravity=(0, 0.12), seed=seed)
    scene.use(springs)
    scene.spawn(hv.Gob("stars.png", 400, 300, z=-2))
    scene.label("Drag a ball. Hold space to stiffen the springs.", 16, 14)

    net: dict[tuple[int, int], int] = {}
    for row in range(6):
        for column in range(11):
            tint = (255 - 17 * column, 120 + 24 * row, 110 + 14 * column)
            mass = math.inf if row == 0 and column % 5 == 0 else 1
            net[row, column] = knot = scene.spawn(
                hv.Gob("ball.png", 150 + 50 * column, 80 + 50 * row, scale=0.7, tint=tint),
                hv.Physics(mass, drag=0.02, response=hv.Response.NONE),
                hv.Pickable(),
            )
            for other in filter(None, (net.get((row - 1, column)), net.get((row, column - 1)))):
                scene.spawn(hv.Gob(hv.box(1, 3, tint), z=-1, opacity=0.6), Spring(knot, other, 45))

    @scene.add_system
    def handle(world: hv.World) -> None:
        scene.resource(Stiffness).value = 0.3 if scene.input.held("space") else 0.05
        if (drag := scene.input.drag) and drag.entity is not None:
            gob = scene.get(drag.entity, hv.Gob)
            gob.x, gob.y = drag.target
            scene.set_velocity(drag.entity, 0, 0)

    return scene


def pilot(scene: hv.Scene) -> None:
    """Pulls a corner of the net aside, and lets go."""

    @scene.add_system
    def pull(world: hv.World) -> None:
        _, corner, _ = list(scene.query(hv.Gob, hv.Pickable))[-1]
        moment = scene.steps % 200
        x, y = (corner.x, corner.y) if moment <= 60 else scene.input.pointer
        scene.input.move_pointer(*((x, y) if moment <= 60 else (min(x + 2, 770), min(y + 2, 570))))
        scene.input.hold("mouse_left", 60 <= moment < 130)


if __name__ == "__main__":
    build().run(pilot=pilot)
