"""A cave: built from its plan in assets/, and wired to the systems that play it."""

import math
from functools import partial

import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep import foes, heroes, parts, queen, screens, story
from ecs_hyperview.demos.emberdeep.parts import CELL, Cave, Hero, Loot, Run, Shaft, place, xy

SIGNS = {"E": "cage", "c": "crystal", "n": "nest", "s": "toadstool", "g": "grub", "k": "keg"}
"""The rest of a plan: X is bedrock, # earth, * gems, h a heart, m mites, Q the queen, @ the start
and > the way down. scripts/art/emberdeep_caves.py paints the earth from the same file."""


def build(run: Run, number: int) -> hv.Scene:
    chapter = story.CHAPTERS[number]
    scene = hv.Scene(seed=run.seed + number, damage_scale=0)
    scene.register(Cave, Hero, Loot, Shaft, parts.Thing, parts.Foe, parts.Shot)
    scene.register(heroes.blast, foes.add, queen.finish, parts.drop, parts.dig, begin)
    scene.add_resource(hv.Lighting(chapter.ambient))
    scene.audio.preload(path.name for path in parts.ART.glob("*.wav"))
    scene.audio.play_music("queen.ogg" if chapter is story.CHAPTERS[-1] else "cave.ogg", volume=0.6)
    parts.bind_controls(scene, run.players)
    scene.on(hv.Restored, lambda _: parts.bind_controls(scene, run.players))  # The save's players.
    lay_out(scene, run, number)

    for system in (heroes.control, heroes.gather, foes.think, queen.reign, frame, descend):
        scene.add_system(system)
    scene.add_system(Instruments())
    scene.on_collision(parts.Shot, hv.Gob, partial(foes.strike, scene))
    scene.on_collision(Hero, parts.Foe, partial(bite, scene), every=0.2)
    scene.on(hv.Exploded, partial(foes.perish, scene))
    scene.on(hv.Exploded, partial(queen.fall, scene))
    scene.on(hv.Broken, partial(foes.let_pieces_fly, scene))
    scene.on(hv.StateEntered, partial(queen.enter_mood, scene))
    scene.on(Loot, partial(count_ember, scene))
    for control in ("escape", "p", "pad_start"):
        scene.on_press(control, partial(screens.pause, scene))
    hv.sequence(scene, hv.Wait(0.6), hv.Call(begin, scene))
    banner(scene, chapter.title)
    return scene


def begin(scene: hv.Scene) -> hv.Steps:
    rooms, number = scene.resource(hv.Rooms), scene.resource(Cave).number
    rooms.forget(*(chapter.name for chapter in story.CHAPTERS))  # There is no way back up.
    return story.tell(scene, story.CHAPTERS[number].lines)


def lay_out(scene: hv.Scene, run: Run, number: int) -> None:
    plan = (parts.ART / f"cave{number}.txt").read_text("utf-8").split()
    level = hv.build_level(scene, plan, {"X": "bedrock.png"}, solid="X", z=1.5)
    scene.spawn(hv.Gob("floor.png", z=-2), hv.Parallax(1, repeat_x=True, repeat_y=True))
    earth = hv.Gob(f"cave{number}.png", anchor=(0, 0), z=1)
    ground = scene.spawn(earth, hv.Terrain(), hv.Occluder(depth=44))
    cave, glow = scene.add_resource(Cave(number, ground)), story.CHAPTERS[number].glow
    for row, line in enumerate(plan):
        for column, sign in enumerate(line):
            at = CELL * complex(column + 0.5, row + 0.5)
            cave.embers += sign in "EQ"
            if sign == "g":
                hv.carve(scene, ground, *xy(at), 34)
            if sign in SIGNS:
                foes.add(scene, SIGNS[sign], at)
            elif sign == "m":
                for n in range(6 + 2 * number + 2 * run.players):
                    foes.add(scene, "mite", at + hv.math.rect(11 * math.sqrt(n), 2.4 * n))
            elif sign in "*h":
                parts.drop(scene, *(("gem", at, 3) if sign == "*" else ("heart", at, 1)))
            elif sign == "Q":
                queen.add_queen(scene, run, at)
            elif sign == ">":
                scene.spawn(hv.Gob("shaft.png", *xy(at), z=-1), Shaft())
            elif sign == "@":
                cave.start = at
            elif sign == "." and plan[row - 1][column] == "#" and scene.random.random() < 0.3:
                gob = hv.Gob("mushrooms.png", *xy(at + parts.scatter(scene, 12)), tint=glow)
                lamp = hv.Light(130, color=glow, intensity=0.6, shadows=False)
                scene.spawn(gob, lamp, hv.Material(lit=False))
    for player in range(run.players):
        heroes.add_hero(scene, run, player, cave.start + 40 * player)
    eye = scene.spawn(hv.Gob(None, *xy(cave.start)))
    scene.camera.follow(eye, lag_seconds=0.2, limits=(0, 0, *level.size))


