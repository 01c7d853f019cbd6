"""Shoot three waves of rocks, which break into pieces of their own picture."""

import math
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.asteroids import pilot

ART = Path(__file__).with_name("assets")
HELP = "Arrows fly, space shoots, Enter starts again"
WAVES = 3


@dataclass
class Game:
    score: int = 0
    lives: int = 3
    wave: int = 0
    shielded_until: int = 0
    ending: str = ""


class Ship:
    """Marks the player's ship."""


class Rock:
    """Marks a rock, or a piece of one."""


class Shot:
    """Marks a shot."""


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Asteroids", seed=seed, damage_scale=0)
    scene.register(Game, Ship, Rock, Shot)
    game, keys, between = scene.add_resource(Game()), scene.input, scene.random.uniform
    keys.bind_defaults()
    scene.on_press("start", lambda: scene.stack.replace(build(seed + 1)))

    scene.spawn(hv.Gob("stars.png", 400, 300, z=-1))
    ship = scene.spawn(hv.Gob("ship.png", 400, 300, z=1, angle=-math.pi / 2), hv.Outline(), Ship())
    scene.add(ship, hv.Physics(0, drag=0.015), hv.Boundary(hv.Edge.WRAP, margin=16))
    flame = scene.spawn(hv.Gob("flame.png"), hv.Parent(ship, x=-33))
    scene.label(lambda: f"Score {game.score}    Wave {game.wave}    Lives {game.lives}", 16, 12)
    scene.label(lambda: game.ending, 400, 280, size=64, anchor=(0.5, 0.5), stroke=3)
    scene.label(lambda: HELP if scene.steps < 400 or game.ending else "", 400, 360, anchor=(0.5, 0))

    @scene.add_system
    def fly(world: hv.World) -> None:
        for _, gob, body, _ship in world.query(hv.Gob, hv.Physics, Ship):
            gob.angle += 0.08 * keys.axis("left", "right")
            gob.opacity = 0.5 if world.steps < game.shielded_until else 1.0
            dx, dy, thrust = hv.math.cos(gob.angle), hv.math.sin(gob.angle), 0.15 * keys.value("up")
            body.vx, body.vy = body.vx + thrust * dx, body.vy + thrust * dy
            world.get(flame, hv.Gob).visible = thrust > 0
            if keys.pressed("action") or (keys.held("action") and world.steps % 9 == 0):
                shot = hv.Gob("shot.png", gob.x + 24 * dx, gob.y + 24 * dy, angle=gob.angle)
                flight = hv.Physics(0, vx=12 * dx, vy=12 * dy)
                world.spawn(shot, flight, hv.Outline(), hv.Lifetime(0.8), Shot())
                scene.audio.play("shoot.wav", volume=0.4)

    @scene.add_system
    def send_waves(world: hv.World) -> None:
        if game.wave < WAVES and not world.query(Rock):
            game.wave, game.shielded_until = game.wave + 1, world.steps + 120
            for n in range(count := 3 + game.wave):
                x, y = 800 * (n + 0.5) / count, 510 if n % 2 else 90
                gob = hv.Gob(f"rock{n % 5 + 1}.png", x, y, scale=1.25)
                body = hv.Physics(vx=between(-1, 1), vy=between(-1, 1), spin=between(-0.01, 0.01))
                rock = world.spawn(gob, body, hv.Outline(), hv.Boundary(hv.Edge.WRAP, margin=32))
                world.add(rock, hv.HitPoints(3), hv.Breakable(min_size=46, inherit=(Rock,)), Rock())
        elif game.lives and not world.query(Rock):
            game.ending = "You win!"

    @scene.on_collision(Shot, Rock)
    def hit(event: hv.Collided) -> None:
        scene.despawn(event.a)
        scene.damage(event.b, 2, at=event.point)
        scene.burst(*event.point, 12, colors=("white", "orange"), additive=True)

    @scene.on(hv.Exploded)
    def score(_: hv.Exploded) -> None:
        game.score += 10
        scene.audio.play("boom.wav", volume=0.5)

    @scene.on_collision(Ship, Rock)
    def crash(event: hv.Collided) -> None:
        if scene.steps >= game.shielded_until:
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
