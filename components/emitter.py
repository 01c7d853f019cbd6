"""A source of particles."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.components.paint import PAINT
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import (
    FINITE,
    NOT_NEGATIVE,
    SHARE,
    Finite,
    NotNegative,
    Point,
    Rule,
    Share,
    component,
    is_finite,
    optional,
)

MAX_LIFE_SECONDS = 600

_LIFE = Rule(
    lambda seconds: is_finite(seconds) and 0 < seconds <= MAX_LIFE_SECONDS,
    f"a number above 0 and at most {MAX_LIFE_SECONDS}",
)
_RAMP = Rule(
    lambda colors: len(colors) > 0 and all(map(PAINT.accepts, colors)),
    f"a list of one or more colours, each {PAINT.wanted}",
)

Span = float | tuple[float, float]
"""Two ends, or one number for both."""


def _span(rule: Rule) -> Rule:
    return Rule(
        lambda span: rule.allows(span) or (len(span) == 2 and all(map(rule.accepts, span))),
        f"{rule.wanted}, or a pair of those",
    )


@component
@dataclass(slots=True)
class Emitter:
    """Sprays particles from its Gob. They touch nothing, and outlive the entity."""

    rate: NotNegative = 60.0
    """Particles a second."""
    _: KW_ONLY
    image: Annotated[ImageRef | None, optional(IMAGE)] = None
    """Each particle's picture. None is a soft dot."""
    life_seconds: Annotated[Span, _span(_LIFE)] = (0.4, 0.8)
    """The shortest and the longest life."""
    speed: Annotated[Span, _span(FINITE)] = (1.0, 3.0)
    """The least and the greatest speed at birth, in pixels per step."""
    direction: Finite = 0.0
    """The middle of the spray, in radians clockwise from the Gob's angle; 0 is to its right."""
    spread: NotNegative = math.tau
    """The whole width of the spray, in radians."""
    offset: Point = (0.0, 0.0)
    """Where particles are born, in pixels from the anchor. It turns and flips with the Gob."""
    radius: NotNegative = 0.0
    """Births are scattered over a disc of this radius, in pixels."""
    size: Annotated[Span, _span(NOT_NEGATIVE)] = (8.0, 2.0)
    """The picture's width at birth and at death, in pixels."""
    colors: Annotated[tuple[tuple[int, ...] | str, ...], _RAMP] = ((255, 255, 255),)
    """The tints that a particle passes through, evenly, over its life."""
    opacity: Annotated[Span, _span(SHARE)] = (1.0, 0.0)
    """At birth and at death."""
    spin: NotNegative = 0.0
    """The fastest turn either way, in radians per step. A particle starts along its heading."""
    gravity: Point = (0.0, 0.0)
    """In pixels per step squared. The scene's gravity does not act on particles."""
    drag: Share = 0.0
    """The share of velocity lost each step."""
    additive: bool = False
    """Adds light to what is behind, as fire does, instead of covering it."""
    z: Finite = 0.0
    """Added to the Gob's z."""
    active: bool = True
    """While False, no particle is born."""
    owed: Share = 0.0
    """State: the part of a particle carried over to the next step."""
