"""The moles: walking, drilling, shooting, bombs, harm and loot."""

import math

import numpy as np

import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep import parts, story
from ecs_hyperview.demos.emberdeep.parts import Cave, Hero, Loot, Run, Thing, place, unit, xy

MOLES = ("pip", "moss")
WALK, DRILL, SPARK = 3.1, 1.7, 11
"""Speeds, in pixels per step."""
AIM_REACH, MAGNET_REACH = 330, 70


def add_hero(scene: hv.Scene, run: Run, player: int, at: complex) -> None:
    beam = hv.Light(560, color="#fff2d0", cone=0.8, softness=0.3, intensity=0.45)
    drill = scene.spawn(hv.Gob(None, *xy(at), z=5, anchor=(0, 0.5)), beam)
    scene.add(drill, parts.loop(scene, "drill", (36, 18), 0.04), hv.Material(lit=False))
    mole = scene.spawn(
        hv.Gob(None, *xy(at), z=4),
        parts.loop(scene, MOLES[player], (44, 48), 0.09),
        hv.Outline(radius=14),
        hv.Walker(WALK, acceleration=0.7),
        hv.Physics(12, restitution=0),
        hv.Filter(parts.HERO, mask=~parts.HERO),
        hv.Light(330, color="#ffd9a0", intensity=0.95 / math.sqrt(run.players)),
        hv.Material(lit=False),
        Hero(player, drill, run.hearts),
    )
    scene.add(drill, hv.Parent(mole, y=6))


def control(scene: hv.Scene) -> None:
    now, talking = scene.steps, hv.ui.active(scene) is not None
    for mole, hero, gob, legs in scene.query(Hero, hv.Gob, hv.Walker):
        keys, at = scene.input.player(hero.player), complex(gob.x, gob.y)
        is_free = hero.hearts > 0 and not talking
        way = is_free * complex(keys.axis("left", "right"), keys.axis("up", "down"))
        if way:
            hero.facing = unit(way)
            if now % 6 == 3 * hero.player and parts.dig(scene, at + 11 * hero.facing, 24):
                hero.walk_at = now + 9
                parts.sound(scene, "dig")
        is_drilling = now < hero.walk_at
        legs.move, legs.speed = xy(way), DRILL if is_drilling else WALK
        if is_free and keys.held("fire") and now >= hero.fire_at:
            fire(scene, hero, at)
        if is_free and keys.pressed("bomb") and now >= hero.bomb_at:
            throw(scene, hero, at)
        if not hero.hearts and now >= hero.rise_at:
            rise(scene, mole, hero)
        drill = scene.get(hero.drill, hv.Parent)
        drill.angle += 0.3 * hv.math.phase(hero.facing / hv.math.rect(1, drill.angle))
        scene.get(hero.drill, hv.Animation).speed = float(is_drilling)
        scene.get(mole, hv.Animation).speed = float(bool(way))
        gob.flip_x = hero.facing.real < 0 if hero.facing.real else gob.flip_x
        gob.opacity = 0.4 if not hero.hearts or (now < hero.hurt_at and now % 10 < 4) else 1


def aim(scene: hv.Scene, hero: Hero, at: complex) -> complex:
    """At the nearest thing that can be seen, or else straight ahead. Kegs are left alone."""
    things = (it for it in scene.within(*xy(at), AIM_REACH, parts.TARGETS) if scene.has(it, Thing))
    for _, thing in zip(range(10), things, strict=False):
        if scene.get(thing, Thing).kind != "keg" and parts.in_sight(scene, at, place(scene, thing)):
            return place(scene, thing) - at
    return 150 * hero.facing


def fire(scene: hv.Scene, hero: Hero, at: complex) -> None:
    bought, way = scene.resource(Run).bought, unit(aim(scene, hero, at))
    forks = bought.count("Forked spark")
    for n in range(forks + 1):
        parts.shoot(scene, at + 8 * way, way * hv.math.rect(SPARK, 0.11 * (n - forks / 2)))
    hero.fire_at = scene.steps + (12, 9, 7)[bought.count("Quick trigger")]
    parts.sound(scene, "spark")


def bomb_steps(run: Run) -> int:
    return 300 - 70 * run.bought.count("Best powder")


