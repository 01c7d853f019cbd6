"""Cutscenes, waves and boss patterns as data: steps that run one after another."""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any, TypeAlias, TypeVar, TypeVarTuple

from ecs_hyperview.components.rules import (
    COUNT,
    ENTITY,
    NOT_NEGATIVE,
    Count,
    NotNegative,
    Rule,
    component,
    is_whole,
    optional,
)
from ecs_hyperview.components.timer import Tween
from ecs_hyperview.kernel.fields.counting import notices_reads

_Args = TypeVarTuple("_Args")
_Event = TypeVar("_Event")
_FUNCTION = Rule(
    lambda value: callable(value) and not inspect.isgeneratorfunction(value),
    "a function, given without brackets and with no `yield`",
)
_STEP = Rule(lambda value: isinstance(value, Step), "a step, such as Wait(1) or Call(function)")
_STEPS = Rule(lambda steps: isinstance(steps, tuple) and all(map(_STEP.accepts, steps)), "steps")


@notices_reads("seconds")
@dataclass(slots=True)
class Wait:
    """Waits for a time."""

    seconds: NotNegative
    """Of game time."""

    def __post_init__(self) -> None:
        _require(NOT_NEGATIVE, "Wait's seconds", self.seconds)


@dataclass(slots=True, init=False)
class Call:
    """Calls `function(*args)`. If that returns a step, the step runs next."""

    function: Callable[..., object]
    args: tuple[Any, ...]
    on_skip: bool
    """Whether it is called when the sequence is skipped. Give False for what only shows."""

    def __init__(
        self, function: Callable[[*_Args], object], *args: *_Args, on_skip: bool = True
    ) -> None:
        _require(_FUNCTION, "Call's function", function)
        self.function, self.args, self.on_skip = function, args, on_skip


@dataclass(slots=True, init=False)
class Until:
    """Waits until `function(*args)` is true. It is asked once a step."""

    function: Callable[..., object]
    args: tuple[Any, ...]

    def __init__(self, function: Callable[[*_Args], object], *args: *_Args) -> None:
        _require(_FUNCTION, "Until's function", function)
        self.function, self.args = function, args


@dataclass(slots=True, init=False)
class WaitFor:
    """Waits for an event of this type whose fields have these values."""

    kind: type
    then: Callable[[Any], object] | None
    """Called with the event. If it returns a step, the step runs next."""
    fields: Annotated[dict[str, Any], Rule(lambda value: isinstance(value, dict), "a dict")]

    def __init__(
        self,
        kind: type[_Event],
        then: Callable[[_Event], object] | None = None,
        /,
        **fields: object,
    ) -> None:
        _require(Rule(lambda it: isinstance(it, type), "a class of events"), "WaitFor's kind", kind)
        _require(optional(_FUNCTION), "WaitFor's function", then)
        known = getattr(kind, "__dataclass_fields__", fields)
        for name in fields:
            if name not in known and not hasattr(kind, name):
                raise ValueError(f"{kind.__name__} has no field {name!r} to wait for")
        self.kind, self.then, self.fields = kind, then, fields


@dataclass(slots=True, init=False)
class Together:
    """Runs its steps side by side, until all are done or, with `first`, until one is."""

    steps: Annotated[tuple[Any, ...], _STEPS]
    first: bool

    def __init__(self, *steps: "Steps", first: bool = False) -> None:
        self.steps, self.first = tuple(map(as_step, steps)), first


@dataclass(slots=True, init=False)
class Repeat:
    """Runs its steps in order, `times` over or else for ever."""

    steps: Annotated[tuple[Any, ...], _STEPS]
    times: Annotated[int | None, optional(COUNT)]

    def __init__(self, *steps: "Steps", times: int | None = None) -> None:
        _require(optional(COUNT), "Repeat's times", times)
        self.steps, self.times = tuple(map(as_step, steps)), times


Step: TypeAlias = Wait | Call | Until | WaitFor | Together | Repeat | Tween
Steps: TypeAlias = Step | list["Steps"] | tuple["Steps", ...]
"""A list stands for its steps in order."""


@notices_reads(counted="seconds")
@dataclass(slots=True)
class Progress:
    """How far one step has got."""

    step: Annotated[Any, _STEP]
    begun: bool = False
    seconds: NotNegative = 0.0
    """Spent in a Wait."""
    count: Count = 0
    """How many of a Repeat's steps have begun, or how often a Call has led to another."""
    tween: Annotated[int | None, optional(ENTITY)] = None
    heard: bool = False
    """Whether a WaitFor's event has come."""
    inner: Annotated[
        list[Any],
        Rule(
            lambda inner: isinstance(inner, list) and all(type(it) is Progress for it in inner),
            "a list of Progress",
        ),
    ] = field(default_factory=list)
    """Of the steps within it that are under way."""


@component
@dataclass(slots=True)
class Sequence:
    """Runs steps in order, and is despawned after the last. `hv.sequence` makes one."""

    progress: Annotated[Progress, Rule(lambda value: type(value) is Progress, "a Progress")]
    """State: the steps, and how far they have got."""
    _: KW_ONLY
    owner: Annotated[int | None, optional(ENTITY)] = None
    """An entity whose despawning cancels the sequence."""
    skipping: bool = False
    """State: `hv.skip` has been called."""


@dataclass(slots=True)
class SequenceEnded:
    """A sequence ran or was skipped to its end, and its entity is gone."""

    entity: int


def as_step(steps: Steps) -> Step:
    """A step as it is, or a list as one step that runs it in order."""
    if isinstance(steps, list | tuple):
        return Repeat(*steps, times=1)
    if not _STEP.allows(steps):
        advice = "; in place of scene.tween(...), give hv.Tween(...)" if is_whole(steps) else ""
        raise TypeError(f"a sequence got {steps!r}, which must be {_STEP.wanted}{advice}")
    return steps


def _require(rule: Rule, what: str, value: object) -> None:
    if not rule.allows(value):
        raise ValueError(f"{what} is {value!r}; it must be {rule.wanted}")
