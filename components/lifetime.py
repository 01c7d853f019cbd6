"""An entity that lasts only so long."""

from dataclasses import dataclass

from ecs_hyperview.components.rules import NotNegative, component
from ecs_hyperview.kernel.fields.counting import notices_reads

TIME_TOLERANCE = 1e-7
"""Seconds. Sixty steps of 1/60 s do not add up to exactly 1, yet must count as a second."""


@component
@notices_reads(counted="seconds")
@dataclass(slots=True)
class Lifetime:
    """Despawns its entity when the time runs out."""

    seconds: NotNegative
    """Time left, in seconds of game time."""
