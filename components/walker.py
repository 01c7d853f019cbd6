"""Movement seen from above."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ecs_hyperview.components.rules import (
    ENTITY,
    POINT,
    NotNegative,
    Point,
    TupleRule,
    component,
)


def _is_goal(goal: Any) -> bool:
    return goal is None or ENTITY.allows(goal) or POINT.allows(goal)


_GOAL = TupleRule(_is_goal, "an entity, a point (x, y) or None", POINT.span, POINT.length)


@component
@dataclass(slots=True)
class Walker:
    """Walks in any direction and slides along walls. The game sets `move` or `goal`."""

    speed: NotNegative = 3.0
    """Top walking speed, in pixels per step, whatever the direction."""
    _: KW_ONLY
    move: Point = (0.0, 0.0)
    """Control: the direction to walk in. One shorter than 1 is that share of `speed`."""
    goal: Annotated[int | tuple[float, float] | None, _GOAL] = None
    """Control: an entity or a point to find its way to, round still walls. It overrides `move`.
    If there is no way, the walker goes as near as it can. While the entity is gone, it stands."""
    stop_distance: NotNegative = 0.0
    """How far from its goal it stops, in pixels along the way."""
    acceleration: NotNegative = 1.0
    """How quickly it starts, turns, stops and gets over a push, in pixels per step each step."""
    slip: NotNegative = 8.0
    """The most that it steps aside to pass a corner that it has caught, in pixels."""
    avoid: bool = True
    """Whether, while it has a goal, it goes round other walkers and makes room for them."""
