"""The order in which systems run: by phase, then by priority, or beside a system that is named."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from typing import Any

from esper import Processor

from ecs_hyperview.core.system import AnySystem, Phase, name_of
from ecs_hyperview.kernel.fields.dispatch import Needs


@dataclass(slots=True)
class Placement:
    """Where a system has asked to run. One that replaces it inherits this."""

    kind: type
    """The class of the system that first had this place."""
    phase: Phase | None
    """None leaves it to `before` and `after`, or else to `ensured`."""
    priority: float
    rank: float
    """The world's `rank` when it was added, which breaks a tie in priority."""
    before: list[AnySystem] = field(default_factory=list)
    after: list[AnySystem] = field(default_factory=list)
    ensured: bool = False
    """Whether a plugin brought it in, so that one which the game adds takes its place."""

    @property
    def key(self) -> tuple[Phase, float, float]:
        phase = self.phase or (Phase.LATE if self.ensured else Phase.UPDATE)
        return phase, -self.priority, self.rank


@dataclass(slots=True, eq=False)
class Entry:
    """A system, and when it runs."""

    system: Any
    run: Callable[[], object]
    place: Placement
    needs: Needs | None
    each_frame: bool
    while_paused: bool
    defers_errors: bool
    every: int = 1
    when: Callable[[Any], object] | None = None
    removed: bool = False

    @property
    def name(self) -> str:
        return name_of(self.system)

    def is_named(self, name: AnySystem) -> bool:
        return self.system == name or (isinstance(name, type) and isinstance(self.system, name))

    def stands_for(self, kind: AnySystem) -> bool:
        """Whether it is of this class, or has replaced one that was."""
        return isinstance(kind, type) and issubclass(self.place.kind, kind)

    def is_among(self, names: list[AnySystem]) -> bool:
        return any(self.is_named(name) or self.stands_for(name) for name in names)


_Runs = list[tuple[Needs | None, Entry]]


class Schedule:
    """Keeps each system as near as it can to the one that it named, and honours every name."""

    def __init__(self) -> None:
        self.entries: tuple[Entry, ...] = ()
        """Those that run, in order."""
        self._added: list[Entry] = []
        """In the order added. A removed one stays while its place may matter."""
        self._order: list[Entry] = []
        """The same, in running order."""

    @cached_property
    def of_step(self) -> _Runs:
        return self._runs(lambda entry: not entry.each_frame)

    @cached_property
    def of_pause(self) -> _Runs:
        return self._runs(lambda entry: entry.while_paused and not entry.each_frame)

    @cached_property
    def of_frame(self) -> _Runs:
        return self._runs(lambda entry: entry.each_frame)

    def named(self, name: AnySystem) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_named(name)]

    def add(self, new: Entry, *, placed: bool) -> None:
        """Unless it was `placed`, a processor goes back to where one of its class was removed."""
        if self.named(new.system):
            raise ValueError(f"the system {name_of(new.system)} was already added")
        gaps = [e for e in self._added if e.removed and _is_successor(new.system, e.system)]
        if gaps and not placed and isinstance(new.system, Processor):
            self._take_over(gaps[0], new)
        else:
            self._arrange([*(entry for entry in self._added if entry not in gaps), new])

    def remove(self, name: AnySystem) -> None:
        for entry in self._require(name):
            entry.removed = True
        names = [it for entry in self._added for it in entry.place.before + entry.place.after]
        self._arrange(
            [
                entry
                for entry in self._added
                if not entry.removed or isinstance(entry.system, Processor) or entry.is_among(names)
            ]
        )

    def replace(self, name: AnySystem, new: Entry) -> Entry:
        """Returns the one that it has replaced."""
        old = self._require(name)[0]
        old.removed = True
        self._take_over(old, new)
        return old

    def slip_into(self, runs: _Runs, running: Entry, new: Entry) -> None:
        """Adds an entry to a pass that is under way, if its place is still to come."""
        places = {entry: place for place, entry in enumerate(self._order)}
        here = next((at for at, (_, entry) in enumerate(runs) if entry is running), None)
        if here is not None:
            earlier = [
                at for at, (_, it) in enumerate(runs) if places.get(it, len(places)) < places[new]
            ]
            if earlier and earlier[-1] >= here:
                runs.insert(earlier[-1] + 1, (new.needs, new))

    def _runs(self, wanted: Callable[[Entry], bool]) -> _Runs:
        """Raises if a system is placed beside one that was never added."""
        for entry in self.entries:
            for name in entry.place.before + entry.place.after:
                if not any(other.is_among([name]) for other in self._added):
                    raise ValueError(
                        f"{entry.name} is placed beside {name_of(name)}, "
                        "which is not one of this world's systems"
                    )
        return [(entry.needs, entry) for entry in self.entries if wanted(entry)]

    def _require(self, name: AnySystem) -> list[Entry]:
        if found := self.named(name):
            return found
        raise ValueError(f"{name_of(name)} is not one of this world's systems")

    def _take_over(self, old: Entry, new: Entry) -> None:
        new.place = replace(old.place)
        for entry in self._added:
            for names in (entry.place.before, entry.place.after):
                names[:] = [new.system if name == old.system else name for name in names]
        self._arrange([new if entry is old else entry for entry in self._added])

    def _arrange(self, added: list[Entry]) -> None:
        order = _honouring_names(_side_by_side(added))
        self.entries = tuple(entry for entry in order if not entry.removed)
        self._added, self._order = added, order
        for cached in ("of_step", "of_pause", "of_frame"):
            vars(self).pop(cached, None)


