"""Timing the states of state machines, and reporting their changes."""

from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.state_machine import StateEntered, StateMachine
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.batches.waiting import MachineQueue

MAX_TIMEOUTS = 64
"""The most that one machine passes in a step, so that a cycle of very brief states ends."""


@declare(StateMachine, StateEntered)
def install(world: World) -> None:
    """State machines time out, and report their changes."""
    world.ensure_system(StateMachineSystem)


class StateMachineSystem(System):
    """Reports a written state, then times the state, and reports the next if that has run out."""

    phase, priority = Phase.SCRIPTS, 30
    needs = (StateMachine,)
    defers_errors = True

    def install(self) -> None:
        self._queue = MachineQueue(self.world, StateMachine, TIME_TOLERANCE)

    def process(self) -> None:
        step_seconds = self.world.step_seconds
        for entity, machine in self._queue.due():
            if machine.state != machine.entered and self.world.alive(entity):
                self._enter(entity, machine)
            machine.seconds += step_seconds
            for _ in range(MAX_TIMEOUTS):
                timeout = machine.timeouts.get(machine.state)
                stays = machine.state == machine.entered and self.world.alive(entity)
                if not (timeout and stays and machine.seconds + TIME_TOLERANCE >= timeout[0]):
                    break
                # The rest of the step belongs to the next state, or a cycle would drift.
                rest = min(machine.seconds - timeout[0], step_seconds)
                machine.state = timeout[1]
                self._enter(entity, machine, rest if rest > TIME_TOLERANCE else 0.0)

    def _enter(self, entity: int, machine: StateMachine, seconds: float = 0.0) -> None:
        check(entity, machine)
        previous, machine.entered, machine.seconds = machine.entered, machine.state, seconds
        self.world.emit(StateEntered(entity, machine.state, previous))
