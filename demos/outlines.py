"""One picture with four outlines: its box, a hand-set polygon, a rough trace and a fine one.

Play it with `hyperview demo outlines`. Move the pointer to see what counts as touching.
"""

from itertools import pairwise
from pathlib import Path

import shapely

import ecs_hyperview as hv

CLEAR, TOUCHED = (110, 255, 160), (255, 90, 90)


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=Path(__file__).parent / "assets", title="Outlines", seed=seed)
    scene.spawn(hv.Gob("stars.png", 400, 300, z=-1))
    scene.label("Move the pointer. An outline turns red while the ball touches it.", 16, 14)
    probe = scene.spawn(hv.Gob(hv.disc(9, "gold"), z=2), hv.Outline())

    kinds = {
        "trace=False": hv.Outline(trace=False),
        "points=[...]": hv.Outline([(2, 2), (47, 20), (2, 38)]),
        "max_points=8": hv.Outline(max_points=8),
        "epsilon=0.7": hv.Outline(epsilon=0.7),
    }
    for index, (name, outline) in enumerate(kinds.items()):
        x, y = 220 + index % 2 * 360, 175 + index // 2 * 260
        ship = scene.spawn(hv.Gob("ship.png", x, y, scale=3.2), outline)
        scene.label(f"Outline({name})", x, y + 118, anchor=(0.5, 0.5))
        # Each edge is a thin box that rides on the ship, whose scale its offset follows.
        corners = (shapely.get_coordinates(scene.outline(ship)) - (x, y)).tolist()
        for (x0, y0), (x1, y1) in pairwise(corners):
            edge = hv.Gob(hv.box(hv.math.hypot(x1 - x0, y1 - y0) + 1, 2.5), z=1)
            angle = hv.math.atan2(y1 - y0, x1 - x0)
            scene.spawn(edge, hv.Parent(ship, x=(x0 + x1) / 6.4, y=(y0 + y1) / 6.4, angle=angle))
        scene.add(ship, hv.Physics(mass=0, spin=0.006))

    @scene.add_system
    def show(world: hv.World) -> None:
        ball = scene.get(probe, hv.Gob)
        ball.x, ball.y = scene.input.pointer
        touched = {e for e, _ in scene.query(hv.Outline) if scene.collision(e).collided}
        for _, edge, parent in scene.query(hv.Gob, hv.Parent):
            edge.tint = TOUCHED if parent.entity in touched else CLEAR

    return scene


def pilot(scene: hv.Scene) -> None:
    """Leads the ball past each ship."""

    @scene.add_system
    def circle(world: hv.World) -> None:
        angle = scene.steps / 70
        scene.input.move_pointer(400 + 270 * hv.math.cos(angle), 305 + 215 * hv.math.sin(angle))


if __name__ == "__main__":
    build().run(pilot=pilot)
