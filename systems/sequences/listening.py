"""Brings each event to the WaitFors that it fits, without asking the others."""

from collections.abc import Callable, Hashable
from itertools import chain
from typing import Any, TypeAlias

from ecs_hyperview.components.sequence import Progress, WaitFor
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.sequences.running import SequenceRun, under_way

_MISSING = object()

_Waiter: TypeAlias = tuple[SequenceRun, Progress]
_ByValues: TypeAlias = dict[Hashable, dict[int, _Waiter]]
"""By the values that they wait for, and then by the `id` of their Progress."""


class Waiters:
    """The WaitFors under way, by their kind of event, the fields they name, and those values."""

    def __init__(self, world: World, wake: Callable[[int], object]) -> None:
        self._world, self._wake = world, wake
        self._index: dict[type, dict[tuple[str, ...], _ByValues]] = {}
        self._places: dict[int, dict[int, tuple[Progress, _ByValues, Hashable]]] = {}
        """For each Sequence's entity, where its waiters are."""

    def listen(self, run: SequenceRun, progress: Progress) -> None:
        """Has a WaitFor hear its events from now on."""
        step: WaitFor = progress.step
        places = self._places.setdefault(run.entity, {})
        if id(progress) in places:
            return
        if step.kind not in self._index:
            self._world.on(step.kind, self._hear)
        fields = {name: value for name, value in step.fields.items() if _is_hashable(value)}
        group = self._index.setdefault(step.kind, {}).setdefault(tuple(fields), {})
        values = tuple(fields.values())
        group.setdefault(values, {})[id(progress)] = run, progress
        places[id(progress)] = progress, group, values

    def forget(self, entity: int, *, only_heard: bool = False) -> None:
        """Drops the waiters of a Sequence."""
        places = self._places.pop(entity, {})
        for key, (progress, group, values) in places.items():
            if only_heard and not progress.heard:
                self._places.setdefault(entity, {})[key] = places[key]
            else:
                del group[values][key]
                if not group[values]:
                    del group[values]

    def _hear(self, event: object) -> None:
        waiters: list[_Waiter] = []
        for names, group in self._index[type(event)].items():
            values = tuple([getattr(event, name, _MISSING) for name in names])
            buckets = [group.get(values, {})] if _is_hashable(values) else group.values()
            waiters += chain.from_iterable(bucket.values() for bucket in buckets)
        for run, progress in sorted(waiters, key=_order) if len(waiters) > 1 else waiters:
            step: WaitFor = progress.step
            fits = all(getattr(event, k, _MISSING) == v for k, v in step.fields.items())
            if fits and not progress.heard and run.goes_on:
                progress.heard = True
                self._wake(run.entity)
                if step.then is not None:
                    run.call(progress, step.then, event)


def _order(waiter: _Waiter) -> tuple[int, int]:
    """By entity and then as written, which a restore gives again."""
    run, progress = waiter
    steps = enumerate(under_way(run.sequence.progress))
    return run.entity, next((place for place, it in steps if it is progress), 0)


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
