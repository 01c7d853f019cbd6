"""The creatures and the props: how each is made, what it does, and how it ends."""

import math
from typing import NamedTuple

import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep import heroes, parts
from ecs_hyperview.demos.emberdeep.parts import Cave, Foe, Run, Thing, place, unit, xy


class Kind(NamedTuple):
    radius: float
    points: float
    gems: float
    """What it leaves, on average."""
    color: str
    frame: tuple[int, int] | None = None
    """The size of a frame. A kind with none is a still picture, which breaks where it is hit."""
    speed: float = 0
    light: float = 0


QUEEN_FRAME = (168, 150)
KINDS = {
    "mite": Kind(9, 1, 0.1, "#ff5a68", (30, 30), speed=1.75),
    "moth": Kind(9, 1, 0.1, "#c9a0ff", (32, 36), speed=1.5),
    "grub": Kind(19, 16, 4, "#ffd9a0", (68, 52), speed=1.0),
    "toadstool": Kind(20, 9, 2, "#b0ff70", (52, 52), light=110),
    "queen": Kind(50, 800, 0, "#ff9a50", QUEEN_FRAME, speed=1.0, light=300),
    "nest": Kind(30, 28, 5, "#ff70a8", light=150),
    "crystal": Kind(25, 6, 4, "#6fd0ff", light=170),
    "cage": Kind(36, 30, 0, "#ffa040", light=260),
    "shard": Kind(20, 14, 0, "#c58cff"),
    "keg": Kind(17, 2, 0, "orange"),
}
HARMLESS = ("crystal", "cage", "keg")
WAKING_REACH, MOST_FOES = 270, 300


def add(scene: hv.Scene, name: str, at: complex, awake: bool = False) -> int:
    kind, gob = KINDS[name], hv.Gob(f"{name}.png", *xy(at), z=6 if name == "moth" else 3)
    flag = parts.FLIER if name in ("moth", "shard") else parts.FOE if kind.frame else parts.PROP
    mask = parts.HERO | parts.SHOT | (parts.FLIER if name == "moth" else 0)
    thing = scene.spawn(
        gob,
        hv.Outline(radius=kind.radius),
        hv.Filter(flag, mask=mask if flag == parts.FLIER else ~parts.FLIER),
        hv.Physics(hv.math.pow(kind.radius / 9, 3) if kind.speed else math.inf, restitution=0),
        hv.HitPoints(kind.points),
        hv.Material(lit=not kind.light and flag != parts.FLIER),
        Thing(name),
    )
    if kind.frame:
        scene.add(thing, parts.loop(scene, name, kind.frame, scene.random.uniform(0.07, 0.12)))
    else:
        scene.add(thing, hv.Breakable(5, max_pieces=8, min_size=99, speed=2.5, debris_seconds=0.9))
    if kind.speed:
        scene.add(thing, hv.Walker(kind.speed * scene.random.uniform(0.85, 1.15), acceleration=0.3))
        gob.angle = scene.random.uniform(0, math.tau) * (name != "queen")
    if kind.light:
        scene.add(thing, hv.Light(kind.light, color=kind.color, intensity=0.65, shadows=False))
    if name not in HARMLESS:
        scene.add(thing, Foe(awake))
    return thing


def swarm(scene: hv.Scene, name: str, at: complex, count: int, reach: float) -> None:
    """Brings creatures in a ring, a few in each step."""
    for n in range(min(count, MOST_FOES - len(scene.query(Foe)))):
        spot = at + hv.math.rect(reach * scene.random.uniform(1, 1.4), 2.4 * n)
        if name == "moth" or parts.in_sight(scene, at, spot):  # No mite is born in a wall.
            scene.after(n / 30, add, scene, name, spot, True)


