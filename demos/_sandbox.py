"""The scene of `hyperview sandbox`: a user's pictures, colliding and breaking in a box."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import ecs_hyperview as hv

WIDTH, HEIGHT = 800, 600
PLOTS = [(80 + 160 * column, 75 + 150 * row) for row in range(4) for column in range(5)]
"""Where pictures appear."""
SMALLEST, LARGEST = 40, 120
"""Pixels. A picture is scaled so that its longer side is within these."""
CROWD = 16
"""New pictures come while fewer than this many are whole."""
MOST_BODIES = 120
TOP_SPEED = 20
"""Of a throw, in pixels per step."""
PICKED, PLAIN = (255, 220, 110), (255, 255, 255)
HELP = "Click to pick, drag to throw, space breaks the picked one, F3 shows outlines"


@dataclass
class Supply:
    turn: int = 0
    """Which picture is next."""


@dataclass
class Whole:
    """A picture that has not broken yet."""

    index: int


def build(images: Sequence[str], seed: int = 0) -> hv.Scene:
    scene = hv.Scene(title="Sandbox", assets=Path.cwd(), background=(44, 50, 78), seed=seed)
    sizes = [max(picture.width, picture.height) for picture in map(scene.assets.get, images)]
    supply, between = scene.add_resource(Supply()), scene.random.uniform

    def throw(x: float, y: float) -> None:
        copies = Counter(whole.index for _, whole in scene.query(Whole))
        turns = ((supply.turn + wait) % len(images) for wait in range(len(images)))
        index = min(turns, key=lambda turn: copies[turn])
        supply.turn = index + 1
        side = max(SMALLEST, min(sizes[index], LARGEST))
        scale, mass = side / sizes[index], side / LARGEST
        velocity = hv.math.rect(between(2.5, 4.5), between(0, math.tau))
        scene.spawn(
            hv.Gob(images[index], x, y, scale=scale, smooth=scale <= 1),
            hv.Physics(mass, vx=velocity.real, vy=velocity.imag, spin=between(-0.01, 0.01)),
            hv.Outline(),
            hv.HitPoints(mass * between(12, 44)),
            hv.Breakable(min_size=LARGEST, debris_seconds=6),
            hv.Boundary(hv.Edge.BOUNCE),
            hv.Pickable(),
            Whole(index),
        )

    def top_up() -> None:
        if len(scene.query(Whole)) < CROWD and len(scene.query(hv.Physics)) < MOST_BODIES:
            free = [plot for plot in PLOTS if not scene.within(*plot, LARGEST / 2)]
            if free:
                throw(*scene.random.choice(free))

    def caption() -> str:
        if scene.selected is None:
            return HELP
        whole, health = scene.find(scene.selected, Whole), scene.get(scene.selected, hv.HitPoints)
        name = Path(images[whole.index]).name if whole else "A piece"
        return f"{name}: {health.points:.1f} hit points"

    @scene.add_system
    def handle(_: hv.World) -> None:
        for _entity, gob, pickable in scene.query(hv.Gob, hv.Pickable):
            gob.tint = PICKED if pickable.selected else PLAIN
        if (drag := scene.input.drag) and drag.entity is not None:
            gob, body = scene.get(drag.entity, hv.Gob), scene.get(drag.entity, hv.Physics)
            pull = (complex(*drag.target) - complex(gob.x, gob.y)) / 4
            pull /= max(1, hv.math.length(pull) / TOP_SPEED)
            body.vx, body.vy = pull.real, pull.imag

    @scene.on_press("space")
    def smash() -> None:
        if scene.selected is not None:
            scene.damage(scene.selected, max(0, scene.get(scene.selected, hv.HitPoints).points))

    for plot in scene.random.sample(PLOTS, max(CROWD, min(len(images), len(PLOTS)))):
        throw(*plot)
    scene.every(0.25, top_up)
    scene.register(Supply, Whole, top_up)
    scene.label(caption, WIDTH / 2, HEIGHT - 8, size=15, stroke=2, anchor=(0.5, 1))
    return scene
