"""Contacts: who touches whom, and the events that say so."""

from ecs_hyperview.systems.collision.contacts import Contacts, touching
from ecs_hyperview.systems.collision.handlers import on_collision
from ecs_hyperview.systems.collision.system import CollisionSystem, install

__all__ = ["CollisionSystem", "Contacts", "install", "on_collision", "touching"]
