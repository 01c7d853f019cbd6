"""Contacts: who touches whom, and the events that say so."""

from ecs_hyperview.systems.collision.contacts import Contacts
from ecs_hyperview.systems.collision.system import CollisionSystem, install, on_collision

__all__ = ["CollisionSystem", "Contacts", "install", "on_collision"]
