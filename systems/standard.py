"""The standard resources and the order of a step."""

from collections.abc import Callable

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.contact import Collided
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.check import CheckSystem
from ecs_hyperview.systems.colliders import Colliders
from ecs_hyperview.systems.collision import CollisionSystem
from ecs_hyperview.systems.contacts import Contacts
from ecs_hyperview.systems.forces import Forces, ForceSystem
from ecs_hyperview.systems.outlines import Outlines
from ecs_hyperview.systems.physics import PhysicsSystem


def install(world: World) -> None:
    """Adds the standard resources and systems to a world that has Settings and Assets."""
    assets = world.resource(Assets)
    world.add_resource(Outlines(world))
    colliders = world.add_resource(Colliders(world))
    world.add_resource(Contacts())
    world.add_resource(Forces(world))

    def admit(entity: int, gob: Gob) -> None:
        if gob.image is not None:
            assets.check(gob.image)
        colliders.jumped(entity)

    world.on_add(Gob, admit)
    world.on_add(Physics, lambda entity, _: colliders.jumped(entity))
    for system in (CheckSystem, ForceSystem, PhysicsSystem, CollisionSystem):
        world.add_system(system)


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
