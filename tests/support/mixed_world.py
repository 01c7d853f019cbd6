"""More features for the mixed game: ground that changes, crowds, cutscenes and light.

Each finds its entities by query or by their ids, as a game must that is to be loaded.
"""

import math

from mixed_game import FEATURES, Game, moving, place

import ecs_hyperview as hv


def ground(scene, dice):
    hill = hv.Gob(hv.box(150, 50, "peru"), dice.uniform(120, 280), dice.uniform(120, 220))
    entity = scene.spawn(hill, hv.Terrain(loose=dice.random() < 0.5))

    @scene.add_system
    def dig(world):
        gob, chance = world.get(entity, hv.Gob), world.random
        x, y = gob.x + chance.uniform(-80, 80), gob.y + chance.uniform(-30, 30)
        if world.steps % 6 == 1:
            hv.carve(world, entity, x, y, chance.uniform(6, 30))
        elif world.steps % 17 == 3:
            hv.add_ground(world, entity, x, y, hv.disc(9, "green"))


def maze(scene, dice):
    cells = [[dice.choice("#......") for _ in range(20)] for _ in range(15)]
    hv.build_level(scene, cells, {"#": hv.box(20, 20, "gray")}, solid="#")

    @scene.add_system
    def rebuild(world):
        if world.steps % 4 == 0:
            x, y = world.random.uniform(0, 399), world.random.uniform(0, 299)
            hv.loaded_levels(world)[0].set_tile(x, y, world.random.choice(["#", None, None]))


def chase(scene, dice):
    def spawn(**fields):
        walker = hv.Walker(dice.uniform(1, 4), **fields)
        return scene.spawn(place(dice, hv.disc(6)), hv.Outline(radius=6), walker, hv.YSort())

    hero = spawn()
    for _ in range(12):
        spawn(goal=dice.choice([hero, hero, (200, 150)]))

    @scene.add_system
    def flee(world):
        if world.steps % 9 == 0:
            world.get(hero, hv.Walker).move = (world.random.gauss(0, 1), world.random.gauss(0, 1))

    def leans(event):
        scene.resource(Game).note("leaned", event.a, event.b)

    scene.on_collision(hv.Walker, hv.Walker, leans, every=0.1)


def pinball(scene, dice):
    scene.spawn(place(dice, hv.disc(14)), hv.Outline(radius=14), hv.Physics(math.inf), hv.Bumper(6))
    scene.spawn(place(dice, hv.box(90, 6)), hv.Physics(math.inf), hv.Gate())
    scene.spawn(place(dice, hv.box(70, 6)), hv.Physics(math.inf, spin=dice.uniform(-0.3, 0.3)))
    for _ in range(6):
        ball = moving(dice, friction=0.3, max_speed=12, restitution=dice.choice([0, 0.6, 1]))
        scene.spawn(place(dice, hv.disc(5)), hv.Outline(radius=5), ball, hv.Trail(0.2))


def climbers(scene, dice):
    scene.spawn(hv.Gob(hv.box(16, 120), 60, 235), hv.Ladder())
    for x in (50, 70, 90):
        scene.spawn(hv.Gob(hv.box(12, 20), x, 270), hv.Character(air_jumps=1, solid=True))

    @scene.add_system
    def climb(world):
        for _, character in world.query(hv.Character):
            if character.solid and world.random.random() < 0.2:
                character.move, character.climb = world.random.uniform(-1, 1), -1
                character.jump = world.random.random() < 0.3


def story(scene, dice):
    habits = hv.StateMachine("rest", timeouts={"rest": (0.11, "dash"), "dash": (0.07, "rest")})
    actor = scene.spawn(place(dice, hv.box(14, 14)), hv.Physics(2), habits, hv.Material())
    arm = hv.Parent(actor, x=20, z=1, opacity=0.5)
    sword = scene.spawn(hv.Gob(hv.box(30, 3)), hv.Outline(), arm)

    def strike(seconds):
        scene.resource(Game).note("struck", *hv.touching(scene, sword))
        hv.hit_stop(scene, seconds)

    @scene.on(hv.StateEntered)
    def act(event):
        scene.get(event.entity, hv.Physics).vx = scene.random.uniform(-6, 6)

    scene.register(strike)
    swing = hv.Tween(sword, of="Parent", start={"angle": 0}, end={"angle": 3}, seconds=0.1)
    flash = hv.Tween(actor, of="Material", start={"flash": 1}, end={"flash": 0}, seconds=0.15)
    zoom = hv.Tween(None, of="Camera", end={"zoom": 1.2}, seconds=0.3)
    answer = hv.Together(hv.WaitFor(hv.Collided), hv.Wait(0.2), first=True)
    hv.sequence(scene, hv.Repeat(hv.Together(swing, flash), hv.Call(strike, 0.03), answer, zoom))


def lamps(scene, dice):
    scene.add_resource(hv.Lighting((90, 90, 90)))
    scene.spawn(place(dice, hv.disc(4)), moving(dice), hv.Light(150, color="orange"))
    scene.spawn(place(dice, "rock1.png", scale=0.5), hv.Occluder())
    scene.spawn(hv.Gob(None, 350, 40), hv.Hud(), hv.View((80, 60), x=200, y=150, zoom=0.2))


EVERY_FEATURE = [*FEATURES, ground, maze, chase, pinball, climbers, story, lamps]
