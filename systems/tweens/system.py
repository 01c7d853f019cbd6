"""Easing fields toward new values."""

from collections.abc import Mapping
from typing import Any

from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.rules import CHECKED, Rule, bad_value, check
from ecs_hyperview.components.timer import Tween, is_blendable
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.systems.tweens.easing import EASINGS

_NUMBERS = Rule(is_blendable, "a number")


def install(world: World) -> None:
    """Tweens ease fields."""
    world.ensure_system(TweenSystem)


class TweenSystem(System):
    """Advances each tween. One that starts takes its fields over from any that are running."""

    def install(self) -> None:
        self.world.on_add(Tween, self._admit, existing=True)

    def process(self) -> None:
        world = self.world
        running = self._start_due()
        for entity, tween in running:
            part = _part(world.components(tween.target), tween.of)
            if part is None or not tween.end:
                world.despawn(entity)
            elif world.alive(entity) and _advance(tween, part, world.step_seconds):
                world.despawn(entity)
                if tween.then is not None:
                    world.call(tween.then)

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, tween in entities.query(Tween):
            if (part := _part(entities.get(tween.target, {}), tween.of)) is not None:
                _check_fields(entity, tween, part)

    def _admit(self, entity: int, tween: Tween) -> None:
        part = _part(self.world.components(tween.target), tween.of)
        if part is None:
            raise KeyError(f"entity {tween.target} has no {tween.of} to tween")
        _check_fields(entity, tween, part)

    def _start_due(self) -> list[tuple[int, Tween]]:
        """Starts the tweens whose delay is over, and returns all that have started."""
        world = self.world
        running, starting = [], []
        for entity, tween in world.query(Tween):
            if not world.alive(tween.target):
                world.despawn(entity)
            elif tween.start is not None:
                running.append((entity, tween))
            elif tween.delay_seconds > TIME_TOLERANCE:
                tween.delay_seconds = max(tween.delay_seconds - world.step_seconds, 0.0)
            else:
                starting.append((entity, tween))
        if starting:
            holders = {_field(t, name): t for _, t in running for name in t.end}
            for entity, tween in starting:
                check(entity, tween)
                if (part := _part(world.components(tween.target), tween.of)) is None:
                    continue
                _check_fields(entity, tween, part)
                tween.start = {name: getattr(part, name) for name in tween.end}
                for name in tween.end:
                    field = _field(tween, name)
                    if (older := holders.get(field, tween)) is not tween:
                        older.end = {
                            k: v for k, v in older.end.items() if _field(older, k) != field
                        }
                    holders[field] = tween
        return sorted(running + starting, key=lambda row: row[0])


def _field(tween: Tween, name: str) -> tuple[int, str, str]:
    """What a tween writes by this name. A Gob's `degrees` is its `angle`."""
    return tween.target, tween.of, "angle" if (tween.of, name) == ("Gob", "degrees") else name


def _part(parts: Mapping[type, Any], name: str) -> Any:
    return next((part for kind, part in parts.items() if kind.__name__ == name), None)


def _check_fields(entity: int, tween: Tween, part: object) -> None:
    for name, end in tween.end.items():
        label = f"entity {tween.target}: {tween.of}.{name}"
        now = getattr(part, name, None)
        if name.startswith("_") or not _NUMBERS.allows(now):
            found = repr(now) if hasattr(part, name) else "not a field"
            raise ValueError(f"{label} is {found}; only numbers and tuples of them can be tweened")
        rule = CHECKED.get(type(part), {}).get(name)
        if _count(end) != _count(now) or (rule and not rule.allows(end)):
            wanted = rule.wanted if rule else f"like {now!r}"
            raise ValueError(f"{label} cannot be tweened to {end!r}; it must be {wanted}")
        if tween.start is not None and _count(tween.start.get(name, ())) != _count(end):
            raise bad_value(entity, tween, "start", "None, or a value for each field of `end`")


def _count(value: Any) -> int | None:
    return len(value) if isinstance(value, tuple | list) else None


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
    share = time if time in (0, 1) else EASINGS[tween.ease.value](time)
    rules = CHECKED.get(type(part), {})
    for name, end in tween.end.items():
        start = (tween.start or {}).get(name, end)
        value = _blend(start, end, share)
        if name in rules and not rules[name].allows(value):
            value = end if share >= 1 else start  # It overshot the field's range.
        setattr(part, name, value)
    return done


def _blend(start: Any, end: Any, share: float) -> Any:
    if share in (0, 1):
        return end if share else start
    if not isinstance(end, tuple | list):
        return start + (end - start) * share
    values = [_blend(a, b, share) for a, b in zip(start, end, strict=True)]
    is_color = len(end) >= 3 and all(isinstance(number, int) for number in (*start, *end))
    return tuple(map(round, values) if is_color else values)
