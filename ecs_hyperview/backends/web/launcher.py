"""Runs an exported game's script in its page, and tells the page how it ended."""

import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from ecs_hyperview.backends.interface import LoopDetached


def launch(script: str) -> Callable[[], bool] | None:
    """Returns None once the game is over or, without JSPI, a function that plays each frame."""
    path = Path(script)
    os.chdir(path.parent)
    sys.path.insert(0, str(path.parent))
    sys.argv, sys.frozen = [script], "pyodide"  # type: ignore[attr-defined]
    (module := sys.modules["__main__"]).__file__ = script
    try:
        exec(compile(path.read_bytes(), script, "exec", dont_inherit=True), vars(module))
        if not sys.modules["_page"].hasShown() and callable(build := getattr(module, "build", 0)):
            build().run()
    except LoopDetached as loop:
        return _playing(loop)
    except BaseException as error:
        _report(error)
    return None


def _playing(loop: LoopDetached) -> Callable[[], bool]:
    def frame() -> bool:
        try:
            with loop.cleanup as cleanup:
                if goes_on := loop.frame():
                    loop.cleanup = cleanup.pop_all()
                return goes_on
        except BaseException as error:
            _report(error)
        return False

    return frame


def _report(error: BaseException) -> None:
    if not isinstance(error, SystemExit):
        below_here = error.__traceback__.tb_next if error.__traceback__ else None
        sys.modules["_page"].fail("".join(traceback.format_exception(None, error, below_here)))
    elif isinstance(error.code, str):
        sys.modules["_page"].fail(error.code)
