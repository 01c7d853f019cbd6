"""Lets work that is no system's have a row in the profiler."""

from collections.abc import Iterator
from contextlib import contextmanager

from ecs_hyperview.kernel.fields.dispatch import STOPWATCH


@contextmanager
def charged_to(name: str) -> Iterator[None]:
    start = STOPWATCH.now()
    try:
        yield
    finally:
        if STOPWATCH.running:
            STOPWATCH.charge(name, start)
