"""Plain bodies: their shapes, the broad phase that holds them, the solver, sensors and contacts."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
