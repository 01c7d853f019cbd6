"""What a game is told about contacts."""

from dataclasses import dataclass


@dataclass(slots=True)
class Collided:
    """Two entities began to touch. Sent once per pair, with `a < b`."""

    a: int
    b: int
    point: tuple[float, float]
    """Where they met, in scene coordinates."""
    normal: tuple[float, float]
    """A unit vector from a to b."""
    speed: float
    """Closing speed along the normal before any response, in pixels per step."""


@dataclass(slots=True)
class Separated:
    """Two entities stopped touching, or one of them is gone. Follows each Collided."""

    a: int
    b: int


@dataclass(frozen=True, slots=True)
class Collision:
    """An entity's contacts, as `scene.collision` reports them."""

    collided: bool = False
    """True while it touches anything."""
    count: int = 0
    """How many contacts have begun."""
    other: int | None = None
    """Its partner in the latest of them."""
    point: tuple[float, float] | None = None
    """Where the latest began."""


@dataclass(frozen=True, slots=True)
class RayHit:
    """The first thing that a ray met."""

    entity: int
    point: tuple[float, float]
    """Where the ray met it, in scene coordinates."""
    normal: tuple[float, float]
    """A unit vector out of the face that was met."""
