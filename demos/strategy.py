"""Mine gold, raise an army, and find and raze three lairs before their waves take your hall."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.demos.pilots.strategy import pilot

Point = tuple[float, float]


class Ware(NamedTuple):
    key: str
    cost: int
    about: str


UNITS = {
    "worker": Ware("1", 40, "Mines gold."),
    "knight": Ware("2", 40, "Holds the line. Needs a barracks."),
    "archer": Ware("3", 50, "Shoots from behind it. Needs a barracks."),
}
BUILDINGS = {
    "barracks": Ware("4", 120, "Trains knights and archers. Two train twice as fast."),
    "turret": Ware("5", 100, "Shoots far and hard."),
    "depot": Ware("6", 60, "Takes in gold. Build it beside a far mine."),
}
WARES = UNITS | BUILDINGS

ART = Path(__file__).with_name("assets")
WIDTH, HEIGHT, PANEL = 2400, 1800, 96
HOME = (480, 1380)
LAIRS = [(420, 300), (2040, 1440), (2040, 330)]
MINES = [(290, 1270), (330, 1540), (1080, 1500), (560, 820), (1230, 900), (1300, 280), (2000, 900)]
SIGHT, ALERT = 260, 190
"""How far our side sees, and how near a foe must be to start a fight."""
FOG_CELL, FOG_Z = 30, 5
THINK_STEPS = 15
"""Each unit decides what to do four times a second, and not all in the same step."""
FIRST_WAVE_STEPS, WAVE_STEPS, TRAIN_STEPS = 3000, 1800, 120
FULL_LOAD = 6
GOLD, GREEN, RED, NIGHT = (255, 211, 78), (150, 255, 160), (238, 77, 90), (20, 22, 40)

ORDER, REFUSAL = hv.sfx("blip", 2, volume=0.2), hv.sfx("hit", 1, frequency=110, volume=0.3)
COIN, READY = hv.sfx("coin", 1, volume=0.08), hv.sfx("power_up", 3, volume=0.15)
ARROW, BLOW = hv.sfx("shoot", 4, volume=0.06), hv.sfx("hit", 2, volume=0.1)
CRASH = hv.sfx("explosion", 1)
HORN = hv.sfx("power_up", seconds=1.2, frequency=110, slide=0.4, wave="saw", volume=0.3)


@dataclass
class Game:
    gold: int = 150
    wave: int = 0
    next_wave: int = FIRST_WAVE_STEPS
    placing: str = ""
    """The building that the next click places."""
    ending: str = ""
    explored: NDArray[np.bool_] = field(
        default_factory=lambda: np.zeros((HEIGHT // FOG_CELL, WIDTH // FOG_CELL), bool)
    )


@hv.component
@dataclass
class Ours:
    pass


@hv.component
@dataclass
class Theirs:
    pass


@hv.component
@dataclass
class Lair:
    pass


@hv.component
@dataclass
class Depot:
    pass


@hv.component
@dataclass
class Mine:
    gold: int


@hv.component
@dataclass
class Worker:
    mine: int | None = None
    load: int = 0


@hv.component
@dataclass
class Fighter:
    damage: float
    reach: float = 18
    """From its centre to the edge of its foe."""
    reload_steps: int = 45
    shoots: bool = False
    ready: int = 0
    """The step from which it can strike again."""
    post: Point | None = None
    """Where it goes back to after a fight."""


@hv.component
@dataclass
class Trainer:
    trains: list[str]
    queue: list[str] = field(default_factory=list)
    progress: int = 0


def distance(a: Point, b: Point) -> float:
    return hv.math.hypot(a[0] - b[0], a[1] - b[1])


def gap(scene: hv.Scene, gob: hv.Gob, entity: int) -> float:
    """From a Gob's centre to the edge of an entity."""
    other, radius = scene.get(entity, hv.Gob), scene.get(entity, hv.Outline).radius or 0
    return hv.math.hypot(other.x - gob.x, other.y - gob.y) - radius


def spawn_around(scene: hv.Scene, prefabs: hv.Prefabs, name: str, at: Point, far: float) -> int:
    angle = scene.random.uniform(0, 6.283)
    return prefabs.spawn(name, at[0] + far * hv.math.cos(angle), at[1] + far * hv.math.sin(angle))


