"""The elementary functions of `hv.math`, for numbers and for arrays."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
