"""Warns of calls that are allowed, but are almost never what was meant."""

import inspect
import sys
import warnings
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import is_dataclass
from types import FrameType
from typing import Any

from ecs_hyperview.core.query_cache import QueryCache

pending_checks: list[Callable[[], object]] = []
"""Each is run when the game's handler or system that is running returns. Worlds take turns."""
_recent: deque[weakref.ref[QueryCache]] = deque(maxlen=8)
"""The latest worlds. Looking in every world would make a spawn dear where there are hundreds."""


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


def note_world(cache: QueryCache) -> None:
    _recent.append(weakref.ref(cache))


def check_sharing(entity: int, gob: object, cache: QueryCache) -> None:
    for reference in tuple(_recent):
        other = reference()
        if other is not None and other is not cache and id(gob) in other.owners:
            warn(
                f"entity {entity}: this Gob also belongs to entity {other.owners[id(gob)]} of "
                "another scene, so each scene moves it in both; give each its own, for instance "
                "with dataclasses.replace"
            )


def check_component(entity: int, part: Any) -> None:
    if isinstance(part, type):
        warn(
            f"entity {entity}: got the class {part.__name__}, which no query for it finds; "
            f"write {part.__name__}()"
        )
    elif type(part) in (tuple, list) and any(map(is_dataclass, part)):
        kind = type(part).__name__
        warn(f"entity {entity}: got a {kind} of components, as one; put * in front of it")


def check_system(name: str, function: object) -> None:
    tests = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(test(function) for test in tests):
        warn(
            f"{name} is a generator function (it has `yield` or `async`), so a step runs none of "
            "its code; give a plain function"
        )


def _is_ours(module: str) -> bool:
    return module.startswith("ecs_hyperview.") and not module.startswith("ecs_hyperview.demos.")
