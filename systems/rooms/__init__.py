"""Rooms that remember their state when the player comes back."""

from ecs_hyperview.systems.rooms.rooms import RoomEntered, Rooms

__all__ = ["RoomEntered", "Rooms"]
