"""Contacts: who touches whom, and the events that say so."""

from ecs_hyperview.systems.collision.contacts import Contacts, clear_collision, collision, touching
from ecs_hyperview.systems.collision.handlers import Repeats, on_collision
from ecs_hyperview.systems.collision.system import CollisionSystem, install

__all__ = [
    "CollisionSystem",
    "Contacts",
    "Repeats",
    "clear_collision",
    "collision",
    "install",
    "on_collision",
    "touching",
]
