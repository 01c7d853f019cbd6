"""Merges square cells into walls, and digs cells out of those."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
