"""Easing fields toward new values."""

from ecs_hyperview.systems.tweens.system import (
    TweenSystem,
    cancel_tweens,
    finish,
    install,
    play,
    tween,
)

__all__ = ["TweenSystem", "cancel_tweens", "finish", "install", "play", "tween"]
