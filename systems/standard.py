"""The standard resources and the order of a step."""

from collections.abc import Callable
from itertools import zip_longest

from ecs_hyperview.assets.audio import Audio
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.contact import Collided
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.animation import AnimationSystem
from ecs_hyperview.systems.body import BodySystem
from ecs_hyperview.systems.boundary import BoundarySystem
from ecs_hyperview.systems.camera import CameraSystem
from ecs_hyperview.systems.character import CharacterSystem
from ecs_hyperview.systems.check import CheckSystem
from ecs_hyperview.systems.colliders import Colliders
from ecs_hyperview.systems.collision import CollisionSystem
from ecs_hyperview.systems.contacts import Contacts
from ecs_hyperview.systems.effects import SparkSystem
from ecs_hyperview.systems.explode import ExplodeSystem
from ecs_hyperview.systems.forces import Forces, ForceSystem
from ecs_hyperview.systems.input import InputSystem
from ecs_hyperview.systems.lifetime import LifetimeSystem
from ecs_hyperview.systems.outlines import Outlines
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.systems.parent import OrbitSystem, ParentSystem
from ecs_hyperview.systems.particles import ParticleSystem
from ecs_hyperview.systems.physics import PhysicsSystem
from ecs_hyperview.systems.render import RenderSystem, drawing
from ecs_hyperview.systems.rigid.bodies import Bodies
from ecs_hyperview.systems.spline import ArrivalSystem, SplineSystem
from ecs_hyperview.systems.tiles import draw_tiles
from ecs_hyperview.systems.timers import TimerSystem
from ecs_hyperview.systems.tweens import TweenSystem

SCHEDULE: tuple[type[System], ...] = (
    InputSystem,
    # A game's own systems run here, unless they ask for another place.
    TimerSystem,
    TweenSystem,
    CheckSystem,
    SplineSystem,
    OrbitSystem,
    ForceSystem,
    PhysicsSystem,
    BodySystem,
    CharacterSystem,
    ParentSystem,
    CollisionSystem,
    ArrivalSystem,
    SparkSystem,
    ExplodeSystem,
    BoundarySystem,
    LifetimeSystem,
    AnimationSystem,
    ParticleSystem,
    CameraSystem,
    RenderSystem,
)


def install(world: World) -> None:
    """Adds the standard resources and systems to a world that has Settings and Assets."""
    assets = world.resource(Assets)
    world.add_resource(Outlines(world))
    colliders = world.add_resource(Colliders(world))
    world.add_resource(Contacts())
    world.add_resource(Forces(world))
    world.add_resource(Bodies(world))
    world.add_resource(Audio(assets))
    world.use(drawing)

    def admit(entity: int, gob: Gob) -> None:
        if gob.image is not None:
            assets.check(gob.image)
        colliders.jumped(entity)

    world.on_add(Gob, admit)
    world.on_add(Physics, lambda entity, _: colliders.jumped(entity))
    for kind, following in zip_longest(SCHEDULE, SCHEDULE[1:]):
        system = kind()
        system.priority = 1000 if kind is InputSystem else -1000
        world.add_system(system, before=following)
    world.add_resource(Overlay(world))
    world.use(draw_tiles)


def on_collision(
    world: World, a: type, b: type, handler: Callable[[Collided], object]
) -> Callable[[Collided], object]:
    """Calls `handler` with each Collided between an `a` and a `b`, turned to that order."""

    def relay(event: Collided) -> None:
        if world.has(event.a, a) and world.has(event.b, b):
            handler(event)
        elif world.has(event.b, a) and world.has(event.a, b):
            normal = (0.0 - event.normal[0], 0.0 - event.normal[1])
            handler(Collided(event.b, event.a, event.point, normal, event.speed))

    world.on(Collided, relay)
    return handler
