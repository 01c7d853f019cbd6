"""Running sequences."""

from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.sequence import (
    Call,
    Progress,
    Repeat,
    Sequence,
    SequenceEnded,
    Steps,
    Together,
    Until,
    Wait,
    WaitFor,
    as_step,
)
from ecs_hyperview.components.timer import TweenEnded
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.kernel.fields.batches.waiting import SequenceQueue
from ecs_hyperview.systems import tweens
from ecs_hyperview.systems.sequences.listening import Waiters
from ecs_hyperview.systems.sequences.running import SequenceRun, under_way


@declare(Call, Progress, Repeat, Sequence, SequenceEnded, Together, Until, Wait, WaitFor)
def install(world: World) -> None:
    """Sequences run."""
    world.ensure_system(SequenceSystem)


def sequence(world: World, *steps: Steps, owner: int | None = None) -> int:
    """Runs the steps in order, from the next step on. Despawn the result or `owner` to cancel."""
    world.use(install)
    return world.spawn(Sequence(Progress(as_step(steps)), owner=owner))


def skip(world: World, entity: int) -> None:
    """Ends a sequence in the next step, and leaves the scene as watching it would have."""
    if running := world.find(entity, Sequence):
        running.skipping = True


class SequenceSystem(System):
    """Gives each sequence a step's time, in the order in which they were made."""

    phase, priority = Phase.SCRIPTS, 20
    needs = (Sequence,)
    defers_errors = True

    def install(self) -> None:
        world = self.world
        world.use(tweens.install)
        kinds = Sequence, Progress, Wait, WaitFor, Until
        self._queue = SequenceQueue(world, kinds, TIME_TOLERANCE)
        self._changes = world.changes(Sequence, "progress")
        self._waiters = Waiters(world, self._queue.wake)
        self._busy = False
        world.on(TweenEnded, self._go_on)
        world.on(Restored, self._listen_again)

    def process(self) -> None:
        for entity in self._changes.take():
            self._listen(entity)
        for entity, running in self._queue.due():
            self._advance(entity, running, self.world.step_seconds)

    def _go_on(self, event: TweenEnded) -> None:
        """What follows a tween comes in the step in which that ends."""
        owner = event.tween.owner
        if not self._busy and owner and (running := self.world.find(owner, Sequence)):
            self._advance(owner, running, 0.0)

    def _advance(self, entity: int, running: Sequence, seconds: float) -> None:
        run, self._busy = SequenceRun(self.world, entity, running, self._waiters.listen), True
        try:
            if running.skipping and seconds:
                done = run.fast_forward()
            else:
                done = run.advance(running.progress, seconds) is not None
        finally:
            self._busy = False
            self._queue.wake(entity)
            self._waiters.forget(entity, only_heard=True)
        if not run.goes_on:
            self.world.despawn(run.entity)
        elif done:
            self.world.despawn(run.entity)
            self.world.emit(SequenceEnded(run.entity))

    def _listen(self, entity: int) -> None:
        """Takes a Sequence's WaitFors as they now are."""
        self._waiters.forget(entity)
        if running := self.world.find(entity, Sequence):
            for progress in under_way(running.progress):
                if type(progress.step) is WaitFor and progress.begun and not progress.heard:
                    run = SequenceRun(self.world, entity, running, self._waiters.listen)
                    self._waiters.listen(run, progress)

    def _listen_again(self, _: Restored) -> None:
        for entity, _running in self.world.query(Sequence):
            self._queue.wake(entity)
            self._listen(entity)
