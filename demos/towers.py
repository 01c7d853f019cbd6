"""Defend the keep: build, upgrade and sell towers with the mouse, against six waves."""

from dataclasses import dataclass, replace
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.towers import pilot


@dataclass(frozen=True)
class Weapon:
    """A component of a turret, and of each bolt that it fires."""

    image: str
    cost: int
    damage: float
    reach: float
    reload_steps: int
    splash: float = 0
    chill_seconds: float = 0


WEAPONS = {
    "Gun": Weapon("turret1.png", cost=40, damage=4, reach=110, reload_steps=18),
    "Cannon": Weapon("turret2.png", cost=70, damage=12, reach=130, reload_steps=60, splash=40),
    "Frost": Weapon("turret3.png", cost=50, damage=2, reach=90, reload_steps=24, chill_seconds=2),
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
class Creep:
    speed: float


def upgraded(weapon: Weapon) -> Weapon:
    return replace(weapon, cost=weapon.cost * 2, damage=weapon.damage * 2, reach=weapon.reach + 12)


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=ART, title="Towers", background=(29, 31, 54), seed=seed)
    game, keys, level = scene.add_resource(Game()), scene.input, scene.load_map("valley.tmx")
    lawn = level.grid(lambda tile: tile is not None and tile.kind == "grass")
    ring = scene.spawn(hv.Gob(hv.disc(100), opacity=0.18, visible=False))
    keys.bind(Gun="1", Cannon="2", Frost="3", Upgrade="u", Sell="s")
    keys.bind("Next wave", "space")
    scene.on_press("enter", lambda: scene.stack.replace(build(seed)))

    def price() -> int:
        return 0 if scene.selected is None else scene.get(scene.selected, Weapon).cost

    def advice() -> str:
        if scene.selected is None:
            return f"Click the grass to build: {game.choice}"
        return f"Upgrade for ${price()}, or sell for ${price() // 2}"

    scene.spawn(hv.Gob(hv.box(800, 80, color=scene.background), 400, 560), hv.Hud())
    scene.label(lambda: f"${game.money}", 16, 523, size=22, color=GOLD)
    scene.label(lambda: f"Lives {game.lives}    Wave {game.wave} of {len(WAVES)}", 110, 525)
    scene.label(advice, 784, 525, anchor=(1, 0))
    scene.label(lambda: game.ending, 400, 240, size=48, stroke=4, anchor=(0.5, 0.5))
    for n, name in enumerate([*WEAPONS, "Upgrade", "Sell", "Next wave"]):
        words = f"{name} ${WEAPONS[name].cost}" if name in WEAPONS else name
        scene.add_button(words, 72 + 131 * n, 574, action=name, size=(124, 36))

    def can_build(x: float, y: float) -> bool:
        free = lawn.walkable(x, y) and scene.pick(x, y) is None
        return free and game.money >= WEAPONS[game.choice].cost

    @scene.on_press("mouse_left")
    def place() -> None:
        (x, y), weapon = lawn.center(*keys.pointer), WEAPONS[game.choice]
        if can_build(x, y):
            game.money -= weapon.cost
            base = scene.spawn(hv.Gob("tower.png", x, y, z=1))
            scene.spawn(hv.Gob(weapon.image, z=2), hv.Parent(base), hv.Pickable(), weapon)

    @scene.add_system
    def shop(_: hv.World) -> None:
        for name in filter(keys.pressed, WEAPONS):
            game.choice = name
            scene.select(None)
        allowed = {"Upgrade": 0 < price() <= game.money, "Sell": price() > 0}
        for _entity, button in scene.query(hv.Button):
            button.enabled = allowed.get(button.action, True)
        if (turret := scene.selected) and allowed["Upgrade"] and keys.pressed("Upgrade"):
            game.money -= price()
            scene.add(turret, upgraded(scene.get(turret, Weapon)))
            scene.get(turret, hv.Gob).scale += 0.15
        elif turret and keys.pressed("Sell"):
            game.money += price() // 2
            scene.despawn(scene.get(turret, hv.Parent).entity)

    @scene.add_system
    def show_reach(_: hv.World) -> None:
        (x, y), weapon = lawn.center(*keys.pointer), WEAPONS[game.choice]
        if scene.selected is not None:
            turret = scene.get(scene.selected, hv.Gob)
            x, y, weapon = turret.x, turret.y, scene.get(scene.selected, Weapon)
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
            scene.add(
                creep,
                hv.HitPoints(points * hv.math.pow(1.3, game.wave)),
                hv.Bar(width=26, color="red"),
            )
        elif game.wave == len(WAVES) and not game.ending and not scene.query(Creep):
            game.ending = "You win! Press Enter"
            scene.audio.play("win.wav")

    def fire(weapon: Weapon, bolt: hv.Gob) -> None:
        vx, vy = BOLT_SPEED * hv.math.cos(bolt.angle), BOLT_SPEED * hv.math.sin(bolt.angle)
        scene.spawn(bolt, weapon, hv.Outline(), hv.Physics(0, vx=vx, vy=vy), hv.Lifetime(0.3))
        scene.audio.play("shoot.wav", volume=0.15)

    @scene.add_system
    def shoot(_: hv.World) -> None:
        creeps = sorted(scene.query(hv.Spline, hv.Gob, hv.Physics), key=lambda row: row[1].distance)
        for turret, gob, mount, weapon in scene.query(hv.Gob, hv.Parent, Weapon):
            for _creep, _road, at, body in reversed(creeps):
                dx, dy = at.x - gob.x, at.y - gob.y
                if (gap := hv.math.hypot(dx, dy)) < weapon.reach:
                    lead = gap / BOLT_SPEED
                    mount.angle = hv.math.atan2(dy + body.vy * lead, dx + body.vx * lead)
                    if (scene.steps + turret) % weapon.reload_steps == 0:
                        fire(weapon, hv.Gob("bolt.png", gob.x, gob.y, angle=mount.angle))
                    break

    @scene.on_collision(Weapon, Creep)
    def hit(event: hv.Collided) -> None:
        weapon, speed = scene.get(event.a, Weapon), scene.get(event.b, Creep).speed
        scene.despawn(event.a)
        if thaw := weapon.chill_seconds:
            scene.get(event.b, hv.Spline).speed, scene.get(event.b, hv.Gob).tint = speed / 2, ICE
            scene.tween(event.b, thaw, of=hv.Spline, ease=hv.Ease.IN, speed=speed)
            scene.tween(event.b, thaw, ease=hv.Ease.IN, tint=WHITE)
        scene.burst(*event.point, 6 + int(weapon.splash), colors=(WHITE, GOLD), drag=0.06)
        for victim in scene.within(*event.point, weapon.splash) if weapon.splash else [event.b]:
            if scene.has(victim, Creep):
                scene.damage(victim, weapon.damage)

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
    scene.register(Game, Weapon, Creep, release)
    return scene


if __name__ == "__main__":
    build().run(pilot=pilot)
