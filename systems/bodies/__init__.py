"""What moving and colliding features share: outlines, the body table, and Movement."""

from ecs_hyperview.systems.bodies.cache import BodyCache, asks_for_contacts
from ecs_hyperview.systems.bodies.impacts import RESTING_STEPS, Impacts
from ecs_hyperview.systems.bodies.movement import Bends, Movement, Placed, StepLog, install
from ecs_hyperview.systems.bodies.outlines import BOX, Fit, Outlines, Parts, is_traced
from ecs_hyperview.systems.bodies.solver import Solver
from ecs_hyperview.systems.bodies.table import BodyTable

__all__ = [
    "BOX",
    "RESTING_STEPS",
    "Bends",
    "BodyCache",
    "BodyTable",
    "Fit",
    "Impacts",
    "Movement",
    "Outlines",
    "Parts",
    "Placed",
    "Solver",
    "StepLog",
    "asks_for_contacts",
    "install",
    "is_traced",
]
