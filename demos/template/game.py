"""Collect ten coins, and keep away from the rocks."""

import math
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv

ART = Path(__file__).with_name("assets")
GOAL = 10
SPEED = 5
"""Pixels per step."""


@dataclass
class Game:
    coins: int = 0
    ending: str = ""


@dataclass
class Player:
    """Marks the ship."""


@dataclass
class Coin:
    """Marks a coin."""


@dataclass
class Rock:
    """Marks a rock."""


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(title="My game", assets=ART, seed=seed)
    scene.register(Game, Player, Coin, Rock)
    game, keys, between = scene.add_resource(Game()), scene.input, scene.random.uniform
    keys.bind_defaults()
    scene.on_press("start")(lambda: scene.stack.replace(build(seed + 1)))

    scene.spawn(hv.Gob("stars.png", 400, 300, z=-1))
    scene.spawn(
        hv.Gob("ship.png", 400, 300),
        hv.Outline(),
        hv.Physics(mass=0),
        hv.Boundary(hv.Edge.WRAP),
        Player(),
    )
    scene.label(lambda: f"Coins {game.coins} / {GOAL}", 16, 12)
    scene.label(lambda: game.ending, 400, 300, size=40, stroke=3, anchor=(0.5, 0.5))

    def add_coin() -> None:
        gob = hv.Gob(x=between(60, 740), y=between(60, 540))
        scene.spawn(gob, scene.assets.sheet("coin.png", (24, 24)).animation(), hv.Outline(), Coin())

    def add_rock(x: float) -> None:
        scene.spawn(
            hv.Gob("rock5.png", x, 40),
            hv.Outline(),
            hv.Physics(vx=between(-2, 2), vy=between(1, 2), spin=0.01),
            hv.Boundary(hv.Edge.BOUNCE),
            Rock(),
        )

    @scene.add_system
    def steer(world: hv.World) -> None:
        for _, gob, body, _player in world.query(hv.Gob, hv.Physics, Player):
            body.vx = SPEED * keys.axis("left", "right")
            body.vy = SPEED * keys.axis("up", "down")
            if body.vx or body.vy:
                gob.angle = math.atan2(body.vy, body.vx)

    @scene.on_collision(Player, Coin)
    def collect(event: hv.Collided) -> None:
        scene.despawn(event.b)
        scene.burst(*event.point, colors=("white", "gold"))
        scene.audio.play("coin.wav")
        game.coins += 1
        if game.coins < GOAL:
            add_coin()
        else:
            game.ending = "You win! Press Enter"

    @scene.on_collision(Player, Rock)
    def crash(event: hv.Collided) -> None:
        if not game.ending:
            scene.despawn(event.a)
            scene.explosion(*event.point)
            scene.audio.play("boom.wav")
            game.ending = "Game over. Press Enter"

    add_coin()
    for x in (100, 300, 500, 700):
        add_rock(x)
    return scene


if __name__ == "__main__":
    build().run()
