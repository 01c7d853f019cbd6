"""A field of drifting rocks with traced outlines, on every engine."""

from __future__ import annotations

import math
from random import Random

import layout
from catalogue import Benchmark, Figure, Step, Target, against, faster_than
from engines import arcade, hv, pyb2d3, pymunk
from layout import METRES, STEPS, SUBSTEPS, Rock


def spawn_rock(scene: hv.Scene, rock: Rock, spin: float = 0.0) -> int:
    gob = hv.Gob(layout.pictures()[rock.kind], rock.x, rock.y, angle=rock.angle)
    return scene.spawn(gob, hv.Outline(), hv.Physics(vx=rock.vx, vy=rock.vy, spin=spin))


def field_scene(count: int, spin: float = 0.0) -> hv.Scene:
    scene, random = hv.Scene(), Random(4)
    for rock in layout.field(count):
        spawn_rock(scene, rock, spin * random.choice([-1, 1]) * random.uniform(0.5, 1.5))
    return scene


def arcade_sprites(rocks: list[Rock]) -> arcade.SpriteList[arcade.Sprite]:
    textures = [arcade.load_texture(picture) for picture in layout.pictures()]
    sprites = arcade.SpriteList[arcade.Sprite](lazy=True)
    for rock in rocks:
        sprite = arcade.Sprite(textures[rock.kind], 1, rock.x, rock.y, math.degrees(rock.angle))
        sprites.append(sprite)
    return sprites


def field_space(count: int) -> pymunk.Space:
    """Convex hulls, and no sprites to keep in step."""
    space = pymunk.Space()
    for rock in layout.field(count):
        body = pymunk.Body(1, math.inf)
        body.position, body.angle = (rock.x, rock.y), rock.angle
        body.velocity = STEPS * rock.vx, STEPS * rock.vy
        shape = pymunk.Poly(body, layout.corners(rock.kind))
        shape.elasticity = 1
        space.add(body, shape)
    return space


def on_hyperview(count: int) -> Step:
    return field_scene(count).step


def on_arcade(count: int) -> Step:
    engine, rocks = arcade.PymunkPhysicsEngine(), layout.field(count)
    for rock, sprite in zip(rocks, arcade_sprites(rocks), strict=True):
        engine.add_sprite(sprite, friction=0, elasticity=1, moment_of_inertia=engine.MOMENT_INF)
        engine.set_velocity(sprite, (STEPS * rock.vx, STEPS * rock.vy))
    step: Step = engine.step
    return step


def on_pymunk(count: int) -> Step:
    space = field_space(count)
    return lambda: space.step(1 / STEPS)


def on_box2d(count: int) -> Step:
    world = pyb2d3.World(gravity=(0, 0))
    world.restitution_threshold = 0
    material = pyb2d3.surface_material(friction=0, restitution=1)
    for rock in layout.field(count):
        body = world.create_dynamic_body(
            position=(rock.x * METRES, rock.y * METRES),
            rotation=rock.angle,
            linear_velocity=(STEPS * rock.vx * METRES, STEPS * rock.vy * METRES),
            fixed_rotation=True,
        )
        # A Box2D polygon has at most eight corners.
        points = [(x * METRES, y * METRES) for x, y in layout.corners(rock.kind)[:8]]
        body.create_shape(pyb2d3.shape_def(material=material), pyb2d3.polygon(points=points))
    return lambda: world.step(1 / STEPS, SUBSTEPS)


ALL = {"hyperview": on_hyperview, "arcade": on_arcade, "pymunk": on_pymunk, "box2d": on_box2d}
BARE = {engine: build for engine, build in ALL.items() if engine != "arcade"}
SCENES = {
    "field-200": Benchmark("Field, 200", 200, {**ALL}),
    "field-1k": Benchmark("Field, 1,000", 1000, {**ALL}),
    "field-5k": Benchmark("Field, 5,000", 5000, {**ALL}),
    "field-50k": Benchmark("Field, 50,000", 50_000, {**BARE}, burst=4),
}
TARGETS = [
    faster_than("arcade", "field-200", 15),
    faster_than("arcade", "field-1k", 20),
    faster_than("arcade", "field-5k", 30),
    against("pymunk", "field-5k", Figure("field-5k", "pymunk"), 0.5),
    against("Box2D", "field-50k", Figure("field-50k", "box2d"), 0.5),
    Target("peak MB", 170, Figure("field-50k", name="peak MB")),
    Target(
        "memory growth against the field of 5,000",
        13,
        Figure("field-50k", name="growth MB"),
        Figure("field-5k", name="growth MB"),
    ),
]
