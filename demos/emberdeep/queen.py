"""The Geode Queen, who goes through her moods in turn, and is worse at half her health."""

import math

import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep import foes, heroes, parts, story
from ecs_hyperview.demos.emberdeep.parts import Foe, Run, place, unit, xy

MOODS = {
    "asleep": (1.0, "shield"),
    "shield": (3.0, "spiral"),
    "spiral": (4.0, "crouch"),
    "crouch": (0.9, "charge"),
    "charge": (1.2, "dazed"),
    "dazed": (1.6, "brood"),
    "brood": (4.0, "rings"),
    "rings": (3.6, "shield"),
}
SPEEDS = {"shield": 1.2, "brood": 0.8, "charge": 7.5}


def add_queen(scene: hv.Scene, run: Run, at: complex) -> None:
    queen = foes.add(scene, "queen", at)
    life = hv.HitPoints(foes.KINDS["queen"].points * (1 + run.players) / 2)
    scene.add(queen, life, hv.StateMachine("asleep", timeouts=MOODS))
    scene.add(queen, hv.Breakable(14, max_pieces=18, min_size=999, speed=4, debris_seconds=0.9))


def enter_mood(scene: hv.Scene, event: hv.StateEntered) -> None:
    queen, at = event.entity, place(scene, event.entity)
    scene.get(queen, hv.Walker).speed = SPEEDS.get(event.state, 0)
    if event.state == "shield" and not scene.query(hv.Orbit):
        for n in range(6):
            shard = foes.add(scene, "shard", at)
            scene.remove(shard, hv.Physics)
            scene.add(shard, hv.Orbit(queen, radius=105, speed=0.025, phase=n * math.tau / 6))
    elif event.state == "crouch":
        scene.tween(queen, 0.15, tint="orangered", start={"tint": "white"}, yoyo=True, times=3)
        parts.sound(scene, "roar")
    elif event.state == "dazed":
        parts.shake(scene, 12)
        parts.sound(scene, "blast")
    elif event.state == "brood":
        foes.swarm(scene, "mite", at, 36, 64)
        foes.swarm(scene, "moth", at, 24 * is_furious(scene, queen), 520)


def is_furious(scene: hv.Scene, queen: int) -> bool:
    return parts.health(scene.get(queen, hv.HitPoints)) < 0.5


def reign(scene: hv.Scene) -> None:
    for queen, mood, legs in scene.query(hv.StateMachine, hv.Walker):
        at, now, moles = place(scene, queen), scene.steps, parts.standing(scene).values()
        if hv.ui.active(scene) or not moles:
            mood.state, mood.seconds = "asleep", 0
            continue
        if mood.state != "charge":  # A charge keeps to the line that the crouch showed.
            legs.move = xy(unit(min((mole - at for mole in moles), key=hv.math.length)))
        way, furious = complex(*legs.move), is_furious(scene, queen)
        if legs.speed and now % (4 if mood.state == "charge" else 16) == 1:
            parts.dig(scene, at + 22 * way, 58)
        if mood.state == "crouch":
            canvas, color = scene.resource(hv.Canvas), (255, 80, 60, 50)
            canvas.line(xy(at), xy(at + 460 * way), color, width=100, z=1, lit=False)
        elif mood.state == "spiral" and now % 9 == 0:
            volley(scene, at, 5 if furious else 3, now * 0.031, "#ff8ad0")
        elif mood.state == "rings" and now % (40 if furious else 60) == 0:
            volley(scene, at, 20, now, "#7ee8ff")


def volley(scene: hv.Scene, at: complex, count: int, turn: float, color: str) -> None:
    for n in range(count):
        way = hv.math.rect(1, turn + n * math.tau / count)
        parts.shoot(scene, at + 40 * way, 2.7 * way, color)
    parts.sound(scene, "spit")


def fall(scene: hv.Scene, event: hv.Exploded) -> None:
    """Her shell bursts, her brood goes with it, and a much smaller queen is left."""
    if scene.has(event.entity, hv.StateMachine):
        at = place(scene, event.entity)
        for n, (foe, _) in enumerate(scene.query(Foe)):
            scene.remove(foe, Foe)
            scene.after(n / 60, finish, scene, foe)
        for shot, _shot in scene.query(parts.Shot):
            scene.despawn(shot)
        heroes.blast(scene, at, 150)
        hv.hit_stop(scene, 0.3)
        scene.audio.stop_music()
        small = hv.Gob(None, *xy(at - 50), scale=0.3, z=2), hv.Material(lit=False)
        scene.spawn(*small, parts.loop(scene, "queen", foes.QUEEN_FRAME, 0.3))
        gift = hv.Call(parts.drop, scene, "ember", at)
        hv.sequence(scene, hv.Wait(2), story.tell(scene, story.BEATEN), gift)


def finish(scene: hv.Scene, foe: int) -> None:
    scene.damage(foe, 99)
