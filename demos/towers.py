"""Defend the keep: build, upgrade and sell towers with the mouse, against six waves."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.towers import pilot


@dataclass(frozen=True)
class Weapon:
    image: str
    cost: int
    damage: float
    reach: float
    reload_steps: int
    splash: float = 0
    chill_steps: int = 0


WEAPONS = {
    "Gun": Weapon("turret1.png", cost=40, damage=4, reach=110, reload_steps=18),
    "Cannon": Weapon("turret2.png", cost=70, damage=12, reach=130, reload_steps=60, splash=40),
    "Frost": Weapon("turret3.png", cost=50, damage=2, reach=90, reload_steps=24, chill_steps=90),
}
CREEPS = {"b": ("creep1.png", 16, 1.6), "w": ("creep2.png", 10, 2.8), "H": ("creep3.png", 60, 1.2)}
"""Picture, hit points and speed."""
WAVES = ["bbbbbb", "bbbbwwww", "HbbbHbbbb", "wwwwwwwwwwww", "HHbbwwHHbbww", "HHHHbbbbwwwwHHHH"]
ART = Path(__file__).with_name("assets")
BOLT_SPEED = 11
GOLD, ICE, WHITE = (255, 211, 78), (110, 190, 255), (255, 255, 255)


@dataclass
class Game:
    money: int = 120
    lives: int = 10
    wave: int = 0
    coming: str = ""
    choice: str = "Gun"
    ending: str = ""


@dataclass
class Tower:
    weapon: Weapon
    base: int
    reloaded_at: int = 0


@dataclass
class Creep:
    speed: float
    chilled_until: int = 0


def upgraded(weapon: Weapon) -> Weapon:
    return replace(weapon, cost=weapon.cost * 2, damage=weapon.damage * 2, reach=weapon.reach + 12)


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Towers", background=(29, 31, 54), seed=seed)
    game, keys, level = scene.add_resource(Game()), scene.input, scene.load_map("valley.tmx")
    lawn = level.grid(lambda tile: tile is not None and tile.kind == "grass")
    ring = scene.spawn(hv.Gob(hv.disc(100), opacity=0.18, visible=False))
    keys.bind(Gun="1", Cannon="2", Frost="3", Upgrade="u", Sell="s")
    keys.bind("Next wave", "space")
    scene.on_press("enter")(lambda: scene.stack.replace(build(seed)))

    def advice() -> str:
        if scene.selected is None:
            return f"Click the grass to build: {game.choice}"
        price = scene.get(scene.selected, Tower).weapon.cost
        return f"Upgrade for ${price}, or sell for ${price // 2}"

    scene.spawn(hv.Gob(hv.box(800, 80, color=scene.background), 400, 560), hv.Hud())
    scene.label(lambda: f"${game.money}", 16, 523, size=22, color=GOLD)
    scene.label(lambda: f"Lives {game.lives}    Wave {game.wave} of {len(WAVES)}", 110, 525)
    scene.label(advice, 784, 525, anchor=(1, 0))
    scene.label(lambda: game.ending, 400, 240, size=48, stroke=4, anchor=(0.5, 0.5))
    buttons = {}
    for n, name in enumerate([*WEAPONS, "Upgrade", "Sell", "Next wave"]):
        words = f"{name} ${WEAPONS[name].cost}" if name in WEAPONS else name
        buttons[name] = scene.add_button(words, 72 + 131 * n, 574, action=name, size=(124, 36))

    @scene.add_system
    def choose(_: hv.World) -> None:
        for name in WEAPONS:
            if keys.pressed(name):
                game.choice = name
                scene.select(None)

    def can_build(x: float, y: float) -> bool:
        free = lawn.walkable(x, y) and scene.pick(x, y) is None
        return free and game.money >= WEAPONS[game.choice].cost

    @scene.on_press("mouse_left")
    def place() -> None:
        (x, y), weapon = lawn.center(*keys.pointer), WEAPONS[game.choice]
        if can_build(x, y):
            game.money -= weapon.cost
            base = scene.spawn(hv.Gob("tower.png", x, y, z=1))
            scene.spawn(hv.Gob(weapon.image, x, y, z=2), hv.Pickable(), Tower(weapon, base))

    @scene.add_system
    def trade(_: hv.World) -> None:
        upgrade, sell = (scene.get(buttons[name], hv.Button) for name in ("Upgrade", "Sell"))
        upgrade.enabled = sell.enabled = False
        if (turret := scene.selected) is None:
            return
        tower = scene.get(turret, Tower)
        price = tower.weapon.cost
        upgrade.enabled, sell.enabled = price <= game.money, True
        if upgrade.enabled and keys.pressed("Upgrade"):
            game.money, tower.weapon = game.money - price, upgraded(tower.weapon)
            scene.get(turret, hv.Gob).scale += 0.15
        elif keys.pressed("Sell"):
            game.money += price // 2
            scene.despawn(tower.base)
            scene.despawn(turret)

    @scene.add_system
    def show_reach(_: hv.World) -> None:
        (x, y), weapon = lawn.center(*keys.pointer), WEAPONS[game.choice]
        if scene.selected is not None:
            turret = scene.get(scene.selected, hv.Gob)
            x, y, weapon = turret.x, turret.y, scene.get(scene.selected, Tower).weapon
        gob = scene.get(ring, hv.Gob)
        gob.x, gob.y, gob.scale = x, y, weapon.reach / 100
        gob.visible = scene.selected is not None or can_build(x, y)

    @scene.on_press("Next wave")
    def call_wave() -> None:
        if not game.coming and not game.ending and game.wave < len(WAVES):
            game.coming, game.wave = WAVES[game.wave], game.wave + 1

    def release() -> None:
        if game.coming:
            (image, points, speed), game.coming = CREEPS[game.coming[0]], game.coming[1:]
            road = level.spline("road", speed=speed, orient=True)
            creep = scene.spawn(hv.Gob(image), road, hv.Outline(), hv.Physics(0), Creep(speed))
            scene.add(creep, hv.HitPoints(points * 1.3**game.wave), hv.Bar(width=26, color="red"))
        elif game.wave == len(WAVES) and not game.ending and not scene.query(Creep):
            game.ending = "You win! Press Enter"
            scene.audio.play("win.wav")

    @scene.add_system
    def shoot(_: hv.World) -> None:
        for _turret, gob, tower in scene.query(hv.Gob, Tower):
            near = [
                (road.distance, complex(at.x - gob.x, at.y - gob.y), complex(body.vx, body.vy))
                for _, at, road, body in scene.query(hv.Gob, hv.Spline, hv.Physics)
                if math.hypot(at.x - gob.x, at.y - gob.y) < tower.weapon.reach
            ]
            if not near:
                continue
            _distance, offset, velocity = max(near, key=lambda creep: creep[0])
            aim = offset + velocity * abs(offset) / BOLT_SPEED
            gob.angle = math.atan2(aim.imag, aim.real)
            if scene.steps >= tower.reloaded_at:
                tower.reloaded_at = scene.steps + tower.weapon.reload_steps
                vx, vy = BOLT_SPEED * math.cos(gob.angle), BOLT_SPEED * math.sin(gob.angle)
                bolt = scene.spawn(hv.Gob("bolt.png", gob.x, gob.y, angle=gob.angle), tower.weapon)
                scene.add(bolt, hv.Outline(), hv.Physics(0, vx=vx, vy=vy), hv.Lifetime(0.3))
                scene.audio.play("shoot.wav", volume=0.15)

    @scene.on_collision(Weapon, Creep)
    def hit(event: hv.Collided) -> None:
        weapon, creep = scene.get(event.a, Weapon), scene.get(event.b, Creep)
        scene.despawn(event.a)
        creep.chilled_until = max(creep.chilled_until, scene.steps + weapon.chill_steps)
        scene.burst(*event.point, 6 + int(weapon.splash), colors=(WHITE, GOLD), drag=0.06)
        for victim in scene.within(*event.point, weapon.splash) if weapon.splash else [event.b]:
            if scene.has(victim, Creep):
                scene.damage(victim, weapon.damage)

    @scene.add_system
    def crawl(_: hv.World) -> None:
        for _creep, gob, road, creep in scene.query(hv.Gob, hv.Spline, Creep):
            chilled = scene.steps < creep.chilled_until
            road.speed, gob.tint = (creep.speed / 2, ICE) if chilled else (creep.speed, WHITE)

    @scene.on(hv.Exploded)
    def reward(event: hv.Exploded) -> None:
        game.money += 9
        words = hv.Text("+9", size=16, color=GOLD, stroke=2)
        note = scene.spawn(hv.Gob(None, event.gob.x, event.gob.y, z=3), words, hv.Lifetime(0.7))
        scene.tween(note, 0.7, y=event.gob.y - 30, opacity=0)
        scene.audio.play("coin.wav", volume=0.4)

    @scene.on(hv.PathEnded)
    def breach(event: hv.PathEnded) -> None:
        scene.despawn(event.entity)
        game.lives = max(0, game.lives - 1)
        scene.camera.shake()
        scene.audio.play("hurt.wav")
        if not game.lives:
            game.ending, game.coming = "The keep has fallen. Press Enter", ""

    scene.every(0.6, release)
    scene.register(Game, Tower, Weapon, Creep, release)
    return scene


if __name__ == "__main__":
    build().run(pilot=pilot)
