"""Emitters and their particles."""

from ecs_hyperview.systems.particles.state import Particles
from ecs_hyperview.systems.particles.system import ParticleSystem, burst, install

__all__ = ["ParticleSystem", "Particles", "burst", "install"]
