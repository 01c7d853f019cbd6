"""The one mechanism of all that waits: a calendar queue of entities, by the pass that is due."""

from bisect import insort
from collections.abc import Iterator
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, whole
from ecs_hyperview.kernel.fields.counting import ReadBarrier, RunningCount, StepClock
from ecs_hyperview.kernel.fields.index import EntityIndex
from ecs_hyperview.kernel.fields.journal import DirtyRows, Journal, announce
from ecs_hyperview.kernel.fields.schema import bit_of
from ecs_hyperview.kernel.fields.slots import LOOK_AHEAD, fetch_item, is_item
from ecs_hyperview.kernel.fields.store import Store
from ecs_hyperview.kernel.fields.values import as_number

NO_LIMIT = 1e30
FOR_EVER = 10**12
"""Passes."""
ROUNDING = 1e-15
"""More than one addition can err by, as a share of its larger number."""


@final
@cclass
class Sleeper:
    """One entity in a DueQueue."""

    entity: Any
    number: int
    """The same, for C."""
    row: int
    """Where its component last was in the journal."""
    other_row: int
    """The same, of another component that the queue needs."""
    due: int
    """The pass for which its alarm is set, or -1."""
    place: int
    """Among the alarms of that pass."""
    count: RunningCount | None
    spare: RunningCount | None
    """One that it has finished with."""
    keys: list[Any] | None
    """What it awaits."""
    planned_in: int
    is_due: bool


