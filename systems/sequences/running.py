"""Takes one sequence through its steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.sequence import (
    Call,
    Progress,
    Repeat,
    Sequence,
    Step,
    Together,
    Until,
    Wait,
    WaitFor,
    as_step,
)
from ecs_hyperview.components.timer import Tween
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import tweens

MAX_ROUNDS = 10_000
"""The most rounds in a step of one Repeat, or one chain of Calls. The rest wait for the next."""
ENDLESS_CHAIN = 1_000
"""The length at which a skip takes a chain of Calls to be endless."""
MAX_SKIPPED_STEPS = 100_000
"""The most steps that a skip plays through in one. It goes on in the next."""


@dataclass(slots=True)
class SequenceRun:
    """One sequence as it is advanced."""

    world: World
    entity: int
    sequence: Sequence
    listen: Callable[["SequenceRun", Progress], None]
    """Has a WaitFor hear its events from now on."""
    _released: dict[int, Progress] = field(default_factory=dict)
    """By their ids, the open-ended steps that a skip has told to end."""
    _handed_back: float | None = None
    """The time that was left when a step handed what it returned to its `caller`."""

    @property
    def goes_on(self) -> bool:
        owner, there = self.sequence.owner, self.world.find(self.entity, Sequence)
        return there is self.sequence and (owner is None or self.world.alive(owner))

    def fast_forward(self) -> bool:
        """Plays the sequence and the tweens that it starts, alone. Returns whether it is done."""
        world, root, first_new = self.world, self.sequence.progress, self.world.next_entity
        for _ in range(MAX_SKIPPED_STEPS):
            if self.advance(root, world.step_seconds) is not None:
                return True
            own = {e for e, t in world.query(Tween) if t.owner == self.entity or e >= first_new}
            for ended in tweens.play(world, own):
                if ended.owner == self.entity and self.advance(root, 0.0) is not None:
                    return True
            if not self.goes_on:
                break
            if all(map(self._is_open_ended, pending := list(self._pending(root)))):
                waits = [it for it in pending if isinstance(it.step, Until | WaitFor)]
                self._release(next((it for it in waits if not it.inner), pending[0]))
            elif not own:
                _pass_idle_time(root, world.step_seconds)
        return False

    def advance(
        self, progress: Progress, seconds: float, caller: Progress | None = None
    ) -> float | None:
        """Gives a step some time. Returns what is left of that if the step is done, else None.

        `caller` is the Call or WaitFor, if any, of whose returned steps only this one remains.
        """
        step, skipping = progress.step, self.sequence.skipping
        if not self.goes_on:
            return None
        if isinstance(step, Tween):
            return self._tween(progress, step, seconds)
        is_new, progress.begun = not progress.begun, True
        match step:
            case Wait():
                progress.seconds += seconds
                left = progress.seconds - step.seconds
                return max(left, 0.0) if left >= -TIME_TOLERANCE else None
            case Until() if not progress.heard:
                answers: list[object] = []
                # What it asks about may come of a Call that the skip left out.
                if not skipping or any(len(p.inner) > 1 for p in under_way(self.sequence.progress)):
                    self._call_game(step.function, step.args, answers.append)
                return seconds if any(answers) else None
            case WaitFor() if not progress.heard:
                self.listen(self, progress)
                return None
            case Call() if is_new and (step.on_skip or not skipping):
                self.call(progress, step.function, *step.args)
            case Repeat():
                return self._repeat(progress, step, seconds, caller)
            case Together():
                if is_new:
                    progress.inner = [Progress(inner) for inner in step.steps]
                return self._together(progress, step.first, seconds, caller)
        return self._follow(progress, seconds, caller) if progress.inner else seconds

    def call(self, progress: Progress, function: Callable[..., object], *args: Any) -> None:
        """Calls the game, and queues any steps that it returns."""

        def queue(result: Any) -> None:
            if _are_steps(result):
                progress.inner = [Progress(as_step(result))]

        self._call_game(function, args, queue)

    def _call_game(
        self, function: Callable[..., object], args: Any, take: Callable[[Any], object]
    ) -> None:
        def call() -> None:
            take(function(*args))

        call.handler = function  # type: ignore[attr-defined]  # The profiler charges that.
        self.world.call(call)

    def _follow(self, progress: Progress, seconds: float, caller: Progress | None) -> float | None:
        """Runs returned steps. Those of a tail call replace its caller's, so no chain nests."""
        if caller is not None:
            caller.inner, self._handed_back = progress.inner, seconds
            return None
        for _ in range(MAX_ROUNDS):
            left = self._together(progress, False, seconds, progress)
            if self._handed_back is None:
                return left
            seconds, self._handed_back = self._handed_back, None
            progress.count += 1
            if id(progress) in self._released:
                self._cancel(progress)
                return seconds
        return None

    def _tween(self, progress: Progress, step: Tween, seconds: float) -> float | None:
        world = self.world
        if not progress.begun:
            # A tween takes whole steps, so after part of one it starts with the next.
            if seconds < world.step_seconds - TIME_TOLERANCE:
                return None
            progress.begun = True
            if step.target is None or world.alive(step.target):
                world.call(self._start_tween, progress, replace(step, owner=self.entity))
        return None if progress.tween and world.alive(progress.tween) else seconds

    def _start_tween(self, progress: Progress, tween: Tween) -> None:
        progress.tween = self.world.spawn(tween)

    def _repeat(
        self, progress: Progress, step: Repeat, seconds: float, caller: Progress | None
    ) -> float | None:
        size, began_round_with = len(step.steps), None
        for _ in range(MAX_ROUNDS * size + 1):
            is_last = step.times is not None and progress.count == step.times * size
            left = self._together(progress, False, seconds, caller if is_last else None)
            if left is None or not self.goes_on:
                return None
            seconds = left
            rounds, place = divmod(progress.count, size or 1)
            if not place:
                endless = step.times is None
                over = id(progress) in self._released if endless else rounds >= (step.times or 0)
                if over or not size:
                    return seconds
                if endless and began_round_with == seconds:
                    return None  # A round that takes no time runs once a step.
                began_round_with = seconds
            progress.count += 1
            progress.inner = [Progress(step.steps[place])]
        return None

    def _together(
        self, progress: Progress, first: bool, seconds: float, caller: Progress | None
    ) -> float | None:
        least = seconds
        for inner in list(progress.inner):
            alone = len(progress.inner) == 1 and least == seconds
            if (left := self.advance(inner, seconds, caller if alone else None)) is not None:
                progress.inner = [other for other in progress.inner if other is not inner]
                if first:
                    self._cancel(progress)
                    return left
                least = min(least, left)
        return None if progress.inner else least

    def _cancel(self, progress: Progress) -> None:
        for inner in under_way(progress):
            inner.heard = True
            if inner.tween:
                self.world.despawn(inner.tween)
        progress.inner = []

    def _pending(self, progress: Progress) -> Iterator[Progress]:
        """The innermost steps under way. A loop that has no end counts as one."""
        if not progress.inner or self._is_open_ended(progress):
            yield progress
        else:
            for inner in progress.inner:
                yield from self._pending(inner)

    def _is_open_ended(self, progress: Progress) -> bool:
        """Whether time alone will not end this step."""
        match progress.step:
            case _ if id(progress) in self._released or not progress.begun:
                return False
            case Repeat(times=times):
                return times is None
            case Tween(times=times):
                return times is None and self.world.alive(progress.tween or 0)
            case Until() | WaitFor() if not progress.heard:
                return True
        return progress.count >= ENDLESS_CHAIN

    def _release(self, progress: Progress) -> None:
        """Drops a wait, or lets a loop end with its present round."""
        self._released[id(progress)], progress.heard = progress, True
        if progress.tween:
            tweens.finish(self.world, progress.tween)


def _pass_idle_time(root: Progress, step_seconds: float) -> None:
    """If only Waits are counting, passes at once the steps in which none of them can end."""
    steps = [it for it in under_way(root) if not it.inner]
    steps = [it for it in steps if it.heard or not isinstance(it.step, WaitFor)]
    if steps and all(isinstance(it.step, Wait) for it in steps):
        idle = min(it.step.seconds - it.seconds for it in steps) // step_seconds - 1
        for wait in steps:
            wait.seconds += max(idle, 0) * step_seconds


def under_way(progress: Progress) -> Iterator[Progress]:
    yield progress
    for inner in progress.inner:
        yield from under_way(inner)


def _are_steps(result: object) -> bool:
    if isinstance(result, list | tuple):
        return bool(result) and all(map(_are_steps, result))
    return isinstance(result, Step)
