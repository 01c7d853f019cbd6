"""Plain bodies: their shapes, the index that holds them, the solver, sensors and contacts."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
