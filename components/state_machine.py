"""What an enemy is doing, and for how long it has."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any

from ecs_hyperview.components.rules import (
    POSITIVE,
    NotNegative,
    Rule,
    TextRule,
    component,
    optional,
)
from ecs_hyperview.kernel.fields.counting import notices_reads

_STATE = TextRule(lambda value: isinstance(value, str), "a name", math.inf)


def _are_timeouts(table: Any) -> bool:
    if not isinstance(table, dict):
        return False
    for state, (seconds, following) in table.items():
        if not (
            isinstance(state, str) and isinstance(following, str) and POSITIVE.accepts(seconds)
        ):
            return False
    return True


@component
@notices_reads("timeouts", counted="seconds")
@dataclass(slots=True)
class StateMachine:
    """Keeps an entity in one named state at a time, and reports each change."""

    state: Annotated[str, _STATE]
    """Write it to change state."""
    _: KW_ONLY
    timeouts: Annotated[
        dict[str, tuple[float, str]],
        Rule(_are_timeouts, "states, each with (seconds above 0, the next state)"),
    ] = field(default_factory=dict)
    """For a state that ends by itself, how long it lasts and which follows."""
    seconds: NotNegative = 0.0
    """State: time since the latest change was reported, or since the timeout that led here."""
    entered: Annotated[str | None, optional(_STATE)] = None
    """State: the state that was last reported."""


@dataclass(slots=True)
class StateEntered:
    """A StateMachine is in a new state."""

    entity: int
    state: str
    previous: str | None
    """None for its first."""
