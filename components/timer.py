"""Calling back later, and easing fields toward new values."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Annotated, Any

from ecs_hyperview.components.paint import PAINT
from ecs_hyperview.components.rules import (
    ENTITY,
    POSITIVE,
    NotNegative,
    Rule,
    component,
    is_finite,
    is_whole,
    one_of,
    optional,
)
from ecs_hyperview.kernel.fields.counting import notices_reads


def is_blendable(value: Any) -> bool:
    """Whether a tween can start or end at this value: a number, a tuple of them, or a colour."""
    if isinstance(value, str):
        return PAINT.allows(value)
    return all(map(is_finite, value if isinstance(value, tuple | list) else [value]))


_FUNCTION = Rule(callable, "a function")
_TIMES = Rule(lambda value: is_whole(value) and value >= 1, "a whole number, 1 or more")
TWEEN_VALUES = Rule(
    lambda values: (
        isinstance(values, dict)
        and all(isinstance(name, str) and is_blendable(value) for name, value in values.items())
    ),
    "field names, each with a finite number, a tuple of them, or a colour's name",
)
"""The tweens check this as they start. As a field's rule it would be compared in every step."""


@component
@notices_reads(counted="seconds")
@dataclass(slots=True)
class Timer:
    """Calls a function when its time is up. It is despawned after its last call."""

    seconds: NotNegative
    """Time until the next call, in seconds of game time."""
    _: KW_ONLY
    callback: Annotated[Callable[..., object], _FUNCTION]
    """Called as `callback(*args)`."""
    args: Annotated[tuple[Any, ...], Rule(lambda value: isinstance(value, tuple), "a tuple")] = ()
    period_seconds: Annotated[float | None, optional(POSITIVE)] = None
    """Time between calls. With None there is one call."""
    times: Annotated[int | None, optional(_TIMES)] = None
    """With a period, how many calls are left. None is for ever."""
    owner: Annotated[int | None, optional(ENTITY)] = None
    """An entity whose despawning cancels the timer."""


class Ease(Enum):
    """How a tween spends its time."""

    LINEAR = "linear"
    """At a steady rate."""
    IN = "in"
    """Starts slowly."""
    OUT = "out"
    """Ends slowly."""
    IN_OUT = "in_out"
    """Starts and ends slowly."""
    BACK = "back"
    """Overshoots by a tenth, and comes back."""
    ELASTIC = "elastic"
    """Swings about its end like a spring."""
    BOUNCE = "bounce"
    """Lands on its end like a dropped ball."""


@component
@notices_reads(counted="delay_seconds")
@dataclass(slots=True)
class Tween:
    """Eases fields of a component or a resource. It is despawned when done, or with its target."""

    target: Annotated[int | None, optional(ENTITY)]
    """The entity whose component changes, or None for a resource or a camera effect."""
    _: KW_ONLY
    end: dict[str, Any]
    """The value at which each field ends."""
    seconds: NotNegative
    """How long one pass takes."""
    of: Annotated[str, Rule(lambda value: isinstance(value, str), "a type's name")] = "Gob"
    """The name of the type that changes. The camera's second Bloom is "Bloom 2"."""
    ease: Annotated[Ease, one_of(Ease)] = Ease.LINEAR
    delay_seconds: NotNegative = 0.0
    """Time left before it starts."""
    times: Annotated[int | None, optional(_TIMES)] = 1
    """How often it plays. None is for ever."""
    yoyo: bool = False
    """Whether each play goes there and back, in twice the time."""
    then: Annotated[Callable[[], object] | None, optional(_FUNCTION)] = None
    """Called once it is done."""
    start: dict[str, Any] | None = None
    """State: each field's value when it started."""
    elapsed_seconds: NotNegative = 0.0
    """State: time since it started."""
    begin: dict[str, Any] | None = None
    """The value at which some or all of the fields begin, in place of what they then hold."""
    owner: Annotated[int | None, optional(ENTITY)] = None
    """An entity whose despawning cancels the tween."""


@dataclass(slots=True)
class TweenEnded:
    """A tween ran to its end, and its entity is gone."""

    entity: int
    tween: Tween
