"""Collect ten coins, and keep away from the rocks."""

import random
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv

NAME = "My game"
"""Also names the folder in which the player's options are kept."""
ART = Path(__file__).with_name("assets")
GOAL = 10


@dataclass
class Game:
    coins: int = 0
    ending: str = ""


@dataclass
class Player:
    """Marks the ship."""

    speed: float = 5
    """Pixels per step."""


@dataclass
class Coin:
    """Marks a coin."""


@dataclass
class Rock:
    """Marks a rock."""


def bind_controls(scene: hv.Scene) -> None:
    scene.input.bind(
        up="up w stick_up",
        down="down s stick_down",
        left="left a stick_left",
        right="right d stick_right",
        pause="p pad_start",
    )


def new_seed(scene: hv.Scene) -> int:
    """From the scene's own chance, which a save or a rewind restores."""
    return scene.random.getrandbits(31)


def title(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(title=NAME, assets=ART, seed=seed)
    scene.spawn(hv.Gob("stars.png", 400, 300))
    bind_controls(scene)
    hv.load_options(scene, NAME)
    hv.ui.menu(
        scene,
        hv.ui.heading(NAME),
        hv.ui.button("Play", lambda: scene.stack.replace(build(new_seed(scene)))),
        hv.ui.button("Options", lambda: hv.ui.options(scene)),
        hv.ui.button("Quit", scene.stop),
    )
    return scene


def show_over(game: hv.Scene, heading: str, first: hv.ui.Widget) -> None:
    """Stops the game under a menu. That is a scene of its own, so no save of the game holds it."""
    scene = hv.Scene()
    bind_controls(scene)
    hv.ui.menu(
        scene,
        hv.ui.heading(heading),
        first,
        hv.ui.button("Options", lambda: hv.ui.options(scene)),
        hv.ui.button("Quit to title", lambda: scene.stack.reset(title(new_seed(game)))),
    )
    game.stack.push(scene, overlay=True)


def build(seed: int = 0) -> hv.Scene:
    """The same seed gives the same coins and rocks, which tests and replays rely on."""
    scene = hv.Scene(title=NAME, assets=ART, seed=seed)
    scene.register(Game, Player, Coin, Rock)
    prefabs = scene.load_prefabs("prefabs.toml")
    game, keys, between = scene.add_resource(Game()), scene.input, scene.random.uniform
    bind_controls(scene)

    scene.spawn(hv.Gob("stars.png", 400, 300, z=-1))
    prefabs.spawn("ship", 400, 300)
    scene.label(lambda: f"Coins {game.coins} / {GOAL}", 16, 12)

    @scene.on_press("escape")
    @scene.on_press("pause")
    def pause() -> None:
        show_over(scene, "Paused", hv.ui.back("Resume", scene.stack.pop))
        scene.stack.top.on_press("pause", scene.stack.pop)

    @scene.register
    def offer_another() -> None:
        again = hv.ui.button("Play again", lambda: scene.stack.reset(build(seed + 1)))
        show_over(scene, game.ending, again)

    def end(words: str) -> None:
        game.ending = words
        scene.after(1, offer_another)

    def add_coin() -> None:
        spinning = scene.assets.sheet("coin.png", (24, 24)).animation()
        prefabs.spawn("coin", between(60, 740), between(60, 540), spinning)

    def add_rock(x: float) -> None:
        body = scene.get(prefabs.spawn("rock", x, 40), hv.Physics)
        body.vx, body.vy = between(-2, 2), between(1, 2)

    @scene.add_system
    def steer(world: hv.World) -> None:
        for _, gob, body, player in world.query(hv.Gob, hv.Physics, Player):
            body.vx = player.speed * keys.axis("left", "right")
            body.vy = player.speed * keys.axis("up", "down")
            if body.vx or body.vy:
                gob.angle = hv.math.atan2(body.vy, body.vx)

    @scene.on_collision(Player, Coin)
    def collect(event: hv.Collided) -> None:
        scene.despawn(event.b)
        scene.burst(*event.point, colors=("white", "gold"))
        scene.audio.play("coin.wav")
        game.coins += 1
        if game.coins < GOAL:
            add_coin()
        elif not game.ending:
            end("You win!")

    @scene.on_collision(Player, Rock)
    def crash(event: hv.Collided) -> None:
        if not game.ending:
            scene.despawn(event.a)
            scene.explosion(*event.point)
            scene.audio.play("boom.wav")
            end("Game over")

    add_coin()
    for x in (100, 300, 500, 700):
        add_rock(x)
    return scene


if __name__ == "__main__":
    title(random.getrandbits(31)).run()
