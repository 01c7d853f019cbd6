"""What moving and colliding features share: outlines, the body table, and Movement."""

from ecs_hyperview.kernel.physics.solver.response import RESTING_STEPS
from ecs_hyperview.systems.bodies.cache import BodyCache
from ecs_hyperview.systems.bodies.impacts import Impacts
from ecs_hyperview.systems.bodies.movement import Movement, Placed, install
from ecs_hyperview.systems.bodies.outlines import (
    Fit,
    Outlines,
    Parts,
    asks_for_contacts,
    is_hand_set,
    is_traced,
)
from ecs_hyperview.systems.bodies.solver import Solver
from ecs_hyperview.systems.bodies.step_log import StepLog
from ecs_hyperview.systems.bodies.table import BodyTable

__all__ = [
    "RESTING_STEPS",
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
    "is_hand_set",
    "is_traced",
]
