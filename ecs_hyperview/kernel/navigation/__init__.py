"""Finding the way: over a grid of costs, and for walkers among walls and each other."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
