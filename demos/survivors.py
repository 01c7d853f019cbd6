"""Hold out for ninety seconds against three thousand creatures that shove one another."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import ecs_hyperview as hv

ART = Path(__file__).with_name("assets")
HELP = "Arrows run, space blasts, coins add blades. Enter starts again."
CROWD, SECONDS, BLAST_SECONDS, MOST_BLADES = 3000, 90, 5, 9
KINDS = ((12, 1.0, 2), (10, 1.5, 1), (16, 0.7, 4))  # Radius, pace, and cuts to kill.
HERO, CREEP, BLADE, COIN = 1, 2, 4, 8  # Filter flags.


@dataclass
class Game:
    health: float = 100
    kills: int = 0
    coins: int = 0
    charge: float = 1
    ending: str = ""


@dataclass(slots=True)
class Creep:
    pace: float
    cuts: int


class Blade:
    """Marks a blade that circles the hero."""


class Coin:
    """Marks a coin."""


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Survivors", seed=seed, damage_scale=0)
    scene.register(Game, Creep, Blade, Coin)
    game, keys, between = scene.add_resource(Game()), scene.input, scene.random.uniform
    keys.bind_defaults()
    scene.on_press("start", lambda: scene.stack.replace(build(seed + 1)))

    sheet, coin = scene.assets.sheet("hero.json"), scene.assets.sheet("coin.png", (24, 24))
    clips = {name: sheet.animation(name) for name in ("idle", "run")}
    ground = hv.Parallax(1, repeat_x=True, repeat_y=True)
    scene.spawn(hv.Gob("grass.png", z=-2, tint=(95, 115, 150)), ground)
    me, legs = hv.Gob(clips["idle"].frames[0], z=2), hv.Physics(60, restitution=0)
    hero = scene.spawn(me, legs, hv.Outline(radius=15), hv.Filter(HERO))
    scene.camera.follow(hero, lag_seconds=0.15)
    scene.label(
        lambda: f"{max(SECONDS - scene.steps // 60, 0)}", 400, 8, size=40, anchor=(0.5, 0), stroke=3
    )
    scene.label(lambda: f"{game.kills} down", 784, 14, anchor=(1, 0), stroke=2)
    scene.bar(lambda: game.health, 16, 16, maximum=100, width=180, color="tomato")
    scene.bar(lambda: game.charge, 16, 34, width=180, height=6, color="aqua")
    scene.label(lambda: game.ending, 400, 180, size=64, anchor=(0.5, 0.5), stroke=4)
    scene.label(
        lambda: HELP if scene.steps < 400 or game.ending else "",
        400,
        560,
        anchor=(0.5, 0),
        stroke=2,
    )

    def add_creep(near: float, far: float) -> None:
        turn, reach, kind = (
            between(0, math.tau),
            math.sqrt(between(near * near, far * far)),
            scene.random.randrange(3),
        )
        x, y = me.x + reach * hv.math.cos(turn), me.y + reach * hv.math.sin(turn)
        size, pace, cuts = KINDS[kind]
        gob = hv.Gob(f"creep{kind + 1}.png", x, y, scale=0.75, angle=turn + math.pi)
        body = hv.Outline(radius=size), hv.Physics(restitution=0), hv.Filter(CREEP, mask=~COIN)
        scene.spawn(gob, *body, Creep(pace, cuts))

    def add_blade() -> None:
        orbit = hv.Orbit(hero, radius=62, speed=0.08)
        gob, shape = hv.Gob(hv.disc(10, "white"), z=3), hv.Outline(radius=10)
        trail = hv.Trail(0.18, color="aqua", width=16)
        scene.spawn(gob, shape, orbit, trail, hv.Filter(BLADE, mask=CREEP), Blade())
        blades = scene.query(hv.Orbit, Blade)
        blades.write(
            hv.Orbit,
            phase=np.arange(len(blades)) * math.tau / len(blades),
            radius=54 + 4 * len(blades),
        )

    def kill(creep: int) -> None:
        gob = scene.get(creep, hv.Gob)
        scene.despawn(creep)
        game.kills += 1
        scene.burst(gob.x, gob.y, 3, colors=("white", "orange"), additive=True, z=4)
        if game.kills % 10 == 0:
            prize = hv.Gob(None, gob.x, gob.y, z=1), coin.animation(), hv.Outline(radius=40)
            scene.spawn(*prize, hv.Filter(COIN, mask=HERO), hv.Lifetime(15), Coin())
        add_creep(1500, 2800)

    for _ in range(CROWD):
        add_creep(300, 2600)
    for _ in range(3):
        add_blade()

    @scene.on_collision(Blade, Creep)
    def cut(event: hv.Collided) -> None:
        creep = scene.get(event.b, Creep)
        creep.cuts -= 1
        scene.get(event.b, hv.Gob).tint = (255, 150, 150)
        if not creep.cuts:
            kill(event.b)

    @scene.on_collision(Coin, hv.Physics)
    def collect(event: hv.Collided) -> None:
        scene.despawn(event.a)
        scene.audio.play("coin.wav", volume=0.4)
        game.coins, game.health = game.coins + 1, min(game.health + 2, 100)
        if game.coins % 4 == 0 and 0 < len(scene.query(Blade)) < MOST_BLADES:
            add_blade()

    @scene.on_press("action")
    def blast() -> None:
        if game.charge >= 1 and not game.ending:
            game.charge = 0
            for creep in scene.within(me.x, me.y, 170, CREEP):
                kill(creep)
            scene.explosion(me.x, me.y, 380, z=5)
            scene.camera.shake(12)
            scene.audio.play("boom.wav")

    @scene.add_system
    def chase(world: hv.World) -> None:
        crowd = world.query(hv.Gob, hv.Physics, Creep)
        (x, y), (pace,) = crowd.read(hv.Gob, "x", "y"), crowd.read(Creep, "pace")
        dx, dy = me.x - x, me.y - y
        distance = np.maximum(np.sqrt(dx * dx + dy * dy), 1)
        pace *= (-1 if game.ending == "You survived!" else 1) / distance
        crowd.write(hv.Physics, vx=dx * pace, vy=dy * pace)
        if world.steps % 10 == 0:
            crowd.write(hv.Gob, angle=hv.math.atan2(dy * pace, dx * pace))
        bites = int((distance < 30).sum())
        me.tint = (255, 90, 90) if bites else (255, 255, 255)
        game.health -= 0.07 * min(bites, 4) * (not game.ending)

    @scene.add_system
    def run(world: hv.World) -> None:
        way = complex(keys.axis("left", "right"), keys.axis("up", "down"))
        way *= 2.4 * (game.health > 0) / max(hv.math.length(way), 1)
        legs.vx, legs.vy = way.real, way.imag
        me.flip_x = way.real < 0 if way.real else me.flip_x
        scene.animate(hero, clips["run" if way else "idle"])
        game.charge = min(game.charge + world.step_seconds / BLAST_SECONDS, 1)
        if not game.ending and (game.health <= 0 or world.steps >= 60 * SECONDS):
            game.ending = "You survived!" if game.health > 0 else "Overrun"
            scene.audio.play("win.wav" if game.health > 0 else "hurt.wav")
            for blade, _ in world.query(Blade):
                world.despawn(blade)

    return scene


def pilot(scene: hv.Scene) -> None:
    """Goes for the nearest coin, and blasts whenever it can."""

    @scene.add_system
    def play(world: hv.World) -> None:
        me = world.get(scene.camera.target or 0, hv.Gob)
        coins = [complex(gob.x - me.x, gob.y - me.y) for _, gob, _ in world.query(hv.Gob, Coin)]
        way = min(coins, key=hv.math.length, default=0j) / 20
        scene.input.steer("left", "right", way.real)
        scene.input.steer("up", "down", way.imag)
        scene.input.hold("action", world.steps % 60 == 0 and world.steps > 240)


if __name__ == "__main__":
    build().run(pilot=pilot)
