"""A private X server, to test real windows with real key presses and clicks."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pytest
from PIL import Image, ImageGrab

REPOSITORY = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 90


def environment(**extra: str) -> dict[str, str]:
    """The environment for a child process that imports this checkout and has no display."""
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return {**kept, "PYTHONPATH": str(REPOSITORY), "PYTHONUNBUFFERED": "1", **extra}


def wait_for(condition, what: str):
    """Polls until `condition()` is true, and returns its value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Screen:
    """One X display, and the programs started on it."""

    def __init__(self, display: str) -> None:
        self.display = display
        self.env = environment(DISPLAY=display, HYPERVIEW_HEADLESS="")
        self.processes: list[subprocess.Popen[str]] = []
        self.focused = ""

    def start(self, arguments, **options) -> subprocess.Popen[str]:
        """Starts Python with these arguments; its output and errors arrive on `.stdout`."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": self.env}
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], text=True, **{**pipes, **options}
        )
        self.processes.append(process)
        return process

    def xdotool(self, *arguments, check: bool = True) -> str:
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def window(self, title: str) -> str:
        """Waits for a window whose title matches, and puts it at the top left, with the focus."""

        def search() -> str:
            for process in self.processes[-1:]:
                assert process.poll() is None, process.stdout and process.stdout.read()
            return self.xdotool("search", "--onlyvisible", "--name", title, check=False)

        self.focused = wait_for(search, f"a window called {title}").split()[0]
        self.xdotool("windowmove", self.focused, 0, 0, "windowfocus", "--sync", self.focused)
        return self.focused

    def key(self, *names: str) -> None:
        self.xdotool("key", *names)

    def click(self, x: float, y: float, button: int = 1) -> None:
        """Clicks at a pixel of the window, counted from its top left."""
        self.xdotool("mousemove", "--window", self.focused, round(x), round(y), "click", button)

    def grab(self) -> Image.Image:
        """What the whole display shows."""
        return ImageGrab.grab(xdisplay=self.display).convert("RGB")


@contextlib.contextmanager
def virtual_display(size=(1280, 960), *options: str) -> Iterator[Screen]:
    """Runs Xvfb for the block. Without it, skips the test; in CI, fails it."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Xvfb and xdotool")
    geometry = f"{size[0]}x{size[1]}x24"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", geometry, "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        screen = Screen(":" + server.stdout.readline().strip())
        try:
            assert screen.display != ":", "Xvfb did not start"
            yield screen
        finally:
            for process in screen.processes:
                with process:
                    process.kill()
            server.terminate()
