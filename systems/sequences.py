"""Running sequences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.sequence import (
    Call,
    Progress,
    Repeat,
    Sequence,
    SequenceEnded,
    Step,
    Steps,
    Together,
    Until,
    Wait,
    WaitFor,
    as_step,
)
from ecs_hyperview.components.timer import Tween, TweenEnded
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.systems import tweens

MAX_ROUNDS = 10_000
"""The most rounds of one Repeat in a step. The rest wait for the next."""

_MISSING = object()


def install(world: World) -> None:
    """Sequences run."""
    world.ensure_system(SequenceSystem)


def sequence(world: World, *steps: Steps, owner: int | None = None) -> int:
    """Runs the steps in order, from the next step on. Despawn the result or `owner` to cancel."""
    world.use(install)
    return world.spawn(Sequence(Progress(as_step(steps)), owner=owner))


def skip(world: World, entity: int) -> None:
    """Ends a sequence in the next step, with its calls made and its tweens at their ends."""
    if running := world.find(entity, Sequence):
        running.skipping = True


class SequenceSystem(System):
    """Gives each sequence a step's time, in the order in which they were made."""

    def install(self) -> None:
        world = self.world
        world.use(tweens.install)
        self._sequences = world.table(Sequence)
        self._waiting: dict[type, dict[int, tuple[_Run, Progress]]] = {}
        self._busy = False
        world.on(TweenEnded, self._go_on)
        world.on(Restored, self._listen_again)

    def process(self) -> None:
        if self._sequences.entities:
            for entity, running in self.world.query(Sequence):
                self._advance(entity, running, self.world.step_seconds)
        for kind, waiting in self._waiting.items():
            self._waiting[kind] = {
                key: (run, progress)
                for key, (run, progress) in waiting.items()
                if run.goes_on and not progress.heard
            }

    def _go_on(self, event: TweenEnded) -> None:
        """What follows a tween comes in the step in which that ends."""
        owner = event.tween.owner
        if not self._busy and owner and (running := self.world.find(owner, Sequence)):
            self._advance(owner, running, 0.0)

    def _advance(self, entity: int, running: Sequence, seconds: float) -> None:
        run, self._busy = _Run(self.world, entity, running, self._listen), True
        try:
            done = run.advance(run.sequence.progress, seconds) is not None
        finally:
            self._busy = False
        if not run.goes_on:
            self.world.despawn(run.entity)
        elif done:
            self.world.despawn(run.entity)
            self.world.emit(SequenceEnded(run.entity))

    def _listen(self, run: "_Run", progress: Progress) -> None:
        if progress.step.kind not in self._waiting:
            self.world.on(progress.step.kind, self._hear)
        self._waiting.setdefault(progress.step.kind, {})[id(progress)] = (run, progress)

    def _listen_again(self, _: Restored) -> None:
        for waiting in self._waiting.values():
            waiting.clear()
        for entity, running in self.world.query(Sequence):
            for progress in _under_way(running.progress):
                if isinstance(progress.step, WaitFor) and progress.begun:
                    self._listen(_Run(self.world, entity, running, self._listen), progress)

    def _hear(self, event: object) -> None:
        for run, progress in sorted(
            self._waiting[type(event)].values(), key=lambda it: it[0].entity
        ):
            step: WaitFor = progress.step
            fits = all(getattr(event, k, _MISSING) == v for k, v in step.fields.items())
            if fits and not progress.heard and run.goes_on:
                progress.heard = True
                if step.then is not None:
                    run.call(progress, step.then, event)


@dataclass(slots=True)
class _Run:
    """One sequence as it is advanced."""

    world: World
    entity: int
    sequence: Sequence
    listen: Callable[["_Run", Progress], None]
    """Has a WaitFor hear its events from now on."""

    @property
    def goes_on(self) -> bool:
        owner, there = self.sequence.owner, self.world.find(self.entity, Sequence)
        return there is self.sequence and (owner is None or self.world.alive(owner))

    def advance(self, progress: Progress, seconds: float) -> float | None:
        """Gives a step some time. Returns what is left of that if the step is done, else None."""
        step, skipping = progress.step, self.sequence.skipping
        if not self.goes_on:
            return None
        if isinstance(step, Tween):
            return self._tween(progress, step, seconds)
        is_new, progress.begun = not progress.begun, True
        match step:
            case Wait() if not skipping:
                progress.seconds += seconds
                left = progress.seconds - step.seconds
                return max(left, 0.0) if left >= -TIME_TOLERANCE else None
            case Until() if not skipping:
                answers: list[object] = []
                self.world.call(lambda: answers.append(step.function(*step.args)))
                return seconds if any(answers) else None
            case WaitFor() if not (skipping or progress.heard):
                self.listen(self, progress)
                return None
            case Call() if is_new and (step.on_skip or not skipping):
                self.call(progress, step.function, *step.args)
            case Repeat():
                return self._repeat(progress, step, seconds)
            case Together():
                if is_new:
                    progress.inner = [Progress(inner) for inner in step.steps]
                return self._together(progress, step.first, seconds)
        return self._together(progress, False, seconds)

    def call(self, progress: Progress, function: Callable[..., object], *args: Any) -> None:
        """Calls the game, and queues any steps that it returns."""

        def call() -> None:
            result: Any = function(*args)
            if _are_steps(result):
                progress.inner = [Progress(as_step(result))]

        self.world.call(call)

    def _tween(self, progress: Progress, step: Tween, seconds: float) -> float | None:
        world, skipping = self.world, self.sequence.skipping
        if not progress.begun:
            # A tween takes whole steps, so after part of one it starts with the next.
            if seconds < world.step_seconds - TIME_TOLERANCE and not skipping:
                return None
            progress.begun = True
            if step.target is None or world.alive(step.target):
                world.call(self._start_tween, progress, replace(step, owner=self.entity))
        if progress.tween and skipping:
            tweens.finish(world, progress.tween)
        return None if progress.tween and world.alive(progress.tween) and not skipping else seconds

    def _start_tween(self, progress: Progress, tween: Tween) -> None:
        progress.tween = self.world.spawn(tween)

    def _repeat(self, progress: Progress, step: Repeat, seconds: float) -> float | None:
        size, began_round_with = len(step.steps), None
        for _ in range(MAX_ROUNDS * size + 1):
            left = self._together(progress, False, seconds)
            if left is None or not self.goes_on:
                return None
            seconds = left
            rounds, place = divmod(progress.count, size or 1)
            if not place:
                endless = step.times is None
                if not size or (self.sequence.skipping if endless else rounds >= (step.times or 0)):
                    return seconds
                if endless and began_round_with == seconds:
                    return None  # A round that takes no time runs once a step.
                began_round_with = seconds
            progress.count += 1
            progress.inner = [Progress(step.steps[place])]
        return None

    def _together(self, progress: Progress, first: bool, seconds: float) -> float | None:
        least = seconds
        for inner in list(progress.inner):
            if (left := self.advance(inner, seconds)) is not None:
                progress.inner = [other for other in progress.inner if other is not inner]
                if first:
                    self._cancel(progress)
                    return left
                least = min(least, left)
        return None if progress.inner else least

    def _cancel(self, progress: Progress) -> None:
        for inner in _under_way(progress):
            inner.heard = True
            if inner.tween:
                self.world.despawn(inner.tween)
        progress.inner = []


def _under_way(progress: Progress) -> Iterator[Progress]:
    yield progress
    for inner in progress.inner:
        yield from _under_way(inner)


def _are_steps(result: object) -> bool:
    if isinstance(result, list | tuple):
        return bool(result) and all(map(_are_steps, result))
    return isinstance(result, Step)
