"""What Lifetimes, Timers, StateMachines and Sequences wait for."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.counting import ReadBarrier
from ecs_hyperview.kernel.fields.queue import NO_LIMIT, DueQueue
from ecs_hyperview.kernel.fields.slots import address
from ecs_hyperview.kernel.fields.values import as_number

MACHINE_STATE, MACHINE_ENTERED, MACHINE_TIMEOUTS = range(3)
SEQUENCE_PROGRESS, SEQUENCE_OWNER, SEQUENCE_SKIPPING = range(3)
STEP_ITSELF, STEP_BEGUN, STEP_HEARD, STEP_TWEEN, STEP_INNER = range(5)
DEEPEST_STEP = 100
"""A sequence that is nested more deeply is due in every step."""


@final
@cclass
class CountdownQueue(DueQueue):
    """A component is due when its `seconds` run out, or it has lost any `owner` that it has."""

    _owners: NumberFields

    def __init__(self, world: Any, kind: type, tolerance: float) -> None:
        owner = "owner" if hasattr(kind, "owner") else ""
        DueQueue.__init__(self, world, kind, owner, tolerance)
        self._owners = fields_named(kind, owner)

    @cfunc
    def plan(self, part: object) -> bool:
        if self._owners.count and not self.outlived_by(self._owners.get(part, 0)):
            return False
        return self.count(self.counted, part, -self.seconds, self.tolerance)


@final
@cclass
class MachineQueue(DueQueue):
    """A StateMachine is due when its state has been written, or times out."""

    _machines: NumberFields

    def __init__(self, world: Any, kind: type, tolerance: float) -> None:
        DueQueue.__init__(self, world, kind, "state entered timeouts", tolerance)
        self._machines = fields_named(kind, "state entered timeouts")

    @cfunc
    def plan(self, part: object) -> bool:
        state = self._machines.get(part, MACHINE_STATE)
        timeouts = self._machines.get(part, MACHINE_TIMEOUTS)
        if state != self._machines.get(part, MACHINE_ENTERED) or not isinstance(timeouts, dict):
            return False
        timeout = timeouts.get(state)
        limit: float = as_number(timeout[0]) - self.tolerance if timeout else NO_LIMIT
        return self.count(self.counted, part, self.seconds, limit)


@final
@cclass
class SequenceQueue(DueQueue):
    """A Sequence is due unless all its steps under way wait for a time, an event or a tween."""

    _sequences: NumberFields
    _steps: NumberFields
    _spent: ReadBarrier
    _length: ReadBarrier
    _wait: Any
    _wait_for: Any
    _until: Any

    def __init__(self, world: Any, kinds: tuple[Any, ...], tolerance: float) -> None:
        """The kinds are Sequence, Progress, Wait, WaitFor and Until."""
        kind, progress, self._wait, self._wait_for, self._until = kinds
        DueQueue.__init__(self, world, kind, "progress owner skipping", tolerance)
        self._sequences = fields_named(kind, "progress owner skipping")
        self._steps = fields_named(progress, "step begun heard tween inner")
        self._spent, self._length = progress.seconds, self._wait.seconds
        self._length.tell(self.clock)

    @cfunc
    def plan(self, part: object) -> bool:
        return (
            not self._sequences.get(part, SEQUENCE_SKIPPING)
            and self.outlived_by(self._sequences.get(part, SEQUENCE_OWNER))
            and self._waits(self._sequences.get(part, SEQUENCE_PROGRESS), 0)
        )

    @cfunc
    def _waits(self, progress: object, depth: int) -> bool:
        steps: NumberFields = self._steps
        if depth > DEEPEST_STEP or not steps.get(progress, STEP_BEGUN):
            return False
        step = steps.get(progress, STEP_ITSELF)
        if type(step) is self._wait:
            self.await_key(-address(step))
            length: float = as_number(self._length.read(step))
            return self.count(self._spent, progress, self.seconds, length - self.tolerance)
        if type(step) is self._wait_for and not steps.get(progress, STEP_HEARD):
            return True
        if type(step) is self._until and not steps.get(progress, STEP_HEARD):
            return False
        tween = steps.get(progress, STEP_TWEEN)
        if tween is not None:
            return self.outlived_by(tween)
        inner: list[Any] = steps.get(progress, STEP_INNER)
        for within in inner:
            if not self._waits(within, depth + 1):
                return False
        return len(inner) > 0
