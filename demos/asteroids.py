"""Shoot three waves of rocks, which break into pieces of their own picture."""

import math
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.asteroids import pilot

ART = Path(__file__).with_name("assets")
WAVES = 3
HELP = "Arrows fly, space shoots, Enter starts again"


@dataclass
class Game:
    score: int = 0
    lives: int = 3
    wave: int = 0
    reloaded_at: int = 0
    shielded_until: int = 120
    ending: str = ""


@dataclass
class Rock:
    """Marks a rock, or a piece of one."""


@dataclass
class Shot:
    """Marks a shot."""


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Asteroids", seed=seed, damage_scale=0)
    scene.register(Game, Rock, Shot)
    game, keys, between = scene.add_resource(Game()), scene.input, scene.random.uniform
    keys.bind_defaults()
    scene.on_press("start")(lambda: scene.stack.replace(build(seed + 1)))

    scene.spawn(hv.Gob("stars.png", 400, 300, z=-1))
    ship = scene.spawn(hv.Gob("ship.png", 400, 300, z=1, angle=-math.pi / 2), hv.Outline())
    scene.add(ship, hv.Physics(0, drag=0.015), hv.Boundary(hv.Edge.WRAP, margin=16))
    flame = scene.spawn(hv.Gob("flame.png"), hv.Parent(ship, x=-33))
    scene.label(lambda: f"Score {game.score}    Wave {game.wave}    Lives {game.lives}", 16, 12)
    scene.label(lambda: game.ending, 400, 280, size=64, anchor=(0.5, 0.5), stroke=3)
    scene.label(lambda: HELP if scene.steps < 400 or game.ending else "", 400, 360, anchor=(0.5, 0))

    @scene.add_system
    def fly(_: hv.World) -> None:
        if not game.lives:
            return
        gob, body = scene.get(ship, hv.Gob), scene.get(ship, hv.Physics)
        gob.angle += 0.08 * keys.axis("left", "right")
        gob.opacity = 0.5 if scene.steps < game.shielded_until else 1.0
        dx, dy, thrust = math.cos(gob.angle), math.sin(gob.angle), 0.15 * keys.value("up")
        body.vx, body.vy = body.vx + thrust * dx, body.vy + thrust * dy
        scene.get(flame, hv.Gob).visible = thrust > 0
        if keys.held("action") and scene.steps >= game.reloaded_at:
            game.reloaded_at = scene.steps + 9
            shot = hv.Gob("shot.png", gob.x + 24 * dx, gob.y + 24 * dy, angle=gob.angle)
            flight = hv.Physics(0, vx=12 * dx, vy=12 * dy)
            scene.spawn(shot, flight, Shot(), hv.Outline(), hv.Lifetime(0.8))
            scene.audio.play("shoot.wav", volume=0.4)

    @scene.add_system
    def send_waves(_: hv.World) -> None:
        if game.ending or scene.query(Rock):
            return
        if game.wave == WAVES:
            game.ending = "You win!"
            return
        game.wave, game.shielded_until = game.wave + 1, scene.steps + 120
        for n in range(count := 3 + game.wave):
            x, y = 800 * (n + 0.5) / count, 510 if n % 2 else 90
            scene.spawn(
                hv.Gob(f"rock{n % 5 + 1}.png", x, y, scale=1.25),
                hv.Physics(vx=between(-1.5, 1.5), vy=between(-1, 1), spin=between(-0.01, 0.01)),
                hv.Breakable(min_size=46, speed=0.8, inherit=(Rock,)),
                hv.Boundary(hv.Edge.WRAP, margin=32),
                hv.HitPoints(3),
                hv.Outline(),
                Rock(),
            )

    @scene.on_collision(Shot, Rock)
    def hit(event: hv.Collided) -> None:
        scene.despawn(event.a)
        scene.damage(event.b, 2, at=event.point)
        scene.burst(*event.point, 12, colors=("white", "orange"), additive=True)

    @scene.on(hv.Exploded)
    def score(_: hv.Exploded) -> None:
        game.score += 10
        scene.audio.play("boom.wav", volume=0.5)

    @scene.on(hv.Collided)
    def crash(event: hv.Collided) -> None:
        if event.a == ship and scene.has(event.b, Rock) and scene.steps >= game.shielded_until:
            game.lives, game.shielded_until = game.lives - 1, scene.steps + 120
            scene.explosion(*event.point, size=96)
            scene.camera.shake()
            scene.audio.play("hurt.wav")
            if not game.lives:
                game.ending = "Game over"
                scene.despawn(ship)

    return scene


if __name__ == "__main__":
    build().run(pilot=pilot)