def add_land(scene: hv.Scene, prefabs: hv.Prefabs) -> None:
    for x in range(0, WIDTH, 300):
        for y in range(0, HEIGHT, 300):
            scene.spawn(hv.Gob("field.png", x, y, anchor=(0, 0), flip_x=(x + y) % 600 == 0))
    chance = scene.random.uniform
    for _ in range(34):
        middle = chance(0, WIDTH), chance(0, HEIGHT)
        if distance(middle, HOME) > 360 and min(distance(middle, it) for it in LAIRS + MINES) > 220:
            for _ in range(16):
                spawn_around(scene, prefabs, "pine", middle, chance(10, 100))
    for place in MINES:
        prefabs.spawn("gold", *place)
    for guards, place in enumerate(LAIRS, 1):
        prefabs.spawn("lair", *place)
        for name in (["imp"] * 6 + ["ogre"]) * guards:
            spawn_around(scene, prefabs, name, place, chance(70, 130))
    prefabs.spawn("hall", *HOME)
    for n in range(4):
        prefabs.spawn("worker", HOME[0] - 110, HOME[1] - 30 + 26 * n)
        prefabs.spawn("knight", HOME[0] + 110, HOME[1] - 30 + 26 * n)


def add_fog(scene: hv.Scene) -> None:
    game = scene.resource(Game)
    rows, columns = game.explored.shape
    ys, xs = (np.indices((rows, columns)) + 0.5) * FOG_CELL
    scene.assets.add("fog", Image.new("RGBA", (columns, rows), NIGHT))
    scene.spawn(hv.Gob("fog", 0, 0, z=FOG_Z, anchor=(0, 0), scale=FOG_CELL))

    @scene.add_system
    def lift_fog(_: hv.World) -> None:
        if scene.steps % 10 == 0:
            seen = scene.nearest(xs, ys, Ours, radius=SIGHT) > 0
            game.explored |= seen
            pixels = np.full((rows, columns, 4), (*NIGHT, 255), np.uint8)
            pixels[game.explored, 3] = 120
            pixels[seen, 3] = 0
            scene.assets.update("fog", pixels)


def add_orders(scene: hv.Scene) -> None:
    """Selecting, and the right button."""
    game, keys = scene.resource(Game), scene.input

    @scene.on(hv.Selected)
    def highlight(event: hv.Selected) -> None:
        if bar := scene.find(event.entity, hv.Bar):
            bar.hide_full, bar.color = False, "white"

    @scene.on(hv.Deselected)
    def dim(event: hv.Deselected) -> None:
        if bar := scene.find(event.entity, hv.Bar):
            bar.hide_full, bar.color = True, "deepskyblue"

    @scene.on_press("army")
    def select_army() -> None:
        scene.select([entity for entity, *_ in scene.query(Ours, Fighter, hv.Walker)])

    @scene.on_press("mouse_right")
    def order() -> None:
        (x, y), group = keys.pointer, scene.selection
        if game.placing or not group:
            game.placing = ""
            return
        mine = scene.nearest(x, y, Mine, radius=45)
        scene.march(group, x, y)
        for _, worker, pickable in scene.query(Worker, hv.Pickable):
            if pickable.selected:
                worker.mine = mine
        ring = hv.Gob(hv.disc(26, GOLD if mine else GREEN), x, y, z=FOG_Z + 1, opacity=0.7)
        scene.tween(scene.spawn(ring, hv.Lifetime(0.35)), 0.35, scale=0.1)
        scene.audio.play(ORDER)


