"""Lets time pass for whatever waits, so that Python sees only what is due.

Each function filters the rows of a query. It gives the step's time to a row that merely waits, and
yields any other untouched. It reads a row when its turn comes, so a callback may change later ones.
"""

from collections.abc import Iterator
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.batches.access import components_of, fields_named, has_lost
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.store import Store
from ecs_hyperview.kernel.fields.table import RowCursor
from ecs_hyperview.kernel.fields.values import as_number

TIMER_SECONDS, TIMER_OWNER = range(2)
MACHINE_SECONDS, MACHINE_STATE, MACHINE_ENTERED, MACHINE_TIMEOUTS = range(4)
SEQUENCE_PROGRESS, SEQUENCE_OWNER, SEQUENCE_SKIPPING = range(3)
STEP_SPENT, STEP_ITSELF, STEP_BEGUN, STEP_HEARD, STEP_TWEEN, STEP_INNER = range(6)
DEEPEST_STEP = 100
"""A sequence that is nested more deeply is left to Python."""


def due_timers(
    world: Store, kind: type, seconds: float, tolerance: float
) -> Iterator[tuple[int, Any]]:
    """The Timers that run out within so many seconds, or have lost their owner."""
    fields: NumberFields = fields_named(kind, "seconds owner")
    rows: RowCursor = world.table(kind).cursor()
    while rows.advance():
        timer = rows.part(0)
        left: float = fields.number(timer, TIMER_SECONDS) - seconds
        if left > tolerance and not has_lost(world, fields, timer, TIMER_OWNER):
            fields.set(timer, TIMER_SECONDS, left)
        else:
            yield rows.entity, timer


def due_machines(
    world: Store, kind: type, seconds: float, tolerance: float
) -> Iterator[tuple[int, Any]]:
    """The StateMachines whose state was written, or times out within so many seconds."""
    fields: NumberFields = fields_named(kind, "seconds state entered timeouts")
    rows: RowCursor = world.table(kind).cursor()
    while rows.advance():
        machine = rows.part(0)
        state, entered = fields.get(machine, MACHINE_STATE), fields.get(machine, MACHINE_ENTERED)
        spent: float = fields.number(machine, MACHINE_SECONDS) + seconds
        waits: bool = spent >= 0 and (state is entered or state == entered)
        table = fields.get(machine, MACHINE_TIMEOUTS)
        if waits and type(table) is dict:
            timeouts: dict[str, Any] = table
            timeout = timeouts.get(state)
            if not timeout or spent + tolerance < as_number(timeout[0]):
                fields.set(machine, MACHINE_SECONDS, spent)
                continue
        yield rows.entity, machine


@final
@cclass
class SequenceClock:
    """Finds the Sequences that have more to do than wait for a time, an event or a tween."""

    _world: Store
    _kind: type
    _sequences: NumberFields
    _steps: NumberFields
    _waits: NumberFields
    _wait: Any
    _wait_for: Any
    _until: Any
    _tolerance: float

    def __init__(self, world: Store, kinds: tuple[type, ...], tolerance: float) -> None:
        """The kinds are Sequence, Progress, Wait, WaitFor and Until."""
        self._world, self._tolerance = world, tolerance
        self._kind, progress, self._wait, self._wait_for, self._until = kinds
        self._sequences = fields_named(self._kind, "progress owner skipping")
        self._steps = fields_named(progress, "seconds step begun heard tween inner")
        self._waits = fields_named(self._wait, "seconds")

    def due(self, seconds: float) -> Iterator[tuple[int, Any]]:
        rows: RowCursor = self._world.table(self._kind).cursor()
        while rows.advance():
            sequence = rows.part(0)
            progress = self._sequences.get(sequence, SEQUENCE_PROGRESS)
            if (
                self._sequences.get(sequence, SEQUENCE_SKIPPING)
                or has_lost(self._world, self._sequences, sequence, SEQUENCE_OWNER)
                or not self._only_waits(progress, seconds, 0)
            ):
                yield rows.entity, sequence
            else:
                self._pass_time(progress, seconds)

    @cfunc
    def _only_waits(self, progress: object, seconds: float, depth: int) -> bool:
        steps: NumberFields = self._steps
        if depth > DEEPEST_STEP or not steps.get(progress, STEP_BEGUN):
            return False
        step = steps.get(progress, STEP_ITSELF)
        if type(step) is self._wait:
            spent: float = steps.number(progress, STEP_SPENT) + seconds
            return spent - self._waits.number(step, 0) < -self._tolerance
        if type(step) is self._wait_for and not steps.get(progress, STEP_HEARD):
            return True
        if type(step) is self._until and not steps.get(progress, STEP_HEARD):
            return False
        tween = steps.get(progress, STEP_TWEEN)
        if tween is not None:
            return components_of(self._world, tween) is not None
        inner: list[Any] = steps.get(progress, STEP_INNER)
        for within in inner:
            if not self._only_waits(within, seconds, depth + 1):
                return False
        return len(inner) > 0

    @cfunc
    def _pass_time(self, progress: object, seconds: float) -> None:
        steps: NumberFields = self._steps
        if type(steps.get(progress, STEP_ITSELF)) is self._wait:
            steps.set(progress, STEP_SPENT, steps.number(progress, STEP_SPENT) + seconds)
            return
        inner: list[Any] = steps.get(progress, STEP_INNER)
        for within in inner:
            self._pass_time(within, seconds)
