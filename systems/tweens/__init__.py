"""Easing fields toward new values."""

from ecs_hyperview.systems.tweens.system import (
    TweenedWallSystem,
    TweenSystem,
    cancel_tweens,
    finish,
    install,
    play,
    tween,
)

__all__ = [
    "TweenSystem",
    "TweenedWallSystem",
    "cancel_tweens",
    "finish",
    "install",
    "play",
    "tween",
]
