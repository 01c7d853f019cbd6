"""The costs of frames, as the kernel's stopwatch has measured them."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from types import CodeType

from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.schedule import Entry
from ecs_hyperview.kernel.fields.dispatch import STOPWATCH

REST = "(the rest)"
"""The part of a frame that no system or callback took."""


@dataclass(slots=True)
class Row:
    """What one system or callback has cost over some frames."""

    name: str
    seconds: float = 0.0
    worst_seconds: float = 0.0
    """In one frame."""
    calls: int = 0

    def add(self, seconds: float, worst_seconds: float, calls: int) -> None:
        self.seconds += seconds
        self.calls += calls
        if worst_seconds > self.worst_seconds:
            self.worst_seconds = worst_seconds


class Profile:
    """Sums the frames that lie between `begin` and `end`."""

    def __init__(self) -> None:
        self.frames: deque[float] = deque()
        """The seconds of each."""
        self.rows: dict[str, Row] = {}
        self._began = 0.0

    def begin(self) -> None:
        STOPWATCH.costs.clear()
        STOPWATCH.running, self._began = True, perf_counter()

    def end(self) -> None:
        STOPWATCH.running, whole = False, perf_counter() - self._began
        costs: dict[str, tuple[float, int]] = {}
        for cost in STOPWATCH.costs.values():
            seconds, calls = costs.get(name := _name_of(cost.subject), (0.0, 0))
            costs[name] = seconds + cost.seconds, calls + cost.calls
        STOPWATCH.costs.clear()
        costs[REST] = whole - sum(seconds for seconds, _ in costs.values()), 1
        for name, (seconds, calls) in costs.items():
            self._row(name).add(seconds, seconds, calls)
        self.frames.append(whole)

    @contextmanager
    def frame(self) -> Iterator[None]:
        self.begin()
        try:
            yield
        finally:
            self.end()

    def absorb(self, other: "Profile") -> None:
        self.frames += other.frames
        for row in other.rows.values():
            self._row(row.name).add(row.seconds, row.worst_seconds, row.calls)

    def table(self, most: int | None = None) -> list[tuple[str, str, str, str]]:
        """A heading, the whole frame, and then the dearest first. Calls are per frame."""
        count = max(len(self.frames), 1)
        rows = sorted(self.rows.values(), key=lambda row: -row.seconds)
        if most is not None:
            # One that is cheap on average may still be what makes the game stutter.
            spikes = sorted(rows, key=lambda row: -row.worst_seconds)[: most // 4]
            steady = [row for row in rows if row not in spikes][: most - len(spikes)]
            rows = sorted(steady + spikes, key=lambda row: -row.seconds)
        whole = Row(
            "(whole frame)", sum(self.frames), max(self.frames, default=0.0), len(self.frames)
        )
        return [("", "mean ms", "worst ms", "calls")] + [
            (
                row.name,
                f"{1000 * row.seconds / count:.2f}",
                f"{1000 * row.worst_seconds:.2f}",
                f"{row.calls / count:.2f}",
            )
            for row in (whole, *rows)
        ]

    def _row(self, name: str) -> Row:
        return self.rows.get(name) or self.rows.setdefault(name, Row(name))


def _name_of(subject: object) -> str:
    if isinstance(subject, Entry):
        system = subject.system
        code = getattr(system, "__code__", None)
        return subject.name if code is None or prefix_of(system) else _name_of(code)
    if isinstance(subject, CodeType):
        name = subject.co_qualname.rpartition("<locals>.")[2]
        if name != "<lambda>":
            return name
        return f"lambda at {Path(subject.co_filename).name}:{subject.co_firstlineno}"
    return str(getattr(subject, "__qualname__", subject))
