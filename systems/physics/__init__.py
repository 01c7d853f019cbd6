"""Plain bodies: forces, and the solver that sweeps them."""

from ecs_hyperview.systems.physics.forces import Forces, apply_force, push
from ecs_hyperview.systems.physics.solver import PlainSolver
from ecs_hyperview.systems.physics.system import ForceSystem, PhysicsSystem, install

__all__ = [
    "ForceSystem",
    "Forces",
    "PhysicsSystem",
    "PlainSolver",
    "apply_force",
    "install",
    "push",
]
