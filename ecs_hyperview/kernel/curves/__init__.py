"""Paths measured along their length, and the followers that step along them."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
