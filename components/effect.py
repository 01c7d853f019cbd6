"""The pictures of explosions and sparks."""

from dataclasses import dataclass

from ecs_hyperview.components.picture import MadePicture

FRAME_COUNTS = {"explosion": 16, "spark": 6}
"""How many frames each kind of effect has."""


@dataclass(frozen=True, slots=True)
class Effect(MadePicture):
    """One frame of a built-in effect."""

    kind: str
    """Either "explosion" or "spark"."""
    frame: int
    """From 0."""

    def __post_init__(self) -> None:
        count = FRAME_COUNTS.get(self.kind, 0) if isinstance(self.kind, str) else 0
        if not isinstance(self.frame, int) or not 0 <= self.frame < count:
            raise ValueError(f"there is no frame {self.frame!r} of an effect named {self.kind!r}")
