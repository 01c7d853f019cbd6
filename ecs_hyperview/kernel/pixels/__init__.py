"""Loops over the pixels of small pictures, where numpy would cost more than the work."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
