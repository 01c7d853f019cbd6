"""Easing fields toward new values."""

from collections.abc import Callable, Iterator, Mapping

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import is_whole
from ecs_hyperview.components.timer import Ease, Tween, TweenEnded, is_blendable
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.kernel.fields.schema import Constructor
from ecs_hyperview.kernel.fields.shortcuts import UsualCase
from ecs_hyperview.systems.tweens.fields import (
    check_fields,
    check_values,
    effects_of,
    named,
    part_of,
)
from ecs_hyperview.systems.tweens.playing import Tweens

_Tweened = float | tuple[float, ...] | str
_new_tween = Constructor(Tween, "target end seconds of ease delay_seconds times yoyo then begin")


@declare(is_blendable, Ease, Tween, TweenEnded)
def install(world: World) -> None:
    """Tweens ease fields."""
    world.ensure_system(TweenSystem)
    world.ensure_system(TweenedWallSystem)


class TweenSystem(System):
    """Advances each tween. One that starts takes its fields over from any that are running."""

    phase, priority = Phase.SCRIPTS, 10
    needs = (Tween,)
    defers_errors = True

    def install(self) -> None:
        world = self.world
        self._tweens = tweens = world.add_resource(Tweens(world))
        world.on_add(Tween, UsualCase(tweens.admit, tweens.tweener.is_plain), existing=True)
        world.on_unuse(lambda: world.remove_resource(Tweens))

    def process(self) -> None:
        self._tweens.step()

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, tween in entities.query(Tween):
            check_values(entity, tween)
            if tween.target is None:
                part = part_of(self.world, tween)
            else:
                part = named(entities.get(tween.target, {}).values(), tween.of)
            if part is not None:
                check_fields(entity, tween, part)


class TweenedWallSystem(System):
    """Takes back the velocity that tweens lent to walls, once everything has moved."""

    phase, priority = Phase.PHYSICS, 0
    needs = (Tween,)
    defers_errors = True

    def process(self) -> None:
        if tweens := self.world.find_resource(Tweens):
            tweens.walls.release()


def play(world: World, entities: set[int]) -> Iterator[Tween]:
    """Takes these tweens one step further, and yields each as it ends."""
    return world.resource(Tweens).play(entities)


def tween(
    world: World,
    entity: object,
    seconds: float,
    *,
    of: type = Gob,
    ease: Ease = Ease.LINEAR,
    delay_seconds: float = 0.0,
    times: int | None = 1,
    yoyo: bool = False,
    then: Callable[[], object] | None = None,
    start: Mapping[str, _Tweened] | None = None,
    **end: _Tweened,
) -> int:
    """Eases fields of an entity's component, or of a resource. Despawn the result to cancel.

    `start` gives the values at which some of the fields begin.
    """
    world.use(install)
    target, resource = (entity, None) if type(entity) is int else _aim(world, entity)
    if start is not None and type(start) is not dict and not isinstance(start, Mapping):
        raise TypeError(
            f"a tween's start is {start!r}; it must be a dict, such as {{'x': 0}}. "
            "For a field that is called start, spawn an hv.Tween"
        )
    name, begin = resource or of.__name__, dict(start) if start else None
    return world.spawn(
        _new_tween(target, end, seconds, name, ease, delay_seconds, times, yoyo, then, begin)
    )


def cancel_tweens(world: World, target: object, *fields: str) -> None:
    """Stops the tweens of an entity or a resource where they are: of these fields, or of all."""
    entity, kind = (target, None) if type(target) is int else _aim(world, target)
    if tweens := world.find_resource(Tweens):
        tweens.tweener.cancel(entity, kind, fields)


def finish(world: World, entity: int) -> None:
    """Takes a tween to its end at once. One that plays for ever ends its present play."""
    if tween := world.find(entity, Tween):
        world.resource(Tweens).finish(entity, tween)


def _aim(world: World, target: object) -> tuple[int | None, str | None]:
    """An entity and None, or None and the name of a resource or of one of the camera's effects."""
    if is_whole(target):
        return int(target), None  # type: ignore[call-overload]
    for name, effect in effects_of(world).items():
        if effect is target:
            return None, name
    if world.find_resource(type(target)) is not target or target is None:
        raise TypeError(
            "a tween changes an entity or a resource of the world, or an effect in "
            f"camera.effects, not {target!r}; for a component, give its entity and `of`"
        )
    return None, type(target).__name__
