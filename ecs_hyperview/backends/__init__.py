"""The machine that a game runs on. Ask `backend()` for it; import no backend by name."""

import functools
import os
import sys

from ecs_hyperview.backends.headless import headless
from ecs_hyperview.backends.interface import Backend, Files
from ecs_hyperview.core.sharing import shared_play

_chosen: Backend | None = None
_files: Files | None = None


def backend() -> Backend:
    """The one in use. With HYPERVIEW_HEADLESS set, it has no window and no sound."""
    host = _chosen or _usual()
    return headless(host) if os.environ.get("HYPERVIEW_HEADLESS") else host


def use_backend(chosen: Backend | None) -> None:
    """Replaces the usual one, or with None goes back to it. Call it before the game starts."""
    global _chosen
    _chosen = chosen


def files() -> Files:
    """The player's files as a game must use them, so that a replay stays exact and harmless."""
    return shared.files if (shared := shared_play()) else _files or backend().files


def route_files(through: Files) -> None:
    """Puts something between the game and the backend's files."""
    global _files
    _files = through


@functools.cache
def _usual() -> Backend:
    if sys.platform == "emscripten":
        from ecs_hyperview.backends.web import WEB

        return WEB
    from ecs_hyperview.backends.desktop import DESKTOP

    return DESKTOP
