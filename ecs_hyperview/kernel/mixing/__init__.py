"""Adds voices up into stereo samples, on the audio device's own thread."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
