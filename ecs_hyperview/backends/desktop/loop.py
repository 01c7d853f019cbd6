"""Runs frames in pyglet's own loop, and makes that loop behave alike on every system."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

MAX_EVENT_STEPS = 2000
"""Between two frames. A device that never falls silent must not stop the game."""
TERMINATED_STATUS = 128 + signal.SIGTERM


class FrameLoop:
    """Calls a function at a steady rate, with every waiting event handled before each call.

    Windows and macOS call Python from C, which prints an exception and goes on. So whatever they
    call is `guarded`: the loop ends, and `run` raises the exception.
    """

    def __init__(self) -> None:
        self._error: BaseException | None = None
        self._over = False
        self._in_frame = False

    def guarded(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            try:
                return function(*arguments)
            except BaseException as error:
                self._error = self._error or error
                return None

        return call

    def run(self, frame: Callable[[], bool], rate: float, step_is_true_when_idle: bool) -> None:
        """Calls `frame` `rate` times a second, until it returns False."""
        import pyglet

        due = time.perf_counter()

        def paced_frame() -> bool:
            nonlocal due
            if not frame():
                return False
            # From the last deadline, not from now, so that oversleeping does not add up. A frame
            # that was late, or has waited for the screen, owes nothing.
            now = time.perf_counter()
            due = max(due + 1 / rate, now)
            time.sleep(due - now)
            return True

        def tick(_seconds: float) -> None:
            # Resizing a window runs the clock from inside whatever asked for it.
            if self._in_frame or self._over:
                return
            self._in_frame = True
            go_on = self._error is None and self.guarded(paced_frame)()
            self._in_frame = False
            if not go_on:
                self._over = True
                pyglet.app.exit()

        pyglet.clock.schedule(tick)
        try:
            with self._signals(), _draining(pyglet.app.platform_event_loop, step_is_true_when_idle):
                pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(tick)
            pyglet.app.event_loop.is_running = False
        if self._error is not None:
            raise self._error

    @contextlib.contextmanager
    def _signals(self) -> Iterator[None]:
        """Ctrl+C and `kill` let the frame finish. A second one interrupts a frame that hangs."""

        def stop(number: int, _frame: object) -> None:
            again = self._error is not None
            error = (
                KeyboardInterrupt() if number == signal.SIGINT else SystemExit(TERMINATED_STATUS)
            )
            self._error = self._error or error
            if again and self._in_frame:
                raise error

        usual: dict[int, Any] = {
            signal.SIGINT: signal.default_int_handler,
            signal.SIGTERM: signal.SIG_DFL,
        }
        with contextlib.ExitStack() as undo:
            if threading.current_thread() is threading.main_thread():
                for number, handler in usual.items():
                    if signal.getsignal(number) == handler:  # A game's own handler stays.
                        undo.callback(signal.signal, number, signal.signal(number, stop))
            yield


@contextlib.contextmanager
def _draining(events: Any, true_when_idle: bool) -> Iterator[None]:
    """Makes a step handle all that waits. pyglet's takes one event on macOS, one pad on Windows."""
    step = events.step

    def step_until_idle(timeout: float | None = None) -> bool:
        for _ in range(MAX_EVENT_STEPS):
            if (result := bool(step(timeout))) == true_when_idle:
                break
            timeout = 0.0
        return result

    events.step = step_until_idle
    try:
        yield
    finally:
        del events.step