def _is_successor(new: object, old: object) -> bool:
    return isinstance(new, type(old)) if isinstance(old, Processor) else new == old


def _side_by_side(added: list[Entry]) -> list[Entry]:
    """By phase and priority, with each that names another directly beside that one."""
    waiting = [entry for entry in added if any(_neighbours(entry, added))]
    order = sorted((entry for entry in added if entry not in waiting), key=lambda e: e.place.key)
    while waiting:
        entry = next((e for e in waiting if any(_neighbours(e, order))), waiting[0])
        waiting.remove(entry)
        earlier, later = _neighbours(entry, order)
        if earlier:
            index = order.index(earlier[-1]) + 1
            while index < len(order) and earlier[-1].is_among(order[index].place.after):
                index += 1
        else:
            index = order.index(later[0]) if later else len(order)
        order.insert(index, entry)
    return order


def _neighbours(entry: Entry, others: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Those that it follows and those that it precedes, within its phase if it has one."""
    place = entry.place
    if not (place.before or place.after):
        return [], []
    near = [e for e in others if e is not entry and place.phase in (None, e.place.key[0])]
    earlier = [other for other in near if other.is_among(place.after)]
    return earlier, [other for other in near if other.is_among(place.before)]


def _honouring_names(order: list[Entry]) -> list[Entry]:
    """The same order, except that what must precede a system is pulled in front of it."""
    needs: dict[Entry, set[Entry]] = {entry: set() for entry in order}
    for entry in order:
        before = [*entry.place.before, *getattr(entry.place.kind, "runs_before", ())]
        for other in order if before or entry.place.after else ():
            if other is not entry and other.is_among(before):
                needs[other].add(entry)
            if other is not entry and other.is_among(entry.place.after):
                needs[entry].add(other)
    if not any(needs.values()):
        return order
    # No name may reorder the phases.
    fixed = sorted((e for e in order if e.place.phase), key=lambda e: e.place.key)
    ranks = [list(group) for _, group in groupby(fixed, lambda e: e.place.phase)]
    for earlier, later in pairwise(ranks):
        for entry in later:
            needs[entry].update(earlier)
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = " -> ".join(name_of(entry.system) for entry in error.args[1])
        raise ValueError(f"the order of systems has a cycle: {cycle}") from None
    placed: dict[Entry, None] = {}

    def place(entry: Entry) -> None:
        if entry not in placed:
            for need in sorted(needs[entry], key=order.index):
                place(need)
            placed[entry] = None

    for entry in order:
        place(entry)
    return list(placed)
