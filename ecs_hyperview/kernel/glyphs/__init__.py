"""The loops over glyphs: from HarfBuzz's positions to runs, and from blocks of text to quads."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
