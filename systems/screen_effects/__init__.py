"""Bloom, vignette, colour grading, pixelation and a game's own shaders, over the whole scene."""

from ecs_hyperview.systems.screen_effects.passes import install

__all__ = ["install"]
