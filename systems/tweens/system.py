"""Easing fields toward new values."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import check, is_whole
from ecs_hyperview.components.timer import Ease, Tween, TweenEnded, is_blendable
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.systems.bodies import Movement
from ecs_hyperview.systems.tweens.easing import EASINGS
from ecs_hyperview.systems.tweens.fields import (
    check_fields,
    effects_of,
    field_of,
    named,
    part_of,
    write_fields,
)

_Tweened = float | tuple[float, ...] | str
_Rows = list[tuple[int, Tween]]


@declare(is_blendable, Ease, Tween, TweenEnded)
def install(world: World) -> None:
    """Tweens ease fields."""
    world.ensure_system(TweenSystem)


class TweenSystem(System):
    """Advances each tween. One that starts takes its fields over from any that are running."""

    phase, priority = Phase.SCRIPTS, 10
    needs = (Tween,)
    defers_errors = True

    def install(self) -> None:
        self._tweens = self.world.table(Tween)
        self.world.on_add(Tween, self._admit, existing=True)

    def process(self) -> None:
        if self._tweens.entities:
            for _ in play(self.world, self.world.query(Tween)):
                pass

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, tween in entities.query(Tween):
            if tween.target is None:
                part = part_of(self.world, tween)
            else:
                part = named(entities.get(tween.target, {}).values(), tween.of)
            if part is not None:
                check_fields(entity, tween, part)

    def _admit(self, entity: int, tween: Tween) -> None:
        part = part_of(self.world, tween)
        if part is None:
            holder = "the world" if tween.target is None else f"entity {tween.target}"
            raise KeyError(f"{holder} has no {tween.of} to tween")
        check_fields(entity, tween, part)


def play(world: World, rows: Iterable[tuple[int, Tween]]) -> Iterator[Tween]:
    """Takes these tweens one step further, and yields each as it ends."""
    for entity, tween in _start_due(world, rows):
        part = part_of(world, tween)
        if part is None or not tween.end or _is_orphan(world, tween):
            world.despawn(entity)
        elif world.alive(entity):
            if type(part) is Gob and ("angle" in tween.end or "degrees" in tween.end):
                _sweep_turn(world, tween.target or 0)
            if _advance(tween, part, world.step_seconds):
                _end(world, entity, tween)
                yield tween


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
    target, resource = _aim(world, entity)
    if start is not None and not isinstance(start, Mapping):
        raise TypeError(
            f"a tween's start is {start!r}; it must be a dict, such as {{'x': 0}}. "
            "For a field that is called start, spawn an hv.Tween"
        )
    return world.spawn(
        Tween(
            target,
            begin=dict(start) if start else None,
            end=end,
            seconds=seconds,
            of=resource or of.__name__,
            ease=ease,
            delay_seconds=delay_seconds,
            times=times,
            yoyo=yoyo,
            then=then,
        )
    )


def cancel_tweens(world: World, target: object, *fields: str) -> None:
    """Stops the tweens of an entity or a resource where they are: of these fields, or of all."""
    entity, kind = _aim(world, target)
    for number, tween in world.query(Tween):
        if tween.target == entity and kind in (None, tween.of):
            for name in fields:
                _give_up(tween, field_of(tween, name))
            if not (fields and tween.end):
                world.despawn(number)


def finish(world: World, entity: int) -> None:
    """Takes a tween to its end at once. One that plays for ever ends its present play."""
    tween = world.find(entity, Tween)
    if tween is None or (part := part_of(world, tween)) is None:
        return
    if tween.start is None:
        _start(world, [(entity, tween)])
    write_fields(tween, part, 0 if tween.yoyo else 1)
    _end(world, entity, tween)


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


def _sweep_turn(world: World, target: int) -> None:
    """With no Physics to measure it, a sensor's turn would be taken for a jump."""
    movement = world.find_resource(Movement)
    if movement and world.has(target, Outline) and not world.has(target, Physics):
        movement.moved(target, 0, 0)


def _is_orphan(world: World, tween: Tween) -> bool:
    return not all(it is None or world.alive(it) for it in (tween.target, tween.owner))


def _start_due(world: World, rows: Iterable[tuple[int, Tween]]) -> _Rows:
    """Starts the tweens whose delay is over, and returns all that have started."""
    running, starting = [], []
    for entity, tween in rows:
        if _is_orphan(world, tween):
            world.despawn(entity)
        elif tween.start is not None:
            running.append((entity, tween))
        elif tween.delay_seconds > TIME_TOLERANCE:
            tween.delay_seconds = max(tween.delay_seconds - world.step_seconds, 0.0)
        else:
            starting.append((entity, tween))
    if starting:
        _start(world, starting)
    return sorted(running + starting, key=lambda row: row[0])


def _start(world: World, starting: _Rows) -> None:
    holders = {field_of(t, name): t for _, t in world.query(Tween) if t.start for name in t.end}
    for entity, tween in starting:
        check(entity, tween)
        if (part := part_of(world, tween)) is None:
            continue
        check_fields(entity, tween, part)
        tween.start = {name: getattr(part, name) for name in tween.end} | (tween.begin or {})
        for field in [field_of(tween, name) for name in tween.end]:
            if (older := holders.get(field, tween)) is not tween:
                _give_up(older, field)
            holders[field] = tween


def _give_up(tween: Tween, field: tuple[int | None, str, str]) -> None:
    tween.end = {name: end for name, end in tween.end.items() if field_of(tween, name) != field}
    tween.begin = tween.begin and {k: v for k, v in tween.begin.items() if k in tween.end}


def _advance(tween: Tween, part: object, step_seconds: float) -> bool:
    """Writes the fields for one step further on, and says whether the tween is done."""
    tween.elapsed_seconds += step_seconds
    length = max(tween.seconds, TIME_TOLERANCE)
    legs = 2 if tween.yoyo else 1
    done = tween.times is not None and (
        tween.elapsed_seconds + TIME_TOLERANCE >= length * legs * tween.times
    )
    time = legs if done else tween.elapsed_seconds / length % legs
    time = min(time, 2 - time)
    write_fields(tween, part, time if time in (0, 1) else EASINGS[tween.ease.value](time))
    return done


def _end(world: World, entity: int, tween: Tween) -> None:
    world.despawn(entity)
    if tween.then is not None:
        world.call(tween.then)
    world.emit(TweenEnded(entity, tween))
