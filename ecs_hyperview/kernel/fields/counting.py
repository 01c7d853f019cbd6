"""Fields that count time without being written: their value is worked out when it is read.

That value is, to the last bit, what adding the step's time in each step would have left. So it is
all the state that there is, and it never matters when a count began, or how often it was read.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, final
from weakref import WeakSet

from ecs_hyperview.kernel.common.floats import bits_of_float, float_of_bits
from ecs_hyperview.kernel.common.native import cclass, cfunc, whole
from ecs_hyperview.kernel.fields.barrier import holder
from ecs_hyperview.kernel.fields.slots import DELETED, Slots, address

if TYPE_CHECKING:
    from ecs_hyperview.kernel.fields.journal import Journal

_Class = TypeVar("_Class", bound=type)

MANTISSA = 2**52 - 1
FEW_ADDITIONS = 16
"""So many are made sooner than they are jumped over."""


@cfunc
def repeated_sum(total: float, term: float, times: int) -> float:
    """What `total += term` leaves, so many times over, in a time that grows with their logarithm.

    Within a binade floats are evenly spaced, so once a first addition has settled how ties round,
    each adds the same, and a run of them is one exact product.
    """
    while times > FEW_ADDITIONS:
        first: float = total + term
        second: float = first + term
        stride: float = second - first
        if not abs(stride) > 0:
            return first
        binade: int = bits_of_float(total) & ~MANTISSA
        total, times = second, times - 2
        if bits_of_float(second) & ~MANTISSA == binade:
            edge: float = float_of_bits(binade | MANTISSA if (total > 0) == (term > 0) else binade)
            jump: int = whole(min((edge - total) / stride - 1, times))
            if jump > 0:
                total, times = total + jump * stride, times - jump
    for _ in range(times):
        total += term
    return total


@final
@cclass
class StepClock:
    """Counts the passes of one system over its entities, and hears what should wake them.

    It refers to no world, so a component that outlives its world keeps just this.
    """

    __weakref__: object
    passes: int
    """How many are complete."""
    reached: int
    """The last entity to have had the pass that is under way, or else 0."""
    woken: list[Any]
    awaiting: dict[Any, set[Any]]
    """The entities that sleep until an entity is despawned, or an object is rewritten."""

    def __init__(self) -> None:
        self.passes, self.reached, self.woken, self.awaiting = 0, 0, [], {}

    @cfunc
    def time_of(self, entity: int) -> int:
        return self.passes + 1 if entity <= self.reached else self.passes

    @cfunc
    def notify(self, key: Any) -> None:
        """The key is an entity, or minus an object's address."""
        if self.awaiting and key in self.awaiting:
            self.woken.extend(self.awaiting.pop(key))


@final
@cclass
class RunningCount:
    """Lies in a slot in place of a number that changes by `rate` in each pass."""

    number: float
    value: Any
    """The same as an object, or None until it is read."""
    since: int
    """The time for which that is the value."""
    rate: float
    clock: StepClock
    entity: int
    part: Any
    barrier: "ReadBarrier"
    sibling: "RunningCount | None"
    """Another count of the same entity."""

    @cfunc
    def catch_up(self) -> None:
        now: int = self.clock.time_of(self.entity)
        if now > self.since:
            self.number = repeated_sum(self.number, self.rate, now - self.since)
            self.since, self.value = now, None

    @cfunc
    def read(self) -> Any:
        self.catch_up()
        if self.value is None:
            self.value = self.number
        return self.value


@final
@cclass
class ReadBarrier:
    """The descriptor of a field whose reads are noticed, as well as its writes.

    A read gives a RunningCount's number. It also tells that a list or dict may be edited from now
    on, so that one which is not read need not be compared.
    """

    name: str
    field: int
    """Its place in the class's Schema, or -1 if there is none."""
    clocks: Any
    """Those that are told when the field is rewritten, in a class with no Schema."""
    _slots: Slots

    def __init__(self, kind: type, name: str) -> None:
        """The slot itself goes on under its `stored_name`."""
        setattr(kind, stored_name(name), vars(kind)[name])
        self.name, self.field, self.clocks = name, -1, None
        self._slots = Slots(kind, (stored_name(name),))

    def __get__(self, part: Any, kind: Any) -> Any:
        if part is None:
            return self
        value = self.read(part)
        if value is DELETED:
            raise AttributeError(f"{type(part).__name__!r} object has no attribute {self.name!r}")
        if type(value) is list or type(value) is dict:
            journal: Journal | None = holder(part, 0)
            if journal is not None:
                journal.was_read(part, self.field)
        return value

    def __set__(self, part: Any, value: Any) -> None:
        self.write(part, value)

    def __delete__(self, part: Any) -> None:
        before = self._slots.get(part, 0)
        if before is not DELETED:
            self.replace(part, before, None)
        delattr(part, stored_name(self.name))
        self._report(part, before, DELETED)

    def tell(self, clock: StepClock) -> None:
        """Has a clock notified whenever this field is rewritten."""
        self.clocks = WeakSet([*(self.clocks or ()), clock])

    @cfunc
    def stored(self, part: object) -> Any:
        return self._slots.get(part, 0)

    @cfunc
    def read(self, part: object) -> Any:
        value = self._slots.get(part, 0)
        if type(value) is not RunningCount:
            return value
        count: RunningCount = value
        return count.read()

    @cfunc
    def write(self, part: object, value: Any) -> None:
        before = self._slots.get(part, 0)
        self.replace(part, before, value)
        self._report(part, before, value)

    @cfunc
    def replace(self, part: object, before: Any, value: Any) -> None:
        """Stores a value unreported. Whoever was counting there wakes."""
        if type(before) is RunningCount:
            count: RunningCount = before
            count.clock.woken.append(count.entity)
        self._slots.put(part, 0, value)

    @cfunc
    def _report(self, part: object, before: Any, value: Any) -> None:
        journal: Journal | None = None if self.field < 0 else holder(part, 0)
        if journal is not None and value is not before:
            journal.written(part, self.field, before, value)
        if self.clocks is not None and before is not DELETED:
            clock: StepClock
            for clock in self.clocks:
                clock.notify(-address(part))


def stored_name(name: str) -> str:
    return f"_stored_{name}"


def stored_slots(kind: type, names: tuple[str, ...]) -> Slots:
    """The Slots of these fields, past any ReadBarrier. Such a field is to be only read."""
    return Slots(
        kind, tuple([stored_name(it) if hasattr(kind, stored_name(it)) else it for it in names])
    )


def notices_reads(*names: str, counted: str = "") -> Callable[[_Class], _Class]:
    """Puts a ReadBarrier on these fields of a dataclass with slots. It goes below `@component`.

    `counted` is one more, in which a DueQueue counts time. The class names it in `__counted__`.
    """

    def decorate(kind: Any) -> Any:
        kind.__counted__ = counted
        for name in (*names, *counted.split()):
            setattr(kind, name, ReadBarrier(kind, name))
        return kind

    return decorate
