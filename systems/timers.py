"""Calling back later."""

from collections.abc import Callable
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from types import FunctionType
from typing import Any, TypeVar, TypeVarTuple, overload

from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.timer import Timer
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System, name_of, require_plain_function
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.batches.waiting import CountdownQueue
from ecs_hyperview.kernel.fields.schema import Constructor
from ecs_hyperview.kernel.fields.shortcuts import UsualCase

__all__ = ["TimerSystem", "after", "every", "install"]

_Args = TypeVarTuple("_Args")
_F = TypeVar("_F", bound=Callable[..., object])

MAX_CALLS = 10_000
"""The most calls in one step for a timer whose period is shorter than a step."""
_SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR
_new_timer = Constructor(Timer, "seconds callback args owner times period_seconds")


@declare(Timer)
def install(world: World) -> None:
    """Timers call back."""
    world.ensure_system(TimerSystem)


class TimerSystem(System):
    """Counts timers down, and calls those that are due in the order in which they were made."""

    phase, priority = Phase.SCRIPTS, 40
    needs = (Timer,)
    defers_errors = True

    def install(self) -> None:
        self.world.on_add(Timer, UsualCase(_require_plain_callback, _has_plain_callback))
        self._queue = CountdownQueue(self.world, Timer, TIME_TOLERANCE)

    def process(self) -> None:
        world = self.world
        for entity, timer in self._queue.due():
            check(entity, timer)
            left = timer.seconds - world.step_seconds
            timer.seconds = max(left, 0.0)
            for _ in range(MAX_CALLS):
                if timer.owner is not None and not world.alive(timer.owner):
                    world.despawn(entity)
                if left > TIME_TOLERANCE or not world.alive(entity):
                    break
                # Wound up before the call, which may raise, or save the scene.
                if timer.period_seconds is None or timer.times == 1:
                    world.despawn(entity)
                else:
                    left += timer.period_seconds
                    timer.seconds, timer.times = max(left, 0.0), timer.times and timer.times - 1
                world.call(timer.callback, *timer.args)


def _has_plain_callback(_: int, timer: Timer) -> bool:
    function = getattr(timer.callback, "__func__", timer.callback)
    return type(function) is FunctionType and not function.__code__.co_flags & _SUSPENDS


def _require_plain_callback(entity: int, timer: Timer) -> None:
    require_plain_function(name_of(timer.callback), timer.callback)


@overload
def after(world: World, seconds: float, *, owner: int | None = None) -> Callable[[_F], _F]: ...
@overload
def after(
    world: World,
    seconds: float,
    callback: Callable[[*_Args], object],
    *args: *_Args,
    owner: int | None = None,
) -> int: ...
def after(
    world: World, seconds: float, callback: Any = None, *args: *_Args, owner: int | None = None
) -> Any:
    """Calls `callback(*args)` once, later. To cancel, despawn the result or `owner`."""
    return _start(world, seconds, callback, args, owner)


@overload
def every(
    world: World, seconds: float, *, owner: int | None = None, times: int | None = None
) -> Callable[[_F], _F]: ...
@overload
def every(
    world: World,
    seconds: float,
    callback: Callable[[*_Args], object],
    *args: *_Args,
    owner: int | None = None,
    times: int | None = None,
) -> int: ...
def every(  # type: ignore[misc]
    world: World,
    seconds: float,
    callback: Any = None,
    *args: *_Args,
    owner: int | None = None,
    times: int | None = None,
) -> Any:
    """Like `after`, but calls again each time that `seconds` have passed."""
    return _start(world, seconds, callback, args, owner, times, seconds)


def _start(
    world: World,
    seconds: float,
    callback: Callable[..., object] | None,
    args: tuple[Any, ...],
    owner: int | None,
    times: int | None = None,
    period: float | None = None,
) -> Any:
    """Spawns a Timer and returns its entity. Without a callback, returns a decorator that does."""
    world.use(install)
    if callback is not None:
        return world.spawn(_new_timer(seconds, callback, args, owner, times, period))

    def decorate(function: Callable[..., object]) -> Callable[..., object]:
        _start(world, seconds, function, args, owner, times, period)
        return function

    return decorate
