"""Sling pebbles at a tower of rigid crates, which topples and breaks."""

import math
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.slingshot import pilot

ART = Path(__file__).with_name("assets")
GROUND = 536
GRAVITY = 0.25
POUCH = complex(130, GROUND - 84)
FORKS = (POUCH - 17, POUCH + 17)
LONGEST_PULL = 80
POWER = 0.2
"""Pixels a step, for each pixel of pull."""
HELP = "Drag back and let go; Enter starts again"

Material = tuple[str, float, float]
"""Picture, mass and hit points."""
CRATE, STONE, PLANK = ("crate.png", 1, 22), ("stone.png", 3, 90), ("plank.png", 1, 25)


@dataclass
class Game:
    pebble: int = 0
    """The one in the pouch, or 0."""
    pebbles: int = 4
    score: int = 0
    shot_at: int = -999
    ending: str = ""


@dataclass
class Critter:
    """Marks a target."""


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(
        assets=ART, title="Slingshot", seed=seed, gravity=(0, GRAVITY), bounds=(-50, -999, 850, 600)
    )
    scene.register(Game, Critter)
    game, keys = scene.add_resource(Game()), scene.input
    keys.bind_defaults()
    scene.on_press("start", lambda: scene.stack.replace(build(seed + 1)))
    add_scenery(scene)
    add_towers(scene)
    scene.label(lambda: f"Score {game.score}    Pebbles {game.pebbles}", 16, 12, stroke=2)
    scene.label(lambda: game.ending, 400, 170, size=64, anchor=(0.5, 0.5), stroke=3)
    scene.label(HELP, 400, 592, size=14, anchor=(0.5, 1), stroke=2)

    band = hv.box(1, 5, color=(90, 45, 35))
    bands = [scene.spawn(hv.Gob(band, anchor=(0, 0.5), z=z)) for z in (3, 0.5)]
    dots = [scene.spawn(hv.Gob(hv.disc(3), opacity=1 - n / 12)) for n in range(10)]

    @scene.add_system
    def aim(_: hv.World) -> None:
        if not game.pebble and game.pebbles and scene.steps > game.shot_at + 45:
            ball = hv.RigidBody(shapes=[hv.CircleShape(13)], bullet=True, friction=0.8)
            weight = hv.Physics(3, restitution=0.25)
            game.pebble = scene.spawn(hv.Gob("pebble.png", z=2), weight, ball)
            # An unloaded body stays wherever it is put.
            scene.bodies.unload(game.pebble)
        pull = 0j
        if game.pebble and keys.drag:
            pull = complex(*keys.drag.position) - complex(*keys.drag.start)
            pull *= LONGEST_PULL / max(hv.math.length(pull), LONGEST_PULL)
        held, velocity = POUCH + pull, -POWER * pull
        held = complex(held.real, min(held.imag, GROUND - 14))
        for fork, entity in zip(FORKS, bands, strict=True):
            gob = put(scene, entity, fork)
            gob.width, gob.angle = hv.math.length(held - fork), hv.math.phase(held - fork)
        for n, dot in enumerate(dots, start=2):
            time = 3 * n
            put(scene, dot, held + velocity * time + 0.5j * GRAVITY * time * time).visible = (
                pull != 0
            )
        if game.pebble:
            put(scene, game.pebble, held)
            if keys.released("mouse_left") and hv.math.length(pull) > 10:
                scene.bodies.load(game.pebble)
                scene.push(game.pebble, 3 * velocity.real, 3 * velocity.imag)
                scene.add(game.pebble, hv.Lifetime(6), hv.Emitter(40, speed=0, opacity=(0.6, 0)))
                game.pebble, game.pebbles, game.shot_at = 0, game.pebbles - 1, scene.steps
                scene.audio.play("jump.wav")

    @scene.add_system
    def judge(_: hv.World) -> None:
        if not game.ending and not scene.query(Critter):
            game.ending, game.score = "You win!", game.score + 500 * game.pebbles
            scene.audio.play("win.wav")
        elif not game.ending and not game.pebbles and scene.steps > game.shot_at + 300:
            game.ending = "Out of pebbles"

    @scene.on(hv.Exploded)
    def score(event: hv.Exploded) -> None:
        game.score += 300 if scene.has(event.entity, Critter) else 20
        scene.camera.shake(3)
        scene.audio.play("boom.wav", volume=0.4)

    scene.on(hv.BoundaryViolated, lambda event: scene.despawn(event.entity))
    return scene


def put(scene: hv.Scene, entity: int, place: complex) -> hv.Gob:
    gob = scene.get(entity, hv.Gob)
    gob.x, gob.y = place.real, place.imag
    return gob


def add_scenery(scene: hv.Scene) -> None:
    tiles = scene.assets.sheet("tiles.png", (32, 32))
    scene.spawn(hv.Gob("sky.png", 400, 300, z=-3, scale=1.03))
    scene.spawn(hv.Gob("hills.png", 400, GROUND - 130, z=-2, width=824))
    for x in range(-16, 832, 32):
        for row, tile in enumerate((1, 3, 3)):
            scene.spawn(hv.Gob(tiles[tile], x, GROUND + 16 + 32 * row, z=-1))
    for x, tile in ((40, 18), (215, 16), (270, 17), (340, 20), (385, 16)):
        scene.spawn(hv.Gob(tiles[tile], x, GROUND - 16, z=-1))
    scene.spawn(hv.Gob("slingshot.png", POUCH.real, GROUND - 48, z=1))
    ground = hv.Gob(None, 400, GROUND + 50, width=1000, height=100)
    scene.spawn(ground, hv.RigidBody(hv.BodyKind.STATIC, friction=0.9))


def add_towers(scene: hv.Scene) -> None:
    def block(kind: Material, x: float, y: float, width: float = 40, angle: float = 0) -> None:
        image, mass, points = kind
        scene.spawn(
            hv.Gob(image, x, y, angle=angle, width=width),
            hv.Outline(trace=False),
            hv.Physics(mass, restitution=0),
            hv.RigidBody(friction=0.6),
            hv.HitPoints(points),
            hv.Breakable(max_pieces=7, debris_seconds=4),
        )

    def critter(x: float, floor: float) -> None:
        scene.spawn(
            hv.Gob("critter.png", x, floor - 17), hv.RigidBody(), hv.HitPoints(5), Critter()
        )

    for x, base, storeys in ((510, CRATE, 1), (690, STONE, 2)):
        block(base, x - 42, GROUND - 20)
        block(base, x + 42, GROUND - 20)
        block(PLANK, x, GROUND - 48, width=128)
        floor = GROUND - 56
        for _ in range(storeys):
            critter(x, floor)
            for side in (-1, 1):
                block(PLANK, x + 42 * side, floor - 40, angle=math.pi / 2, width=80)
            block(PLANK, x, floor - 88, width=116)
            floor -= 96
        for dx, dy in ((-22, 20), (22, 20), (0, 60))[: 1 + storeys]:
            block(CRATE, x + dx, floor - dy)


if __name__ == "__main__":
    build().run(pilot=pilot)
