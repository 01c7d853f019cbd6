"""Top-down movement: walkers choose their velocities, and the solvers move them."""

from ecs_hyperview.systems.walkers.marching import march
from ecs_hyperview.systems.walkers.system import BumpSystem, WalkerSystem, install

__all__ = ["BumpSystem", "WalkerSystem", "install", "march"]
