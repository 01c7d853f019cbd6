"""The calls of a World that run handlers and systems."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from types import FunctionType, MethodType
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.index import TypeIndex
from ecs_hyperview.kernel.fields.journal import Journal
from ecs_hyperview.kernel.fields.store import Store

_NOTHING: dict[type, Any] = {}


class StepEnded(BaseException):
    """Unwinds a system whose callback has replaced the state that it was working on."""


@final
@cclass
class Needs:
    """The component types without which a system has nothing to do."""

    _types: list[TypeIndex]
    _seen: int
    _version: int

    def __init__(self, types: list[TypeIndex]) -> None:
        self._types, self._seen, self._version = types, 0, 0

    @cfunc
    def are_met(self) -> bool:
        """Whether any entity has one, or had since the system last ran."""
        self._version = 0
        present = False
        record: TypeIndex
        for record in self._types:
            self._version += record.version
            present = present or len(record.members) > 0
        return present or self._version != self._seen

    @cfunc
    def catch_up(self) -> None:
        self._seen = self._version


@cclass
class PairFilter:
    """A handler of events between two entities, `a` and `b`, that have a type of component each.

    The Dispatcher tests it without a call.
    """

    first: object
    second: object
    handler: Any
    reversed: Any
    """Takes the events in which it is b that has the first type."""


@final
@cclass
class Cost:
    """The time of one system or callback, without that of the callbacks that it set off."""

    subject: object
    seconds: float
    calls: int


@final
@cclass
class Stopwatch:
    """Times the systems and callbacks of every world, while it is `running`."""

    running: bool
    costs: dict[Any, Any]
    """By the `id` of each subject."""
    _charged: float
    """The sum of all costs."""

    def __init__(self) -> None:
        self.running, self.costs, self._charged = False, {}, 0.0

    def now(self) -> float:
        """A clock that leaves out the time that has been charged."""
        now: float = perf_counter()
        return now - self._charged

    def charge(self, subject: object, start: float) -> None:
        """Charges a subject with what nobody else has been charged with since `start`."""
        now: float = perf_counter()
        seconds: float = now - self._charged - start
        self._charged += seconds
        cost: Cost | None = self.costs.get(id(subject))
        if cost is None:
            cost = self.costs[id(subject)] = Cost()
            cost.subject, cost.seconds, cost.calls = subject, 0.0, 0
        cost.seconds += seconds
        cost.calls += 1


STOPWATCH = Stopwatch()


@cclass
class Dispatcher(Store):
    """Keeps one callback's exception from costing the rest of a step."""

    revision: int
    runs_paused: bool
    running_entry: Any
    _handlers: dict[Any, tuple[Any, ...]]
    step_ended: bool
    """Whether the rest of the step under way is to be dropped."""
    _note_others: Callable[[BaseException, list[Exception]], object]
    _deferring: bool
    """Whether the code that runs now is that of a system with `defers_errors`."""
    _kept: list[Exception] | None
    """What callbacks have raised in this run of the systems."""
    _raised: Exception | None
    _stopwatch: Stopwatch

    def _connect(
        self,
        handlers: dict[Any, tuple[Any, ...]],
        note_others: Callable[[BaseException, list[Exception]], object],
    ) -> None:
        self._handlers, self._note_others, self.step_ended = handlers, note_others, False
        self._deferring, self._kept, self._raised = False, None, None
        self.running_entry, self._stopwatch = None, STOPWATCH

    def emit(self, event: object) -> None:
        """Calls the event's handlers now, in the order added: all of them, even if one raises."""
        handlers: tuple[Any, ...] | None = self._handlers.get(type(event))
        if handlers:
            self._call_all(handlers, event, None)

    def call(self, function: Callable[..., object], /, *args: object) -> None:
        """Calls a game's callback from a system. What it raises is treated as a handler's is."""
        self._call_all((function,), args[0] if args else None, args)

    def _run(self, entries: list[Any], step: Any, seconds: Any) -> list[Exception]:
        """Runs the systems that are due, each given with its Needs or None.

        `step` is None outside a step, and `seconds` None or a dict for their times.
        Returns what callbacks raised, which has not stopped the systems.
        """
        self._fresh()
        self._context.enter()
        outer, deferring, paused = self._kept, self._deferring, self.runs_paused
        running = self.running_entry
        kept: list[Exception] = []
        self._kept = kept
        self.revision += 1
        try:
            self._compare_watched()
            needs: Needs | None
            for needs, entry in entries:
                if self.step_ended and step is not None:
                    break
                if needs is None or needs.are_met():
                    self._deferring, self.running_entry = False, entry
                    if not entry.removed and (entry.when is None or entry.when(self)):
                        self._run_one(needs, entry, step, seconds, kept)
            self._compare_watched()
            self._index.flush()
        except BaseException as error:
            self._note_others(error, kept)
            raise
        finally:
            self._kept, self._deferring, self.runs_paused = outer, deferring, paused
            self._raised, self.running_entry = None, running
            try:
                self._fresh()
            finally:
                self._context.leave()
        return kept

    @cfunc
    def _run_one(
        self, needs: Needs | None, entry: Any, step: Any, seconds: Any, kept: list[Exception]
    ) -> None:
        if step is not None and entry.every != 1 and step % entry.every:
            return
        if needs is not None:
            needs.catch_up()
        self._deferring, self.runs_paused = entry.defers_errors, entry.while_paused
        timed: bool = self._stopwatch.running
        began: float = self._stopwatch.now() if timed else 0.0
        try:
            if seconds is None:
                entry.run()
            else:
                start = perf_counter()
                entry.run()
                seconds[entry.name] = perf_counter() - start
        except StepEnded:
            pass
        except Exception as error:
            if error is not self._raised:
                raise
            kept.append(error)
        if timed:
            self._stopwatch.charge(entry, began)
        self.runs_paused = False
        self.revision += 1
        self._fresh()

    @cfunc
    def _call_all(self, callbacks: tuple[Any, ...], event: object, args: Any) -> None:
        """Calls each. Then it keeps what they raised, if deferring, or else raises the first."""
        self._fresh()
        self._context.enter()
        deferring, self._deferring = self._deferring, False
        errors: list[Exception] | None = None
        was_ended: bool = self.step_ended
        self.revision += 1
        try:
            ours: Any = None
            theirs: Any = None
            for listener in callbacks:
                callback = listener
                if isinstance(listener, PairFilter):
                    if ours is None:
                        ours, theirs = self._parts_of_pair(event)
                    callback = _choose(listener, ours, theirs)
                    if callback is None:
                        continue
                ours = None
                timed: bool = self._stopwatch.running
                began: float = self._stopwatch.now() if timed else 0.0
                try:
                    callback(event) if args is None else callback(*args)
                except (RecursionError, MemoryError):
                    raise  # Going on would only meet it again, at every level.
                except Exception as error:
                    errors = [*(errors or ()), error]
                if timed:
                    self._stopwatch.charge(_code_of(listener), began)
                self.revision += 1
                if self.step_ended and not was_ended:
                    break  # The event is of a state that has been replaced.
            if errors is not None and deferring and self._kept is not None:
                self._kept.extend(errors)
            elif errors is not None:
                self._note_others(errors[0], errors[1:])
                self._raised = None if self._kept is None else errors[0]
                raise errors[0]
            self._fresh()
            if self.step_ended and not was_ended and deferring and not self.runs_paused:
                raise StepEnded
        finally:
            self._deferring = deferring
            self._context.leave()

    @cfunc
    def _parts_of_pair(self, event: Any) -> tuple[Any, Any]:
        parts = self._fresh().parts
        return parts.get(event.a, _NOTHING), parts.get(event.b, _NOTHING)

    @cfunc
    def _compare_watched(self) -> None:
        journal: Journal
        for journal in self._index.journals:
            journal.catch_up()


@cfunc
def _choose(pair: PairFilter, ours: dict[Any, Any], theirs: dict[Any, Any]) -> Any:
    if pair.first in ours and pair.second in theirs:
        return pair.handler
    return pair.reversed if pair.first in theirs and pair.second in ours else None


@cfunc
def _code_of(callback: Any) -> object:
    """What stands for a callback in a profile. A relay names the game's own as its `handler`."""
    for _ in range(8):
        if isinstance(callback, MethodType):
            callback = callback.__func__
        elif isinstance(callback, partial):
            callback = callback.func
        elif callable(getattr(callback, "handler", None)):
            callback = callback.handler
        elif hasattr(callback, "__wrapped__"):
            callback = callback.__wrapped__
        else:
            break
    if isinstance(callback, FunctionType):
        return callback.__code__
    return callback if hasattr(callback, "__qualname__") else type(callback)
