"""Turns the time that frames take into whole steps."""

import math

MAX_FRAME_SECONDS = 0.1
"""A longer frame counts as this long, so after a stall the game goes on and does not race."""
ROUNDING_STEPS = 1e-6
"""Sixty frames of 1/60 s must make sixty steps, however their sum rounds."""


class Pacer:
    """Carries the part of a step that one frame leaves to the next."""

    def __init__(self) -> None:
        self.fraction = 0.0
        """How far time has run beyond the latest step, from 0 to 1."""

    def steps_for(self, seconds: float, steps_per_second: float) -> int:
        """How many steps a frame of `seconds` calls for."""
        if not seconds >= 0:
            raise ValueError(f"a frame's seconds must not be negative or NaN, not {seconds}")
        owed = self.fraction + min(seconds, MAX_FRAME_SECONDS) * steps_per_second
        steps = math.floor(owed + ROUNDING_STEPS)
        self.fraction = max(0.0, owed - steps)
        return steps
