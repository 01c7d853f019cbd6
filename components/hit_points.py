"""Damage, explosions and breaking up."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import (
    FINITE,
    POINT,
    POSITIVE,
    NotNegative,
    Rule,
    SpanRule,
    component,
    is_finite,
    is_whole,
    optional,
)

MAX_PIECES = 200
"""The most pieces that one entity may break into."""
LEAST_MIN_SIZE = 2
"""Pixels. A floor under `Breakable.min_size`, so that breaking again always comes to an end."""

_POINTS = SpanRule(
    lambda value: value == math.inf or is_finite(value), "a finite number or math.inf", FINITE.span
)
_PIECES = Rule(
    lambda value: is_whole(value) and 1 <= value <= MAX_PIECES,
    f"a whole number from 1 to {MAX_PIECES}",
)
_SIZE = Rule(lambda value: value >= LEAST_MIN_SIZE, f"a number, {LEAST_MIN_SIZE} or more")
_TYPES = Rule(
    lambda value: (
        isinstance(value, tuple | list) and all(isinstance(kind, type | str) for kind in value)
    ),
    "a tuple of component types",
)


@component
@dataclass(slots=True)
class HitPoints:
    """Impacts and `scene.damage` take points away. At 0 or less the entity explodes."""

    points: Annotated[float, _POINTS]
    """What is left."""
    _: KW_ONLY
    damage_factor: NotNegative = 1.0
    """Multiplies what an impact costs this entity."""
    # Any stands for None, so that typed code need not test for what no entity's HitPoints holds.
    maximum: Annotated[float | Any, optional(_POINTS)] = None
    """The points of a whole one. None becomes `points` when the component is added."""
    exploded: bool = False
    """State: Exploded has been emitted, and the points have not been above 0 since."""
    source: Annotated[int | None, optional(Rule(is_whole, "an entity"))] = None
    """State: the entity that dealt the last blow."""
    impact: Annotated[tuple[float, float] | None, optional(POINT)] = None
    """State: where the last blow landed, in scene coordinates."""


@component
@dataclass(slots=True)
class Breakable:
    """Makes an entity that explodes leave pieces of its own picture."""

    min_pieces: Annotated[int, _PIECES] = 5
    """The fewest pieces."""
    _: KW_ONLY
    max_pieces: Annotated[int, _PIECES] = 12
    """The most pieces. Not less than `min_pieces`."""
    min_size: Annotated[float, _SIZE] = 24.0
    """A piece can break again if the square root of its area reaches this, in pixels."""
    speed: NotNegative = 1.0
    """How fast a typical piece flies outward, in pixels per step."""
    spin: NotNegative = 0.03
    """The most that breaking adds to a piece's spin either way, in radians per step."""
    debris_seconds: Annotated[float | None, optional(POSITIVE)] = None
    """How long the pieces that cannot break again last. None is for ever."""
    inherit: Annotated[Sequence[type | str], _TYPES] = ()
    """Component types of which each piece gets a copy. Kept as names, so that they can be saved."""

    def __post_init__(self) -> None:
        if _TYPES.allows(self.inherit):
            self.inherit = tuple(getattr(kind, "__name__", kind) for kind in self.inherit)


@dataclass(slots=True)
class Damaged:
    """An entity lost hit points."""

    entity: int
    amount: float
    source: int | None
    """What hit it. It may be gone by now."""


@dataclass(slots=True)
class Exploded:
    """An entity's points ran out. It still exists."""

    entity: int
    gob: Gob
    """Its Gob, or a blank one if it has none."""
    source: int | None = None
    """What dealt the last blow. It may be gone by now."""
    handled: bool = False
    """Set it, and there is no explosion, no pieces and no despawn."""


@dataclass(slots=True)
class Broken:
    """A Breakable entity is gone, and has left these pieces."""

    entity: int
    pieces: tuple[int, ...]