def think(scene: hv.Scene) -> None:
    """Turns the crowd the way that it runs, and lets a twelfth of the creatures act."""
    crowd = scene.query(hv.Gob, hv.Physics, hv.Walker, Foe, without=(hv.StateMachine,))
    (vx, vy), (angle,) = crowd.read(hv.Physics, "vx", "vy"), crowd.read(hv.Gob, "angle")
    turn = hv.math.phase(hv.math.multiply(vx + 1j * vy, hv.math.rect(1, -angle)))
    crowd.write(hv.Gob, angle=angle + 0.2 * turn * (hv.math.hypot(vx, vy) > 0.3))
    moles = {} if hv.ui.active(scene) else parts.standing(scene)
    turn_of, rounds = scene.steps % 12, scene.steps // 12
    for entity in [it for it in scene.query(Foe).entities if it % 12 == turn_of]:
        foe, name, at = scene.get(entity, Foe), scene.get(entity, Thing).kind, place(scene, entity)
        mole = min(moles, key=lambda it: hv.math.length(moles[it] - at), default=None)
        gap = math.inf if mole is None else moles[mole] - at
        foe.awake |= hv.math.length(gap) < WAKING_REACH * (1.5 if name in ("grub", "moth") else 1)
        is_near = foe.awake and hv.math.length(gap) < 420
        if name != "queen" and (legs := scene.find(entity, hv.Walker)):
            legs.goal = mole if is_near or (foe.awake and name != "mite") else None
        if name == "grub" and foe.awake and mole is not None:
            # A carve is costly, so this one keeps out of the steps in which the moles drill.
            scene.after((scene.steps % 3 == 0) / 30, parts.dig, scene, at + 12 * unit(gap), 28)
        elif name == "nest" and is_near and (rounds + entity) % 4 == 0:
            swarm(scene, "mite", at, 1, 42)
        elif name == "toadstool" and is_near and (rounds + entity) % 10 == 0:
            for turned in (-0.35, 0, 0.35) if parts.in_sight(scene, at, at + gap) else ():
                parts.shoot(scene, at, unit(gap) * hv.math.rect(2.8, turned), "#b0ff70")
                parts.sound(scene, "spit")


def strike(scene: hv.Scene, hit: hv.Collided) -> None:
    """A shot has met something."""
    at = complex(*hit.point)
    if scene.has(hit.b, parts.Hero):
        heroes.hurt(scene, hit.b, at)
    elif scene.has(hit.b, Thing):
        scene.damage(hit.b, 1, at=hit.point)
        if scene.get(hit.b, hv.HitPoints).points > 0:
            flash = 0.15 if scene.has(hit.b, hv.StateMachine) else 0.6  # She is hit all the time.
            scene.tween(hit.b, 0.12, of=hv.Material, flash=0, start={"flash": flash})
            parts.sound(scene, "tap")
    parts.spray(scene, at, 4, parts.FIRE, additive=True)
    scene.despawn(hit.a)


def perish(scene: hv.Scene, event: hv.Exploded) -> None:
    name, at = scene.get(event.entity, Thing).kind, place(scene, event.entity)
    kind, run = KINDS[name], scene.resource(Run)
    run.kills += name not in HARMLESS
    parts.drop(scene, "gem", at, int(kind.gems + scene.random.random()))
    parts.drop(scene, "heart", at, scene.random.random() < (0.012 if kind.points == 1 else 0.15))
    parts.spray(scene, at, int(1.3 * kind.radius), ("white", kind.color), additive=True)
    parts.sound(scene, "squish" if kind.frame else "shatter")
    if name == "keg":
        heroes.blast(scene, at, 120)
    elif name == "cage":
        parts.drop(scene, "ember", at)
        count = (7 + 6 * scene.resource(Cave).number) * (1 + run.players)
        swarm(scene, "moth", at, count, 480)
    elif kind.frame and name != "queen":
        event.handled = True
        scene.despawn(event.entity)


def let_pieces_fly(scene: hv.Scene, event: hv.Broken) -> None:
    """They glitter and fade, and are in nobody's way."""
    for piece in event.pieces:
        scene.remove(piece, hv.HitPoints)
        scene.add(piece, hv.Filter(0), hv.Material(lit=False))
        scene.get(piece, hv.Physics).drag = 0.05
        scene.tween(piece, 0.85, opacity=0, ease=hv.Ease.IN)
