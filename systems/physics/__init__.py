"""Plain bodies: forces, and the solver that sweeps them."""

from ecs_hyperview.systems.physics.forces import Forces
from ecs_hyperview.systems.physics.solver import PlainSolver
from ecs_hyperview.systems.physics.system import ForceSystem, PhysicsSystem, install

__all__ = ["ForceSystem", "Forces", "PhysicsSystem", "PlainSolver", "install"]