def throw(scene: hv.Scene, hero: Hero, at: complex) -> None:
    run, way = scene.resource(Run), aim(scene, hero, at)
    hero.bomb_at = scene.steps + bomb_steps(run)
    bomb = scene.spawn(hv.Gob("bomb.png", *xy(at), z=8), hv.Lifetime(0.6))
    scene.add(bomb, hv.Emitter(90, colors=parts.FIRE, additive=True, speed=(0, 1)))
    scene.tween(bomb, 0.55, x=(at + way).real, y=(at + way).imag, angle=9, ease=hv.Ease.OUT)
    scene.tween(bomb, 0.27, scale=1.7, yoyo=True, ease=hv.Ease.OUT)
    scene.after(0.6, blast, scene, at + way, 85 + 18 * run.bought.count("Best powder"))


def blast(scene: hv.Scene, at: complex, radius: float) -> None:
    """Spares the moles, who know when to duck."""
    scene.after(0.03, parts.dig, scene, at, 0.7 * radius)  # Not in the step in which things break.
    for thing in scene.within(*xy(at), radius, parts.TARGETS):
        if scene.has(thing, Thing):
            scene.damage(thing, 14, at=xy(at))
    flare = hv.Light(4 * radius, color="orange", intensity=1.6, shadows=False)
    light = scene.spawn(hv.Gob(None, *xy(at)), flare, hv.Lifetime(0.5))
    scene.tween(light, 0.45, of=hv.Light, intensity=0)
    scene.explosion(*xy(at), 2.2 * radius, z=8)
    parts.spray(scene, at, 50, parts.FIRE, speed=(3, 11), additive=True)
    parts.shake(scene, 10)
    parts.sound(scene, "blast")


def hurt(scene: hv.Scene, mole: int, source: complex) -> None:
    hero, at = scene.get(mole, Hero), place(scene, mole)
    if not hero.hearts or scene.steps < hero.hurt_at or hv.ui.active(scene):
        return
    hero.hearts, hero.hurt_at = hero.hearts - 1, scene.steps + 80
    hero.rise_at = scene.steps + (360 if parts.standing(scene) else 90)
    scene.push(mole, *xy(70 * unit(at - source)))
    for creature in scene.within(*xy(at), 70, parts.FOE | parts.FLIER):  # Room to get away.
        if scene.has(creature, hv.Walker):
            scene.push(creature, *xy(7 * unit(place(scene, creature) - at)))
    parts.spray(scene, at, 24, ("white", "#ff5470"), additive=True)
    parts.shake(scene, 7)
    parts.sound(scene, "hurt")
    hv.hit_stop(scene, 0.07)


def rise(scene: hv.Scene, mole: int, hero: Hero) -> None:
    """A mole gets up again while its friend stands. If none does, Gran hauls them all back."""
    run = scene.resource(Run)
    if parts.standing(scene):
        hero.hearts, hero.hurt_at = 2, scene.steps + 120
        return
    run.gems, run.faints = run.gems // 2, run.faints + 1
    for _, each, gob in scene.query(Hero, hv.Gob):
        each.hearts, each.hurt_at = run.hearts, scene.steps + 180
        gob.x, gob.y = xy(scene.resource(Cave).start + 40 * each.player)
    for _, life, _queen in scene.query(hv.HitPoints, hv.StateMachine):
        life.points += (life.maximum - life.points) / 2
    for _, foe in scene.query(parts.Foe):
        foe.awake = False
    hv.sequence(scene, story.tell(scene, story.FAINTED))


def gather(scene: hv.Scene) -> None:
    """Draws loot to a mole that comes near, even out of the earth."""
    run, rows = scene.resource(Run), scene.query(hv.Gob, Loot)
    (x, y), entities = rows.read(hv.Gob, "x", "y"), list(rows.entities)
    for mole, at in parts.standing(scene).items():
        hero, gaps = scene.get(mole, Hero), at - (x + 1j * y)
        for n in np.flatnonzero(hv.math.length(gaps) < MAGNET_REACH):
            loot, gap = scene.find(entities[n], Loot), complex(gaps[n])
            if loot is None or (loot.kind == "heart" and hero.hearts == run.hearts):
                continue
            gob = scene.get(entities[n], hv.Gob)
            gob.x, gob.y = xy(at - gap + 5.5 * unit(gap))
            if hv.math.length(gap) < 16:
                scene.despawn(entities[n])
                run.gems += loot.kind == "gem"
                hero.hearts += loot.kind == "heart"
                parts.sound(scene, "ember" if loot.kind == "ember" else "gem")
                scene.emit(loot)
