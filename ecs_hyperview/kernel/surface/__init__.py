"""Traces one square of a large picture, so that it joins its neighbours without a step."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
