"""What a feature may do with the stack of scenes. `SceneStack` describes the calls it shares."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, Protocol, TypeVar

from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.world import World

_T = TypeVar("_T")


class Stack(Protocol):
    @property
    def top(self) -> World: ...
    @property
    def resource_types(self) -> Collection[type]: ...
    def __iter__(self) -> Iterator[World]: ...
    def use(self, plugin: Plugin | str) -> None: ...
    def add_resource(self, resource: _T) -> _T: ...
    def between_steps(self, action: Callable[[], object]) -> None: ...
    def build(self, builder: Callable[[], _T]) -> _T: ...
    def swap(self, old: Any, new: Any, *, transition: Any = None) -> None: ...


def find_stack(world: World) -> Stack | None:
    """The stack that a world is on, or was last on. A bare World has none."""
    return getattr(world, "stack", None)


def stack_of(world: World) -> Stack:
    if (stack := find_stack(world)) is None:
        raise TypeError("this needs a stack of scenes, so give it a Scene and not a bare World")
    return stack