@cclass
class DueQueue:
    """Gives a system, in id order, those of its components that have more to do than wait.

    A subclass says in `plan` what a component waits for. It then sleeps until its time is up, a
    followed field is written, or what it awaits has happened. Waking early is harmless, so the
    queue holds no state of the game's: a restore or a load wakes whatever it writes.
    """

    index: EntityIndex
    journal: Journal
    clock: StepClock
    seconds: float
    tolerance: float
    sleeper: Sleeper
    """The one that is being planned or visited."""
    part: Any
    """The component that `advance` has come to."""
    lead: int
    """1 in a queue whose `plan` gives the step's time itself, so that nothing is ever due."""
    dirty: DirtyRows
    counted: ReadBarrier
    """The component's field that counts time, if it has one."""
    _sleepers: dict[Any, Sleeper]
    _alarms: dict[Any, list[Sleeper]]
    _latest: list[Sleeper]
    """The alarms that were last looked up."""
    _latest_due: int
    _idle: int
    """How many passes the present sleeper's counts allow it to miss."""
    _due: list[Any]
    _next: int
    _later: list[Any]
    """Those that stay awake until the next pass begins."""
    _round: int
    """Rises whenever any are planned."""
    _is_passing: bool

    def __init__(
        self,
        world: Any,
        kind: type,
        followed: str,
        tolerance: float,
        deep: bool = True,
    ) -> None:
        """A write to a `followed` field wakes and, if `deep`, so does an edit in place."""
        store: Store = world
        self.index, self.lead = store._fresh(), 0  # noqa: SLF001
        self.journal, self.clock = self.index.journal(kind), StepClock()
        self.seconds, self.tolerance = world.step_seconds, tolerance
        self.counted = getattr(kind, getattr(kind, "__counted__", ""), None)
        self.dirty = DirtyRows(self.journal.schema.mask(followed.split()))
        self.dirty.is_deep = deep
        self._sleepers, self._alarms, self._due, self._later = {}, {}, [], []
        self._next, self._round, self._is_passing = 0, 0, False
        self._latest, self._latest_due = [], -1
        self.journal.subscribe(self.dirty)
        self.index.clocks.append(self.clock)
        world.on_unuse(self.close)

    def close(self) -> None:
        """Stops following the world."""
        self.journal.unsubscribe(self.dirty)
        if self.clock in self.index.clocks:
            self.index.clocks.remove(self.clock)

    def wake(self, entity: Any) -> None:
        """Has an entity planned again, after a change that no barrier sees."""
        self.clock.woken.append(entity)

    def due(self) -> Iterator[tuple[int, Any]]:
        """One pass. Yields each component that is due, which has yet to be given the step's time.

        What a callback writes to a later one counts in this pass. A new one waits for the next.
        """
        self.compare()
        self.begin()
        while self.advance():
            yield self.sleeper.entity, self.part

    @cfunc
    def plan(self, part: object) -> bool:
        """Calls `count` and its kin. Returns whether the component merely waits in this pass."""
        return False

    @cfunc
    def fetch(self, sleeper: Sleeper) -> None:
        """Prefetches what `plan` will need."""
        fetch_item(self.journal.parts, sleeper.row)

    @cfunc
    def count(self, barrier: ReadBarrier, part: object, rate: float, limit: float) -> bool:
        """Has a field change by `rate` in each pass, for as long as it surely stays short of the
        limit. Returns whether it does so in the next."""
        value = barrier.read(part)
        return self.count_from(barrier, part, as_number(value), value, rate, limit)

    @cfunc
    def count_from(
        self,
        barrier: ReadBarrier,
        part: object,
        number: float,
        value: Any,
        rate: float,
        limit: float,
    ) -> bool:
        """As `count`, from a number. The `value` is the object that it was read from, or None."""
        error: float = max(abs(number), abs(limit)) * ROUNDING
        gap: float = (number - limit if rate < 0 else limit - number) - error
        if not (gap > 0 and gap >= abs(rate) + error):
            return False
        if gap < (abs(rate) + error) * self._idle:
            self._idle = whole(gap / (abs(rate) + error))
        sleeper: Sleeper = self.sleeper
        count: RunningCount = (
            RunningCount.__new__(RunningCount) if sleeper.spare is None else sleeper.spare
        )
        count.number, count.value, count.rate, sleeper.spare = number, value, rate, None
        count.since = self.clock.passes + self.lead
        count.clock, count.entity, count.part = self.clock, sleeper.number, part
        count.barrier, count.sibling, sleeper.count = barrier, sleeper.count, count
        barrier.replace(part, barrier.stored(part), count)
        return True

    @cfunc
    def outlived_by(self, entity: Any) -> bool:
        """Awaits the despawning of an entity, unless that is None. False if it has gone."""
        if entity is not None:
            if entity not in self.index.parts:
                return False
            self.await_key(entity)
        return True

    @cfunc
    def await_key(self, key: Any) -> None:
        sleeper: Sleeper = self.sleeper
        entities: set[Any] | None = self.clock.awaiting.get(key)
        if entities is None:
            entities = self.clock.awaiting[key] = set()
        entities.add(sleeper.entity)
        if sleeper.keys is None:
            sleeper.keys = []
        sleeper.keys.append(key)

    @cfunc
    def wake_known(self, entities: list[Any]) -> None:
        """Wakes those of these that are in the queue."""
        for entity in entities:
            if entity in self._sleepers:
                self.clock.woken.append(entity)

    @cfunc
    def release(self, entity: Any) -> Sleeper | None:
        """Lets go of a component that is about to be replaced, so that it is freed at once."""
        sleeper: Sleeper | None = self._sleepers.get(entity)
        if sleeper is not None:
            self._rouse(sleeper)
        return sleeper

    @cfunc
    def compare(self) -> None:
        """Finds what has been edited in place."""
        self.journal.compare(self.dirty.fields)

    @cfunc
    def begin(self) -> None:
        clock: StepClock = self.clock
        sleeper: Sleeper
        if self._is_passing:  # The last pass was cut short, so some have had it and some have not.
            for sleeper in self._sleepers.values():
                self._rouse(sleeper)
                sleeper.is_due = False
            clock.woken += self._sleepers
            clock.woken += [entity for entity in self.journal.entities if entity is not None]
            clock.reached, self._due, self._next = 0, [], 0
        self._is_passing, self.journal.aged = True, self.counted
        if self._later:
            clock.woken += self._later
            self._later = []
        self.collect(True)
        if self._alarms and clock.passes in self._alarms:
            ringing: list[Sleeper] = self._alarms.pop(clock.passes)
            self._latest, self._latest_due = [], -1
            for sleeper in ringing:
                sleeper.due = -1
                if sleeper.count is not None:
                    sleeper.count.catch_up()  # In a loop this short the cache misses overlap.
            for place in range(len(ringing)):
                if place + LOOK_AHEAD < len(ringing):
                    self.fetch(ringing[place + LOOK_AHEAD])
                self._plan_again(ringing[place], True)
        self._due.sort()

    @cfunc
    def advance(self) -> bool:
        """Comes to the next component that is due, or else ends the pass."""
        if not self._is_passing:  # A callback has run the system, which finished the pass.
            return False
        self.collect(False)
        self.journal.aged = self.counted
        while self._next < len(self._due):
            self.sleeper = self._sleepers[self._due[self._next]]
            self._next += 1
            self.sleeper.is_due, self.clock.reached = False, self.sleeper.number
            self.part = self.part_of(self.sleeper)
            self.stay_awake()
            if self.part is not None:
                return True
        self.end()
        return False

    @cfunc
    def end(self) -> None:
        self.journal.aged = self.counted
        self.clock.passes, self.clock.reached = self.clock.passes + 1, 0
        self._next, self._is_passing, self.part = 0, False, None
        self._due.clear()

    @cfunc
    def collect(self, at_start: bool) -> None:
        """Plans again all that have been woken."""
        clock: StepClock = self.clock
        self.journal.drain(self.dirty, clock.woken)
        if not clock.woken:
            return
        woken, clock.woken = clock.woken, []
        self._round += 1
        for entity in woken:
            sleeper: Sleeper | None = self._sleepers.get(entity)
            if sleeper is None and at_start:
                sleeper = self._sleepers[entity] = Sleeper.__new__(Sleeper)
                sleeper.entity, sleeper.number, sleeper.row, sleeper.due = entity, entity, -1, -1
                sleeper.count, sleeper.keys, sleeper.planned_in = None, None, 0
                sleeper.other_row, sleeper.spare = -1, None
                sleeper.is_due = False
            if sleeper is None or sleeper.number <= clock.reached:
                self._later.append(entity)
            elif not sleeper.is_due and sleeper.planned_in != self._round:
                self._plan_again(sleeper, at_start)

    @cfunc
    def stay_awake(self) -> None:
        """Has the component that is being visited planned when the next pass begins."""
        self._later.append(self.sleeper.entity)

    @cfunc
    def _set_alarm(self) -> None:
        sleeper: Sleeper = self.sleeper
        if self._idle < FOR_EVER:
            sleeper.due = self.clock.passes + self.lead + self._idle
            alarms: list[Sleeper] = self._alarms_of(sleeper.due)
            sleeper.place = len(alarms)
            alarms.append(sleeper)

    @cfunc
    def _alarms_of(self, due: int) -> list[Sleeper]:
        if due != self._latest_due or not self._latest:
            alarms: list[Sleeper] | None = self._alarms.get(due)
            if alarms is None:
                alarms = self._alarms[due] = []
            self._latest, self._latest_due = alarms, due
        return self._latest

    @cfunc
    def part_of(self, sleeper: Sleeper) -> Any:
        """The entity's present component, or None."""
        if not is_item(self.journal.entities, sleeper.row, sleeper.entity):
            sleeper.row = self.row_in(self.journal, sleeper.entity, sleeper.row)
        return None if sleeper.row < 0 else self.journal.parts[sleeper.row]

    @cfunc
    def row_in(self, journal: Journal, entity: Any, guess: int) -> int:
        """An entity's row in a journal, or -1."""
        if is_item(journal.entities, guess, entity):
            return guess
        if guess >= 0 and journal.entities[guess] == entity:
            return guess
        parts: dict[Any, Any] | None = self.index.parts.get(entity)
        part = None if parts is None else parts.get(journal.schema.kind)
        return -1 if part is None else journal.row_of(part, entity)

    @cfunc
    def _plan_again(self, sleeper: Sleeper, at_start: bool) -> None:
        self._rouse(sleeper)
        self.sleeper, self._idle, sleeper.planned_in = sleeper, FOR_EVER, self._round
        part = self.part_of(sleeper)
        if part is None and at_start:
            del self._sleepers[sleeper.entity]
        elif part is None:
            self.stay_awake()
        elif self.plan(part):
            self._set_alarm()
        else:
            self._rouse(sleeper)
            sleeper.is_due = True
            if at_start:
                self._due.append(sleeper.entity)
            else:
                insort(self._due, sleeper.entity, self._next)

    @cfunc
    def _rouse(self, sleeper: Sleeper) -> None:
        """Leaves plain numbers in its fields, and takes back its alarm and all that it awaits."""
        while sleeper.count is not None:
            count: RunningCount = sleeper.count
            part, count.part, sleeper.count = count.part, None, count.sibling
            if count.barrier.stored(part) is count:
                count.barrier.replace(part, None, count.read())
                field: int = count.barrier.field
                if field >= 0 and self.journal.is_followed(bit_of(field), self.dirty):
                    announce(part, bit_of(field))
                sleeper.spare = count
        if sleeper.due >= 0:
            alarms: list[Sleeper] = self._alarms_of(sleeper.due)
            last: Sleeper = alarms.pop()
            if last is not sleeper:
                alarms[sleeper.place], last.place = last, sleeper.place
            elif not alarms:
                del self._alarms[sleeper.due]
            sleeper.due = -1
        if sleeper.keys is not None:
            for key in sleeper.keys:
                entities: set[Any] | None = self.clock.awaiting.get(key)
                if entities is not None:
                    entities.discard(sleeper.entity)
                    if not entities:
                        del self.clock.awaiting[key]
            sleeper.keys = None
