"""Easing fields toward new values."""

from ecs_hyperview.systems.tweens.system import (
    TweenSystem,
    aim,
    cancel_tweens,
    finish,
    install,
    play,
)

__all__ = ["TweenSystem", "aim", "cancel_tweens", "finish", "install", "play"]
