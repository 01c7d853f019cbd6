"""Where particles are, and how they look, worked out from their births alone."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
