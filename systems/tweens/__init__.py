"""Easing fields toward new values."""

from ecs_hyperview.systems.tweens.system import TweenSystem, install

__all__ = ["TweenSystem", "install"]
