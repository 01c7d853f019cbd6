"""Stores entities, notices writes to the fields of their components, and runs their systems."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
