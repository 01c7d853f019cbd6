"""Keeps one callback's exception from costing the rest of a step."""

from collections.abc import Callable, Iterable

NOTES_AT_MOST = 5


class Failures:
    """The exceptions that callbacks have raised in one run of the systems."""

    def __init__(self, running: bool = False) -> None:
        self.kept: list[Exception] = []
        self.deferring = False
        """Whether the code that runs now is that of a system with `defers_errors`."""
        self._running = running
        self._raised: Exception | None = None

    def call_all(self, callbacks: Iterable[Callable[..., object]], *args: object) -> None:
        """Calls each. Then it keeps what they raised, if deferring, or else raises the first."""
        deferring, self.deferring = self.deferring, False
        errors = []
        try:
            for callback in callbacks:
                try:
                    callback(*args)
                except (RecursionError, MemoryError):
                    raise  # Going on would only meet it again, at every level.
                except Exception as error:
                    errors.append(error)
        finally:
            self.deferring = deferring
        if deferring:
            self.kept += errors
        elif errors:
            note_others(errors[0], errors[1:])
            self._raised = errors[0] if self._running else None
            raise errors[0]

    def keep(self, error: Exception) -> bool:
        """Keeps an exception that has escaped a system, if it began in a callback."""
        if error is self._raised:
            self.kept.append(error)
        return error is self._raised

    def raise_first(self) -> None:
        if self.kept:
            note_others(self.kept[0], self.kept[1:])
            raise self.kept[0]


def note_others(error: BaseException, others: list[Exception]) -> None:
    for other in others[:NOTES_AT_MOST]:
        error.add_note(f"Another callback also raised {other!r}")
    if len(others) > NOTES_AT_MOST:
        error.add_note(f"{len(others) - NOTES_AT_MOST} more raised too")
