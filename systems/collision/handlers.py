"""Handlers for the contacts between two kinds of entity."""

from collections.abc import Callable
from typing import Any, overload

from ecs_hyperview.components.contact import Collided
from ecs_hyperview.components.rules import NOT_NEGATIVE
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.dispatch import PairFilter
from ecs_hyperview.kernel.physics.contacts.pairs import ContactPairs

Handler = Callable[[Collided], object]


class _PairHandler(PairFilter):
    """Passes on each Collided between an `a` and a `b`, turned to that order."""

    def __init__(self, a: type, b: type, handler: Handler) -> None:
        def turned(hit: Collided) -> None:
            x, y = hit.normal
            handler(Collided(hit.b, hit.a, hit.point, (0.0 - x, 0.0 - y), hit.speed))

        self.first, self.second, self.handler, self.reversed = a, b, handler, turned

    def __eq__(self, other: object) -> bool:
        """Equal to its handler, so that `world.off` takes that."""
        return other is self or (not isinstance(other, _PairHandler) and other == self.handler)

    __hash__ = object.__hash__


class Repeats:
    """The handlers that are called again while a contact lasts. A resource, if there are any."""

    __rollback__ = ("handlers",)

    def __init__(self, world: World) -> None:
        self._world = world
        self.handlers: list[tuple[Any, float]] = []
        """Each with its period in steps."""

    def call_due(self, contact_pairs: ContactPairs) -> None:
        world = self._world
        self.handlers = [pair for pair in self.handlers if world.listens(Collided, pair[0])]
        for relay, period in self.handlers.copy():
            places = contact_pairs.due(period)
            for a, b, x, y, nx, ny, speed in contact_pairs.table[places].tolist() if places else ():
                if world.listens(Collided, relay):
                    world.call(relay, Collided(int(a), int(b), (x, y), (nx, ny), speed))


@overload
def on_collision(
    world: World, a: type, b: type, *, every: float | None = None
) -> Callable[[Handler], Handler]: ...
@overload
def on_collision(
    world: World, a: type, b: type, handler: Handler, *, every: float | None = None
) -> Handler: ...
def on_collision(
    world: World, a: type, b: type, handler: Any = None, *, every: float | None = None
) -> Any:
    """Calls a handler when an entity that has `a` begins to touch one that has `b`, and again
    each `every` seconds while it does. Works as a decorator."""
    if handler is None:
        return lambda function: on_collision(world, a, b, function, every=every)
    if not (isinstance(a, type) and isinstance(b, type) and callable(handler)):
        raise TypeError("on_collision takes two component types, and then a function")
    if every is not None and not NOT_NEGATIVE.allows(every):
        raise ValueError(f"every is {every!r}; it must be a number of seconds, 0 or more")
    relay: Any = _PairHandler(a, b, handler)
    world.on(Collided, relay)
    if every is not None:
        repeats = world.find_resource(Repeats) or world.add_resource(Repeats(world))
        repeats.handlers.append((relay, max(every / world.step_seconds, 1.0)))
    return handler
