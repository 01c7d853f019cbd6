"""Ships follow paths until something hits them, drift, and then rejoin.

Play it with `hyperview demo paths`. Click near a ship to throw a rock at it.
"""

import math
from pathlib import Path

import ecs_hyperview as hv

EIGHT = [(400, 220), (560, 110), (710, 220), (560, 330), (400, 220)]
EIGHT += [(240, 110), (90, 220), (240, 330), (400, 220)]
WAVE = [(60, 470), (160, 300), (260, 640), (380, 460)]
ZIGZAG = [(450, 500), (520, 410), (590, 500), (660, 410), (740, 500)]


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=Path(__file__).parent / "assets", title="Paths", seed=seed)
    scene.contact_effect = True
    scene.spawn(hv.Gob("stars.png", 400, 300, z=-2))
    scene.label("Click to throw a rock. A ship that is hit drifts, then rejoins its path.", 16, 14)

    for points, curve, end, color in (
        (EIGHT, hv.Curve.CATMULL_ROM, hv.End.LOOP, (120, 210, 255)),
        (WAVE, hv.Curve.BEZIER, hv.End.REVERSE, (255, 200, 100)),
        (ZIGZAG, hv.Curve.LINEAR, hv.End.REVERSE, (150, 240, 150)),
    ):
        ship = scene.spawn(
            hv.Gob("ship.png"),
            hv.Outline(),
            hv.Physics(mass=3, drag=0.04),
            hv.Spline(points, speed=2.5, curve=curve, end=end, orient=True),
            hv.Boundary(hv.Edge.BOUNCE),
            hv.Emitter(rate=90, direction=math.pi, spread=0.4, offset=(-22, 0), colors=(color,)),
        )
        for distance in range(0, int(scene.path_length(ship)), 12):
            scene.spawn(hv.Gob(hv.disc(1.5, color), *scene.path_point(ship, distance), z=-1))
        for x, y in points:
            scene.spawn(hv.Gob(hv.disc(5, color), x, y, z=-1, opacity=0.6))

    def rejoin(ship: int) -> None:
        scene.resume_spline(ship)
        scene.get(ship, hv.Gob).tint = (255, 255, 255)
        scene.get(ship, hv.Emitter).active = True

    @scene.add_system
    def drift(world: hv.World) -> None:
        for ship, gob, spline, engine in scene.query(hv.Gob, hv.Spline, hv.Emitter):
            if spline.physics_owned and engine.active:
                gob.tint, engine.active = (255, 140, 140), False
                scene.after(1.5, rejoin, ship)

    @scene.on_press("mouse_left")
    def throw() -> None:
        x, y = scene.input.pointer
        aim = hv.math.atan2(y - 620, x - 400)
        scene.spawn(
            hv.Gob("rock5.png", 400, 620, scale=0.5),
            hv.Outline(),
            hv.Physics(vx=14 * hv.math.cos(aim), vy=14 * hv.math.sin(aim), spin=0.1),
            hv.Lifetime(3),
        )

    scene.register(rejoin)
    return scene


def pilot(scene: hv.Scene) -> None:
    """Throws a rock at each ship in turn, aiming ahead of it."""

    @scene.add_system
    def aim(world: hv.World) -> None:
        if scene.steps % 70 == 30:
            ships = list(scene.query(hv.Gob, hv.Physics, hv.Spline))
            _, gob, physics, _ = ships[scene.steps // 70 % len(ships)]
            lead = hv.math.hypot(gob.x - 400, gob.y - 620) / 14
            scene.input.click(gob.x + physics.vx * lead, gob.y + physics.vy * lead)


if __name__ == "__main__":
    build().run(pilot=pilot)
