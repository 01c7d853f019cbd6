"""The loops of a frame: from Gobs to quads, to the pixels of a target, to vertices."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
