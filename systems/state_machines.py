"""Timing the states of state machines, and reporting their changes."""

from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.state_machine import StateEntered, StateMachine
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World


def install(world: World) -> None:
    """State machines time out, and report their changes."""
    world.ensure_system(StateMachineSystem)


class StateMachineSystem(System):
    """Reports a written state, then times the state, and reports the next if that has run out."""

    phase, priority = Phase.SCRIPTS, 30
    defers_errors = True

    def install(self) -> None:
        self._machines = self.world.table(StateMachine)

    def process(self) -> None:
        if not self._machines.entities:
            return
        for entity, machine in self.world.query(StateMachine):
            if machine.state != machine.entered and self.world.alive(entity):
                self._enter(entity, machine)
            machine.seconds += self.world.step_seconds
            timeout = machine.timeouts.get(machine.state)
            stays = machine.state == machine.entered and self.world.alive(entity)
            if timeout and stays and machine.seconds + TIME_TOLERANCE >= timeout[0]:
                machine.state = timeout[1]
                self._enter(entity, machine)

    def _enter(self, entity: int, machine: StateMachine) -> None:
        check(entity, machine)
        previous, machine.entered, machine.seconds = machine.entered, machine.state, 0.0
        self.world.emit(StateEntered(entity, machine.state, previous))
