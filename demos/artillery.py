"""Two tanks take turns to shell each other, and the island under them, in a shifting wind."""

import math
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.artillery import pilot

ART = Path(__file__).with_name("assets")
GRAVITY = 0.2
FASTEST = 15
"""A shell's speed at full charge, in pixels per step."""
SEA_LEVEL = 560
FUEL = 70
"""Steps of driving in a turn."""
WEAPONS = {"Shell": (36, 34), "Big one": (68, 50), "Dirt": (0, 0)}
"""Each one's crater radius and greatest damage. A tank has one big one."""
HELP = "Left and right drive, up and down aim, Tab changes weapon. Hold space, and let go to fire"


@dataclass
class Game:
    turn: int = 0
    weapon: str = "Shell"
    charge: float = 0.0
    fuel: int = FUEL
    wind: float = 0.0
    wait: int = 0
    """Steps until the next turn, once the shell has gone. 0 while a player has the controls."""
    ending: str = ""


@dataclass
class Tank:
    name: str
    facing: int
    hull: int
    barrel: int
    elevation: float = 0.9
    has_big_one: bool = True


@dataclass
class Shell:
    weapon: str


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Artillery", seed=seed, gravity=(0, GRAVITY))
    scene.register(Game, Tank, Shell)
    game, keys = scene.add_resource(Game(turn=seed % 2)), scene.input
    keys.bind_defaults()
    keys.bind(weapon="tab pad_x")
    scene.on_press("start", lambda: scene.stack.replace(build(seed + 1)))
    leaves = add_scenery(scene)
    island = scene.spawn(hv.Gob("island.png", 400, 300), hv.Terrain(loose=True))
    tanks = [add_tank(scene, "Red", 110, 1), add_tank(scene, "Blue", 690, -1)]
    gauge = hv.Bar(0, maximum=1, width=44, color=(255, 150, 40), offset=(0, -4))
    marker = scene.spawn(hv.Gob("marker.png", z=6), gauge)
    scene.label(lambda: game.ending, 400, 90, size=56, anchor=(0.5, 0.5), stroke=3)
    scene.label(lambda: status(game), 400, 10, size=20, anchor=(0.5, 0), stroke=2)
    scene.label(HELP, 400, 594, size=14, anchor=(0.5, 1), stroke=2)

    @scene.add_system
    def take_turn(_: hv.World) -> None:
        for _entity, tracks in scene.query(hv.Character):
            tracks.move = 0
        if game.wait or game.ending or not scene.alive(tanks[game.turn]):
            return
        tank, tracks = (
            scene.get(tanks[game.turn], Tank),
            scene.get(tanks[game.turn], hv.Character),
        )
        if way := keys.held("right") - keys.held("left"):
            tank.facing, tracks.move = way, way * (game.fuel > 0)
            game.fuel = max(game.fuel - 1, 0)
        tank.elevation += 0.015 * (keys.value("up") - keys.value("down"))
        tank.elevation = min(max(tank.elevation, -0.6), math.pi / 2)
        if keys.pressed("weapon"):
            names = [name for name in WEAPONS if tank.has_big_one or name != "Big one"]
            game.weapon = names[(names.index(game.weapon) + 1) % len(names)]
        if keys.held("action") and game.charge < 1:
            game.charge += 1 / 80
        elif game.charge:
            fire(scene, tank, game)

    @scene.add_system
    def referee(_: hv.World) -> None:
        for entity, gob, physics in scene.query(hv.Gob, hv.Physics, without=(hv.TerrainWall,)):
            if scene.has(entity, Shell):
                physics.vx += game.wind
            if gob.y > SEA_LEVEL + 60 or abs(gob.x - 400) > 700:
                scene.despawn(entity)
        for entity, gob, tracks in scene.query(hv.Gob, hv.Character):
            if gob.y > SEA_LEVEL or tracks.crushed:
                scene.damage(entity, math.inf)
        left = [tank.name for _, tank in scene.query(Tank)]
        if len(left) < 2:
            game.ending = f"{left[0]} wins! Press Enter" if left else "A draw! Press Enter"
        elif game.wait and not scene.query(Shell):
            game.wait -= 1
            if not game.wait:
                game.turn, game.weapon, game.fuel = 1 - game.turn, "Shell", FUEL
                game.wind = scene.random.randint(-4, 4) / 150

    def show(_: hv.World) -> None:
        for entity, _tank in scene.query(Tank):
            dress(scene, entity)
        arrow = scene.get(marker, hv.Gob)
        arrow.visible = not (game.wait or game.ending)
        if gob := scene.find(tanks[game.turn], hv.Gob):
            arrow.x, arrow.y = gob.x, gob.y - 50 + 3 * hv.math.sin(scene.steps / 8)
        scene.get(marker, hv.Bar).value = game.charge
        scene.get(leaves, hv.Emitter).gravity = (3 * game.wind, 0.006)

    scene.add_system(show, after=hv.ExplodeSystem)

    @scene.on_collision(Shell, hv.Gob)
    def burst(hit: hv.Collided) -> None:
        radius, harm = WEAPONS[scene.get(hit.a, Shell).weapon]
        scene.despawn(hit.a)
        if radius:
            blast(scene, island, complex(*hit.point), radius, harm)
            return
        hv.add_ground(scene, island, *hit.point, "clod.png")
        for _entity, gob, _tank in scene.query(hv.Gob, Tank):
            hv.carve(scene, island, gob.x, gob.y - 8, picture=hv.box(30, 34))  # Room to breathe.
        scene.audio.play("hurt.wav")

    @scene.on(hv.Loosened)
    def make_brittle(event: hv.Loosened) -> None:
        scene.add(event.piece, hv.HitPoints(20, damage_factor=0), hv.Breakable(debris_seconds=3))

    @scene.on(hv.Exploded)
    def wreck(event: hv.Exploded) -> None:
        if tank := scene.find(event.entity, Tank):
            scene.despawn(tank.barrel)
            scene.add(tank.hull, hv.Physics(vy=-4), hv.HitPoints(0), hv.Breakable(speed=2))

    return scene


