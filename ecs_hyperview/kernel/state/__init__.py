"""Remembers what objects hold, puts that back into them, and hashes it."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
