"""Run and jump across a Tiled level: coins, slimes, slopes and a moving platform."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.platformer import pilot

ART = Path(__file__).with_name("assets")
BODY = [(8, 6), (24, 6), (24, 44), (8, 44)]
GOLD = (255, 211, 78)


@dataclass
class Game:
    respawn: tuple[float, float] = (0, 0)
    coins: int = 0
    lives: int = 5


@dataclass
class Thing:
    """Something to touch. Its kind is its class in the map."""

    kind: str


def card(heading: str, words: str, button: str, then: Callable[[], object]) -> hv.Scene:
    """A screen to lay over the game."""
    scene = hv.Scene()
    scene.label(heading, 400, 150, size=72, color=GOLD, stroke=4, anchor=(0.5, 0.5))
    scene.label(words, 400, 235, stroke=2, anchor=(0.5, 0.5))
    scene.add_button(button, 400, 310, action="start")
    scene.input.bind_defaults()
    scene.on_press("start", then)
    return scene


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene((800, 480), assets=ART, title="Meadow Run", seed=seed)
    scene.register(Game, Thing)
    game, keys, sheet = scene.add_resource(Game()), scene.input, scene.assets.sheet
    keys.bind_defaults()
    keys.bind("jump", "space", "up", "w", "pad_a")

    def make(thing: hv.MapObject) -> list[object] | None:
        sensor, spot = [Thing(thing.kind), hv.Outline()], hv.Gob(x=thing.x, y=thing.y)
        match thing.kind:
            case "coin":
                return [*sensor, spot, sheet("coin.png", (24, 24)).animation()]
            case "slime":
                patrol = thing.spline(speed=1, end=hv.End.REVERSE)
                return [*sensor, spot, patrol, sheet("slime.png", (32, 24)).animation()]
            case "flag" | "checkpoint":
                return sensor
            case "hazard":
                return [Thing("hazard"), hv.Physics(mass=0)]
            case "plank":
                return [hv.OneWay()]
            case "lift":
                path = thing.properties["path"].spline(speed=1.2, end=hv.End.REVERSE)
                return [path, hv.Physics(mass=math.inf), hv.OneWay()]
        return None

    level = scene.load_map("meadow.tmx", spawn=make)
    game.respawn = (level.object("start").x, level.object("start").y)
    poses = sheet("hero.json")
    hero = scene.spawn(hv.Gob(poses[0], *game.respawn, z=1), hv.Outline(BODY))
    scene.add(hero, hv.Character(jump_height=108))
    scene.camera.follow(hero, lag_seconds=0.15, offset=(80, 0), limits=level.bounds)
    coins = sum(thing.kind == "coin" for thing in level.objects)
    scene.label(lambda: f"Coins {game.coins} / {coins}", 16, 12, size=24, color=GOLD, stroke=2)
    scene.label(lambda: f"Lives {game.lives}", 784, 12, size=24, stroke=2, anchor=(1, 0))
    scene.audio.play_music("music.wav", volume=0.4)
    scene.on(hv.Jumped, lambda _: scene.audio.play("jump.wav"))

    @scene.add_system
    def control(_: hv.World) -> None:
        walker = scene.get(hero, hv.Character)
        walker.move = keys.axis("left", "right")
        walker.jump, walker.drop = keys.held("jump"), keys.held("down")
        if walker.move:
            scene.get(hero, hv.Gob).flip_x = walker.move < 0
        if walker.on_ground:
            scene.animate(hero, poses.animation("run" if walker.move else "idle"))
        else:
            scene.animate(hero, poses.animation("jump" if walker.vy < 0 else "fall"))

    def end(heading: str) -> None:
        words = f"{game.coins} of {coins} coins in {scene.steps * scene.step_seconds:.0f} seconds"
        again = card(heading, words, "Play again", lambda: scene.stack.reset(build(seed)))
        scene.stack.push(again, overlay=True)

    @scene.on_collision(hv.Character, Thing)
    def touch(event: hv.Collided) -> None:
        gob, walker = scene.get(hero, hv.Gob), scene.get(hero, hv.Character)
        other = scene.get(event.b, hv.Gob)
        match scene.get(event.b, Thing).kind:
            case "coin":
                game.coins += 1
                scene.despawn(event.b)
                scene.burst(other.x, other.y, 14, colors=("white", GOLD))
                scene.audio.play("coin.wav")
            case "slime" if walker.vy > 0:
                walker.vy = -8
                scene.despawn(event.b)
                scene.burst(other.x, other.y, 24, colors=("mediumpurple",), gravity=(0, 0.15))
                scene.audio.play("boom.wav", pitch=2)
            case "slime" | "hazard":
                game.lives -= 1
                scene.burst(gob.x, gob.y, 30, colors=("white", "tomato"))
                (gob.x, gob.y), walker.vx, walker.vy = game.respawn, 0, 0
                scene.camera.shake()
                scene.audio.play("hurt.wav")
                if not game.lives:
                    end("Game over")
            case "checkpoint":
                game.respawn = (other.x, scene.rect(event.b)[3] - 24)
            case "flag":
                scene.audio.play("win.wav")
                end("You win!")

    words = "Arrows run, space jumps. Stamp on the slimes and reach the flag."
    scene.stack.push(card("Meadow Run", words, "Play", scene.stack.pop), overlay=True)
    return scene


if __name__ == "__main__":
    build().run(pilot=pilot)
