"""Emitters and their particles."""

from ecs_hyperview.systems.particles.state import Particles
from ecs_hyperview.systems.particles.system import ParticleSystem, install

__all__ = ["ParticleSystem", "Particles", "install"]
