"""A solver of your own, whose hits still deal damage: python examples/own_solver.py"""

from dataclasses import dataclass
from itertools import combinations

import ecs_hyperview as hv


@hv.component
@dataclass(slots=True)
class Marble:
    """Bounces as a circle."""

    radius: hv.Positive


def roll_marbles(world: hv.World) -> None:
    """Moves every marble, then bounces each pair that overlaps and is still closing."""
    movement = world.resource(hv.Movement)
    marbles = list(world.query(hv.Gob, hv.Physics, Marble))
    for entity, gob, body, _ in marbles:
        gob.x, gob.y = gob.x + body.vx, gob.y + body.vy
        movement.moved(entity, body.vx, body.vy)
    for (a, here, first, this), (b, there, second, that) in combinations(marbles, 2):
        apart = complex(there.x - here.x, there.y - here.y)
        if not 0 < hv.math.length(apart) <= this.radius + that.radius:
            continue
        normal = apart / hv.math.length(apart)
        speed = (complex(first.vx - second.vx, first.vy - second.vy) / normal).real
        if speed > 0:
            impulse = 2 * speed * normal / (1 / first.mass + 1 / second.mass)
            for body, change in ((first, -impulse / first.mass), (second, impulse / second.mass)):
                body.vx, body.vy = body.vx + change.real, body.vy + change.imag
            point = complex(here.x, here.y) + this.radius * normal
            movement.impact(a, b, (point.real, point.imag), (normal.real, normal.imag), speed)


def marbles(world: hv.World) -> None:
    """The plugin."""
    hv.register(world, Marble)
    world.use(hv.plugins.physics)
    world.use(hv.plugins.damage)
    world.replace_system(hv.PhysicsSystem, roll_marbles)


if __name__ == "__main__":
    scene = hv.Scene()
    scene.use(marbles)
    for x, vx, color in ((200, 3, "tomato"), (600, -1, "skyblue")):
        gob = hv.Gob(hv.disc(30, color), x, 300)
        scene.spawn(gob, hv.Physics(vx=vx), Marble(30), hv.HitPoints(10), hv.Bar())
    scene.run()
