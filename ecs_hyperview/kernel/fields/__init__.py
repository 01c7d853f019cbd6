"""Reads and writes the fields of plain dataclasses, and notices what others wrote."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
