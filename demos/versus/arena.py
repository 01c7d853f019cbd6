"""One round: the first arrow to hit wins it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import ecs_hyperview as hv
from ecs_hyperview.demos.versus import art

SIZE = (800, 600)
ROUNDS_TO_WIN = 3
ARROW_FALL = 0.12
LEDGES = [(400, 580, 900), (110, 450, 220), (690, 450, 220), (400, 330, 260), (400, 470, 80)]
LEDGES += [(130, 210, 140), (670, 210, 140)]
"""Each has its middle's x and y, and its width."""
BODY = ((-11, -18), (11, -18), (11, 18), (-11, 18))
KEYS = ("a d w s space", "left right up down rshift")


class Kind(NamedTuple):
    color: str
    gift: str
    speed: float = 3.6
    air_jumps: int = 0
    arrows: int = 3


KINDS = {
    "Fern": Kind("#6fce6a", "Jumps again in the air", air_jumps=1),
    "Flint": Kind("#f2a03d", "Carries five arrows", arrows=5),
    "Wren": Kind("#6db8ff", "Runs the fastest", speed=4.8),
}


@dataclass
class Duel:
    seed: int
    chosen: list[str] = field(default_factory=lambda: ["Fern", "Flint"])
    wins: list[int] = field(default_factory=lambda: [0, 0])


@dataclass
class Archer:
    player: int
    arrows: int
    facing: int


@dataclass
class Arrow:
    shooter: int
    vx: float
    vy: float
    flying: bool = True


@dataclass
class Ledge:
    pass


def screen(seed: int) -> hv.Scene:
    scene = hv.Scene(SIZE, title="Versus", background="#1d1830", seed=seed)
    for player, keys in enumerate(KEYS):
        left, right, up, down, shoot = keys.split()
        scene.input.player(player).bind(
            left=f"{left} pad_left stick_left",
            right=f"{right} pad_right stick_right",
            up=f"{up} pad_a",
            down=f"{down} pad_down stick_down",
            action=f"{shoot} pad_x",
        )
    scene.spawn(hv.Gob(hv.disc(70, "#efe6c4"), 620, 110, z=-3))
    for x in range(20, SIZE[0], 76):
        height = scene.random.randint(160, 380)
        scene.spawn(hv.Gob(hv.box(64, height, "#282143"), x, SIZE[1] - height / 2, z=-2))
    for name, kind in KINDS.items():
        art.add_picture(scene, name, art.ARCHER, kind.color)
    art.add_picture(scene, "arrow", art.ARROW)
    return scene


def build_round(duel: Duel, on_won: Callable[[hv.Scene, int], object]) -> hv.Scene:
    """Calls `on_won(scene, player)` once someone has won the last round."""
    scene = screen(duel.seed)
    for x, y, width in LEDGES:
        stone = hv.Gob(hv.box(width, 40 if width > SIZE[0] else 20, "#6a5f8f"), x, y)
        scene.spawn(stone, hv.Outline(), hv.Physics(math.inf), Ledge())
    archers = [_add_archer(scene, duel, player) for player in range(2)]
    title = scene.label(f"Round {sum(duel.wins) + 1}", 400, 90, size=48, anchor=(0.5, 0.5))
    scene.add(title, hv.Lifetime(1.5))

    @scene.add_system
    def control(_world: hv.World) -> None:
        for _, gob, body, archer in scene.query(hv.Gob, hv.Character, Archer):
            keys = scene.input.player(archer.player)
            body.move, body.jump = keys.axis("left", "right"), keys.held("up")
            if body.move:
                archer.facing = 1 if body.move > 0 else -1
            gob.flip_x = archer.facing < 0
            if keys.pressed("action") and archer.arrows:
                archer.arrows -= 1
                vx, vy = (4, 10) if keys.held("down") else (11, -1.5)
                arrow = Arrow(archer.player, vx * archer.facing, vy)
                scene.spawn(hv.Gob("arrow", gob.x, gob.y, z=1), hv.Outline(), arrow)
                scene.audio.play(hv.sfx("shoot", 3), at=(gob.x, gob.y))

    @scene.add_system
    def fly(_world: hv.World) -> None:
        for _, gob, arrow in scene.query(hv.Gob, Arrow):
            if arrow.flying:
                arrow.vy = min(arrow.vy + ARROW_FALL, 11)
                gob.x, gob.y = (gob.x + arrow.vx) % SIZE[0], gob.y + arrow.vy
                gob.angle = hv.math.atan2(arrow.vy, arrow.vx)

    @scene.on_collision(Arrow, Ledge)
    def stick(hit: hv.Collided) -> None:
        scene.get(hit.a, Arrow).flying = False
        scene.audio.play(hv.sfx("blip", 2, volume=0.2))

    @scene.on_collision(Arrow, Archer)
    def strike(hit: hv.Collided) -> None:
        arrow, archer = scene.get(hit.a, Arrow), scene.get(hit.b, Archer)
        if not arrow.flying:
            archer.arrows += 1
            scene.despawn(hit.a)
            scene.audio.play(hv.sfx("coin", 1, volume=0.3))
        elif arrow.shooter != archer.player and all(map(scene.alive, archers)):
            gob = scene.get(hit.b, hv.Gob)
            scene.burst(gob.x, gob.y, 40, colors=[KINDS[duel.chosen[archer.player]].color])
            scene.audio.play(hv.sfx("explosion", 4))
            scene.input.player(archer.player).rumble(0.8, 0.3)
            scene.despawn(hit.b)
            duel.wins[arrow.shooter] += 1
            scene.after(1.5, go_on)

    @scene.register
    def go_on() -> None:
        if max(duel.wins) == ROUNDS_TO_WIN:
            on_won(scene, duel.wins.index(ROUNDS_TO_WIN))
        else:
            scene.stack.replace(build_round(duel, on_won), transition=hv.fade(0.4))

    scene.on(hv.Jumped, lambda _: scene.audio.play(hv.sfx("jump", 1, volume=0.2)))
    scene.register(Archer, Arrow, Ledge)
    return scene


def _add_archer(scene: hv.Scene, duel: Duel, player: int) -> int:
    name = duel.chosen[player]
    kind = KINDS[name]
    archer = Archer(player, kind.arrows, 1 - 2 * player)
    body = hv.Character(kind.speed, jump_height=140, air_jumps=kind.air_jumps)

    def score() -> str:
        return f"{name}  {duel.wins[player]}   {'|' * archer.arrows}"

    scene.label(score, 16 + 768 * player, 10, size=26, color=kind.color, anchor=(player, 0))
    gob = hv.Gob(name, 120 + 560 * player, 420)
    return scene.spawn(gob, hv.Outline(BODY), body, hv.Boundary(hv.Edge.WRAP), archer)