def work(scene: hv.Scene) -> None:
    """Workers dig until they are laden, carry the gold to the nearest depot, and go back."""
    turn = scene.steps % THINK_STEPS
    for entity, worker, gob, walker in scene.query(Worker, hv.Gob, hv.Walker):
        if entity % THINK_STEPS != turn or worker.mine is None:
            continue
        if not scene.alive(worker.mine):
            worker.mine = scene.nearest(gob.x, gob.y, Mine)
        laden = worker.load == FULL_LOAD
        walker.goal = goal = scene.nearest(gob.x, gob.y, Depot) if laden else worker.mine
        if goal is None:
            continue
        gob.flip_x = scene.get(goal, hv.Gob).x < gob.x
        if gap(scene, gob, goal) > 18:
            continue
        if laden:
            scene.resource(Game).gold += worker.load
            worker.load, gob.image = 0, "worker.png"
            scene.audio.play(COIN, at=entity)
            continue
        mine = scene.get(goal, Mine)
        worker.load, mine.gold = worker.load + 1, mine.gold - 1
        scene.burst(gob.x, gob.y - 6, 2, colors=[GOLD], size=(5, 1), speed=(0.3, 1), z=2)
        if worker.load == FULL_LOAD:
            gob.image = "worker_laden.png"
        if not mine.gold:
            scene.despawn(goal)


def fight(scene: hv.Scene) -> None:
    """Fighters go for the nearest foe, and then on to where they were going."""
    turn = scene.steps % THINK_STEPS
    for side, foes in ((Ours, Theirs), (Theirs, Ours)):
        for entity, fighter, gob, _ in scene.query(Fighter, hv.Gob, side):
            if entity % THINK_STEPS != turn:
                continue
            foe = scene.nearest(gob.x, gob.y, foes, radius=SIGHT)
            if side is Theirs:
                gob.visible = foe is not None
            away = gap(scene, gob, foe) if foe else SIGHT
            foe, in_reach = foe if away <= ALERT else None, away <= fighter.reach
            if walker := scene.find(entity, hv.Walker):
                if isinstance(walker.goal, tuple):
                    fighter.post = walker.goal
                fighter.post = fighter.post or (gob.x, gob.y)
                walker.goal = None if in_reach else foe or fighter.post
                ahead = scene.get(foe, hv.Gob).x if foe else fighter.post[0]
                if abs(ahead - gob.x) > 4:
                    gob.flip_x = ahead < gob.x
            if foe and in_reach and scene.steps >= fighter.ready:
                strike(scene, fighter, gob, foe)


def strike(scene: hv.Scene, fighter: Fighter, gob: hv.Gob, foe: int) -> None:
    target = scene.get(foe, hv.Gob)
    fighter.ready = scene.steps + fighter.reload_steps
    if fighter.shoots:
        angle = hv.math.atan2(target.y - gob.y, target.x - gob.x)
        arrow = hv.Gob(hv.box(13, 2, "ivory"), gob.x, gob.y - 8, z=2, angle=angle)
        scene.tween(scene.spawn(arrow, hv.Lifetime(0.15)), 0.15, x=target.x, y=target.y - 6)
    else:
        x, y = (gob.x + target.x) / 2, (gob.y + target.y) / 2 - 6
        scene.burst(x, y, 4, size=(5, 1), life_seconds=(0.1, 0.25), z=2)
    scene.audio.play(ARROW if fighter.shoots else BLOW, at=(gob.x, gob.y))
    scene.damage(foe, fighter.damage)


