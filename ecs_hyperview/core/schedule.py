"""The order in which systems run."""

from collections.abc import Callable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from esper import Processor

from ecs_hyperview.core.system import AnySystem


@dataclass(slots=True, eq=False)
class Entry:
    """A system and its place."""

    system: AnySystem
    run: Callable[[], object]
    before: list[AnySystem]
    after: list[AnySystem]
    rank: float
    """Its priority, or its neighbour's if it was placed beside one."""
    each_frame: bool
    reports_writes: bool
    while_paused: bool
    defers_errors: bool
    kind: type
    """Its class, or that of the system whose place it took."""
    ensured: bool = False
    """Whether a plugin brought it in, so that one which the game adds takes its place."""
    removed: bool = False

    def is_named(self, name: AnySystem) -> bool:
        return self.system == name or (isinstance(name, type) and isinstance(self.system, name))

    def precedes(self, other: "Entry") -> bool:
        """Whether either has asked for this one to run first."""
        return any(map(other.is_named, self.before)) or any(map(self.is_named, other.after))

    def runs_before(self, other: "Entry") -> bool:
        """Whether its class comes before the other's."""
        return issubclass(other.kind, getattr(self.kind, "runs_before", ()))


def name_of(system: AnySystem) -> str:
    """A system's name, for messages and timings."""
    return getattr(system, "__name__", type(system).__name__)


class Schedule:
    """Keeps each system as near as it can to the one that it named, and honours every name."""

    def __init__(self) -> None:
        self.entries: tuple[Entry, ...] = ()
        self._complete = True
        self._places: dict[type, list[type]] = {}
        """For each class of processor that was removed, the classes that ran after it."""

    def named(self, name: AnySystem) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_named(name)]

    def add(self, entry: Entry) -> None:
        if self.named(entry.system):
            raise ValueError(f"the system {name_of(entry.system)} was already added")
        if not entry.before and not entry.after:
            followers = (c for kind, cs in self._places.items() if entry.is_named(kind) for c in cs)
            entry.before = list(islice(filter(self.named, followers), 1))
        entries = list(self.entries)
        place = self._place(entry) if entry.before or entry.after else self._usual_place(entry)
        fits = not any(entry.precedes(other) for other in entries[:place]) and not any(
            other.precedes(entry) for other in entries[place:]
        )
        entries.insert(place, entry)
        self.entries = tuple(entries) if fits else _ordered(entries)
        self._complete = False

    def remove(self, name: AnySystem) -> None:
        for entry in self._require(name):
            entry.removed = True
            later = self.entries[self.entries.index(entry) + 1 :]
            if isinstance(entry.system, Processor):
                self._places[type(entry.system)] = [
                    type(e.system) for e in later if isinstance(e.system, Processor)
                ]
            self.entries = tuple(other for other in self.entries if other is not entry)
            for other in self.entries:
                # Whatever had to precede or follow it keeps its side of the gap.
                if any(map(entry.is_named, other.before)):
                    other.before = [n for n in other.before if self.named(n)] + entry.before
                if any(map(entry.is_named, other.after)):
                    other.after = [n for n in other.after if self.named(n)] + entry.after

    def replace(self, name: AnySystem, new: Entry) -> None:
        old = self._require(name)[0]
        old.removed = True
        new.before, new.after, new.rank, new.kind = old.before, old.after, old.rank, old.kind
        self.entries = tuple(new if entry is old else entry for entry in self.entries)
        for entry in self.entries:
            entry.before = [new.system if old.is_named(n) else n for n in entry.before]
            entry.after = [new.system if old.is_named(n) else n for n in entry.after]

    def check(self) -> None:
        """Raises if a system is placed beside one that was never added."""
        if not self._complete:
            for entry in self.entries:
                for name in entry.before + entry.after:
                    if not self.named(name):
                        raise ValueError(
                            f"{name_of(entry.system)} is placed beside {name_of(name)}, "
                            "which is not one of this world's systems"
                        )
            self._complete = True

    def _require(self, name: AnySystem) -> list[Entry]:
        if found := self.named(name):
            return found
        raise ValueError(f"{name_of(name)} is not one of this world's systems")

    def _place(self, new: Entry) -> int:
        entries = self.entries
        if earlier := [i for i, e in enumerate(entries) if any(map(e.is_named, new.after))]:
            anchor, index = entries[earlier[-1]], earlier[-1] + 1
            while index < len(entries) and any(map(anchor.is_named, entries[index].after)):
                index += 1
            new.rank = anchor.rank
            return index
        if later := [i for i, e in enumerate(entries) if any(map(e.is_named, new.before))]:
            new.rank = entries[later[0]].rank
            return later[0]
        return next((i for i, e in enumerate(entries) if e.rank < new.rank), len(entries))

    def _usual_place(self, new: Entry) -> int:
        """By its priority, but between the classes that it follows and those that it precedes."""
        entries, place = self.entries, self._place(new)
        end = next((i for i, e in enumerate(entries) if new.runs_before(e)), len(entries))
        new.before = [entry.system for entry in entries[end : end + 1]]
        if earlier := [i for i in range(end) if entries[i].runs_before(new)]:
            entries[earlier[-1]].before.append(new.system)
            if place <= earlier[-1]:
                place, new.rank = earlier[-1] + 1, entries[earlier[-1]].rank
        if place > end:
            place, new.rank = end, entries[end].rank
        return place


def _ordered(entries: list[Entry]) -> tuple[Entry, ...]:
    """The same order, except that what must precede a system is pulled in front of it."""
    needs = {
        e: [other for other in entries if other is not e and other.precedes(e)] for e in entries
    }
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = " -> ".join(name_of(entry.system) for entry in error.args[1])
        raise ValueError(f"the order of systems has a cycle: {cycle}") from None
    placed: dict[Entry, None] = {}

    def place(entry: Entry) -> None:
        if entry not in placed:
            for need in needs[entry]:
                place(need)
            placed[entry] = None

    for entry in entries:
        place(entry)
    return tuple(placed)
