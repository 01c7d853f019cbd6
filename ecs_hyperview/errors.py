"""The errors that mean a user's file or request is at fault, not the framework."""

import sys
import warnings
from types import FrameType


class HyperViewError(Exception):
    """A mistake that one line explains. The command prints it and exits with status 2."""


class MissingFileError(HyperViewError, FileNotFoundError):
    """A file is not in any of the folders searched."""


class BadFileError(HyperViewError, ValueError):
    """A file is empty, damaged, of the wrong kind, or past a limit."""


class UnreadableFileError(BadFileError):
    """The system would not give a file's content, which may be good. `__cause__` is its OSError."""


def warn(message: str) -> None:
    """Warns at the line of the game that led here. A demo counts as a game."""
    frame: FrameType | None = sys._getframe()  # noqa: SLF001
    level = 1
    while frame is not None and _is_ours(str(frame.f_globals.get("__name__"))):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


def _is_ours(module: str) -> bool:
    return module.startswith("ecs_hyperview.") and not module.startswith("ecs_hyperview.demos.")
