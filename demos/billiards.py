"""Billiards: equal balls pass their momentum on, lose it to the cloth, and drop into pockets.

Play it with `hyperview demo billiards`. Click to shoot the white ball toward the pointer.
"""

from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv

LEFT, TOP, RIGHT, BOTTOM = 70, 150, 730, 490
SPOT = (230, 320)
COLORS = [(255, 205, 40), (50, 100, 235), (235, 55, 55), (150, 75, 205), (255, 135, 35)]


@dataclass
class Ball:
    is_white: bool = False


@dataclass
class Pocket:
    pass


def build(seed: int = 0) -> hv.Scene:
    assets, table = Path(__file__).parent / "assets", (LEFT, TOP, RIGHT, BOTTOM)
    scene = hv.Scene(
        assets=assets, title="Billiards", background=(24, 26, 36), bounds=table, seed=seed
    )
    for border, color in ((38, "#3b2314"), (34, "#7a4a28"), (12, "#14633c"), (0, "#1f8a52")):
        size = (RIGHT - LEFT + 2 * border, BOTTOM - TOP + 2 * border)
        scene.spawn(hv.Gob(hv.box(*size, color), 400, 320, z=-2))
    for x in (LEFT, 400, RIGHT):
        for y in (TOP - 2, BOTTOM + 2):
            scene.spawn(hv.Gob(hv.disc(21, "#0c0d12"), x, y, z=-1))
            scene.spawn(hv.Gob(None, x, y, width=18, height=18), hv.Outline(), Pocket())

    def ball(x: float, y: float, tint: tuple[int, int, int], is_white: bool = False) -> int:
        return scene.spawn(
            hv.Gob("ball.png", x, y, width=26, height=26, tint=tint),
            hv.Outline(radius=16),
            hv.Physics(restitution=0.98, drag=0.012),
            hv.Boundary(hv.Edge.BOUNCE),
            Ball(is_white),
        )

    def rack() -> None:
        places = [(row, seat - row / 2) for row in range(5) for seat in range(row + 1)]
        for number, (row, seat) in enumerate(places):
            ball(
                520 + row * 23,
                320 + seat * 26.4,
                (45, 45, 55) if number == 4 else COLORS[number % 5],
            )

    white = ball(*SPOT, (255, 255, 255), is_white=True)
    cue = scene.spawn(hv.Gob(hv.box(170, 5, "#e8c98c"), z=1, anchor=(1.12, 0.5)))
    rack()
    scene.label("Click to shoot. The further the pointer, the harder.", 16, 14)
    scene.label(
        lambda: f"Balls left: {len(scene.query(Ball)) - 1}", 400, 70, size=30, anchor=(0.5, 0.5)
    )

    @scene.add_system
    def aim(world: hv.World) -> None:
        gob, stick = scene.get(white, hv.Gob), scene.get(cue, hv.Gob)
        dx, dy = scene.input.pointer[0] - gob.x, scene.input.pointer[1] - gob.y
        stick.x, stick.y, stick.angle = gob.x, gob.y, hv.math.atan2(dy, dx)
        stick.visible = is_still(scene)
        if stick.visible and scene.input.pressed("mouse_left"):
            scene.push(white, dx / 11, dy / 11)

    @scene.on_collision(Ball, Pocket)
    def sink(event: hv.Collided) -> None:
        if event.a == white:
            gob = scene.get(white, hv.Gob)
            gob.x, gob.y = SPOT
            scene.set_velocity(white, 0, 0)
            return
        scene.burst(*event.point, colors=(scene.get(event.a, hv.Gob).tint,))
        scene.despawn(event.a)
        if len(scene.query(Ball)) == 1:
            rack()

    scene.register(Ball, Pocket)
    return scene


def is_still(scene: hv.Scene) -> bool:
    return all(hv.math.hypot(body.vx, body.vy) < 0.3 for _, body in scene.query(hv.Physics))


def pilot(scene: hv.Scene) -> None:
    """Shoots hard at one ball after another."""

    @scene.add_system
    def shoot(world: hv.World) -> None:
        if scene.steps % 30 == 29 and is_still(scene):
            white, *others = (gob for _, gob, _ in scene.query(hv.Gob, Ball))
            target = others[scene.steps // 30 % len(others)]
            aim = hv.math.atan2(target.y - white.y + 2, target.x - white.x)
            scene.input.click(white.x + 300 * hv.math.cos(aim), white.y + 300 * hv.math.sin(aim))


if __name__ == "__main__":
    build().run(pilot=pilot)