def add_shop(scene: hv.Scene, prefabs: hv.Prefabs) -> None:
    """Training units and placing buildings."""
    game, keys, canvas = scene.resource(Game), scene.input, scene.resource(hv.Canvas)
    box = scene.spawn(hv.SelectionBox(hv.Walker))

    def trainers(name: str) -> list[Trainer]:
        return [trainer for _, trainer in scene.query(Trainer) if name in trainer.trains]

    def can_buy(name: str) -> bool:
        return game.gold >= WARES[name].cost and (name in BUILDINGS or bool(trainers(name)))

    def can_place(x: float, y: float) -> bool:
        in_sight = scene.nearest(x, y, Ours, radius=SIGHT) is not None
        on_land = 40 < x < WIDTH - 40 and 40 < y < HEIGHT - 40
        free = all(scene.has(entity, hv.Walker) for entity in scene.within(x, y, 38))
        return in_sight and on_land and free and can_buy(game.placing)

    @scene.add_system
    def buy(_: hv.World) -> None:
        for name in filter(keys.pressed, WARES):
            if not can_buy(name):
                scene.audio.play(REFUSAL)
            elif name in BUILDINGS:
                game.placing = name
            else:
                game.gold -= UNITS[name].cost
                min(trainers(name), key=lambda trainer: len(trainer.queue)).queue.append(name)
                scene.audio.play(ORDER)
        for _entity, button in scene.query(hv.Button):
            button.enabled = button.action not in WARES or can_buy(button.action)
        scene.get(box, hv.SelectionBox).enabled = not game.placing
        if game.placing:
            x, y = keys.pointer
            canvas.circle(x, y, 38, (*(GREEN if can_place(x, y) else RED), 110), z=FOG_Z + 1)
            canvas.picture(f"{game.placing}.png", x, y - 10, opacity=0.7, z=FOG_Z + 1)

    @scene.on_press("mouse_left")
    def place() -> None:
        if not game.placing or keys.screen_pointer[1] > scene.size[1] - PANEL:
            return
        if not can_place(*keys.pointer):
            scene.audio.play(REFUSAL)
            return
        prefabs.spawn(game.placing, *keys.pointer)
        scene.burst(*keys.pointer, 40, colors=["wheat"], radius=30, size=(16, 4), drag=0.08, z=2)
        scene.audio.play(READY)
        game.gold, game.placing = game.gold - BUILDINGS[game.placing].cost, ""

    @scene.add_system
    def train(_: hv.World) -> None:
        for _entity, trainer, gob in scene.query(Trainer, hv.Gob):
            if not trainer.queue:
                continue
            trainer.progress += 1
            turned = 6.283 * trainer.progress / TRAIN_STEPS
            canvas.arc(gob.x, gob.y - 18, 14, 0, turned, GOLD, width=4, z=3)
            canvas.text(len(trainer.queue), gob.x, gob.y - 18, anchor=(0.5, 0.5), stroke=2, z=3)
            if trainer.progress == TRAIN_STEPS:
                trainer.progress = 0
                unit = prefabs.spawn(trainer.queue.pop(0), gob.x, gob.y + 54)
                x, y = gob.x + scene.random.uniform(-70, 70), gob.y + scene.random.uniform(70, 120)
                scene.march([unit], x, y)
                if worker := scene.find(unit, Worker):
                    worker.mine = scene.nearest(x, y, Mine)
                scene.audio.play(READY, at=unit)


