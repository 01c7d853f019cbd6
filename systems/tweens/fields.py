"""The fields that a tween changes: finding them and checking them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ecs_hyperview.components.light import Lighting
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.records import rules_of
from ecs_hyperview.components.rules import CHECKED, Rule, bad_value, optional, schema_test
from ecs_hyperview.components.screen_effects import EFFECTS
from ecs_hyperview.components.timer import TWEEN_VALUES, Tween, is_blendable
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.batches.blending import TweenedField
from ecs_hyperview.systems import camera

_NUMBERS = Rule(is_blendable, "a number")
_UNOWNED: dict[type, Mapping[str, Rule]] = {
    camera.Camera: camera.RULES,
    **{kind: rules_of(kind) for kind in (Lighting, *EFFECTS)},
}
"""The ranges of the built-in things that are no components."""


def part_of(world: World, tween: Tween) -> Any:
    """The component, resource or camera effect that a tween changes, or None if that is gone."""
    if tween.target is not None:
        return named(world.components(tween.target).values(), tween.of)
    resource = named(world.resources_so_far, tween.of)
    return effects_of(world).get(tween.of) if resource is None else resource


def effects_of(world: World) -> dict[str, object]:
    """The camera's effects by their types' names. A second Bloom is "Bloom 2"."""
    found, counts = dict[str, object](), Counter[str]()
    for effect in getattr(world.find_resource(camera.Camera), "effects", ()):
        if isinstance(effect, EFFECTS):
            counts[name := type(effect).__name__] += 1
            found[name if counts[name] == 1 else f"{name} {counts[name]}"] = effect
    return found


def named(parts: Iterable[object], name: str) -> Any:
    return next((part for part in parts if type(part).__name__ == name), None)


def check_values(entity: int, tween: Tween) -> None:
    """Raises ValueError unless its dicts hold what a tween can blend."""
    for name in ("end", "start", "begin"):
        rule = TWEEN_VALUES if name == "end" else optional(TWEEN_VALUES)
        if not rule.allows(getattr(tween, name)):
            raise bad_value(entity, tween, name, rule.wanted)


def check_fields(entity: int, tween: Tween, part: object) -> None:
    """Raises ValueError unless each field can go from where it begins to where it ends."""
    check_values(entity, tween)
    begin = tween.begin or {}
    if not begin.keys() <= tween.end.keys():
        raise bad_value(entity, tween, "begin", "None, or values for fields of `end`")
    for name, end in tween.end.items():
        label = f"{tween.of}.{name}"
        label = label if tween.target is None else f"entity {tween.target}: {label}"
        now = getattr(part, name, None)
        if name.startswith("_") or not _NUMBERS.allows(now):
            found = repr(now) if hasattr(part, name) else "not a field"
            raise ValueError(
                f"{label} is {found}; only numbers, tuples of them and colours can be tweened"
            )
        rule = _rules(type(part)).get(name)
        for way, value in (("to", end), ("from", begin.get(name, end))):
            if not _alike(now, value) or (rule and not rule.allows(_like(now, value))):
                wanted = rule.wanted if rule else f"like {now!r}"
                raise ValueError(f"{label} cannot be tweened {way} {value!r}; it must be {wanted}")
        if tween.start is not None and not _alike(tween.start.get(name, ()), end):
            raise bad_value(entity, tween, "start", "None, or a value for each field of `end`")


def tweened_field(kind: type, name: str) -> TweenedField:
    return TweenedField(kind, name, schema_test(_rules(kind).get(name)), _like, rgba)


def _rules(kind: type) -> Mapping[str, Rule]:
    return CHECKED.get(kind) or _UNOWNED.get(kind, {})


def _count(value: Any) -> int | None:
    return len(value) if isinstance(value, tuple | list) else None


def _alike(this: Any, that: Any) -> bool:
    if isinstance(this, str) or isinstance(that, str):
        return all(isinstance(value, str) or _count(value) in (3, 4) for value in (this, that))
    return _count(this) == _count(that)


def _like(now: Any, value: Any) -> Any:
    """A colour's name as numbers, as many as the field holds now. Any other value as it is."""
    if not isinstance(value, str):
        return value
    channels = rgba(value)
    return channels[: _count(now) or (3 if channels[3] == 255 else 4)]
