"""Warnings that point at the line of the game that caused them."""

import sys
import warnings
from collections.abc import Callable
from types import FrameType

pending_checks: list[Callable[[], object]] = []
"""Each is run when the game's handler or system that is running returns. Worlds take turns."""


def warn(message: str) -> None:
    """Warns at the line of the game that led here. A demo counts as a game."""
    frame: FrameType | None = sys._getframe()  # noqa: SLF001
    level = 1
    while frame is not None and _is_ours(str(frame.f_globals.get("__name__"))):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


def run_checks() -> None:
    while pending_checks:
        pending_checks.pop()()


def _is_ours(module: str) -> bool:
    return module.startswith("ecs_hyperview.") and not module.startswith("ecs_hyperview.demos.")