def status(game: Game) -> str:
    arrows = ("<" if game.wind < 0 else ">") * round(abs(game.wind) * 150) or "calm"
    return f"{('Red', 'Blue')[game.turn]}: {game.weapon}      Wind {arrows}      Fuel {game.fuel}"


def add_scenery(scene: hv.Scene) -> int:
    """Returns the entity whose leaves show the wind."""
    scene.spawn(hv.Gob("sky.png", 400, 300, z=-4, scale=1.05))
    scene.spawn(hv.Gob("hills.png", 400, 470, z=-3, width=840, tint=(190, 215, 235)))
    scene.spawn(hv.Gob("cave_wall.png", 400, 300, z=-1))
    for y, z, speed in ((572, -2.5, 0.2), (586, 5, 0.35)):
        swell = hv.Spline([(375, y), (425, y)], speed=speed, end=hv.End.LOOP)
        scene.spawn(hv.Gob("sea.png", z=z), swell)
    leaves = hv.Emitter(
        14, radius=480, life_seconds=2.5, speed=0.2, size=5, spin=0.1, colors=("white",), z=-2
    )
    return scene.spawn(hv.Gob(None, 400, 200), leaves)


def add_tank(scene: hv.Scene, name: str, x: float, facing: int) -> int:
    """An unseen box drives and is hit. The pictures follow it, and lean with the ground."""
    hull = scene.spawn(hv.Gob(f"tank_{name.lower()}.png", x, 330, z=3, anchor=(0.5, 1)))
    barrel = scene.spawn(hv.Gob("barrel.png", x, 330, z=2, anchor=(0, 0.5)))
    return scene.spawn(
        hv.Gob(None, x, 330, z=4, width=22, height=22),
        hv.Character(1.1, acceleration=0.25, air_acceleration=0.01, gravity=GRAVITY, max_slope=1.1),
        hv.Filter(2),
        hv.HitPoints(100, damage_factor=0),
        hv.Bar(width=40, offset=(0, -12), color=(240, 80, 90) if facing > 0 else (80, 150, 240)),
        Tank(name, facing, hull, barrel),
    )


def dress(scene: hv.Scene, entity: int) -> None:
    gob, tank = scene.get(entity, hv.Gob), scene.get(entity, Tank)
    hull, barrel = scene.get(tank.hull, hv.Gob), scene.get(tank.barrel, hv.Gob)
    feet = [scene.raycast((gob.x + dx, gob.y), (gob.x + dx, gob.y + 34), 1) for dx in (-10, 10)]
    left, right = (foot.point[1] if foot else gob.y + 11 for foot in feet)
    hull.angle += 0.3 * (hv.math.atan2(right - left, 20) - hull.angle)
    hull.x, hull.y, hull.flip_x = gob.x, (left + right) / 2 + 1, tank.facing < 0
    pivot = complex(hull.x, hull.y) + hv.math.rect(17, hull.angle - math.pi / 2)
    barrel.x, barrel.y = pivot.real, pivot.imag
    barrel.angle = -tank.elevation if tank.facing > 0 else math.pi + tank.elevation


def fire(scene: hv.Scene, tank: Tank, game: Game) -> None:
    barrel = scene.get(tank.barrel, hv.Gob)
    way = hv.math.rect(1, barrel.angle)
    muzzle, velocity = complex(barrel.x, barrel.y) + 28 * way, FASTEST * game.charge * way
    size, color = (4, "#2b2d42") if game.weapon == "Shell" else (7, "#8a4a2b")
    scene.spawn(
        hv.Gob(hv.disc(size, color), muzzle.real, muzzle.imag, z=4),
        hv.Outline(radius=3),
        hv.Physics(response=hv.Response.NONE, vx=velocity.real, vy=velocity.imag),
        hv.Filter(4),
        hv.Emitter(90, speed=0.2, size=(5, 12), opacity=(0.7, 0), colors=("orange", "white")),
        Shell(game.weapon),
    )
    tank.has_big_one &= game.weapon != "Big one"
    game.charge, game.wait = 0.0, 60
    scene.audio.play("shoot.wav")


def blast(scene: hv.Scene, island: int, at: complex, radius: float, harm: float) -> None:
    for entity in scene.within(at.real, at.imag, radius + 10):
        if scene.has(entity, hv.HitPoints):
            gob = scene.get(entity, hv.Gob)
            away = complex(gob.x, gob.y) - at
            force = min(max(1.3 - hv.math.length(away) / (radius + 20), 0.3), 1)
            scene.damage(entity, harm * force if scene.has(entity, Tank) else harm)
            if tracks := scene.find(entity, hv.Character):
                tracks.vx, tracks.vy = math.copysign(1.2 * force, away.real), -3.5 * force
    earth = hv.carve(scene, island, at.real, at.imag, radius)
    dirt = hv.Emitter(
        earth / 3, speed=(1, 5), gravity=(0, GRAVITY), size=(7, 3), colors=("#a5693f",), z=4
    )
    scene.spawn(hv.Gob(None, at.real, at.imag), dirt, hv.Lifetime(0.07))
    scene.explosion(at.real, at.imag, size=2.8 * radius, z=4)
    scene.camera.shake(radius / 8)
    scene.audio.play("boom.wav")


if __name__ == "__main__":
    build().run(pilot=pilot)
