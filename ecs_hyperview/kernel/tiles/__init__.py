"""Merges square cells into walls, and takes cells out of those or adds some."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
