"""Paths and sight over a grid of costs."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
