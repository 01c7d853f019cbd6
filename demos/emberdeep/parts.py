"""The game's state, and the helpers that every file shares. A place is a complex number, x + yj."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ecs_hyperview as hv

NAME, ART, SIZE = "Emberdeep", Path(__file__).with_name("assets"), (960, 600)
THEME = hv.ui.Theme(
    accent="#ffb347", surface="#241c38", text="#fff0d8", size=20, move_sound="tap.wav"
)
CELL = 56
"""Pixels to one sign of a cave's plan."""
ROCK, HERO, FOE, FLIER, PROP, SHOT = 1, 2, 4, 8, 16, 32  # Filter flags.
TARGETS = FOE | FLIER | PROP
FIRE = ("white", "gold", "orangered")
FADE = hv.fade(0.9)


@dataclass
class Run:
    """What the moles carry from cave to cave."""

    seed: int = 0
    players: int = 1
    gems: int = 0
    kills: int = 0
    faints: int = 0
    bought: list[str] = field(default_factory=list)

    @property
    def hearts(self) -> int:
        return 5 + self.bought.count("Thick coat")


@dataclass
class Cave:
    number: int
    ground: int
    start: complex = 0j
    embers: int = 0
    """How many are still to be picked up."""


@dataclass
class Hero:
    player: int
    drill: int
    hearts: int
    facing: complex = 1
    fire_at: int = 0
    """The step from which it can fire again. The other fields that end in `_at` are steps too."""
    bomb_at: int = 0
    hurt_at: int = 0
    rise_at: int = 0
    walk_at: int = 0


@dataclass(slots=True)
class Thing:
    """A creature, or a prop that can be shot."""

    kind: str


@dataclass(slots=True)
class Foe:
    """Hurts a hero that it touches."""

    awake: bool = False


@dataclass(slots=True)
class Shot:
    hostile: bool


@dataclass(slots=True)
class Loot:
    kind: str


@dataclass
class Shaft:
    """Marks the way down."""


def bind_controls(scene: hv.Scene, players: int) -> None:
    """One player alone has both halves of the keyboard."""
    pad = {way: f"stick_{way} pad_{way}" for way in ("up", "down", "left", "right")}
    pad |= {"fire": "pad_a pad_right_trigger", "bomb": "pad_x pad_left_trigger"}
    halves = ("w", "s", "a", "d", "space", "e"), ("up", "down", "left", "right", "period", "slash")
    for player in range(players):
        for n, action in enumerate(pad):
            spare = halves[1][n] if players == 1 else ""
            scene.input.player(player).bind(action, f"{halves[player][n]} {spare} {pad[action]}")


def place(scene: hv.World, entity: int) -> complex:
    gob = scene.get(entity, hv.Gob)
    return complex(gob.x, gob.y)


def xy(at: complex) -> tuple[float, float]:
    return at.real, at.imag


def unit(way: complex) -> complex:
    return way / hv.math.length(way) if way else 1


def scatter(scene: hv.Scene, radius: float) -> complex:
    return hv.math.rect(
        radius * math.sqrt(scene.random.random()), scene.random.uniform(0, math.tau)
    )


def standing(scene: hv.Scene) -> dict[int, complex]:
    """The place of each hero who has not fainted."""
    return {entity: place(scene, entity) for entity, hero in scene.query(Hero) if hero.hearts}


def health(life: hv.HitPoints) -> float:
    """From 0 to 1."""
    return max(life.points, 0) / life.maximum


def in_sight(scene: hv.Scene, eye: complex, at: complex) -> bool:
    return scene.raycast(xy(eye), xy(at), ROCK) is None


def loop(scene: hv.Scene, name: str, size: tuple[int, int], seconds: float) -> hv.Animation:
    return scene.assets.sheet(f"{name}.png", size).animation(frame_seconds=seconds)


def sound(scene: hv.Scene, name: str) -> None:
    """At a pitch that wanders, so that a sound which repeats does not tire the ear."""
    scene.audio.play(f"{name}.wav", pitch=0.92 + scene.steps * 7 % 17 / 100)


def spray(scene: hv.Scene, at: complex, count: int, colors: tuple[str, ...], **style: Any) -> None:
    style = {"speed": (1, 4), "size": (8, 1), "life_seconds": (0.2, 0.5), **style}
    scene.burst(*xy(at), count, colors=colors, drag=0.06, z=6, **style)


def shake(scene: hv.Scene, pixels: float) -> None:
    if scene.resource(hv.Options).get("shake", True):
        scene.camera.shake(pixels)


def dig(scene: hv.Scene, at: complex, radius: float) -> bool:
    """Carves the ground, and tells whether there was any."""
    earth = hv.carve(scene, scene.resource(Cave).ground, *xy(at), radius)
    if earth > 8:
        spray(scene, at, min(4 + earth // 80, 60), ("#c9a27a", "#6b4d3a"), radius=0.7 * radius)
    return earth > 8


def shoot(scene: hv.Scene, at: complex, velocity: complex, color: str | None = None) -> None:
    """A hero's spark or, with a colour, a creature's orb."""
    gob = hv.Gob("orb.png" if color else "spark.png", *xy(at), z=7, angle=hv.math.phase(velocity))
    gob.tint = color or "white"
    scene.spawn(
        gob,
        hv.Outline(radius=5),
        hv.Physics(0, vx=velocity.real, vy=velocity.imag),
        hv.Filter(SHOT, mask=ROCK | (HERO if color else TARGETS)),
        hv.Material(lit=False),
        hv.Lifetime(5 if color else 0.55),
        Shot(hostile=bool(color)),
    )


def drop(scene: hv.Scene, kind: str, at: complex, count: int = 1) -> None:
    for _ in range(count):
        gob = hv.Gob(f"{kind}.png", *xy(at + scatter(scene, 9 * hv.math.pow(count - 1, 0.7))), z=2)
        loot = scene.spawn(gob, hv.Material(lit=False), Loot(kind))
        if kind == "ember":
            scene.add(loot, loop(scene, kind, (28, 34), 0.09), hv.Light(220, color="orange"))


def goals(world: hv.World) -> list[complex]:
    """Where the embers are or, with none left, the way down."""
    wanted = [it for it, thing in world.query(Thing) if thing.kind in ("cage", "queen")]
    wanted += [it for it, loot in world.query(Loot) if loot.kind == "ember"]
    return [place(world, it) for it in wanted or world.query(Shaft).entities]
