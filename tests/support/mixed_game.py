"""A seeded game that mixes the framework's features, for the tests of saves."""

import json
import math
import random
import re
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from pathlib import Path

from PIL import Image, ImageChops

import ecs_hyperview as hv

ART = Path(hv.__file__).parent / "demos" / "assets"


class Phase(Enum):
    CALM = auto()
    STORM = auto()


class Power(Flag):
    FAST = auto()
    TOUGH = auto()


@dataclass(slots=True)
class Rock:
    powers: Power = Power.FAST
    hits: list[tuple[int, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Shot:
    pass


@dataclass
class Game:
    phase: Phase = Phase.CALM
    best: float = math.inf
    events: dict[str, int] = field(default_factory=dict)
    trace: float = 0.0
    """Depends on every event so far, and on their order."""

    def note(self, kind, *numbers):
        self.events[kind] = self.events.get(kind, 0) + 1
        self.trace = self.trace * 0.5 + sum(numbers)


def walls(scene, dice):
    for w, h, x, y in ((400, 8, 200, 0), (400, 8, 200, 300), (8, 300, 0, 150), (8, 300, 400, 150)):
        scene.spawn(hv.Gob(hv.box(w, h), x, y), hv.Physics(mass=math.inf))


def place(dice, image, **fields):
    return hv.Gob(image, dice.uniform(40, 360), dice.uniform(40, 260), **fields)


def moving(dice, **fields):
    return hv.Physics(vx=dice.uniform(-5, 5), vy=dice.uniform(-5, 5), **fields)


def rocks(scene, dice):
    for _ in range(3):
        scene.spawn(
            place(dice, f"rock{dice.randint(1, 5)}.png", scale=0.6, angle=dice.random()),
            hv.Outline(),
            moving(dice, mass=dice.uniform(1, 9), spin=dice.uniform(-0.1, 0.1)),
            hv.HitPoints(dice.uniform(2, 30)),
            hv.Breakable(3, max_pieces=4, inherit=(Rock,), debris_seconds=0.5),
            hv.Pickable(),
            hv.Bar(),
            Rock(Power.FAST | Power.TOUGH),
        )


def pile(scene, dice):
    scene.gravity = (0, 0.4)
    for row in range(5):
        gob = hv.Gob(hv.box(20, 20), 100 + dice.uniform(-8, 8), 280 - 23 * row)
        response = dice.choice([hv.Response.BOUNCE, hv.Response.BOUNCE, hv.Response.STOP])
        scene.spawn(gob, hv.Physics(restitution=dice.choice([0, 0.3]), response=response))


def forces(scene, dice):
    scene.spawn(place(dice, None), hv.ForceField((0.01, 0), attraction=0.2, radius=200))
    scene.spawn(place(dice, hv.disc(7)), moving(dice, drag=0.01), hv.UnderForce(), hv.Filter(3))
    scene.add_system(lambda world: world.apply_force(0.02, 0), after=hv.CollisionSystem)


def paths(scene, dice):
    points = [(dice.uniform(20, 380), dice.uniform(20, 280)) for _ in range(4)]
    for end in hv.End:
        spline = hv.Spline(points, speed=dice.uniform(2, 19), end=end, orient=True)
        spline.curve = dice.choice(list(hv.Curve))
        body = hv.Physics(mass=dice.choice([0, 2, math.inf]))
        scene.spawn(hv.Gob(hv.box(14, 6)), spline, body)


def family(scene, dice):
    parent = scene.spawn(place(dice, "ship.png"), hv.Outline(), moving(dice, spin=0.05))
    scene.spawn(hv.Gob(hv.box(8, 8)), hv.Parent(parent, x=30), hv.Physics(mass=math.inf))
    moon = hv.Orbit(parent, radius=50, speed=0.1, tilt=0.3)
    scene.spawn(hv.Gob("moon.png"), moon, hv.Outline(), hv.Perspective())
    scene.camera.follow(parent, lag_seconds=0.2)
    scene.camera.shake(5, 1.0)


def paddle(scene, dice):
    entity = scene.spawn(place(dice, hv.box(60, 8)), hv.Physics(mass=5, motion=False))

    def steer(world):
        world.get(entity, hv.Gob).x += world.random.gauss(0, 3)

    # After physics, the move is still to be measured when a save is taken.
    scene.add_system(steer, after=dice.choice([None, hv.CollisionSystem]))


def timers(scene, dice):
    speed = dice.uniform(5, 30)

    def fire(*_):
        gob = hv.Gob("shot.png", 10, scene.random.uniform(20, 280))
        edge = hv.Boundary(scene.random.choice([hv.Edge.WRAP, hv.Edge.BOUNCE, hv.Edge.DESPAWN]))
        scene.spawn(gob, hv.Outline(), hv.Physics(mass=0, vx=speed), edge, hv.Lifetime(0.7), Shot())

    def storm():
        scene.resource(Game).phase = Phase.STORM
        scene.gravity, scene.damage_scale, scene.contact_effect = (0.1, 0.2), 2, True

    scene.register(fire, storm)
    scene.every(0.13, fire)
    door = scene.spawn(place(dice, hv.box(10, 50)), hv.Physics(mass=math.inf, motion=False))
    scene.tween(door, 0.2, x=200, tint=(255, 0, 0), ease=hv.Ease.BOUNCE, yoyo=True, then=storm)


def looks(scene, dice):
    painted = Image.new("RGBA", (12, 12))
    painted.paste((200, 30, 30, 255), (0, 0, dice.randint(3, 12), 9))
    scene.spawn(place(dice, scene.assets.add("painted", painted)), hv.Outline(), moving(dice))
    coin = hv.Animation(scene.assets.sheet("coin.png", (24, 24)).frames, frame_seconds=0.05)
    scene.spawn(place(dice, None), coin, hv.Outline(per_frame=True), hv.Emitter(40))
    scene.spawn(place(dice, "moon.png"), hv.Parallax(0.5))
    scene.burst(100, 100, 10, image=hv.disc(2))
    scene.label("Größe 世界", 10, 10)
    scene.label(lambda: f"{scene.steps}", 10, 30)
    scene.add_button("Go", 300, 30)


def walker(scene, dice):
    entity = scene.spawn(hv.Gob(hv.box(12, 20), 300, 250), hv.Character())
    scene.spawn(hv.Gob(hv.box(80, 6), 300, 230), hv.Physics(mass=math.inf), hv.OneWay())

    @scene.add_system
    def walk(world):
        character = world.get(entity, hv.Character)
        character.move, character.jump = world.random.uniform(-1, 1), world.steps % 25 < 12


def level(scene, dice, folder):
    tileset = {"firstgid": 1, "name": "tiles", "image": str(ART / "tiles.png")}
    tileset |= {"tilewidth": 32, "tileheight": 32, "columns": 8, "tilecount": 25}
    cells = [0] * 14 + [1, 2, 2, 3, 0, 5, 2]
    layer = {"type": "tilelayer", "name": "ground", "width": 7, "height": 3, "data": cells}
    document = {"type": "map", "orientation": "orthogonal", "width": 7, "height": 3}
    document |= {"tilewidth": 32, "tileheight": 32, "tilesets": [tileset], "layers": [layer]}
    (folder / "level.tmj").write_text(json.dumps(document))
    scene.load_map(folder / "level.tmj", solid="ground")


FEATURES = [walls, rocks, pile, forces, paths, family, paddle, timers, looks, walker]


def machine(scene, dice):
    """Not among the FEATURES, since rigid bodies do not go on bit for bit."""

    def heavy(definition):
        definition.angular_damping = 0.01

    scene.register(heavy)
    shapes = (
        hv.CircleShape(4, center=(8, 0)),
        hv.BoxShape(10, 4),
        hv.CapsuleShape((0, 0), (0, 8), 2),
        hv.PolygonShape([(0, 0), (-9, 0), (0, -9)]),
    )
    frame = scene.spawn(hv.Gob(hv.box(9, 9), 330, 60), hv.RigidBody(shapes=shapes))
    scene.spawn(hv.MouseJoint(frame, target=(330, 50)))
    joints = (hv.RevoluteJoint, hv.DistanceJoint, hv.PrismaticJoint, hv.WeldJoint, hv.WheelJoint)
    for index, joint in enumerate(joints):
        gob = hv.Gob(hv.disc(4), 290 + 20 * index, 90)
        scene.spawn(joint(frame, b=scene.spawn(gob, hv.RigidBody(configure_def=heavy))))


def build(seed=0, features=FEATURES, folder=None, rigid=False):
    """With a folder to write a map in, the game has a tile level too."""
    scene, dice = hv.Scene((400, 300), assets=ART, seed=seed), random.Random(seed)
    scene.register(Game, Rock, Shot)
    game = scene.add_resource(Game())
    for feature in features:
        feature(scene, dice)
    if rigid:
        machine(scene, dice)
    if folder is not None:
        level(scene, dice, folder)

    scene.on(hv.Collided, lambda e: game.note("collided", e.a, e.b, e.speed, *e.point, *e.normal))
    scene.on(hv.Separated, lambda event: game.note("separated", event.a, event.b))
    scene.on(hv.Damaged, lambda event: game.note("damaged", event.amount))
    scene.on(hv.Broken, lambda event: game.note("broken", *event.pieces))
    scene.on(hv.PathEnded, lambda event: game.note("arrived", event.entity))
    scene.on(hv.BoundaryViolated, lambda event: game.note("left", event.entity))

    @scene.on_collision(Shot, Rock)
    def hit(event):
        scene.get(event.b, Rock).hits.append((scene.steps, event.speed))
        scene.despawn(event.a)
        scene.damage(event.b, 9, event.a)

    return scene


def observe(scene):
    """What a game can see, read without the code under test."""
    seen = [
        (entity, sorted(map(_text, scene.components(entity).values())), scene.collision(entity))
        for (entity,) in scene.query()
    ]
    camera = (scene.camera.x, scene.camera.y)
    facts = (scene.steps, scene.next_entity, scene.gravity, camera, scene.random.getstate())
    return seen, repr(scene.find_resource(Game)), facts


def look_alike(one, other):
    """Sampling rounds differently at another place in the atlas, so a level or two may differ."""
    difference = ImageChops.difference(one.screenshot(), other.screenshot())
    return max(high for _, high in difference.getextrema()) <= 2


def _text(component):
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr(component))
