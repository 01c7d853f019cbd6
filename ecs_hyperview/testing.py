"""Helpers for testing a game with no window. See docs/testing.md."""

import contextlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np
from PIL import Image

from ecs_hyperview.app.scene import Scene
from ecs_hyperview.assets.images.decoding import read_image
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.render import capture

__all__ = ["assert_screenshot", "check_game", "play_script", "step_until"]

UPDATE_VARIABLE = "HYPERVIEW_UPDATE_SCREENSHOTS"

with contextlib.suppress(ImportError):  # The other helpers are of use without pytest.
    import pytest

    __all__ += ["headless_scene"]

    @pytest.fixture
    def headless_scene(monkeypatch: pytest.MonkeyPatch) -> Iterator[Scene]:
        """An empty 800x600 Scene, closed after the test. No `run` opens a window meanwhile."""
        monkeypatch.setenv("HYPERVIEW_HEADLESS", "1")
        with Scene() as scene:
            yield scene


def step_until(scene: Scene, condition: Callable[[], object], limit: int = 600) -> int:
    """Steps the scene's stack until `condition()` is true, and returns the steps taken.

    Raises AssertionError if it is still false after `limit` steps.
    """
    __tracebackhide__ = True
    steps = 0
    while not condition():
        if steps >= limit:
            raise AssertionError(f"the condition is still false after {steps} steps")
        scene.stack.step()
        steps += 1
    return steps


def play_script(
    scene: Scene, script: Mapping[int, str | tuple[float, float]], steps: int | None = None
) -> None:
    """Steps the scene's stack, supplying `script[n]` once `n` steps have been taken.

    An entry is a point to click, in scene coordinates, or words: "+left" presses, "-left"
    releases and "jump" taps. A name may have spaces, as "New game" has. It takes `steps` steps;
    by default, one more than the last key.
    """
    last = max(script, default=-1)
    steps = last + 1 if steps is None else steps
    if min(script, default=0) < 0 or last >= steps:
        raise ValueError(f"the script's steps must be from 0 to {steps - 1}")
    for step in range(steps):
        if step in script:
            _supply(scene.stack.top.input, script[step])
        scene.stack.step()


def assert_screenshot(
    scene: Scene, path: str | os.PathLike[str], *, tolerance: int = 8, share: float = 0.001
) -> None:
    """Compares what a window would show with the picture at `path`.

    At most `share` of the pixels may be off by more than `tolerance`, of 255, in a channel.
    Otherwise it writes NAME.actual.png and NAME.diff.png beside it and raises AssertionError.
    With HYPERVIEW_UPDATE_SCREENSHOTS set in the environment, it writes `path` instead.
    """
    __tracebackhide__ = True
    path = Path(path)
    *below, top = scene.stack.layers.drawn()
    actual = capture(top, below=below)
    if os.environ.get(UPDATE_VARIABLE):
        _save(actual, path)
        return
    if not path.exists():
        problem = f"{path} does not exist"
    elif (expected := read_image(path)).shape[1::-1] != actual.size:
        problem = f"{path} is {expected.shape[1::-1]} pixels, and the scene {actual.size}"
    else:
        off = np.abs(np.asarray(actual, dtype=int) - expected[..., :3]).max(axis=2) > tolerance
        if off.mean() <= share:
            return
        _save(Image.fromarray(off), path.with_suffix(".diff.png"))
        problem = f"{off.sum()} pixels ({off.mean():.2%}) differ from {path}"
    _save(actual, shown := path.with_suffix(".actual.png"))
    raise AssertionError(f"{problem}; if {shown} is right, run again with {UPDATE_VARIABLE}=1")


def check_game(
    script: str | os.PathLike[str],
    *,
    steps: int | None = None,
    replay: str | os.PathLike[str] | None = None,
) -> None:
    """Runs `hyperview check` on a game's script, and raises AssertionError with what it finds."""
    __tracebackhide__ = True
    command = [sys.executable, "-X", "utf8", "-m", "ecs_hyperview", "check"]
    command += [] if steps is None else [f"--steps={steps}"]
    command += [] if replay is None else [f"--replay={os.fspath(replay)}"]
    command += ["--", os.fspath(script)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise AssertionError((done.stdout + done.stderr).strip())


def _supply(keys: Input, entry: str | tuple[float, float]) -> None:
    if not isinstance(entry, str):
        keys.click(*entry)
        return
    while entry := entry.strip():
        ends = [word.end() for word in re.finditer(r"\S+", entry)]
        phrases = [entry[:end] for end in reversed(ends)]
        phrase = next((p for p in phrases if _is_order(keys, p)), phrases[-1])
        if phrase[0] in "+-" and (_is_name(keys, phrase[1:]) or not _is_name(keys, phrase)):
            keys.hold(phrase[1:], phrase[0] == "+")
        else:
            keys.tap(phrase)
        entry = entry[len(phrase) :]


def _is_order(keys: Input, phrase: str) -> bool:
    return _is_name(keys, phrase) or (phrase[0] in "+-" and _is_name(keys, phrase[1:]))


def _is_name(keys: Input, name: str) -> bool:
    try:
        keys.controls(name)
    except ValueError:
        return False
    return True


def _save(picture: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, "PNG")