def banner(scene: hv.Scene, words: hv.Phrase) -> None:
    label = scene.label(words, 480, 400, size=42, anchor=(0.5, 0.5), stroke=3, color="#ffd9a0")
    scene.add(label, hv.Lifetime(3.5))
    scene.tween(label, 1, opacity=0, delay_seconds=2.4)


def bite(scene: hv.Scene, hit: hv.Collided) -> None:
    heroes.hurt(scene, hit.a, place(scene, hit.b))


def count_ember(scene: hv.Scene, loot: Loot) -> None:
    cave = scene.resource(Cave)
    cave.embers -= loot.kind == "ember"
    if loot.kind == "ember" and not cave.embers:
        for shaft, gob, _ in scene.query(hv.Gob, Shaft):
            gob.image = "shaft_open.png"
            scene.add(shaft, hv.Light(240, color="orange", intensity=0.8), hv.Material(lit=False))
            banner(scene, hv.tr("The way down is open"))


def descend(scene: hv.Scene) -> None:
    if not scene.resource(Cave).embers:
        if not (goals := parts.goals(scene)):
            ending = screens.ending(scene.resource(Run), scene.resource(hv.Rooms).seconds)
            scene.stack.reset(ending, transition=hv.fade(2, "white"))
        elif any(hv.math.length(at - goals[0]) < 34 for at in parts.standing(scene).values()):
            screens.shop(scene)


def frame(scene: hv.Scene) -> None:
    """Keeps both moles in view."""
    places = [place(scene, mole) for mole, _ in scene.query(Hero)]
    eye, gap = scene.get(scene.camera.target or 0, hv.Gob), places[0] - places[-1]
    eye.x, eye.y = xy(places[0] - gap / 2)
    zoom = min(1.15, 960 / (abs(gap.real) + 420), 600 / (abs(gap.imag) + 340))
    scene.camera.zoom += 0.06 * (zoom - scene.camera.zoom)


class Instruments(hv.System):
    """Draws the hearts and the counts, and an arrow from each mole to the nearest goal."""

    each_frame = True

    def process(self) -> None:
        world = self.world
        run, cave, canvas = world.resource(Run), world.resource(Cave), world.resource(hv.Canvas)
        for mole, hero in world.query(Hero):
            x, way = (34, 1) if hero.player == 0 else (926, -1)
            canvas.picture(f"{heroes.MOLES[hero.player]}_face.png", x, 36, scale=0.6, hud=True)
            for n in range(run.hearts):
                tint = "white" if n < hero.hearts else "#403858"
                canvas.picture("heart.png", x + way * (44 + 26 * n), 24, tint=tint, hud=True)
            ready = 1 - max(hero.bomb_at - world.steps, 0) / heroes.bomb_steps(run)
            canvas.picture("bomb.png", x + way * 44, 50, hud=True)
            bar = (x + way * 62, 52), (x + way * (63 + 80 * ready), 52)
            canvas.line(*bar, "#ffb347" if ready == 1 else "#6a6088", width=6, hud=True)
            at = place(world, mole)
            gap = min((goal - at for goal in parts.goals(world)), key=hv.math.length, default=0)
            if hv.math.length(gap) > 220:
                arrow = [xy(at + parts.unit(gap) * corner) for corner in (68, 54 + 7j, 58, 54 - 7j)]
                canvas.polygon(arrow, (255, 179, 71, 210), z=9, lit=False)
        flame = world.resource(hv.Assets).sheet("ember.png", (28, 34))[world.steps // 6 % 4]
        task = hv.tr("{n} to find", n=cave.embers) if cave.embers else hv.tr("All found")
        for x, icon, words in ((390, "gem.png", str(run.gems)), (490, flame, task)):
            canvas.picture(icon, x, 26, hud=True)
            canvas.text(words, x + 18, 27, anchor=(0, 0.5), stroke=2, hud=True)
        for _, life, _mood in world.query(hv.HitPoints, hv.StateMachine):
            canvas.rect(277, 53, 683, 69, "#241c38", radius=5, hud=True)
            canvas.rect(280, 56, 281 + 399 * parts.health(life), 66, "#c58cff", hud=True)
