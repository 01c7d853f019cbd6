"""Every player's input, step by step, as far as this peer knows it."""

from collections.abc import Iterable

from ecs_hyperview.systems.net.messages import NEVER, Run
from ecs_hyperview.systems.net.signals import LEFT, RETURNED, unpack

_LONGEST_GAP = 255


class Timeline:
    """Input is a list of changes, so the prediction for an unknown step is that there is none."""

    def __init__(self, players: int) -> None:
        self.known = [0] * players
        """The last step of each seat's input."""
        self.present: set[int] = set()
        """The seats whose input is still to come. It is empty for one who only watches."""
        self.confirmed = 0
        """No input up to this step can change."""
        self.changed = NEVER
        """The first step whose input has changed since this was last reset."""
        self._logs: list[dict[int, bytes]] = [{} for _ in range(players)]

    def known_of(self, seats: Iterable[int]) -> int:
        return min((self.known[seat] for seat in seats), default=NEVER)

    def row(self, step: int) -> list[tuple[int, bytes]]:
        return [(seat, log[step]) for seat, log in enumerate(self._logs) if step in log]

    def append(self, seat: int, data: bytes) -> None:
        self.known[seat] += 1
        self._put(seat, self.known[seat], data)

    def extend(self, seat: int, run: Run, until: int, *, roster: bool = False) -> None:
        """Takes what is new in a run. Only one from the leader may say that a player came or went.

        Raises ValueError, and takes nothing, if it is malformed.
        """
        known, last = self.known[seat], min(run.last, until)
        if run.first > known + 1 or last <= known:
            return
        news = [(step, data) for step, data in _entries(run) if known < step <= last]
        for _, data in news:
            if not (roster and data in (LEFT, RETURNED)):
                unpack(data)
        for step, data in news:
            self._put(seat, step, data)
        self.known[seat] = last

    def cut(self, seat: int, last: int) -> None:
        """Forgets a seat's input after a step, or takes it to be empty up to there."""
        for step in range(last + 1, self.known[seat] + 1):
            if self._logs[seat].pop(step, None):
                self.changed = min(self.changed, step)
        self.known[seat] = last

    def run(self, seat: int, first: int, last: int, most_bytes: int = NEVER) -> Run:
        """A seat's input for these steps, or for as many as fit."""
        log, data, before = self._logs[seat], bytearray(), first
        for step in range(first, last + 1):
            entry = log.get(step, b"")
            if entry or step - before == _LONGEST_GAP:
                if len(data) + 2 + len(entry) > most_bytes:
                    return Run(first, step - first, bytes(data))
                data += bytes((step - before, len(entry))) + entry
                before = step
        return Run(first, max(last + 1 - first, 0), bytes(data))

    def _put(self, seat: int, step: int, data: bytes) -> None:
        if data:
            self._logs[seat][step] = data
            self.changed = min(self.changed, step)


def _entries(run: Run) -> list[tuple[int, bytes]]:
    found, step, at, data = {}, run.first, 0, run.data
    while at < len(data):
        if at + 2 > len(data) or (end := at + 2 + data[at + 1]) > len(data):
            raise ValueError("an unfinished run")
        step += data[at]
        found[step], at = data[at + 2 : end], end
    return list(found.items())