def add_waves(scene: hv.Scene, prefabs: hv.Prefabs) -> None:
    """The lairs' attacks, deaths, and the end of the game."""
    game = scene.resource(Game)

    @scene.add_system
    def send_wave(_: hv.World) -> None:
        if scene.steps < game.next_wave or game.ending:
            return
        game.wave, game.next_wave = game.wave + 1, scene.steps + WAVE_STEPS
        lairs = [(gob.x, gob.y) for _, gob, _lair in scene.query(hv.Gob, Lair)]
        lair = lairs[game.wave % len(lairs)]
        names = ["imp"] * (3 + 3 * game.wave) + ["ogre"] * (game.wave // 2)
        far = scene.random.uniform
        scene.march([spawn_around(scene, prefabs, it, lair, far(70, 170)) for it in names], *HOME)
        scene.audio.play(HORN)

    @scene.on(hv.Exploded)
    def fall(event: hv.Exploded) -> None:
        entity, gob = event.entity, event.gob
        if scene.has(entity, hv.Walker):
            color = RED if scene.has(entity, Theirs) else "skyblue"
            scene.burst(gob.x, gob.y, 12, colors=[color], drag=0.1, z=2)
            scene.despawn(entity)
            event.handled = True
            return
        scene.camera.shake()
        scene.audio.play(CRASH)
        if scene.has(entity, Lair):
            game.gold += 200
            if len(scene.query(Lair)) == 1:
                game.ending = game.ending or "The valley is yours! Press Enter"
        elif scene.has(entity, Depot, Trainer):
            game.ending = game.ending or "Your hall has fallen. Press Enter"


def add_panel(scene: hv.Scene) -> None:
    """The buttons, the minimap, and moving the camera."""
    game, keys, camera = scene.resource(Game), scene.input, scene.camera
    (width, height), canvas = scene.size, scene.resource(hv.Canvas)
    top, zoom = height - PANEL, 0.08

    def status() -> str:
        seconds = max(0, game.next_wave - scene.steps) // 60
        return f"Lairs left: {len(scene.query(Lair))}     Wave {game.wave + 1} in {seconds} s"

    def advice() -> str:
        if game.placing:
            return f"Click open ground to place the {game.placing}. Right-click to cancel."
        if not any(worker.mine for _, worker in scene.query(Worker)):
            return "Drag a box round your workers, then right-click the gold."
        if len(scene.query(Trainer)) < 2:
            return "Build a barracks before the first wave comes."
        return "Right-click the land or the map to march. WASD scrolls, and the wheel zooms."

    panel = hv.Gob(hv.box(width, PANEL, NIGHT), 0, top, anchor=(0, 0))
    scene.spawn(panel, hv.Hud(), hv.Button("panel"))
    scene.label(lambda: f"{game.gold} gold", 14, 10, size=26, color=GOLD, stroke=3)
    scene.label(status, width - 14, 14, anchor=(1, 0), stroke=3)
    scene.label(advice, 216, top + 12, size=17, color="lightsteelblue")
    scene.label(lambda: game.ending, width / 2, 230, size=46, stroke=5, anchor=(0.5, 0.5))
    for n, (name, ware) in enumerate(WARES.items()):
        words = f"{name.title()} {ware.cost}"
        button = scene.add_button(words, 264 + 112 * n, top + 64, action=name, size=(108, 31))
        scene.add(button, hv.Tooltip(f"{ware.about} Key: {ware.key}"))
        keys.bind(name, ware.key)
    army = scene.add_button("Army", 918, top + 64, action="army", size=(72, 31))
    scene.add(army, hv.Tooltip("Selects all your knights and archers. Key: space"))

    view = hv.View((192, 144), x=WIDTH / 2, y=HEIGHT / 2, zoom=zoom, layers=[FOG_Z], icons=True)
    view.background, view.effects = "#5c9a4c", False
    left, above = 8, height - 152
    minimap = scene.spawn(hv.Gob(None, left, above, z=1, anchor=(0, 0)), hv.Hud(), view)
    camera.x, camera.y = HOME[0], HOME[1] + 20

    @scene.add_system
    def look(_: hv.World) -> None:
        if keys.held("mouse_left") and scene.view_at(*keys.screen_pointer) == minimap:
            camera.x, camera.y = keys.pointer
        camera.zoom = min(max(camera.zoom + 0.1 * keys.wheel, 0.5), 1.5)
        camera.limits = (0, 0, WIDTH, HEIGHT + PANEL / camera.zoom)
        camera.x += 12 * keys.axis("left", "right") / camera.zoom
        camera.y += 12 * keys.axis("up", "down") / camera.zoom
        x, y, right, bottom = (zoom * side for side in camera.rect)
        shown = left + x, above + y, left + right, above + min(bottom, 144)
        canvas.rect(left, above, left + 192, above + 144, "slategray", width=3, hud=True, z=2)
        canvas.rect(*shown, "white", width=1, hud=True, z=2)
        for _lair, gob, _tag in scene.query(hv.Gob, Lair):
            canvas.circle(left + zoom * gob.x, above + zoom * gob.y, 7, RED, width=1, hud=True, z=2)


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(size=(960, 640), assets=ART, title="Strategy", background=NIGHT, seed=seed)
    scene.add_resource(Game())
    scene.register(Game)
    scene.input.bind_defaults()
    scene.input.bind(army="space")
    prefabs = scene.load_prefabs("strategy.toml")
    add_land(scene, prefabs)
    add_fog(scene)
    add_panel(scene)
    add_orders(scene)
    add_shop(scene, prefabs)
    add_waves(scene, prefabs)
    scene.add_system(work)
    scene.add_system(fight)

    @scene.on_press("enter")
    def play_again() -> None:
        if scene.resource(Game).ending:
            scene.stack.replace(build(seed + 1))

    return scene


if __name__ == "__main__":
    build().run(pilot=pilot)
