"""Dig the gems out of a new dungeon each time, while ghouls find their way to you."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from random import Random

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.dungeon import pilot

ART = Path(__file__).with_name("assets")
TILE, COLUMNS, ROWS = 32, 45, 33
ROCK, BEDROCK, OPEN = "#", "=", " "
GEMS, HEARTS, MOST_GHOULS = 8, 5, 60
SWING_STEPS, SAFE_STEPS = 16, 70
REACH = 26
"""From the miner to the middle of a blow."""
FIRE, ICE, DUST = (255, 170, 90), (110, 255, 240), ((138, 106, 85), (190, 160, 130))

Cell = tuple[int, int]


@dataclass
class Game:
    gems: int = 0
    hearts: int = HEARTS
    stones: int = 0
    ready_at: int = 0
    """The step from which the miner can swing again."""
    safe_until: int = 0
    ending: str = ""


@dataclass
class Miner:
    """Marks the player."""


@dataclass
class Ghoul:
    """Marks an enemy."""


@dataclass
class Gem:
    """Marks a prize."""


def middle(column: int, row: int) -> tuple[float, float]:
    return (column + 0.5) * TILE, (row + 0.5) * TILE


def generate(random: Random) -> tuple[list[list[str]], list[Cell]]:
    """A room in each of twelve plots, each joined to an earlier one. Returns their middles too."""
    cells = [[BEDROCK] * COLUMNS for _ in range(ROWS)]

    def fill(one: Cell, other: Cell, value: str = OPEN) -> None:
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(one, other, strict=True))
        for row in cells[top : bottom + 1]:
            row[left : right + 1] = value * (right + 1 - left)

    fill((1, 1), (COLUMNS - 2, ROWS - 2), ROCK)
    rooms: dict[Cell, Cell] = {}
    for i, j in itertools.product(range(4), range(3)):
        x, y = rooms[i, j] = 6 + 11 * i + random.randint(-1, 1), 6 + 10 * j + random.randint(-1, 1)
        wide, tall = random.randint(2, 3), random.randint(2, 3)
        fill((x - wide, y - tall), (x + wide, y + tall))
        earlier = [rooms[plot] for plot in ((i - 1, j), (i, j - 1)) if plot in rooms]
        for other in random.sample(earlier, min(len(earlier), random.randint(1, 2))):
            fill((x, y), (other[0], y))
            fill((other[0], y), other)
    return cells, list(rooms.values())


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Dungeon", background=(10, 9, 18), seed=seed)
    game, keys, random = scene.add_resource(Game()), scene.input, scene.random
    scene.add_resource(hv.Lighting(ambient=(52, 50, 78)))
    keys.bind_defaults()
    keys.bind(build="e pad_b")
    scene.on_press("start", lambda: scene.stack.replace(build(seed + 1)))

    cells, rooms = generate(random)
    sheet = scene.assets.sheet("dungeon.png", TILE)
    floor = [[random.choice("abc") if cell == OPEN else "d" for cell in row] for row in cells]
    tiles = {name: sheet[16 + n] for n, name in enumerate("abcd" + BEDROCK)}
    rock = hv.Autotile([sheet[mask] for mask in range(16)], joins=[BEDROCK])
    layers = {"floor": floor, "walls": cells}
    level = hv.build_level(scene, layers, {**tiles, ROCK: rock}, solid=(ROCK, BEDROCK))

    x, y = middle(*rooms[4])
    body, legs = hv.Gob("miner.png", x, y + TILE, z=3), hv.Walker(3.2)
    lamp = hv.Light(270, color=(255, 235, 200), intensity=0.7)
    miner = scene.spawn(body, hv.Outline(radius=11), hv.Physics(4), legs, lamp, Miner())
    pick = scene.spawn(hv.Gob("pick.png", z=2, anchor=(0, 0.5)), hv.Parent(miner, angle=1.1))
    compass = scene.spawn(hv.Gob(hv.disc(3, color=ICE), z=4), hv.Material(lit=False))
    scene.camera.follow(miner, lag_seconds=0.15, limits=level.bounds)

    for room in rooms:
        flame = hv.Light(190, color=FIRE)
        scene.spawn(hv.Gob("torch.png", *middle(*room), z=1), flame, hv.Material(lit=False))
    for x, y in random.sample(rooms, GEMS):
        around = itertools.product(range(x - 5, x + 6), range(y - 5, y + 6))
        veins = [(i, j) for i, j in around if 0 < i < COLUMNS and 0 < j < ROWS]
        spot = random.choice([(i, j) for i, j in veins if cells[j][i] == ROCK])
        glow, gob = hv.Light(60, color=ICE, shadows=False), hv.Gob("gem.png", *middle(*spot), z=1)
        scene.spawn(gob, hv.Outline(radius=9), glow, hv.Material(lit=False), Gem())

    hearts = [scene.spawn(hv.Gob("heart.png", 28 + 30 * n, 28), hv.Hud()) for n in range(HEARTS)]
    scene.label(lambda: f"Gems {game.gems} of {GEMS}", 784, 14, size=24, color=ICE, anchor=(1, 0))
    scene.label(lambda: game.ending, 400, 240, size=40, stroke=4, anchor=(0.5, 0.5))
    hint = "Follow the spark.  Space digs and strikes.  E builds a wall (stones: {})"
    scene.label(lambda: hint.format(game.stones), 400, 590, stroke=2, anchor=(0.5, 1))

    def wall_at(x: float, y: float) -> object:
        tile = level.tile_at(x, y, "walls")
        return tile and tile.value

    def ahead(distance: float) -> tuple[float, float]:
        gob = scene.get(miner, hv.Gob)
        return gob.x + distance * hv.math.cos(gob.angle), gob.y + distance * hv.math.sin(gob.angle)

    def knock(entity: int, source: int, speed: float) -> None:
        here, there = scene.get(entity, hv.Gob), scene.get(source, hv.Gob)
        away = hv.math.phase(complex(here.x - there.x, here.y - there.y))
        impulse = hv.math.rect(speed * scene.get(entity, hv.Physics).mass, away)
        scene.push(entity, impulse.real, impulse.imag)

    def swing() -> None:
        game.ready_at = scene.steps + SWING_STEPS
        scene.get(pick, hv.Parent).angle = -1.2
        scene.tween(pick, 0.18, of=hv.Parent, ease=hv.Ease.OUT, angle=1.1)
        scene.audio.play("jump.wav", volume=0.15)
        for victim in scene.within(*ahead(REACH - 8), REACH + 6):
            if scene.has(victim, Ghoul):
                knock(victim, miner, 12)
                scene.damage(victim, 1)
        for x, y in map(ahead, (REACH - 10, REACH + 4)):
            if wall_at(x, y) == ROCK:
                level.set_tile(x, y, None, "walls")
                game.stones += 1
                scene.burst(x, y, 16, colors=DUST, drag=0.1)
                scene.audio.play("boom.wav", volume=0.15)
                break

    def wall_up() -> None:
        x, y = middle(*(int(value // TILE) for value in ahead(TILE + 4)))
        inside = 0 < x < level.size[0] and 0 < y < level.size[1]
        taken = any(scene.has(other, hv.Walker) for other in scene.within(x, y, TILE / 2))
        if game.stones and inside and not (taken or wall_at(x, y)):
            level.set_tile(x, y, ROCK, "walls")
            game.stones -= 1

    @scene.add_system
    def control(_: hv.World) -> None:
        move = (0, 0) if game.ending else (keys.axis("left", "right"), keys.axis("up", "down"))
        scene.get(miner, hv.Walker).move = move
        if any(move):
            scene.get(miner, hv.Gob).angle = hv.math.atan2(move[1], move[0])
        if keys.held("action") and scene.steps >= game.ready_at and not game.ending:
            swing()
        if keys.pressed("build") and not game.ending:
            wall_up()

    @scene.add_system
    def bite(_: hv.World) -> None:
        gob = scene.get(miner, hv.Gob)
        gob.opacity = 0.4 if scene.steps < game.safe_until and scene.steps % 10 < 5 else 1
        biters = [other for other in scene.within(gob.x, gob.y, 12) if scene.has(other, Ghoul)]
        if biters and scene.steps >= game.safe_until and not game.ending:
            game.hearts, game.safe_until = game.hearts - 1, scene.steps + SAFE_STEPS
            knock(miner, biters[0], 8)
            scene.camera.shake()
            scene.audio.play("hurt.wav")
            if not game.hearts:
                game.ending = "The ghouls got you. Press Enter"

    @scene.add_system
    def show(_: hv.World) -> None:
        """The hearts, the way to the nearest gem, and the flicker of the torches."""
        for n, heart in enumerate(hearts):
            scene.get(heart, hv.Gob).opacity = 1 if n < game.hearts else 0.2
        at, needle = scene.get(miner, hv.Gob), scene.get(compass, hv.Gob)
        ways = [complex(gob.x - at.x, gob.y - at.y) for _, gob, _gem in scene.query(hv.Gob, Gem)]
        way = hv.math.rect(44, hv.math.phase(min(ways, key=hv.math.length, default=0j)))
        needle.x, needle.y, needle.visible = at.x + way.real, at.y + way.imag, bool(ways)
        for entity, light, _material in scene.query(hv.Light, hv.Material):
            time = scene.steps / 9 + entity
            light.intensity = 1.1 + 0.1 * hv.math.sin(time) + 0.06 * hv.math.sin(2.7 * time)

    def raise_ghoul() -> None:
        gob, (x, y) = scene.get(miner, hv.Gob), middle(*random.choice(rooms))
        crowded = len(scene.query(Ghoul)) >= min(MOST_GHOULS, 8 + 7 * game.gems)
        if not (
            game.ending or crowded or wall_at(x, y) or hv.math.hypot(x - gob.x, y - gob.y) < 260
        ):
            ghoul, life = hv.Gob("ghoul.png", x, y, z=2), hv.HitPoints(2, damage_factor=0.02)
            chase = hv.Walker(random.uniform(1.2, 2.1), goal=miner, acceleration=0.6)
            scene.spawn(ghoul, hv.Outline(radius=10), chase, life, Ghoul())

    @scene.on(hv.Exploded)
    def banish(event: hv.Exploded) -> None:
        scene.burst(event.gob.x, event.gob.y, 20, colors=((155, 107, 224), ICE), drag=0.08)

    @scene.on_collision(Miner, Gem)
    def collect(event: hv.Collided) -> None:
        scene.despawn(event.b)
        game.gems, game.hearts = game.gems + 1, min(game.hearts + 1, HEARTS)
        scene.burst(*event.point, 24, colors=(ICE, (255, 255, 255)), drag=0.06)
        scene.audio.play("coin.wav" if game.gems < GEMS else "win.wav")
        if game.gems == GEMS:
            game.ending = "All the gems are yours! Press Enter"

    scene.every(0.35, raise_ghoul)
    scene.register(Game, Miner, Ghoul, Gem, raise_ghoul)
    return scene


if __name__ == "__main__":
    build().run(pilot=pilot)
