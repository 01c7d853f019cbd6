"""Gobs that ride on others or circle them."""

from ecs_hyperview.systems.hierarchy.system import OrbitSystem, ParentSystem, install

__all__ = ["OrbitSystem", "ParentSystem", "install"]
